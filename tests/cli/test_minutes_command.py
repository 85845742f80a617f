import csv
import io
import json
from pathlib import Path

import pytest

from subtopic.cli import main

EXAMPLE = Path(__file__).parents[2] / "examples" / "meetings" / "2025-03-03-planning.txt"


@pytest.fixture
def run_minutes(capsys):
    def run_command(*arguments):
        assert main(["minutes", *map(str, arguments)]) == 0
        return capsys.readouterr().out

    return run_command


def test_markdown_has_times_owners_and_deadlines(run_minutes, inputs):
    text = run_minutes(inputs / "teams.vtt", "--date", "2025-03-04")
    assert "00:04–" in text
    assert "  - Owner: Tomás Brindlewick\n  - Due: by Thursday (2025-03-06)\n" in text


def test_json_has_evidence_topics_and_the_date_of_the_file_name(run_minutes):
    content = json.loads(run_minutes(EXAMPLE, "--format", "json"))
    assert content["date"] == "2025-03-03"
    for topic in content["topics"]:
        assert topic["key_sentences"]
        assert all(content["items"][index]["topic"] == topic["title"] for index in topic["items"])
    [item] = [item for item in content["items"] if item["due"] == "by March 12"]
    assert (item["due_date"], item["evidence"][0]["speaker"]) == ("2025-03-12", "Lena Brandt")


def test_formulas_and_markup_are_escaped(run_minutes, tmp_path):
    path = tmp_path / "notes.txt"
    path.write_text("ACTION: =HYPERLINK(1) for <b>the</b> *team*\n")
    [row] = csv.DictReader(io.StringIO(run_minutes(path, "--format=csv")))
    assert row["text"].startswith("'=HYPERLINK")
    assert "<b>" not in run_minutes(path)


def test_unsupported_language_error_names_the_file(tmp_path, capsys):
    path = tmp_path / "reunión.txt"
    path.write_text("Hemos decidido usar el formulario para la página de registro.", "utf-8")
    assert main(["minutes", str(path)]) == 1
    output, error = capsys.readouterr()
    assert output == ""
    assert error.startswith(f"subtopic: {path}: ")
    assert "not English" in error
