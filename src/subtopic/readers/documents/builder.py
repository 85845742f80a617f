"""Build a `Document` from a text and the offsets of its headings, paragraphs, tables and code."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from subtopic.document import Document, Heading, Table, deduplicate_indexes
from subtopic.text.sentences import find_sentences
from subtopic.text.spans import Span, trim_spans

# Periods that end no sentence: in inline code, a directive's `..`, and a section number.
_NON_TERMINAL_PATTERNS = (
    re.compile(r"`(`?)[^`\r\n]+`\1"),
    re.compile(r"[\r\n] *+(?:\.\. |\d+(?:\.\d+)++\. )"),
)


@dataclass
class DocumentBuilder:
    """Collects the structure of `text`, in order. The added spans must cover it without overlap."""

    text: str
    _passages: list[Span] = field(default_factory=list)
    _whole_units: list[Span] = field(default_factory=list)
    _paragraph_starts: list[int] = field(default_factory=list)
    _headings: list[tuple[int, int, str]] = field(default_factory=list)
    _blocks: list[Span] = field(default_factory=list)
    _tables: list[tuple[int, int, int]] = field(default_factory=list)

    def add_prose(self, start: int, end: int, starts_paragraph: bool = True) -> None:
        """Add text that is split into sentences."""
        self._passages.append((start, end))
        if starts_paragraph:
            self._paragraph_starts.append(start)

    def add_lines(self, start: int, end: int, starts_paragraph: bool = True) -> None:
        """Add text in which each line is a unit, such as code."""
        self._whole_units += trim_spans(self.text[start:end].splitlines(keepends=True), start)
        if starts_paragraph:
            self._paragraph_starts.append(start)

    def add_heading(self, start: int, end: int, level: int, title: str) -> None:
        """Add one unit, which is a heading unless `title` is blank."""
        self._whole_units += trim_spans([self.text[start:end]], start)
        self._paragraph_starts.append(start)
        self.mark_heading(start, level, title)

    def add_table(
        self, row_starts: Sequence[int], end: int, header_row_count: int, starts_paragraph: bool
    ) -> None:
        """Add a table in which each row is a unit. A row extends to the start of the next one."""
        edges = [*row_starts, end]
        rows = (self.text[start:stop] for start, stop in pairwise(edges))
        self._whole_units += trim_spans(rows, edges[0])
        self._tables.append((edges[0], edges[min(header_row_count, len(row_starts))], end))
        if starts_paragraph:
            self._paragraph_starts.append(edges[0])

    def mark_heading(self, start: int, level: int, title: str) -> None:
        """Mark the first unit from offset `start` as a heading, unless `title` is blank."""
        if title := " ".join(title.split()):
            self._headings.append((start, level, title))

    def mark_block(self, start: int, end: int) -> None:
        """Mark the units that start between the offsets as one table, list or block of code."""
        self._blocks.append((start, end))

    def build_document(self, page_offsets: Sequence[int] = ()) -> Document:
        """Return the document, with pages if there are `page_offsets`."""
        whole_units = np.array(self._whole_units, np.int64).reshape(-1, 2)
        masked_text = "\n" + self.text
        for pattern in _NON_TERMINAL_PATTERNS:
            masked_text = pattern.sub(lambda match: match[0].replace(".", "_"), masked_text)
        spans = np.concatenate([find_sentences(masked_text[1:], self._passages), whole_units])
        spans = spans[spans[:, 0].argsort(kind="stable")]
        find_unit = np.ascontiguousarray(spans[:, 0]).searchsorted
        blocks = (range(*units) for units in find_unit(self._blocks).tolist())
        tables = (
            Table(range(first, stop), body_start, self.text[offsets[0] : offsets[1]].strip())
            for offsets in self._tables
            for first, body_start, stop in [find_unit(offsets).tolist()]
        )
        return Document(
            self.text,
            spans,
            deduplicate_indexes(find_unit(sorted(self._paragraph_starts)), len(spans)),
            headings=tuple(
                Heading(int(find_unit(start)), level, title)
                for start, level, title in self._headings
            ),
            blocks=tuple(filter(None, blocks)),
            tables=tuple(table for table in tables if table.units),
            page_offsets=np.array(page_offsets, np.int64) if page_offsets else None,
        )
