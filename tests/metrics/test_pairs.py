from itertools import permutations

import numpy as np
import pytest
import segeval
from hypothesis import given, settings
from hypothesis import strategies as st

from subtopic.metrics import (
    boundary_similarity,
    count_matches,
    hearst_counts,
    pool_matches,
    precision_recall,
)

BOUNDARIES = st.sets(st.integers(1, 19), max_size=6).map(sorted)


@pytest.mark.parametrize(
    ("tolerance", "expected"),
    [(0, (1 / 4, 1 / 3, 2 / 7)), (1, (2 / 4, 2 / 3, 4 / 7)), (3, (3 / 4, 1, 6 / 7))],
)
def test_tolerance_admits_near_misses(tolerance, expected):
    assert precision_recall([5, 10, 20], [5, 11, 17, 26], 30, tolerance=tolerance) == expected


def test_a_reference_boundary_is_found_only_once():
    assert precision_recall([5], [4, 5, 6], 10, tolerance=1) == (1 / 3, 1, 1 / 2)


def test_no_boundaries_are_right_only_against_none():
    assert precision_recall([], [], 9) == (1, 1, 1)
    assert precision_recall([4], [], 9) == precision_recall([], [4], 9) == (0, 0, 0)
    assert boundary_similarity([], [], 9) == 1


@given(BOUNDARIES.filter(len), BOUNDARIES, st.integers(0, 3))
def test_no_other_pairing_finds_more(reference, hypothesis, tolerance):
    shorter, longer = sorted([reference, hypothesis], key=len)
    max_matches = max(
        sum(abs(one - other) <= tolerance for one, other in zip(shorter, order, strict=True))
        for order in permutations(longer, len(shorter))
    )
    recall = precision_recall(reference, hypothesis, 20, tolerance=tolerance).recall
    assert recall == max_matches / len(reference)


@pytest.mark.parametrize(
    ("hypothesis", "deleted", "inserted", "displaced"),
    [
        ([8, 22, 30], 0, 0, 0),
        ([10, 30], 1, 0, 0),
        ([10, 15, 20, 30], 0, 1, 0),
        ([10, 23, 30], 0, 0, 1),
        ([10, 17, 23, 30], 0, 1, 1),
        # The right boundary at 20 stands between the missed one and the extra one.
        ([20, 25, 30], 1, 1, 0),
        ([], 3, 0, 0),
    ],
)
def test_hearst_counts(hypothesis, deleted, inserted, displaced):
    assert hearst_counts([10, 20, 30], hypothesis, 40) == (deleted, inserted, displaced)


def test_boundary_similarity_gives_half_for_a_near_miss():
    assert boundary_similarity([2, 5], [2, 6, 9], 11) == (1 + 0.5 + 0) / 3


@settings(max_examples=300)
@given(BOUNDARIES.filter(len), BOUNDARIES, st.integers(2, 5))
def test_boundary_similarity_agrees_with_segeval(reference, hypothesis, span):
    masses = [np.diff([0, *cuts, 20]).tolist() for cuts in (hypothesis, reference)]
    assert boundary_similarity(reference, hypothesis, 20, span=span) == pytest.approx(
        float(segeval.boundary_similarity(*masses, n_t=span))
    )


@pytest.mark.parametrize("metric", [boundary_similarity, hearst_counts, precision_recall])
def test_a_boundary_past_the_end_is_named(metric):
    with pytest.raises(ValueError, match="below 10, but 12 is not"):
        metric([5], [3, 12], 10)


@pytest.mark.parametrize(("length", "tolerance"), [(30, 1), (59, 1), (60, 2), (89, 2), (300, 10)])
def test_the_relative_tolerance_is_a_tenth_of_the_mean_segment_length(length, tolerance):
    assert count_matches([2, 15], [15 + tolerance], length) == (1, 1, 2)
    assert count_matches([2, 15], [16 + tolerance], length) == (0, 1, 2)


def test_boundary_f1_pools_counts_over_texts():
    counts = [count_matches([5], [4, 5, 6], 10), count_matches([2, 5, 8], [], 10)]
    pooled = pool_matches(counts)
    assert (pooled, pooled.f1, pooled.ratio) == ((1, 3, 4), 2 / 7, 3 / 4)
    assert pool_matches([]).f1 == pool_matches([]).ratio == 1
