"""Reynar's greedy search, which C99 and MMD share: insert the best boundary, one at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from subtopic._utils.arrays import Floats, Ints

type Totals = tuple[float, float]
type SplitChanges = tuple[Floats, Floats]


class Splits(NamedTuple):
    """Candidate boundaries. Each splits the segment `range(first, stop)` at the unit `boundary`.

    The segment before that one starts at `before`, and the one after it stops at `after`. Where
    there is none, it is empty.
    """

    before: Ints
    first: Ints
    boundary: Ints
    stop: Ints
    after: Ints


class Criterion(Protocol):
    """What the search maximises: a function of two totals over the segments."""

    def get_initial_totals(self) -> Totals:
        """Return the totals of the text as one segment."""

    def compute_changes(self, splits: Splits) -> SplitChanges:
        """Return what each split would add to each total."""

    def compute_gains(self, totals: Totals, changes: SplitChanges) -> Floats:
        """Return how far each split would raise the criterion."""


@dataclass(frozen=True)
class SumOverSegments:
    """A criterion that adds up one `term(first, stop)` for each segment. It needs no totals."""

    term: Callable[[Ints, Ints], Floats]

    def get_initial_totals(self) -> Totals:
        """Return zeros."""
        return 0, 0

    def compute_changes(self, splits: Splits) -> SplitChanges:
        """A split replaces one term by two."""
        _, first, boundary, stop, _ = splits
        change = self.term(first, boundary) + self.term(boundary, stop) - self.term(first, stop)
        return change, np.zeros_like(change)

    def compute_gains(self, totals: Totals, changes: SplitChanges) -> Floats:
        """Return the change in the sum."""
        return changes[0]


@dataclass
class GreedySearch:
    """The boundaries of a text of `length` units, in the order of their insertion.

    Attributes:
        boundaries: The boundaries so far.
        gains: How far each of them raised the criterion.
    """

    criterion: Criterion
    length: int

    def __post_init__(self) -> None:
        self.boundaries: list[int] = []
        self.gains: list[float] = []
        self._totals = self.criterion.get_initial_totals()
        # The ends of the segment of each unit, and what a split before that unit would change.
        self._first = np.zeros(self.length + 1, np.int64)
        self._stop = np.full(self.length + 1, self.length)
        self._changes = np.zeros(self.length), np.zeros(self.length)
        self._mask = np.zeros(self.length)
        self._mask[0] = -np.inf
        self._update_changes(0, self.length)

    def insert_boundary(self, boundary: int | None = None) -> float:
        """Add the best boundary, or the one at `boundary`, and return its gain."""
        gains = self._compute_gains()
        boundary = int(gains.argmax()) if boundary is None else boundary
        self.boundaries.append(boundary)
        self.gains.append(float(gains[boundary]))
        (first_total, second_total), changes = self._totals, self._changes
        self._totals = first_total + changes[0][boundary], second_total + changes[1][boundary]
        self._mask[boundary] = -np.inf
        first, stop = int(self._first[boundary]), int(self._stop[boundary])
        self._stop[first:boundary] = self._first[boundary:stop] = boundary
        self._update_changes(int(self._first[max(first - 1, 0)]), int(self._stop[stop]))
        return self.gains[-1]

    def estimate_segment_count(self, min_gain: float) -> int:
        """Insert boundaries while each gains more than `min_gain`, and count the segments."""
        while len(self.boundaries) < self.length - 1:
            if self.insert_boundary() <= min_gain:
                return len(self.boundaries)
        return self.length

    def insert_until(self, count: int, initial_boundaries: Sequence[int] = ()) -> None:
        """Insert `initial_boundaries`, then the best others until there are `count` segments."""
        for boundary in initial_boundaries:
            self.insert_boundary(boundary)
        while len(self.boundaries) < min(count, self.length) - 1:
            self.insert_boundary()

    def compute_scores(self, count: int) -> Floats:
        """Return the gains as gap scores, of which those that make `count` segments are above 0.

        A late boundary can gain more than an early one, but the order is the method's choice. So
        the first gets the largest gain, and so on. The search continues to twice the count, for
        finer detail, and each other gap follows with what it would gain next.
        """
        self.insert_until(2 * count)
        next_gains = self._compute_gains()
        remaining = (-next_gains).argsort(kind="stable")[: self.length - 1 - len(self.boundaries)]
        gains = np.sort([*self.gains, *next_gains[remaining]])[::-1]
        epsilon = 1e-9 * (np.abs(gains).max() or 1)
        gains = np.concatenate([gains[:1], gains, gains[-1:]]) - epsilon * np.arange(
            self.length + 1
        )
        scores = np.empty(self.length)
        scores[[*self.boundaries, *remaining]] = gains[1:-1] - (gains[count - 1] + gains[count]) / 2
        return scores[1:]

    def _compute_gains(self) -> Floats:
        return self.criterion.compute_gains(self._totals, self._changes) + self._mask

    def _update_changes(self, start: int, end: int) -> None:
        boundary = start + (self._mask[start:end] == 0).nonzero()[0]
        first, stop = self._first[boundary], self._stop[boundary]
        splits = Splits(
            self._first[np.maximum(first - 1, 0)], first, boundary, stop, self._stop[stop]
        )
        self._changes[0][boundary], self._changes[1][boundary] = self.criterion.compute_changes(
            splits
        )
