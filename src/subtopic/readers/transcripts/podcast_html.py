"""Read the HTML transcripts of Podcasting 2.0: `<cite>`, `<time>` and `<p>` for each turn."""

import re
from html.parser import HTMLParser
from typing import override

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.readers.source import Source
from subtopic.readers.timestamps import TIME, parse_time
from subtopic.readers.transcripts.cues import Cue, CueTable
from subtopic.readers.transcripts.speech import assemble_document

_TURN_START = re.compile(
    rf"<time[^<>]*>\s*{TIME}\s*</time>\s*(?:<cite[^<>]*>[^<>]*</cite>\s*)?<p[\s>]"
    r"|<cite[^<>]*>[^<>]*:\s*</cite>\s*<p[\s>]",
    re.IGNORECASE,
)
_BLOCK_TAGS = {"p", "div", "li", "tr", "br", "h1", "h2", "h3", "h4", "h5", "h6"}
_HIDDEN_TAGS = {"title", "script", "style", "nav"}


def recognises(source: Source) -> bool:
    """Whether most paragraphs follow a `<time>` or a `<cite>`, or at least ten do."""
    if not source.head.startswith("<"):
        return False
    turn_count = len(_TURN_START.findall(source.head))
    paragraph_count = len(re.findall(r"<[pP][\s>]", source.head))
    return turn_count >= 10 or (turn_count > 0 and turn_count * 2 >= paragraph_count)


def read(source: Source) -> Document:
    """Read the turns. A speaker continues until the next `<cite>`."""
    if not _TURN_START.search(source.unix_text):
        raise InputError("no <p> element follows a <time> or a <cite>")
    parser = _TurnParser()
    parser.feed(source.unix_text + "<p>")
    parser.close()
    return assemble_document(CueTable.from_cues(parser.cues))


class _TurnParser(HTMLParser):
    """Collects a cue for each block of text. Inside a paragraph, `cite` and `time` are text."""

    def __init__(self) -> None:
        super().__init__()
        self.cues: list[Cue] = []
        self._parts: list[str] = []
        self._speaker: str | None = None
        self._start: float | None = None
        self._hidden_tag: str | None = None
        self._is_in_paragraph = False

    @override
    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _HIDDEN_TAGS:
            self._hidden_tag = self._hidden_tag or tag
        elif tag in _BLOCK_TAGS or (tag in ("cite", "time") and not self._is_in_paragraph):
            self._append_cue()
            self._is_in_paragraph |= tag == "p"

    @override
    def handle_endtag(self, tag: str) -> None:
        if tag == self._hidden_tag:
            self._hidden_tag = None
        elif tag in _BLOCK_TAGS:
            self._append_cue()
            self._is_in_paragraph = False
        elif tag in ("cite", "time") and not self._is_in_paragraph:
            text = "".join(self._parts).strip()
            if tag == "cite":
                self._speaker, self._parts = text.rstrip(": ") or None, []
            elif re.fullmatch(TIME, text):
                self._start, self._parts = parse_time(text), []
            else:
                self._append_cue()

    @override
    def handle_data(self, data: str) -> None:
        if self._hidden_tag is None:
            self._parts.append(data)

    def _append_cue(self) -> None:
        if text := "".join(self._parts).strip():
            self.cues.append(Cue(text, self._speaker, self._start, starts_turn=self._start is None))
            self._start = None
        self._parts = []
