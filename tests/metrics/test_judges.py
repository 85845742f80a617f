import numpy as np
import pytest
import segeval
from hypothesis import given
from hypothesis import strategies as st

from subtopic.metrics import agreement, consensus, fleiss_pi

JUDGES = [[3, 7], [3, 7, 9], [3], [3, 5, 9]]


def test_consensus_needs_more_than_half_unless_votes_are_given():
    assert consensus(JUDGES, 11) == [3]
    assert consensus(JUDGES, 11, votes=2) == [3, 7, 9]


def test_agreement_is_the_fraction_of_gaps_that_match_the_consensus():
    assert agreement(JUDGES, 11) == [0.9, 0.8, 1, 0.8]
    assert agreement(JUDGES, 11, candidates=[3, 5, 7, 9]) == [0.75, 0.5, 1, 0.5]


def test_a_choice_outside_the_candidates_is_refused():
    with pytest.raises(ValueError, match="chose 5, which is not among the candidates"):
        agreement(JUDGES, 11, candidates=[3, 7, 9])


def test_fleiss_pi_discounts_chance():
    # A match and a near miss give 0.75. Each judge cuts 2 gaps of 10.
    assert fleiss_pi([[3, 7], [3, 8]], 11) == pytest.approx((0.75 - 0.04) / (1 - 0.04))
    assert fleiss_pi([[], []], 5) == fleiss_pi([[1], [1]], 2) == 1


@given(st.lists(st.sets(st.integers(1, 19), min_size=1, max_size=6), min_size=2, max_size=5))
def test_fleiss_pi_agrees_with_segeval(choices):
    judges = [sorted(cuts) for cuts in choices]
    masses = {str(number): np.diff([0, *cuts, 20]).tolist() for number, cuts in enumerate(judges)}
    expected = segeval.fleiss_pi_linear({"text": masses})
    assert fleiss_pi(judges, 20) == pytest.approx(float(expected))


@pytest.mark.parametrize("measure", [agreement, consensus, fleiss_pi])
def test_one_judge_is_too_few(measure):
    with pytest.raises(ValueError, match="at least 2 judges"):
        measure([[3]], 11)
