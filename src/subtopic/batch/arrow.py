"""`chunk_batch`: from an Arrow batch of documents to an Arrow batch of chunks."""

# Without this, `inspect.signature` fails on types that only the type checker imports.
from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from subtopic._utils.optional_imports import require_extra
from subtopic.batch.chunk_rows import (
    CorpusDocument,
    DocumentFailure,
    Row,
    generate_rows,
    get_column_types,
    validate_kept_columns,
)
from subtopic.chunking import Chunker
from subtopic.exceptions import InputError

if TYPE_CHECKING:
    import pyarrow as pa


def chunk_batch(
    batch: pa.RecordBatch | pa.Table,
    max_size: float = 1000,
    *,
    text_column: str = "text",
    id_column: str = "id",
    keep_columns: Sequence[str] = (),
    context: bool = False,
    on_error: Callable[[str], None] | None = None,
    **options: Any,  # noqa: ANN401
) -> pa.RecordBatch | pa.Table:
    """Return one row for each chunk of each document, in order, in the same type as `batch`.

    The columns are those that `subtopic chunk` writes.

    Args:
        batch: One row for each document.
        max_size: As for `subtopic.chunk`.
        text_column: The column that holds the text.
        id_column: The column that `id` is copied from, with its type.
        keep_columns: Other columns to copy to each chunk, with their types.
        context: Whether to add the columns `topic` and `context`.
        on_error: Receives a message for each invalid document, which is then omitted. By default
            the message is raised as an `InputError`.
        options: The other options of `subtopic.chunk`.
    """
    chunker = Chunker(max_size, context=context, **options)
    if not hasattr(batch, "schema"):
        raise TypeError(f"batch must be an Arrow batch or table, not {type(batch).__name__}")
    keep_columns = [keep_columns] if isinstance(keep_columns, str) else keep_columns
    validate_kept_columns(keep_columns, chunker.has_context)
    for column in (text_column, id_column, *keep_columns):
        validate_column(column, batch.schema.names)

    pairs = zip(batch[id_column].to_pylist(), batch[text_column].to_pylist(), strict=True)
    documents = (CorpusDocument(id, f"document {id}", text) for id, text in pairs)
    rows: list[Row] = []
    source_indexes: list[int] = []
    for index, result in enumerate(generate_rows(documents, chunker)):
        if not isinstance(result, DocumentFailure):
            rows += result
            source_indexes += [index] * len(result)
        elif on_error is None:
            raise InputError(str(result))
        else:
            on_error(str(result))

    import pyarrow as pa

    schema = create_output_schema(chunker.has_context, batch[id_column].type)
    output = type(batch).from_pylist(rows, schema)
    for name in dict.fromkeys(keep_columns):
        values = batch[name].take(pa.array(source_indexes, pa.int64()))
        output = output.append_column(batch.schema.field(name), values)
    return output


def create_output_schema(has_context: bool, id_type: pa.DataType | str = "string") -> pa.Schema:
    """Return the schema of the output rows, without any kept columns."""
    with require_extra("parquet"):
        import pyarrow as pa

    fields = [
        (name, pa.list_(pa.type_for_alias(alias[0])) if isinstance(alias, list) else alias)
        for name, alias in get_column_types(has_context).items()
    ]
    return pa.schema([("id", id_type), *fields])


def validate_column(name: str, column_names: Sequence[str]) -> None:
    """Raise an error that lists `column_names`, unless `name` is one of them."""
    if name not in column_names:
        available = ", ".join(map(repr, column_names)) or "none"
        raise InputError(f"there is no column {name!r}, only {available}")
