"""A small part-of-speech tagger for English. Its tags are noun, adjective and other."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache
from itertools import chain, repeat
from pathlib import Path

import numpy as np

from subtopic._utils.arrays import Ints
from subtopic.models.loader import WEIGHTS_DIRECTORY, ModelSpec, unpack_strings
from subtopic.text.words import Words, get_code_points

TAGGER_MODEL = ModelSpec("tagger", version=1)
# The tagger reads this many words on each side.
CONTEXT_RADIUS = 2
# Suffixes are the features of an out-of-vocabulary word.
SUFFIX_LENGTHS = (2, 3, 4)
# The classes of the character after the previous word. Two more are "other" and "start of unit".
_SEPARATORS = " -,.?("
SHAPE_COUNT = 4 * (len(_SEPARATORS) + 2)
_BLOCK_SIZE = 20_000


class Tag(IntEnum):
    """A part of speech. Names are nouns."""

    OTHER = 0
    NOUN = 1
    ADJECTIVE = 2


def tag_words(text: str, words: Words, directory: Path = WEIGHTS_DIRECTORY) -> Ints:
    """Return the `Tag` of each of the `words` of `text`."""
    rows, weights = _load_tagger(directory)
    embeddings = weights["spelling"][encode_spellings(words.forms, rows)].sum(
        axis=1, dtype=np.float32
    )
    ids, shapes = (
        np.pad(words.ids, CONTEXT_RADIUS),
        np.pad(encode_shapes(text, words), CONTEXT_RADIUS),
    )
    tags = np.zeros(len(words.ids), np.int64)
    for start in range(0, len(tags), _BLOCK_SIZE):
        block = slice(start, start + _BLOCK_SIZE + 2 * CONTEXT_RADIUS)
        inputs = embeddings[ids[block]] + weights["layout"][shapes[block]]
        length = len(inputs) - 2 * CONTEXT_RADIUS
        hidden = weights["bias"] + sum(
            inputs[offset : offset + length] @ matrix
            for offset, matrix in enumerate(weights["window"])
        )
        tags[start : start + length] = (np.maximum(hidden, 0) @ weights["output"]).argmax(axis=1)
    return tags


def iter_spellings(forms: Sequence[str]) -> Iterator[Sequence[str]]:
    """Yield the lexical features of `forms`: the forms themselves, then each length of suffix."""
    yield forms
    for length in SUFFIX_LENGTHS:
        yield ["-" + form[-length:] for form in forms]


def encode_spellings(forms: Sequence[str], rows: dict[str, int]) -> Ints:
    """Return the embedding row of each lexical feature of each form. Row 0 is for unknown ones."""
    indexes = map(rows.get, chain.from_iterable(iter_spellings(forms)), repeat(0))
    return np.fromiter(indexes, np.int64).reshape(len(SUFFIX_LENGTHS) + 1, -1).T


def encode_shapes(text: str, words: Words) -> Ints:
    """Encode each word's capitalization and preceding separator as an id below `SHAPE_COUNT`."""
    codes = get_code_points(text)
    separators = np.full(128, len(_SEPARATORS))
    separators[get_code_points(_SEPARATORS)] = range(len(_SEPARATORS))
    separators[get_code_points("\n\r\t")] = separators[ord(" ")]
    before = separators.take(codes[np.roll(words.ends, 1).clip(max=len(codes) - 1)], mode="clip")
    before[np.diff(words.units, prepend=-1) > 0] = len(_SEPARATORS) + 1
    first, last = (
        np.char.isupper(codes[offsets].view("<U1")) for offsets in (words.starts, words.ends - 1)
    )
    shapes: Ints = 4 * before + 2 * first + last
    return shapes


@cache
def _load_tagger(directory: Path) -> tuple[dict[str, int], dict[str, np.ndarray]]:
    weights = TAGGER_MODEL.load(directory)
    known = unpack_strings(weights.pop("spellings"))
    return dict(zip(known, range(1, len(known) + 1), strict=True)), weights
