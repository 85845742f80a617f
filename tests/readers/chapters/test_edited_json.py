import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from subtopic import Document, outline, read, segment
from subtopic.readers.chapters.edited_json import read_edited_json
from subtopic.writers import FORMATS
from subtopic.writers.chapters import Chapters

RELEASED_JSON = Path(__file__).with_name("written_by_0.1.0.json")


@pytest.fixture
def content():
    """The sample meeting's three topics, as release 0.1.0 wrote them."""
    return json.loads(RELEASED_JSON.read_bytes())


def load_chapters(text):
    return Chapters.from_edits(read_edited_json(text))


def delete_word(content, word):
    for topic in content["segments"]:
        topic["text"] = re.sub(f"(?i){word}s?", "", topic["text"])


def convert_json(content, name):
    return FORMATS[name](load_chapters(json.dumps(content)))


def get_start_times(content):
    return [
        chapter["startTime"] for chapter in json.loads(convert_json(content, "podcast"))["chapters"]
    ]


def get_sections(content):
    """Return the paragraphs under each heading."""
    return [
        part.strip().split("\n\n")[1:]
        for part in convert_json(content, "markdown").split("\n## ")[1:]
    ]


@pytest.mark.parametrize("find_topics", [segment, outline])
@pytest.mark.parametrize("file", ["teams.vtt", "youtube_auto.vtt", "gutenberg_style.txt"])
def test_unedited_json_converts_as_the_original_does(inputs, file, find_topics):
    chapters = Chapters.of(find_topics(read(inputs / file), count=3))
    restored = load_chapters(FORMATS["json"](chapters))
    timed = ["vtt", "podcast", "ffmetadata"] if file.endswith("vtt") else []
    for name in ["markdown", "text", *timed]:
        assert FORMATS[name](restored) == FORMATS[name](chapters)


def test_unedited_json_stays_the_same(inputs):
    text = FORMATS["json"](Chapters.of(segment(read(inputs / "zoom.vtt"))))
    assert convert_json(json.loads(text), "json") == text


def test_json_of_release_0_1_0_opens_whole(content):
    assert convert_json(content, "markdown") == RELEASED_JSON.with_suffix(".md").read_text("utf-8")
    converted = json.loads(convert_json(content, "json"))
    del converted["source"]["generated"]
    assert converted == content


@pytest.mark.parametrize("conversion_count", [0, 1])
@pytest.mark.parametrize("name", FORMATS)
def test_a_deleted_word_is_in_no_output(content, name, conversion_count):
    for _ in range(conversion_count):
        content = json.loads(convert_json(content, "json"))
    delete_word(content, "backup")
    assert "backup" not in convert_json(content, name).lower()
    first, second, _ = load_chapters(json.dumps(content)).topics
    assert first.title not in ("", "Untitled")
    assert first.keywords == ["database snapshot", "database dump"]
    assert second.title == "Design of the signup page"


def test_a_deleted_word_leaves_the_labels_of_an_outline(inputs):
    chapters = Chapters.of(outline(read(inputs / "zoom.vtt"), count=2))
    text = FORMATS["json"](chapters)
    for label in chapters.list_labels():
        word, content = max(re.findall(r"\w+", label), key=len).lower(), json.loads(text)
        for topic in content["segments"]:
            delete_word({"segments": topic["children"] or [topic]}, word)
        if word in chapters.document.text.lower():
            assert word not in " ".join(load_chapters(json.dumps(content)).list_labels()).lower()


def test_a_deletion_in_a_parent_alone_is_refused(content):
    topic = content["segments"][0]
    topic["children"] = [topic.copy()]
    delete_word(content, "backup")
    with pytest.raises(ValueError, match="segment 1: its children's text has words"):
        convert_json(content, "markdown")
    delete_word({"segments": topic["children"]}, "backup")
    assert "backup" not in convert_json(content, "markdown").lower()


def test_a_title_that_the_user_wrote_survives_deletions_and_conversions(content):
    content["segments"][0]["title"] = "The backup saga"
    content = json.loads(convert_json(content, "json"))
    delete_word(content, "backup")
    assert convert_json(content, "youtube").startswith("00:00 The backup saga\n")


def test_a_chapter_whose_text_is_all_deleted_is_untitled(content):
    content["segments"][0]["text"] = ""
    assert convert_json(content, "youtube").startswith("00:00 Untitled\n00:58 Design")


def test_a_summary_is_kept_unless_it_quotes_a_deleted_word(content):
    chapters = load_chapters(json.dumps(content))
    summaries = ["The backup fails.", "They pick a layout.", None]
    topics = [replace(c, summary=s) for c, s in zip(chapters.topics, summaries, strict=True)]
    chapters = replace(chapters, topics=topics, generated_labels=frozenset(summaries))
    content = json.loads(FORMATS["json"](chapters))
    assert [topic.summary for topic in load_chapters(json.dumps(content)).topics] == summaries
    delete_word(content, "backup")
    actual = [topic.summary for topic in load_chapters(json.dumps(content)).topics]
    assert actual == [None, *summaries[1:]]


def test_page_numbers_survive_a_conversion():
    document = Document.from_units(["Rain fell.", "It rose.", "Now the budget."])
    document = replace(document, page_offsets=np.array([0, 10, 19, 19]))
    text = FORMATS["json"](Chapters.of(segment(document, count=1)))
    assert "pages 1-4" in convert_json(json.loads(text), "text")


def test_a_new_title_is_written(content):
    content["segments"][1]["title"] = "Sign-up"
    assert convert_json(content, "youtube").splitlines()[1] == "00:58 Sign-up"


@pytest.mark.parametrize("time", [52, "52.0", "0:52"])
def test_a_new_start_time_takes_the_text_with_it(content, time):
    content["segments"][1]["start_time"] = time
    assert get_start_times(content) == [0, 52, 107.71]
    assert "Good, so there is" in get_sections(content)[1][0]
    assert "00:00:00.000 --> 00:00:52.000" in convert_json(content, "vtt")


def test_a_new_offset_takes_the_time_with_it(content, expected):
    content["segments"][1]["start"] = content["segments"][0]["text"].index("Good, so there is")
    assert get_start_times(content) == [0, expected["turns"][7]["start"], 107.71]


def test_text_that_is_cut_and_pasted_keeps_its_speaker_and_time(content, expected):
    first, second, _ = content["segments"]
    first["text"], moved = first["text"].rsplit("\n", 1)
    second["text"] = f"{moved} {second['text']}"
    assert get_start_times(content) == [0, expected["turns"][7]["start"], 107.71]
    assert get_sections(content)[1][0] == f"**priya.o** (00:52): {moved}"


def test_reworded_text_keeps_its_speakers(content):
    before = convert_json(content, "markdown")
    changes = {
        "It's the disk.": "Sadly it is the big disk.",
        "Next is": "And next is",
        "Okay.": "OK.",
    }
    for old, new in changes.items():
        before = before.replace(old, new)
        for topic in content["segments"]:
            topic["text"] = topic["text"].replace(old, new)
    assert convert_json(content, "markdown") == before


def test_a_segment_can_be_added_or_deleted(content):
    content["segments"].insert(1, {"title": "Audit table", "start_time": 34})
    assert get_start_times(content) == [0, 34, 58.88, 107.71]
    assert "Most of that dump" in get_sections(content)[1][0]
    del content["segments"][1:3]
    assert get_start_times(content) == [0, 107.71]
    assert "wizard" not in convert_json(content, "markdown") + convert_json(content, "json")


def test_a_segment_can_be_added_by_offset(content, expected):
    offset = content["segments"][0]["text"].index("Most of that dump")
    content["segments"].insert(1, {"title": "Audit table", "start": offset})
    assert get_start_times(content) == [0, expected["turns"][5]["start"], 58.88, 107.71]


def test_merged_segments_keep_all_their_turns(content):
    first, second, third = get_sections(content)
    later = content["segments"].pop(1)
    content["segments"][0]["text"] += " " + later["text"]
    assert get_sections(content) == [first + second, third]
    assert "00:00:00.000 --> 00:01:47.710" in convert_json(content, "vtt")


def test_the_last_chapter_always_runs_to_the_end(content):
    del content["segments"][2]
    assert "00:00:58.880 --> 00:02:42.050" in convert_json(content, "vtt")


def test_moving_a_topic_moves_its_first_subtopic(inputs):
    content = json.loads(FORMATS["json"](Chapters.of(outline(read(inputs / "zoom.vtt"), count=2))))
    topic = content["segments"][1]
    topic["children"] = [topic | {"children": []}]
    topic["start_time"] = moved = round(topic["start_time"] - 0.5, 2)
    assert get_start_times(content)[-1] == moved


def test_segments_alone_are_enough(content):
    del content["source"]
    assert get_start_times(content) == [0, 58.88, 107.71]
    assert get_sections(content)[1][0].startswith("Next is the design")
    segments = [{"title": "A", "start_time": 0}, {"title": "B", "start_time": 70, "end_time": 99}]
    assert get_start_times({"segments": segments}) == [0, 70]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"title": " "}, "segment 2: title must be"),
        ({"title": 7}, "segment 2: title must be"),
        ({"text": ["a"]}, "segment 2: text must be"),
        ({"keywords": "a"}, "segment 2: keywords must be"),
        ({"children": "a"}, "segment 2: children must be"),
        ({"children": [3]}, "segment 2.1 must be an object"),
        ({"start_time": "soon"}, 'segment 2: start_time must be .* not "soon"'),
        ({"start_time": -1}, "segment 2: start_time must be"),
        ({"start_time": float("nan")}, "segment 2: start_time must be"),
        ({"start_time": 120}, "segment 3 starts before segment 2"),
        ({"start_time": 107.71}, "segment 3 starts at the same time as segment 2"),
        ({"start_time": 900}, "segment 2: start_time 900 is not before the end"),
        ({"start_time": None, "start": None, "text": ""}, "segment 2 needs a start_time"),
        ({"end_time": 90}, "change the start_time of segment 3"),
        ({"start_time": 100}, "chapter 2 lasts 7 seconds, and YouTube needs 10"),
    ],
)
def test_a_bad_edit_is_named(content, change, message):
    content["segments"][1] |= change
    with pytest.raises(ValueError, match=message):
        convert_json(content, "youtube")


def test_reordered_segments_are_refused(content):
    content["segments"].reverse()
    with pytest.raises(ValueError, match="segment 2 starts before segment 1"):
        convert_json(content, "vtt")


def test_damaged_json_is_reported(content):
    with pytest.raises(ValueError, match="invalid JSON at line 4"):
        load_chapters(json.dumps(content, indent=1).replace('"title": "', '"title": ', 1))
    content["source"]["units"][3] = None
    with pytest.raises(ValueError, match='"source" is damaged'):
        convert_json(content, "vtt")


def test_other_json_is_left_to_the_readers(inputs):
    whisper = json.loads((inputs / "whisper.json").read_text("utf-8"))
    assert read_edited_json(json.dumps(whisper | {"title": "Weekly sync"})) is None


def test_chapters_that_were_cut_inside_a_word():
    chapters = Chapters.of(segment("See example.org/" + "path/" * 40 + " for more.", max_size=50))
    restored = load_chapters(FORMATS["json"](chapters))
    assert [topic.text for topic in restored.topics] == [topic.text for topic in chapters.topics]


def test_words_keep_their_speakers_through_many_edits_and_a_move():
    units = [f"Point {number} is about item {number}." for number in range(400)]
    document = Document.from_units(units, [f"S{number}" for number in range(400)])
    content = json.loads(FORMATS["json"](Chapters.of(segment(document, count=1))))
    edited = [unit.replace("is about", "concerns") for unit in units[:200]] + units[200:]
    content["segments"][0]["text"] = "\n".join(edited[:20] + edited[60:] + edited[20:60])
    actual = [
        (unit.speaker, unit.text) for unit in load_chapters(json.dumps(content)).document.units
    ]
    assert set(actual) >= {(f"S{number}", edited[number]) for number in range(61, 399)}


def test_chapters_nest_no_deeper_than_headings_do():
    chapter = {"title": "Deep", "text": "Down here."}
    for _ in range(4):
        chapter = {"title": "Above", "children": [chapter]}
    assert "\n##### Deep\n" in convert_json({"segments": chapter["children"]}, "markdown")
    with pytest.raises(ValueError, match="nest at most 4 deep"):
        convert_json({"segments": [chapter]}, "markdown")
