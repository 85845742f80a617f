"""Find the deadline of an action in English text, and resolve it to a date."""

import calendar
import re
from datetime import date, timedelta

from subtopic.meetings.extraction.rules import COMMITMENT, REQUEST

_WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_MONTHS = """
    january february march april may june july august september october november december
""".split()  # noqa: SIM905
_COUNTS = """
    one two three four five six seven eight nine ten eleven twelve
""".split()  # noqa: SIM905
_ORDINALS = """
    first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth
    fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth
""".split()  # noqa: SIM905
_ORDINALS += [*(f"twenty-{word}" for word in _ORDINALS[:9]), "thirtieth", "thirty-first"]
_FRIDAY, _SUNDAY = 4, 6

_WEEKDAY = "|".join(_WEEKDAYS) + r"|(?:(?<=by\s)|(?<=due\s))(?:mon|tues?|wed|thu(?:rs?)?|fri)"
_MONTH = "|".join(_MONTHS) + "|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
_ORDINAL = r"\d\d?(?:st|nd|rd|th)|" + "|".join(reversed(_ORDINALS)).replace("-", "[- ]")
_DAY = rf"{_ORDINAL}|\d\d?"
_CLAUSE_END = r"(?=\s*(?:[^\w\s]|$|(?:at|and|so|if|then|please|to)\b))"
_PERIOD = "week|month|quarter|year|sprint"
_COUNT = r"\d{1,3}|an?|(?:a\ )?couple(?:\ of)?|(?:a\ )?few|" + "|".join(_COUNTS)
_HOUR = r"noon|midday|lunch(?:time)?|\d\d?(?::\d\d)?\s?[ap]\.?m|\d\d?:\d\d|\w+\so'clock"
_DEADLINE = re.compile(
    rf"""\b(?P<preposition>(?:by|before|until|till|due(?:\ on|\ by)?
      |no\ later\ than|ahead\ of)\ |(?:on|for)\ )?
    (?:(?:(?:the\ )?end\ of\ (?:the\ )?day|eod|close\ of\ \w+|first\ thing|{_HOUR}
      |later|early|sometime|end\ of(?=\ to)|(?:today|{_WEEKDAY})\ or)\ (?:on\ )?)?
    (?:
      (?:(?:{_WEEKDAY}),?\ )?(?:
        (?P<iso>\d{{4}}-\d\d-\d\d)
      | (?:(?P<month>{_MONTH})\.?\ (?:the\ )?(?P<day>{_DAY})
        | (?:the\ )?(?P<day_first>{_DAY})\ (?:of\ )?(?P<month_last>{_MONTH}))
        (?:,?\ (?P<year>20\d\d))?
      | the\ (?P<day_alone>(?(preposition)(?:{_ORDINAL})|\d\d?(?:st|nd|rd|th))){_CLAUSE_END}
      | (?(preposition)(?P<slashed>\d\d?/\d\d?(?:/(?:20)?\d\d)?)|(?!)))
    | (?P<weeks_on>a\ week\ (?:from|on)\ |next\ week,?\ (?:on\ )?|next\ |this\ (?:coming\ )?)?
      (?P<weekday>{_WEEKDAY})(?:\ (?:morning|afternoon|evening|night))?
      (?P<week_after>\ (?:of\ )?next\ week)?
    | (?P<overmorrow>the\ day\ after\ )?(?P<tomorrow>tomorrow)(?:\ (?:morning|afternoon|evening))?
    | (?P<within>(?:in|within|over(?=\ the\ next))\ (?:the\ (?:next|coming)\ |another\ )?)?
      (?:(?:one|\d)\ or\ )?(?:(?P<count>{_COUNT})\ |(?<=next\ )|(?<=another\ ))
      (?P<working>(?:working|business)\ )?(?P<span>day|week|fortnight|month)s?
      (?(within)(?:\ or\ (?:so|(?P<or_two>two)))?|\ from\ (?:now|today))
    | (?:(?:the\ )?end\ of\ (?:the\ |this\ )?|this\ |(?=next))(?P<next>next\ )?(?P<period>{_PERIOD})
    | (?P<eow>eow) | (?:over\ the|this|(?<=[ey]\ )the)\ (?P<weekend>weekend)
    | (?:the\ )?end\ of\ (?P<end_month>{_MONTH})
    | (?P<today>today|tonight|this\ (?:morning|afternoon|evening)|eod|close\ of\ (?:business|play)
      | (?:the\ )?end\ of\ (?:the\ )?day | (?(preposition)(?:{_HOUR})|(?!))
      | (?:right\ |straight\ )?after\ (?:lunch|(?:the\ |this\ )?(?:call|meeting|stand-?up)
        | this{_CLAUSE_END}))
    | (?:the\ |our\ )?next\ (?:(?-i:[A-Z]\w+)\ )?(?:meeting|call|time|stand-?up|sync)
    | asap | as\ soon\ as\ possible
    | (?<=by\ )(?:{_MONTH}|q[1-4]) | (?<=before\ )(?:the\ \w+|release|(?-i:[A-Z]\w+)){_CLAUSE_END}
    )\b(?!['’]s)""",
    re.IGNORECASE | re.VERBOSE,
)
_NON_DEADLINE_PREFIX = re.compile(
    r"\b(?:last|since|from|every|each|of|about|at the|away|off)\s$", re.IGNORECASE
)
_CONJUNCTION = re.compile(r"\b(?:but|so)\b", re.IGNORECASE)


def find_deadline(text: str) -> str | None:
    """Return the deadline in `text` as it was said, such as `by Thursday`."""
    text = " ".join(text.split())
    clause_start = _find_clause_start(text)
    matches = [
        match
        for match in _DEADLINE.finditer(text)
        if not _NON_DEADLINE_PREFIX.search(text, max(match.start() - 9, 0), match.start())
        and match.start() >= clause_start
    ]
    # In "book the room for Friday by tomorrow", Friday is not the deadline.
    return max(reversed(matches), key=_rank_preposition)[0] if matches else None


def remove_deadlines(text: str) -> str:
    """Return `text` without any phrase that could be a deadline."""
    return _DEADLINE.sub("", text)


def resolve_deadline(due: str | None, meeting_date: date | None) -> date | None:
    """Return the last day that `due` allows, if the words and `meeting_date` determine it."""
    match = _DEADLINE.search(due.lower()) if due else None
    if match is None:
        return None
    try:
        if match["iso"]:
            return date.fromisoformat(match["iso"])
        if match["year"]:
            return _resolve_calendar_date(match, date(int(match["year"]), 1, 1))
        return meeting_date and (
            _resolve_calendar_date(match, meeting_date)
            or _resolve_relative_date(match, meeting_date)
        )
    except ValueError, OverflowError:
        return None


def _find_clause_start(text: str) -> int:
    """Return where the commitment starts in a sentence such as "I'm busy today, but I'll …"."""
    cue = COMMITMENT.search(text) or REQUEST.search(text)
    if cue is None:
        return 0
    return max((match.end() for match in _CONJUNCTION.finditer(text, 0, cue.start())), default=0)


def _rank_preposition(match: re.Match[str]) -> int:
    preposition = (match["preposition"] or "").strip().lower()
    return {"for": 0, "until": 0, "till": 0, "on": 1, "": 1}.get(preposition, 2)


def _resolve_calendar_date(match: re.Match[str], meeting_date: date) -> date | None:
    if match["slashed"]:
        first, second, *year = map(int, match["slashed"].split("/"))
        month, day = sorted([first, second])
        # 3/4 may be March or April.
        if day <= len(_MONTHS) and day != month:
            return None
        return (
            date(2000 + year[0] % 100, month, day)
            if year
            else _find_next_date(meeting_date, month, day)
        )
    if name := match["month"] or match["month_last"]:
        month, day = (
            _find_name_index(_MONTHS, name) + 1,
            _parse_day_number(match["day"] or match["day_first"]),
        )
        return (
            date(int(match["year"]), month, day)
            if match["year"]
            else _find_next_date(meeting_date, month, day)
        )
    if match["day_alone"]:
        day = _parse_day_number(match["day_alone"])
        return _get_month_end(meeting_date, int(day < meeting_date.day)).replace(day=day)
    if match["end_month"]:
        return _get_month_end(
            meeting_date,
            (_find_name_index(_MONTHS, match["end_month"]) + 1 - meeting_date.month) % 12,
        )
    return None


def _resolve_relative_date(match: re.Match[str], meeting_date: date) -> date | None:
    monday = meeting_date - timedelta(meeting_date.weekday())
    if match["weekday"]:
        weekday, weeks_on = _find_name_index(_WEEKDAYS, match["weekday"]), match["weeks_on"] or ""
        if weeks_on.startswith("next") or match["week_after"]:
            return monday + timedelta(7 + weekday)
        days = (weekday - meeting_date.weekday()) % 7 or (0 if weeks_on == "this " else 7)
        return meeting_date + timedelta(days + 7 * weeks_on.startswith("a week"))
    if match["today"] or match["tomorrow"]:
        return meeting_date + timedelta(bool(match["tomorrow"]) + bool(match["overmorrow"]))
    if match["span"] and not (match["count"] or "").endswith("few"):
        return _add_duration(match, meeting_date)
    if match["weekend"]:
        return monday + timedelta(_SUNDAY)
    later = int(bool(match["next"]))
    if match["period"] == "week" or match["eow"]:
        return max(monday + timedelta(7 * later + _FRIDAY), meeting_date)
    months = {"month": 1, "quarter": 3, "year": 12}.get(match["period"])
    return (
        _get_month_end(meeting_date, -meeting_date.month % months + later * months)
        if months
        else None
    )


def _add_duration(match: re.Match[str], meeting_date: date) -> date:
    said = (match["count"] or "a").removeprefix("a ").removesuffix(" of")
    counts = {"a": 1, "an": 1, "couple": 2} | {word: n for n, word in enumerate(_COUNTS, 1)}
    count = 2 if match["or_two"] else counts.get(said) or int(said)
    if match["span"] == "month":
        end = _get_month_end(meeting_date, count)
        return end.replace(day=min(meeting_date.day, end.day))
    if match["working"] and match["span"] == "day":
        days = (meeting_date + timedelta(n) for n in range(1, 2 * count + 3))
        return [meeting_date, *(day for day in days if day.weekday() <= _FRIDAY)][count]
    return meeting_date + timedelta(count * {"day": 1, "week": 7, "fortnight": 14}[match["span"]])


def _find_next_date(meeting_date: date, month: int, day: int) -> date:
    """Return the next such date. One in the last 30 days is overdue, and not next year's."""
    since = meeting_date - timedelta(30)
    return date(since.year + ((month, day) < (since.month, since.day)), month, day)


def _get_month_end(day: date, months_later: int) -> date:
    year, month = divmod(12 * day.year + day.month - 1 + months_later, 12)
    return date(year, month + 1, calendar.monthrange(year, month + 1)[1])


def _find_name_index(names: list[str], start: str) -> int:
    return [name[:3] for name in names].index(start[:3])


def _parse_day_number(said: str) -> int:
    digits = said.rstrip("stndrh")
    return int(digits) if digits.isdigit() else _ORDINALS.index(said.replace(" ", "-")) + 1
