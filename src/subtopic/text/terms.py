"""The terms of a document: the stems of its content words."""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache

import numpy as np
import regex
import Stemmer

from subtopic._utils.arrays import Bools, Ints
from subtopic.text.language import ENGLISH, get_stop_words
from subtopic.text.words import TextWithUnits, Words, factorize_items, find_words, get_code_points

# A bigram is no term if it has a Chinese particle or hiragana, which spells Japanese inflections.
_HIRAGANA = [*range(0x3041, 0x3097), *range(0x309D, 0x30A0)]
_CHINESE_PARTICLES = "的了是在和我你他她它们們这這那就也都很把被吗嗎呢吧啊嗯呃个個些"
_CHINESE_FILLERS = frozenset(
    ["其实", "非常", "实际", "际上", "大家", "东西", "可能", "觉得", "认为", "里面", "没有", "时候"]
)
# In Thai and its neighbours, two letters that spell a stop word are mostly part of a longer word.
_UNSPACED_ALPHABET = regex.compile(r"\p{Line_Break=SA}")


@dataclass(frozen=True)
class Terms:
    """The words that are not stop words, in order.

    Attributes:
        ids: The index in `stems` of each term.
        units: The index of its unit.
        stems: Each stem once.
        words: All the words of the document.
        positions: The index in `words` of each term, which gives its spelling.
    """

    ids: Ints
    units: Ints
    stems: list[str]
    words: Words
    positions: Ints


def find_terms(document: TextWithUnits, *, porter: bool = False) -> Terms:
    """Drop stop words, numbers and single letters, and stem the other words.

    Args:
        document: The text to read, in any language.
        porter: Use Porter's 1980 stemmer for English, as older papers did.
    """
    words, language = find_words(document), document.language
    is_content = are_content_words(words.forms, language)
    content_forms = [words.forms[form] for form in is_content.nonzero()[0].tolist()]
    stem_ids = np.zeros(len(words.forms), np.int64)
    algorithm = "porter" if porter and language == ENGLISH else language
    stem_ids[is_content], stems = factorize_items(stem_words(content_forms, algorithm))
    positions = is_content[words.ids].nonzero()[0]
    return Terms(stem_ids[words.ids[positions]], words.units[positions], stems, words, positions)


def stem_words(forms: list[str], language: str) -> list[str]:
    """Return the stem of each word, or the words themselves if Snowball lacks the language."""
    with suppress(KeyError):
        # A stemmer cannot be shared between threads, and needs no cache for distinct words.
        forms = Stemmer.Stemmer(language, 0).stemWords(forms)
    return forms


def are_content_words(forms: list[str], language: str = ENGLISH) -> Bools:
    """Return whether each lower-case word is a content word."""
    is_excluded = np.fromiter(map(_get_excluded_forms(language).__contains__, forms), np.bool_)
    is_excluded |= np.fromiter(map(str.isdigit, forms), np.bool_)
    if language != ENGLISH:
        lengths = np.fromiter(map(len, forms), np.int64)
        is_excluded |= lengths < 2
        codes = get_code_points("".join(forms))
        particles = _build_particle_table().take(codes, mode="clip").nonzero()[0]
        is_excluded[lengths.cumsum().searchsorted(particles, side="right")] = True
    return ~is_excluded


@cache
def _get_excluded_forms(language: str) -> frozenset[str]:
    stop_words = get_stop_words(language)
    if language == ENGLISH:
        return stop_words
    return _CHINESE_FILLERS.union(word for word in stop_words if not _UNSPACED_ALPHABET.match(word))


@cache
def _build_particle_table() -> Bools:
    """Return a mask over the Basic Multilingual Plane."""
    is_particle = np.zeros(2**16, np.bool_)
    is_particle[_HIRAGANA] = is_particle[get_code_points(_CHINESE_PARTICLES)] = True
    return is_particle
