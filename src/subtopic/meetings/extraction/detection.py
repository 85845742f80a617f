"""Turn the transformer's item probabilities into statements with calibrated confidences."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from subtopic._utils.arrays import Bools, Floats, apply_sigmoid
from subtopic.meetings.extraction.explicit_statements import (
    is_neutral_fact,
    is_ruled_out,
    iter_explicit_statements,
)
from subtopic.meetings.extraction.sentences import Sentences
from subtopic.meetings.kinds import KINDS, Kind
from subtopic.methods.accurate import Prediction
from subtopic.models.loader import Arrays, ModelSpec

CALIBRATION_MODEL = ModelSpec("item_calibration", version=1, requires=("accurate",))
# In sentences. One matter raises the probabilities of several.
_SUPPRESSION_RADIUS = 3
# A sentence with this probability of stating an item survives a higher peak, as in a list of tasks.
_UNSUPPRESSED_PROBABILITY = 0.4
# A plain fact is an issue only at a higher confidence.
_NEUTRAL_ISSUE_THRESHOLD = 0.6
_MIN_PROBABILITY, _MAX_PROBABILITY = 0.01, 0.999


class Statement(NamedTuple):
    """The index of a sentence that states an item."""

    sentence: int
    kind: Kind
    confidence: float


def detect_statements(sentences: Sentences, prediction: Prediction) -> list[Statement]:
    """Return the explicit statements, and the peaks that reach their kind's threshold.

    A sentence states at most one item.
    """
    calibration = _load_calibration()
    scores, is_peak = find_peaks(prediction)
    confidences = calibrate_scores(scores, calibration["slopes"], calibration["intercepts"])
    issues = confidences[:, KINDS.index("issue")]
    is_neutral = np.array([is_neutral_fact(text) for text in sentences.texts])
    is_peak[is_neutral & (issues < _NEUTRAL_ISSUE_THRESHOLD), KINDS.index("issue")] = False
    rows, columns = (is_peak & (confidences >= calibration["thresholds"])).nonzero()
    peaks = sorted(zip(rows.tolist(), columns.tolist(), strict=True), key=confidences.__getitem__)
    statements = {
        index: Statement(index, KINDS[column], float(confidences[index, column]))
        for index, column in peaks
        if not is_ruled_out(sentences, index, KINDS[column])
    }
    for index, kind in iter_explicit_statements(sentences):
        column = KINDS.index(kind)
        confidence = max(confidences[index, column], calibration["rule_precisions"][column])
        statements[index] = Statement(index, kind, float(confidence))
    return sorted(statements.values())


def find_peaks(prediction: Prediction) -> tuple[Floats, Bools]:
    """Return a logit for each sentence and kind, and whether non-maximum suppression keeps it."""
    probabilities = np.sqrt(prediction.item_probabilities * prediction.evidence_probabilities)
    radius = _SUPPRESSION_RADIUS
    padded = np.pad(probabilities, [(radius, radius), (0, 0)])
    is_peak = sliding_window_view(padded, 2 * radius + 1, axis=0).argmax(axis=2) == radius
    is_peak |= prediction.item_probabilities >= _UNSUPPRESSED_PROBABILITY
    clipped = probabilities.clip(_MIN_PROBABILITY, _MAX_PROBABILITY).astype(np.float64)
    return np.log(clipped / (1 - clipped)), is_peak & (probabilities > _MIN_PROBABILITY)


def calibrate_scores(scores: Floats, slopes: Floats, intercepts: Floats) -> Floats:
    """Apply Platt scaling, and return the probability that each statement is a real item."""
    return apply_sigmoid(scores * slopes + intercepts)


@cache
def _load_calibration() -> Arrays:
    return CALIBRATION_MODEL.load()
