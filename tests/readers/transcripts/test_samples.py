"""Every export of the sample meeting gives the same words, speakers and times."""

import datetime
import re
from itertools import accumulate, groupby

import pytest

from subtopic.readers import read, read_bytes

FULL_NAMES = ("Mara Quillfeather", "Tomás Brindlewick", "Priya Ostrander")
# The names in the file, and how many seconds a turn's start may differ by.
EXPORTS = {
    "assemblyai.json": (("A", "B", "C"), 0),
    "aws_transcribe.json": (("spk_0", "spk_1", "spk_2"), 0),
    "deepgram.json": (("0", "1", "2"), 0),
    "google_meet.md": (FULL_NAMES, 5),
    "google_meet.txt": (FULL_NAMES, 5),
    "otter.txt": ((*FULL_NAMES[:2], "Speaker 1"), 1),
    "plain_speakers.txt": (FULL_NAMES, None),
    "slack_export": (FULL_NAMES, 0),
    "subtitles.srt": (None, 0),
    "subtitles_speakers_utf16.srt": (("MARA", "TOMÁS", "PRIYA"), 0),
    "teams.docx": (FULL_NAMES, 1),
    "teams.vtt": ((*FULL_NAMES[:2], "Ostrander, Priya"), 0),
    "teams_legacy.docx": (FULL_NAMES, 0),
    "teams_legacy.vtt": (FULL_NAMES, 0),
    "transcript.csv": (FULL_NAMES, 0),
    "whatsapp_android.txt": (FULL_NAMES, 30),
    "whatsapp_ios.txt": (FULL_NAMES, 1),
    "whisper.json": (None, 2),
    "whisper.tsv": (None, 2),
    "whisperx.json": (("SPEAKER_01", "SPEAKER_02", "SPEAKER_00"), 0),
    "youtube_auto_punctuated.vtt": (None, 0),
    "zoom.vtt": (("Mara Quillfeather (she/her)", FULL_NAMES[1], "priya.o"), 0),
    "zoom_saved_captions.txt": (FULL_NAMES, 5),
}
SPEAKER_OVERRIDES = {"otter.txt": {12: "Unknown Speaker"}, "whisperx.json": {4: None}}
FILES = [name for name in EXPORTS if "." in name]
TEXT_FILES = [name for name in FILES if not name.endswith((".docx", "utf16.srt"))]


@pytest.mark.parametrize("name", EXPORTS)
def test_words_speakers_and_times(name, inputs, expected):
    names, tolerance = EXPORTS[name]
    document, turns = read(inputs / name), expected["turns"]
    assert " ".join(document.text.split()) == " ".join(turn["text"] for turn in turns)

    unit_at = {unit.start: unit for unit in document.units}
    offsets = accumulate((len(turn["text"]) + 1 for turn in turns[:-1]), initial=0)
    first_units = [unit_at[offset] for offset in offsets]
    if names is None:
        assert document.speakers is None
    else:
        speakers = [names[FULL_NAMES.index(turn["speaker"])] for turn in turns]
        speakers = [SPEAKER_OVERRIDES.get(name, {}).get(*pair) for pair in enumerate(speakers)]
        assert [unit.speaker for unit in first_units] == speakers
        assert [speaker for speaker, _ in groupby(document.speakers)] == speakers
    if tolerance is None:
        assert document.times is None
    else:
        starts = [turn["start"] for turn in turns]
        assert [unit.start_time for unit in first_units] == pytest.approx(
            starts, abs=tolerance + 1e-3
        )


@pytest.mark.parametrize("name", EXPORTS)
def test_units_are_sentences_whatever_the_cues(name, inputs):
    units = read(inputs / name).units
    assert len(units) == 40
    assert all(unit.text.endswith((".", "?")) for unit in units)


def test_unpunctuated_captions_are_cut_at_silences(inputs, expected):
    document = read(inputs / "youtube_auto.vtt")
    spoken = " ".join(turn["text"] for turn in expected["turns"]).lower()
    assert re.findall(r"\w+", document.text.lower()) == re.findall(r"\w+", spoken)
    assert {topic["start"] for topic in expected["topics"]} <= set(document.times[:, 0])


@pytest.mark.parametrize(
    "name", ["google_meet.txt", "google_meet.md", "teams.docx", "slack_export"]
)
def test_the_date_is_read(name, inputs):
    assert read(inputs / name).date == datetime.date(2025, 3, 4)


@pytest.mark.parametrize("name", FILES)
def test_content_alone_tells_the_format(name, inputs):
    reference = read(inputs / name)
    for other_name in ("standard input", name.upper()):
        assert list(read_bytes((inputs / name).read_bytes(), other_name).units) == list(
            reference.units
        )


@pytest.mark.parametrize("name", TEXT_FILES)
@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-16-be", "\r"), ("cp1252", "\r\n")],
)
def test_encoding_and_line_ends_change_nothing(name, encoding, line_end, inputs):
    text = (inputs / name).read_text("utf-8-sig").replace("\u202f", " ")
    if encoding == "cp1252":
        text = text.replace("Team sync: \u200e", "").replace("\u200e", "")
    data = text.replace("\n", line_end).encode(encoding)
    assert list(read_bytes(data, name).units) == list(read(inputs / name).units)


def test_a_book_has_its_chapters_and_no_notices(inputs, expected):
    document = read(inputs / "gutenberg_style.txt")
    chapters = expected["documents"]["gutenberg_style.txt"]["topics"]
    assert [heading.title for heading in document.headings] == [c["title"] for c in chapters]
    assert document.text.startswith("CHAPTER I.")
    assert document.text.endswith("never wrong again.")
    assert any("12 lbs. of honey" in unit.text for unit in document.units)
