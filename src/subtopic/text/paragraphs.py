"""Find paragraphs, and tell hard-wrapped lines from deliberate line breaks."""

import re
from itertools import pairwise

from subtopic.text.punctuation import has_sentence_end
from subtopic.text.spans import Span, trim_spans

_LINE_BREAK = re.compile(r"\r{0,2}\n|[\r\u2028]")
_MAX_WRAP_WIDTH = 160
# Proportional fonts wrap at a width in points, so full lines vary in character count.
_FULL_LINE_RATIO = 0.85


def find_passages(text: str) -> tuple[list[Span], list[int]]:
    """Return the spans that no sentence crosses, and the indexes of those that start a paragraph.

    Blank lines separate paragraphs. In a text without blank lines, single line breaks do.
    """
    lines = list(trim_spans(text.splitlines(keepends=True)))
    if len(lines) < 2:
        return lines, [0] * len(lines)
    blank_after = [_has_blank_line(text[end:start]) for (_, end), (start, _) in pairwise(lines)]
    if all(blank_after):
        return lines, list(range(len(lines)))
    wrapped = _find_wrapped_lines(text, lines, blank_after)
    has_blank_lines = any(blank_after)

    passages, paragraphs = [lines[0]], [0]
    for line, follows_blank, follows_wrap in zip(lines[1:], blank_after, wrapped, strict=True):
        if follows_wrap:
            passages[-1] = (passages[-1][0], line[1])
            continue
        if follows_blank or not has_blank_lines:
            paragraphs.append(len(passages))
        passages.append(line)
    return passages, paragraphs


def _has_blank_line(whitespace: str) -> bool:
    if whitespace in {"\n", "\n\n"}:
        return len(whitespace) > 1
    return len(_LINE_BREAK.findall(whitespace)) > 1 or "\u2029" in whitespace


def _find_wrapped_lines(text: str, lines: list[Span], blank_after: list[bool]) -> list[bool]:
    """Return, for each line but the last, whether the next line continues it."""
    lengths = sorted(end - start for start, end in lines)
    width = lengths[len(lengths) * 9 // 10]
    is_complete = [
        text[end - 1] == ":" or has_sentence_end(text[start:end]) for start, end in lines
    ]
    is_punctuated = sum(is_complete) * 10 > len(lines)
    continues = [
        is_punctuated and not (has_blank or has_end) and text[next_start].islower()
        for has_blank, has_end, (next_start, _) in zip(
            blank_after, is_complete, lines[1:], strict=False
        )
    ]
    if width > _MAX_WRAP_WIDTH:
        return continues

    is_full = []
    for has_blank, ((start, end), (next_start, _)) in zip(
        blank_after, pairwise(lines), strict=True
    ):
        next_word = text[next_start : next_start + width].split(maxsplit=1)[0]
        length = end - start + 1 + len(next_word)
        is_full.append(not has_blank and length > _FULL_LINE_RATIO * width)
    break_count = sum(full and not end for full, end in zip(is_full, is_complete, strict=False))
    if break_count * 3 > blank_after.count(False):
        return [full or continued for full, continued in zip(is_full, continues, strict=True)]
    return continues
