"""CSV and TSV."""

import pytest

from subtopic.exceptions import InputError

TURNS = [("Ann", 4.2, "Hello, all."), ("Bo", 6.5, "Good morning.")]


@pytest.mark.parametrize(
    "table",
    [
        'start,speaker,text\n4.2,Ann,"Hello, all."\n6.5,Bo,Good morning.\n',
        "sep=;\nTEXT;Speaker Name;Start (s)\nHello, all.;Ann;4,2\nGood morning.;Bo;6,5\n",
        ",,\n\nTime, Speaker, Text,\n,,\n0:06.5, Bo, Good morning.,\n0:04.2, Ann, Hello, all.\n",
        "start\tend\tspeaker\ttext\n4200\t5000\tAnn\tHello, all.\n6500\t7400\tBo\tGood morning.\n",
        "start_ms|who|utterance\n4200|Ann|Hello, all.\n6500|Bo|Good morning.",
        'Speaker,Start Time,Text\nAnn,00:00:04:06,"Hello, all."\nBo,00;00;06;15,Good morning.\n',
    ],
)
def test_tables(read_units, table):
    assert read_units(table, "talk.csv") == TURNS


@pytest.mark.parametrize(
    ("header", "first", "second"),
    [
        ("timestamp", "2025-03-04T23:59:00Z", "2025-03-05T00:01:00Z"),
        ("timestamp", "1741132740", "1741132860"),
        ("time", "11:59 AM", "12:01 PM"),
        ("date,time", "13/03/2025,23:59", "14/03/2025,00:01"),
    ],
)
def test_clock_times_count_from_the_first_row(read_units, header, first, second):
    table = f"{header},name,message\n{first},Ann,Late\n{second},Bo,Early\n"
    assert read_units(table) == [("Ann", 0, "Late"), ("Bo", 120, "Early")]


def test_quotation_marks_in_whisper_tsv_are_speech(read_content):
    table = 'start\tend\ttext\n0\t900\t"Go home\n900\t2000\tnow."\n'
    assert read_content(table).text == '"Go home now."'


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("a,b\n1,2\n", "no header row"),
        ('start,text\n1,"Hello the', "truncated at line 2"),
        ("start,text\nsoon,Hello\n", "'soon' is not a time"),
        ("text,start\nHello, all,4\n", "line 2 has 3 cells"),
        ("start,speaker,text\n1,Ann,Hi\n2,B", "line 3 has 2 cells"),
    ],
)
def test_bad_tables(read_content, table, cause):
    with pytest.raises(InputError, match=f"^talk.csv: .*{cause}"):
        read_content(table, "talk.csv")


@pytest.mark.parametrize(
    ("times", "expected"),
    [
        ("23:58:00 23:59:00 00:01:00 00:02:00", [0, 60, 180, 240]),
        ("23:58 23:59 00:01 00:02", [0, 60, 180, 240]),
        ("12:50 12:55 1:05 1:10", [0, 300, 900, 1200]),
        ("12:50:00 12:55:00 01:05:00 01:10:00", [0, 300, 900, 1200]),
        ("11:58PM 11:59PM 12:01AM 12:02AM", [0, 60, 180, 240]),
        ("0 8 0 9", [0, 8, 8, 17]),
        ("10:00 10:20 0:40 11:00", [600, 620, 40, 660]),
        (
            "2025-03-30T00:59Z 2025-03-30T02:00+01:00 2025-03-30T01:01Z 2025-03-30T01:02Z",
            [0, 60, 120, 180],
        ),
    ],
)
def test_rows_keep_their_order_when_times_decrease(read_units, times, expected):
    texts = ["First.", "Second.", "Third.", "Fourth."]
    rows = (f"{time},Ann,{text}\n" for time, text in zip(times.split(), texts, strict=True))
    units = read_units("Time,Speaker,Text\n" + "".join(rows))
    assert units == [("Ann", *pair) for pair in zip(expected, texts, strict=True)]


def test_rows_grouped_by_speaker_are_interleaved(read_content):
    table = "start,end,speaker,text\n0,2,A,One.\n8,9,A,Three.\n3,7,B,Two.\n10,12,B,Four.\n"
    assert read_content(table).text == "One.\nTwo.\nThree.\nFour."


def test_two_recordings_are_not_interleaved(read_content):
    table = "start,end,speaker,text\n0,8,A,One.\n9,12,B,Two.\n0,7,C,Three.\n8,12,D,Four.\n"
    assert read_content(table).text == "One.\nTwo.\nThree.\nFour."


@pytest.mark.parametrize(
    "header",
    [
        "Spkr\tStTime\tEnTime\tContent",
        "Character\tIn\tOut\tText",
        "Speaker\tFrom\tTo\tText",
        "From\tTC In\tTC Out\tDialogue",
        "speaker\tonset\toffset\tutterance",
    ],
)
def test_column_names(read_content, header):
    (unit,) = read_content(f"{header}\nAnn\t0.44\t3.9\tHello.\n", "talk.txt").units
    assert (unit.speaker, unit.start_time, unit.end_time) == ("Ann", 0.44, 3.9)


def test_a_date_column_with_times(read_units):
    table = (
        "Author,Date,Content\nAnn,2024-05-19T10:00:00.000+02:00,Hi\nBo,2024-05-19T10:01:00+02:00,Yo"
    )
    assert read_units(table) == [("Ann", 0, "Hi"), ("Bo", 60, "Yo")]


def test_unquoted_commas_are_kept_exactly(read_content):
    assert read_content("start,text\n1,It costs 1,000, or so.\n").text == "It costs 1,000, or so."


def test_titles_and_notes_above_the_header_are_kept(read_content):
    table = "Call 7,\nDo not share this.,\nstart,text\n1,Hello.\n"
    assert read_content(table, "talk.csv").text == "Call 7\nDo not share this.\nHello."


@pytest.mark.parametrize(
    "rows",
    [
        ["30,,A", "20,,B", "10,,C"],
        ["0,2,A", "20,22,B", "40,42,A", "3,5,C", "25,27,D"],
    ],
)
def test_weak_evidence_does_not_reorder_rows(read_content, rows):
    table = "start,end,speaker,text\n" + "".join(f"{row},Row {i}.\n" for i, row in enumerate(rows))
    assert read_content(table).text.split("\n") == [f"Row {i}." for i in range(len(rows))]


def test_a_missing_first_time_does_not_change_the_unit(read_units):
    table = "start\tend\ttext\nNaN\t4000\tOne.\n5000\t9000\tTwo.\n"
    assert read_units(table)[1] == (None, 5, "Two.")


def test_a_quoted_tsv_cell_may_span_lines(read_content):
    table = 'start\tend\ttext\n0\t2\t"Say\n""go"" now."\n'
    assert read_content(table).text == 'Say "go" now.'


@pytest.mark.parametrize("row", ["Lunch break", "Lunch break,,"])
def test_a_note_between_rows_is_kept(read_content, row):
    document = read_content(f"Time,Speaker,Text\n0:04,Ann,Hi.\n{row}\n0:09,Bo,Bye.\n")
    assert document.text == "Hi.\nLunch break\nBye."


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("0:04 - 0:08", "0:09 - 0:12", [4, 9]),
        ("1m4s", "1h 2m 5s", [64, 3725]),
        ('"Mar 4, 2025 11:59 PM"', '"Wednesday, March 5, 2025 at 12:01 AM"', [0, 120]),
    ],
)
def test_ranges_durations_and_month_names(read_content, first, second, expected):
    document = read_content(f"Time,Speaker,Text\n{first},Ann,Hi.\n{second},Bo,Bye.\n")
    assert [unit.start_time for unit in document.units] == expected


@pytest.mark.parametrize(("speakers", "expected"), [("ABACD", "12345"), ("AAABB", "14253")])
def test_files_are_recordings_unless_each_has_one_speaker(read_content, speakers, expected):
    rows = ["a,0,4,{},1.", "a,20,24,{},2.", "a,40,44,{},3.", "b,5,19,{},4.", "b,25,39,{},5."]
    table = "\n".join(["file,start,end,speaker,text", *rows]).format(*speakers)
    assert read_content(table).text == "\n".join(f"{number}." for number in expected)
