"""The metadata that every adapter gives a chunk. Values are scalars, as vector stores require."""

import re
from collections.abc import Mapping
from copy import deepcopy
from typing import Any

from subtopic.chunking import Chunk, Chunks
from subtopic.chunking.context import PATH_SEPARATOR
from subtopic.document import Heading

_IMMUTABLE_TYPES = (str, int, float, bool, type(None))
_CHUNK_ID = re.compile(r"[0-9a-f]{8}-[0-9a-f]{4}-5[0-9a-f]{3}-[0-9a-f]{4}-[0-9a-f]{12}")


def read_outer_headings(metadata: Mapping[str, Any]) -> tuple[Heading, ...]:
    """Return the heading path that an earlier pass stored in `metadata`, if there is one."""
    if not _is_chunk(metadata) or not metadata.keys() >= {"headings", "heading_levels"}:
        return ()
    levels = metadata["heading_levels"].split(",")
    titles = metadata["headings"].split(PATH_SEPARATOR, len(levels) - 1)
    return tuple(Heading(0, int(level), t) for level, t in zip(levels, titles, strict=False))


def create_metadata(
    chunk: Chunk, chunks: Chunks, chunk_id: str, inherited: Mapping[str, Any], has_context: bool
) -> dict[str, Any]:
    """Return a copy of `inherited`, with the values of `chunk` under its unused keys.

    If `inherited` is from an earlier pass, the values of that pass are updated.
    """
    metadata = {
        key: value if type(value) in _IMMUTABLE_TYPES else deepcopy(value)
        for key, value in inherited.items()
    }
    page_shift = 0
    if _is_chunk(inherited):
        del metadata["chunk_id"]
        if chunks.outer_headings:
            del metadata["headings"], metadata["heading_levels"]
        if inherited.keys() >= {"topic", "context"}:
            del metadata["context"]
            has_context = True
        if (first_page := chunks[0].page_start) and inherited.keys() >= {"page_start", "page_end"}:
            page_shift = metadata.pop("page_start") - first_page
            del metadata["page_end"]

    metadata.setdefault("chunk_id", chunk_id)
    if chunk.headings and "headings" not in metadata:
        metadata["headings"] = PATH_SEPARATOR.join(chunk.headings)
        levels = (str(heading.level) for heading in chunk.heading_path)
        metadata["heading_levels"] = ",".join(levels)
    for key, value in _get_provenance(chunk, page_shift).items():
        metadata.setdefault(key, value)
    if has_context:
        metadata.setdefault("topic", chunk.topic.title)
        metadata.setdefault("context", chunk.context)
    return metadata


def _get_provenance(chunk: Chunk, page_shift: int) -> dict[str, Any]:
    values: dict[str, Any] = {}
    if (page_start := chunk.page_start) and (page_end := chunk.page_end):
        values |= {"page_start": page_start + page_shift, "page_end": page_end + page_shift}
    if chunk.start_time is not None:
        values |= {"start_time": chunk.start_time, "end_time": chunk.end_time}
    if chunk.speakers:
        values["speakers"] = ", ".join(chunk.speakers)
    return values


def _is_chunk(metadata: Mapping[str, Any]) -> bool:
    chunk_id = metadata.get("chunk_id")
    return isinstance(chunk_id, str) and _CHUNK_ID.fullmatch(chunk_id) is not None
