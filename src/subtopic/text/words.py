"""The definition of a word, and tokenization of a document in any script."""

import sys
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, count
from typing import Protocol

import numpy as np
import regex
from numpy.typing import NDArray

from subtopic._utils.arrays import Ints

# Character classes. A joiner is part of a word only between letters, as in "don't".
_UNCLASSIFIED, _UNSPACED, _JOINER, _LETTER, _OTHER = range(5)
UNSPACED_PATTERN = regex.compile(r"[\p{Han}\p{scx=Hira}\p{scx=Kana}\p{Line_Break=SA}]")
_UNSPACED_CLASS = rf"[[\p{{L}}\p{{M}}]&&{UNSPACED_PATTERN.pattern}]"
_JOINER_CLASS = r"['’_\xad\u200c\u200d]"
_LETTER_CLASS = rf"[[\p{{L}}\p{{M}}\p{{N}}]--{_UNSPACED_CLASS}]"
_CLASS_PATTERN = regex.compile(f"({_UNSPACED_CLASS})|({_JOINER_CLASS})|({_LETTER_CLASS})", regex.V1)
# A word is a run of letters, marks and digits, or one character of a script without spaces.
WORD_PATTERN = regex.compile(
    f"{_LETTER_CLASS}++(?:{_JOINER_CLASS}{_LETTER_CLASS}++)*+|{_UNSPACED_CLASS}", regex.V1
)
# Each code point is classified on first use, since classifying all would slow start-up.
_CLASS_OF_CODE = np.full(sys.maxunicode + 1, _UNCLASSIFIED, np.uint8)
_WORDS_PER_BLOCK = 20_000


class TextWithUnits(Protocol):
    """The part of a `Document` that tokenization reads."""

    @property
    def text(self) -> str:
        """The whole text."""

    @property
    def spans(self) -> Ints:
        """The start and end offset of each unit, one row each."""

    @property
    def language(self) -> str:
        """The ISO 639-1 code of the text's language."""


@dataclass(frozen=True)
class Words:
    """Every word of a document, in order. Word `i` is `text[starts[i]:ends[i]]`.

    Attributes:
        starts: Where each word starts in the document's text.
        ends: Where it ends.
        units: The index of the unit that it starts in.
        ids: Its index in `forms`.
        forms: Each spelling once, in lower case. Those that differ in case are listed apart.
    """

    starts: Ints
    ends: Ints
    units: Ints
    ids: Ints
    forms: list[str]


def split_words(text: str) -> list[str]:
    """Return the words of `text` as written. Apply `normalize_text` first to compare them."""
    return WORD_PATTERN.findall(text)


def find_words(document: TextWithUnits) -> Words:
    """Tokenize the units. In a script without spaces, a word is a character bigram."""
    text = document.text
    starts, ends = find_word_spans(text)
    firsts, stops = starts.searchsorted(document.spans.T)
    word_counts = stops - firsts
    units = np.arange(len(word_counts)).repeat(word_counts)
    if len(units) < len(starts):
        inside = np.arange(len(units)) + (stops - word_counts.cumsum()).repeat(word_counts)
        starts, ends = starts[inside], ends[inside]
    blocks = (slice(i, i + _WORDS_PER_BLOCK) for i in range(0, len(starts), _WORDS_PER_BLOCK))
    word_lists = (_extract_words(text, starts[block], ends[block]) for block in blocks)
    ids, spellings = factorize_items(chain.from_iterable(word_lists))
    forms = normalize_text("\n".join(spellings)).split("\n") if spellings else []
    return Words(starts, ends, units, ids, forms)


def normalize_text(text: str) -> str:
    """Return `text` in lower case, in Unicode form NFKC, with one kind of apostrophe."""
    return unicodedata.normalize("NFKC", text).lower().replace("’", "'").replace("\xad", "")


def factorize_items[T: Hashable](items: Iterable[T]) -> tuple[Ints, list[T]]:
    """Return an id for each item, and the distinct items that the ids index."""
    ids: defaultdict[T, int] = defaultdict(count().__next__)
    return np.fromiter(map(ids.__getitem__, items), np.int64), list(ids)


def iter_substrings(text: str, starts: Ints, ends: Ints) -> Iterator[str]:
    """Yield substrings lazily, since a list of them takes far more memory than `text`."""
    return (text[start:end] for start, end in zip(starts.data, ends.data, strict=True))


def get_code_points(text: str) -> NDArray[np.uint32]:
    """Return the code points of `text` as a read-only array."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def find_word_spans(text: str) -> tuple[Ints, Ints]:
    """Return the start and end offsets of the words that `find_words` finds."""
    classes = _classify_characters(f" {text} ")
    in_word = classes == _LETTER
    in_word[1:-1] |= (classes[1:-1] == _JOINER) & in_word[:-2] & in_word[2:]
    edges = (in_word[1:] != in_word[:-1]).nonzero()[0]
    starts, ends = edges[::2], edges[1::2]
    is_unspaced = classes[1:] == _UNSPACED
    if not is_unspaced.any():
        return starts, ends
    is_start = is_unspaced.copy()
    is_start[starts] = True
    all_starts = is_start.nonzero()[0]
    all_ends = all_starts + 1 + is_unspaced[1:].take(all_starts)
    all_ends[all_starts.searchsorted(starts)] = ends
    return all_starts, all_ends


def _extract_words(text: str, starts: Ints, ends: Ints) -> list[str]:
    """Gather the words into one string and split that, which is faster than slicing each."""
    lengths = ends - starts + 1
    stops = lengths.cumsum()
    indexes = np.arange(stops[-1]) + (ends + 1 - stops - starts[0]).repeat(lengths)
    codes = get_code_points(text[starts[0] : ends[-1]]).take(indexes, mode="clip")
    codes[stops - 1] = ord(" ")
    return str(codes.data, "utf-32-le").split()


def _classify_characters(text: str) -> NDArray[np.uint8]:
    codes = get_code_points(text)
    classes = _CLASS_OF_CODE.take(codes)
    if not classes.all():
        for code in set(codes[classes == _UNCLASSIFIED].tolist()):
            match = _CLASS_PATTERN.match(chr(code))
            _CLASS_OF_CODE[code] = (match and match.lastindex) or _OTHER
        classes = _CLASS_OF_CODE.take(codes)
    return classes
