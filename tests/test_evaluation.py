import json

import pytest

from subtopic.cli import main
from subtopic.corpus import LabelledDocument
from subtopic.evaluation import evaluate, run_method

UNITS = ["The river floods the valley."] * 5 + ["She tuned her violin."] * 5
TEXT = LabelledDocument("a", UNITS, [5], paragraphs=[0, 3])


class ParagraphMethod:
    def score(self, document, count):
        return [
            1 if index in document.paragraphs else -index for index in range(1, len(document.units))
        ]


@pytest.fixture
def files(tmp_path):
    corpus, predictions = tmp_path / "corpus.jsonl", tmp_path / "predictions.jsonl"
    corpus.write_text(f"{json.dumps({'units': UNITS, 'boundaries': [5]})}\n" * 2)
    predictions.write_text('{"boundaries": [5]}\n{"boundaries": [6]}\n')
    return corpus, predictions


def test_a_method_sees_the_count_and_the_paragraphs_only_if_asked():
    assert run_method([TEXT], ParagraphMethod()) == [[]]
    assert run_method([TEXT], ParagraphMethod(), count_given=True) == [[1]]
    assert run_method([TEXT], ParagraphMethod(), with_paragraphs=True) == [[3]]


def test_the_interval_is_about_two_standard_errors_each_way():
    # Half of 400 texts have an F1 of 1 and the others 0, so the standard error is 0.025.
    f1 = evaluate([TEXT] * 400, [[5], [2]] * 200)["f1"]
    assert f1 == pytest.approx((0.5, 0.451, 0.549), abs=0.008)


def test_one_text_has_no_interval():
    assert evaluate([TEXT], [[6]])["pk"] == (2 / 8, None, None)


def test_windows_can_slide_over_words():
    # Of 45 words, k is 11. The cut is 4 words late, which affects 8 of the 34 windows.
    assert evaluate([TEXT], [[6]], in_words=True)["pk"].mean == 8 / 34


def test_an_error_names_its_text():
    with pytest.raises(ValueError, match="text a: hypothesis must be"):
        evaluate([TEXT], [[10]])


def test_the_table_has_the_baseline_and_the_other_tool(command, files):
    corpus, predictions = files
    header, no_cut, other, *_ = command(
        "evaluate", corpus, "--boundaries", predictions
    ).stdout.split("\n")
    assert header.split() == ["Boundary", "F1", "Pk", "WindowDiff", "P′k", "B", "F1", "Ratio"]
    assert (
        " ".join(no_cut.split())
        == f"no cut 0.0 [ 0.0, 0.0]{' 25.0 [25.0, 25.0]' * 2} 30.0 0.0 0.0 0.00"
    )
    assert (
        " ".join(other.split())
        == f"{predictions} 100.0 [100.0, 100.0]{' 12.5 [ 0.0, 25.0]' * 2} 13.3 75.0 50.0 1.00"
    )


def test_json_has_every_measure_for_a_corpus_on_standard_input(command, files):
    corpus, predictions = files
    options = ["--method", "mmd", "--count-given", "--boundaries", predictions, "--tolerance", 1]
    result = command("evaluate", "-", *options, "--format", "json", stdin=corpus.read_bytes())
    report = json.loads(result.stdout)
    no_cut, mmd, other = report["results"]
    assert (report["documents"], report["count_given"], mmd["name"]) == (2, True, "mmd")
    assert mmd["pk"] == {"mean": 0, "low": 0, "high": 0}
    assert no_cut["deleted"]["mean"] == other["f1"]["mean"] == 1


def test_the_default_method_is_fast_and_the_output_name_sets_the_format(command, files, tmp_path):
    command("evaluate", files[0], "-o", tmp_path / "out.json")
    results = json.loads((tmp_path / "out.json").read_text())["results"]
    assert [row["name"] for row in results] == ["no cut", "fast"]


def test_bad_input_gives_one_line(command, files):
    result = command("evaluate", files[1])
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == f'subtopic: {files[1]}: line 1: "units" is missing\n'


def test_detail_scales_the_number_of_boundaries(files, capsys):
    ratios = []
    for detail in ("0.5", "normal", "2.5"):
        main(["evaluate", str(files[0]), "--method=mmd", "--detail", detail, "--format=json"])
        ratios.append(json.loads(capsys.readouterr().out)["results"][1]["boundary_ratio"]["mean"])
    assert ratios == [0, 1, 4]


@pytest.mark.parametrize("detail", ["0", "nan", "inf", "medium"])
def test_an_invalid_detail_is_a_usage_error(files, capsys, detail):
    with pytest.raises(SystemExit, match="2"):
        main(["evaluate", str(files[0]), "--detail", detail])
    assert f"a positive number, not {detail!r}" in capsys.readouterr().err
