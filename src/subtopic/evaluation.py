"""Evaluate a method on a corpus, with bootstrap confidence intervals."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from subtopic import metrics
from subtopic._utils.arrays import Ints
from subtopic.corpus import LabelledDocument, prefix_errors
from subtopic.exceptions import ParameterError
from subtopic.methods import Method, resolve_method
from subtopic.segmentation.pipeline import Detail, segment

_RESAMPLE_COUNT = 1000


class Estimate(NamedTuple):
    """A metric over a corpus, and its 95% bootstrap interval. One text gives no interval."""

    mean: float
    low: float | None = None
    high: float | None = None


def run_method(
    corpus: Sequence[LabelledDocument],
    method: str | Method,
    *,
    count_given: bool = False,
    with_paragraphs: bool = False,
    detail: Detail = "normal",
) -> list[list[int]]:
    """Return the boundaries that `method` finds in each text.

    Args:
        corpus: The texts.
        method: As for `subtopic.segment`.
        count_given: Tell the method how many segments the reference has.
        with_paragraphs: Show it the paragraphs, which often leak the boundaries.
        detail: As for `subtopic.segment`.
    """
    scorer, found = resolve_method(method), []
    for text in corpus:
        count = len(text.boundaries) + 1 if count_given else None
        with prefix_errors(f"text {text.id}"):
            document = text.document(with_paragraphs=with_paragraphs)
            found.append(segment(document, scorer, count=count, detail=detail).boundaries)
    return found


def evaluate(
    corpus: Sequence[LabelledDocument],
    found: Sequence[Sequence[int]],
    *,
    tolerance: int = 0,
    in_words: bool = False,
) -> dict[str, Estimate]:
    """Compare the boundaries `found` in each text with its reference, by every metric.

    `boundary_f1` and `boundary_ratio` pool the counts of `metrics.count_matches` over the corpus.
    The other metrics are means over texts.

    Args:
        corpus: The texts.
        found: The boundaries for each of them.
        tolerance: The maximum distance in units of a match, for `precision`, `recall` and `f1`.
        in_words: Slide the window of Pk, P′k and WindowDiff over words, as Choi did, not units.
    """
    if not corpus or len(found) != len(corpus):
        raise ParameterError(f"corpus has {len(corpus)} texts, but found has {len(found)} items")
    rows = [
        _compute_metrics(*pair, tolerance, in_words) for pair in zip(corpus, found, strict=True)
    ]
    values = np.array([list(row.values()) for row in rows])
    matches = np.array(
        [
            metrics.count_matches(text.boundaries, boundaries, len(text.units))
            for text, boundaries in zip(corpus, found, strict=True)
        ]
    )

    def aggregate_sample(indexes: Ints) -> list[float]:
        pooled = metrics.MatchCounts(*matches[indexes].sum(axis=0).tolist())
        return [pooled.f1, pooled.ratio, *values[indexes].mean(axis=0)]

    statistics = [aggregate_sample(np.arange(len(values)))]
    if len(values) > 1:
        # The seed is fixed, so every method is evaluated on the same resamples.
        draw_sample = np.random.default_rng(0).choice
        resampled = [
            aggregate_sample(draw_sample(len(values), len(values))) for _ in range(_RESAMPLE_COUNT)
        ]
        statistics += list(np.percentile(resampled, [2.5, 97.5], axis=0))
    columns = np.transpose(statistics).tolist()
    names = ["boundary_f1", "boundary_ratio", *rows[0]]
    return {name: Estimate(*column) for name, column in zip(names, columns, strict=True)}


def _compute_metrics(
    text: LabelledDocument, found: Sequence[int], tolerance: int, in_words: bool
) -> dict[str, float]:
    units = windows = text.boundaries, found, len(text.units)
    with prefix_errors(f"text {text.id}"):
        matches = metrics.precision_recall(*units, tolerance=tolerance)
    if in_words:
        starts = np.cumsum([0, *(len(unit.split()) or 1 for unit in text.units)]).tolist()
        windows = (
            [starts[index] for index in text.boundaries],
            [starts[index] for index in found],
            starts[-1],
        )
    return {
        "pk": metrics.pk(*windows),
        "windowdiff": metrics.windowdiff(*windows),
        "pk_prime": metrics.pk_prime(*windows),
        "boundary_similarity": metrics.boundary_similarity(*units),
        **matches._asdict(),
        **metrics.hearst_counts(*units)._asdict(),
        "segment_ratio": (len(found) + 1) / (len(text.boundaries) + 1),
    }
