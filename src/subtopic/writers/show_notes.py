"""Show notes: a table of contents with times and summaries, then the text under headings."""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

import regex

from subtopic._utils.escaping import collapse_whitespace, escape_markdown, sanitize_text
from subtopic._utils.serialization import format_timestamp
from subtopic.document import Document
from subtopic.readers.chapters.tree import Chapter
from subtopic.titles.headings import find_opening_headings
from subtopic.writers.chapters import Chapters

_CONTENTS_HEADING = "Contents"
_NOT_IN_ANCHOR = regex.compile(r"[^\p{L}\p{M}\p{Nd}\p{Pc} -]")


def write_markdown(chapters: Chapters) -> str:
    """Return the contents, then each chapter's heading and paragraphs."""
    if not chapters.topics:
        return ""
    document, anchors = chapters.document, _AnchorRegistry()
    iter_blocks = _iter_verbatim_blocks if chapters.is_markdown else _iter_escaped_blocks
    anchors.add_heading(_CONTENTS_HEADING)
    contents: list[str] = []
    blocks: list[str] = []
    next_unit = 0
    for numbers, chapter in chapters.iter_numbered():
        units = chapter.get_unit_range(document)
        next_unit, stop = max(next_unit, units.start), units.stop
        # A heading that became the title is not repeated. Text above it stays above it.
        if (heading := _find_title_heading(document, chapter, range(next_unit, stop))) is not None:
            blocks += iter_blocks(document, range(next_unit, heading), len(numbers))
            next_unit = heading + 1
        if numbers == (1,):
            front_matter, blocks = blocks, []
        title = escape_markdown(chapter.title)
        time = "" if chapter.start_time is None else f" ({format_timestamp(chapter.start_time)})"
        anchor = anchors.add_heading(collapse_whitespace(chapter.title))
        link = f"[{title}](#{anchor})" if document.text else title
        summary = f": {escape_markdown(chapter.summary)}" if chapter.summary else ""
        contents.append(f"{'  ' * (len(numbers) - 1)}- {link}{time}{summary}")
        blocks.append(f"{'#' * (len(numbers) + 1)} {title}")
        if not chapter.children:
            blocks += iter_blocks(document, range(next_unit, stop), len(numbers) + 2)
    if not document.text:
        return "\n".join([f"## {_CONTENTS_HEADING}\n", *contents, ""])
    return (
        "\n\n".join([*front_matter, f"## {_CONTENTS_HEADING}", "\n".join(contents), *blocks]) + "\n"
    )


class _AnchorRegistry:
    """Assigns unique anchors to headings, as GitHub does."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()

    def add_heading(self, title: str) -> str:
        anchor = name = _NOT_IN_ANCHOR.sub("", title.lower()).replace(" ", "-")
        while anchor in self._counts:
            self._counts[name] += 1
            anchor = f"{name}-{self._counts[name]}"
        self._counts[anchor] = 0
        return anchor


def _find_title_heading(document: Document, chapter: Chapter, units: range) -> int | None:
    opening = find_opening_headings(document, units)
    return next((unit for unit, _, title in opening if title == chapter.title), None)


def _iter_verbatim_blocks(document: Document, units: range, level: int) -> Iterator[str]:
    """Keep the user's own Markdown, with the indent of its first line."""
    if units:
        start, end = document.spans[units.start, 0], document.spans[units.stop - 1, 1]
        before = document.text[document.spans[units.start - 1, 1] if units.start else 0 : start]
        text = before.rpartition("\n")[2] * ("\n" in before) + document.text[start:end]
        yield sanitize_text(text.replace("\r\n", "\n"))


def _iter_escaped_blocks(document: Document, units: range, level: int) -> Iterator[str]:
    """Yield each paragraph or turn, and each heading index `level`."""
    if not units:
        return
    part = document.slice_units(units.start, units.stop)
    headings = {unit: title for unit, _, title in part.headings}
    breaks = {
        0,
        len(units),
        *part.paragraphs.tolist(),
        *headings,
        *(index + 1 for index in headings),
    }
    breaks.update(index for index, (a, b) in enumerate(pairwise(part.speakers or ()), 1) if a != b)
    for first, stop in pairwise(sorted(breaks)):
        unit = part.units[first]
        if first in headings:
            yield f"{'#' * level} {escape_markdown(headings[first])}"
        elif text := escape_markdown(part.text[unit.start : part.spans[stop - 1, 1]]):
            time = "" if unit.start_time is None else f" ({format_timestamp(unit.start_time)})"
            label = f"**{escape_markdown(unit.speaker)}**{time}:" if unit.speaker else time
            yield f"{label} {text}".lstrip()
