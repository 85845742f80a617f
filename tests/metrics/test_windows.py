import pytest
import segeval
from hypothesis import given, settings
from hypothesis import strategies as st

from subtopic.metrics import pk, pk_prime, windowdiff


def test_a_miss_by_one_unit_affects_two_of_eight_windows():
    assert pk([5], [6], 10, k=2) == windowdiff([5], [6], 10, k=2) == 2 / 8


def test_only_windowdiff_sees_a_second_boundary_in_a_window():
    assert pk([5], [5, 6], 10, k=2) == 1 / 8
    assert windowdiff([5], [5, 6], 10, k=2) == 2 / 8


def test_pk_prime_weighs_the_miss_rate_and_the_false_alarm_rate():
    # One of the two windows with a boundary is missed, and one of the other six raises an alarm.
    assert pk_prime([5], [6], 10, k=2) == pytest.approx(0.3 / 2 + 0.7 / 6)
    assert pk_prime([5], [6], 10, k=2, prior=2 / 8) == pytest.approx(pk([5], [6], 10, k=2))


def test_pk_prime_charges_the_prior_for_no_cut_and_the_rest_for_every_cut():
    assert pk_prime([5], [], 10) == pytest.approx(0.3)
    assert pk_prime([5], range(1, 10), 10) == pytest.approx(0.7)


@pytest.mark.parametrize("measure", [pk, pk_prime, windowdiff])
def test_a_text_too_short_for_a_window_has_no_error(measure):
    assert measure([], [], 1) == measure([1], [], 2) == 0


@settings(max_examples=300)
@given(st.integers(3, 60), st.data())
def test_both_agree_with_segeval(length, data):
    boundaries = st.sets(st.integers(1, length - 1), max_size=8).map(sorted)
    reference, hypothesis = data.draw(boundaries), data.draw(boundaries)
    masses = [
        [stop - first for first, stop in zip([0, *cuts], [*cuts, length], strict=True)]
        for cuts in (hypothesis, reference)
    ]
    assert pk(reference, hypothesis, length) == pytest.approx(float(segeval.pk(*masses)))
    assert windowdiff(reference, hypothesis, length) == pytest.approx(
        float(segeval.window_diff(*masses))
    )


@pytest.mark.parametrize("boundaries", [[0], [10], [4, 4], [6, 2], [2.5], [True], ["3"]])
def test_boundaries_that_are_not_ascending_inner_indexes_are_rejected(boundaries):
    with pytest.raises(ValueError, match="hypothesis must be ascending indexes"):
        pk([5], boundaries, 10)
