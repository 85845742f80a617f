import numpy as np
import pytest

import subtopic
from subtopic.methods import METHODS


@pytest.mark.parametrize("method", METHODS)
def test_boundaries(document, method, snapshot):
    segmentation = subtopic.segment(document, method)
    # The int8 encoder amplifies the differences in rounding between processors.
    digit_count = 0 if method == "accurate" else 2
    assert {
        "default": str(segmentation.boundaries),
        "count=6": str(subtopic.segment(document, method, count=6).boundaries),
        # Boundaries can survive the loss of a feature on a short text. Scores do not.
        "mean absolute score": round(float(np.abs(segmentation.scores).mean()), digit_count),
    } == snapshot
