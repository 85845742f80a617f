"""Read Zoom's saved chat, from the client or from a cloud recording."""

import re

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.readers.source import Source
from subtopic.readers.timestamps import find_date, parse_time
from subtopic.readers.transcripts.cues import CueTable
from subtopic.readers.transcripts.ordering import unwrap_clock_times
from subtopic.readers.transcripts.speaker_labels import LOG_ENTRY
from subtopic.readers.transcripts.speech import assemble_document, split_message_lines

_TIME = r"^(?:(?P<date>\d{4}-\d\d-\d\d) )?(?P<time>\d\d?:[0-5]\d:[0-5]\d)"
# The client writes the time of day, and a cloud recording the time since its start.
_CLIENT_ENTRY = re.compile(
    rf"{_TIME}(?: (?P<meridiem>[AP]M))?[ \t]+(?P<from>From|Von|De|Da|Van) +"
    # A name may have a colon if the message is on the next line.
    r"(?P<name>.{1,200}(?=:\n\t)|[^:\n]{1,200}):(?!\S)",
    re.MULTILINE,
)
_RECORDING_ENTRY = re.compile(
    rf"{_TIME} ?\t(?P<name>[^\t\n]{{1,200}}(?=:\t)|[^:\t\n]{{1,200}}): ?(?:\t|$)", re.MULTILINE
)
# Zoom logs each reaction as a message, and starts a reply with an excerpt of its parent.
_NOTICE = re.compile(
    r'\A\s*(?:Reacted to ".*" with \S+|Removed a \S+ reaction from ".*"|Replying to ".*") *$',
    re.MULTILINE,
)
_RECIPIENT_WORDS = {"From": "to", "Von": "an", "De": "para|à|a", "Da": "a", "Van": "aan"}
_MAX_PREAMBLE_LINES = 5
_NOON = 12 * 3600


def recognises(source: Source) -> bool:
    """Whether an entry is among the first lines."""
    first_lines = "\n".join(source.head.split("\n", _MAX_PREAMBLE_LINES)[:_MAX_PREAMBLE_LINES])
    entry = _CLIENT_ENTRY.search(first_lines) or _RECORDING_ENTRY.search(first_lines)
    if entry is None or LOG_ENTRY.search(entry["name"]):
        return False
    # An earlier time in another form belongs to another format.
    return not re.search(r"^\d+:\d\d\t", first_lines[: entry.start()], re.MULTILINE)


def read(source: Source) -> Document:
    """Read the messages, without their recipients."""
    text = source.unix_text
    is_client = _CLIENT_ENTRY.search(source.head) is not None
    entries = list((_CLIENT_ENTRY if is_client else _RECORDING_ENTRY).finditer(text))
    if not entries:
        raise InputError("no line starts like '09:58:01 From Ann Lee to Everyone:'")
    stops = [entry.start() for entry in entries[1:]] + [len(text)]
    messages = CueTable.from_columns(
        [
            _NOTICE.sub("", text[entry.end() : stop])
            for entry, stop in zip(entries, stops, strict=True)
        ],
        [_remove_recipient(entry) if is_client else entry["name"].strip() for entry in entries],
        list(map(_parse_entry_time, entries)),
    )
    cues = split_message_lines(unwrap_clock_times(messages, is_clock=is_client))
    preamble = text[: entries[0].start()]
    return assemble_document(cues, find_date(entries[0]["date"] or preamble), preamble.split("\n"))


def _parse_entry_time(entry: re.Match[str]) -> float:
    seconds, meridiem = parse_time(entry["time"]), entry.groupdict().get("meridiem")
    return seconds % _NOON + _NOON * (meridiem == "PM") if meridiem else seconds


def _remove_recipient(entry: re.Match[str]) -> str:
    word = _RECIPIENT_WORDS[entry["from"]]
    # The sender's name may end in the same word, as in "Minh To to Everyone".
    separator = rf"(?i) (?:{word}) (?! *(?:{word}) )"
    return re.split(separator, entry["name"], maxsplit=1)[0].strip()
