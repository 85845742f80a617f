"""Read lines of `Name: text` or `**Name** 00:08 text`, with optional times beside the name."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.readers.source import Source
from subtopic.readers.timestamps import TIME, find_date, parse_time
from subtopic.readers.transcripts.cues import Cue, CueTable
from subtopic.readers.transcripts.ordering import unwrap_clock_times
from subtopic.readers.transcripts.speaker_labels import (
    is_conversation,
    is_name,
    is_role,
    select_speakers,
)
from subtopic.readers.transcripts.speech import assemble_document
from subtopic.text.punctuation import has_sentence_end

_LABEL = r"(?P<label>[^\s:：*][^:：*\n]{0,59}?)"
_TIME = rf"(?P<time>{TIME})"
_LEADING_TIME = re.compile(
    rf"(?:#+ |[-*] )?[*_`]{{0,2}}[\[(]?({TIME})(?: ?(?:-->|[-–]) ?({TIME}))?[\])]?[*_`]{{0,2}}"
    r"(?:\s+(?:[-–]\s+)?|$)"
)
_MARKDOWN_TIME = rf"[*_`]?[\[(]?{_TIME}[\])]?(?:\(http\S*\))?[*_`]?"
# The forms of a turn's start. In those without a colon, only the time tells a name from a word.
_COLON_LABEL = re.compile(
    rf"(?:>>? ?|[-*] (?=\*\*))?(?:\*\*|__)?{_LABEL}(?:\*\*|__)?(?: ?[\[(]{_TIME}[\])])?(?:\*\*)? ?"
    rf"(?::(?:\*\*|__)?(?:\s+|$)|：(?:\*\*)?)(?:[\[(](?P<later_time>{TIME})[\])]\s*)?"
)
_BOLD = r"(?:[-*>] )?(?:\*\*|__)"
_OTHER_LABELS = [
    re.compile(
        rf"{_BOLD}{_LABEL}(?:\*\*|__) *(?:[-–—·|] *)?{_MARKDOWN_TIME}(?::| [-–—])?(?:\s+|$)"
    ),
    re.compile(rf"{_BOLD}{_LABEL} +(?:[-–—·|] )?[\[(]?{_TIME}[\])]?:?(?:\*\*|__):?(?:\s+|$)"),
    re.compile(r"\((?P<label>speaker [\d?]+)\)(?P<time>)\s*"),
]
# Word and HTML files lose the bold type.
_PLAIN_LABEL = re.compile(
    rf"{_LABEL} +\[?(?P<time>\d\d(?::[0-5]\d){{1,2}})\]? +(?![AaPp]\.?[Mm]\b)"
)
_BOLD_NAME = re.compile(rf"{_BOLD}{_LABEL}(?:\*\*|__)(?P<time>)(?:\s+|$)")
_HEADING_MARK = re.compile(r"(#{1,6}) +(?=\S)")
_BULLETS = ("- ", "* ", "• ")
_RULE = re.compile(r"---+")
_PUNCTUATION = '.,;?!…-"*'
_WORD_SAMPLE_SIZE = 20
_MIN_TIMED_RATIO = 0.8
_MIN_DENSE_RATIO = 0.95
# In seconds. Unlike a schedule, a recording starts near zero.
_MAX_FIRST_TIME = 5 * 60


class Line(NamedTuple):
    """A line, and the parts that it has if its label is a speaker."""

    content: str
    label: str | None
    text: str
    start: str | None = None
    end: str | None = None


def recognises(source: Source) -> bool:
    """Whether a few speakers recur, before text that reads like speech, in most of the start."""
    if ":" not in source.head and "：" not in source.head and "(speaker" not in source.head:
        return False
    lines = split_lines(source.head)
    counts = Counter(line.label for line in lines)
    names = {label for label in counts if label and is_name(label)}
    indexes = _find_turns(lines, names)
    while indexes and not lines[indexes[0]].start and counts[lines[indexes[0]].label] == 1:
        del indexes[0]
    # The cheap tests come first, since selecting the speakers may load WordNet.
    if not _is_mostly_turns(lines, indexes):
        return False
    indexes = _find_turns(lines, _select_line_speakers(lines))
    if not _is_mostly_turns(lines, indexes):
        return False
    turns = [lines[index] for index in indexes]
    texts = [_get_turn_text(lines, index) for index in indexes]
    if any(is_role(turn.label or "") for turn in turns) or is_conversation(texts):
        return True
    first_start = turns[0].start
    is_schedule = (
        first_start
        and parse_time(first_start) > _MAX_FIRST_TIME
        and all((turn.start or "").endswith(("0", "5")) for turn in turns)
    )
    return not is_schedule and not _has_repeated_records(source.head)


def read(source: Source) -> Document:
    """Read the turns. What precedes the first is kept, with no speaker."""
    lines = split_lines(source.unix_text)
    speakers = _select_line_speakers(lines)
    # With `--from speakers`, the user has said that the labels are names.
    speakers = speakers or {line.label for line in lines if line.label and is_name(line.label)}
    if not speakers:
        raise InputError("no line starts with a speaker's name and a colon")
    first = _find_turns(lines, speakers)[0]
    first -= first > 0 and not lines[first - 1].text and lines[first - 1].label is None
    if any(line.label is None and line.start and line.content[0] == "[" for line in lines[:first]):
        first = next(index for index, line in enumerate(lines) if line.start)
    preamble = list(iter_preamble(line.content for line in lines[:first]))
    cues = CueTable.from_cues(iter_cues(lines[first:], speakers))
    has_hours = any(line.start and line.start.count(":") > 1 for line in lines)
    date = find_date("\n".join(preamble))
    return assemble_document(unwrap_clock_times(cues, has_hours), date, preamble)


def split_lines(text: str) -> list[Line]:
    """Parse each line of `text` that is not blank."""
    return [_parse_line(line) for line in map(str.strip, text.split("\n")) if line]


def iter_preamble(lines: Iterable[str]) -> Iterator[str]:
    """Yield the `lines` above the first turn, without Markdown's heading marks and rules."""
    for line in lines:
        mark = _HEADING_MARK.match(line)
        if not _RULE.fullmatch(line):
            yield line[mark.end() :] if mark else line


def iter_cues(lines: Sequence[Line], speakers: set[str]) -> Iterator[Cue]:
    """Give each line its speaker. A time alone on a line belongs to the speech after it."""
    speaker = start = None
    starts_turn = False
    for line in lines:
        is_turn = line.label in speakers
        if is_turn:
            speaker, starts_turn = line.label, starts_turn or speaker != line.label
        # In running text, "10:30 suits me" does not start with a timestamp.
        has_timestamp = line.start and not line.label and (not line.text or line.content[0] in "[(")
        if not (is_turn or has_timestamp):
            if mark := _HEADING_MARK.match(line.content):
                yield Cue(line.content[mark.end() :], starts_turn=True, heading_level=len(mark[1]))
                speaker = None
                continue
            line = Line(line.content, None, "" if _RULE.fullmatch(line.content) else line.content)
        start = parse_time(line.start) if line.start else start
        if line.text:
            end = parse_time(line.end) if line.end else None
            starts_turn |= speaker is None or line.text.startswith(_BULLETS)
            yield Cue(line.text, speaker, start, end, starts_turn)
            start, starts_turn = None, False


def _parse_line(content: str) -> Line:
    text, start, end = content, None, None
    if time := _LEADING_TIME.match(text):
        text, start, end = text[time.end() :], time[1], time[2]
    if not (match := _match_label(text, is_timed=time is not None)):
        return Line(content, None, text, start, end)
    label = match["label"].strip()
    start = start or match["time"] or match.groupdict().get("later_time")
    if label[0] + label[-1] == "[]":
        label = label[1:-1]
    return Line(content, label, text[match.end() :], start, end)


def _match_label(text: str, is_timed: bool) -> re.Match[str] | None:
    if text.startswith(("*", "_", "-", ">", "(")):
        for pattern in _OTHER_LABELS:
            if match := pattern.match(text):
                return match
    if ":" in text or "：" in text:
        if match := _COLON_LABEL.match(text):
            return match
        if (match := _PLAIN_LABEL.match(text)) and is_name(match["label"], False):
            return match
    return _BOLD_NAME.match(text) if is_timed else None


def _find_turns(lines: Sequence[Line], speakers: set[str]) -> list[int]:
    return [index for index, line in enumerate(lines) if line.label in speakers]


def _get_turn_text(lines: Sequence[Line], index: int) -> str:
    return lines[index].text or lines[min(index + 1, len(lines) - 1)].content


def _are_timed(turns: Sequence[Line]) -> bool:
    """Whether nearly all `turns` have a time, not counting labels that occur once without one."""
    counts = Counter(turn.label for turn in turns)
    timed_count = sum(bool(turn.start) for turn in turns)
    untimed_count = sum(not turn.start and counts[turn.label] > 1 for turn in turns)
    return timed_count > max(_MIN_TIMED_RATIO * (timed_count + untimed_count), len(turns) / 2)


def _select_line_speakers(lines: Sequence[Line]) -> set[str]:
    texts_by_label: dict[str, list[str]] = {}
    for index, line in enumerate(lines):
        if line.label:
            texts_by_label.setdefault(line.label, []).append(_get_turn_text(lines, index))
    recurring = {label for label, texts in texts_by_label.items() if texts[1:] and is_name(label)}
    first = next(iter(_find_turns(lines, recurring)), 0)
    # Above the first turn, a label that does not precede a sentence is a header field.
    for line in lines[:first]:
        if line.label and not (line.start or has_sentence_end(line.text) or not recurring):
            texts_by_label.pop(line.label, None)
    body = lines[first:]
    labelled_count = sum(line.label is not None for line in body)
    is_timed = _are_timed([line for line in body if line.label])
    if is_timed:
        turn_labels = recurring | {line.label for line in lines if line.start}
        texts_by_label = {
            label: texts for label, texts in texts_by_label.items() if label in turn_labels
        }
    is_dense = is_timed or labelled_count > _MIN_DENSE_RATIO * len(body)
    return select_speakers(texts_by_label, is_dense, is_timed)


def _is_mostly_turns(lines: Sequence[Line], indexes: list[int]) -> bool:
    """Whether the turns at `indexes` recur, read like speech, and account for `lines`."""
    if len(indexes) < 2:
        return False
    body = lines[indexes[0] :]
    is_timed = _are_timed([lines[index] for index in indexes])
    # An author's headings are worth more to a segmentation than speakers without times.
    if not is_timed and any(_HEADING_MARK.match(line.content) and line.text for line in body):
        return False
    counts = Counter(lines[index].label for index in indexes)
    recurring_count = sum(
        count
        for label, count in counts.items()
        if count > 1 or (is_timed and is_name(label, False))
    )
    labels = (line.label for line in body if line.label and (line.start or not is_timed))
    label_count = sum(label in counts or label.count(" ") < 3 for label in labels)
    # A wrapped turn has many lines, so only those that end a sentence count.
    passage_count = sum(line.label is not None or has_sentence_end(line.content) for line in body)
    max_passage_count = len(indexes) * (5 if len(counts) > 1 else 1.25)
    if recurring_count * 2 <= label_count or passage_count > max_passage_count:
        return False
    is_near_start = (
        indexes[0] <= max(len(lines) // 3, 4) or is_timed or len(indexes) * 3 > len(lines)
    )
    speech_count = sum(is_speech(_get_turn_text(lines, index)) for index in indexes)
    return is_near_start and speech_count * 2 > len(indexes)


def _has_repeated_records(text: str) -> bool:
    """Whether every paragraph with labels has the same ones in the same order, like a form."""
    paragraphs = map(split_lines, re.split(r"\n[ \t]*\n", text))
    records = [tuple(line.label for line in lines if line.label) for lines in paragraphs]
    records = list(filter(None, records))
    return len(records) > 1 and len(set(records[:-1])) == 1 and len(records[0]) > 1


def is_speech(text: str) -> bool:
    """Tell words that someone might say from the value of a field, such as `MIT` or `>=3.11`."""
    tokens = text.split()[:_WORD_SAMPLE_SIZE]
    words = [word for token in tokens if (word := token.strip(_PUNCTUATION)) and _is_word(word)]
    if has_sentence_end(text):
        return len(words) * 2 >= len(tokens) or not text.isascii()
    is_prose = len(words) > 1 and (text.isupper() or any(word.islower() for word in words[1:]))
    return is_prose and len(words) * 4 >= len(tokens) * 3


def _is_word(word: str) -> bool:
    return word.replace("'", "").isalpha() or not word.isascii()
