"""MMD (Ye et al. 2007): maximize similarity within segments, minimize it between neighbors."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from subtopic._utils.arrays import Floats, Ints
from subtopic.document import Document
from subtopic.exceptions import ParameterError
from subtopic.methods.insertion import GreedySearch, SplitChanges, Splits, SumOverSegments, Totals
from subtopic.methods.similarity import (
    BlockSums,
    TermCounts,
    compute_embedding_cosines,
    validate_unit_count,
)
from subtopic.text.terms import find_terms

_LENGTH_EXPONENT = 0.1
# Without a count, a split must gain this, times the similarity of adjacent units, times √length.
_MIN_GAIN_FACTOR = 0.35
# Makes a sum of 0 positive, so that the length factor still decides.
_EPSILON = 1e-9


@dataclass(frozen=True)
class MMD:
    """The min-max similarity model, for texts of at most 10,000 units.

    Attributes:
        alpha: The weight of similarity between segments. That within them gets `1 - alpha`.
        within: Reward similarity within segments.
        length_penalty: Penalise short segments.
        distance_weights: Count a pair of units for less, the further apart they are.
        search: `greedy` is the paper's. `dynamic` finds the best of an additive criterion.
        longest: In the dynamic search, the maximum segment length, relative to the mean.
        vectors: Compare embeddings, instead of testing for a shared stem. English only.
    """

    alpha: float = 0.6
    within: bool = True
    length_penalty: bool = True
    distance_weights: bool = True
    search: Literal["greedy", "dynamic"] = "greedy"
    longest: float = 4
    vectors: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.alpha <= 1:
            raise ParameterError(f"alpha must be from 0 to 1, not {self.alpha!r}")
        if self.search not in ("greedy", "dynamic"):
            raise ParameterError(f"search must be 'greedy' or 'dynamic', not {self.search!r}")
        if not self.longest >= 1:
            raise ParameterError(f"longest must be 1 or more, not {self.longest!r}")

    def score(self, document: Document, count: int | None = None) -> Floats:
        """Return how far each boundary raises the criterion."""
        distances = np.arange(validate_unit_count(document, "mmd"))
        weights = np.maximum(distances - 1, 1) ** (-0.5 if self.distance_weights else 0.0)
        weights[0] = 0
        similarity = self._build_similarity(document, weights)
        count = count or _estimate_segment_count(similarity, weights)
        # Past ten segments the factor is a geometric mean, or it would dominate the similarities.
        exponent = min(_LENGTH_EXPONENT, 1 / count) if self.length_penalty else 0
        beta = 1 - self.alpha if self.within else 0
        criterion = _MinMaxCriterion(similarity, self.alpha, beta, exponent)
        search = GreedySearch(criterion, similarity.length)
        if self.search == "dynamic":
            search.insert_until(count, _find_optimal_boundaries(criterion, count, self.longest))
        return search.compute_scores(count)

    def _build_similarity(self, document: Document, weights: Floats) -> BlockSums:
        """Return the paper's W(m, n) · D(m, n), given the weight at each distance."""
        length = len(weights)
        if self.vectors:
            overlap = compute_embedding_cosines(document)
        else:
            overlap = TermCounts(find_terms(document, porter=True), length).compute_dot_products
        pair_weights: Floats = sliding_window_view(np.append(weights[:0:-1], weights), length)[::-1]

        def compute_rows(first: int, stop: int) -> Floats:
            # One shared stem counts as much as many, and a negative cosine counts as 0.
            similar: Floats = overlap(first, stop).clip(0, 1)
            return similar * pair_weights[first:stop, :stop]

        return BlockSums(compute_rows, length)


@dataclass(frozen=True)
class _MinMaxCriterion:
    """(β Σ within − α Σ between) · (∏ Lᵢ / L)^exponent. The totals are the sum and log ∏."""

    similarity: BlockSums
    alpha: float
    beta: float
    exponent: float

    def score_within(self, first: Ints | int, stop: Ints | int) -> Floats:
        return self.beta * self.similarity.sum_within(first, stop) / (stop - first)

    def score_between(self, first: Ints, cut: Ints, stop: Ints) -> Floats:
        side: Floats = np.sqrt(np.maximum((cut - first) * (stop - cut), 1))
        return self.alpha * self.similarity.sum_between(first, cut, stop) / side

    def get_initial_totals(self) -> Totals:
        return float(self.score_within(0, self.similarity.length)) + _EPSILON, 0

    def compute_changes(self, splits: Splits) -> SplitChanges:
        before, first, boundary, stop, after = splits
        within = (
            self.score_within(first, boundary)
            + self.score_within(boundary, stop)
            - self.score_within(first, stop)
        )
        between = (
            self.score_between(first, boundary, stop)
            + (
                self.score_between(before, first, boundary)
                - self.score_between(before, first, stop)
            )
            + (self.score_between(boundary, stop, after) - self.score_between(first, stop, after))
        )
        shrinkage = (
            (boundary - first) * (stop - boundary) / ((stop - first) * self.similarity.length)
        )
        return within - between, np.log(shrinkage)

    def compute_gains(self, totals: Totals, changes: SplitChanges) -> Floats:
        # The factor so far is the same for every cut, and is omitted to avoid underflow.
        # It divides a negative sum, so that short segments are always the worse choice.
        sums = totals[0] + changes[0]
        gains: Floats = sums * np.exp(np.sign(sums) * self.exponent * changes[1]) - totals[0]
        return gains


def _estimate_segment_count(similarity: BlockSums, weights: Floats) -> int:
    """Split while the weighted mean similarity within segments rises by a minimum gain.

    The criterion has no stopping rule: its distance weights reward splits even in a text
    with one topic. A weighted mean is the same for any length.
    """
    length = similarity.length
    weight_within = np.append(0, np.maximum(2 * weights.cumsum().cumsum(), 1))

    def compute_cohesion(first: Ints, stop: Ints) -> Floats:
        mean: Floats = similarity.sum_within(first, stop) / weight_within[stop - first]
        return mean * (stop - first)

    adjacent = similarity.sum_within(np.arange(length - 1), np.arange(2, length + 1)).mean() / 2
    min_gain = _MIN_GAIN_FACTOR * adjacent * math.sqrt(length) + _EPSILON
    return GreedySearch(SumOverSegments(compute_cohesion), length).estimate_segment_count(min_gain)


def _find_optimal_boundaries(criterion: _MinMaxCriterion, count: int, longest: float) -> list[int]:
    """Maximise Σ (within + γ log Lᵢ − between) by dynamic programming.

    To be additive, `between` looks one mean segment length to each side of a cut, and the length
    factor is linearised around the criterion of equal segments.
    """
    length = criterion.similarity.length
    even_boundaries = np.arange(count + 1) * length // count
    gamma = criterion.exponent * (
        criterion.score_within(even_boundaries[:-1], even_boundaries[1:]).sum() + _EPSILON
    )
    stops, mean = np.arange(length + 1), round(length / count)
    between = criterion.score_between((stops - mean).clip(0), stops, (stops + mean).clip(0, length))

    # The best total for the first `stop` units in k segments, and where the last of them starts.
    best = np.full((count + 1, length + 1), -np.inf)
    best[0, 0] = 0
    starts = np.zeros(best.shape, np.int16)
    max_length = math.ceil(min(longest * length / count, length))
    for stop in range(1, length + 1):
        low = max(stop - max_length, 0)
        firsts = stops[low:stop]
        values = (
            criterion.score_within(firsts, stop) + gamma * np.log(stop - firsts) - between[stop]
        )
        totals = best[:-1, low:stop] + values
        best[1:, stop], starts[1:, stop] = totals.max(axis=1), low + totals.argmax(axis=1)

    path = [length]
    for segments in range(count, 1, -1):
        path.append(int(starts[segments, path[-1]]))
    return path[:0:-1]
