"""The result of `chunk`: segments with an id, a heading path and a context."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from subtopic._utils.lazy_sequence import LazySequence
from subtopic.chunking.chunk_ids import ChunkIdGenerator
from subtopic.chunking.context import ContextLimit, format_context
from subtopic.document import Document, Heading
from subtopic.methods import Method
from subtopic.segmentation.pipeline import segment
from subtopic.segmentation.results import Segment, Segmentation


@dataclass(frozen=True)
class Chunk(Segment):
    """A segment that is sized for retrieval. Its `units` include any that it repeats, even in part.

    Attributes:
        headings: The titles of the sections that its text starts in, the outermost first.
    """

    headings: list[str] = field(hash=False)
    _chunks: Chunks = field(repr=False, compare=False)

    @property
    def id(self) -> str:
        """A UUID that depends on `document_id` and `text`, and is unique where a text repeats."""
        return self._chunks.ids[self._index]

    @property
    def heading_path(self) -> tuple[Heading, ...]:
        """The `Heading` of each of `headings`, which gives its level."""
        return self._chunks.get_heading_path(self._index)

    @property
    def topic(self) -> Segment:
        """The segment of `subtopic.segment` that contains its middle unit."""
        topics = self._chunks.topics
        offset = self._chunks.document.spans[self.units[len(self.units) // 2], 0]
        return topics[bisect_right(self._chunks.topic_offsets, offset)]

    @property
    def context(self) -> str:
        """Text to embed before it: its headings and topic, then the header of a table it continues.

        The topic's title is omitted if it is one of the document's headings.
        """
        topic_title, limit = self.topic.title, self._chunks.context_limit
        titles = self.headings
        if not titles or topic_title not in self._chunks.heading_titles:
            titles = [*titles, topic_title]
        table = self._chunks.document.get_table(self.units.start)
        header = table.header if table and self.units.start > table.units.start else ""
        if limit is None:
            return format_context(titles, header)
        return limit.shorten_context(titles, header, self.text)

    def to_dict(self) -> dict[str, Any]:
        """Return the fields of a segment, and `id`, `headings`, `topic` (its title), `context`."""
        return super().to_dict() | {
            "id": self.id,
            "headings": self.headings,
            "topic": self.topic.title,
            "context": self.context,
        }


@dataclass(frozen=True, eq=False, repr=False)
class Chunks(LazySequence[Chunk]):
    """A document's chunks, in order.

    Attributes:
        document: The document, with any unit that was too large subdivided.
        boundaries: The indexes of the units that start a later chunk, ignoring overlap.
        overlap_starts: The offset at which each chunk starts, if chunks overlap.
        method: The method that finds `topics`.
        document_id: What the chunk ids depend on, besides their texts.
        outer_headings: The sections that contain the whole document, if it is part of another.
        context_limit: The limit that each context is shortened to, if there is one.
        precomputed_topics: The value of `topics`, if it was computed in a batch.
    """

    document: Document
    boundaries: list[int]
    overlap_starts: list[int] | None = None
    method: str | Method = "fast"
    document_id: str = ""
    outer_headings: tuple[Heading, ...] = ()
    context_limit: ContextLimit | None = None
    precomputed_topics: Segmentation | None = None

    @cached_property
    def topics(self) -> Segmentation:
        """The document's topics, computed on first use."""
        if self.precomputed_topics is not None:
            return self.precomputed_topics
        return segment(self.document, self.method)

    @cached_property
    def topic_offsets(self) -> list[int]:
        """The offset at which each topic after the first starts."""
        offsets: list[int] = self.topics.document.spans[self.topics.boundaries, 0].tolist()
        return offsets

    @cached_property
    def heading_titles(self) -> set[str]:
        """The titles of all headings."""
        return {heading.title for heading in (*self.outer_headings, *self.document.headings)}

    @cached_property
    def ids(self) -> list[str]:
        """The id of each chunk."""
        generator = ChunkIdGenerator()
        return [generator.generate_id(self.document_id, chunk.text) for chunk in self]

    def get_heading_path(self, index: int) -> tuple[Heading, ...]:
        """Return the headings of the sections that a chunk starts in, the outermost first."""
        headings = self.document.headings
        if not headings:
            return self.outer_headings
        units = Segmentation.get_unit_range(self._segments, index)
        heading_count = bisect_left(headings, (units.start,))
        # The headings at the start of the chunk apply to its text too, also in or after a block
        # that opens the document, such as front matter.
        blocks = self.document.blocks
        opening_block = blocks[0] if blocks and blocks[0].start == 0 else range(0)
        for unit in units:
            if heading_count < len(headings) and headings[heading_count].unit == unit:
                heading_count += 1
            elif unit not in opening_block:
                break
        return self._heading_paths[heading_count]

    def __len__(self) -> int:
        return len(self._segments)

    def __iter__(self) -> Iterator[Chunk]:
        return map(self._get_item, range(len(self)))

    def __repr__(self) -> str:
        return f"<Chunks: {len(self)} of {len(self.document.text)} characters>"

    def _get_item(self, index: int) -> Chunk:
        fields = vars(self._segments._get_item(index))
        if self.overlap_starts is not None:
            start = self.overlap_starts[index]
            fields = fields | {"start": start, "text": self.document.text[start : fields["end"]]}
        headings = [heading.title for heading in self.get_heading_path(index)]
        return Chunk(**fields, headings=headings, _chunks=self)

    @cached_property
    def _segments(self) -> Segmentation:
        fields = self.document, self.boundaries, np.zeros(len(self.document.spans[1:]))
        if self.overlap_starts is None:
            return Segmentation(*fields)
        return _OverlappingSegmentation(*fields, starts=self.overlap_starts)

    @cached_property
    def _heading_paths(self) -> list[tuple[Heading, ...]]:
        """The heading path before the first heading, and after each heading."""
        paths = [self.outer_headings]
        for heading in self.document.headings:
            paths.append((*(outer for outer in paths[-1] if outer.level < heading.level), heading))
        return paths


@dataclass(frozen=True, eq=False, repr=False)
class _OverlappingSegmentation(Segmentation):
    starts: list[int] = field(default_factory=list)

    def get_unit_range(self, index: int) -> range:
        units = super().get_unit_range(index)
        first = bisect_right(self.document.spans[:, 0], self.starts[index], hi=units.start + 1)
        return range(first - 1, units.stop)
