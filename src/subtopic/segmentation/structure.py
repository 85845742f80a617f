"""The constraints that headings, tables, lists and code blocks put on the boundaries."""

from collections.abc import Iterator

import numpy as np

from subtopic._utils.arrays import Bools, Floats, Ints
from subtopic.document import Document
from subtopic.segmentation.constraints import Constraints
from subtopic.segmentation.sizes import SizeMeasurer, create_measurer

# A topic change within this many units of a heading is attributed to the heading.
_HEADING_RADIUS = 2
# In characters. A section up to this length is one topic.
_MAX_SHORT_SECTION_LENGTH = 2_000
# In characters. Without `max_size`, a longer block may contain several topics.
_MAX_ATOMIC_BLOCK_LENGTH = 3_000


def apply_heading_scores(document: Document, scores: Floats) -> Floats:
    """Raise the score of the gap before each heading, and rank the gap after it last.

    Methods differ in scale, so the bonus is relative to the range of `scores`. It is twice that
    range at the top level and halves with each level below, so the top two levels always start a
    segment, and the others need some evidence from the method.
    """
    if not document.headings or not len(scores):
        return scores
    score_range = float(np.ptp(np.append(scores, 0))) or 1.0
    gaps, levels = _find_section_gaps(document)
    depths = np.unique(levels, return_inverse=True)[1]
    neighbors = _find_neighbor_gaps(gaps, len(scores))

    adjusted: Floats = scores - _find_short_section_gaps(document, gaps) * max(scores.max(), 0)
    adjusted[neighbors] = np.minimum(adjusted[neighbors], -score_range / 100)
    adjusted[gaps] = scores[neighbors].max(axis=1) + score_range * 2.02 / 2.0**depths
    adjusted[_find_gaps_after_headings(document)] = adjusted.min() - score_range
    return adjusted


def penalize_block_splits(document: Document, scores: Floats, constraints: Constraints) -> Floats:
    """Penalize the gaps inside atomic blocks, and after headings, by more than any gain.

    They become boundaries only where the constraints leave no alternative, a heading's gap last.
    """
    if not document.headings and not document.blocks:
        return scores
    size, max_size = constraints.size, constraints.max_size
    if max_size is None:
        size, max_size = "chars", _MAX_ATOMIC_BLOCK_LENGTH
    penalty = 2 * float(np.abs(scores).sum()) + 1

    penalized = scores.copy()
    blocks = _find_atomic_blocks(document, create_measurer(document, size), max_size)
    for start, stop in blocks.items():
        penalized[start : stop - 1] -= penalty
    penalized[_find_gaps_after_headings(document)] -= 3 * penalty
    return penalized


def find_allowed_gaps(document: Document, measurer: SizeMeasurer, max_size: float) -> Bools:
    """Return a mask that excludes the gaps after headings and inside blocks.

    A gap is excluded only if the units that it joins fit `max_size` together.
    """
    is_allowed = np.ones(len(document.spans) - 1, bool)
    stops = _find_atomic_blocks(document, measurer, max_size)
    for first, body in find_heading_runs(document):
        # A block that fits only without its heading is split, so that the heading has some text.
        for start, stop in ((first, stops.get(body)), (first, body + 1), (body - 1, body + 1)):
            if stop and measurer.measure_range(start, stop) <= max_size:
                stops.pop(body, None)
                stops[start] = stop
                break
    for start, stop in stops.items():
        is_allowed[start : stop - 1] = False
    return is_allowed


def find_suppressed_gaps(document: Document) -> Bools:
    """Return a mask of the gaps where headings rule out a boundary without a heading."""
    gaps = _find_section_gaps(document)[0]
    is_suppressed = _find_short_section_gaps(document, gaps)
    is_suppressed[_find_neighbor_gaps(gaps, len(is_suppressed))] = True
    is_suppressed[gaps] = False
    return is_suppressed


def find_heading_runs(document: Document) -> Iterator[tuple[int, int]]:
    """Yield the first unit of each run of consecutive headings, and the body unit after it."""
    units = {heading.unit for heading in document.headings}
    for first in sorted(units):
        if first - 1 not in units:
            body = first + 1
            while body in units:
                body += 1
            if body < len(document.spans):
                yield first, body


def _find_atomic_blocks(
    document: Document, measurer: SizeMeasurer, max_size: float
) -> dict[int, int]:
    """Map the start of each multi-unit block that fits `max_size` to its stop."""
    return {
        block.start: block.stop
        for block in document.blocks
        if len(block) > 1 and measurer.measure_range(block.start, block.stop) <= max_size
    }


def _find_gaps_after_headings(document: Document) -> Bools:
    is_heading = np.zeros(len(document.spans), bool)
    is_heading[[heading.unit for heading in document.headings]] = True
    return is_heading[:-1]


def _find_section_gaps(document: Document) -> tuple[Ints, Ints]:
    """Return the gap before each heading run that has text on both sides, and its top level."""
    levels = {heading.unit: heading.level for heading in document.headings}
    # A heading that follows only one block, such as front matter, still opens the text.
    opening = max((block.stop for block in document.blocks[:1] if block.start == 0), default=0)
    rows = [
        (first - 1, min(levels[unit] for unit in range(first, body)))
        for first, body in find_heading_runs(document)
        if first > opening
    ]
    gaps, top_levels = np.array(rows, np.int64).reshape(-1, 2).T
    return gaps, top_levels


def _find_neighbor_gaps(section_gaps: Ints, gap_count: int) -> Ints:
    offsets = np.arange(-_HEADING_RADIUS, _HEADING_RADIUS + 2)
    neighbors: Ints = (section_gaps[:, None] + offsets).clip(0, gap_count - 1)
    return neighbors


def _find_short_section_gaps(document: Document, section_gaps: Ints) -> Bools:
    edges = np.array([0, *(section_gaps + 1), len(document.spans)])
    lengths = document.spans[edges[1:] - 1, 1] - document.spans[edges[:-1], 0]
    is_short: Bools = (lengths <= _MAX_SHORT_SECTION_LENGTH) & bool(len(section_gaps))
    return is_short.repeat(np.diff(edges))[:-1]
