import bz2
import datetime
import gzip
import json
import lzma
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import partial
from importlib.resources import files
from pathlib import Path
from threading import Thread

import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import tiktoken
import tokie
from huggingface_hub import hf_hub_download

from subtopic import chunk, read
from subtopic.batch.job import ChunkingJob
from subtopic.cli import main


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def run_chunk(capsys):
    def run_chunk(arguments):
        jobs = [] if "--scheduler" in arguments else ["--jobs=1"]
        status = main(["chunk", "--max-size=500", *jobs, *arguments.split()])
        return status, capsys.readouterr().err.replace("subtopic: ", "").splitlines()

    return run_chunk


@pytest.fixture
def records(prose):
    records = [{"id": f"d{n}", "text": f"Née 👩‍👧\u2028{n}. {prose[n * 20 :]}"} for n in range(30)]
    Path("in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    return records


def read_rows(path):
    return [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]


def list_shards(directory="out"):
    return sorted(Path(directory).glob("part-*"))


def create_expected_rows(records):
    return [
        {"id": record["id"], "chunk": index, "start": part.start, "end": part.end}
        | {"text": part.text, "headings": [], "chunk_id": part.id, "speakers": []}
        | dict.fromkeys(["page_start", "page_end", "start_time", "end_time"])
        for record in records
        for index, part in enumerate(chunk(record["text"], 500, document_id=record["id"]))
    ]


@pytest.mark.parametrize("source", ["in.jsonl", "in.jsonl.gz", "in.parquet", "windows.jsonl"])
@pytest.mark.parametrize("part_size", [0.001, 0.005, 4])
def test_records_give_the_same_rows_in_any_format_and_parts(run_chunk, records, source, part_size):
    lines = Path("in.jsonl").read_bytes()
    Path("in.jsonl.gz").write_bytes(gzip.compress(lines))
    Path("windows.jsonl").write_bytes(b"\xef\xbb\xbf" + lines.replace(b"\n", b"\r\n\r\n").strip())
    pq.write_table(pa.Table.from_pylist(records), "in.parquet", row_group_size=13)
    for output in ("out.jsonl", "out.parquet"):
        assert run_chunk(f"{source} -o {output} --part-size {part_size}") == (0, [])
    assert (
        read_rows("out.jsonl")
        == pq.read_table("out.parquet").to_pylist()
        == create_expected_rows(records)
    )
    assert not list(Path().glob(".*"))


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_the_file_is_the_same_for_any_jobs(run_chunk, records, suffix):
    for jobs in (1, 2):
        assert run_chunk(f"in.jsonl -o {jobs}.{suffix} --part-size 0.005 --jobs {jobs}") == (0, [])
    assert Path(f"1.{suffix}").read_bytes() == Path(f"2.{suffix}").read_bytes()


@pytest.mark.parametrize("source", ["in.jsonl", "in.parquet"])
def test_a_record_without_an_id_is_named_by_its_row_number(run_chunk, records, source):
    pq.write_table(pa.table({"text": [r["text"] for r in records]}), "in.parquet", row_group_size=9)
    Path("in.jsonl").write_text(Path("in.jsonl").read_text().replace('"id"', '"key"'))
    run_chunk(f"{source} -o out.jsonl --part-size 0.002")
    ids = [row["id"] for row in read_rows("out.jsonl") if row["chunk"] == 0]
    assert ids == [f"{source}:{number}" for number in range(1, 31)]


@pytest.mark.parametrize(
    ("paths", "ids"),
    [
        ("docs", ["docs/a [1].txt", "docs/b/c.md", "docs/z.vtt"]),
        ("docs/**/*.md", ["docs/b/c.md"]),
        ("docs/z.vtt docs/*", ["docs/z.vtt", "docs/a [1].txt", "docs/b/c.md"]),
    ],
)
def test_files_directories_and_globs_are_read_in_order(
    run_chunk, inputs, manual, prose, paths, ids
):
    Path("docs/b").mkdir(parents=True)
    Path("docs/a [1].txt").write_text(prose, "utf-16")
    Path("docs/b/c.md").write_text(manual)
    Path("docs/.hidden.md").write_text(manual)
    shutil.copy(inputs / "teams.vtt", "docs/z.vtt")
    assert run_chunk(f"{paths} -o out.jsonl --context") == (0, [])
    rows = read_rows("out.jsonl")
    assert list(dict.fromkeys(row["id"] for row in rows)) == ids
    assert all(read(row["id"]).text[row["start"] : row["end"]] == row["text"] for row in rows)
    assert "Manual > Data" in [row["context"] for row in rows]


@pytest.mark.parametrize(
    ("suffix", "compress"),
    [
        ("gz", gzip.compress),
        ("bz2", bz2.compress),
        ("xz", lzma.compress),
        ("zst", partial(pa.compress, codec="zstd", asbytes=True)),
    ],
)
def test_a_compressed_file_is_read_to_its_end_or_reported(run_chunk, records, suffix, compress):
    lines = Path("in.jsonl").read_bytes()
    frames = compress(lines[:5000]) + compress(lines[5000:])
    for name, data in {"whole": frames, "cut": frames[:-3], "plain": lines}.items():
        Path(f"{name}.json.{suffix}").write_bytes(data)
    assert run_chunk(f"whole.json.{suffix} -o out.jsonl --text-column text") == (0, [])
    assert read_rows("out.jsonl") == create_expected_rows(records)
    status, errors = run_chunk("cut.* plain.* whole.* -o out.jsonl --text-column text")
    assert status == 1
    assert [error.partition(".")[0] for error in errors] == ["cut", "plain"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs pipes, and names that are not UTF-8")
def test_a_pipe_is_read_only_if_it_is_named(run_chunk):
    Path("docs").mkdir()
    Path("docs/caf\udce9.txt").write_text("A file.")
    Path("docs/up").symlink_to("..")
    os.mkfifo("docs/pipe")
    Thread(target=Path("docs/pipe").write_text, args=["A pipe."], daemon=True).start()
    assert run_chunk("docs docs/pipe -o out.jsonl") == (
        0,
        [
            "skipped 1 file (a link to a directory that overlaps the input): docs/up",
        ],
    )
    rows = {row["id"]: row["text"] for row in read_rows("out.jsonl")}
    assert rows == {"docs/caf\\xe9.txt": "A file.", "docs/pipe": "A pipe."}


def test_linked_files_are_read(run_chunk, prose):
    Path("docs").mkdir()
    Path("a.txt").write_text(prose)
    Path("docs/link.txt").symlink_to("../a.txt")
    assert run_chunk("docs -o out.jsonl") == (0, [])
    assert {row["id"] for row in read_rows("out.jsonl")} == {"docs/link.txt"}


def test_urls_work_for_input_and_output(run_chunk, records):
    memory = fsspec.filesystem("memory")
    memory.put_file("in.jsonl", "/corpus/in.jsonl")
    assert run_chunk("memory://corpus/*.jsonl -o memory://chunks.jsonl --part-size 0.01") == (0, [])
    rows = list(map(json.loads, memory.cat_file("/chunks.jsonl").splitlines()))
    assert rows == create_expected_rows(records)


def test_standard_input_and_output(command):
    line = b'{"url": 7, "body": "Hello there."}\n'
    result = command("chunk", "-", "--text-column=body", "--id-column=url", stdin=line)
    assert (
        json.loads(result.stdout) == create_expected_rows([{"id": "7", "text": "Hello there."}])[0]
    )
    assert (result.returncode, result.stderr) == (0, "")


def test_sizes_in_tokens(run_chunk, records):
    letters = [*"abcdefghijklmnopqrstuvwxyz0123456789"]
    pieces = ["[UNK]", ".", ",", *letters, *(f"##{letter}" for letter in letters)]
    settings = {
        "normalizer": {"type": "BertNormalizer", "lowercase": True},
        "pre_tokenizer": {"type": "BertPreTokenizer"},
        "model": {
            "type": "WordPiece",
            "unk_token": "[UNK]",
            "continuing_subword_prefix": "##",
            "vocab": {piece: number for number, piece in enumerate(pieces)},
        },
    }
    Path("letters.json").write_text(json.dumps(settings))
    assert run_chunk("in.jsonl -o out.jsonl --tokenizer letters.json --max-size 90") == (0, [])
    counts = [sum(map(pieces.__contains__, row["text"].lower())) for row in read_rows("out.jsonl")]
    assert 75 < max(counts) <= 90


def test_invalid_documents_are_reported_and_the_rest_are_chunked(run_chunk, records):
    with Path("in.jsonl").open("ab") as stream:
        stream.write(b'{"id": "x", "text": null}\n[1]\n{"id": 1\n{"body": ""}\n"\xff"\n')
        stream.write(b'{"text": "\\ud83d"}\n{"id": "last", "text": "Fine."}\n')
    Path("cut.jsonl.gz").write_bytes(gzip.compress(b"\n" * 99)[:-9])
    Path("photo.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(99))
    Path("table.parquet").write_text("not Parquet")
    Path("wide.jsonl").write_text('{"text": "Hi."}\n' * 200, "utf-16")
    arguments = "cut.jsonl.gz photo.png table.parquet wide.jsonl in.jsonl -o out/ --part-size 0.004"
    status, errors = run_chunk(arguments)
    assert status == 1
    prefixes = [
        "cut.jsonl.gz: Compressed file ended",
        "photo.png: ",
        "table.parquet: Parquet magic bytes not found",
        "wide.jsonl: the file is UTF-16",
        "in.jsonl:31 (id x): the text is null",
        "in.jsonl:32: the line is not a JSON object",
        "in.jsonl:33: the line is not JSON",
        "in.jsonl:34: there is no column 'text', only 'body'",
        "in.jsonl:35: the line is not UTF-8",
        "in.jsonl:36: the text has an unpaired surrogate",
    ]
    assert [error[: len(start)] for error, start in zip(errors, prefixes, strict=True)] == prefixes
    rows = [row for part in list_shards() for row in read_rows(part)]
    assert rows == create_expected_rows([*records, {"id": "last", "text": "Fine."}])
    assert run_chunk(arguments) == (status, errors)


def test_a_second_run_writes_only_the_missing_parts(run_chunk, records):
    arguments = "in.jsonl -o out/ --format parquet --part-size 0.005"
    run_chunk(arguments)
    list_shards()[1].unlink()
    kept = {part: part.stat().st_ino for part in list_shards()}
    assert run_chunk(arguments) == (0, [])
    assert {part: part.stat().st_ino for part in kept} == kept
    assert pq.read_table("out").to_pylist() == create_expected_rows(records)


@pytest.mark.parametrize("change", ["options", "input"])
def test_parts_of_another_job_are_never_mixed_in(run_chunk, records, change):
    run_chunk(
        f"in.jsonl -o out/ --part-size 0.005 --max-size {400 if change == 'options' else 500}"
    )
    if change == "input":
        records = records[:20]
        Path("in.jsonl").write_text("\n".join(map(json.dumps, records)))
    before = list(map(read_rows, list_shards()))
    status, [error] = run_chunk("in.jsonl -o out/ --part-size 0.005")
    assert (status, list(map(read_rows, list_shards()))) == (1, before)
    assert error.endswith("has parts from other inputs or options; --overwrite replaces them")
    assert run_chunk("in.jsonl -o out/ --part-size 0.005 --overwrite") == (0, [])
    assert [row for part in list_shards() for row in read_rows(part)] == create_expected_rows(
        records
    )


def test_an_output_directory_inside_the_input_is_not_read(run_chunk, records):
    assert run_chunk(". -o out/") == run_chunk(". -o out/") == (0, [])
    assert read_rows(*list_shards()) == create_expected_rows(records)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in.jsonl -o in.jsonl", "in.jsonl is one of the input files"),
        ("in.jsonl missing.txt -o old.jsonl", "missing.txt: No such file"),
        ("*.md -o old.jsonl", "*.md: No such file"),
        ("in.jsonl -o old.jsonl --text-column body", "no column 'body', only 'id', 'text'"),
        ("in.jsonl -o theirs/ --overwrite", "which Subtopic did not write"),
        ("in.jsonl -o out.csv", "out.csv must end with .jsonl or .parquet"),
        ("in.jsonl -o old.jsonl --format parquet", "old.jsonl must end with .parquet"),
        ("in.jsonl -o old.jsonl --max-size 0", "--max-size must be a number above 0"),
        ("in.jsonl -o old.jsonl --jobs 0", "--jobs must be 1 or more"),
        ("in.jsonl -o out/ --scheduler 127.0.0.1:port", "scheduler must be like"),
        ("in.jsonl -o old.jsonl --tokenizer in.jsonl", "not a valid tokenizer.json"),
        ("in.jsonl -o old.jsonl --tokenizer missing.json", "missing.json: No such file"),
        ("in.jsonl -o old.jsonl --tokenizer cl1k_base", "'cl1k_base' is not one of"),
        ("in.jsonl -o old.jsonl --keep-columns year", "there is no column 'year'"),
        ("in.jsonl -o old.jsonl --keep-columns start", "--keep-columns has 'start'"),
        ("in.jsonl -o old.jsonl --from text --id-column id", "--from text reads each file"),
    ],
)
def test_invalid_arguments_are_named_and_change_no_file(run_chunk, records, arguments, message):
    Path("theirs").mkdir()
    for name in ("old.jsonl", "theirs/part-00000.jsonl"):
        Path(name).write_text("old")

    def read_all_files():
        return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}

    before = read_all_files()
    status, errors = run_chunk(arguments)
    assert (status, read_all_files()) == (1, before)
    assert message in errors[-1]


def read_directory(directory="out"):
    return {path: path.read_bytes() for path in Path(directory).rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "arguments",
    [
        "in.jsonl --text-column txet",
        "in.jsonl notes.md --text-column txet",
        "in.jsonl --id-column key",
        "in.jsonl --size seconds",
        "broken.jsonl",
    ],
)
def test_a_failed_overwrite_keeps_the_previous_parts(run_chunk, records, arguments):
    Path("notes.md").write_text("Notes.")
    Path("broken.jsonl").write_text("not JSON")
    run_chunk("in.jsonl -o out/ --part-size 0.01")
    before = read_directory()
    assert run_chunk(f"{arguments} -o out/ --overwrite")[0] == 1
    assert read_directory() == before
    assert run_chunk(f"{arguments} -o new/")[0] == 1
    assert not Path("new").exists()


def test_an_interrupted_overwrite_keeps_the_previous_parts(run_chunk, records, monkeypatch):
    run_chunk("in.jsonl -o out/ --part-size 0.005 --max-size 300")
    before = read_directory()
    write_shard = ChunkingJob.write_shard

    def interrupt_third_shard(job, directory, task):
        if task.name == "part-00002.jsonl":
            raise KeyboardInterrupt
        return write_shard(job, directory, task)

    with monkeypatch.context() as patch:
        patch.setattr(ChunkingJob, "write_shard", interrupt_third_shard)
        assert run_chunk("in.jsonl -o out/ --part-size 0.005 --overwrite")[0] == 130
    assert read_directory().items() > before.items()
    assert run_chunk("in.jsonl -o out/ --part-size 0.005 --overwrite") == (0, [])
    rows = [row for part in list_shards() for row in read_rows(part)]
    assert rows == create_expected_rows(records)
    assert not Path("out/.staging").exists()


def test_overwrite_replaces_parts_at_a_url(run_chunk, records):
    run_chunk("in.jsonl -o memory://replaced/ --part-size 0.005 --max-size 300")
    assert run_chunk("in.jsonl -o memory://replaced/ --overwrite") == (0, [])
    [data] = fsspec.filesystem("memory").cat("/replaced/**/part-*").values()
    assert list(map(json.loads, data.splitlines())) == create_expected_rows(records)


def test_an_edit_that_keeps_size_and_modification_time_is_detected(run_chunk):
    path = Path("notes.txt")
    path.write_text("Pay 100.")
    stat = path.stat()
    run_chunk("notes.txt -o out/")
    path.write_text("Pay 900.")
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert run_chunk("notes.txt -o out/")[0] == 1
    assert run_chunk("notes.txt -o out/ --overwrite") == (0, [])
    assert read_rows(*list_shards())[0]["text"] == "Pay 900."
    path.touch()
    assert run_chunk("notes.txt -o out/") == (0, [])


@pytest.mark.parametrize("pattern", ["docs", "docs/*", "docs/*/*.md", "docs/**/*.md"])
def test_a_linked_directory_is_read(run_chunk, pattern):
    Path("docs").mkdir()
    Path("shared").mkdir()
    Path("shared/a.md").write_text("Shared.")
    Path("docs/link").symlink_to("../shared")
    assert run_chunk(f"{pattern} -o out.jsonl") == (0, [])
    assert [row["id"] for row in read_rows("out.jsonl")] == ["docs/link/a.md"]


def test_files_that_are_not_documents_are_skipped_and_damaged_ones_fail(run_chunk, manual):
    Path("docs").mkdir()
    Path("docs/guide.md").write_text(manual)
    Path("docs/a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(99))
    Path("docs/b.svg").write_text("<svg><text>Logo</text></svg>")
    Path("docs/c.inv").write_bytes(bytes(range(256)) * 4)
    Path("docs/package.json").write_text('{"name": "docs", "private": true}')
    skipped = "skipped 4 files (not a document): docs/a.png, docs/b.svg, docs/c.inv, ..."
    assert run_chunk("docs -o out.jsonl") == (0, [skipped])
    assert {row["id"] for row in read_rows("out.jsonl")} == {"docs/guide.md"}
    Path("docs/paper.pdf").write_bytes(b"%PDF-1.7\n" + bytes(99))
    status, errors = run_chunk("docs -o out.jsonl")
    assert (status, errors[0].partition(":")[0], errors[1]) == (1, "docs/paper.pdf", skipped)


def test_a_slack_export_has_the_names_of_its_users(run_chunk, inputs):
    shutil.copytree(inputs / "slack_export", "export")
    assert run_chunk("export -o out.jsonl")[0] == 0
    speakers = {name for row in read_rows("out.jsonl") for name in row["speakers"]}
    assert speakers == set(read("export").speakers)
    assert "@U00" not in Path("out.jsonl").read_text("utf-8")


def test_from_sets_the_format(run_chunk):
    Path("guide.txt").write_text("Title\n=====\nSome text.")
    assert run_chunk("guide.txt --from markdown -o out.jsonl") == (0, [])
    assert read_rows("out.jsonl")[0]["headings"] == ["Title"]


@pytest.mark.parametrize("suffix", ["jsonl", "parquet"])
def test_rows_have_pages_times_and_speakers(run_chunk, inputs, suffix):
    shutil.copy(inputs / "teams.vtt", "talk.vtt")
    Path("pages.jsonl").write_text(json.dumps({"text": "One.\fTwo."}))
    assert run_chunk(f"pages.jsonl talk.vtt -o out.{suffix}") == (0, [])
    is_parquet = suffix == "parquet"
    first, *rest = (
        pq.read_table("out.parquet").to_pylist() if is_parquet else read_rows("out.jsonl")
    )
    assert (first["page_start"], first["page_end"]) == (1, 2)
    assert [(row["start_time"], row["end_time"], row["speakers"]) for row in rest] == [
        (part.start_time, part.end_time, part.speakers) for part in chunk(read("talk.vtt"), 500)
    ]
    assert rest[0]["speakers"]


def test_kept_json_columns_get_one_parquet_type_across_parts(run_chunk, prose):
    records = [{"text": prose}, {"text": prose, "n": 1, "tags": []}]
    records.append({"text": prose, "n": 2.5, "tags": ["a"]})
    Path("in.jsonl").write_text("\n".join(map(json.dumps, records)))
    arguments = "in.jsonl --part-size 0.001 --keep-columns n tags -o out.parquet"
    assert run_chunk(arguments) == (0, [])
    rows = [row for row in pq.read_table("out.parquet").to_pylist() if row["chunk"] == 0]
    assert [(row["n"], row["tags"]) for row in rows] == [(None, None), (1, []), (2.5, ["a"])]
    with Path("in.jsonl").open("a") as stream:
        stream.write('\n{"text": "Fine.", "n": "three"}')
    status, [error] = run_chunk(arguments)
    assert (status, "a Parquet column needs one type" in error) == (1, True)


def test_kept_parquet_columns_keep_their_types_or_become_valid_json(run_chunk):
    values = {"day": datetime.date(2025, 3, 3), "hash": b"\xff", "score": float("nan")}
    table = pa.Table.from_pylist([{"text": "Fine.", **values}])
    pq.write_table(table, "in.parquet")
    for output in ("out.jsonl", "out.parquet"):
        assert run_chunk(f"in.parquet --keep-columns day hash score -o {output}") == (0, [])
    assert [read_rows("out.jsonl")[0][name] for name in values] == ["2025-03-03", "/w==", None]
    assert pq.read_schema("out.parquet").types[-3:] == table.schema.types[1:]


def test_count_context_keeps_context_and_text_within_max_size(run_chunk, manual):
    Path("guide.md").write_text(manual)
    assert run_chunk("guide.md --max-size 200 --count-context -o out.jsonl") == (0, [])
    rows = read_rows("out.jsonl")
    assert all(row["context"] and len(f"{row['context']}\n{row['text']}") <= 200 for row in rows)


def test_a_tokenizer_can_be_a_tiktoken_encoding(run_chunk, records, monkeypatch):
    # LlamaIndex ships this encoding, so the test needs no network.
    cache = files("llama_index") / "core/_static/tiktoken_cache"
    monkeypatch.setenv("TIKTOKEN_CACHE_DIR", str(cache))
    assert run_chunk("in.jsonl -o out.jsonl --tokenizer cl100k_base --max-size 60") == (0, [])
    encode = tiktoken.get_encoding("cl100k_base").encode
    assert 50 < max(len(encode(row["text"])) for row in read_rows("out.jsonl")) <= 60


def test_a_tokenizer_can_be_a_hugging_face_model(run_chunk, records):
    model = "sentence-transformers/all-MiniLM-L6-v2"
    assert run_chunk(f"in.jsonl -o out.jsonl --tokenizer {model} --max-size 150") == (0, [])
    tokenizer = tokie.Tokenizer.open(hf_hub_download(model, "tokenizer.json"))
    # The file truncates at 128 tokens, which must not cap the counts.
    assert 128 < max(tokenizer.count_tokens(row["text"]) for row in read_rows("out.jsonl")) <= 150


def test_a_terminal_shows_progress(records):
    controller, terminal = pytest.importorskip("pty").openpty()
    command = [sys.executable, "-m", "subtopic", "chunk", "in.jsonl", "-o", "out.jsonl"]
    with subprocess.Popen(command, stderr=terminal, env=os.environ | {"TERM": "xterm"}):
        os.close(terminal)
        terminal_output = b""
        with suppress(OSError):
            while data := os.read(controller, 4096):
                terminal_output += data
    os.close(controller)
    assert b"Chunking" in terminal_output
    assert b"chunks from 30 documents" in terminal_output
