import numpy as np
import pytest

from subtopic.models.layers import (
    WINDOW_WIDTHS,
    RowLayout,
    apply_convolution,
    compute_window_cosines,
)

LENGTHS = [3, 300, 17]


@pytest.fixture
def vectors():
    rng = np.random.default_rng(0)
    parts = [rng.normal(size=(length, 8)).astype("f4") for length in LENGTHS]
    return np.concatenate([part - part.mean(axis=0) for part in parts])


def test_window_cosines_equal_the_cosines_of_explicit_sums(vectors):
    layout = RowLayout(LENGTHS)
    cosines, _ = compute_window_cosines(layout.compute_prefix_sums(vectors), layout)
    for rows in layout.slices:
        own = vectors[rows]
        for gap in range(1, len(own)):
            for width, actual in zip(WINDOW_WIDTHS, cosines[:, rows.start + gap], strict=True):
                before, after = own[max(gap - width, 0) : gap].sum(0), own[gap : gap + width].sum(0)
                expected = before @ after / np.linalg.norm(before) / np.linalg.norm(after)
                assert actual == pytest.approx(expected, abs=0.005)


def test_a_convolution_reads_neighbors_only_within_the_document():
    weights = {"kernel_0": np.array([[0], [1], [10]], "f4"), "biases": np.zeros((1, 1), "f4")}
    state = np.array([[1], [2], [3], [4]], "f4")
    result = apply_convolution(weights, 0, state, RowLayout([2, 2]), dilation=1)
    assert result[:, 0].tolist() == [20, 1, 40, 3]
