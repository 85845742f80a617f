"""Read a transcript that was saved as a Word, PDF or HTML file."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from subtopic.document import Document
from subtopic.readers.documents.elements import Element, join_elements
from subtopic.readers.formats import find_reader
from subtopic.readers.source import Source

TRANSCRIPT_FORMATS = ("vtt", "whatsapp", "zoom-chat", "meet", "speakers", "turns")

# The most consecutive words of labels, times and notices that a transcript reader removes.
_MAX_SKIPPED_WORD_COUNT = 200
_TOKEN = re.compile(r"\S+")


def read_transcript(elements: Iterable[Element], separator: str = "\n\n") -> Document | None:
    """Return `elements` as a transcript, or None if no transcript reader recognises them."""
    # A Markdown heading is evidence of prose to the transcript readers.
    text = separator.join(
        f"# {element.text}" if element.kind == "heading" else element.text for element in elements
    )
    source = Source.from_text(text)
    reader = find_reader(source, TRANSCRIPT_FORMATS)
    return reader.read(source) if reader else None


def append_notes(transcript: Document, elements: Iterable[Element]) -> Document:
    """Append `elements` to `transcript` with no speaker, at the time at which it ends."""
    notes = join_elements(elements)
    if notes.is_blank or transcript.is_blank:
        return transcript if notes.is_blank else notes
    speakers, times, note_count = transcript.speakers, transcript.times, len(notes.spans)
    return replace(
        transcript,
        text=f"{transcript.text}\n{notes.text}",
        spans=np.concatenate([transcript.spans, notes.spans + len(transcript.text) + 1]),
        speakers=None if speakers is None else speakers + (None,) * note_count,
        times=None
        if times is None
        else np.pad(times, [(0, note_count), (0, 0)], constant_values=times.max()),
    )


def assign_pages(transcript: Document, lines: Sequence[Element]) -> Document:
    """Give `transcript` the pages of its source `lines`, of whose words it has a subsequence."""
    words: list[str] = []
    pages: list[int] = []
    for line in lines:
        words += line.text.split()
        pages += [line.pages[0][1]] * (len(words) - len(pages))
    page_offsets, index = [0], 0
    for token in _TOKEN.finditer(transcript.text):
        try:
            index = words.index(token[0], index, index + _MAX_SKIPPED_WORD_COUNT) + 1
        except ValueError:
            continue
        page_offsets += [token.start()] * (pages[index - 1] - len(page_offsets))
    return replace(transcript, page_offsets=np.array(page_offsets, np.int64))
