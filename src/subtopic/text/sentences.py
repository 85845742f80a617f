"""Sentence splitting, with a fallback to pieces of similar length for unpunctuated text."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np
import sentencex

from subtopic._utils.arrays import Ints
from subtopic.text.characters import replace_surrogates
from subtopic.text.language import detect_language
from subtopic.text.spans import Span, split_span

# In characters. Anything longer is treated as unpunctuated text.
_MAX_SENTENCE_LENGTH = 700
_MAX_PIECE_LENGTH = 120
# sentencex takes quadratic time in the length of a paragraph, so it gets one window at a time.
_WINDOW_LENGTH = 3_000
_WINDOW_OVERLAP = 200
# sentencex 1.0 splits at line breaks, and panics on some non-ASCII spaces.
_ASCII_SPACES = "\t\n\v\f\r\x1c\x1d\x1e\x1f"
_UNICODE_SPACES = (
    "\x85\xa0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007"
    "\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000"
)

_LIST_NUMBER = re.compile(r"[>*\s-]*(?:\d{1,3}|[a-z]|[ivx]+)\.")
_MAX_LIST_NUMBER_LENGTH = 6
# Abbreviations that precede a number or a citation. sentencex omits those that are also words.
_NUMBERED_ABBREVIATIONS = frozenset(
    """
    al alg app approx appx art ca cf ch chap col cor def eq eqn eqns eqs ex fig figs fn lem nos
    obs op p par para pp prop pt ref refs sec secs sect suppl tab tabs tbl thm vol vols
    abb abs anm bd bsp gl kap nr s cap ec núm pág págs éq rys str rozdz
    гл рис ст стр табл
    """.split()  # noqa: SIM905
)
# A number or a label such as "3", "(2a)", "[Lee 2011]", "S1", "B.2" or "IV".
_REFERENCE_START = re.compile(
    r"[~<>≈$€£#§]?\d|\(\S{0,2}\d|\[\S|[A-Z]\.?\d|(?:[IVX]{2,}|[B-HJ-Z])\b"
)
# Unicode general categories: combining marks, with the variation selectors of emoji.
_MARK_CATEGORIES = ("Mn", "Mc", "Me")


def normalize_whitespace(text: str) -> str:
    """Return `text` at the same length, with only U+0020 as whitespace and no lone surrogates."""
    is_ascii = text.isascii()
    for space in _ASCII_SPACES if is_ascii else _ASCII_SPACES + _UNICODE_SPACES:
        if space in text:
            text = text.replace(space, " ")
    return text if is_ascii else replace_surrogates(text)


def find_sentences(
    text: str, passages: Sequence[Span], pauses: Sequence[int] = (), language: str | None = None
) -> Ints:
    """Return the start and end of each sentence in `passages`, one row each.

    Text with no sentence end is split at `pauses` (ascending offsets), then into short pieces.
    """
    text, language = normalize_whitespace(text), language or detect_language(text)
    offsets: list[int] = []
    for start, end in passages:
        # The length of the previous sentence, or 0 if it cannot be extended.
        previous_length = 0
        for part in _split_passage(text, start, end, language):
            length = len(part.rstrip())
            # Fast path: a sentence that starts with a capitalized word continues no other.
            if (
                1 < length <= _MAX_SENTENCE_LENGTH
                and not 0 < previous_length <= _MAX_LIST_NUMBER_LENGTH
                and part[0].isupper()
                and (part[1].islower() or part[:2] in {"I ", "I'", "I’", "A "})
            ):
                offsets.append(start)
                offsets.append(start + length)
                previous_length = length
            elif length:
                stop = start + length
                sentence = part[:length].lstrip()
                length = len(sentence)
                if length > _MAX_SENTENCE_LENGTH:
                    pieces = _split_unpunctuated(text, (stop - length, stop), pauses)
                    offsets += chain.from_iterable(pieces)
                    previous_length = 0
                elif 0 < previous_length <= _MAX_SENTENCE_LENGTH - length and _is_continuation(
                    text[offsets[-2] : offsets[-1]], sentence
                ):
                    offsets[-1] = stop
                    previous_length = stop - offsets[-2]
                else:
                    offsets += stop - length, stop
                    previous_length = length
            start += len(part)
    return np.fromiter(offsets, np.int64, len(offsets)).reshape(-1, 2)


def _is_continuation(previous: str, sentence: str) -> bool:
    """Return whether sentencex split one sentence into `previous` and `sentence`."""
    first, last = sentence[0], previous[-1]
    if unicodedata.category(first) in _MARK_CATEGORIES:
        return True
    if last not in ".]":
        return False
    # Text that has no capitals at all still has sentence ends.
    if first in ",;:" or (first.islower() and (last == "]" or previous[0].isupper())):
        return True
    last_word = previous[previous.rfind(" ") + 1 : -1].lstrip("([").lower()
    if last_word in _NUMBERED_ABBREVIATIONS and _REFERENCE_START.match(sentence):
        return True
    return _LIST_NUMBER.fullmatch(previous) is not None


def _split_passage(text: str, start: int, end: int, language: str) -> list[str]:
    """Return strings that concatenate to `text[start:end]`."""
    parts: list[str] = []
    window_start = start
    while True:
        window_end = min(window_start + _WINDOW_LENGTH, end)
        # The window may truncate its last sentence, so the next window starts there.
        complete = sentencex.segment(language, text[window_start:window_end])[:-1]
        if complete:
            complete[0] = text[start:window_start] + complete[0]
            start += sum(map(len, complete))
            parts += complete
        if window_end == end:
            return [*parts, text[start:end]]
        window_start = start if complete else window_end - _WINDOW_OVERLAP


def _split_unpunctuated(text: str, span: Span, pauses: Sequence[int]) -> Iterator[Span]:
    start, end = span
    inner_pauses = pauses[bisect_right(pauses, start) : bisect_right(pauses, end)]
    for run in pairwise([start, *inner_pauses, end]):
        yield from split_span(text, run, lambda start, end: end - start <= _MAX_PIECE_LENGTH)
