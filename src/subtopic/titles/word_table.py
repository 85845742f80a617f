"""Per-word tables for English: word class, stem, frequency, embedding and tagger weights.

A word that is not in the table shares a row with the other words that have its suffix.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from subtopic._utils.arrays import Bools, Floats32, Ints
from subtopic.models.loader import WEIGHTS_DIRECTORY, Arrays, ModelSpec, unpack_strings
from subtopic.titles.english import WORD_LISTS, WordClass
from subtopic.titles.span_hashing import Hashes, SpanHasher, hash_strings

WORD_TABLE_MODEL = ModelSpec("title_words", version=1, requires=("vocabulary",))
# Row 0 stands for punctuation beside a word. Suffix rows come next, then words by frequency.
SUFFIX_LENGTH, SUFFIX_BITS = 3, 11
FIRST_WORD_ROW = 1 + 2**SUFFIX_BITS
_SLOT_BITS = 20
# The embedding tokens that unknown words borrow, so that a repeated name still counts.
_RARE_TOKENS = range(21_000, 29_000)


class WordTable:
    """Arrays with one value for each row.

    Attributes:
        classes: The `WordClass` bits.
        inverse_frequencies: The inverse document frequency, from 0 to 1.
    """

    def __init__(self, arrays: Arrays) -> None:
        self._hashes, self._stems = arrays["hashes"], arrays["stems"]
        self._tokens = arrays["tokens"]
        self._verb_rows, self._gerunds = arrays["verb_rows"], unpack_strings(arrays["gerunds"])
        # A pair of logits is one 64-bit element, which NumPy gathers faster than a row.
        self._tag_weights = arrays["tag_weights"].astype(np.float32).view(np.complex64)[..., 0]
        self._capital_weights = arrays["capital_weights"].view(np.complex64)[:, 0]
        self.inverse_frequencies: Floats32 = arrays["inverse_frequencies"].astype(np.float32)
        self.classes: NDArray[np.int32] = arrays["classes"].astype(np.int32)
        self.classes[self._verb_rows] |= WordClass.VERB
        # Of two words in one slot, the more frequent is written last and stays.
        rows = np.arange(len(self._hashes) - 1, FIRST_WORD_ROW - 1, -1)
        self._slots = np.zeros(2**_SLOT_BITS, np.uint16)
        self._slots[self._hashes[rows] >> (32 - _SLOT_BITS)] = rows
        for word_class, words in WORD_LISTS.items():
            hashes = hash_strings(words.split())
            rows = self._slots[hashes >> (32 - _SLOT_BITS)]
            self.classes[rows[self._hashes[rows] == hashes]] |= word_class

    def find_rows(self, hasher: SpanHasher, hashes: Hashes, starts: Ints, ends: Ints) -> Ints:
        """Return the row of each word, given its hash and its offsets."""
        rows = self._slots.take(hashes >> (32 - _SLOT_BITS)).astype(np.int64)
        unknown = (self._hashes.take(rows) != hashes).nonzero()[0]
        suffix_starts = np.maximum(starts[unknown], ends[unknown] - SUFFIX_LENGTH)
        rows[unknown] = 1 + (hasher.hash_spans(suffix_starts, ends[unknown]) >> (32 - SUFFIX_BITS))
        return rows

    def get_stems(self, rows: Ints, hashes: Hashes) -> Hashes:
        """Return the hash of each word's stem. An unknown word is its own stem."""
        return np.where(rows < FIRST_WORD_ROW, hashes, self._stems.take(rows))

    def get_tokens(self, rows: Ints, hashes: Hashes) -> Ints:
        """Return each word's token in the static embeddings."""
        tokens = self._tokens.take(rows).astype(np.int64)
        missing = (tokens == 0).nonzero()[0]
        tokens[missing] = _RARE_TOKENS.start + hashes[missing] % len(_RARE_TOKENS)
        return tokens

    def get_gerund(self, row: int) -> str:
        """Return the gerund of the `WordClass.VERB` in `row`."""
        return self._gerunds[self._verb_rows.searchsorted(row)]

    def tag_nouns_and_adjectives(self, contexts: list[Ints], capitals: Ints) -> tuple[Bools, Bools]:
        """Return whether each word is a noun, and whether it is a noun or an adjective.

        Args:
            contexts: The rows of the previous word, the word itself and the next word.
            capitals: 0 for lower case, 1 for a capital that starts a unit, 2 for any other.
        """
        logits = self._capital_weights.take(capitals)
        for weights, rows in zip(self._tag_weights, contexts, strict=True):
            logits += weights.take(rows)
        is_nominal = np.maximum(logits.real, logits.imag) > 0
        return is_nominal & (logits.real >= logits.imag), is_nominal


@cache
def load_word_table(directory: Path = WEIGHTS_DIRECTORY) -> WordTable:
    """Load the table once."""
    return WordTable(WORD_TABLE_MODEL.load(directory))
