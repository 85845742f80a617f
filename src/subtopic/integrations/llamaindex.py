"""A LlamaIndex node parser and reader."""

import os
import pickle
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import Any, Self
from uuid import uuid4

from subtopic._utils.optional_imports import require_extra
from subtopic.chunking import Chunker
from subtopic.integrations.splitting import AdapterChunk, AdapterInput, split_inputs
from subtopic.readers import read, read_bytes
from subtopic.segmentation.sizes import Size

with require_extra("llamaindex"):
    from fsspec import AbstractFileSystem
    from llama_index.core.node_parser import NodeParser
    from llama_index.core.readers.base import BaseReader
    from llama_index.core.schema import (
        DEFAULT_TEXT_NODE_TMPL,
        BaseNode,
        Document,
        MetadataMode,
        NodeRelationship,
        TextNode,
    )
    from llama_index.core.utils import get_tqdm_iterable
    from pydantic import ConfigDict, PrivateAttr, field_serializer

# How LlamaIndex's default templates join the `context` key and a node's text.
_CONTEXT_TEMPLATE = "context: {context}\n\n{text}"


class SubtopicNodeParser(NodeParser):
    """Splits where the topic changes. The options are those of `subtopic.chunk`.

    Attributes:
        context: Whether to add `topic` and `context` to each node's metadata. Of the added keys,
            only `context` is embedded and shown to the language model.
    """

    # Otherwise `chunk_size=256` would be accepted, and ignored.
    model_config = ConfigDict(extra="forbid")

    max_size: float = 1000
    size: Size = "chars"
    overlap: float = 0
    min_size: float | None = None
    markdown: bool | None = None
    method: str | None = None
    count_context: bool = False
    context: bool = False
    _size_cache_key: tuple[object, str] = PrivateAttr((None, ""))

    def model_post_init(self, _: Any, /) -> None:  # noqa: ANN401
        """Validate the options."""
        self._create_chunker()

    @classmethod
    def class_name(cls) -> str:
        """Return the name under which LlamaIndex serializes it."""
        return "SubtopicNodeParser"

    @classmethod
    def from_dict(cls, data: dict[str, Any], **kwargs: object) -> Self:
        """Reverse `to_dict`. Functions are not stored, so pass `size` or `id_func` again."""
        return super().from_dict({key: data[key] for key in data if key != "id_func"}, **kwargs)

    def __getstate__(self) -> dict[str, Any]:
        # The base class drops what cannot be pickled, and a worker would then count characters.
        pickle.dumps(self.size)
        return super().__getstate__()

    @field_serializer("size")
    def _serialize_size(self, size: Size) -> str:
        """The ingestion cache is keyed on this. Functions can share a name, so each gets a UUID."""
        if isinstance(size, str):
            return size
        if self._size_cache_key[0] is not size:
            self._size_cache_key = size, f"function {uuid4()}"
        return self._size_cache_key[1]

    def _create_chunker(self) -> Chunker:
        options = self.max_size, self.size, self.overlap, self.min_size, self.markdown, self.method
        return Chunker(*options, self.count_context, self.context, _CONTEXT_TEMPLATE)

    def _parse_nodes(
        self, nodes: Sequence[BaseNode], show_progress: bool = False, **kwargs: object
    ) -> list[BaseNode]:
        inputs = (
            AdapterInput(
                parent.get_content(MetadataMode.NONE),
                str(parent.metadata.get("file_path") or parent.ref_doc_id or parent.node_id),
                parent.metadata,
            )
            for parent in get_tqdm_iterable(nodes, show_progress, "Parsing nodes")
        )
        results = split_inputs(inputs, self._create_chunker())
        return [
            child
            for parent, chunks in zip(nodes, results, strict=True)
            for child in self._create_children(parent, chunks)
        ]

    def _postprocess_parsed_nodes(
        self, nodes: list[BaseNode], parent_doc_map: dict[str, Document]
    ) -> list[BaseNode]:
        """Only link neighbours. The base class's search for offsets fails on repeated text."""
        if self.include_prev_next_rel:
            for _, siblings in groupby(nodes, lambda node: node.ref_doc_id):
                _link_neighbours(list(siblings))
        return nodes

    def _create_children(self, parent: BaseNode, chunks: list[AdapterChunk]) -> Iterator[TextNode]:
        # A parent that is part of a document passes on that source, and its offset in it.
        source = parent.source_node or parent.as_related_node_info()
        offset = (parent.start_char_idx or 0) if isinstance(parent, TextNode) else 0
        text_template = getattr(parent, "text_template", DEFAULT_TEXT_NODE_TMPL)
        for index, chunk in enumerate(chunks):
            metadata = chunk.metadata if self.include_metadata else {}
            excluded_keys = _list_excluded_keys(metadata, parent.metadata)
            yield TextNode(
                id_=self.id_func(index, parent),
                text=chunk.text,
                start_char_idx=offset + chunk.start,
                end_char_idx=offset + chunk.end,
                metadata=metadata,
                excluded_embed_metadata_keys=parent.excluded_embed_metadata_keys + excluded_keys,
                excluded_llm_metadata_keys=parent.excluded_llm_metadata_keys + excluded_keys,
                metadata_separator=parent.metadata_separator,
                metadata_template=parent.metadata_template,
                text_template=text_template,
                relationships={NodeRelationship.SOURCE: source},
            )


class SubtopicReader(BaseReader):
    """Reads a file with `subtopic.read` and returns its chunks, with headings, pages and times.

    Args:
        max_size: As for `subtopic.chunk`.
        format: As for `subtopic.read`.
        options: `context`, and the other options of `subtopic.chunk`.
    """

    def __init__(
        self,
        max_size: float = 1000,
        *,
        format: str | None = None,
        **options: Any,  # noqa: ANN401
    ) -> None:
        self._format = format
        self._chunker = Chunker(max_size, context_template=_CONTEXT_TEMPLATE, **options)

    def lazy_load_data(
        self,
        file: str | os.PathLike[str],
        extra_info: Mapping[str, Any] | None = None,
        fs: AbstractFileSystem | None = None,
    ) -> Iterator[Document]:
        """Yield one document for each chunk. Its id is the chunk id.

        The parameters are those that `SimpleDirectoryReader` passes to a `file_extractor`.
        """
        path, inherited = os.fspath(file), extra_info or {}
        if fs is None:
            content = read(path, self._format)
        else:
            content = read_bytes(fs.cat_file(path), path, self._format)
        source = AdapterInput(content, path, {"file_path": path, **inherited})
        for chunk in next(split_inputs([source], self._chunker)):
            metadata = chunk.metadata | {"start_index": chunk.start}
            yield Document(
                id_=chunk.id,
                text=chunk.text,
                metadata=metadata,
                excluded_embed_metadata_keys=_list_excluded_keys(metadata, inherited),
                excluded_llm_metadata_keys=_list_excluded_keys(metadata, inherited),
            )


def _list_excluded_keys(metadata: Mapping[str, Any], inherited: Mapping[str, Any]) -> list[str]:
    return [key for key in metadata if key not in inherited and key != "context"]


def _link_neighbours(nodes: list[BaseNode]) -> None:
    if len(nodes) > 1:
        linked_nodes = [(node, node.as_related_node_info()) for node in nodes]
        for (previous, previous_info), (node, node_info) in pairwise(linked_nodes):
            previous.relationships[NodeRelationship.NEXT] = node_info
            node.relationships[NodeRelationship.PREVIOUS] = previous_info
