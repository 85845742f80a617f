"""Trim spans of text, and split a span that exceeds a size limit."""

import re
from collections.abc import Callable, Iterable, Iterator

from subtopic.text.characters import find_grapheme_start
from subtopic.text.punctuation import CLAUSE_END_PATTERN

type Span = tuple[int, int]

# The pattern is greedy, so its match ends at the last word end in the range.
_LAST_WORD_END = re.compile(r".*\S(?=\s)", re.DOTALL)
_NON_SPACE = re.compile(r"\S")
_INITIAL_STEP = 64


def trim_spans(parts: Iterable[str], start: int = 0) -> Iterator[Span]:
    """Yield the span of each of the consecutive `parts` without outer whitespace, unless blank."""
    for part in parts:
        if length := len(part.strip()):
            end = start + len(part.rstrip())
            yield end - length, end
        start += len(part)


def split_span(text: str, span: Span, fits: Callable[[int, int], bool]) -> Iterator[Span]:
    """Yield pieces of `span` for which `fits(start, end)` is true.

    A piece ends at a clause, else a word, else a grapheme cluster, else a code point. A single
    code point is yielded even if it does not fit.
    """
    start, end = span
    while non_space := _NON_SPACE.search(text, start, end):
        start = non_space.start()
        stop = _find_max_stop(start, end, fits)
        if stop < end:
            candidates = _iter_preferred_stops(text, start, stop)
            stop = next((offset for offset in candidates if fits(start, offset)), stop)
        yield from trim_spans([text[start:stop]], start)
        start = stop


def _find_max_stop(start: int, end: int, fits: Callable[[int, int], bool]) -> int:
    """Use exponential search, so that `fits` never measures much more than one piece."""
    low, step = start + 1, _INITIAL_STEP
    while fits(start, high := min(low + step, end)):
        if high == end:
            return end
        low, step = high, step * 2
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if fits(start, middle) else (low, middle)
    return low


def _iter_preferred_stops(text: str, start: int, stop: int) -> Iterator[int]:
    # A clause that ends in the first half would leave a very short piece.
    clauses = CLAUSE_END_PATTERN.finditer(text, (start + stop) // 2, stop + 1)
    yield from [clause.end() for clause in clauses if clause.end() <= stop][-1:]
    if word := _LAST_WORD_END.match(text, start, stop + 1):
        yield word.end()
    if (grapheme_start := find_grapheme_start(text, start, stop)) > start:
        yield grapheme_start
