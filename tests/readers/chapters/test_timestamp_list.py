import json

import pytest

from subtopic.exceptions import InputError
from subtopic.readers.chapters import read_chapters
from subtopic.readers.source import Source
from subtopic.writers import FORMATS
from subtopic.writers.chapters import Chapters

LIST = "00:00 Intro\n02:30 Sponsor: Acme\n1:00:05 Why do bees swarm?\n"
EXPECTED = [(0, "Intro"), (150, "Sponsor: Acme"), (3605, "Why do bees swarm?")]


def load_chapters(text, encoding="utf-8"):
    tree = read_chapters(Source(text.encode(encoding), "chapters.txt"))
    return tree and Chapters.from_edits(tree)


def list_entries(chapters):
    return [(chapter.start_time, chapter.title) for chapter in chapters.topics]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        LIST,
        LIST.replace("\n", " \r\n\r\n"),
        "Chapters:\n0:00 - Intro\n2:30 – Sponsor: Acme\n60:05 | Why do bees swarm?",
        "## Times\n- [00:00] Intro\n- [02:30] Sponsor: Acme\n- [01:00:05] Why do bees swarm?",
        "1. (0:00) Intro\n2. (2:30) Sponsor: Acme\n3. (1:00:05) Why do bees swarm?",
        "00:00:00.000\tIntro\n00:02:30.000\tSponsor: Acme\n01:00:05.000\tWhy do bees swarm?",
    ],
)
def test_common_layouts_are_read(text, encoding):
    assert list_entries(load_chapters(text, encoding)) == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "00:00 welcome back to the show everyone\n00:03 today we talk about bees\n00:05 so",
        "00:05 Ann: hello\n02:10 Bo: hi\n09:00 Ann: bye",
        "00:00 We met.\n05:00 We left.",
        "00:00 Ann: hello\n02:10 Bo: hi\n09:00 Ann: bye",
        "00:00 大家好欢迎收听今天的节目\n00:03 我们今天来聊一聊蜜蜂\n00:06 好",
        "10:30 is when we meet",
        "00:00 Intro\nSome prose follows.\n05:00 Bees\nAnd more.",
    ],
)
def test_transcripts_and_prose_are_not_chapters(text):
    assert load_chapters(text) is None


def test_no_sample_export_is_taken_for_chapters(inputs):
    assert not [path for path in inputs.glob("*.*") if read_chapters(Source.open(path))]


@pytest.mark.parametrize("name", FORMATS)
def test_a_list_converts_to_every_format(name):
    output = FORMATS[name](load_chapters(LIST))
    assert all(title in output for _, title in EXPECTED)


def test_a_list_survives_a_round_trip_through_json():
    text = FORMATS["json"](load_chapters(LIST))
    assert FORMATS["youtube"](load_chapters(text)) == LIST


def test_an_unknown_end_time_is_omitted_or_estimated():
    chapters = load_chapters("00:00 Intro\n01:00 Bees\n03:00 Honey")
    assert json.loads(FORMATS["podcast"](chapters))["chapters"][-1].keys() == {"startTime", "title"}
    assert "00:03:00.000 --> 00:04:30.000" in FORMATS["vtt"](chapters)
    assert "00:03:00.000 --> 00:03:20.000" in FORMATS["vtt"](chapters.with_duration(200))
    with pytest.raises(InputError, match="chapter 3 starts at 180 s, but the recording ends at 99"):
        chapters.with_duration(99)


def test_a_time_in_a_title_gets_its_colon_back():
    assert load_chapters("00:00 Intro\n05:00 John 3∶16").topics[1].title == "John 3:16"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "00:00 Intro\n09:00 Bees\n05:00 Honey",
            "line 3 starts at 300 s, which is not after line 2",
        ),
        (LIST + "1:O5:00 End", "line 4 of the chapter list is not `MM:SS Title`: '1:O5:00 End'"),
        ("00:00 Intro\n09:00\n", "line 2 has a time but no title"),
    ],
)
def test_an_invalid_line_is_named(text, message):
    with pytest.raises(InputError, match=message):
        load_chapters(text)
