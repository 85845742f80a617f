"""Zoom's saved chat."""

import pytest


@pytest.mark.parametrize(
    ("layout", "start"),
    [
        ("00:{time} From {name} to Everyone:\n\t{text}\n", 0),
        ("23:{time} From  {name}  To  Cy(Direct Message):\n\t{text}\n", 0),
        ("09:{time}\t From {name} : {text}\n", 0),
        ("2025-03-04 09:{time} From {name} to Everyone:\n\t{text}\n\n", 0),
        ("09:{time} Von {name} an Alle:\n\t{text}\n", 0),
        ("00:{time}\t{name}:\t{text}\n", 609),
    ],
)
def test_layouts(read_units, layout, start):
    chat = layout.format(time="10:09", name="Ann Lee", text="hiya")
    chat += layout.format(time="11:09", name="bo's iPad", text="https://example.org")
    assert read_units(chat) == [
        ("Ann Lee", start, "hiya"),
        ("bo's iPad", start + 60, "https://example.org"),
    ]


def test_reactions_and_reply_excerpts_are_removed(read_units):
    chat = (
        "11:59:02 AM From ACME: Ann to Everyone:\n\tplease send the plan\n"
        '11:59:11 AM From Bo To Everyone:\n\tReacted to "please send..." with 👍\n'
        '12:00:02 PM From Minh To to Everyone:\n\tReplying to "please send..."\n\tI will.\n'
    )
    assert read_units(chat) == [
        ("ACME: Ann", 0, "please send the plan"),
        ("Minh To", 60, "I will."),
    ]
