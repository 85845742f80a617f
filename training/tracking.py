"""Fit the logistic regressions for threads and completions: `python -m training.tracking CORPORA`.

It prints the coefficients that `meetings/threads.py` and `meetings/completions.py` hold.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.harness import create_parser
from benchmarks.meetings.series import Record, build_minutes, read_series
from subtopic.meetings.completions import (
    CONTEXT_RADIUS,
    OpenAction,
    Utterance,
    extract_completion_features,
)
from subtopic.meetings.threads import SegmentProfile, build_profiles, extract_pair_features

type Examples = tuple[np.ndarray, np.ndarray]

_INVERSE_REGULARIZATION = 30


def iter_thread_examples(series: list[Record]) -> Iterator[Examples]:
    """Yield the features of pairs of labelled segments, and whether they share a thread."""
    known: list[SegmentProfile] = []
    labels: list[str] = []
    for record in series:
        minutes = build_minutes(record)
        new = build_profiles(minutes.document, [topic.segment.units for topic in minutes.topics])
        features = extract_pair_features(new, known, len(known))
        for row, label in zip(features, record["threads"], strict=True):
            indexes = [index for index, other in enumerate(labels) if label and other]
            yield row[indexes], np.array([labels[index] == label for index in indexes], bool)
            labels.append(label)
        known += new


def iter_completion_examples(series: list[Record]) -> Iterator[Examples]:
    """Yield the features of an action with each later unit, and whether that completes it."""
    for earlier, later in combinations(series, 2):
        pairs = [
            (f"{earlier['id']}#{labelled['id']}", item)
            for labelled, item in zip(earlier["items"], build_minutes(earlier).items, strict=True)
            if item.kind == "action"
        ]
        actions = [
            OpenAction(item.text, item.owner, _get_context(earlier, item.units))
            for _, item in pairs
        ]
        utterances = list(map(Utterance, later["speakers"], later["units"], strict=True))
        evidence = {each["completes"]: each["units"] for each in later.get("completions", ())}
        features = extract_completion_features(actions, utterances)
        for (key, _), rows in zip(pairs, features, strict=True):
            yield rows, np.isin(np.arange(len(rows)), evidence.get(key, [])[:2])


def print_coefficients(name: str, examples: Iterable[Examples]) -> None:
    """Fit a logistic regression, and print it as Python constants."""
    features, labels = map(np.concatenate, zip(*examples, strict=True))
    model = LogisticRegression(alpha=1 / _INVERSE_REGULARIZATION, solver="newton-cholesky")
    model.fit(features.astype(np.float64), labels)
    print(f"# {name}\n_COEFFICIENTS = {tuple(model.coef_[0].round(2).tolist())}")
    print(f"_INTERCEPT = {model.intercept_[0]:.2f}")


def _get_context(record: Record, evidence: list[int]) -> str:
    offsets = range(-CONTEXT_RADIUS, CONTEXT_RADIUS + 1)
    indexes = {unit + offset for unit in evidence[:2] for offset in offsets}
    return " ".join(text for index, text in enumerate(record["units"]) if index in indexes)


def main() -> None:
    """Fit both models on `otel-meetings` train."""
    all_series = read_series(create_parser(__doc__).parse_args().corpora, "otel-meetings", "train")
    for name, iter_examples in (
        ("threads.py", iter_thread_examples),
        ("completions.py", iter_completion_examples),
    ):
        print_coefficients(name, (each for series in all_series for each in iter_examples(series)))


if __name__ == "__main__":
    main()
