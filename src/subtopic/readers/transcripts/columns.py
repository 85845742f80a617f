"""Find the role of each named column, in a table or in JSON, and parse the columns to cues."""

import datetime
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, NoReturn
from unicodedata import normalize

import numpy as np

from subtopic._utils.arrays import Floats
from subtopic.exceptions import InputError
from subtopic.readers.timestamps import (
    DATETIME,
    TIME,
    TIME_OF_DAY,
    TIMECODE,
    find_date,
    get_utc_date,
    normalize_datetime,
    parse_aligned_times,
    parse_datetimes,
    parse_time,
)
from subtopic.readers.transcripts.caption_markup import parse_caption_markup
from subtopic.readers.transcripts.cues import CueTable
from subtopic.readers.transcripts.ordering import (
    concatenate_recordings,
    resolve_order,
    unwrap_clock_times,
)
from subtopic.readers.transcripts.speech import split_message_lines

# The names for each role, best first, in lower case and without spaces, punctuation or a unit.
COLUMN_NAMES = {
    "text": "text transcript transcription utterance speech dialogue sentence message content "
    "caption subtitle body transcripttext captiontext subtitletext messagetext punctuatedword word",
    "speaker": "speakername speaker speakerlabel speakerid spkr spk participant name who sender "
    "sendername author username user person character actor talker creator role",
    "start": "starttime start begintime begin starttimestamp starttimecode sttime timein tcin "
    "timecodein intime inpoint onset tmin timestamp timecode time datetime createdat "
    "createddate createddatetime",
    "end": "endtime end endtimestamp endtimecode stoptime stop entime timeout tcout timecodeout "
    "outtime outpoint tmax finish",
    "duration": "duration dur",
    "date": "date",
    "recording": "recording recordingid file filename fileid episode episodeid meeting meetingid "
    "session sessionid conversationid callid videoid",
}
# The speakers in a conversation with a language model, which is written and not spoken.
CHAT_ROLES = ("system", "user", "assistant", "human", "ai", "tool")
# These names have other meanings too, so they count only if the first value is a time.
_AMBIGUOUS_NAMES = {"start": ("in", "from", "offset", "date", "ts"), "end": ("out", "to", "offset")}
_UNIT = re.compile(
    r"(?:[\W_]+(?:in\W)?(?:ms|millis\w*|s|secs?|seconds|h+:mm:ss)\W*"
    r"|(?<=[a-z])(?-i:Ms|Millis\w*|Seconds))$",
    re.IGNORECASE,
)
_MILLISECONDS = re.compile(r"(?:[\W_]ms|(?-i:Ms)|millis\w*)\W*$", re.IGNORECASE)
_NUMBER = re.compile(r"(-?(?:\d*[.,])?\d+(?:[eE][-+]?\d+)?) ?s?")
_TIME = re.compile(rf"[\[(]?({TIMECODE}|{TIME})[\])]?")
_ISO_DURATION = re.compile(
    r"(?:PT|(?=\d+ ?[hm]))(?:(\d+) ?H ?)?(?:(\d+) ?M ?)?(?:(\d+(?:\.\d+)?) ?S)?", re.IGNORECASE
)
_TIME_RANGE = re.compile(rf"({TIME}) ?(?:-->|[-–]) ?({TIME})")
_DATETIME = re.compile(rf"{DATETIME}(?:Z| ?UTC|(?P<zone>[-+]\d\d):?(?P<zone_minutes>\d\d))?")
# In characters per unit of time. Speech has about 15 per second.
_MIN_SPEECH_RATE, _MAX_SPEECH_RATE = 0.05, 800
# A larger number of seconds is a Unix time.
_MIN_UNIX_TIME = 10**8
_MAX_OFFSET = 1e18

type Column = Sequence[Any]


class ParsedColumns(NamedTuple):
    """One cue for each row, and what the time columns tell.

    Attributes:
        time_unit: The seconds in one unit of the file's numeric times.
        is_chat: The rows are written messages: they have calendar times, or no times.
    """

    cues: CueTable
    time_unit: float = 1
    date: datetime.date | None = None
    is_chat: bool = False


def find_columns(header: Sequence[str], first_row: Column = ()) -> dict[str, int]:
    """Return the index of the column for each role, or nothing if there is no text column."""
    names = [re.sub(r"[\W_]", "", _UNIT.sub("", name.strip()[:60])).lower() for name in header]
    columns = {}
    for role, known in COLUMN_NAMES.items():
        if name := next((name for name in known.split() if name in names), None):
            columns[role] = names.index(name)
    values = dict(zip(names, map(format_cell, first_row), strict=False))
    for role, ambiguous in _AMBIGUOUS_NAMES.items():
        indexes = (names.index(name) for name in ambiguous if is_time(values.get(name, "")))
        taken = columns.get("start")
        if role not in columns and (unused := [index for index in indexes if index != taken]):
            columns[role] = unused[0]
    if "from" in values and not is_time(values["from"]):
        columns.setdefault("speaker", names.index("from"))
    if "start" not in columns:
        columns = {role: columns[role] for role in ("text", "speaker") if role in columns}
    return columns if "text" in columns else {}


def parse_columns(
    columns: Mapping[str, Column], start_name: str = "", time_unit: float | None = None
) -> ParsedColumns:
    """Parse `columns`, which are keyed by role. The times may have any one of the usual forms.

    Args:
        columns: The texts, which are strings, and the values of any other roles.
        start_name: The name of the start column, which may give its unit.
        time_unit: The seconds in one unit of a numeric time. By default it is inferred.
    """
    cues = CueTable.from_columns(columns["text"], parse_speakers(columns.get("speaker", [None])))
    columns = _normalize_time_columns(columns)
    first = _get_first_start(columns)
    dates = [date for date in dict.fromkeys(map(format_cell, columns.get("date", ()))) if date]
    date = find_date(" ".join(dates[:1]))
    if not first and "end" not in columns:
        return ParsedColumns(cues, date=date, is_chat=True)
    is_time_of_day = ":" in first and re.fullmatch(TIME_OF_DAY, first) is not None
    is_time_of_day &= len(dates) > 1 or not _TIME.fullmatch(first)
    if is_time_of_day or _DATETIME.fullmatch(first):
        return _parse_calendar_times(cues, columns, is_time_of_day)

    missing = [None] * len(cues)
    cues.starts, cues.ends = (parse_offsets(columns.get(r, missing)) for r in ("start", "end"))
    if "duration" in columns and np.isnan(cues.ends).all():
        cues.ends = cues.starts + parse_offsets(columns["duration"])
    if not first:
        cues.starts = np.append(0, cues.ends)[:-1]
    if _TIME.fullmatch(first):
        has_hours = len(re.findall("[:;]", first)) > 1
        return ParsedColumns(
            _separate_recordings(unwrap_clock_times(cues, has_hours), columns), date=date
        )
    origin = float(np.fmin.reduce(cues.starts, initial=np.nan))
    if time_unit is None and _MIN_UNIX_TIME < origin < _MIN_UNIX_TIME * 10**5:
        time_unit = 0.001 if origin > _MIN_UNIX_TIME * 1000 else 1
        cues.starts, cues.ends = (
            (cues.starts - origin) * time_unit,
            (cues.ends - origin) * time_unit,
        )
        return ParsedColumns(cues, time_unit, get_utc_date(origin * time_unit), is_chat=True)
    if _ISO_DURATION.fullmatch(first):
        time_unit = 1
    time_unit = time_unit or _infer_time_unit(cues, start_name)
    cues.starts, cues.ends = cues.starts * time_unit, cues.ends * time_unit
    return ParsedColumns(_separate_recordings(cues, columns), time_unit, date)


def extract_speech(rows: ParsedColumns) -> CueTable:
    """Put the rows in order, and interpret their texts as messages, whole turns or captions."""
    cues = resolve_order(rows.cues, is_chat=rows.is_chat)
    if np.isnan(cues.ends).all():
        if rows.is_chat or all(speaker in CHAT_ROLES for speaker in cues.speakers):
            return split_message_lines(cues)
        cues = replace(cues, starts_turn=np.ones(len(cues), bool))
    return parse_caption_markup(cues, requires_end_tags=True)


def parse_speakers(values: Column) -> list[str | None]:
    """Return the name in each of `values`, or None."""
    if not set(map(type, values)).isdisjoint([dict, list]):
        values = list(map(format_cell, values))
    names = {value: normalize("NFC", format_cell(value)) or None for value in set(values)}
    return list(map(names.__getitem__, values))


def parse_offsets(values: Column) -> Floats:
    """Return the number or the seconds in each of `values`, or NaN where it is empty."""
    try:
        offsets = np.fromiter(map(float, values), np.float64, len(values))
    except TypeError, ValueError, OverflowError:
        if set(map(type, values)) == {str} and (seconds := parse_aligned_times(values)) is not None:
            return seconds
        offsets = np.array(list(map(_parse_offset, values)), np.float64)
    if (is_too_large := np.abs(offsets) > _MAX_OFFSET).any():
        _reject_time(format_cell(values[int(is_too_large.argmax())]))
    return offsets


def format_cell(value: object) -> str:
    """Return a JSON value as a table would hold it. A speaker may be an object with a name."""
    if isinstance(value, dict):
        keys = ("name", "display_name", "displayName", "username", "role", "id")
        # Microsoft Graph nests the sender.
        value = value["user"] if isinstance(value.get("user"), dict) else value
        value = next((value[key] for key in keys if value.get(key) is not None), value or None)
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # NaN is the only value that differs from itself.
    return "" if value is None or value != value else str(value).strip()


def is_time(cell: str) -> bool:
    """Whether `cell` is a number, a time, or a date with a time."""
    cell = normalize_datetime(normalize("NFKC", cell[:60]))
    return any(pattern.fullmatch(cell) for pattern in (_NUMBER, _TIME, _DATETIME))


def _separate_recordings(cues: CueTable, columns: Mapping[str, Column]) -> CueTable:
    if "recording" not in columns:
        return cues
    return concatenate_recordings(cues, list(map(format_cell, columns["recording"])))


def _get_first_start(columns: Mapping[str, Column]) -> str:
    return next(filter(None, map(format_cell, columns.get("start", ()))), "")


def _normalize_time_columns(columns: Mapping[str, Column]) -> Mapping[str, Column]:
    """Split ranges such as `0:04 - 0:08` into two columns, and write month names as numbers."""
    first, normalized = _get_first_start(columns), dict(columns)
    if _TIME_RANGE.fullmatch(first):
        cells = map(format_cell, columns["start"])
        ranges = [m.groups() if (m := _TIME_RANGE.fullmatch(c)) else (c, "") for c in cells]
        normalized["start"], normalized["end"] = zip(*ranges, strict=True)
    elif normalize_datetime(first) != first:
        for role in columns.keys() & {"start", "end"}:
            normalized[role] = [normalize_datetime(format_cell(cell)) for cell in columns[role]]
    return normalized


def _parse_offset(value: object) -> float:
    if isinstance(value, dict) and value.keys() <= {"seconds", "nanos"}:
        # A Protocol Buffers duration, which omits a field that is zero.
        seconds, nanoseconds = (_parse_offset(value.get(key, 0)) for key in ("seconds", "nanos"))
        return seconds + nanoseconds / 1e9
    if not (cell := format_cell(value)):
        return np.nan
    if number := _NUMBER.fullmatch(cell):
        return float(number[1].replace(",", "."))
    if duration := _ISO_DURATION.fullmatch(cell):
        return parse_time(":".join(duration.groups("0")))
    return parse_time((_TIME.fullmatch(cell) or _reject_time(cell))[1])


def _parse_calendar_times(
    cues: CueTable, columns: Mapping[str, Column], is_time_of_day: bool
) -> ParsedColumns:
    """Parse dates with times, or times of day with an optional column of dates."""
    missing = [""] * len(cues)
    cells = [format_cell(cell) for role in ("start", "end") for cell in columns.get(role, missing)]
    dates = list(map(format_cell, columns.get("date", missing)))
    is_undated = is_time_of_day and not any(dates)
    if is_time_of_day:
        # A spreadsheet may give a date only where it changes.
        day = next(filter(None, dates), "2000-01-01")
        dates = [day := date or day for date in dates]
        cells = [cell and f"{date} {cell}" for date, cell in zip(dates * 2, cells, strict=True)]
    matches = [_DATETIME.fullmatch(cell) or _reject_time(cell) for cell in cells if cell]
    seconds, date = parse_datetimes(matches)
    seconds -= [_parse_utc_offset(match) for match in matches]
    times = np.full(len(cells), np.nan)
    times[np.array(cells, object).astype(bool)] = seconds - seconds.min()
    cues.starts, cues.ends = times.reshape(2, -1)
    if is_undated:
        return ParsedColumns(unwrap_clock_times(cues, is_clock=True), is_chat=True)
    return ParsedColumns(cues, date=date, is_chat=True)


def _parse_utc_offset(match: re.Match[str]) -> float:
    if not match["zone"]:
        return 0
    return int(match["zone"]) * 3600 + int(match["zone"][0] + match["zone_minutes"]) * 60


def _infer_time_unit(cues: CueTable, start_name: str) -> float:
    """Tell seconds from milliseconds, by the column's name or else by the speech rate."""
    if _MILLISECONDS.search(start_name):
        return 0.001
    times = np.concatenate([cues.starts, cues.ends])
    times = times[np.isfinite(times)]
    span, character_count = np.ptp(times) if len(times) else 0, sum(map(len, cues.texts.tolist()))
    if span and character_count / span > _MAX_SPEECH_RATE and len(times) > 4:
        raise InputError(f"the times in {start_name!r} are too close together to be seconds")
    durations = cues.ends - cues.starts
    duration = durations[np.isfinite(durations)].sum()
    is_slow = character_count < _MIN_SPEECH_RATE * (duration or span)
    is_plausible = duration or (times == times.round()).all()
    return 0.001 if is_slow and is_plausible and not _UNIT.search(start_name) else 1


def _reject_time(cell: str) -> NoReturn:
    raise InputError(f"{cell[:60]!r} is not a time, such as 64.2 or 00:01:04.200")
