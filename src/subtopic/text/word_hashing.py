"""Hash the first eight letters of each word, in a fraction of a tokenizer's time.

The hashes index the trained table `token_of_hash`, so the character classes here are part of that
model's format, and cannot follow changes to `subtopic.text.words`. In scripts without spaces, each
character bigram is a word.
"""

import unicodedata
from functools import cache

import numpy as np
from numpy.typing import NDArray

from subtopic._utils.arrays import Ints

_LOW_BITS, _HIGH_BITS = np.uint64(0x0101010101010101), np.uint64(0x8080808080808080)
_BIGRAM_MASK = np.uint64(0xFFFF)
_PADDING = " " * 8
# Fibonacci hashing: multiply by 2**64 over the golden ratio, and keep the top bits.
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
HASH_BITS = 19
_SHIFT = np.uint64(64 - HASH_BITS)

# Each character becomes a byte: 0 between words, then ASCII, other letters, and unspaced ones.
_OTHER_LETTERS, _UNSPACED_LETTERS = 128, 160
_CASED_SCRIPTS_END = 0x590
_SYMBOL_RANGES = (slice(0x2000, 0x3040), slice(0xD800, 0xF900), slice(0xFE00, 0xFF21))
_UNSPACED_RANGES = (
    slice(0xE00, 0xF00),
    slice(0x1000, 0x10A0),
    slice(0x1780, 0x1800),
    slice(0x3040, 0xA000),
)


def hash_words(text: str, offsets: Ints) -> tuple[Ints, Ints]:
    """Return the hash of each word, and the index of the word at each of the `offsets`.

    An offset that is not at a letter gets the hash of the empty word.
    """
    codes = np.frombuffer((text + _PADDING).encode("utf-32-le", "surrogatepass"), "<u4")
    letters = _build_byte_table().take(codes, mode="clip")
    is_letter = letters.astype(bool)
    is_start = letters >= _UNSPACED_LETTERS
    is_start[1:] |= is_letter[1:] > is_letter[:-1]
    is_start[0] = is_start[offsets] = True
    starts = is_start.nonzero()[0]

    # A view of the eight letters from each character on, as one number.
    keys = np.ndarray(len(letters) - 7, "<u8", letters, strides=(1,))[starts]
    # The lowest set bit is the high bit of the first zero byte.
    ends = (keys - _LOW_BITS) & ~keys & _HIGH_BITS
    keys &= ends ^ (ends - np.uint64(1))
    keys[letters.take(starts) >= _UNSPACED_LETTERS] &= _BIGRAM_MASK
    keys *= _MULTIPLIER
    keys >>= _SHIFT
    return keys.view(np.int64), starts.searchsorted(offsets)


@cache
def _build_byte_table() -> NDArray[np.uint8]:
    """Fold case and accents, as the vocabulary does. The last entry stands for all later codes."""
    codes = np.arange(0x10000, dtype=np.uint16)
    is_letter = codes < 0xFFFF
    for symbols in _SYMBOL_RANGES:
        is_letter[symbols] = False
    cased = [*map(chr, range(_CASED_SCRIPTS_END))]
    is_letter[: len(cased)] = [*map(str.isalnum, cased)]
    codes[: len(cased)] = [ord(unicodedata.normalize("NFD", char.lower())[0]) for char in cased]
    others = _OTHER_LETTERS + codes % (_UNSPACED_LETTERS - _OTHER_LETTERS)
    letters = np.where(codes < _OTHER_LETTERS, codes, others)
    for script in _UNSPACED_RANGES:
        letters[script] = _UNSPACED_LETTERS + codes[script] % (256 - _UNSPACED_LETTERS)
    return (letters * is_letter).astype(np.uint8)
