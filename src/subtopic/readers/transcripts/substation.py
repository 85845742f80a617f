"""Read SubStation Alpha subtitles (ASS and SSA)."""

import html
import re

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.readers.source import Source
from subtopic.readers.timestamps import TIME, parse_time
from subtopic.readers.transcripts.caption_markup import parse_caption_markup
from subtopic.readers.transcripts.cues import Cue, CueTable
from subtopic.readers.transcripts.ordering import sort_by_time
from subtopic.readers.transcripts.speech import assemble_document

_DEFAULT_FORMAT = "Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text"
# In drawing mode, which `\p1` starts and `\p0` ends, the text is a vector path.
_DRAWING = re.compile(r"\{(?=[^{}]*\\p[1-9])[^{}]*+\}[^{]*+")
_OVERRIDE_BLOCK = re.compile(r"\{[^{}\\]*+\\[^{}]*+\}")


def recognises(source: Source) -> bool:
    """Whether the file starts with a SubStation section."""
    return source.head.lower().startswith(("[script info]", "[events]", "[v4"))


def read(source: Source) -> Document:
    """Read the `Dialogue` events, whose fields the last `Format` line names."""
    names = _parse_format(_DEFAULT_FORMAT)
    cues = []
    for line_number, line in enumerate(source.unix_text.split("\n"), 1):
        event_type, _, values = line.strip().partition(":")
        if event_type == "Format" and "text" in _parse_format(values):
            names = _parse_format(values)
        elif event_type == "Dialogue":
            event = dict(zip(names, values.split(",", len(names) - 1), strict=False))
            cues.append(_parse_event(event, line_number))
    if not cues and "[events]" not in source.text.lower():
        raise InputError("there is no [Events] section")
    # An effect such as a shadow repeats its event on another layer.
    captions = sort_by_time(CueTable.from_cues(dict.fromkeys(cues)))
    return assemble_document(parse_caption_markup(captions))


def _parse_format(values: str) -> list[str]:
    return [name.strip().lower() for name in values.split(",")]


def _parse_event(event: dict[str, str], line_number: int) -> Cue:
    times = [event.get(name, "").strip() for name in ("start", "end")]
    if "text" not in event or not all(re.fullmatch(TIME, time) for time in times):
        raise InputError(f"the Dialogue event on line {line_number} is damaged or truncated")
    text = _OVERRIDE_BLOCK.sub("", _DRAWING.sub("", event["text"]))
    text = text.replace("\\N", "\n").replace("\\n", " ").replace("\\h", " ")
    speaker = event.get("name", event.get("actor", "")).strip() or None
    return Cue(html.escape(text, quote=False), speaker, parse_time(times[0]), parse_time(times[1]))
