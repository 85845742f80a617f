"""Calibrate the transformer's item scores, and choose a threshold for each kind."""

from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.meetings.item_metrics import compute_f1, match_items
from subtopic.corpus import read_corpus
from subtopic.meetings.extraction.detection import CALIBRATION_MODEL, calibrate_scores, find_peaks
from subtopic.meetings.extraction.explicit_statements import iter_explicit_statements
from subtopic.meetings.extraction.sentences import Sentences, split_sentences
from subtopic.meetings.kinds import KINDS
from subtopic.methods.accurate import Accurate
from training.boundaries.corpora import load_written_meetings

_THRESHOLDS = np.arange(0.2, 0.7, 0.01)
_SMOOTHING_WIDTH = 9
# Of the thresholds with about the best F1, the highest gives the fewest false items.
_F1_TOLERANCE = 0.005


def write_calibration(corpora: Path, output_directory: Path) -> None:
    """Fit on `otel-meetings` dev, since the transformer is overconfident on its training data."""
    scores, matches = ({kind: [] for kind in KINDS} for _ in range(2))
    for meeting in read_corpus(corpora, "otel-meetings", "dev"):
        sentences = split_sentences(meeting.document())
        logits, is_peak = find_peaks(Accurate(output_directory).predict(sentences.document))
        for column, kind in enumerate(KINDS):
            references = [item for item in meeting.items if item["kind"] == kind]
            scores[kind].append(logits[is_peak[:, column], column])
            matches[kind].append(match_items(sentences.units[is_peak[:, column]], references))
    rows = [_calibrate_kind(scores[kind], matches[kind]) for kind in KINDS]
    arrays = dict(zip(("slopes", "intercepts", "thresholds"), np.array(rows).T, strict=True))
    arrays["rule_precisions"] = _measure_rule_precisions(corpora)
    CALIBRATION_MODEL.save(arrays, output_directory)


def _measure_rule_precisions(corpora: Path) -> np.ndarray:
    """Return the precision of the explicit statements of each kind, in speech and in notes."""
    outcomes = {kind: [] for kind in KINDS}
    for meeting in [*read_corpus(corpora, "otel-meetings", "train"), *load_written_meetings()]:
        sentences = Sentences(meeting.document(), np.arange(len(meeting.units)))
        for index, kind in iter_explicit_statements(sentences):
            references = [item for item in meeting.items if item["kind"] == kind]
            outcomes[kind].append(match_items([index], references).any())
    print("Explicit statements:", {kind: len(each) for kind, each in outcomes.items()})
    return np.array([np.mean(each) for each in outcomes.values()])


def _calibrate_kind(scores: list[np.ndarray], matches: list[np.ndarray]) -> tuple[float, ...]:
    """Return the slope, the intercept and the threshold, given the peaks of each meeting."""
    is_correct = np.concatenate([each.any(axis=1) for each in matches])
    model = LogisticRegression().fit(np.concatenate(scores)[:, None], is_correct)
    slope, intercept = model.coef_.item(), model.intercept_.item()
    confidences = [calibrate_scores(each, slope, intercept) for each in scores]
    f1_scores = [
        compute_f1(
            [rows[kept >= threshold] for kept, rows in zip(confidences, matches, strict=True)]
        ).f1
        for threshold in _THRESHOLDS
    ]
    # The maximum of the raw curve is noise on 18 meetings.
    smoothed = np.convolve(f1_scores, np.ones(_SMOOTHING_WIDTH) / _SMOOTHING_WIDTH, "valid")
    best = np.flatnonzero(smoothed >= smoothed.max() - _F1_TOLERANCE)[-1]
    return slope, intercept, _THRESHOLDS[best + _SMOOTHING_WIDTH // 2]
