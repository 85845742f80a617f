"""Case-insensitive 32-bit hashes of substrings, without creating the substrings."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from subtopic._utils.arrays import Ints
from subtopic.text.words import get_code_points

type Hashes = NDArray[np.uint32]

# The base of the polynomial. It is odd, so it has an inverse modulo 2**32.
_BASE = 0x9E3779B1
_CASED_CODE_POINTS = 0x590


class SpanHasher:
    """A polynomial rolling hash over a text's code points."""

    def __init__(self, codes: NDArray[np.uint32]) -> None:
        powers, self._inverse_powers = _compute_powers(len(codes).bit_length())
        terms = _build_case_folding().take(codes.astype(np.uint16)) * powers[: len(codes)]
        self._prefix_sums = np.zeros(len(codes) + 1, np.uint32)
        terms.cumsum(out=self._prefix_sums[1:], dtype=np.uint32)

    def hash_spans(self, starts: Ints, ends: Ints) -> Hashes:
        """Return the hash of the text between each start and end offset."""
        hashes = self._prefix_sums.take(ends) - self._prefix_sums.take(starts)
        hashes *= self._inverse_powers.take(starts)
        # Without this step the hash is linear, and sums of different words' hashes would collide.
        hashes ^= hashes >> 15
        hashes *= np.uint32(_BASE)
        return hashes


def hash_strings(strings: Iterable[str]) -> Hashes:
    """Return the hash of each string. None may contain a line break."""
    codes = get_code_points("\n".join([*strings, ""]))
    ends = (codes == ord("\n")).nonzero()[0]
    return SpanHasher(codes).hash_spans(np.append(0, ends + 1)[:-1], ends)


@cache
def _compute_powers(bit_count: int) -> tuple[Hashes, Hashes]:
    bases = np.array([[_BASE], [pow(_BASE, -1, 2**32)]], np.uint32)
    powers, inverse_powers = bases.repeat(2**bit_count, axis=1).cumprod(axis=1, dtype=np.uint32)
    return powers, inverse_powers


@cache
def _build_case_folding() -> Hashes:
    table = np.arange(2**16, dtype=np.uint32)
    table[:_CASED_CODE_POINTS] = np.strings.lower(table[:_CASED_CODE_POINTS].view("<U1")).view(
        "<u4"
    )
    table[ord("’")] = ord("'")
    return table
