"""`subtopic report`: its inputs, and what it says about bad ones."""

import json
import shutil
from unittest.mock import Mock

import pytest
from selectolax.lexbor import LexborHTMLParser

import subtopic
from subtopic._utils.serialization import format_timestamp
from subtopic.cli import main
from subtopic.methods import METHODS, resolve_method
from subtopic.readers.source import Source
from subtopic.report.levels import segment_levels
from subtopic.report.page import write_report
from subtopic.report.reference import read_reference


def list_headings(page):
    return [each.text(deep=False).strip() for each in LexborHTMLParser(page).css("#overview h2")]


def test_a_conversation_has_more_charts_than_prose(garden):
    document = subtopic.read(garden)
    common = ["Lexical chains", "Active chains", "Similarity", "Contents"]
    conversation_charts = ["Speakers", "Decisions, actions and issues"]
    assert list_headings(write_report(document, "")) == [
        "Evidence: fast",
        *conversation_charts,
        *common,
    ]
    prose = subtopic.Document.from_text(document.text)
    assert list_headings(write_report(prose, "")) == ["Evidence: fast", *common]


def test_another_language_says_what_is_missing():
    text = "Las abejas hacen la miel en la colmena. " * 9 + "El agua del río está muy fría. " * 9
    assert "only in English" in write_report(subtopic.Document.from_text(text), "")


@pytest.mark.parametrize(
    ("units", "times"),
    [
        (["Hello."], None),
        (["?", "…"], None),
        (["Yes.", "", "No."], None),
        (["We met.", "We left."], [(0, 0), (0, 0)]),
        (["A long speech.", "Right.", "Go on."], [(0, 90), (5, 6), (7, 8)]),
        (["Monday.", "A year on."], [(0, 1), (4e7, 4e7)]),
    ],
)
def test_every_method_handles_minimal_input(units, times):
    document = subtopic.Document.from_units(units, ["Ann"] * len(units), times)
    methods = [name for name in METHODS if name != "accurate"]
    page = LexborHTMLParser(write_report(document, "", methods, reference=[]))
    assert [unit.text().strip() for unit in page.css("#reader p > span")] == units
    assert "nan" not in "".join(chart.html for chart in page.css(".plot"))


def test_the_page_is_the_same_from_a_pipe_and_in_any_process(command, write_page, garden):
    piped = command("report", "-", "--title", "Club", stdin=garden.read_bytes(), PYTHONHASHSEED="7")
    assert piped.stdout == write_page("report", garden, "--title", "Club").read_text("utf-8")


def test_a_reference_may_be_a_timestamp_list(garden):
    document = subtopic.read(garden)
    first, second = (format_timestamp(document.times[unit, 0] + 0.5) for unit in (10, 30))
    source = Source(f"00:00 Intro\n{first} Water\n{second} Plots\n".encode(), "list.txt")
    assert read_reference(source, document) == [10, 30]
    with pytest.raises(ValueError, match="have only times"):
        read_reference(source, subtopic.Document.from_text(document.text))


@pytest.mark.parametrize("count", [None, 4])
def test_the_method_and_the_titler_run_once_for_all_levels(garden, count):
    method = Mock(wraps=resolve_method("fast"), spec=["score"])
    levels = segment_levels(subtopic.read(garden), method, count, 1.5)
    assert list(levels) == ["coarse", "normal", "custom", "fine"]
    assert len(levels["normal"]) < len(levels["custom"]) < len(levels["fine"])
    method.score.assert_called_once()
    add_titles = Mock(side_effect=lambda topics: topics.retitled(lambda _: "Generated"))
    page = write_report(subtopic.read(garden), "", count=count, detail=2, add_titles=add_titles)
    add_titles.assert_called_once()
    titles = LexborHTMLParser(page).css("nav [data-level=fine] span")
    assert {title.text() for title in titles} == {"Generated"}


def test_a_reference_may_be_indexes_chapters_or_a_corpus(garden, tmp_path):
    document, path = subtopic.read(garden), tmp_path / "gold.json"
    boundaries = subtopic.segment(document, count=4).boundaries
    assert main(["split", str(garden), "--count", "4", "-o", str(path)]) == 0
    units = [unit.text for unit in document.units]
    choi = "\n".join("==========\n" * (at in [0, *boundaries]) + u for at, u in enumerate(units))
    for text in (
        path.read_text("utf-8"),
        json.dumps(boundaries),
        json.dumps({"boundaries": boundaries}),
        json.dumps({"units": units, "boundaries": boundaries}),
        choi,
    ):
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):
            path.write_text(text, encoding, newline="\r\n")
            assert read_reference(Source.open(path), document) == boundaries


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.txt", "missing.txt: No such file"),
        ("blank.txt", "blank.txt: "),
        ("club.vtt --count 9999", "club.vtt: "),
        ("club.vtt --count 0", "count"),
        ("club.vtt --media missing.mp3", "missing.mp3: No such file"),
        ("prose.txt --media club.vtt", "prose.txt: it has no times"),
        ("club.vtt --reference far.json", "far.json: "),
        ("club.vtt --reference other.json", "other.json: its text is not that of the document"),
        ("club.vtt --reference prose.txt", "prose.txt"),
        ("club.vtt -o club.vtt", "club.vtt: this is the input"),
    ],
)
def test_bad_input_gets_one_line_and_changes_nothing(
    arguments, message, garden, tmp_path, monkeypatch, capsys
):
    monkeypatch.chdir(tmp_path)
    shutil.copy(garden, "club.vtt")
    for name, text in {
        "blank.txt": " \n",
        "prose.txt": "Bees make honey. Rivers run dry.",
        "far.json": "[9999]",
        "other.json": '{"units": ["One.", "Two."], "boundaries": [1]}',
        "page.html": "An earlier page",
    }.items():
        (tmp_path / name).write_text(text)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(["report", "-o", "page.html", *arguments.split()]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_language_model_titles_the_topics_and_is_asked_for_items(write_page, garden, llm_server):
    def create_response(request):
        properties = request.schema["properties"].items()
        return {key: [] if each["type"] == "array" else f"Part {key}" for key, each in properties}

    llm_server.set_responses(create_response)
    page = LexborHTMLParser(write_page("report", garden, *llm_server.options).read_text("utf-8"))
    assert page.css_first("h2[data-level=normal] span").text() == "Part 1"
    assert page.css_first("h2[data-level=normal] small").text().startswith("Part 1")
    assert any('"array"' in json.dumps(request.schema) for request in llm_server.requests)
