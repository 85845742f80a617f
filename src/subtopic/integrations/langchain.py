"""A LangChain text splitter and document loader."""

import math
import os
from collections.abc import Callable, Iterable, Iterator
from typing import Any, Literal

from subtopic._utils.optional_imports import require_extra
from subtopic.chunking import Chunker
from subtopic.integrations.separators import SeparatorSide
from subtopic.integrations.splitting import AdapterInput, split_inputs
from subtopic.methods import Method
from subtopic.readers import read
from subtopic.segmentation.sizes import Size

with require_extra("langchain"):
    from langchain_core.document_loaders import BaseLoader
    from langchain_core.documents import Document
    from langchain_text_splitters import TextSplitter

type _FilePath = str | os.PathLike[str]


class SubtopicTextSplitter(TextSplitter):
    """Splits where the topic changes.

    The options are those of `subtopic.chunk`. LangChain's own names for the first three work too:
    `chunk_size`, `length_function` and `chunk_overlap`.

    Args:
        context: Whether to add `topic` and `context` to each chunk's metadata.
        add_start_index: Whether to add `start_index`, the chunk's offset in its text.
        strip_whitespace: If false, chunks keep the whitespace between them.
        keep_separator: Where that whitespace goes: the `start` (or true) or `end` of a chunk.
    """

    def __init__(
        self,
        max_size: float = 1000,
        *,
        size: Size = "chars",
        overlap: float = 0,
        min_size: float | None = None,
        markdown: bool | None = None,
        method: str | Method | None = None,
        count_context: bool = False,
        context: bool = False,
        add_start_index: bool = True,
        strip_whitespace: bool = True,
        keep_separator: bool | Literal["start", "end"] = True,
        chunk_size: int | None = None,
        length_function: Callable[[str], int] | None = None,
        chunk_overlap: int | None = None,
    ) -> None:
        self._chunker = Chunker(
            max_size if chunk_size is None else chunk_size,
            length_function or size,
            overlap if chunk_overlap is None else chunk_overlap,
            min_size,
            markdown,
            method,
            count_context,
            context,
        )
        self._separator_side: SeparatorSide | None = None
        if keep_separator and not strip_whitespace:
            self._separator_side = "end" if keep_separator == "end" else "start"
        super().__init__(
            chunk_size=math.ceil(self._chunker.max_size),
            chunk_overlap=int(self._chunker.overlap),
            keep_separator=keep_separator,
            add_start_index=add_start_index,
            strip_whitespace=strip_whitespace,
        )

    def split_text(self, text: str) -> list[str]:
        """Return the text of each chunk."""
        [chunks] = split_inputs([AdapterInput(text, "", {})], self._chunker, self._separator_side)
        return [chunk.text for chunk in chunks]

    def create_documents(
        self, texts: list[str], metadatas: list[dict[Any, Any]] | None = None
    ) -> list[Document]:
        """Return the chunks of `texts`, each with its own copy of its text's metadata."""
        pairs = zip(texts, metadatas or [{}] * len(texts), strict=True)
        return self._split_inputs(_create_input(text, None, metadata) for text, metadata in pairs)

    def split_documents(self, documents: Iterable[Document]) -> list[Document]:
        """Return the chunks of `documents`. Unlike the base class, this reads each one's `id`."""
        return self._split_inputs(
            _create_input(document.page_content, document.id, document.metadata)
            for document in documents
        )

    def _split_inputs(self, inputs: Iterable[AdapterInput]) -> list[Document]:
        documents = []
        for chunks in split_inputs(inputs, self._chunker, self._separator_side):
            for chunk in chunks:
                if self._add_start_index:
                    chunk.metadata["start_index"] = chunk.start
                documents.append(Document(page_content=chunk.text, metadata=chunk.metadata))
        return documents


class SubtopicLoader(BaseLoader):
    """Reads files with `subtopic.read` and yields their chunks, with headings, pages and times.

    Args:
        file_path: A path, or several.
        max_size: As for `subtopic.chunk`.
        format: As for `subtopic.read`.
        options: `context`, and the other options of `subtopic.chunk`.
    """

    def __init__(
        self,
        file_path: _FilePath | Iterable[_FilePath],
        max_size: float = 1000,
        *,
        format: str | None = None,
        **options: Any,  # noqa: ANN401
    ) -> None:
        paths = [file_path] if isinstance(file_path, str | os.PathLike) else file_path
        self._paths = [os.fspath(path) for path in paths]
        self._format = format
        self._chunker = Chunker(max_size, **options)

    def lazy_load(self) -> Iterator[Document]:
        """Yield one document for each chunk. Its `id` is the chunk id."""
        for path in self._paths:
            source = AdapterInput(read(path, self._format), path, {"source": path})
            for chunk in next(split_inputs([source], self._chunker)):
                metadata = chunk.metadata | {"start_index": chunk.start}
                yield Document(page_content=chunk.text, metadata=metadata, id=chunk.id)


def _create_input(text: str, document_id: str | None, metadata: dict[Any, Any]) -> AdapterInput:
    return AdapterInput(text, document_id or str(metadata.get("source", "")), metadata)
