"""The words of a block, as arrays with one value for each word."""

from functools import cached_property

import numpy as np

from subtopic._utils.arrays import Bools, Floats32, Ints
from subtopic.text.terms import are_content_words, stem_words
from subtopic.text.words import (
    UNSPACED_PATTERN,
    find_word_spans,
    get_code_points,
    iter_substrings,
    normalize_text,
)
from subtopic.titles.english import WordClass
from subtopic.titles.span_hashing import Hashes, SpanHasher, hash_strings
from subtopic.titles.text_blocks import TextBlock
from subtopic.titles.word_table import WordTable

_MAX_WORD_LENGTH = 40
# The kinds of character between two words. A connector joins them, as in "on-call" and "Q&A".
_SPACE, _CONNECTOR, _PERIOD = 1, 2, 3
_SEPARATOR_KINDS = np.zeros(0x2013, np.uint8)
_SEPARATOR_KINDS[get_code_points(" \t\r\n\xa0")] = _SPACE
_SEPARATOR_KINDS[get_code_points("-‐‑&/")] = _CONNECTOR
_SEPARATOR_KINDS[ord(".")] = _PERIOD


class BlockWords:
    """The words of a block in any language.

    Attributes:
        starts: The offset of each word in the block's text.
        ends: The offset after it.
        segment_edges: The index of each segment's first word, then the word count.
        segments: The index of each word's segment.
        windows: The index of each word's window.
        is_spaced: Whether only whitespace precedes each word in its unit, then one `False`.
        is_connected: Whether a connector precedes it, then one `False`.
    """

    def __init__(self, block: TextBlock) -> None:
        self.block = block
        self.codes = get_code_points(block.text + " ")
        starts, ends = find_word_spans(block.text)
        unit_starts, unit_stops = starts.searchsorted(block.spans.T)
        if (unit_stops - unit_starts).sum() < len(starts):
            inside = expand_ranges(unit_starts, unit_stops)
            starts, ends = starts[inside], ends[inside]
            unit_starts = starts.searchsorted(block.spans[:, 0])
        self.starts, self.ends, self.unit_starts = starts, ends, unit_starts
        self.segment_edges = np.append(unit_starts[block.first_units], len(starts))
        self.segment_lengths = np.diff(self.segment_edges)
        self.segments = np.arange(len(block.first_units)).repeat(self.segment_lengths)
        self.windows = block.segment_windows.repeat(self.segment_lengths)
        self._hasher = SpanHasher(self.codes)
        self.hashes = self._hasher.hash_spans(starts, ends)

        starts_unit = np.zeros(len(starts) + 1, np.bool_)
        starts_unit[unit_starts] = True
        self.starts_unit = starts_unit[:-1]
        self.is_capitalized = _are_upper_case(self.codes.take(starts))
        self.is_name = self.is_capitalized & ~self.starts_unit
        self.is_spaced, self.is_connected = self._classify_gaps()

    def __len__(self) -> int:
        return len(self.starts)

    def find_speaker_names(self) -> Bools:
        """Return whether each word names a speaker: "Bill" where Bill speaks, but not "bill"."""
        is_speaker = np.zeros(len(self), np.bool_)
        for index, window in enumerate(self.block.windows):
            if not (names := window.speaker_names):
                continue
            own = slice(*self.windows.searchsorted([index, index + 1]))
            hashes, is_capitalized = self.hashes[own], self.is_capitalized[own]
            # Capitals tell nothing in a text or a name that has none.
            uncased = [name for name in names if not name[0].isupper() or not is_capitalized.any()]
            is_speaker[own] = _match_names(hashes, uncased)
            is_speaker[own][is_capitalized] |= _match_names(hashes[is_capitalized], names)
        return is_speaker

    def _classify_gaps(self) -> tuple[Bools, Bools]:
        ends = self.ends[:-1]
        lengths = self.starts[1:] - ends
        kinds = _SEPARATOR_KINDS.take(self.codes.take(ends), mode="clip")
        is_spaced = (lengths <= 0) | ((kinds == _SPACE) & (lengths == 1))
        doubles = ((kinds == _SPACE) & (lengths == 2)).nonzero()[0]
        is_spaced[doubles] = self.codes[ends[doubles] + 1] <= ord(" ")
        # A period directly before a capital probably ends a sentence.
        is_connected = (kinds == _CONNECTOR) | ((kinds == _PERIOD) & ~self.is_capitalized[1:])
        gaps = np.zeros((2, len(self) + 1), np.bool_)
        gaps[0, 1:-1] = is_spaced & ~self.starts_unit[1:]
        gaps[1, 1:-1] = is_connected & (lengths == 1) & ~self.starts_unit[1:]
        return gaps[0], gaps[1]


class EnglishWords(BlockWords):
    """English words, described by the word table.

    Attributes:
        rows: Each word's row in the table.
        stems: The hash of its stem, or 0 for a stop word.
    """

    def __init__(self, block: TextBlock, table: WordTable) -> None:
        super().__init__(block)
        self.table = table
        self.rows = table.find_rows(self._hasher, self.hashes, self.starts, self.ends)
        self._classes = table.classes.take(self.rows)
        self.is_number = (self.codes.take(self.starts) <= ord("9")) & (
            self.codes.take(self.ends - 1) <= ord("9")
        )
        self.is_content = self.has_class(WordClass.CONTENT) & ~self.is_number
        self.is_content &= self.ends - self.starts <= _MAX_WORD_LENGTH
        self.stems = table.get_stems(self.rows, self.hashes) * (self.is_content | self.is_number)
        self.inverse_frequencies = table.inverse_frequencies.take(self.rows)

    def has_class(self, mask: int) -> Bools:
        """Return whether each word is in any `WordClass` of `mask`."""
        return (self._classes & int(mask)).astype(np.bool_)

    @cached_property
    def contexts(self) -> list[Ints]:
        """The rows of the previous word, the word and the next word. Punctuation is row 0."""
        is_adjacent = self.is_spaced | self.is_connected
        padded = np.concatenate([[0], self.rows, [0]])
        return [padded[:-2] * is_adjacent[:-1], self.rows, padded[2:] * is_adjacent[1:]]

    @cached_property
    def is_in_question(self) -> Bools:
        """Whether each word's unit ends with a question mark."""
        starts, ends = self.block.spans.T
        is_question = (self.codes[ends - 1] == ord("?")) & (starts < ends)
        flags: Bools = is_question.repeat(np.diff(self.unit_starts, append=len(self)))
        return flags

    @property
    def capitals(self) -> Ints:
        """0 for lower case, 1 for a capital that starts a unit, and 2 for any other capital."""
        return self.is_capitalized.astype(np.int64) + self.is_name


class NonEnglishWords(BlockWords):
    """Words in another language, described by its stop words and its stemmer.

    Attributes:
        stems: The hash of each word's stem, or 0 for a stop word.
        is_unspaced: Whether it is in a script without spaces.
    """

    def __init__(self, block: TextBlock) -> None:
        super().__init__(block)
        hashes, inverse = np.unique(self.hashes, return_inverse=True)
        uses = np.empty(len(hashes), np.int64)
        uses[inverse] = np.arange(len(inverse))
        spellings = iter_substrings(block.text, self.starts[uses], self.ends[uses])
        forms = normalize_text("\n".join([*spellings, ""])).split("\n")[:-1]
        self.is_content: Bools = are_content_words(forms, block.language)[inverse]
        self.is_content &= self.ends - self.starts <= _MAX_WORD_LENGTH
        self.stems: Hashes = hash_strings(stem_words(forms, block.language))[inverse]
        self.stems *= self.is_content
        self.inverse_frequencies: Floats32 = np.ones(len(self), np.float32)
        first_codes, code_indexes = np.unique(self.codes[self.starts[uses]], return_inverse=True)
        is_unspaced = [bool(UNSPACED_PATTERN.match(chr(code))) for code in first_codes.tolist()]
        self.is_unspaced: Bools = np.array(is_unspaced, np.bool_)[code_indexes][inverse]


type DescribedWords = EnglishWords | NonEnglishWords


def expand_ranges(starts: Ints, stops: Ints) -> Ints:
    """Return the integers of each range, concatenated."""
    lengths = stops - starts
    indexes: Ints = np.arange(lengths.sum()) + (stops - lengths.cumsum()).repeat(lengths)
    return indexes


def _are_upper_case(codes: Hashes) -> Bools:
    is_upper = (codes >= ord("A")) & (codes <= ord("Z"))
    beyond_ascii = (codes > 127).nonzero()[0]
    is_upper[beyond_ascii] = np.strings.isupper(codes[beyond_ascii].view("<U1"))
    return is_upper


def _match_names(hashes: Hashes, names: list[str]) -> Bools:
    return np.isin(hashes, hash_strings([*names, *(f"{name}'s" for name in names)]))
