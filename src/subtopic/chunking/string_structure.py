"""Detect the headings, lists and tables of a string, which has no file name to give its format."""

import re
from dataclasses import replace
from itertools import islice

import numpy as np

from subtopic._utils.arrays import Ints
from subtopic.document import Document, Heading
from subtopic.readers.documents.markdown import read_markdown
from subtopic.text.spans import Span, trim_spans

# An ATX heading, a code fence, a table's delimiter row, or a setext underline.
_MARKDOWN_LINE = re.compile(
    r"\n {0,3}(?:#{1,6}[ \t]+\S|```|~~~|\|? ?:?-+:? ?\|[-:| ]*\r?\n|(?:={3,}|-{3,}) *\r?\n)"
)
# Long plain text may match by chance, and Markdown parsing would join the lines of its paragraphs.
_CHARACTERS_PER_REQUIRED_MATCH = 50_000
_LIST_ITEM = re.compile(r"\n[ \t]*((?:[-*+•]|\d{1,3}[.)])[ \t])")
# An item continues over indented and blank lines.
_LIST = re.compile(
    rf"(?:{_LIST_ITEM.pattern}.*(?:(?!{_LIST_ITEM.pattern})\n(?:[ \t].*|\r?(?=\n)))*+){{2,}}"
)
# A MediaWiki heading. Some corpora put spaces between its equals signs.
_WIKI_HEADING = re.compile(
    r"\n ?(?P<line>(?P<marks>=(?: ?=){0,5})(?P<title>[^=\n]{1,200})(?P=marks))[ \t]*(?=[\r\n]|\Z)"
)


def parse_string(text: str, markdown: bool | None) -> Document:
    """Parse `text` as Markdown or as plain text. If `markdown` is `None`, detect which.

    A form feed starts a new page, as in the output of most PDF converters.
    """
    document = _parse_markup(text, markdown)
    if "\f" not in text:
        return document
    page_offsets = [0, *(match.end() for match in re.finditer("\f", text))]
    return replace(document, page_offsets=np.array(page_offsets))


def _parse_markup(text: str, markdown: bool | None) -> Document:
    if markdown is not None:
        return read_markdown(text) if markdown else Document.from_text(text)
    lines = _prepend_newline(text)
    required_count = len(text) // _CHARACTERS_PER_REQUIRED_MATCH + 1
    if len(list(islice(_MARKDOWN_LINE.finditer(lines), required_count))) == required_count:
        return read_markdown(text)
    document = Document.from_text(text)
    item_starts = [item.start(1) - 1 for item in _LIST_ITEM.finditer(lines)]
    if len(item_starts) < 2:
        return document

    # Lists are as common in plain text as in Markdown, so they do not identify the format.
    starts = document.spans[:, 0].copy()
    if len(set(item_starts) - set(starts.tolist())) * 2 >= len(item_starts):
        # Items of equal length were parsed as the lines of a hard-wrapped paragraph.
        return read_markdown(text)
    lists = ((match.start(), match.end() - 1) for match in _LIST.finditer(lines))
    blocks = (range(*starts.searchsorted(span)) for span in lists)
    return replace(document, blocks=tuple(filter(None, blocks)))


def add_wiki_headings(document: Document) -> Document:
    """Mark lines like `== History ==` as headings, if the document has no other headings."""
    text, spans = document.text, document.spans
    if document.headings or "=" not in text:
        return document
    matches = [
        match for match in _WIKI_HEADING.finditer(_prepend_newline(text)) if match["title"].strip()
    ]
    if matches and document.blocks:
        blocks = spans.take([(2 * b.start, 2 * b.stop - 1) for b in document.blocks]).ravel()
        matches = [match for match in matches if blocks.searchsorted(match.start("line")) % 2 == 0]
    if not matches:
        return document
    lines = np.array([match.span("line") for match in matches]) - 1
    document = document.subdivide_units(_insert_line_units(document, lines))
    units = document.spans[:, 0].searchsorted(lines[:, 0]).tolist()
    headings = (
        Heading(unit, match["marks"].count("="), " ".join(match["title"].split()))
        for unit, match in zip(units, matches, strict=True)
    )
    return replace(document, headings=tuple(headings))


def _insert_line_units(document: Document, lines: Ints) -> Ints:
    """Return spans in which each of `lines` is one unit, whatever its sentence boundaries were."""
    starts, ends = np.ascontiguousarray(document.spans.T)
    parts: list[Span] = []
    previous_end = 0
    for start, end in [*lines.tolist(), (len(document.text),) * 2]:
        between = document.spans[
            ends.searchsorted(previous_end, "right") : starts.searchsorted(start)
        ]
        for first, stop in between.clip(previous_end, start).tolist():
            parts += trim_spans([document.text[first:stop]], first)
        parts.append((start, end))
        previous_end = end
    return np.array(parts[:-1], np.int64)


def _prepend_newline(text: str) -> str:
    """Return `text` with a newline before its first line, which adds 1 to every offset."""
    return "\n" + text.replace("\ufeff", " ")
