"""Read turns that start with a time and an optional name: Otter, Teams, Zoom's captions, others."""

import re
from collections.abc import Iterator
from itertools import pairwise

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.readers.source import Source
from subtopic.readers.timestamps import SECONDS_PER_DAY, TIMECODE, find_date, parse_time
from subtopic.readers.transcripts.caption_markup import parse_caption_markup
from subtopic.readers.transcripts.cues import Cue, CueTable
from subtopic.readers.transcripts.dialogue import is_speech, iter_preamble
from subtopic.readers.transcripts.ordering import resolve_order, unwrap_clock_times
from subtopic.readers.transcripts.sounds import remove_sounds
from subtopic.readers.transcripts.speaker_labels import LOG_ENTRY, is_conversation, is_name
from subtopic.readers.transcripts.speech import assemble_document
from subtopic.text.punctuation import has_sentence_end

_TIME = rf"{TIMECODE}|\d{{1,3}}(?::[0-5]\d){{1,2}}(?:[.,]\d{{1,3}})?"
_START = rf"[\[(@]?(?P<start>{_TIME})(?: ?(?:-->|[-–]) ?(?P<end>{_TIME}))?[\])]?"
_NAME = r"(?P<name>\S(?:.{0,78}?\S)?)"
_ZOOM = rf"\[{_NAME}\] {_START}$"
_WIDE_GAP = rf"(?:{_NAME}(?:  +|\t+))?{_START}$"
# The line that starts a turn, in each layout. A file has one layout.
_LAYOUTS = [
    _ZOOM,
    rf"{_NAME}\n{_START}(?:$| )",
    rf"{_NAME}(?::| [-–|])? {_START}$",
    rf"{_START}\n{_NAME}$",
    _WIDE_GAP,
    rf"{_START}(?: [-–|])? {_NAME}$",
    rf"{_START}(?:[ \t]|(?<=\])$)",
    r"\[(?P<start>\d{1,6}\.\d\d)s -> (?P<end>\d{1,6}\.\d\d)s\] ?",
]
_ANY_TIME = re.compile(r"\d[:;]\d\d|\ds -> ")
# YouTube's panel repeats each time in words, for screen readers.
_SPELLED_TIME = re.compile(
    r"\s*(?=\d)(?:(\d{1,3}) hours?(?:, )?)?(?:(\d\d?) minutes?(?:, )?)?(?:(\d\d?) seconds?)?\n"
)
_NOTICE = re.compile(
    r"^(?:Transcribed by https://otter\.ai/?|(?:(.{1,80}) )?(?:started|stopped) transcription)$",
    re.MULTILINE,
)
# The headers that Teams and Otter generate: a title, the date and the duration, and Otter's lists.
_GENERATED_HEADER = re.compile(
    r"\A\s*(?:.+\n+)?.{0,30}\b\d{4}\b.{0,9}\d:\d\d.{0,9}"
    r"(?:\n+(?:\d{1,3} ?[^\W\d]{1,4}\.? ?){1,3}| • [\d:]+)$"
    r"|^(?:SUMMARY KEYWORDS|SPEAKERS)\n+.+$|^(?:\d{1,3} ?(?i:h|m|s|std|min|sek)\.? ?){2,3}$",
    re.MULTILINE,
)
# In seconds. Unlike an agenda or a list of verses, a recording starts near zero.
_MAX_FIRST_TIME, _MAX_FIRST_MEETING_TIME = 60, 5 * 60
_MAX_PREAMBLE_LINES = 12
# In characters per second. A schedule has far less text than speech.
_MIN_SPEECH_RATE = 3


def recognises(source: Source) -> bool:
    """Whether the start of the file has one of the layouts."""
    return bool(_ANY_TIME.search(source.head)) and _find_layout(source) is not None


def read(source: Source) -> Document:
    """Read the turns. Text above them is kept, except for a header that the tool generated."""
    layout = _find_layout(source)
    text = _remove_notices(_strip_lines(source.unix_text))
    if layout is None or not (matches := _match_turn_starts(layout, text)):
        raise InputError("no line such as 'Ann Lee  0:04' starts a turn")
    header = text[: matches[0].start()]
    cues = CueTable.from_cues(_iter_turns(text, matches))
    has_hours = any(len(match["start"]) > 6 and match["start"].count(":") > 1 for match in matches)
    cues = resolve_order(unwrap_clock_times(cues, has_hours, is_clock=layout == _ZOOM))
    if any(cues.speakers):
        cues.texts[:] = list(map(remove_sounds, cues.texts.tolist()))
    else:
        cues = parse_caption_markup(cues, requires_end_tags=True)
    preamble = iter_preamble(_GENERATED_HEADER.sub("", header).split("\n"))
    return assemble_document(cues, find_date(header), preamble)


def _strip_lines(text: str) -> str:
    return "\n".join(map(str.strip, text.split("\n")))


def _remove_notices(text: str) -> str:
    return _NOTICE.sub(lambda notice: "" if is_name(notice[1] or "A", False) else notice[0], text)


def _match_turn_starts(layout: str, text: str) -> list[re.Match[str]]:
    matches = re.finditer(f"^{layout}", text, re.MULTILINE)
    if layout in (_ZOOM, _WIDE_GAP):
        # These lines are never sentences, so any display name is accepted.
        return [match for match in matches if not (match["name"] or "").endswith(("?", "!"))]
    return [m for m in matches if "name" not in m.re.groupindex or is_name(m["name"], False)]


def _find_layout(source: Source) -> str | None:
    """Return the first plausible layout, among those that match nearly the most lines."""
    text = _strip_lines(source.head)
    has_notice = _NOTICE.search(text + "\n" + _strip_lines(source.text[-200:])) is not None
    text = _remove_notices(text)
    matches = {layout: _match_turn_starts(layout, text) for layout in _LAYOUTS}
    min_count = max(0.9 * max(map(len, matches.values())), 1 if has_notice else 2)
    for layout in _LAYOUTS:
        if len(matches[layout]) >= min_count and _is_plausible(
            text, matches[layout], layout, has_notice
        ):
            return layout
    return None


def _is_plausible(text: str, matches: list[re.Match[str]], layout: str, has_notice: bool) -> bool:
    turns = list(_iter_turns(text, matches))
    names = [turn.speaker for turn in turns if turn.speaker]
    names_recur = len(set(names)) < len(names)
    starts = [turn.start or 0 for turn in turns]
    is_distinctive = has_notice or layout == _ZOOM or (layout == _WIDE_GAP and names_recur)
    is_distinctive |= matches[0][0].startswith("[") and matches[0]["end"] is not None
    preamble_count = len(list(filter(None, text[: matches[0].start()].split("\n"))))
    decrease_count = sum(0 < a - b < SECONDS_PER_DAY / 2 for a, b in pairwise(starts))
    if (
        (preamble_count > max(_MAX_PREAMBLE_LINES, len(turns)) and not names_recur)
        or "\n#" in text[matches[0].start() :]
        or sum(bool(turn.text.strip()) for turn in turns) <= 0.7 * len(turns)
        or decrease_count > len(turns) / 4 + is_distinctive
    ):
        return False
    if is_distinctive:
        return True
    if not names and _is_schedule(turns, matches):
        return False
    is_meeting = 1 < len(set(names)) <= len(names) / 2
    if min(starts) < (_MAX_FIRST_MEETING_TIME if is_meeting else _MAX_FIRST_TIME):
        return names_recur or not names or layout == _WIDE_GAP
    return (is_meeting or not names) and _is_clock_timed_speech(turns, matches)


def _is_schedule(turns: list[Cue], matches: list[re.Match[str]]) -> bool:
    """Whether the lines are like `00:30 Check the boiler`, whose times are part of the text."""
    is_bare = all(re.fullmatch(r"\d+:\d\d(?: ?[-–] ?\d+:\d\d)?[ \t]?", m[0]) for m in matches)
    duration = abs((turns[-1].start or 0) - (turns[0].start or 0))
    if not is_bare or sum(len(turn.text) for turn in turns[:-1]) >= _MIN_SPEECH_RATE * duration:
        return False
    are_round = all(match["start"].endswith(("0", "5")) for match in matches)
    are_phrases = sum(has_sentence_end(turn.text.strip()) for turn in turns) * 2 < len(turns)
    # Transcripts often give a time its own line, so that layout needs both kinds of evidence.
    is_inline = matches[0][0][-1].isspace()
    return are_round or are_phrases if is_inline else are_round and are_phrases


def _is_clock_timed_speech(turns: list[Cue], matches: list[re.Match[str]]) -> bool:
    """Whether the lines are captions with the time of day, as Zoom saves them, and not a log."""
    texts = [turn.text.strip() for turn in turns]
    steps = sorted(((b.start or 0) - (a.start or 0)) % SECONDS_PER_DAY for a, b in pairwise(turns))
    return (
        all(re.fullmatch(r"\d\d?:\d\d:\d\d", match["start"]) for match in matches)
        and steps[len(steps) // 2] <= 2 * _MAX_FIRST_TIME
        and not any(map(LOG_ENTRY.match, texts))
        and sum(map(is_speech, texts)) * 2 > len(texts)
        and (is_conversation(texts) or sum(map(has_sentence_end, texts)) * 2 > len(texts))
    )


def _iter_turns(text: str, matches: list[re.Match[str]]) -> Iterator[Cue]:
    stops = [match.start() for match in matches[1:]] + [len(text)]
    for match, stop in zip(matches, stops, strict=True):
        start, speech = parse_time(match["start"]), text[match.end() : stop].rstrip()
        spelled_time = _SPELLED_TIME.match(speech)
        if spelled_time and parse_time(":".join(spelled_time.groups("0"))) == start:
            speech = speech[spelled_time.end() :]
        end = parse_time(match["end"]) if match["end"] else None
        # whisper.cpp writes two spaces after the times, and then a token's own space.
        yield Cue(speech.removeprefix(" "), match.groupdict().get("name"), start, end)
