"""Opening, decoding and size limits, for any format."""

import argparse
import io

import pytest

from subtopic.cli.source import add_source_arguments, load_source, read_source
from subtopic.readers import read, read_bytes, source


def test_a_missing_file_and_a_directory(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"missing\.vtt"):
        read(tmp_path / "missing.vtt")
    with pytest.raises(ValueError, match="is a directory"):
        read(tmp_path)


@pytest.mark.parametrize("data", [b"", b" \r\n", b"\xef\xbb\xbf", " \n".encode("utf-16")])
@pytest.mark.parametrize("name", ["a.txt", "a.json", "a.csv", "a.vtt", "a.pdf"])
def test_blank_files_give_blank_documents(data, name):
    assert read_bytes(data, name).is_blank


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (bytes(range(256)) * 4, "binary"),
        (bytes(1000), "binary"),
        (b"ID3\3" + bytes(200), "transcribe it first"),
        (b"\x89PNG\r\n\x1a\n" + bytes(200), "OCR"),
        (rb"{\rtf1 Hello}", "RTF"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_text_is_named(data, cause):
    with pytest.raises(ValueError, match=f"^a.txt: .*{cause}"):
        read_bytes(data, "a.txt")


def test_size_is_limited(monkeypatch, tmp_path):
    monkeypatch.setattr(source, "MAX_FILE_SIZE", 2**20)
    (tmp_path / "a.txt").write_bytes(b"word " * 2**18)
    with pytest.raises(ValueError, match="limit of 1 MB"):
        read(tmp_path / "a.txt")


def test_an_unknown_format_lists_the_known():
    with pytest.raises(ValueError, match=r"format 'word' is unknown; choose from .*docx"):
        read_bytes(b"Hi", "a.txt", "word")


def test_standard_input_is_read_once_and_like_a_file(inputs, monkeypatch):
    data = (inputs / "teams.docx").read_bytes()
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(data)))
    add_source_arguments(parser := argparse.ArgumentParser())
    args = parser.parse_args(["-"])
    assert load_source(args).data == data
    assert list(read_source(args).units) == list(read(inputs / "teams.docx").units)


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Good morning, Zoë, both of you.", "cp1252"),
        ("That is fine, Muñoz … by me too.", "cp1252"),
        ("Dzień dobry, kopia zapasowa znów się nie powiodła.", "cp1250"),
        ("Günaydın, yedekleme dün gece yine başarısız oldu.", "cp1254"),
        ("Доброе утро, резервная копия не удалась.", "cp1251"),
        ("大家早上好，备份又失败了。", "gbk"),
        ("通知客户", "gbk"),
        ("天再試一", "big5"),
        ("Good morning, both of you.", "utf-16-le"),
    ],
)
def test_short_texts_in_other_encodings(text, encoding):
    assert read_bytes(text.encode(encoding), "a.txt").text == text


def test_a_book_with_old_mac_line_ends(inputs):
    book = (inputs / "gutenberg_style.txt").read_text("utf-8")
    documents = [read_bytes(text.encode(), "a.txt") for text in (book, book.replace("\n", "\r"))]
    assert [unit.text for unit in documents[0].units] == [unit.text for unit in documents[1].units]


@pytest.mark.parametrize("name", ["a.txt", "a.srt", "a.vtt", "a.json"])
@pytest.mark.parametrize(
    "text", ["Паром уходит на рассвете.", "码头的费用又涨了。", "The café opens at dawn."]
)
def test_an_invalid_byte_in_utf8_is_reported(text, name):
    data = text.encode() + b"\n\xd0 \n" + text.encode()
    offset = len(text.encode()) + 1
    with pytest.raises(ValueError, match=rf"byte {offset} \(line 2\) is not valid utf-8"):
        read_bytes(data, name)


def test_euc_jp_is_not_taken_for_damaged_utf8():
    text = "そのため、これについてはまだわかっていないことが多いのです。"
    assert read_bytes(text.encode("euc_jp"), "a.txt").text == text
