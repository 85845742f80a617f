"""Subtopic's own JSON. `subtopic.readers.chapters` reads it back after it has been edited."""

import json
from collections.abc import Iterator
from typing import Any

from subtopic._utils.escaping import escape_controls
from subtopic.document import Document
from subtopic.readers.chapters.tree import Chapter
from subtopic.writers.chapters import Chapters

_OPTIONAL_FIELDS = ("summary", "page_start", "page_end")
_encode_json = json.JSONEncoder(ensure_ascii=False).encode


def write_json(chapters: Chapters) -> str:
    """Return the segments, one field to a line, and the `source` that a later conversion needs."""
    if not chapters.topics:
        return '{"segments": []}\n'
    is_outline = any(topic.children for topic in chapters.topics)
    segments = _format_segments(chapters.topics, "  ", is_outline)
    source = f',\n  "source": {_format_source(chapters)}' if len(chapters.document.spans) else ""
    return escape_controls(f'{{\n  "segments": {segments}{source}\n}}\n')


def _format_source(chapters: Chapters) -> str:
    starts = chapters.document.spans[:, 0]
    generated = [label for label in chapters.list_labels() if label in chapters.generated_labels]
    originals = [
        [
            int(starts.searchsorted(chapter.start)),
            chapter.start,
            chapter.start_time,
            chapter.end_time,
        ]
        for chapter in chapters.get_leaves()
    ]
    units = ",\n      ".join(map(_encode_json, _iter_unit_records(chapters.document)))
    return (
        f'{{\n    "markdown": {_encode_json(chapters.is_markdown)},\n'
        f'    "found": {_encode_json(originals)},\n'
        f'    "generated": {_encode_json(generated)},\n'
        f'    "units": [\n      {units}\n    ]\n  }}'
    )


def _format_segments(chapters: list[Chapter], indent: str, is_outline: bool) -> str:
    entries = []
    for chapter in chapters:
        fields = {
            name: _encode_json(value)
            for name, value in vars(chapter).items()
            if name != "children" and (value is not None or name not in _OPTIONAL_FIELDS)
        }
        if is_outline:
            fields["children"] = _format_segments(chapter.children, indent + "    ", is_outline)
        lines = ",\n".join(f'{indent}    "{name}": {value}' for name, value in fields.items())
        entries.append(f"{indent}  {{\n{lines}\n{indent}  }}")
    return "[\n" + ",\n".join(entries) + f"\n{indent}]" if entries else "[]"


def _iter_unit_records(document: Document) -> Iterator[dict[str, Any]]:
    paragraphs = set(document.paragraphs.tolist())
    headings = {unit: [level, title] for unit, level, title in document.headings}
    for index, unit in enumerate(document.units):
        fields = {
            "start_time": unit.start_time,
            "end_time": unit.end_time,
            "speaker": unit.speaker,
            "page": unit.page,
            "paragraph": index in paragraphs or None,
            "heading": headings.get(index),
            "text": unit.text,
        }
        yield {name: value for name, value in fields.items() if value is not None}
