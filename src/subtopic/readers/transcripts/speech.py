"""Assemble cues, from single words to whole turns, into a document of sentences."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from subtopic._utils.arrays import Bools, Floats, Ints
from subtopic.document import TIME_PRECISION, Document, Heading
from subtopic.exceptions import InputError
from subtopic.readers.timestamps import MAX_TIME
from subtopic.readers.transcripts.cues import Cue, CueTable, transform_texts
from subtopic.text.sentences import find_sentences, normalize_whitespace

# In characters per second. It is low, so that only a clear silence remains as a pause.
SLOW_SPEECH_RATE = 10
# Unpunctuated speech is split at each silence that is the longest within this many characters.
_PAUSE_RADIUS = 28
# The sentence splitter takes these for Maine, millimetres and number, which in speech they are not.
_FALSE_ABBREVIATION = re.compile(r"\.(?<=\b(?:me|[Mm]m|[Nn]o)\.)(?= [A-Z])")
_SAMPLE_SIZE = 1_000
_SPACE_RUN = re.compile("   *")
# Compiled on use, since a large character class is slow to compile.
_CJK = r"[\u3001-\u30ff\u3400-\u9fff\uff01-\uff60]"
_SEPARATORS = np.array(["", " ", "\n"], object)


def assemble_document(
    cues: CueTable, date: datetime.date | None = None, preamble: Iterable[str] = ()
) -> Document:
    """Join `cues` into turns, one to a line, and split those into sentences.

    Args:
        cues: The speech, in its final order.
        date: The day of the meeting or chat.
        preamble: The lines above the first turn. They have no speaker and no duration.
    """
    cues = _normalize_spacing(_prepend_preamble(cues, list(preamble)))
    if not len(cues):
        return Document.from_text("")
    starts_turn = cues.starts_turn | np.append(True, cues.speakers[1:] != cues.speakers[:-1])
    has_separator = starts_turn | ~cues.is_attached
    parts = np.column_stack([_SEPARATORS[has_separator + starts_turn.astype(int)], cues.texts])
    text = "".join(parts.ravel()[1:].tolist())
    lengths = np.fromiter(map(len, cues.texts.tolist()), np.int64, len(cues))
    ends = (lengths + has_separator).cumsum() - 1
    spans = np.column_stack([ends - lengths, ends])
    turn_ends = ends[np.roll(starts_turn, -1)]
    turns = list(zip(spans[starts_turn, 0].tolist(), turn_ends.tolist(), strict=True))

    times = _interpolate_times(np.array([cues.starts, cues.ends]), spans, ~starts_turn[1:])
    speakers = tuple(cues.speakers.tolist())
    headings = tuple(
        Heading(index, int(cues.heading_levels[index]), cues.texts[index])
        for index in np.flatnonzero(cues.heading_levels).tolist()
    )
    document = Document(
        text,
        spans,
        np.zeros(0, np.int64),
        speakers if any(speakers) else None,
        times,
        headings=headings,
        date=date,
    )
    pauses = [] if times is None else _find_pauses(spans[:, 0], times)
    return document.subdivide_units(
        find_sentences(_FALSE_ABBREVIATION.sub("!", text), turns, pauses)
    )


def split_message_lines(messages: CueTable) -> CueTable:
    """Return one cue for each line of the written `messages`, since a line ends a sentence."""
    lines = [text.split("\n") for text in messages.texts.tolist()]
    line_counts = np.fromiter(map(len, lines), np.int64, len(lines))
    cues = messages.select_rows(np.arange(len(lines)).repeat(line_counts))
    cues.texts[:] = [line for message in lines for line in message]
    cues.starts_turn[:] = True
    return cues


def _prepend_preamble(cues: CueTable, lines: list[str]) -> CueTable:
    if not any(map(str.strip, lines)):
        return cues
    start = float(np.fmin.reduce(cues.starts, initial=np.nan))
    starts_turn = cues.starts_turn | (np.arange(len(cues)) == 0)
    preamble = CueTable.from_cues(Cue(line, None, start, start, True) for line in lines)
    return preamble.append_rows(replace(cues, starts_turn=starts_turn))


def _normalize_spacing(cues: CueTable) -> CueTable:
    """Collapse whitespace, remove blank cues, and rejoin Chinese and Japanese across lines."""
    texts = list(map(str.strip, cues.texts.tolist()))
    # Without punctuation, a line break is the only mark of a clause's end, so it becomes a space.
    is_punctuated_cjk = "。" in "".join(texts[:_SAMPLE_SIZE])
    if is_punctuated_cjk:
        texts = transform_texts(texts, partial(re.sub, rf"\n(?<={_CJK}\n)(?={_CJK})", ""))
    texts = transform_texts(texts, lambda text: _SPACE_RUN.sub(" ", normalize_whitespace(text)))
    cues = _remove_blank_cues(replace(cues, texts=np.fromiter(texts, object)))
    if not is_punctuated_cjk:
        return cues
    edges = [previous[-1] + text[0] for previous, text in pairwise(cues.texts.tolist())]
    is_cjk_join = np.array([False, *map(bool, map(re.compile(_CJK * 2).match, edges))])
    return replace(cues, is_attached=cues.is_attached | (is_cjk_join & ~cues.is_continuation))


def _remove_blank_cues(cues: CueTable) -> CueTable:
    """Remove the cues that have no text. Their turn break or word break passes to the next."""
    has_text = cues.texts.astype(bool)
    if has_text.all():
        return cues
    kept = cues.select_rows(has_text)
    kept.starts_turn = np.diff(cues.starts_turn.cumsum()[has_text], prepend=0) > 0
    kept.is_attached = np.diff((~cues.is_attached).cumsum()[has_text], prepend=0) == 0
    return kept


def _interpolate_times(times: Floats, spans: Ints, continues_turn: Bools) -> Floats | None:
    """Fill in missing starts and ends, at a constant speech rate between the known ones."""
    if (is_too_large := np.abs(times) > MAX_TIME).any():
        raise InputError(
            f"the time {times[is_too_large][0]:g} exceeds the limit of {MAX_TIME:g} seconds"
        )
    # Speech recognizers can put a first word just before zero.
    starts, ends = times = times.clip(0)
    is_known = ~np.isnan(times.T)
    if not is_known.any():
        return None
    if not is_known[:, 0].all():
        offsets, known_times, length = spans[is_known], times.T[is_known], spans[-1, 1]
        first = max(known_times[0] - offsets[0] / SLOW_SPEECH_RATE, 0)
        last = known_times[-1] + (length - offsets[-1]) / SLOW_SPEECH_RATE
        estimates = np.interp(
            spans[:, 0], np.r_[0, offsets, length], np.r_[first, known_times, last]
        )
        starts = np.where(is_known[:, 0], starts, estimates)

    next_starts = np.append(starts[1:], np.inf)
    estimated_ends = starts + (spans[:, 1] - spans[:, 0]) / SLOW_SPEECH_RATE
    ends = np.where(is_known[:, 1], ends, np.minimum(estimated_ends, next_starts))
    # A caption may stay on the screen while its speaker continues.
    ends = np.where(np.append(continues_turn, False), np.minimum(ends, next_starts), ends)
    return np.column_stack([starts, np.maximum(starts, ends)]).round(TIME_PRECISION)


def _find_pauses(offsets: Ints, times: Floats) -> list[int]:
    """Return the offsets of the cues that follow a local maximum of silence."""
    silences = np.append(np.inf, times[1:, 0] - times[:-1, 1])
    is_maximum = np.ones(len(offsets), bool)
    for step in range(1, _PAUSE_RADIUS):
        is_far = offsets[step:] - offsets[:-step] >= _PAUSE_RADIUS
        if is_far.all():
            break
        is_rising = silences[step:] > silences[:-step]
        is_maximum[step:] &= is_far | is_rising
        is_maximum[:-step] &= is_far | ~is_rising
    pauses: list[int] = offsets[is_maximum].tolist()
    return pauses
