"""Input splits: what one worker reads, which is a whole document or a range of a file's records."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING, Any

from subtopic._utils.optional_imports import require_extra
from subtopic.batch.arrow import validate_column
from subtopic.batch.chunk_rows import CorpusDocument, DocumentFailure, describe_error
from subtopic.batch.input_files import NOT_A_DOCUMENT, InputFile, guess_media_type
from subtopic.exceptions import InputError
from subtopic.readers.formats import parse_source
from subtopic.readers.source import Source

if TYPE_CHECKING:
    from pyarrow.parquet import ParquetFile

type SplitItem = CorpusDocument | DocumentFailure

_READ_BUFFER_SIZE = 2**20
_MAX_BATCH_ROW_COUNT = 1024
_BINARY_DOCUMENT_SUFFIXES = (".pdf", ".docx", ".epub")
_UTF16_BYTE_ORDER_MARKS = (b"\xff\xfe", b"\xfe\xff")


@dataclass(frozen=True)
class ReadOptions:
    """How to read the inputs. `None` stands for an option that the user did not give.

    Attributes:
        source_format: One of `subtopic.readers.FORMATS`. Every file is then one document.
    """

    text_column: str | None = None
    id_column: str | None = None
    keep_columns: tuple[str, ...] = ()
    source_format: str | None = None

    @property
    def named_columns(self) -> list[str]:
        """The columns that the user named."""
        return [name for name in (self.text_column, self.id_column, *self.keep_columns) if name]

    @property
    def required_columns(self) -> list[str]:
        """The columns that every record must have, the text first."""
        return [name for name in (self.text_column or "text", self.id_column) if name]

    def convert_record(self, record: dict[str, Any], location: str) -> SplitItem:
        """Return the document in `record`. Without an id column, `location` is its id."""
        try:
            for column in self.required_columns:
                validate_column(column, list(record))
            id = record.get(self.id_column or "id")
            if id is None and self.id_column:
                raise InputError(f"column {self.id_column!r} is null")
            kept_values = {name: record.get(name) for name in self.keep_columns}
            if kept_values:
                # Rejects unpaired surrogates, which the output cannot encode.
                json.dumps(kept_values, ensure_ascii=False, default=str).encode()
        except ValueError as error:
            return DocumentFailure(location, describe_error(error))
        text = record[self.text_column or "text"]
        if id is None:
            return CorpusDocument(location, location, text, kept_values)
        return CorpusDocument(str(id), f"{location} (id {id})", text, kept_values)


@dataclass(frozen=True)
class DocumentSplit:
    """One document, in any format that `subtopic.read` accepts."""

    file: InputFile
    size: int

    def read_documents(self, options: ReadOptions) -> Iterator[SplitItem]:
        """Yield the document."""
        file = self.file
        with file.open_stream() as stream:
            source = Source.load(stream, file.uncompressed_path, file.local_path)
        try:
            document = parse_source(source, options.source_format)
        except ValueError as error:
            if file.is_explicit or _is_document(source):
                yield DocumentFailure(file.name, str(error).removeprefix(f"{source.name}: "))
            else:
                yield DocumentFailure(file.name, NOT_A_DOCUMENT, "skipped")
        else:
            kept_values = dict.fromkeys(options.keep_columns)
            yield CorpusDocument(file.name, file.name, document, kept_values)


@dataclass(frozen=True)
class JsonLinesSplit:
    """The lines of a JSON Lines file that start within `size` bytes from offset `start`."""

    file: InputFile
    size: int
    start: int = 0
    preceding_line_count: int = 0

    def count_lines(self) -> int:
        """Return the number of lines, blank ones included."""
        try:
            return sum(1 for _ in self._read_lines())
        except OSError as error:
            raise OSError(f"{self.file.name}: {error}") from None

    def read_documents(self, options: ReadOptions) -> Iterator[SplitItem]:
        """Yield the document on each line that is not blank."""
        for location, record in self.read_records():
            is_failure = isinstance(record, str)
            yield (
                DocumentFailure(location, record)
                if is_failure
                else options.convert_record(record, location)
            )

    def read_records(self) -> Iterator[tuple[str, Any]]:
        """Yield each line's location, and its object or else an error message."""
        with self.file.open_stream() as stream:
            if stream.read(2) in _UTF16_BYTE_ORDER_MARKS:
                raise InputError("the file is UTF-16, but JSON Lines must be UTF-8")
        for number, line in enumerate(self._read_lines(), self.preceding_line_count + 1):
            if (record := _parse_line(line)) is not None:
                yield f"{self.file.name}:{number}", record

    def _read_lines(self) -> Iterator[bytes]:
        with self.file.open_stream() as stream:
            position = 0
            if self.start:
                stream.seek(self.start - 1)
                position = self.start - 1 + len(stream.readline())
            while (self.file.compression or position < self.start + self.size) and (
                line := stream.readline()
            ):
                position += len(line)
                yield line


@dataclass(frozen=True)
class ParquetSplit:
    """A range of `rows` in one row group of a Parquet file that has `column_names`."""

    file: InputFile
    size: int
    row_group: int
    rows: range
    preceding_row_count: int
    column_names: tuple[str, ...]

    def read_documents(self, options: ReadOptions) -> Iterator[SplitItem]:
        """Yield the document in each row."""
        for column in options.required_columns:
            validate_column(column, self.column_names)
        used_columns = {*options.required_columns, options.id_column or "id", *options.keep_columns}
        records = self._read_records([name for name in self.column_names if name in used_columns])
        for number, record in enumerate(records, self.preceding_row_count + self.rows.start + 1):
            yield options.convert_record(record, f"{self.file.name}:{number}")

    def _read_records(self, columns: Sequence[str]) -> Iterator[dict[str, Any]]:
        rows_per_buffer = len(self.rows) * _READ_BUFFER_SIZE // max(self.size, 1) + 1
        batch_size = min(rows_per_buffer, _MAX_BATCH_ROW_COUNT)
        with self.file.open_stream() as stream:
            parquet, position = open_parquet(stream), 0
            batches = parquet.iter_batches(batch_size, [self.row_group], columns, use_threads=False)
            for batch in batches:
                first = max(self.rows.start - position, 0)
                yield from batch[first : self.rows.stop - position].to_pylist()
                position += len(batch)
                if position >= self.rows.stop:
                    return


@dataclass(frozen=True)
class UnreadableSplit:
    """A file that could not be split. Its error is reported in input order."""

    file: InputFile
    cause: str
    size: int = 0

    def read_documents(self, options: ReadOptions) -> Iterator[SplitItem]:
        """Yield the failure."""
        yield DocumentFailure(self.file.name, self.cause)


type InputSplit = DocumentSplit | JsonLinesSplit | ParquetSplit | UnreadableSplit


def read_split(split: InputSplit, options: ReadOptions) -> Iterator[SplitItem]:
    """Yield the documents of `split`. An error that ends the file becomes a last failure."""
    try:
        yield from split.read_documents(options)
    except ImportError:
        raise
    except Exception as error:
        is_transient = isinstance(error, OSError | MemoryError)
        cause = describe_error(error)
        yield DocumentFailure(split.file.name, cause, "transient" if is_transient else "invalid")


def open_parquet(stream: IO[bytes]) -> ParquetFile:
    """Open a Parquet file so that it is read a page at a time, however large its row groups."""
    with require_extra("parquet"):
        from pyarrow.parquet import ParquetFile

    return ParquetFile(stream, buffer_size=_READ_BUFFER_SIZE, pre_buffer=False)


def _is_document(source: Source) -> bool:
    """Return whether a file that no reader accepts is a damaged document, and not data or code."""
    if source.suffix in _BINARY_DOCUMENT_SUFFIXES:
        return True
    if source.is_binary:
        return guess_media_type(source.name).startswith("text/")
    try:
        return source.json is None and source.suffix != ".xml"
    except ValueError:
        return True


def _parse_line(line: bytes) -> dict[str, Any] | str | None:
    """Return the line's object, an error message, or `None` if it is blank."""
    try:
        if not (text := line.decode("utf-8-sig").strip()):
            return None
        record = json.loads(text, strict=False)
    except json.JSONDecodeError as error:
        return f"the line is not JSON: {error.msg} (column {error.colno})"
    except UnicodeDecodeError as error:
        return f"the line is not UTF-8, at byte {error.start + 1}"
    except (ValueError, RecursionError) as error:
        return str(error)
    return record if isinstance(record, dict) else "the line is not a JSON object"
