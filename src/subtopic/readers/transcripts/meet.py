"""Read Google Meet's transcript, saved as text, Markdown, Word or PDF."""

import re
from collections import Counter

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.readers.source import Source
from subtopic.readers.timestamps import TIME, find_date, parse_time
from subtopic.readers.transcripts.cues import Cue, CueTable
from subtopic.readers.transcripts.dialogue import iter_cues, iter_preamble, split_lines
from subtopic.readers.transcripts.speaker_labels import is_field, is_name
from subtopic.readers.transcripts.speech import assemble_document

_MARKDOWN_EVIDENCE = re.compile(r"^#+ |^\*\*.*\*\*| \\- ", re.MULTILINE)
_MARKUP = re.compile(r"^#+ +|\*\*| \{#[^{}\n]*\}$|\\(?=[^\w\s]|_)", re.MULTILINE)
_TITLE = re.compile(r"^.{0,300} [-–] Transcript[^\w\n]*$", re.MULTILINE)
_END_NOTICE = re.compile(
    rf"\n(?:Transcription|Meeting|Session) ended after ({TIME})[^\w\n]{{0,3}}(?=\n|$)"
)
_DISCLAIMER = re.compile(
    r"\n[*_]?This editable transcript was computer generated.*(?:\n.*created\.)?"
)
_HEADER_LINE = re.compile(
    rf"{_TITLE.pattern}|^Attendees *\n+.*(?=\n+Transcript)|^[^\w\n]*Transcript *$"
    r"|^\w+ \d\d?, \d{4} *$|^\d\d? \w+ \d{4} *$",
    re.MULTILINE,
)
_FIRST_TURN = re.compile(rf"^(?:{TIME} *$|[^:\n]{{1,60}}: )", re.MULTILINE)


def recognises(source: Source) -> bool:
    """Whether the file has Meet's title or closing notice, and then mostly turns."""
    ending = _MARKUP.sub("", source.text[-500:].replace("\r", ""))
    if "Transcript" not in source.head and not _END_NOTICE.search(ending):
        return False
    head = _MARKUP.sub("", source.head)
    title = _TITLE.search(head)
    has_notice = _END_NOTICE.search(f"{head}\n{ending}") or _DISCLAIMER.search(f"{head}\n{ending}")
    if not (title or has_notice):
        return False
    lines = split_lines(head[_find_first_turn(head) :])
    is_timed = any(line.start and not line.text and not line.label for line in lines[:1])
    return bool(has_notice or is_timed) and sum(bool(line.label) for line in lines) * 5 > len(lines)


def read(source: Source) -> Document:
    """Read the turns. Meet writes a time about once a minute, so those between are estimates."""
    text = source.unix_text
    text = _DISCLAIMER.sub("", _MARKUP.sub("", text) if _MARKDOWN_EVIDENCE.search(text) else text)
    offset = _find_first_turn(text)
    if offset == len(text):
        raise InputError("no line starts with a speaker's name and a colon")
    header, body, end, appendix = text[:offset], text[offset:], None, ""
    if notices := list(_END_NOTICE.finditer(body)):
        end, appendix = parse_time(notices[-1][1]), body[notices[-1].end() :]
        body = _END_NOTICE.sub("", body[: notices[-1].start()])
    lines = split_lines(body)
    counts = Counter(line.label for line in lines if line.label and not is_field(line.label))
    cues = list(
        iter_cues(lines, {label for label in counts if counts[label] > 1 or is_name(label)})
    )
    if cues and (end is not None or any(cue.start is not None for cue in cues)):
        cues[0] = cues[0]._replace(start=cues[0].start or 0)
        cues[-1] = cues[-1]._replace(end=end)
    cues += (Cue(line, None, end, end, True) for line in iter_preamble(appendix.split("\n")))
    preamble = iter_preamble(_HEADER_LINE.sub("", header).split("\n"))
    return assemble_document(CueTable.from_cues(cues), find_date(header), preamble)


def _find_first_turn(text: str) -> int:
    """Return the offset of the first turn below Meet's title, or the length of `text`."""
    start = 0
    # Notes above the transcript may repeat its title, so the one before a time is preferred.
    for title in _TITLE.finditer(text):
        turn = _FIRST_TURN.search(text, title.end(), title.end() + 1000)
        start = start or title.end()
        if turn and turn[0][0].isdigit():
            return turn.start()
    if not start and (time := re.search(r"^00:00:\d\d *$", text, re.MULTILINE)):
        return time.start()
    turn = _FIRST_TURN.search(text, start)
    return turn.start() if turn else len(text)
