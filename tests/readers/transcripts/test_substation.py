"""ASS and SSA subtitles."""

import pytest

from subtopic.exceptions import InputError

HEADER = "[Script Info]\n\n[V4+ Styles]\nFormat: Name, Fontname\n\n[Events]\n"


def test_only_dialogue_is_read_once_in_order_of_time(read_units):
    events = [
        r"Dialogue: 0,0:00:05.00,0:00:06.00,A,Bo,0,0,0,,{\i1}Yes,{\i0}\Nif a <b> c.",
        "Dialogue: 0,0:00:01.50,0:00:04.00,A,Ann,0,0,0,,Ready?",
        "Dialogue: 1,0:00:01.50,0:00:04.00,A,Ann,0,0,0,,Ready?",
        "Comment: 0,0:00:02.00,0:00:03.00,A,,0,0,0,,check this",
        r"Dialogue: 0,0:00:02.00,0:00:03.00,A,,0,0,0,,{\an7\p1}m 0 0 l 9 9{\p0}",
    ]
    expected = [("Ann", 1.5, "Ready?"), ("Bo", 5, "Yes, if a <b> c.")]
    assert read_units(HEADER + "\n".join(events)) == expected


def test_the_format_line_orders_the_fields(read_units):
    events = "Format: Layer, Start, End, Style, Text\nDialogue: 0,0:00:01.00,0:00:02.00,A,Hi, all."
    assert read_units(HEADER + events) == [(None, 1, "Hi, all.")]


def test_a_truncated_event_is_reported(read_content):
    with pytest.raises(InputError, match="line 7 is damaged or truncated"):
        read_content(HEADER + "Dialogue: 0,0:00:01.00,0:0")
