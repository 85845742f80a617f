import json
import os
import subprocess
import sys

import pytest

from subtopic.cli import choices, main
from subtopic.methods import METHODS
from subtopic.segmentation.pipeline import SEGMENTS_AT_DETAIL


@pytest.fixture
def run_split(capsys):
    """Run the command in this process. Return its status, its output and its errors."""
    return lambda *arguments: (main(["split", *map(str, arguments)]), *capsys.readouterr())


def test_json_has_the_fields_of_each_segment(run_split, inputs):
    status, output, _ = run_split(inputs / "zoom.vtt", "--count", 3, "--format", "json")
    segments = json.loads(output)["segments"]
    fields = {"title", "keywords", "speakers", "start_time", "end_time", "start", "end", "text"}
    assert status == 0
    assert [set(topic) for topic in segments] == [fields] * 3
    assert segments[0]["start_time"] == 4.2


def test_limits_reach_the_decoder(run_split, inputs):
    options = ["--max-size", 30, "--min-size", 5, "--size", "seconds", "--format", "json"]
    segments = json.loads(run_split(inputs / "zoom.vtt", *options)[1])["segments"]
    assert all(5 <= topic["end_time"] - topic["start_time"] <= 30 for topic in segments)


def test_outline_nests(run_split, inputs):
    segments = json.loads(run_split(inputs / "zoom.vtt", "--outline", "--format", "json")[1])[
        "segments"
    ]
    assert any(len(topic["children"]) > 1 for topic in segments)
    assert ".2. " in run_split(inputs / "zoom.vtt", "--outline")[1]
    assert run_split(inputs / "zoom.vtt", "--outline", "--format", "youtube")[1].startswith(
        "00:00 "
    )


@pytest.mark.parametrize(
    ("name", "prefix"),
    [
        ("a.JSON", '{\n  "segments"'),
        ("a.md", "## Contents"),
        ("a.vtt", "WEBVTT"),
        ("a.ffmetadata", ";FFMETADATA1"),
        ("a.txt", "1. "),
    ],
)
def test_the_output_name_tells_the_format(run_split, inputs, tmp_path, name, prefix):
    assert run_split(inputs / "zoom.vtt", "-o", tmp_path / name) == (0, "", "")
    assert (tmp_path / name).read_text("utf-8").startswith(prefix)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_edited_json_is_converted_and_not_segmented(run_split, inputs, tmp_path, encoding):
    content = json.loads(run_split(inputs / "zoom.vtt", "--count", 5, "--format", "json")[1])
    content["segments"][0]["title"] = "Café prefix"
    edited = tmp_path / "edited.json"
    edited.write_text(json.dumps(content, ensure_ascii=False), encoding)
    chapters = json.loads(run_split(edited, "--format", "podcast")[1])["chapters"]
    assert (len(chapters), chapters[0]["title"]) == (5, "Café prefix")
    assert (
        "edited.json: these are chapters already; give --count"
        in run_split(edited, "--count", 2)[2]
    )


@pytest.mark.parametrize(
    ("file", "options", "cause"),
    [
        ("missing.vtt", [], "No such file"),
        ("zoom.vtt", ["--count", 900], "count 900 is more than"),
        (
            "zoom.vtt",
            ["--min-size", 90, "--max-size", 9],
            "--min-size 90 is more than --max-size 9",
        ),
        ("plain_speakers.txt", ["--format", "youtube"], "needs times"),
        ("plain_speakers.txt", ["--max-size", 60, "--size", "seconds"], "requires timestamps"),
    ],
)
def test_an_error_is_one_line_and_writes_nothing(run_split, inputs, tmp_path, file, options, cause):
    status, output, errors = run_split(inputs / file, *options, "-o", tmp_path / "out")
    assert (status, output, errors.count("\n"), errors.count(file)) == (1, "", 1, 1)
    assert cause in errors
    assert not list(tmp_path.iterdir())


def test_an_empty_file_has_no_segments(run_split, tmp_path):
    (tmp_path / "empty.txt").touch()
    assert run_split(tmp_path / "empty.txt") == (0, "", "")
    assert json.loads(run_split(tmp_path / "empty.txt", "--format", "json")[1]) == {"segments": []}


def test_the_input_is_never_overwritten(run_split, inputs, tmp_path):
    original = (inputs / "zoom.vtt").read_bytes()
    (tmp_path / "a.vtt").write_bytes(original)
    assert "this is the input" in run_split(tmp_path / "a.vtt", "-o", tmp_path / "a.vtt")[2]
    assert (tmp_path / "a.vtt").read_bytes() == original


def test_piped_output_is_plain(command, inputs):
    result = command("split", "-", "--count", 3, stdin=(inputs / "zoom.vtt").read_bytes())
    assert result.stdout.startswith("1. ")
    assert "  00:04-" in result.stdout
    assert "\x1b" not in result.stdout


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a pseudo-terminal")
@pytest.mark.parametrize("no_colour", ["", "1"])
def test_a_terminal_gets_colour_and_no_markup_from_the_text(tmp_path, no_colour):
    (tmp_path / "a.txt").write_text(
        "Say [bold]river[/bold] :smile: and \x1b]0;flood today, slowly."
    )
    controller, terminal = os.openpty()
    subprocess.run(
        [sys.executable, "-m", "subtopic", "split", tmp_path / "a.txt"],
        stdout=terminal,
        env=os.environ | {"TERM": "xterm", "NO_COLOR": no_colour, "COLUMNS": "100"},
        check=True,
    )
    os.close(terminal)
    output = os.read(controller, 10_000).decode()
    os.close(controller)
    assert "[bold]river[/bold] :smile: and \ufffd]0;flood" in output
    assert ("\x1b[" in output) == (not no_colour)


def test_help_lists_every_method_and_level_without_importing_numpy(command):
    assert (set(choices.METHODS), choices.DETAILS) == (set(METHODS), tuple(SEGMENTS_AT_DETAIL))
    result = command("split", "--help", PYTHONPROFILEIMPORTTIME="1")
    assert "texttiling" in result.stdout
    assert "argparse" in result.stderr
    assert "numpy" not in result.stderr


def test_detail_may_be_a_number(run_split, inputs):
    def count_topics(detail):
        output = run_split(inputs / "zoom.vtt", "--detail", detail, "--format", "json")[1]
        return len(json.loads(output)["segments"])

    assert count_topics(3) == 3 * count_topics("normal")


def test_youtube_output_is_read_back_as_the_same_chapters(run_split, inputs, tmp_path):
    lines = run_split(inputs / "zoom.vtt", "--count", 4, "--format", "youtube")[1]
    (tmp_path / "chapters.txt").write_text(lines, "utf-8")
    assert run_split(tmp_path / "chapters.txt", "--format", "youtube") == (0, lines, "")


def test_a_language_model_writes_show_notes(run_split, inputs, llm_server, tmp_path):
    llm_server.set_responses(
        lambda request: {n: f"Subject {n}" for n in request.schema["properties"]}
    )
    path = tmp_path / "chapters.json"
    assert run_split(inputs / "zoom.vtt", "--count", 3, "-o", path, *llm_server.options)[0] == 0
    notes = run_split(path, "--format", "markdown")[1]
    assert "- [Subject 1](#subject-1) (00:04): Subject 1" in notes
