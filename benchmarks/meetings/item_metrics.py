"""Match found items with reference items, and pool precision and recall over meetings."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

_TOLERANCE = 2


class Scores(NamedTuple):
    """The accuracy for one kind of item."""

    precision: float
    recall: float
    f1: float


def match_items(units: Sequence[int], references: Sequence[Mapping[str, Any]]) -> np.ndarray:
    """Return whether each of `units` (rows) is near the evidence of each reference (columns)."""
    matches = [
        [any(abs(unit - other) <= _TOLERANCE for other in item["units"]) for item in references]
        for unit in units
    ]
    return np.array(matches, bool).reshape(len(units), len(references))


def compute_f1(matches: Sequence[np.ndarray]) -> Scores:
    """Pool the results of `match_items`, one for each meeting."""
    is_correct, is_found = (np.concatenate([m.any(axis) for m in matches]) for axis in (1, 0))
    precision = is_correct.sum() / max(len(is_correct), 1)
    recall = is_found.sum() / max(len(is_found), 1)
    return Scores(precision, recall, 2 * precision * recall / (precision + recall or 1))
