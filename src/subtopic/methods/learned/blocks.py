"""Long documents are scored in overlapping blocks, which bounds memory and keeps time linear."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from subtopic.document import Document

MAX_BLOCK_UNITS = 2560
_CONTEXT_UNITS = 128


class ScoringBlock(NamedTuple):
    """A run of units, with context on both sides.

    Attributes:
        document: The run and its context.
        rows: The units of the run.
        segment_length: The mean number of units in a segment if a count is set, and otherwise 0.
    """

    document: Document
    rows: slice
    segment_length: float


def split_blocks(document: Document, count: int | None) -> Iterator[ScoringBlock]:
    """Yield blocks of about equal length whose `rows` cover the units in order."""
    unit_count = len(document.spans)
    segment_length = unit_count / count if count else 0.0
    if unit_count <= MAX_BLOCK_UNITS:
        yield ScoringBlock(document, slice(0, unit_count), segment_length)
        return
    block_count = -(-unit_count // (MAX_BLOCK_UNITS - 2 * _CONTEXT_UNITS))
    edges = (unit_count * index // block_count for index in range(block_count + 1))
    for start, stop in pairwise(edges):
        first = max(start - _CONTEXT_UNITS, 0)
        excerpt = document.slice_units(first, stop + _CONTEXT_UNITS)
        yield ScoringBlock(excerpt, slice(start - first, stop - first), segment_length)
