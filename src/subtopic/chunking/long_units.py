"""Subdivide the units that are too large for a chunk."""

from collections.abc import Iterator
from itertools import pairwise

from subtopic._utils.arrays import Floats
from subtopic.document import Document
from subtopic.segmentation.constraints import Constraints, replace_units
from subtopic.segmentation.sizes import SizeMeasurer
from subtopic.segmentation.structure import find_heading_runs
from subtopic.text.punctuation import CLAUSE_END_PATTERN
from subtopic.text.spans import Span, split_span

_MIN_PARTS_PER_PIECE = 3


def subdivide_long_units(
    document: Document,
    measurer: SizeMeasurer,
    upper_bounds: Floats,
    max_unit_size: float,
    max_row_size: float,
) -> Document:
    """Subdivide each unit that exceeds `max_unit_size`, alone or with the headings before it.

    Only units whose `upper_bounds` exceed `max_unit_size` are measured. A table row stays whole
    up to `max_row_size`.
    """
    measure = measurer.measure_range
    long_units = {
        unit
        for unit in (upper_bounds > max_unit_size).nonzero()[0].tolist()
        if measure(unit, unit + 1) > max_unit_size
    }
    for first, body in find_heading_runs(document):
        may_exceed = upper_bounds[first : body + 1].sum() > max_unit_size
        if may_exceed and measure(first, body + 1) > max_unit_size > measure(first, body):
            long_units.add(body)
    long_units -= {
        unit
        for unit in long_units
        if document.get_table(unit) and measure(unit, unit + 1) <= max_row_size
    }
    if not long_units:
        return document
    constraints = Constraints(max_size=max_unit_size)
    parts = {
        unit: list(
            _split_pieces(document.text, list(constraints.split_unit(document, measurer, unit)))
        )
        for unit in sorted(long_units)
    }
    return replace_units(document, parts)


def _split_pieces(text: str, pieces: list[Span]) -> Iterator[Span]:
    """Split further, since pieces that each fill a chunk would force a tiny last chunk."""
    max_length = max((end - start for start, end in pieces), default=0) // _MIN_PARTS_PER_PIECE + 1
    for start, end in pieces:
        clause_ends = [match.end() for match in CLAUSE_END_PATTERN.finditer(text, start, end)]
        for clause in pairwise([start, *clause_ends, end]):
            yield from split_span(text, clause, lambda start, end: end - start <= max_length)
