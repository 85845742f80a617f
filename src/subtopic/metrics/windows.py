"""Sliding-window error metrics: Pk, Pk prime and WindowDiff, with the convention of `segeval`."""

from collections.abc import Sequence

import numpy as np

from subtopic._utils.arrays import Bools, Ints
from subtopic.exceptions import ParameterError
from subtopic.metrics.boundaries import validate_boundaries


def pk(
    reference: Sequence[int], hypothesis: Sequence[int], length: int, *, k: int | None = None
) -> float:
    """Return Pk (Beeferman, Berger and Lafferty 1999), from 0 to 1. Lower is better.

    It is the fraction of pairs of units, `k` apart, that are in one segment on one side only.

    Args:
        reference: The ascending indexes of the units that truly start a later segment.
        hypothesis: The same, as a method found them.
        length: The number of units.
        k: By default half the mean reference segment length, rounded, and at least 2.
    """
    expected, predicted = _count_window_boundaries(reference, hypothesis, length, k)
    return _compute_error_rate((expected > 0) != (predicted > 0))


def pk_prime(
    reference: Sequence[int],
    hypothesis: Sequence[int],
    length: int,
    *,
    k: int | None = None,
    prior: float = 0.3,
) -> float:
    """Return P′k, the segmentation cost of the TDT evaluations, from 0 to 1. Lower is better.

    It is `prior * misses + (1 - prior) * false alarms`. The miss rate is over the windows that
    hold a reference boundary, and the false alarm rate over the others; a rate over no windows
    is 0. The other arguments are those of `pk`.
    """
    if not 0 <= prior <= 1:
        raise ParameterError(f"prior must be from 0 to 1, not {prior}")
    expected, predicted = _count_window_boundaries(reference, hypothesis, length, k)
    return prior * _compute_error_rate(predicted[expected > 0] == 0) + (
        1 - prior
    ) * _compute_error_rate(predicted[expected == 0] > 0)


def windowdiff(
    reference: Sequence[int], hypothesis: Sequence[int], length: int, *, k: int | None = None
) -> float:
    """Return WindowDiff (Pevzner and Hearst 2002), from 0 to 1. Lower is better.

    It is the fraction of pairs of units, `k` apart, with a different number of boundaries between
    them on the two sides. The arguments are those of `pk`.
    """
    expected, predicted = _count_window_boundaries(reference, hypothesis, length, k)
    return _compute_error_rate(expected != predicted)


def compute_window_size(segments: int, length: int) -> int:
    """Return the default `k`. A half rounds to the even number."""
    return max(2, round(length / segments / 2))


def _compute_error_rate(is_error: Bools) -> float:
    return int(np.count_nonzero(is_error)) / max(len(is_error), 1)


def _count_window_boundaries(
    reference: Sequence[int], hypothesis: Sequence[int], length: int, k: int | None
) -> tuple[Ints, Ints]:
    if k is None:
        k = compute_window_size(len(reference) + 1, length)
    if k < 1:
        raise ParameterError(f"k must be at least 1, not {k}")
    expected = _assign_segment_ids("reference", reference, length)
    predicted = _assign_segment_ids("hypothesis", hypothesis, length)
    return expected[k:] - expected[:-k], predicted[k:] - predicted[:-k]


def _assign_segment_ids(name: str, boundaries: Sequence[int], length: int) -> Ints:
    sizes = np.diff([0, *validate_boundaries(name, boundaries, length), length])
    return np.arange(len(sizes), dtype=np.int64).repeat(sizes)
