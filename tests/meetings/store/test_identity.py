"""A transcript replaces a stored meeting only when it is beyond doubt the same one."""

import pytest

import subtopic
from subtopic.exceptions import ParameterError, StoreError
from tests.meeting_series import EXAMPLES, rewrite_file, write_file

STANDUP = """\
Ana Ruiz: Good morning, and welcome to the daily stand-up of the warehouse team.
Bob Lee: The fire exits are clear, and the safety checks have all been signed.
Ana Ruiz: Please remember to log your hours before you leave the building.
Cy Dunn: The loading bay opens at nine, and the first delivery arrives at ten.
{}
Bob Lee: There is nothing else on the board this morning.
Ana Ruiz: Thank you all, and have a safe shift.
"""
FIRST = STANDUP.format("Bob Lee: I'll order the new pallets by Friday.")
SECOND = STANDUP.format("Cy Dunn: I'll repair the forklift by Friday.")


def list_actions(store):
    return [(item.owner, item.status) for item in store.items()]


@pytest.mark.parametrize(
    "files",
    [
        [("2025-03-03/transcript.txt", None), ("2025-03-10/transcript.txt", None)],
        [("transcript.txt", "2025-03-03"), ("transcript.txt", "2025-03-10")],
        [("2025-03-03.txt", None), ("2025-03-10.txt", None)],
    ],
)
def test_shared_script_on_another_date_is_another_meeting(empty_store, tmp_path, files):
    (first_path, first_date), (second_path, second_date) = files
    empty_store.add(write_file(tmp_path / first_path, FIRST), date=first_date)
    empty_store.set(1, status="done")
    second = write_file(tmp_path / second_path, SECOND)
    assert empty_store.add(second, date=second_date)[1] == "added"
    assert empty_store.add(second, date=second_date)[1] == "unchanged"
    assert list_actions(empty_store) == [("Bob Lee", "done"), ("Cy Dunn", "open")]
    assert [meeting.date for meeting in empty_store.meetings()] == ["2025-03-03", "2025-03-10"]
    assert len({meeting.name for meeting in empty_store.meetings()}) == 2


def test_date_header_separates_meetings_in_one_file(empty_store, tmp_path):
    for date, text in (("2025-03-03", FIRST), ("2025-03-10", SECOND)):
        path = write_file(tmp_path / "transcript.md", f"Date: {date}\n\n{text}")
        meeting, outcome = empty_store.add(path)
        assert (meeting.date, outcome) == (date, "added")
    assert meeting.name == "transcript.md (2025-03-10)"


def test_identical_text_on_another_date_is_another_meeting(empty_store, tmp_path):
    for date in ("2025-03-03", "2025-03-10"):
        meeting, outcome = empty_store.add(write_file(tmp_path / date / "t.txt", FIRST))
        assert (meeting.name, outcome) == (f"{date}/t.txt", "added")


@pytest.mark.parametrize(
    ("first_name", "second_name", "text"),
    [
        ("2025-03-03-leeds.txt", "2025-03-03-york.txt", SECOND),
        ("leeds/t.txt", "york/t.txt", SECOND),
        ("leeds/t.txt", "york/t.txt", FIRST.replace("Bob Lee: I'll", "Cy Dunn: I'll")),
        ("latest.txt", "latest.txt", SECOND),
    ],
)
def test_doubtful_transcript_is_refused(empty_store, tmp_path, first_name, second_name, text):
    empty_store.add(write_file(tmp_path / first_name, FIRST))
    empty_store.set(1, status="done")
    second, content = write_file(tmp_path / second_name, text), empty_store.path.read_bytes()
    with pytest.raises(StoreError, match=f"{second_name} resembles meeting 1 .*{first_name}"):
        empty_store.add(second)
    assert empty_store.path.read_bytes() == content
    assert empty_store.add(second, keep_both=True)[1] == "added"
    assert empty_store.add(second)[1] == "unchanged"
    assert list_actions(empty_store) == [("Bob Lee", "done"), ("Cy Dunn", "open")]
    assert len({meeting.name for meeting in empty_store.meetings()}) == 2


@pytest.mark.parametrize("line_count", [3, 12])
def test_much_shorter_text_is_refused(store, first_file, line_count):
    before = store.items()
    write_file(first_file, "\n".join(first_file.read_text("utf-8").split("\n")[:line_count]))
    with pytest.raises(StoreError, match=r"has only \d+ words.*--replace 1"):
        store.add(first_file)
    assert store.items() == before
    meeting, outcome = store.add(first_file, replace=1)
    assert (meeting.id, outcome) == (1, "updated")
    assert len(store.items()) < len(before)


def test_unrelated_text_in_same_file_is_another_meeting(store, first_file):
    before = store.items(meeting=1)
    assert store.add(write_file(first_file, FIRST))[1] == "added"
    assert store.items(meeting=1) == before


def test_replace_takes_correction_from_another_file(store, first_file, tmp_path):
    ids = [item.id for item in store.items()]
    copy = rewrite_file(first_file, ("Not well.", "Badly."), destination=tmp_path / "v2.txt")
    assert store.add(copy, replace=first_file.name)[1] == "updated"
    assert [item.id for item in store.items()] == ids
    with pytest.raises(ParameterError, match="no meeting 9"):
        store.add(copy, replace=9)


def test_same_transcript_changes_nothing(store, first_file):
    before = store.items()
    assert [store.add(path)[1] for path in (first_file, EXAMPLES[0])] == ["unchanged"] * 2
    assert store.items() == before
    assert store.add(rewrite_file(first_file, ("Not well.", "Badly.")))[1] == "updated"


def test_other_formats_are_same_meeting(empty_store, inputs):
    names = ("subtitles.srt", "teams.docx", "zoom.vtt", "otter.txt", "whisper.json")
    outcomes = [empty_store.add(inputs / name)[0].id for name in names]
    assert outcomes == [1] * len(names)
    assert empty_store.search("the", 1).quotes[0].speaker


def test_copy_without_speakers_does_not_replace_transcript(empty_store, tmp_path):
    path = write_file(tmp_path / "a.txt", FIRST)
    empty_store.add(path)
    bare = subtopic.Document.from_units(unit.text for unit in subtopic.read(path).units)
    assert empty_store.add(bare)[1] == "unchanged"
    assert empty_store.add(bare, date="2025-03-03")[1] == "updated"
    assert [(i.owner, i.due_date) for i in empty_store.items()] == [("Bob Lee", "2025-03-07")]


def test_given_date_corrects_detected_date_and_persists(store, first_file):
    store.add(first_file, date="2025-03-04")
    assert store.add(rewrite_file(first_file, ("Not well.", "Badly.")))[1] == "updated"
    [survey] = store.items(meeting=1, owner="noor")
    assert (survey.due_date, survey.date) == ("2025-03-05", "2025-03-04")
    with pytest.raises(StoreError, match="same text but the date 2025-03-05"):
        store.add(first_file, date="2025-03-05")
    assert store.add(first_file, date="2025-03-05", replace=1)[0].date == "2025-03-05"
