"""The coherence of a candidate chunk: the norm of the sum of its word embeddings.

A retriever represents a chunk by one vector, near the direction of that sum. The norm is the
total similarity of the words to that direction, so it is large where the words agree.
"""

from itertools import accumulate

import numpy as np

from subtopic._utils.arrays import Floats, Floats32, Ints
from subtopic.models.embeddings import TokenBatch, load_embeddings


def embed_passages(passages: list[str]) -> Floats32:
    """Return the sum of the word embeddings of each passage, one row each."""
    embeddings = load_embeddings()
    offsets = np.array([0, *accumulate([len(passage) + 1 for passage in passages[:-1]])])
    words = embeddings.look_up_words(" ".join(passages), offsets)
    # Stop words are dropped, but every passage keeps its first token.
    is_kept = embeddings.weights.take(words.ids) > 0
    is_kept[words.starts] = True
    kept_indexes = is_kept.nonzero()[0]
    starts = kept_indexes.searchsorted(words.starts)
    return embeddings.embed(TokenBatch.from_starts(words.ids.take(kept_indexes), starts))


def compute_squared_norms(vectors: Floats32, last_rows: Ints) -> Floats:
    """Return the squared norm of `vectors[i : i + k + 1].sum(axis=0)` at index `[i, k]`.

    `last_rows[i, k]` must be `i + k`. An entry depends only on the rows that it sums, so the rows
    of other documents in the same array cannot change its rounding.
    """
    (row_count, width), dimension = last_rows.shape, vectors.shape[1]
    padded = np.zeros((row_count + width - 1, dimension), np.float32)
    padded[width - 1 :] = vectors
    # A view of each row and the rows before it. `sliding_window_view` is slow to set up.
    row_stride, item_stride = padded.strides
    strides = (row_stride, -row_stride, item_stride)
    shape = (row_count, width, dimension)
    preceding = np.ndarray(shape, np.float32, padded, (width - 1) * row_stride, strides)
    products = np.vecdot(preceding, vectors[:, None])
    # `increments[j, k]` is what row `j` adds to the squared norm of the `k` rows before it.
    products[:, 1:] *= 2
    increments = products.astype(np.float64).cumsum(axis=1)
    by_first_row = increments.take(last_rows * width + np.arange(width), mode="clip")
    squared_norms: Floats = by_first_row.cumsum(axis=1)
    return squared_norms
