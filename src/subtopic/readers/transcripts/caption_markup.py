"""Interpret the text of captions: tags, entities, word times and rolling lines.

The texts of all cues are processed as one string, separated by NUL, so that each pattern runs once.
"""

import re
from dataclasses import replace
from itertools import pairwise, repeat

import numpy as np

from subtopic.readers.timestamps import parse_times
from subtopic.readers.transcripts.caption_speakers import (
    mark_turns,
    split_at_speakers,
    unescape_entities,
)
from subtopic.readers.transcripts.cues import (
    CueTable,
    join_texts,
    split_texts,
    transform_texts,
)
from subtopic.readers.transcripts.sounds import remove_sounds
from subtopic.readers.transcripts.speech import SLOW_SPEECH_RATE
from subtopic.readers.transcripts.tokens import find_attached_tokens, find_unspaced_joins

# Only these are tags: subtitles do not always escape the operators in "a <b and c> d".
_TAG = re.compile(
    r"<(?:(r[tp])(?:\.[\w.-]*+)?>(?:[^<\n\0]|</?[cibu](?:\.[\w.-]*+)?>)*+(?:</\1>)?"
    r"|/?(?:[cibus]|ruby|font|span|em|strong)(?:\.[\w.#-]*+| [\w:-]++=[^<>\0]*+)?>"
    r"|/(?:v|lang)>|lang[. ][^<>\0]*+>)",
    re.IGNORECASE,
)
_OVERRIDE_TAG = re.compile(r"\{\\[^{}\0]*+\}")
_BREAK_TAG = re.compile(r"<br ?/?>")
_WORD_TIME = re.compile(r"<([0-9]{1,4}(?::[0-9]{1,2}){1,2}\.[0-9]{1,3})>")
_SAMPLE_SIZE = 400
_MAX_ROLLING_LINES = 4


def parse_caption_markup(captions: CueTable, requires_end_tags: bool = False) -> CueTable:
    """Return the speech in `captions`, split where the speaker changes or a word has a time.

    Args:
        captions: Cues whose texts are as the file has them.
        requires_end_tags: The format defines no tags, so `<i>` is one only if some tag is closed.
    """
    if not len(captions):
        return captions
    raw_texts = captions.texts.tolist()
    text = original_text = join_texts(raw_texts)
    captions = replace(captions, is_attached=captions.is_attached | find_attached_tokens(raw_texts))
    if not requires_end_tags or "</" in text:
        text = _remove_tags(text)
    if _is_rolling(text, raw_texts):
        captions, text = _remove_repeated_lines(captions, text)
    text = mark_turns(text)
    if any(captions.speakers.tolist()) and ">>" not in text:
        texts = raw_texts if text is original_text else split_texts(text)
        cues = replace(captions, texts=np.fromiter(transform_texts(texts, remove_sounds), object))
    else:
        cues = split_at_speakers(captions, remove_sounds(text))
    if "<" in text:
        cues = _split_at_word_times(cues)
    if "&" in text:
        cues.texts[:] = [unescape_entities(text) if "&" in text else text for text in cues.texts]
    return cues


def _remove_tags(text: str) -> str:
    if "<" in text:
        # The commonest tags take a quicker path than `_TAG`.
        text = text.replace("</v>", "").replace("<c>", "").replace("</c>", "")
        text = _BREAK_TAG.sub("\n", _TAG.sub("", text))
    return _OVERRIDE_TAG.sub("", text) if "\\" in text else text


def _split_lines(text: str) -> list[str]:
    return list(filter(None, map(str.strip, text.split("\n"))))


def _count_repeated_lines(previous: list[str], current: list[str]) -> int:
    count = min(len(previous), len(current), _MAX_ROLLING_LINES)
    while count and previous[-count:] != current[:count]:
        count -= 1
    return count


def _is_rolling(text: str, raw_texts: list[str]) -> bool:
    """Whether many cues repeat a line of the previous one, and differ from it in other ways."""
    texts = text[: _SAMPLE_SIZE * 200].split("\0")[1 : _SAMPLE_SIZE + 1]
    lines = [_split_lines(_WORD_TIME.sub("", text)) for text in texts]
    raw_lines = map(_split_lines, raw_texts)
    repeat_count = sum(
        bool(_count_repeated_lines(*pair)) and previous != current
        for pair, (previous, current) in zip(pairwise(lines), pairwise(raw_lines), strict=False)
    )
    return repeat_count > max(len(texts) / 3, 1)


def _remove_repeated_lines(captions: CueTable, text: str) -> tuple[CueTable, str]:
    """Keep the first occurrence of each line. A cue with no new line extends the previous one."""
    rows, texts = [], []
    previous: list[str] = []
    untimed_texts = split_texts(_WORD_TIME.sub("", text))
    for row, (timed, untimed) in enumerate(zip(split_texts(text), untimed_texts, strict=True)):
        lines = _split_lines(untimed)
        count = _count_repeated_lines(previous, lines)
        if not count or count < len(lines):
            rows.append(row)
            texts.append("\n".join(_split_lines(timed)[count:]) if count else timed)
        previous = lines
    kept = captions.select_rows(np.array(rows))
    kept.ends = captions.ends[np.append(rows[1:], len(captions)).astype(int) - 1]
    return kept, join_texts(texts)


def _split_at_word_times(captions: CueTable) -> CueTable:
    parts = _WORD_TIME.split(join_texts(captions.texts.tolist()))
    if len(parts) == 1:
        return captions
    # The separators before a word time tell which caption it is in.
    time_rows = np.fromiter(map(str.count, parts[:-1:2], repeat("\0")), np.int64).cumsum() - 1
    rows = np.sort(np.append(np.arange(len(captions)), time_rows))
    is_timed = np.append(False, rows[1:] == rows[:-1])
    words = split_texts("\0".join(parts[::2]))
    cues = captions.select_rows(rows)
    cues.texts[:] = words
    cues.starts[is_timed] = parse_times(parts[1::2])
    cues.ends[np.roll(is_timed, -1)] = np.nan
    cues.starts_turn &= ~is_timed
    cues.is_continuation |= is_timed
    cues.is_attached[is_timed] = find_unspaced_joins(words)[is_timed]
    # A caption outlasts its last word by any silence that follows.
    latest_ends = cues.starts + np.fromiter(map(len, words), float) / SLOW_SPEECH_RATE
    cues.ends = np.where(is_timed, np.minimum(cues.ends, latest_ends), cues.ends)
    return cues
