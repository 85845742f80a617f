"""C99 (Choi 2000) and CWM (Choi et al. 2001): divide a matrix of locally ranked similarities."""

from dataclasses import dataclass
from functools import partial
from numbers import Integral

import numpy as np

from subtopic._utils.arrays import Floats
from subtopic.document import Document
from subtopic.exceptions import ParameterError
from subtopic.methods.density import InsideDensity
from subtopic.methods.insertion import GreedySearch
from subtopic.methods.similarity import (
    BlockSums,
    RowSource,
    TermCounts,
    compute_embedding_cosines,
    validate_unit_count,
)
from subtopic.text.terms import find_terms

_SMOOTHING_KERNEL = (1, 2, 4, 8, 4, 2, 1)
_THRESHOLD_DEVIATIONS = 1.2


@dataclass(frozen=True)
class C99:
    """Choi's method, for texts of at most 10,000 units.

    Attributes:
        mask: The side of the square in which each similarity is ranked: an odd number.
        vectors: Compare embeddings instead of stems, as CWM does. English only.
    """

    mask: int = 11
    vectors: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.mask, Integral) or self.mask < 3 or self.mask % 2 == 0:
            raise ParameterError(f"mask must be an odd number, 3 or more, not {self.mask!r}")

    def score(self, document: Document, count: int | None = None) -> Floats:
        """Return how far each split raises the density of ranks inside the segments."""
        length = validate_unit_count(document, "c99")
        if self.vectors:
            cosines = compute_embedding_cosines(document)
        else:
            cosines = TermCounts(find_terms(document, porter=True), length).compute_cosines
        ranks = BlockSums(
            partial(_compute_ranks, cosines, length, min(self.mask // 2, length)), length
        )
        search = GreedySearch(InsideDensity(ranks, np.arange(length + 1)), length)
        if count is None:
            search.insert_until(length)
            count = 1 + _estimate_boundary_count(np.array(search.gains))
        return search.compute_scores(count)


def _compute_ranks(cosines: RowSource, length: int, radius: int, first: int, stop: int) -> Floats:
    """Replace each cosine by the fraction of its neighbors within `radius` that are lower."""
    low, high = max(first - radius, 0), min(stop + radius, length)
    height, side = stop - first, 2 * radius + 1
    # Padding never ranks lower. Single precision makes mathematically equal cosines tie.
    padded = np.full((height + 2 * radius, stop + 2 * radius), np.inf, np.float32)
    padded[low - first + radius : high - first + radius, radius : radius + high] = cosines(
        low, high
    )
    centres = padded[radius:-radius, radius:-radius]
    lower = np.zeros(centres.shape, np.min_scalar_type(side**2))
    for row, column in np.ndindex(side, side):
        lower += (padded[row : row + height, column : column + stop] < centres).view(np.uint8)
    units = np.arange(stop)
    sides = np.minimum(units + radius + 1, length) - np.maximum(units - radius, 0)
    ranks: Floats = lower / (sides[first:, None] * sides - 1.0)
    return ranks


def _estimate_boundary_count(gains: Floats) -> int:
    """Count the splits to the end of the first run of smoothed gains above the threshold."""
    margin = len(_SMOOTHING_KERNEL) // 2
    sums, weights = (
        np.convolve(series, _SMOOTHING_KERNEL) for series in (gains, np.ones_like(gains))
    )
    smoothed = (sums / weights)[margin:-margin]
    is_above_threshold = np.append(
        smoothed > smoothed.mean() + _THRESHOLD_DEVIATIONS * smoothed.std(), False
    )
    start = is_above_threshold.argmax()
    return int(start + is_above_threshold[start:].argmin())
