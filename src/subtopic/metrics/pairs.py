"""Metrics that match predicted and reference boundaries one to one."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from subtopic.exceptions import ParameterError
from subtopic.metrics.boundaries import validate_boundaries


class PrecisionRecall(NamedTuple):
    """The matched fractions of predicted and of reference boundaries, and their harmonic mean."""

    precision: float
    recall: float
    f1: float


class MatchCounts(NamedTuple):
    """The numbers of matched, hypothesis and reference boundaries, in one text or in many."""

    matched: int
    hypothesis: int
    reference: int

    @property
    def f1(self) -> float:
        """Boundary F1, from 0 to 1. It is 1 if neither side has a boundary."""
        total = self.hypothesis + self.reference
        return 2 * self.matched / total if total else 1.0

    @property
    def ratio(self) -> float:
        """Hypothesis boundaries per reference boundary. A reference with none counts as one."""
        return self.hypothesis / max(self.reference, 1) if self.hypothesis + self.reference else 1.0


class HearstCounts(NamedTuple):
    """The boundaries that were missed, spurious, and beyond the tolerance."""

    deleted: int
    inserted: int
    displaced: int


def precision_recall(
    reference: Sequence[int], hypothesis: Sequence[int], length: int, *, tolerance: int = 0
) -> PrecisionRecall:
    """Return precision, recall and F1, from 0 to 1. Higher is better.

    As many boundaries as possible are paired, one to one, at most `tolerance` units apart. All
    three figures are 1 if neither side has a boundary, and 0 if only one side has.
    """
    expected, predicted = _validate_segmentations(reference, hypothesis, length)
    match_count = len(_match_boundaries(tolerance, expected, predicted))
    if not match_count:
        return PrecisionRecall(*[float(expected == predicted)] * 3)
    return PrecisionRecall(
        match_count / len(predicted),
        match_count / len(expected),
        2 * match_count / (len(predicted) + len(expected)),
    )


def count_matches(reference: Sequence[int], hypothesis: Sequence[int], length: int) -> MatchCounts:
    """Match boundaries one to one at the relative tolerance.

    The tolerance is a tenth of the mean reference segment length, and at least one unit.
    """
    expected, predicted = _validate_segmentations(reference, hypothesis, length)
    tolerance = max(length // (10 * (len(expected) + 1)), 1)
    return MatchCounts(
        len(_match_boundaries(tolerance, expected, predicted)), len(predicted), len(expected)
    )


def pool_matches(counts: Iterable[MatchCounts]) -> MatchCounts:
    """Sum the counts of several texts, for the micro-averaged boundary F1 of a corpus."""
    return MatchCounts(*map(sum, zip((0, 0, 0), *counts, strict=True)))


def hearst_counts(
    reference: Sequence[int], hypothesis: Sequence[int], length: int, *, tolerance: int = 2
) -> HearstCounts:
    """Return the errors that Hearst (1993) counts.

    Boundaries that `precision_recall` pairs are right. Of the rest, from the left, one from each
    side with no other boundary between them are one `displaced` boundary: her "off by more than
    two". What remains was `deleted` from the reference or `inserted` into it.
    """
    expected, predicted = _validate_segmentations(reference, hypothesis, length)
    pairs = _match_boundaries(tolerance, expected, predicted)
    missed, extra = set(expected) - pairs.keys(), set(predicted) - set(pairs.values())
    displaced, counterparts = 0, set[int]()
    for boundary in sorted({*expected, *predicted}):
        if boundary in counterparts:
            displaced += 1
            counterparts = set()
        else:
            counterparts = extra if boundary in missed else missed if boundary in extra else set()
    return HearstCounts(len(missed) - displaced, len(extra) - displaced, displaced)


def boundary_similarity(
    reference: Sequence[int], hypothesis: Sequence[int], length: int, *, span: int = 2
) -> float:
    """Return boundary similarity, B (Fournier 2013), from 0 to 1. Higher is better.

    A pair of boundaries `d` units apart earns `1 - d / span`, and a lone boundary nothing. B is
    the mean, or 1 if there are no boundaries. As in `segeval`, where `span` is `n_t`, the nearest
    are paired first. The two sides can be swapped.
    """
    credit, case_count = compute_boundary_credit(
        *_validate_segmentations(reference, hypothesis, length), span
    )
    return credit / case_count if case_count else 1.0


def compute_boundary_credit(
    one: Sequence[int], other: Sequence[int], span: int
) -> tuple[float, int]:
    """Return the numerator and the denominator of boundary similarity."""
    if span < 1:
        raise ParameterError(f"span must be at least 1, not {span}")
    left, right = set(one), set(other)
    credit, pairs = 0.0, 0
    for distance in range(span):
        for boundary in sorted(left | right):
            for source, target in (left, right), (right, left):
                if boundary in source and boundary + distance in target:
                    source.remove(boundary)
                    target.remove(boundary + distance)
                    credit += 1 - distance / span
                    pairs += 1
    return credit, pairs + len(left) + len(right)


def _validate_segmentations(
    reference: Sequence[int], hypothesis: Sequence[int], length: int
) -> tuple[list[int], list[int]]:
    return validate_boundaries("reference", reference, length), validate_boundaries(
        "hypothesis", hypothesis, length
    )


def _match_boundaries(tolerance: int, expected: list[int], predicted: list[int]) -> dict[int, int]:
    """Match each expected boundary to the earliest one within `tolerance`: a maximum matching."""
    if tolerance < 0:
        raise ParameterError(f"tolerance must be 0 or more, not {tolerance}")
    pairs, unmatched = {}, predicted[::-1]
    for boundary in expected:
        while unmatched and unmatched[-1] < boundary - tolerance:
            unmatched.pop()
        if unmatched and unmatched[-1] <= boundary + tolerance:
            pairs[boundary] = unmatched.pop()
    return pairs
