"""Convert documents to output rows, one for each chunk. `chunk_batch` and the command share it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, NamedTuple

from subtopic.chunking import Chunker, Chunks
from subtopic.chunking.chunker import iter_text_batches
from subtopic.document import Document
from subtopic.exceptions import InputError, ParameterError

type Row = dict[str, Any]

# Each output column after `id`, and its Arrow type. A list holds the type of its items.
_COLUMN_TYPES: dict[str, str | list[str]] = {
    "chunk": "int64",
    "start": "int64",
    "end": "int64",
    "text": "string",
    "headings": ["string"],
    "chunk_id": "string",
    "page_start": "int64",
    "page_end": "int64",
    "start_time": "double",
    "end_time": "double",
    "speakers": ["string"],
}
_CONTEXT_COLUMN_TYPES = {"topic": "string", "context": "string"}


class CorpusDocument(NamedTuple):
    """One input document.

    Attributes:
        id: The value of the `id` column.
        location: How error messages refer to it.
        content: Its text or `Document`, not yet validated.
        kept_values: The columns that are copied to each of its rows.
    """

    id: object
    location: str
    content: object
    kept_values: Mapping[str, object] = {}


class DocumentFailure(NamedTuple):
    """An input that gives no rows.

    Attributes:
        kind: `transient` if another run may succeed, and `skipped` if it is not a document.
    """

    location: str
    cause: str
    kind: Literal["invalid", "transient", "skipped"] = "invalid"

    def __str__(self) -> str:
        return f"{self.location}: {self.cause}"


def get_column_types(has_context: bool) -> dict[str, str | list[str]]:
    """Return the Arrow type name of each output column after `id`."""
    return _COLUMN_TYPES | _CONTEXT_COLUMN_TYPES if has_context else _COLUMN_TYPES


def validate_kept_columns(names: Sequence[str], has_context: bool) -> None:
    """Reject a kept column that would overwrite an output column."""
    for name in names:
        if name == "id" or name in get_column_types(has_context):
            raise ParameterError(f"keep_columns has {name!r}, which is already an output column")


def generate_rows(
    inputs: Iterable[CorpusDocument | DocumentFailure], chunker: Chunker
) -> Iterator[list[Row] | DocumentFailure]:
    """Yield one result for each input, in order: its rows, or the failure."""
    for batch in iter_text_batches(inputs, lambda item: getattr(item, "content", None)):
        documents = [item for item in batch if isinstance(item, CorpusDocument)]
        results = iter(_chunk_or_isolate_failures(documents, chunker))
        for item in batch:
            yield item if isinstance(item, DocumentFailure) else next(results)


def describe_error(error: Exception) -> str:
    """Return the cause of `error`, with its type unless it is one that bad input raises."""
    if isinstance(error, UnicodeEncodeError):
        return f"the text has an unpaired surrogate at character {error.start}"
    if isinstance(error, OSError | ValueError | EOFError):
        return getattr(error, "strerror", None) or str(error)
    return repr(error)


def _chunk_or_isolate_failures(
    documents: list[CorpusDocument], chunker: Chunker
) -> list[list[Row] | DocumentFailure]:
    """If the batch fails, retry each document alone: one must not abort a run of hours."""
    try:
        contents = [_validate_content(document) for document in documents]
        results = chunker.chunk_documents(contents, [str(document.id) for document in documents])
        return [
            _create_rows(document, chunks, chunker.has_context)
            for document, chunks in zip(documents, results, strict=True)
        ]
    except Exception as error:
        if len(documents) == 1:
            return [DocumentFailure(documents[0].location, describe_error(error))]
    return [_chunk_or_isolate_failures([document], chunker)[0] for document in documents]


def _validate_content(document: CorpusDocument) -> str | Document:
    content = document.content
    if not isinstance(content, str | Document):
        actual = "null" if content is None else f"of type {type(content).__name__}"
        raise InputError(f"the text is {actual}, not a string")
    # Both output formats are UTF-8, which cannot encode an unpaired surrogate.
    (content if isinstance(content, str) else content.text).encode()
    str(document.id).encode()
    return content


def _create_rows(document: CorpusDocument, chunks: Chunks, has_context: bool) -> list[Row]:
    return [
        {
            "id": document.id,
            "chunk": index,
            "start": chunk.start,
            "end": chunk.end,
            "text": chunk.text,
            "headings": chunk.headings,
            "chunk_id": chunk.id,
            "page_start": chunk.page_start,
            "page_end": chunk.page_end,
            "start_time": chunk.start_time,
            "end_time": chunk.end_time,
            "speakers": chunk.speakers,
            **({"topic": chunk.topic.title, "context": chunk.context} if has_context else {}),
            **document.kept_values,
        }
        for index, chunk in enumerate(chunks)
    ]
