"""Read WebVTT, SubRip and SBV, as meeting tools, YouTube and subtitle editors write them."""

import re

import numpy as np

from subtopic.document import Document
from subtopic.readers.source import Source
from subtopic.readers.timestamps import find_date
from subtopic.readers.transcripts.caption_markup import parse_caption_markup
from subtopic.readers.transcripts.cue_blocks import has_timing, parse_cue_blocks
from subtopic.readers.transcripts.cues import CueTable
from subtopic.readers.transcripts.ordering import resolve_order
from subtopic.readers.transcripts.speaker_labels import is_name, select_speakers
from subtopic.readers.transcripts.speech import assemble_document

# Webex names the speaker in the cue's id.
_WEBEX_ID = re.compile(r'\n\n\d+ "([^"<>\n]*)" \(\d+\) *\n(.*-->.*\n)')
_SAMPLE_SIZE = 400


def recognises(source: Source) -> bool:
    """Whether the file has WebVTT's signature, or starts with a cue."""
    first_lines = "\n".join(source.head.split("\n", 8)[:8])
    is_named = source.suffix in (".vtt", ".srt", ".sbv") and has_timing(source.head)
    is_quoted = "```" in first_lines or source.suffix in (".md", ".markdown")
    return (
        source.head.startswith("WEBVTT") or is_named or (has_timing(first_lines) and not is_quoted)
    )


def read(source: Source) -> Document:
    """Read each word once, with its speaker and its time."""
    text = source.unix_text
    if _WEBEX_ID.search(source.head):
        text = _WEBEX_ID.sub(r"\n\n\2<v \1>", text)
    captions, preamble = parse_cue_blocks(text)
    captions = _remove_duplicates(captions)
    if _has_speaker_lines(captions):
        captions.texts[:] = [
            re.sub(r"\A\s*(\S.*)\n(?=\s*\S)", r"<v \1>", t) for t in captions.texts
        ]
    cues = resolve_order(parse_caption_markup(captions), is_displayed_by_time=True)
    return assemble_document(cues, find_date("\n".join(preamble)), preamble)


def _remove_duplicates(captions: CueTable) -> CueTable:
    """Remove each cue that has the text, the start and the nonzero duration of an earlier one."""
    if (np.diff(captions.starts) > 0).all():
        return captions
    keys = zip(
        captions.starts.tolist(),
        captions.ends.tolist(),
        map(str.strip, captions.texts),
        strict=True,
    )
    first_rows: dict[tuple[float, float, str], int] = {}
    is_first = [first_rows.setdefault(key, row) == row for row, key in enumerate(keys)]
    return captions.select_rows(np.array(is_first) | (captions.ends <= captions.starts))


def _has_speaker_lines(captions: CueTable) -> bool:
    """Whether each cue's first line is its speaker, as in older Teams Word files."""
    sample = [text.strip().partition("\n") for text in captions.texts[:_SAMPLE_SIZE]]
    pairs = [(name.strip(), text) for name, _, text in sample if text]
    texts_by_name: dict[str, list[str]] = {}
    for name, text in pairs:
        texts_by_name.setdefault(name, []).append(text)
    if len(pairs) <= 0.9 * len(sample) or len(texts_by_name) * 2 > len(pairs):
        return False
    names = [name for name, _ in pairs if is_name(name, False) and name[-1] not in ".?!"]
    return len(names) > 0.6 * len(pairs) and bool(select_speakers(texts_by_name, True, True))
