"""Any input gives a result or one line that names the cause, and a failure destroys nothing."""

import copy
import io
import json
import os
import random
import signal
import subprocess
import sys
import zipfile

import pytest

from subtopic.cli import main
from subtopic.corpus import read_labelled
from subtopic.readers import FORMATS, read, read_bytes
from subtopic.readers.chapters.edited_json import read_edited_json
from subtopic.readers.source import Source
from subtopic.segmentation.pipeline import segment
from subtopic.writers import FORMATS as WRITERS
from subtopic.writers.chapters import Chapters

SPLIT_COMMAND = [sys.executable, "-m", "subtopic", "split"]
BYTE_INSERTIONS = [
    "",
    "\n",
    "\n\n",
    "\r",
    "\0",
    ":",
    ": ",
    "-->",
    "<",
    '"',
    ",",
    "-",
    "\t",
    "# ",
    "[]",
    "()",
]
BYTE_INSERTIONS += [
    "9" * 400,
    "null",
    "<v ",
    "0:00",
    "99:59:59",
    "٣",
    "²",
    "\u2028",
    "\x85",
    "\ufeff",
    "é",
]
JSON_REPLACEMENTS = [
    None,
    True,
    0,
    -1,
    2.5,
    1e308,
    10**400,
    float("nan"),
    float("inf"),
    "",
    " ",
    "x",
    "1:00",
]
JSON_REPLACEMENTS += ["\ud800", "a\nb", [], [None], [[]], ["x", "y"], [1, 2], {}, {"x": 1}]

requires_linux = pytest.mark.skipif(
    sys.platform != "linux", reason="needs Linux's devices and limits"
)


def corrupt_bytes(data, generator):
    data = bytearray(data)
    for _ in range(generator.choice([1, 1, 3, 20])):
        index = generator.randrange(len(data) + 1)
        data[index : index + generator.choice([0, 1, 5, 40, 10**6])] = generator.choice(
            BYTE_INSERTIONS
        ).encode()
    return bytes(data)


def corrupt_json(value, generator):
    """Replace, delete or repeat a few values, at any depth."""
    value = copy.deepcopy(value)
    for _ in range(generator.choice([1, 1, 2, 5])):
        parent, child = None, value
        while (
            child and isinstance(child, list | dict) and (not parent or generator.random() < 0.85)
        ):
            parent = child
            key = generator.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
            child = parent[key]
        if parent is None:
            break
        if (choice := generator.random()) < 0.2:
            del parent[key]
        elif choice < 0.3 and isinstance(parent, list):
            parent.insert(generator.randrange(len(parent)), copy.deepcopy(child))
        else:
            parent[key] = copy.deepcopy(generator.choice(JSON_REPLACEMENTS))
    return json.dumps(value)


def remove_whitespace(texts):
    return "".join("".join(texts).split())


def assert_read_or_refused(data, name, format=None):
    try:
        document = read_bytes(data, name, format)
    except ValueError as error:
        assert str(error).startswith(f"{name}: ")
        assert "\n" not in str(error)
        return
    assert remove_whitespace(unit.text for unit in document.units) == remove_whitespace(
        document.text
    )
    assert document.times is None or (document.times[:, 0] <= document.times[:, 1]).all()


@pytest.mark.parametrize("format", {module: name for name, module in FORMATS.items()}.values())
def test_any_file_in_any_format(inputs, format):
    for path in sorted(inputs.glob("*.*")):
        assert_read_or_refused(path.read_bytes(), path.name, format)


def test_damaged_files(inputs, seed=0):
    generator = random.Random(seed)
    for path in sorted(inputs.rglob("*.*")) * 6:
        assert_read_or_refused(corrupt_bytes(path.read_bytes(), generator), path.name)


def test_json_with_wrong_values(inputs, seed=0):
    generator = random.Random(seed)
    for path in sorted(inputs.rglob("*.json")):
        value = json.loads(path.read_text("utf-8", "replace"))
        for _ in range(15):
            assert_read_or_refused(corrupt_json(value, generator).encode(), path.name)


@pytest.mark.parametrize("name", ["zoom.vtt", "gutenberg_style.txt"])
def test_chapters_edited_at_random(inputs, name, seed=0):
    generator = random.Random(seed)
    written = json.loads(WRITERS["json"](Chapters.of(segment(read(inputs / name), count=3))))
    for _ in range(150):
        try:
            chapters = read_edited_json(corrupt_json(written, generator))
        except ValueError as error:
            assert "\n" not in str(error)
            continue
        if chapters is None:
            continue
        chapters = Chapters.from_edits(chapters)
        assert remove_whitespace(part.text for part in chapters.get_leaves()) == remove_whitespace(
            chapters.document.text
        )
        for write in WRITERS.values():
            try:
                write(chapters).encode()
            except ValueError as error:
                assert "YouTube" in str(error) or "needs times" in str(error)


def test_corpora_with_wrong_values(seed=0):
    generator = random.Random(seed)
    text = {"id": "a", "units": ["A.", "B."], "boundaries": [1], "speakers": ["x", "y"]}
    text |= {"times": [[0, 1], [1, 2]], "paragraphs": [0], "titles": ["a", "b"], "coarse": []}
    for _ in range(300):
        try:
            (found,) = read_labelled(Source(corrupt_json(text, generator).encode(), "a.jsonl"))
        except ValueError as error:
            assert str(error).startswith("a.jsonl: line 1: ")
        else:
            assert all(0 < boundary < len(found.units) for boundary in found.boundaries)


def format_webvtt(texts, seconds):
    times = (f"{time // 60:02}:{time % 60:02}" for time in seconds)
    blocks = (f"{time}.000 --> {time}.900\n{text}" for time, text in zip(times, texts, strict=True))
    return "\n\n".join(["WEBVTT", *blocks])


DEGENERATE_TEXTS = {
    "one line": "The river rose again and the town moved uphill. " * 1000,
    "no spaces": "riverrose" * 5000,
    "one word": "word " * 10_000,
    "punctuation": '.,!? ;:-"()' * 4000,
    "nul bytes": "The river rose.\0 The town moved uphill in the spring of that year, for good. "
    * 50,
    "accents": "Zalgo" + "\u0301\u0323" * 20_000,
}


@pytest.mark.parametrize("text_name", DEGENERATE_TEXTS)
def test_degenerate_text_keeps_every_character(text_name, tmp_path, capsys):
    (tmp_path / "a.txt").write_text(DEGENERATE_TEXTS[text_name], "utf-8")
    assert main(["split", str(tmp_path / "a.txt"), "--format", "json", "--max-size", "900"]) == 0
    texts = [topic["text"] for topic in json.loads(capsys.readouterr().out)["segments"]]
    assert remove_whitespace(texts) == remove_whitespace(DEGENERATE_TEXTS[text_name])
    assert max(map(len, texts)) <= 900


def test_one_word_cues_whose_times_run_backwards_are_put_in_order():
    words = [f"w{number}" for number in range(3000)]
    document = read_bytes(format_webvtt(words[::-1], range(3000)[::-1]).encode(), "a.vtt")
    assert document.text.split() == words


@pytest.mark.parametrize("format", WRITERS)
def test_lone_surrogates_are_written_as_valid_text(format, tmp_path):
    turns = [
        {"start": 20 * index, "speaker": "A\udc80", "text": "Hi \ud800you."} for index in range(5)
    ]
    (tmp_path / "a.json").write_text(json.dumps(turns))
    output = tmp_path / "out"
    assert main(["split", str(tmp_path / "a.json"), "--format", format, "-o", str(output)]) == 0
    assert "?" not in output.read_text("utf-8")


def build_zip(name, content):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return data.getvalue()


OVERSIZED_FILES = {
    "a.docx": (
        lambda: build_zip("word/document.xml", bytes(65 * 2**20)),
        "over the limit of 64 MB",
    ),
    "a.html": (lambda: b"<header>a" * 10**5, "nested more than 1000 deep"),
    "styles.html": (lambda: b"".join(b"<font id=%d><p>a" % n for n in range(1500)), "nested more"),
    "stray.html": (lambda: b"<div>a</nav>" * 1500, "nested more"),
    "a.json": (lambda: b"[" * 10**5, "nested too deeply"),
    "edited.json": (lambda: b'{"title": 1, "segments": ' + b"[" * 10**5, "nested too deeply"),
    "a.csv": (lambda: b"start,text\n1," + b"a" * 10**6, "larger than field limit"),
}


@pytest.mark.parametrize("name", OVERSIZED_FILES)
def test_a_file_beyond_a_limit_is_refused(name, tmp_path, capsys):
    build_file, cause = OVERSIZED_FILES[name]
    (tmp_path / name).write_bytes(build_file())
    assert main(["split", str(tmp_path / name)]) == 1
    assert cause in capsys.readouterr().err


def test_an_old_page_that_never_closes_its_fonts_is_read():
    assert len(read_bytes(b"<p><font size=2>It rains." * 1500, "a.html").units) == 1500


def build_rlimit_setter(limit, maximum):
    import resource

    return lambda: resource.setrlimit(getattr(resource, limit), (maximum, maximum))


@requires_linux
def test_endless_input_is_refused_within_a_memory_limit():
    result = subprocess.run(
        [*SPLIT_COMMAND, "/dev/zero"],
        capture_output=True,
        text=True,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=build_rlimit_setter("RLIMIT_AS", 700 * 2**20),
    )
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert result.stderr.startswith("subtopic: /dev/zero: ")


@requires_linux
def test_a_closed_pipe_ends_the_command_quietly(inputs):
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    result = subprocess.run(
        [*SPLIT_COMMAND, inputs / "zoom.vtt"], stdout=write_descriptor, stderr=subprocess.PIPE
    )
    os.close(write_descriptor)
    assert (result.returncode, result.stderr) == (128 + signal.SIGPIPE, b"")


@requires_linux
def test_an_interrupt_leaves_the_old_output(tmp_path):
    (tmp_path / "out").write_text("old")
    os.mkfifo(tmp_path / "in")
    process = subprocess.Popen(
        [*SPLIT_COMMAND, tmp_path / "in", "-o", tmp_path / "out"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    # Opening waits until the command has opened its end.
    with (tmp_path / "in").open("w"):
        process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"", 128 + signal.SIGINT)
    assert (tmp_path / "out").read_text() == "old"


@requires_linux
@pytest.mark.parametrize("options", [["-o", "out"], []])
def test_a_disk_that_fills_is_reported_and_leaves_the_old_output(inputs, tmp_path, options):
    (tmp_path / "out").write_text("old")
    with (tmp_path / "printed").open("w") as printed:
        result = subprocess.run(
            [*SPLIT_COMMAND, inputs / "zoom.vtt", "--format", "json", *options],
            cwd=tmp_path,
            stdout=printed,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONUNBUFFERED": "", "PYTHONDONTWRITEBYTECODE": "1"},
            preexec_fn=build_rlimit_setter("RLIMIT_FSIZE", 1000),
        )
    assert (result.returncode, result.stderr.count(b"\n")) == (1, 1)
    assert (tmp_path / "out").read_text() == "old"
    assert {path.name for path in tmp_path.iterdir()} == {"out", "printed"}


@pytest.mark.parametrize(
    ("output", "cause"),
    [("missing/out.md", "No such file"), ("new/", "names a directory"), (".", "directory")],
)
def test_an_unwritable_output_is_named(inputs, tmp_path, monkeypatch, capsys, output, cause):
    monkeypatch.chdir(tmp_path)
    assert main(["split", str(inputs / "zoom.vtt"), "-o", output]) == 1
    errors = capsys.readouterr().err
    assert errors.startswith(f"subtopic: {output}: ")
    assert cause in errors
    assert not list(tmp_path.iterdir())


def test_an_input_is_safe_on_standard_input_and_in_a_directory(
    inputs, tmp_path, monkeypatch, capsys
):
    day = tmp_path / "2025-03-04.json"
    day.write_bytes(original := (inputs / "slack_export/team-sync" / day.name).read_bytes())
    with day.open() as stream:
        monkeypatch.setattr("sys.stdin", stream)
        for source in ("-", str(tmp_path)):
            assert main(["split", source, "-o", str(day)]) == 1
            assert "this is the input" in capsys.readouterr().err
    assert day.read_bytes() == original
