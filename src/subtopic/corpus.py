"""Read corpora with reference boundaries, in JSON Lines or in Choi's format."""

import gzip
import io
import json
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.metrics.boundaries import validate_boundaries
from subtopic.readers.source import Source

type CorpusFile = str | os.PathLike[str] | Source
# A document's location, for error messages, and its JSON fields.
type _Record = tuple[str, dict[str, Any]]

_FORMAT_HINT = "give one JSON object a line, or segments between lines of ten ="
_GZIP_MAGIC = b"\x1f\x8b"
_TYPE_NAMES = {str: "strings", int: "whole numbers", list: "lists", dict: "objects"}
_CHOI_SEPARATOR = re.compile(r"^[^\S\n]*={10}[^\S\n]*$", re.MULTILINE)


@dataclass(frozen=True)
class LabelledDocument:
    """A document of a corpus, with its reference boundaries."""

    id: str
    units: list[str]
    boundaries: list[int]
    speakers: list[str] | None = None
    times: list[list[float]] | None = None
    paragraphs: list[int] | None = None
    titles: list[str] | None = None
    coarse: list[int] | None = None
    items: list[dict[str, Any]] | None = None

    def document(self, *, with_paragraphs: bool = False) -> Document:
        """Return the input for a method. Paragraphs leak the boundaries, so they are optional."""
        paragraphs = self.paragraphs if with_paragraphs else None
        return Document.from_units(self.units, self.speakers, self.times, paragraphs)


def read_corpus(directory: Path, name: str, split: str) -> list[LabelledDocument]:
    """Read `NAME.SPLIT.jsonl.gz` from `directory`."""
    return read_labelled(directory / f"{name}.{split}.jsonl.gz")


def read_labelled(file: CorpusFile) -> list[LabelledDocument]:
    """Read a corpus: JSON Lines or Choi's format, plain or gzipped, or a directory of such files.

    Raises:
        OSError: A file cannot be opened.
        InputError: A file is malformed. The message names the file, the line and the cause.
    """
    corpus = []
    for number, (location, record) in enumerate(_read_records(_open_source(file)), 1):
        with prefix_errors(location):
            units = _get_list(record, "units", str)
            if not units:
                raise InputError('"units" is empty')
            text = LabelledDocument(
                str(record.get("id", number)),
                units,
                validate_boundaries("boundaries", _get_list(record, "boundaries", int), len(units)),
                _get_optional_list(record, "speakers", str, type(None)),
                _get_optional_list(record, "times", list),
                _get_optional_list(record, "paragraphs", int),
                _get_optional_list(record, "titles", str),
                _get_optional_list(record, "coarse", int),
                _get_optional_list(record, "items", dict),
            )
            text.document(with_paragraphs=True)
        corpus.append(text)
    return corpus


def read_boundaries(file: CorpusFile, corpus: Sequence[LabelledDocument]) -> list[list[int]]:
    """Read another tool's boundaries for each text of `corpus`.

    The formats are those of `read_labelled`, but only `boundaries` is needed. Texts are matched by
    `id`, or by their order if the file has no ids.
    """
    source = _open_source(file)
    records = _read_records(source)
    if any("id" in record for _, record in records):
        records = _match_by_id(source.name, records, corpus)
    elif len(records) != len(corpus):
        raise InputError(
            f"{source.name}: has {len(records)} texts, but the corpus has {len(corpus)}"
        )
    predictions = []
    for (location, record), text in zip(records, corpus, strict=True):
        with prefix_errors(location):
            units = _get_optional_list(record, "units", str) or text.units
            if len(units) != len(text.units):
                raise InputError(f"has {len(units)} units, but the reference has {len(text.units)}")
            predictions.append(
                validate_boundaries("boundaries", _get_list(record, "boundaries", int), len(units))
            )
    return predictions


@contextmanager
def prefix_errors(location: str) -> Iterator[None]:
    """Convert a `ValueError` to an `InputError` whose message starts with `location`."""
    try:
        yield
    except (OverflowError, ValueError) as error:
        error_type = type(error) if isinstance(error, InputError) else InputError
        raise error_type(f"{location}: {error}") from None


def _match_by_id(
    name: str, records: list[_Record], corpus: Sequence[LabelledDocument]
) -> list[_Record]:
    by_id: dict[str, _Record] = {}
    for location, record in records:
        if "id" not in record:
            raise InputError(f'{location}: "id" is missing, though other lines have it')
        if by_id.setdefault(str(record["id"]), (location, record))[1] is not record:
            raise InputError(f"{location}: the id {record['id']!r} is used twice")
    if len({text.id for text in corpus}) < len(corpus):
        raise InputError(f"{name}: cannot match by id, since the corpus has duplicate ids")
    for text in corpus:
        if text.id not in by_id:
            raise InputError(f"{name}: has no boundaries for the id {text.id!r}")
    return [by_id[text.id] for text in corpus]


def _open_source(file: CorpusFile) -> Source:
    return file if isinstance(file, Source) else Source.open(file)


def _read_records(source: Source) -> list[_Record]:
    if source.path and source.is_directory:
        return _read_directory(source.path)
    with prefix_errors(source.name):
        text = _read_text(source)
        if not text.strip():
            raise InputError("the file is empty")
    if _CHOI_SEPARATOR.search(text):
        return [(source.name, _parse_choi(text))]
    if text.lstrip().startswith("["):
        items = enumerate(_parse_json(source.name, text, 1), 1)
        records = [(f"{source.name}: item {number}", item) for number, item in items]
    else:
        lines = [(number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
        records = [
            (f"{source.name}: line {number}", _parse_json(source.name, line, number))
            for number, line in lines
        ]
    for location, record in records:
        if not isinstance(record, dict):
            raise InputError(f"{location}: not a JSON object; {_FORMAT_HINT}")
    if not records:
        raise InputError(f"{source.name}: the list of texts is empty")
    return records


def _read_directory(directory: Path) -> list[_Record]:
    """Read the `.ref` files, as Choi named his, or else all. A file's path is its text's id."""
    names = [path.relative_to(directory) for path in sorted(directory.rglob("*")) if path.is_file()]
    names = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    if not names:
        raise InputError(f"{directory}: the directory has no files")
    return [
        (location, {"id": name.with_suffix("").as_posix()} | record)
        for name in [name for name in names if name.suffix == ".ref"] or names
        for location, record in _read_records(Source.open(directory / name))
    ]


def _read_text(source: Source) -> str:
    if source.data.startswith(_GZIP_MAGIC):
        try:
            with gzip.open(io.BytesIO(source.data)) as stream:
                source = Source.load(stream, source.name)  # type: ignore[arg-type]
        except EOFError, gzip.BadGzipFile, zlib.error:
            raise InputError("the gzip file is corrupt or truncated") from None
    source.check_size()
    return source.unix_text


def _parse_choi(text: str) -> dict[str, Any]:
    parts = (map(str.strip, part.split("\n")) for part in _CHOI_SEPARATOR.split(text))
    segments = [units for lines in parts if (units := list(filter(None, lines)))]
    return {
        "units": [unit for units in segments for unit in units],
        "boundaries": list(accumulate(map(len, segments[:-1]))),
    }


def _parse_json(name: str, text: str, line: int) -> Any:  # noqa: ANN401
    try:
        return json.loads(text, parse_float=_parse_number)
    except json.JSONDecodeError as error:
        line, cause = line + error.lineno - 1, f"not JSON at column {error.colno}; {_FORMAT_HINT}"
    except RecursionError, ValueError:
        cause = "the JSON is too deep, or has a number that is too long"
    raise InputError(f"{name}: line {line}: {cause}")


def _parse_number(text: str) -> float:
    """Read 4.0 as 4, since arrays and data frames often write indexes so."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _get_list(record: dict[str, Any], key: str, *types: type) -> list[Any]:
    values = record.get(key)
    if not isinstance(values, list):
        raise InputError(f'"{key}" {"is missing" if values is None else "must be a list"}')
    for value in values:
        if type(value) not in types:
            expected = _TYPE_NAMES[types[0]]
            raise InputError(f'"{key}" must hold {expected}, not {json.dumps(value):.40}')
    return values


def _get_optional_list(record: dict[str, Any], key: str, *types: type) -> list[Any] | None:
    return None if record.get(key) is None else _get_list(record, key, *types)
