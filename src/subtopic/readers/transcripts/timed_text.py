"""Read XML captions: TTML (DFXP, IMSC, EBU-TT) and YouTube's timed text (srv1 to srv3)."""

import html
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from subtopic.document import Document
from subtopic.exceptions import InputError, InputTooLargeError
from subtopic.readers.source import Source
from subtopic.readers.transcripts.caption_markup import parse_caption_markup
from subtopic.readers.transcripts.cues import Cue, CueTable
from subtopic.readers.transcripts.ordering import sort_by_time
from subtopic.readers.transcripts.speech import assemble_document

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_ROOT = re.compile(
    r"(?:<\?[^<>]*>\s*|<!--.*?-->\s*|<!DOCTYPE[^<>]*>\s*)*+"
    r"<(?:(?:\w+:)?tt\s|tt>\s*<(?:head|body)|timedtext[\s>]|transcript>\s*<text\s)",
    re.DOTALL,
)
_OFFSET_TIME = re.compile(r"(\d+(?:\.\d+)?)(h|ms|m|s|f|t|)")
_CLOCK_TIME = re.compile(r"(?:(\d{1,9}):)?(\d\d?):(\d\d(?:\.\d+)?)(?::(\d{1,9})(?:\.\d+)?)?")
# Converters write entities such as `&nbsp;`, which XML does not define.
_HTML_ENTITY = re.compile(r"&(?!amp;|lt;|gt;|quot;|apos;)[A-Za-z]\w{1,31};")
_RUBY_ANNOTATIONS = ("text", "textContainer", "delimiter")


class _TimingContext(NamedTuple):
    """What a TTML element inherits: the time that its own count from, its end and its speaker."""

    start: float = 0
    end: float | None = None
    speaker: str | None = None


def recognises(source: Source) -> bool:
    """Whether the root element is that of TTML or of YouTube's timed text."""
    return _ROOT.match(source.head) is not None


def read(source: Source) -> Document:
    """Read the captions in order of time."""
    root = _parse_xml(source.unix_text.strip())
    try:
        cues = _TtmlParser(root).iter_cues(root) if root.tag == "tt" else _iter_youtube_cues(root)
        captions = sort_by_time(CueTable.from_cues(cues))
    except RecursionError:
        raise InputTooLargeError("the XML is nested too deeply") from None
    return assemble_document(parse_caption_markup(captions))


def _parse_xml(text: str) -> Element:
    """Parse `text`, and remove the namespaces, which differ between versions of TTML."""
    from xml.etree import ElementTree

    try:
        root = ElementTree.fromstring(_HTML_ENTITY.sub(_resolve_entity, text))
    except ElementTree.ParseError as error:
        raise InputError(f"the XML is damaged or truncated: {error}") from None
    if root.tag.rpartition("}")[2] not in ("tt", "timedtext", "transcript"):
        raise InputError(f"the root element {root.tag!r} is not that of TTML or YouTube captions")
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {name.rpartition("}")[2]: value for name, value in element.items()}
    return root


def _resolve_entity(entity: re.Match[str]) -> str:
    return html.escape(html.unescape(entity[0]))


def _iter_youtube_cues(root: Element) -> Iterator[Cue]:
    for element in root.iter():
        if element.tag not in ("text", "p"):
            continue
        # srv1 counts seconds and escapes its text twice. srv2 and srv3 count milliseconds.
        is_srv1 = "start" in element.attrib
        names, scale = (("start", "dur"), 1) if is_srv1 else (("t", "d"), 0.001)
        start, duration = (float(element.get(name, "nan")) * scale for name in names)
        text = "".join(element.itertext())
        yield Cue(text if is_srv1 else html.escape(text, False), None, start, start + duration)


class _TtmlParser:
    """Resolves the times, speakers and ruby styles that a TTML document defines in its head."""

    def __init__(self, root: Element) -> None:
        numerator, _, denominator = root.get("frameRateMultiplier", "1 1").partition(" ")
        frame_rate = float(root.get("frameRate", 30)) * float(numerator)
        tick_rate = float(root.get("tickRate", root.get("frameRate", 1)))
        if not (frame_rate > 0 and tick_rate > 0):
            raise InputError(f"frameRate {frame_rate} and tickRate {tick_rate} must be positive")
        self._scales = {"h": 3600, "m": 60, "s": 1, "": 1, "ms": 0.001}
        self._scales |= {"f": float(denominator or 1) / frame_rate, "t": 1 / tick_rate}
        self._names = {agent.get("id"): agent.findtext("name") for agent in root.iter("agent")}
        self._ruby_styles = {
            style.get("id")
            for style in root.iter("style")
            if style.get("ruby") in _RUBY_ANNOTATIONS
        }

    def iter_cues(self, element: Element, parent: _TimingContext | None = None) -> Iterator[Cue]:
        """Yield a cue for each paragraph in `element`."""
        parent = parent or _TimingContext()
        start = parent.start + self._parse_time(element.get("begin", "0"))
        end = parent.end
        if "end" in element.attrib:
            end = parent.start + self._parse_time(element.attrib["end"])
        elif "dur" in element.attrib:
            end = start + self._parse_time(element.attrib["dur"])
        agent = element.get("agent")
        speaker = (self._names.get(agent) or agent) if agent else parent.speaker
        if element.tag == "p":
            # A paragraph without times of its own starts with its first timed span.
            if "begin" not in element.attrib and (span := element.find("*[@begin]")) is not None:
                start += self._parse_time(span.attrib["begin"])
            yield Cue(self._extract_text(element), speaker, start, end)
            return
        context = _TimingContext(start, end, speaker)
        for child in element:
            if child.tag in ("body", "div", "p"):
                for cue in self.iter_cues(child, context):
                    yield cue
                    if element.get("timeContainer") == "seq" and cue.end is not None:
                        context = context._replace(start=cue.end)

    def _extract_text(self, element: Element) -> str:
        if element.tag == "br":
            return "\n"
        is_ruby = element.get("ruby") in _RUBY_ANNOTATIONS
        is_ruby = is_ruby or not self._ruby_styles.isdisjoint(element.get("style", "").split())
        if is_ruby or element.tag == "metadata":
            return ""
        parts = [_escape_text(element.text)]
        for child in element:
            parts += self._extract_text(child), _escape_text(child.tail)
        return "".join(parts)

    def _parse_time(self, expression: str) -> float:
        if offset := _OFFSET_TIME.fullmatch(expression.strip()):
            return float(offset[1]) * self._scales[offset[2]]
        if clock := _CLOCK_TIME.fullmatch(expression.strip().replace(",", ".")):
            hours, minutes, seconds, frames = map(float, clock.groups("0"))
            return hours * 3600 + minutes * 60 + seconds + frames * self._scales["f"]
        raise InputError(f"{expression[:60]!r} is not a TTML time expression")


def _escape_text(text: str | None) -> str:
    return html.escape((text or "").replace("\n", " "), quote=False)
