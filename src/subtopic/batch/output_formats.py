"""The output formats: write rows to a stream, and concatenate such streams."""

import base64
import datetime
import json
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import IO, TYPE_CHECKING

from subtopic._utils.batching import iter_batches
from subtopic.batch.chunk_rows import Row
from subtopic.batch.input_splits import open_parquet

if TYPE_CHECKING:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

OUTPUT_FORMAT_NAMES = ("jsonl", "parquet")
_ROW_GROUP_TEXT_LENGTH = 8 * 2**20
_MAX_ROW_GROUP_ROW_COUNT = 2**20
# JSON allows these unescaped, but many programs treat them as line ends.
_LINE_END_ESCAPES = {"\x85": r"\u0085", "\u2028": r"\u2028", "\u2029": r"\u2029"}


@dataclass(frozen=True)
class JsonLinesOutput:
    """One JSON object a line."""

    def write_rows(self, documents: Iterable[list[Row]], stream: IO[bytes]) -> None:
        """Write the rows of each of `documents`."""
        encoder = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=_encode_value)
        for rows in documents:
            try:
                lines = "".join([encoder.encode(row) + "\n" for row in rows])
            except ValueError:
                # A kept column has a NaN or an infinity. JSON has neither, so it becomes null.
                text = json.dumps(rows, default=_encode_value)
                finite_rows = json.loads(text, parse_constant=lambda _: None)
                lines = "".join([encoder.encode(row) + "\n" for row in finite_rows])
            for character, escape in _LINE_END_ESCAPES.items():
                lines = lines.replace(character, escape)
            stream.write(lines.encode())

    def concatenate_shards(self, shards: Iterable[IO[bytes]], stream: IO[bytes]) -> None:
        """Write the rows of all `shards` to `stream`."""
        for shard in shards:
            shutil.copyfileobj(shard, stream)


@dataclass(frozen=True)
class ParquetOutput:
    """Parquet with the columns of `schema`."""

    schema: pa.Schema

    def write_rows(self, documents: Iterable[list[Row]], stream: IO[bytes]) -> None:
        """Write the rows of each of `documents`."""
        from pyarrow import Table

        with self._open_writer(stream) as writer:
            for rows in _iter_row_groups(chain.from_iterable(documents)):
                writer.write_table(Table.from_pylist(rows, self.schema))

    def concatenate_shards(self, shards: Iterable[IO[bytes]], stream: IO[bytes]) -> None:
        """Write the rows of all `shards` to `stream`, one row group at a time."""
        with self._open_writer(stream) as writer:
            for shard in map(open_parquet, shards):
                for index in range(shard.num_row_groups):
                    row_group = shard.read_row_group(index, use_threads=False)
                    writer.write_table(row_group.cast(self.schema))

    def _open_writer(self, stream: IO[bytes]) -> ParquetWriter:
        from pyarrow.parquet import ParquetWriter

        return ParquetWriter(stream, self.schema, use_dictionary=["id"], write_statistics=["id"])


type OutputFormat = JsonLinesOutput | ParquetOutput


def _iter_row_groups(rows: Iterable[Row]) -> Iterator[list[Row]]:
    limits = _ROW_GROUP_TEXT_LENGTH, _MAX_ROW_GROUP_ROW_COUNT
    return iter_batches(rows, lambda row: len(row["text"]), *limits)


def _encode_value(value: object) -> str:
    """Encode a Parquet value that JSON has no type for."""
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else str(value)
