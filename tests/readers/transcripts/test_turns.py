"""Turns that start with a time."""

import datetime

import pytest


@pytest.mark.parametrize("layout", ["{0}\n{1}\n", "[{0}.000 --> 9:00.000]  {1}\n", "{0} {1}\n"])
def test_layouts_with_times_alone(read_units, layout):
    text = layout.format("0:04", "We start here.") + layout.format("1:05", "We end here.")
    assert read_units(text) == [(None, 4, "We start here."), (None, 65, "We end here.")]


def test_otter_header_is_not_speech(read_content):
    document = read_content(
        "Budget call\nTue, Mar 04, 2025 9:58AM • 2:44\n\nSUMMARY KEYWORDS\nbudget, rain\n\n"
        "SPEAKERS\nAnn, Bo\n\nAnn  00:04\nHello.\n\n00:09\nHm.\n\nAnn  00:12\nBye.\n"
    )
    assert (document.text, document.speakers) == ("Hello.\nHm.\nBye.", ("Ann", None, "Ann"))
    assert document.date == datetime.date(2025, 3, 4)


def test_zoom_captions_pass_midnight(read_units):
    assert read_units("[Ann] 23:59:50\nLate.\n\n[Bo] 00:00:10\nEarly.\n") == [
        ("Ann", 0, "Late."),
        ("Bo", 20, "Early."),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "[4.00s -> 6.00s] We start.\n[3665.00s -> 3666.00s] We end.",
        "00;00;04;00 - 00;00;06;00\nWe start.\n\n01;01;05;00 - 01;01;06;00\nWe end.",
        "0:04\n4 seconds\nWe start.\n1:01:05\n1 hour, 1 minute, 5 seconds\nWe end.",
        "Planung\n4. März 2025, 09:58\n1 Std. 2 Min.\n\n0:04\nWe start.\n\n1:01:05\nWe end.",
    ],
)
def test_other_ways_to_write_a_time(read_units, text):
    assert read_units(text) == [(None, 4, "We start."), (None, 3665, "We end.")]


def test_a_spoken_length_of_time_is_kept(read_content):
    assert read_content("0:04\n5 seconds\nat most.\n0:09\nThen stop.").text.startswith(
        "5 seconds at"
    )


def test_a_meeting_may_start_after_some_minutes(read_units):
    text = "Ann\n3:04\nHi.\n\nBo\n3:09\nHello.\n\nAnn\n3:12\nReady?\n\nBo\n3:15\nYes."
    assert read_units(text)[:2] == [("Ann", 184, "Hi."), ("Bo", 189, "Hello.")]


@pytest.mark.parametrize("line_count", [1, 40])
def test_a_summary_above_the_turns_is_kept(read_content, line_count):
    summary = "Decisions\n" + "- Sell the warehouse\n" * line_count
    document = read_content(f"{summary}\nAnn  0:04\nHi.\n\nBo  0:10\nYes.\n\nAnn  0:20\nBye.\n")
    assert (document.text, document.speakers[-1]) == (f"{summary}Hi.\nYes.\nBye.", "Ann")


@pytest.mark.parametrize(
    "text",
    [
        "Night plan\n\n00:30 Check the boiler\n02:00 Walk the wing\n04:00 Unlock the kitchen\n",
        "00:00 Doors open.\n00:15 Welcome.\n00:45 First talk.\n",
        "09:00:00 Doors open.\n09:30:00 We eat.\n11:00:00 We leave.\n",
        "13:00:10 INFO The server started.\n13:00:12 INFO The disk is full.\n",
    ],
)
def test_schedules_and_logs_keep_their_times(read_content, text):
    assert read_content(text).text == text


@pytest.mark.parametrize("separator", [" ", "\n"])
def test_zoom_captions_without_names(read_units, separator):
    text = f"13:00:10{separator}We leave at dawn.\n13:00:15{separator}Pack tonight.\n"
    assert read_units(text) == [(None, 0, "We leave at dawn."), (None, 5, "Pack tonight.")]


def test_whisper_cpp_console(read_content):
    texts = [" One. [SPEAKER_TURN]", " Two", " more. [SPEAKER_TURN]"]
    lines = (f"[00:00:0{i}.000 --> 00:00:0{i}.900]  {text}\n" for i, text in enumerate(texts))
    assert read_content("".join(lines)).text == "One.\nTwo more."


def test_speech_about_a_transcription_is_not_a_notice(read_content):
    text = "Ann  0:04\nthen we started transcription\n\nAnn  0:10\nYes.\n"
    assert read_content(text).text == "then we started transcription Yes."


def test_a_line_of_speech_may_start_with_a_time(read_content):
    text = "0:04\nWe meet at\n10:30 on Monday.\n0:09\nGood.\n0:12\nBye.\n"
    assert read_content(text).text == "We meet at 10:30 on Monday. Good. Bye."


def test_notes_that_resemble_a_generated_header_are_kept(read_content):
    notes = "Sell the house\nMeet at 10:30\n3 cats\n"
    turns = "\nAnn  0:04\nHi.\n\nBo  0:09\nYes.\n\nAnn  0:12\nOk.\n"
    assert read_content(notes + turns).text == f"{notes}Hi.\nYes.\nOk."
