"""Check the columns that the user named before any output is written, and infer their types."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from subtopic._utils.optional_imports import require_extra
from subtopic.batch.arrow import validate_column
from subtopic.batch.chunk_rows import CorpusDocument
from subtopic.batch.input_splits import (
    InputSplit,
    JsonLinesSplit,
    ParquetSplit,
    ReadOptions,
    open_parquet,
    read_split,
)
from subtopic.batch.workers import TaskMapper
from subtopic.exceptions import InputError

if TYPE_CHECKING:
    import pyarrow as pa

_MAX_LISTED_COLUMN_COUNT = 30


def validate_named_columns(splits: Sequence[InputSplit], options: ReadOptions) -> None:
    """Reject a named column that no record has. Reading stops once all have been seen."""
    missing = set(options.named_columns)
    seen: dict[str, None] = {}
    for names in _iter_column_names(splits) if missing else ():
        if not (missing := missing.difference(names)):
            return
        if len(seen) < _MAX_LISTED_COLUMN_COUNT:
            seen |= dict.fromkeys(names)
    if seen:
        validate_column(next(name for name in options.named_columns if name in missing), list(seen))


def infer_kept_schema(
    splits: Sequence[InputSplit], options: ReadOptions, map_tasks: TaskMapper[Any]
) -> pa.Schema:
    """Return the types that the kept columns of all `splits` can be written as."""
    with require_extra("parquet"):
        import pyarrow as pa
        from pyarrow.parquet import write_metadata

    schemas = [pa.schema([(name, pa.null()) for name in options.keep_columns])]
    if options.keep_columns:
        record_splits = [s for s in splits if isinstance(s, JsonLinesSplit | ParquetSplit)]
        schemas += map_tasks(partial(_infer_split_schema, options), record_splits)
    with _convert_arrow_errors(options):
        schema = pa.unify_schemas(schemas, promote_options="permissive")
        # Some Arrow types, such as an empty struct, have no Parquet form.
        write_metadata(schema, pa.MockOutputStream())
    return schema


def _iter_column_names(splits: Sequence[InputSplit]) -> Iterator[Iterable[str]]:
    for split in splits:
        if isinstance(split, ParquetSplit):
            yield split.column_names
        elif isinstance(split, JsonLinesSplit):
            # The worker that reads the split reports any error.
            with suppress(Exception):
                yield from (row for _, row in split.read_records() if isinstance(row, dict))


def _infer_split_schema(options: ReadOptions, split: JsonLinesSplit | ParquetSplit) -> pa.Schema:
    import pyarrow as pa

    if isinstance(split, ParquetSplit):
        with split.file.open_stream() as stream:
            fields = open_parquet(stream).schema_arrow
        return pa.schema([field for field in fields if field.name in options.keep_columns])
    items = read_split(split, options)
    records = [item.kept_values for item in items if isinstance(item, CorpusDocument)]
    with _convert_arrow_errors(options):
        return pa.Table.from_pylist(records).schema


@contextmanager
def _convert_arrow_errors(options: ReadOptions) -> Iterator[None]:
    import pyarrow as pa

    try:
        yield
    except (pa.ArrowException, OverflowError) as error:
        raise InputError(
            f"keep_columns {', '.join(options.keep_columns)}: a Parquet column needs one type "
            f"({error}); write JSON Lines instead"
        ) from None
