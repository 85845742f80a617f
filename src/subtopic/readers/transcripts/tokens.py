"""Join the words and subword tokens of speech recognizers, and align them with a transcript."""

from collections.abc import Sequence
from itertools import pairwise, repeat

import numpy as np

from subtopic._utils.arrays import Bools
from subtopic.text.punctuation import CLAUSE_SEPARATORS, SENTENCE_TERMINATORS
from subtopic.text.words import UNSPACED_PATTERN

_PUNCTUATION = SENTENCE_TERMINATORS + CLAUSE_SEPARATORS
_SAMPLE_SIZE = 400
_MAX_UNSPACED_WORD_LENGTH = 3
# A word is searched for within this many characters, and further after each word that is missing.
_SEARCH_STEP, _MAX_SEARCH_DISTANCE = 30, 1_000


def find_attached_tokens(texts: Sequence[str]) -> Bools:
    """Return which of `texts` follow the previous one without a space.

    None does unless `texts` are single words or tokens, as whisper.cpp writes with `--max-len 1`.
    """
    sample = [text.strip("\n") for text in texts[:_SAMPLE_SIZE]]
    if len(sample) < 2 or sum(len(text.split()) > 1 for text in sample) > len(sample) / 10:
        return np.zeros(len(texts), bool)
    tokens = [text.strip("\n") for text in texts]
    if sum(text.startswith(" ") for text in sample) > len(sample) / 4:
        return find_unspaced_joins(tokens)
    is_short = sum(map(len, sample)) <= _MAX_UNSPACED_WORD_LENGTH * len(sample)
    return np.array([False, *(_is_attached(*pair, is_short) for pair in pairwise(tokens))])


def find_unspaced_joins(tokens: Sequence[str]) -> Bools:
    """Return which of `tokens`, which include their own spaces, have none before them."""
    has_space = np.fromiter(map(str.startswith, tokens, repeat((" ", "\n"))), bool)
    has_space[1:] |= np.fromiter(map(str.endswith, tokens[:-1], repeat((" ", "\n"))), bool)
    return ~has_space


def join_tokens(tokens: Sequence[str], have_spaces: bool) -> str:
    """Join `tokens`. Unless they include their own spaces, one goes between words."""
    if have_spaces:
        return "".join(tokens)
    pairs = pairwise(["", *tokens])
    return "".join(b if _is_attached(a, b, True) else f" {b}" for a, b in pairs).lstrip()


def align_words(text: str, words: Sequence[str]) -> tuple[list[str], Sequence[int]]:
    """Split `text` before each of `words` that it contains.

    Returns:
        The parts, which hold all of `text`, and the index in `words` of each part's word.
    """
    if text.split() == words:
        return [f" {word}" for word in words], range(len(words))
    lowered = text.lower() if len(text.lower()) == len(text) else text
    starts, indexes = [], []
    position, distance = 0, _SEARCH_STEP
    for index, word in enumerate(words):
        word = word.strip() if lowered is text else word.strip().lower()
        start = lowered.find(word, position, position + distance + len(word)) if word else -1
        # After a gap, a match inside a longer word is a coincidence.
        if start < 0 or (start > position and _is_inside_word(text, start)):
            distance = min(distance + _SEARCH_STEP, _MAX_SEARCH_DISTANCE)
            continue
        # An opening quotation mark belongs to the word after it.
        space = text.rfind(" ", position, start)
        starts.append(start if space < 0 else space)
        indexes.append(index)
        position, distance = start + len(word), _SEARCH_STEP
    if not starts:
        return [], []
    return [text[start:end] for start, end in pairwise([0, *starts[1:], len(text)])], indexes


def _is_inside_word(text: str, offset: int) -> bool:
    return text[offset - 1].isalnum() and not UNSPACED_PATTERN.match(text, offset)


def _is_attached(previous: str, token: str, joins_unspaced: bool) -> bool:
    if not (previous and token):
        return False
    if not token.strip(_PUNCTUATION):
        return True
    if not joins_unspaced or token.isascii():
        return False
    return bool(
        UNSPACED_PATTERN.match(token)
        and UNSPACED_PATTERN.match(previous.rstrip(_PUNCTUATION)[-1:] or token)
    )
