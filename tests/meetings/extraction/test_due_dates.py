from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from subtopic.meetings.extraction.due_dates import find_deadline, resolve_deadline

TUESDAY = date(2025, 3, 4)


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("by Thursday", "2025-03-06"),
        ("by Thu", "2025-03-06"),
        ("on Monday", "2025-03-10"),
        ("by Tuesday", "2025-03-11"),
        ("this Tuesday", "2025-03-04"),
        ("by next Friday", "2025-03-14"),
        ("Wednesday next week", "2025-03-12"),
        ("a week from Friday", "2025-03-14"),
        ("by close of play Wednesday", "2025-03-05"),
        ("by 5pm on Friday", "2025-03-07"),
        ("today", "2025-03-04"),
        ("later today", "2025-03-04"),
        ("by end of today", "2025-03-04"),
        ("today or tomorrow", "2025-03-05"),
        ("later this week", "2025-03-07"),
        ("till Monday", "2025-03-10"),
        ("in the next day or two", "2025-03-06"),
        ("in the next week or so", "2025-03-11"),
        ("two weeks from now", "2025-03-18"),
        ("in a couple of weeks", "2025-03-18"),
        ("in the next few days", None),
        ("by EOD", "2025-03-04"),
        ("right after this", "2025-03-04"),
        ("by noon", "2025-03-04"),
        ("first thing tomorrow", "2025-03-05"),
        ("the day after tomorrow", "2025-03-06"),
        ("by the end of the week", "2025-03-07"),
        ("next week", "2025-03-14"),
        ("by the end of next month", "2025-04-30"),
        ("this quarter", "2025-03-31"),
        ("by the end of May", "2025-05-31"),
        ("over the weekend", "2025-03-09"),
        ("in two weeks", "2025-03-18"),
        ("within 5 working days", "2025-03-11"),
        ("in a month", "2025-04-04"),
        ("by March 12", "2025-03-12"),
        ("by Friday, March 21st", "2025-03-21"),
        ("by the twenty-first of April", "2025-04-21"),
        ("by 10 January", "2026-01-10"),
        ("by June 1, 2027", "2027-06-01"),
        ("by the 2nd", "2025-04-02"),
        ("due 2025-05-01", "2025-05-01"),
        ("by 25/3", "2025-03-25"),
        ("by 3/4", None),
        ("by February 30", None),
        ("before the next meeting", None),
        ("by the end of the sprint", None),
    ],
)
def test_a_deadline_is_kept_as_said_and_resolved(said, expected):
    assert find_deadline(f"I'll send the report {said}.") == said
    assert resolve_deadline(said, TUESDAY) == (expected and date.fromisoformat(expected))


@pytest.mark.parametrize(
    "text",
    [
        "I'll fix what broke last Friday.",
        "I'll send Monday's slides.",
        "I'll take the second ticket.",
        "I'll take the first.",
        "I had no time this week, so I will follow up.",
        "I may look at the logs from Tuesday.",
        "I'll move 3/4 of the data.",
    ],
)
def test_other_mentions_of_days_are_no_deadline(text):
    assert find_deadline(text) is None


def test_deadline_preposition_takes_precedence():
    assert find_deadline("By tomorrow I'll book the room for Friday.") == "By tomorrow"


def test_without_the_meetings_date_only_a_full_date_resolves():
    assert resolve_deadline("by Thursday", None) is None
    assert resolve_deadline("2025-05-01", None) == date(2025, 5, 1)
    assert resolve_deadline("by June 1, 2027", None) == date(2027, 6, 1)


@given(st.dates(date(1990, 1, 1), date(2100, 1, 1)))
def test_a_weekday_falls_within_the_next_seven_days(meeting):
    day = resolve_deadline("by Friday", meeting)
    assert day.strftime("%A") == "Friday"
    assert 1 <= (day - meeting).days <= 7
