"""What all adapters share: batches of texts with metadata become chunks with metadata."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from subtopic.chunking import Chunker, Chunks
from subtopic.chunking.chunk_ids import ChunkIdGenerator
from subtopic.chunking.chunker import iter_text_batches
from subtopic.document import Document
from subtopic.integrations.chunk_metadata import create_metadata, read_outer_headings
from subtopic.integrations.separators import SeparatorSide, attach_separators


class AdapterInput(NamedTuple):
    """A framework's document. `id` is the `document_id` that its chunk ids depend on."""

    content: str | Document
    id: str
    metadata: Mapping[str, Any]


class AdapterChunk(NamedTuple):
    """A chunk for a framework. `text` is the slice of its input from `start` to `end`."""

    id: str
    text: str
    start: int
    end: int
    page: int | None
    metadata: dict[str, Any]


def split_inputs(
    inputs: Iterable[AdapterInput], chunker: Chunker, separator_side: SeparatorSide | None = None
) -> Iterator[list[AdapterChunk]]:
    """Yield the chunks of each input. With `separator_side`, they keep the whitespace between them.

    Chunk ids are unique across inputs that share an id, such as the pages of one file.
    """
    id_generator = ChunkIdGenerator()
    for batch in iter_text_batches(inputs, lambda item: item.content):
        results = chunker.chunk_documents([item.content for item in batch], [""] * len(batch))
        for item, chunks in zip(batch, results, strict=True):
            yield _convert_chunks(item, chunks, chunker, separator_side, id_generator)


def _convert_chunks(
    item: AdapterInput,
    chunks: Chunks,
    chunker: Chunker,
    separator_side: SeparatorSide | None,
    id_generator: ChunkIdGenerator,
    may_retry: bool = True,
) -> list[AdapterChunk]:
    if outer_headings := read_outer_headings(item.metadata):
        chunks = replace(chunks, outer_headings=outer_headings)
    chunk_list = list(chunks)
    spans = [[chunk.start, chunk.end] for chunk in chunk_list]
    if separator_side is not None:
        spans, is_complete = attach_separators(chunk_list, chunks, chunker, separator_side)
        smaller_size = chunker.max_size - 1
        if (
            not is_complete
            and may_retry
            and smaller_size > max(chunker.overlap, chunker.min_size or 0)
        ):
            # Two adjacent chunks are exactly `max_size`, so leave space for a separator.
            [smaller] = replace(chunker, max_size=smaller_size).chunk_documents(
                [item.content], [""]
            )
            return _convert_chunks(item, smaller, chunker, separator_side, id_generator, False)

    converted = []
    for chunk, (start, end) in zip(chunk_list, spans, strict=True):
        chunk_id = id_generator.generate_id(item.id, chunk.text)
        metadata = create_metadata(chunk, chunks, chunk_id, item.metadata, chunker.has_context)
        text = chunks.document.text[start:end]
        converted.append(AdapterChunk(chunk_id, text, start, end, chunk.page_start, metadata))
    return converted
