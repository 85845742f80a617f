from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from subtopic.segmentation.decoding import NoPathError, StartRange, decode_boundaries


def test_without_limits_every_positive_gap_is_cut():
    assert decode_boundaries(np.array([-1, 0.5, 0, 2.0])) == [2, 4]


def test_a_count_takes_the_best_gaps_even_below_zero():
    assert decode_boundaries(np.array([-1, -3, -2, 2.0]), count=3) == [1, 4]


@settings(max_examples=500)
@given(
    st.lists(st.integers(-3, 3), max_size=9),
    st.none() | st.integers(1, 6),
    st.integers(1, 3),
    st.integers(0, 4),
)
def test_the_result_is_as_good_as_exhaustive_search(scores, count, min_length, slack):
    length, max_length = len(scores) + 1, min_length + slack
    allowed = {
        boundaries: sum(scores[boundary - 1] for boundary in boundaries)
        for size in (range(length) if count is None else [count - 1])
        for boundaries in combinations(range(1, length), size)
        if all(
            min_length <= stop - first <= max_length
            for first, stop in pairwise([0, *boundaries, length])
        )
    }
    stops = np.arange(1, length + 1)
    arguments = (
        np.array(scores, float),
        count,
        StartRange(np.maximum(stops - max_length, 0), stops - min_length),
    )
    if allowed:
        assert allowed[tuple(decode_boundaries(*arguments))] == max(allowed.values())
    else:
        with pytest.raises(NoPathError):
            decode_boundaries(*arguments)
