"""Align edited text with the original units, to restore speakers, times and paragraphs."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain, pairwise, zip_longest
from typing import Any

import numpy as np
import regex

from subtopic._utils.arrays import Ints
from subtopic.document import Document, Heading
from subtopic.text.words import UNSPACED_PATTERN

# Unlike words, tokens include punctuation, so that the units cover every visible character.
_TOKEN = regex.compile(rf"{UNSPACED_PATTERN.pattern}|(?:(?!{UNSPACED_PATTERN.pattern})\S)+")
_ANCHOR_INTERVAL = 100


def realign_text(
    text: str, boundary_offsets: Sequence[int], units: Sequence[dict[str, Any]]
) -> tuple[Document, Ints]:
    """Return `text` as a document, and for each of its units the index of the one in `units`.

    No unit crosses any of `boundary_offsets`.
    """
    original = Document.from_units(
        [unit["text"] for unit in units],
        [unit.get("speaker") for unit in units],
        [(unit["start_time"], unit["end_time"]) for unit in units]
        if units and "start_time" in units[0]
        else None,
        [index for index, unit in enumerate(units) if unit.get("paragraph")],
    )
    old_spans, spans = _find_tokens(original.text, []), _find_tokens(text, boundary_offsets)
    if not len(spans):
        return Document(text, spans, original.paragraphs[:0]), original.paragraphs[:0]
    tokens = np.fromiter(_align_tokens(original.text, old_spans, text, spans), np.int64)
    source_units = original.spans[:, 0].searchsorted(old_spans[tokens, 0], side="right") - 1
    segments = np.searchsorted(boundary_offsets, spans[:, 0], side="right")
    firsts = (np.diff(source_units, prepend=-1) | np.diff(segments, prepend=-1)).nonzero()[0]
    source_units = source_units[firsts]
    spans = np.column_stack([spans[firsts, 0], spans[np.roll(firsts, -1) - 1, 1]])

    matched = [units[index] for index in source_units.tolist()]
    headings = [
        Heading(index, *unit["heading"])
        for index, (unit, (start, end)) in enumerate(zip(matched, spans.tolist(), strict=True))
        if "heading" in unit and text[start:end] == unit["text"]
    ]
    paragraph_ids = original.paragraphs.searchsorted(source_units, side="right")
    document = Document(
        text,
        spans,
        paragraphs=np.diff(paragraph_ids, prepend=0).nonzero()[0],
        speakers=tuple(unit.get("speaker") for unit in matched),
        times=None if original.times is None else original.times[source_units],
        headings=tuple(headings),
        page_offsets=_compute_page_offsets(matched, spans),
    )
    return document, source_units


def _compute_page_offsets(units: list[dict[str, Any]], spans: Ints) -> Ints | None:
    if "page" not in units[0]:
        return None
    pages = np.maximum.accumulate([unit["page"] for unit in units])
    offsets: Ints = spans[pages.searchsorted(np.arange(pages[-1]) + 1), 0]
    return offsets


def _find_tokens(text: str, boundary_offsets: Sequence[int]) -> Ints:
    """Tokenize each segment separately, since a size limit may have put a boundary in a token."""
    segments = pairwise([0, *boundary_offsets, len(text)])
    matches = (match for segment in segments for match in _TOKEN.finditer(text, *segment))
    return np.fromiter(chain.from_iterable(m.span() for m in matches), np.int64).reshape(-1, 2)


def _align_tokens(old: str, old_spans: Ints, new: str, new_spans: Ints) -> Iterator[int]:
    """Yield, for each new token, the index of the corresponding old token."""
    old_hashes, new_hashes = _hash_trigrams(old, old_spans), _hash_trigrams(new, new_spans)
    for first, stop, new_first, new_stop in _iter_aligned_ranges(old_hashes, new_hashes):
        yield from range(first, min(stop, first + new_stop - new_first))
        # Inserted tokens join the preceding unit, up to the next line break.
        index = max(stop - 1, 0)
        for inserted in range(new_first + stop - first, new_stop):
            if inserted and "\n" in new[new_spans[inserted - 1, 1] : new_spans[inserted, 0]]:
                index = min(stop, len(old_spans) - 1)
            yield index


def _iter_aligned_ranges(old: list[int], new: list[int]) -> Iterator[tuple[int, int, int, int]]:
    """Yield the start and stop of each range of `old`, and of its replacement in `new`."""
    # SequenceMatcher makes a pass over its input for each edit, so anchors keep its input short.
    anchors = [(0, 0), *_find_anchors(old, new), (len(old), len(new))]
    for (first, new_first), (stop, new_stop) in pairwise(anchors):
        before, after = old[first:stop], new[new_first:new_stop]
        if before == after:
            yield first, stop, new_first, new_stop
            continue
        for _, a, b, c, d in SequenceMatcher(None, before, after).get_opcodes():
            yield first + a, first + b, new_first + c, new_first + d


def _find_anchors(old: list[int], new: list[int]) -> Iterator[tuple[int, int]]:
    """Yield ascending index pairs of a sample of the values that are unique in both lists."""
    old_counts, new_counts = Counter(old), Counter(new)
    sample = range(0, len(old), _ANCHOR_INTERVAL)
    old_indexes = {old[i]: i for i in sample if old_counts[old[i]] == new_counts[old[i]] == 1}
    pairs = [(old_indexes[value], i) for i, value in enumerate(new) if value in old_indexes]
    for _, first, length in SequenceMatcher(None, sorted(pairs), pairs).get_matching_blocks():
        yield from pairs[first : first + length]


def _hash_trigrams(text: str, spans: Ints) -> list[int]:
    """Hash each token with the next two. Trigrams seldom repeat, which keeps matching fast."""
    tokens = [text[start:end] for start, end in zip(*spans.T.tolist(), strict=True)]
    return [*map(hash, zip_longest(tokens, tokens[1:], tokens[2:]))]
