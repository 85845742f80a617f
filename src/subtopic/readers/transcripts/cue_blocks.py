"""Parse the blocks of WebVTT, SubRip and SBV: an optional id, a timing line, and the text."""

import re
from dataclasses import replace

import numpy as np

from subtopic._utils.arrays import Floats
from subtopic.exceptions import InputError
from subtopic.readers.timestamps import TIME, parse_time, parse_times
from subtopic.readers.transcripts.cues import CueTable

# `TIME` in a form that is quicker to match. `_parse_cue_times` validates the matches.
_TIME = r"([0-9]++:[0-9][0-9:.,]*+)"
_ARROW_TIMING = rf"[ \t]*+{_TIME}[ \t]*+-->[ \t]*+{_TIME}[^\n]*+"
_SBV_TIMING = r"[ \t]*+([0-9:]{4,10}\.[0-9]{3}),([0-9:]{4,10}\.[0-9]{3}) *+(?=\n|\Z)"
_BROKEN_TIMING = re.compile(r"[\n\0][ \t]*-?\d+:[\d:.,]*[ \t]*--?>[^\n\0]*")
_TRUNCATED_BLOCK = re.compile(
    r"\S[ \t]*\n\n+(?:(?P<number>\d+)|[\da-f/-]{20,}|(?:[\da-f/-]+\n\d[\d:., -]*)|0\d:[\d:., -]*)\Z"
)
# A block whose second line is a timing line is a cue, whatever its id.
_COMMENT = re.compile(r"\n\n(?:NOTE(?=\s)|STYLE(?=\n)|REGION(?=\n))[^\n]*+(?:\n(?!.*-->)[^\n]++)*+")
_SEGMENT_HEADER = re.compile(r"\n(WEBVTT(?=\s)[^\n]*+(?:\n(?!.*-->)[^\n]++)*+)")
_MPEG_TICKS_PER_SECOND = 90_000


def has_timing(text: str) -> bool:
    """Whether `text` has a timing line."""
    return re.search(f"\n{_get_timing_pattern(text)}", f"\n{text}") is not None


def parse_cue_blocks(text: str) -> tuple[CueTable, list[str]]:
    """Return the cues of `text` in the file's order, and the lines of text above the first."""
    text = text.lstrip()
    if not text.startswith("WEBVTT"):
        cues, header = _split_blocks(text, is_webvtt=False)
        preamble = header.strip().split("\n")
    else:
        _, *parts = _SEGMENT_HEADER.split("\n" + _COMMENT.sub("\n", text))
        if len(parts) > 2:
            return _join_segments(parts[::2], parts[1::2]), []
        cues, header = _split_blocks(parts[1] if parts else "", is_webvtt=True)
        if not header.strip():
            return cues, []
        preamble = header.strip().split("\n")
    if not len(cues):
        raise InputError("there are no cues, which start with a line like 00:01.000 --> 00:04.000")
    return cues, preamble


def _get_timing_pattern(text: str) -> str:
    return _ARROW_TIMING if "-->" in text else _SBV_TIMING


def _split_blocks(text: str, is_webvtt: bool) -> tuple[CueTable, str]:
    timing = _get_timing_pattern(text)
    text = f"\n\n{text}"
    # Outside WebVTT, an id is one token with a digit. Any other line is text.
    cue_id = r"(?![^\n]*-->)[^\n]++\n" if is_webvtt else r"[^\s\d]*+\d\S*+[ \t]*+\n"
    first_cue = re.search(rf"\n([ \t]*\d+\s+\n?(?<=\n))?{timing}", text)
    # Where cues are numbered, the blank lines around a number may be missing or doubled.
    number = r"[ \t]*+[0-9]++[ \t]*+\n" if first_cue and first_cue[1] else "(?!)"
    pattern = rf"\n(?:[ \t]*+\n(?:{number}\n*+|{cue_id}|)|{number}|){timing}"
    header, *fields = re.split(pattern, text)
    starts, ends, bodies = fields[::3], fields[1::3], fields[2::3]
    content = "\0".join([header, *bodies])
    if "->" in content and (broken := _BROKEN_TIMING.search(content)):
        raise InputError(f"the file is damaged or truncated at {broken[0][1:].strip()[:60]!r}")
    if bodies and _is_truncated(text, starts[-1], ends[-1], bodies[-1]):
        raise InputError("the file is truncated in its last cue")
    times = _parse_cue_times(starts), _parse_cue_times(ends)
    return CueTable.from_columns(bodies, None, *times), header


def _is_truncated(text: str, start: str, end: str, body: str) -> bool:
    """Whether `text` stops inside the last cue's timing line, or in a further cue's id or times."""
    if not body:
        return len(end) < len(start)
    block = _TRUNCATED_BLOCK.search(body.rstrip()[-100:])
    if block is None or block["number"] is None:
        return block is not None
    # Any number but the next id is text.
    timing_offset = text.rfind(start, 0, len(text) - len(body) - len(end))
    last_id = text[max(timing_offset - 20, 0) : timing_offset].split()[-1:]
    return last_id == [str(int(block["number"]) - 1)]


def _parse_cue_times(times: list[str]) -> Floats:
    if times and re.search(r":\d[:.]", times[0]):
        # Older Teams files pad no field, so `0:0:19.10` is 19 seconds and 10 milliseconds.
        fields = (time.partition(".") for time in times)
        times = [f"{whole}.{milliseconds:0>3}" for whole, _, milliseconds in fields]
    try:
        return parse_times(times)
    except ValueError:
        invalid = next(time for time in times if not re.fullmatch(TIME, time))
        raise InputError(f"the file is damaged or truncated at {invalid[:60]!r}") from None


def _join_segments(headers: list[str], bodies: list[str]) -> CueTable:
    """Join the segments of an HLS stream. A cue that spans two of them is listed in both."""
    offsets = [_parse_timestamp_map(header) for header in headers]
    origin = next((offset for offset in offsets if offset is not None), 0)
    rows: list[list[str | float]] = []
    previous: dict[str, list[str | float]] = {}
    for offset, body in zip(offsets, bodies, strict=True):
        cues, header = _split_blocks(body, is_webvtt=True)
        shift = 0 if offset is None else offset - origin
        cues = replace(cues, starts=cues.starts + shift, ends=cues.ends + shift)
        current = {}
        rows.append([header, np.nan, np.nan])
        for text, start, end in zip(cues.texts, cues.starts, cues.ends, strict=True):
            row = previous.get(text.strip())
            if row and row[1] <= start <= row[2]:
                row[2] = max(row[2], end)
            else:
                rows.append(row := [text, start, end])
            current[text.strip()] = row
        previous = current
    texts, starts, ends = zip(*rows, strict=True)
    joined = CueTable.from_columns(list(map(str, texts)), None, starts, ends)
    return joined.select_rows(np.array([bool(text.strip()) for text in joined.texts]))


def _parse_timestamp_map(header: str) -> float | None:
    """Return the seconds that a segment's `X-TIMESTAMP-MAP` adds to its times (RFC 8216, 3.5)."""
    ticks, local = re.search(r"MPEGTS:(\d{1,15})", header), re.search(f"LOCAL:({TIME})", header)
    if not (ticks and local):
        return None
    return int(ticks[1]) / _MPEG_TICKS_PER_SECOND - parse_time(local[1])
