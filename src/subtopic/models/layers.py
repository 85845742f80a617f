"""Network layers over the units of one or more documents.

Each document is a run of rows in one array. The functions run on NumPy arrays for inference and,
given a `RowLayout` subclass for PyTorch, on tensors for training.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from subtopic._utils.arrays import Ints

type Tensor = Any
type Weights = Mapping[str, Tensor]

WINDOW_WIDTHS = (1, 2, 4, 8, 16, 32, 64, 128)
_EPSILON = 1e-3


class RowLayout:
    """Which rows belong to which document.

    Attributes:
        lengths: The number of rows of each document.
        slices: The rows of each document.
        row_count: The total number of rows.
        xp: The array library.
    """

    xp: Any = np

    def __init__(self, lengths: Sequence[int]) -> None:
        edges = list(accumulate(lengths, initial=0))
        self.lengths = np.array(lengths)
        self.slices = [slice(*pair) for pair in pairwise(edges)]
        self.row_count = edges[-1]
        self.first_rows = np.array(edges[:-1])
        self.document_indexes = np.arange(len(lengths)).repeat(self.lengths)
        self.rows_before = np.arange(self.row_count) - self.first_rows.repeat(self.lengths)
        self.rows_after = (self.lengths - 1).repeat(self.lengths) - self.rows_before

    @cached_property
    def neighbors(self) -> Tensor:
        """The rows that lie each of `WINDOW_WIDTHS` before and after each row: (width, side, row).

        A neighbor outside the row's document is `row_count`, where callers keep a zero.
        """
        widths, rows = np.array(WINDOW_WIDTHS)[:, None], np.arange(self.row_count)
        indexes: Ints = np.empty((len(widths), 2, self.row_count), np.int64)
        indexes[:, 0] = np.where(self.rows_before >= widths, rows - widths, self.row_count)
        indexes[:, 1] = np.where(self.rows_after >= widths, rows + widths, self.row_count)
        return self.convert_array(indexes)

    def convert_array(self, array: np.ndarray) -> Tensor:
        """Return `array` as the array library's type."""
        return array

    def create_zeros(self, *shape: int) -> Tensor:
        """Return a float32 array of zeros."""
        return np.zeros(shape, np.float32)

    def take_rows(self, rows: Tensor, indexes: Tensor) -> Tensor:
        """Return `rows[indexes]`."""
        return rows.take(indexes, axis=0)

    def compute_means(self, rows: Tensor) -> Tensor:
        """Return the mean of each document's rows."""
        sums = np.add.reduceat(rows, self.first_rows)
        return sums / self.lengths[:, None].astype(np.float32)

    def broadcast_rows(self, values: Tensor) -> Tensor:
        """Repeat each document's value for each of its rows."""
        return self.take_rows(values, self.convert_array(self.document_indexes))

    def compute_prefix_sums(self, vectors: Tensor) -> Tensor:
        """Return for each row the sum of the rows before it in its document."""
        sums = np.empty_like(vectors)
        sums[self.first_rows] = 0
        # As complex numbers, columns are summed two at a time.
        pair_type = np.result_type(vectors, np.complex64)
        pairs, pair_sums = vectors.view(pair_type), sums.view(pair_type)
        for rows in self.slices:
            np.add.accumulate(pairs[rows][:-1], out=pair_sums[rows][1:])
        return sums


def compute_window_cosines(prefix_sums: Tensor, layout: RowLayout) -> tuple[Tensor, Tensor]:
    """Compare the windows before and after each gap, for each of `WINDOW_WIDTHS`.

    Each document's vectors must sum to zero, so that the prefix sum past either end is zero. A
    window is a difference of prefix sums, so one dot product for each lag gives all the terms.

    Returns:
        The cosines (width, row), and the windows' squared norms (width, side, row).
    """
    xp, row_count = layout.xp, layout.row_count
    lags = (0, *WINDOW_WIDTHS, 2 * WINDOW_WIDTHS[-1])
    products, max_length = layout.create_zeros(len(lags), row_count + 1), layout.lengths.max()
    for index, lag in enumerate(lags):
        if lag < max_length:
            stop = row_count - lag
            products[index, :stop] = xp.linalg.vecdot(prefix_sums[:stop], prefix_sums[lag:])
    products[:, :-1] *= layout.convert_array(layout.rows_after >= np.array(lags)[:, None])

    offsets = layout.convert_array(np.arange(1, len(lags) - 1)[:, None] * (row_count + 1))
    earlier = layout.neighbors[:, 0] + offsets
    own, forward, backward = products[0, :-1], products[1:-1, :-1], xp.take(products, earlier)
    squares = own + xp.take(products, layout.neighbors) - 2 * xp.stack([backward, forward], 1)
    squares = squares.clip(min=0) + _EPSILON
    dots = forward + backward - own - xp.take(products, earlier + (row_count + 1))
    return (dots / xp.sqrt(squares[:, 0] * squares[:, 1])).clip(-1, 1), squares


def apply_convolution(
    weights: Weights, layer: int, state: Tensor, layout: RowLayout, dilation: int
) -> Tensor:
    """Apply a dilated convolution of kernel size 3, with zeros beyond the ends of each document.

    A layer that has a `pooling_N` matrix also receives the mean state of its document.
    """
    kernel, channel_count = weights[f"kernel_{layer}"], state.shape[1]
    padded = layout.xp.concatenate([state, layout.create_zeros(1, channel_count)])
    context = layout.take_rows(padded, layout.neighbors[WINDOW_WIDTHS.index(dilation)].T)
    update = context.reshape(layout.row_count, -1) @ kernel[channel_count:]
    update += state @ kernel[:channel_count]
    bias = weights["biases"][layer]
    if (pooling := weights.get(f"pooling_{layer}")) is not None:
        bias = layout.broadcast_rows((layout.compute_means(state)[:, None] @ pooling)[:, 0] + bias)
    update += bias
    return update


def apply_layer_norm(state: Tensor, scale: Tensor, shift: Tensor) -> Tensor:
    """Standardize each row, then scale and shift each column."""
    centered = state - state.mean(1)[:, None]
    return centered * ((centered * centered).mean(1)[:, None] + 1e-5) ** -0.5 * scale + shift


def apply_gelu(values: Tensor, layout: RowLayout) -> Tensor:
    """Apply the sigmoid approximation of GELU."""
    return values * (0.5 + 0.5 * layout.xp.tanh(0.851 * values))
