"""Parse times and dates, as transcripts write them."""

import datetime
import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from subtopic._utils.arrays import Floats
from subtopic.exceptions import InputError

# Matches `1:02`, `01:02:03` and `01:02:03,450`.
TIME = r"\d{1,4}(?::[0-5]?\d){1,2}(?:[.,]\d{1,9})?"
# Matches a video editor's `01:02:03:12`, whose last field counts frames.
TIMECODE = r"\d\d(?:[:;]\d\d){3}"
_AM = r"[aA]\.?\s?[mM]\.?|vorm\.|π\.μ\.|ÖÖ|午前|오전|上午|早上|清晨|凌晨|半夜"
_PM = r"[pP]\.?\s?[mM]\.?|nachm\.|μ\.μ\.|ÖS|午後|오후|下午|中午|傍晚|晚上"
# These match `9:58 AM`, `3/4/25` and `3/4/25, 9:58 AM`, in the conventions of many locales.
TIME_OF_DAY = (
    rf"(?:(?P<leading_meridiem>{_AM}|{_PM})\s?)?"
    rf"(?P<time>\d\d?[:.]\d\d(?:[:.]\d\d(?:\.\d{{1,9}})?)?)(?:\s?(?P<meridiem>{_AM}|{_PM}))?"
)
NUMERIC_DATE = r"(?P<date>\d{1,4}[./-] ?\d\d?[./-] ?\d{1,4})\.?"
DATETIME = rf"{NUMERIC_DATE},?(?: (?:at|à|às|um|om|klo|kl\.))?[ T]{TIME_OF_DAY}"
SECONDS_PER_DAY = 24 * 3600
MAX_TIME = 1e10

_FRAMES_PER_SECOND = 30
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = rf"(?P<month>{'|'.join(_MONTHS)})[a-z]*\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
# Ambiguous forms such as 3/4/2025 are excluded.
_DATES = [
    rf"\b{_MONTH} {_DAY},? {_YEAR}\b",
    rf"\b{_DAY} {_MONTH},? {_YEAR}\b",
    rf"(?<!\d){_YEAR}([-/]?)(?P<month>\d\d)\2(?P<day>\d\d)(?!\d)",
]
_SPELLED_DATETIME = re.compile(
    r"(?P<date>(?=.{0,20}[A-Za-z]{3}).{6,30}\d{4}),?(?: at)? (?P<time>\d\d?:\d\d.{0,20})"
)


def parse_time(time: str) -> float:
    """Return the seconds in a `time` that matches `TIME` or `TIMECODE`."""
    fields = time.replace(",", ".").replace(";", ":").split(":")
    total = 0.0
    for field in fields[:3]:
        total = total * 60 + float(field)
    return total + min(int(fields[3]) / _FRAMES_PER_SECOND, 1) if len(fields) > 3 else total


def parse_times(times: Sequence[str]) -> Floats:
    """Return the seconds in each of `times`, which match `TIME`."""
    seconds = parse_aligned_times(times)
    return np.array(list(map(parse_time, times))) if seconds is None else seconds


def parse_aligned_times(times: Sequence[str]) -> Floats | None:
    """Parse `times` as one matrix of digits. Return None unless all have one layout of `TIME`."""
    width = max(map(len, times), default=0)
    if not (0 < width <= 20 and re.fullmatch(TIME, times[0])):
        return None
    characters = "".join(times)
    if len(characters) < width * len(times):
        characters = "".join([time.rjust(width, "0") for time in times])
    codes = np.frombuffer(characters.encode("ascii", "replace"), np.uint8).reshape(-1, width)
    digits = codes - ord("0")
    is_digit = digits[0] < 10
    if digits[:, is_digit].max(initial=0) > 9 or (codes[:, ~is_digit] != codes[0, ~is_digit]).any():
        return None
    zero = re.sub(r"\d", "0", characters[:width])
    weights = [parse_time(f"{zero[:i]}1{zero[i + 1 :]}") for i in np.flatnonzero(is_digit)]
    seconds: Floats = digits[:, is_digit] @ np.array(weights)
    return seconds


def find_date(text: str) -> datetime.date | None:
    """Return an unambiguous date in `text`, if it has one."""
    for pattern in _DATES:
        for match in re.finditer(pattern, text, re.IGNORECASE):
            month = match["month"].lower()
            with suppress(ValueError):
                number = _MONTHS.index(month) + 1 if month in _MONTHS else int(month)
                return datetime.date(int(match["year"]), number, int(match["day"]))
    return None


def normalize_datetime(text: str) -> str:
    """Rewrite `Tuesday, March 4, 2025 at 9:58 AM` to match `DATETIME`. Other text is unchanged."""
    match = _SPELLED_DATETIME.fullmatch(text)
    date = match and find_date(match["date"])
    return f"{date} {match['time']}" if match and date else text


def get_utc_date(unix_time: float) -> datetime.date:
    """Return the date of `unix_time` in UTC."""
    return datetime.date(1970, 1, 1) + datetime.timedelta(seconds=unix_time)


def parse_time_of_day(match: re.Match[str]) -> float:
    """Return the seconds since midnight in a match of `TIME_OF_DAY`."""
    hours, minutes, *rest = re.split("[:.]", match["time"], maxsplit=2)
    hour = int(hours)
    if meridiem := match["meridiem"] or match["leading_meridiem"]:
        hour = hour % 12 + 12 * bool(re.fullmatch(_PM, meridiem))
    return hour * 3600 + int(minutes) * 60 + (parse_time(rest[0]) if rest else 0)


def parse_datetimes(matches: Sequence[re.Match[str]]) -> tuple[Floats, datetime.date | None]:
    """Return the seconds from the earliest of `matches` of `DATETIME` to each, and its date.

    If the order of day and month is ambiguous, the one with the shortest time span gives the
    seconds, and the date is None.
    """
    date_texts = list(dict.fromkeys(match["date"] for match in matches))
    first = date_texts[0]
    # No locale that separates with dots puts the month first.
    orders = ["ymd"] if first[:4].isdigit() else ["dmy"] if "." in first else ["dmy", "mdy"]
    candidates = set()
    for order in orders:
        with suppress(ValueError):
            candidates.add(tuple(_parse_numeric_date(text, order) for text in date_texts))
    if not candidates:
        raise InputError(f"the dates from {first} on have no consistent order of day and month")
    dates = min(sorted(candidates), key=lambda dates: max(dates) - min(dates))
    days = dict(zip(date_texts, map(datetime.date.toordinal, dates), strict=True))
    times = np.array([days[m["date"]] * SECONDS_PER_DAY + parse_time_of_day(m) for m in matches])
    return times - times.min(), min(dates) if len(candidates) == 1 else None


def _parse_numeric_date(text: str, order: str) -> datetime.date:
    fields = dict(zip(order, map(int, re.findall(r"\d+", text)), strict=True))
    return datetime.date(fields["y"] + 2000 * (fields["y"] < 100), fields["m"], fields["d"])
