"""A Haystack document splitter and file converter."""

import hashlib
from dataclasses import fields
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

from subtopic._utils.optional_imports import require_extra
from subtopic.chunking import Chunker
from subtopic.exceptions import InputError
from subtopic.integrations.splitting import AdapterChunk, AdapterInput, split_inputs
from subtopic.readers import read, read_bytes
from subtopic.segmentation.sizes import Size

with require_extra("haystack"):
    from haystack import Document, component, default_from_dict, default_to_dict
    from haystack.components.converters.utils import normalize_metadata
    from haystack.dataclasses import ByteStream
    from haystack.utils import deserialize_callable, serialize_callable


class _ChunkingComponent:
    """The options, their serialization, and the `meta` that Haystack's own splitter sets."""

    def __init__(
        self,
        max_size: float = 1000,
        *,
        size: Size = "chars",
        overlap: float = 0,
        min_size: float | None = None,
        markdown: bool | None = None,
        method: str | None = None,
        count_context: bool = False,
        context: bool = False,
    ) -> None:
        self.chunker = Chunker(
            max_size, size, overlap, min_size, markdown, method, count_context, context
        )

    def to_dict(self) -> dict[str, Any]:
        """Serialize the options. A size function must be importable by name."""
        options = {field.name: getattr(self.chunker, field.name) for field in fields(Chunker)}
        del options["context_template"]
        # Haystack refuses to deserialize a built-in function.
        if self.chunker.size is len:
            options["size"] = "chars"
        elif callable(self.chunker.size):
            options["size"] = serialize_callable(self.chunker.size)
        return default_to_dict(self, **options)

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        """Reverse `to_dict`."""
        options = dict(data.get("init_parameters", {}))
        if "." in options.get("size", ""):
            options["size"] = deserialize_callable(options["size"])
        return default_from_dict(cls, data | {"init_parameters": options})

    def _create_documents(
        self, chunks: list[AdapterChunk], source_id: str, *, use_chunk_ids: bool
    ) -> list[Document]:
        documents = []
        for index, chunk in enumerate(chunks):
            meta = chunk.metadata
            # The input's own `page_number` is that of its first page.
            first_page = meta["page_number"] if isinstance(meta.get("page_number"), int) else 1
            meta["page_number"] = first_page + (chunk.page or 1) - 1
            meta |= {"source_id": source_id, "split_id": index, "split_idx_start": chunk.start}
            meta.pop("_split_overlap", None)
            if self.chunker.overlap:
                meta["_split_overlap"] = []
            document_id = chunk.id if use_chunk_ids else ""
            documents.append(Document(id=document_id, content=chunk.text, meta=meta))
        for (earlier, first), (later, second) in pairwise(zip(chunks, documents, strict=True)):
            if (shared_length := earlier.end - later.start) > 0:
                # Each names the other, and the range of the other that it repeats.
                head, tail = (0, shared_length), (later.start - earlier.start, len(earlier.text))
                first.meta["_split_overlap"].append({"doc_id": second.id, "range": head})
                second.meta["_split_overlap"].append({"doc_id": first.id, "range": tail})
        return documents


@component
class SubtopicDocumentSplitter(_ChunkingComponent):
    """Splits where the topic changes. The options are `context` and those of `subtopic.chunk`.

    As with Haystack's own splitter, chunks keep the whitespace between them, because
    `SentenceWindowRetriever` concatenates them.
    """

    @component.output_types(documents=list[Document])
    def run(self, documents: list[Document]) -> dict[str, list[Document]]:
        """Return the chunks of `documents`."""
        results = split_inputs(map(_convert_document, documents), self.chunker, "end")
        return {
            "documents": [
                split
                for document, chunks in zip(documents, results, strict=True)
                for split in self._create_documents(chunks, document.id, use_chunk_ids=False)
            ]
        }


@component
class SubtopicConverter(_ChunkingComponent):
    """Reads files with `subtopic.read` and returns their chunks, with headings, pages and times.

    The options are those of `SubtopicDocumentSplitter`.
    """

    @component.output_types(documents=list[Document])
    def run(
        self,
        sources: list[str | Path | ByteStream],
        meta: dict[str, Any] | list[dict[str, Any]] | None = None,
    ) -> dict[str, list[Document]]:
        """Return one document for each chunk, whose `id` is the chunk id.

        Args:
            sources: Paths or byte streams.
            meta: Metadata for all sources, or one dictionary for each.
        """
        documents = []
        for source, metadata in zip(sources, normalize_metadata(meta, len(sources)), strict=True):
            item = _read_source(source, metadata)
            chunks = next(split_inputs([item], self.chunker, "end"))
            documents += self._create_documents(chunks, item.id, use_chunk_ids=True)
        return {"documents": documents}


def _convert_document(document: Document) -> AdapterInput:
    if document.content is None:
        raise InputError(f"document {document.id} has no text to split")
    # Haystack's default id is a hash of the content, so any edit changes it.
    stable_id = document.meta.get("file_path") or document.meta.get("url") or document.id
    return AdapterInput(document.content, str(stable_id), document.meta)


def _read_source(source: str | Path | ByteStream, metadata: dict[str, Any]) -> AdapterInput:
    if not isinstance(source, ByteStream):
        return AdapterInput(read(source), str(source), {"file_path": str(source), **metadata})
    metadata = source.meta | metadata
    name = metadata.get("file_path") or metadata.get("url")
    name = str(name or hashlib.sha256(source.data).hexdigest())
    return AdapterInput(read_bytes(source.data, name), name, metadata)
