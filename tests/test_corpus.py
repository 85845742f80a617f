import gzip
import json

import pytest

from subtopic.corpus import LabelledDocument, read_boundaries, read_labelled
from subtopic.exceptions import InputError

SEPARATOR = "=" * 10
CHOI = f"{SEPARATOR}\nUn café . \nTwo . \n{SEPARATOR}\nThree . \n{SEPARATOR}\n"
VALID_RECORD = {"id": "a", "units": ["x", "y", "z"], "boundaries": [2]}
CORPUS = [LabelledDocument("a", ["x", "y", "z"], [2]), LabelledDocument("7", ["x", "y"], [])]


@pytest.fixture
def write_lines(tmp_path):
    def write_lines(*lines, name="file.jsonl"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        texts = [line if isinstance(line, str) else json.dumps(line) for line in lines]
        path.write_text("\n".join(texts), "utf-8")
        return path

    return write_lines


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("compress", [bytes, gzip.compress])
def test_json_lines_are_read_however_they_were_saved(tmp_path, encoding, compress):
    record = {"units": ["é\u2028x", "y"], "boundaries": [1], "speakers": ["Al", None], "other": 1}
    text = f"{json.dumps(VALID_RECORD)}\r\n\r\n{json.dumps(record, ensure_ascii=False)}\r\n"
    (tmp_path / "corpus").write_bytes(compress(text.encode(encoding)))
    second = LabelledDocument("2", ["é\u2028x", "y"], [1], ["Al", None])
    assert read_labelled(tmp_path / "corpus") == [CORPUS[0], second]


@pytest.mark.parametrize(
    "text",
    [
        CHOI,
        CHOI.strip("=\n"),
        CHOI.replace("\n", " \r\n\r\n"),
        CHOI.replace(SEPARATOR, f"{SEPARATOR}\n{SEPARATOR}"),
    ],
)
def test_chois_format_is_read(write_lines, text):
    assert read_labelled(write_lines(text)) == [
        LabelledDocument("1", ["Un café .", "Two .", "Three ."], [2])
    ]


def test_one_json_list_and_indexes_with_a_point_are_read(write_lines):
    [text] = read_labelled(
        write_lines(json.dumps([VALID_RECORD | {"boundaries": [2.0]}], indent=2))
    )
    assert repr(text) == repr(CORPUS[0])


def test_a_directory_is_read_from_its_ref_files_and_matched_by_name(write_lines, tmp_path):
    for name in ("refs/1/0.ref", "refs/2/0.ref", "theirs/1/0.out"):
        write_lines(CHOI, name=name)
    write_lines("Notes", name="refs/README")
    write_lines("Litter", name="theirs/.DS_Store")
    write_lines(SEPARATOR, "One", SEPARATOR, "Two", "Three", name="theirs/2/0.out")
    corpus = read_labelled(tmp_path / "refs")
    assert [text.id for text in corpus] == ["1/0", "2/0"]
    assert read_boundaries(tmp_path / "theirs", corpus) == [[2], [1]]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ('{"units": [', "not JSON at column 12"),
        ("[1, 2]", "not a JSON object"),
        pytest.param("[" * 100_000, "the JSON is too deep", id="deep"),
        ({"boundaries": []}, '"units" is missing'),
        (VALID_RECORD | {"units": "x y z"}, '"units" must be a list'),
        (VALID_RECORD | {"units": []}, '"units" is empty'),
        (VALID_RECORD | {"units": ["x", None, "z"]}, '"units" must hold strings, not null'),
        (
            VALID_RECORD | {"boundaries": [False, True]},
            '"boundaries" must hold whole numbers, not false',
        ),
        (VALID_RECORD | {"boundaries": [0, 2]}, "above 0 and below 3, but 0 is not"),
        (VALID_RECORD | {"speakers": ["Al"]}, "there are 3 units but 1 speakers"),
        (VALID_RECORD | {"times": [[0], [1], [2]]}, "times must be"),
        (VALID_RECORD | {"paragraphs": [5]}, "paragraph start 5"),
    ],
)
def test_a_bad_line_is_named_with_its_cause(write_lines, line, cause):
    with pytest.raises(InputError, match=rf"file\.jsonl: line 3: .*{cause}"):
        read_labelled(write_lines(VALID_RECORD, "", line))


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "the file is empty"),
        (b"[]", "the list of texts is empty"),
        (b'[\n{"units": ?}]', "line 2: not JSON at column 11"),
        (gzip.compress(CHOI.encode())[:-9], "the gzip file is corrupt"),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, data, cause):
    (tmp_path / "corpus").write_bytes(data)
    with pytest.raises(InputError, match=f"corpus: {cause}"):
        read_labelled(tmp_path / "corpus")


def test_boundaries_are_matched_by_id_or_else_by_order(write_lines):
    by_id = write_lines(
        {"id": 7, "boundaries": [1]}, {"id": "spare", "boundaries": [9]}, VALID_RECORD
    )
    assert read_boundaries(by_id, CORPUS) == [[2], [1]]
    assert read_boundaries(write_lines({"boundaries": []}, {"boundaries": [1]}), CORPUS) == [
        [],
        [1],
    ]


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([VALID_RECORD], "no boundaries for the id '7'"),
        ([VALID_RECORD, VALID_RECORD], "line 2: the id 'a' is used twice"),
        ([VALID_RECORD, {"boundaries": []}], 'line 2: "id" is missing'),
        ([{"boundaries": []}], "has 1 texts, but the corpus has 2"),
        ([VALID_RECORD, {"id": 7, "boundaries": [2]}], "line 2: .* below 2, but 2 is not"),
        ([VALID_RECORD, VALID_RECORD | {"id": 7}], "line 2: has 3 units, but the reference has 2"),
    ],
)
def test_boundaries_that_do_not_match_the_corpus_are_rejected(write_lines, lines, message):
    with pytest.raises(InputError, match=message):
        read_boundaries(write_lines(*lines), CORPUS)
