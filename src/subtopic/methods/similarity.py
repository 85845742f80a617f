"""The pairwise similarity matrix of the units, and its sum over any block."""

from collections.abc import Callable, Iterator

import numpy as np

from subtopic._utils.arrays import Floats, Ints, normalize_rows
from subtopic.document import Document
from subtopic.exceptions import InputTooLargeError
from subtopic.models.embeddings import load_embeddings
from subtopic.text.language import require_english
from subtopic.text.terms import Terms

MAX_UNIT_COUNT = 10_000
_ROW_BLOCK_SIZE = 64

# Given `first` and `stop`, returns those rows of a symmetric matrix, in the columns before `stop`.
type RowSource = Callable[[int, int], Floats]


class BlockSums:
    """Sums over blocks of a symmetric matrix, each in constant time.

    Only the sums over squares on the diagonal are kept, which takes 4 n² bytes.
    """

    def __init__(self, rows: RowSource, length: int) -> None:
        self.length = length
        self._offsets = np.arange(length + 1).cumsum()
        # The square from `first` up to `stop` is at `_offsets[stop] + first`.
        self._squares = np.zeros(self._offsets[-1] + length + 1)
        squares = self._squares[:1]
        for unit, row in enumerate(_iter_lower_triangle(rows, length)):
            start = self._offsets[unit + 1]
            extended = squares + (2 * row[::-1].cumsum()[::-1] - row[unit])
            squares = self._squares[start : start + unit + 2]
            squares[:-1] = extended

    def sum_within(self, first: Ints | int, stop: Ints | int) -> Floats:
        """Sum over the ordered pairs of the units from `first` up to `stop`."""
        return np.asarray(self._squares[self._offsets[stop] + first])

    def sum_between(self, first: Ints | int, cut: Ints, stop: Ints | int) -> Floats:
        """Sum over the pairs with one unit from `first` up to `cut`, and one from there on."""
        return (
            self.sum_within(first, stop) - self.sum_within(first, cut) - self.sum_within(cut, stop)
        ) / 2


def validate_unit_count(document: Document, method: str) -> int:
    """Return the number of units, or raise `InputTooLargeError` above `MAX_UNIT_COUNT`."""
    length = len(document.spans)
    if length > MAX_UNIT_COUNT:
        raise InputTooLargeError(
            f"{method} compares all pairs of units and takes at most {MAX_UNIT_COUNT:,}, "
            f"but the text has {length:,}; use the method fast"
        )
    return length


class TermCounts:
    """The sparse matrix of term frequencies, by unit and stem."""

    def __init__(self, terms: Terms, length: int) -> None:
        keys, counts = np.unique(terms.ids * length + terms.units, return_counts=True)
        stems, self._units = np.divmod(keys, length)
        self._counts = counts.astype(np.float64)
        self._norms: Floats = np.sqrt(np.bincount(self._units, self._counts**2, length).clip(1))
        # For each unit: each of its counts, and where all the counts of that stem lie.
        by_unit = self._units.argsort(kind="stable")
        spans = stems.searchsorted(stems), stems.searchsorted(stems + 1)
        self._postings = np.column_stack([self._units, counts, *spans])[by_unit]

    def compute_dot_products(self, first: int, stop: int) -> Floats:
        """Return rows of the dot products of the counts. This is a `RowSource`."""
        dots = np.zeros((stop - first, len(self._norms)))
        low, high = self._postings[:, 0].searchsorted([first, stop])
        for unit, count, start, end in self._postings[low:high].tolist():
            dots[unit - first][self._units[start:end]] += count * self._counts[start:end]
        return dots[:, :stop]

    def compute_cosines(self, first: int, stop: int) -> Floats:
        """Return rows of the cosine similarities of the counts. This is a `RowSource`."""
        return self.compute_dot_products(first, stop) / (
            self._norms[first:stop, None] * self._norms[:stop]
        )


def compute_embedding_cosines(document: Document) -> RowSource:
    """Return the cosine similarities of the units' mean-centered embeddings."""
    require_english(document.language, "vectors=True")
    embeddings = load_embeddings()
    vectors = normalize_rows(
        embeddings.embed(embeddings.tokenize_units(document)).astype(np.float64)
    )
    vectors = normalize_rows(vectors - vectors.mean(axis=0))
    return lambda first, stop: vectors[first:stop] @ vectors[:stop].T


def _iter_lower_triangle(rows: RowSource, length: int) -> Iterator[Floats]:
    for first in range(0, length, _ROW_BLOCK_SIZE):
        for unit, row in enumerate(rows(first, min(first + _ROW_BLOCK_SIZE, length)), first):
            yield row[: unit + 1]
