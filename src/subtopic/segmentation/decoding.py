"""Decode boundaries from gap scores by dynamic programming, under a count and size limits.

A position is the index of a unit, or the number of units for the end of the text. A path is the
ascending positions at which segments start, followed by that end. The best path has the
highest total score.

The boundary threshold here is zero: each method subtracts its own from its scores, and
`pipeline.shift_threshold` moves it for `detail`. Non-maximum suppression is also the method's
job (`methods/learned/gap_scores.py` for `fast` and `accurate`).
"""

from collections import deque
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from subtopic._utils.arrays import Floats, Ints
from subtopic.exceptions import ConstraintError

type Path = list[int]


@dataclass(frozen=True)
class StartRange:
    """For each position from 1, the valid starts of a segment that ends there. Non-decreasing."""

    earliest: Ints
    latest: Ints


class NoPathError(ConstraintError):
    """No segmentation satisfies the size limits, or none with the requested count."""

    def __init__(self, possible_counts: range = range(0)) -> None:
        super().__init__("no segmentation satisfies the size limits")
        self.possible_counts = possible_counts


def decode_boundaries(
    scores: Floats, count: int | None = None, start_range: StartRange | None = None
) -> list[int]:
    """Return the best boundaries, given one score for each gap: the threshold is zero."""
    if start_range is not None:
        if count is None:
            return _find_best_path(scores, start_range)[1:-1]
        return _find_path_with_count(scores, start_range, count)[1:-1]
    if count is None:
        gaps = (scores > 0).nonzero()[0]
    else:
        gaps = np.sort((-scores).argsort(kind="stable")[: count - 1])
    return [gap + 1 for gap in gaps.tolist()]


def _find_best_path(scores: Floats, start_range: StartRange) -> Path:
    """Run in linear time: a monotonic queue holds the best valid start."""
    totals, previous = [0.0], [0]
    queue: deque[int] = deque()
    next_start = 0
    rows = zip(
        [*scores.tolist(), 0.0],
        start_range.earliest.tolist(),
        start_range.latest.tolist(),
        strict=True,
    )
    for score, earliest, latest in rows:
        while next_start <= latest:
            while queue and totals[queue[-1]] < totals[next_start]:
                queue.pop()
            queue.append(next_start)
            next_start += 1
        while queue and queue[0] < earliest:
            queue.popleft()
        totals.append(totals[queue[0]] + score if queue else -np.inf)
        previous.append(queue[0] if queue else 0)
    if totals[-1] == -np.inf:
        raise NoPathError
    path = [len(totals) - 1]
    while path[-1]:
        path.append(previous[path[-1]])
    return path[::-1]


def _find_path_with_count(scores: Floats, start_range: StartRange, count: int) -> Path:
    """Find a Lagrangian penalty per boundary at which the best path has `count` segments.

    The best total is concave in the count, so such a penalty exists, and a few linear passes find
    it. A table over counts would take time and memory in proportion to units times count.
    """
    shorter = _find_best_path(np.full_like(scores, -1), start_range)
    longer = _find_best_path(np.full_like(scores, 1), start_range)
    if not len(shorter) <= count + 1 <= len(longer):
        raise NoPathError(range(len(shorter) - 1, len(longer)))
    # At this penalty the number of boundaries outweighs their scores.
    extreme = 2 * np.abs(scores).sum() + 1
    shorter, longer = (
        _find_best_path(scores - extreme, start_range),
        _find_best_path(scores + extreme, start_range),
    )

    def sum_scores(path: Path) -> float:
        return float(scores[np.array(path[1:-1], np.int64) - 1].sum())

    while len(shorter) < count + 1 < len(longer):
        penalty = (sum_scores(longer) - sum_scores(shorter)) / (len(longer) - len(shorter))
        path = _find_best_path(scores - penalty, start_range)
        if not len(shorter) < len(path) < len(longer):
            return _splice_paths(shorter, longer, count)
        shorter, longer = (path, longer) if len(path) <= count + 1 else (shorter, path)
    return shorter if len(shorter) == count + 1 else longer


def _splice_paths(shorter: Path, longer: Path, count: int) -> Path:
    """Join two paths that tie at one penalty into one with a count between theirs.

    The join is where a segment of `longer` lies inside one of `shorter`. The new segment is
    between those two in size, so it satisfies the limits too.
    """
    extra_count = count + 1 - len(shorter)
    return next(
        longer[: index + extra_count + 1] + shorter[index + 1 :]
        for index, (start, end) in enumerate(pairwise(shorter))
        if start <= longer[index + extra_count] and longer[index + extra_count + 1] <= end
    )
