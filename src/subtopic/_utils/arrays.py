"""Array type aliases, row normalization and the sigmoid function."""

import numpy as np
from numpy.typing import NDArray

type Bools = NDArray[np.bool_]
type Ints = NDArray[np.int64]
type Floats = NDArray[np.float64]
type Floats32 = NDArray[np.float32]


def normalize_rows[T: np.floating](vectors: NDArray[T]) -> NDArray[T]:
    """Scale each vector along the last axis to unit length. A zero vector stays zero."""
    # The floor keeps rounding error from becoming a direction.
    norms = np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-6)
    normalized: NDArray[T] = vectors / norms[..., None]
    return normalized


def apply_sigmoid[T: np.floating](logits: NDArray[T]) -> NDArray[T]:
    """Convert `logits` to probabilities."""
    probabilities: NDArray[T] = np.reciprocal(1 + np.exp(-logits))
    return probabilities
