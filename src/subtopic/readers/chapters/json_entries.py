"""Validate the `segments` of edited JSON. An error names the segment and the field."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from subtopic.exceptions import InputError, InputTooLargeError
from subtopic.readers import timestamps

# Deeper chapters would exceed Markdown's heading levels.
_MAX_DEPTH = 4


@dataclass
class SegmentEntry:
    """A segment as the file states it. `resolve_boundaries` sets `unit` and `is_moved`."""

    name: str
    title: str
    summary: str | None
    keywords: list[str]
    text: str
    start: float | None
    end: float | None
    start_time: float | None
    end_time: float | None
    children: list[SegmentEntry]
    unit: int = 0
    is_moved: bool = False


def parse_entries(segments: object, name_prefix: str = "segment ") -> list[SegmentEntry]:
    """Return the entries of a JSON list of segments."""
    parent_name = name_prefix.rstrip(".")
    if not isinstance(segments, list):
        raise _create_field_error(parent_name, "children", "a list", segments)
    if segments and name_prefix.count(".") >= _MAX_DEPTH:
        raise InputTooLargeError(f"{parent_name}: chapters nest at most {_MAX_DEPTH} deep")
    return [_parse_entry(each, f"{name_prefix}{n}") for n, each in enumerate(segments, 1)]


def iter_leaves(entries: list[SegmentEntry]) -> Iterator[SegmentEntry]:
    """Yield the entries that have no children, in order."""
    for entry in entries:
        yield from iter_leaves(entry.children) if entry.children else [entry]


def is_valid_number(value: Any) -> bool:  # noqa: ANN401
    """Return whether `value` can be a time or an offset."""
    return type(value) in (int, float) and 0 <= value < timestamps.MAX_TIME


def _parse_entry(fields: object, name: str) -> SegmentEntry:
    if not isinstance(fields, dict):
        raise InputError(f"{name} must be an object with a title")
    title, keywords = fields.get("title"), fields.get("keywords") or []
    if not isinstance(title, str) or not title.strip():
        raise _create_field_error(name, "title", "a non-empty string", title)
    if not isinstance(keywords, list) or not all(isinstance(word, str) for word in keywords):
        raise _create_field_error(name, "keywords", "a list of strings", keywords)
    summary, text = (_parse_string(fields, key, name) for key in ("summary", "text"))
    start, end, start_time, end_time = (
        _parse_number(fields, key, name) for key in ("start", "end", "start_time", "end_time")
    )
    children = parse_entries(fields.get("children") or [], f"{name}.")
    return SegmentEntry(
        name, title, summary or None, keywords, text, start, end, start_time, end_time, children
    )


def _parse_string(fields: dict[str, Any], key: str, name: str) -> str:
    value = fields.get(key) or ""
    if not isinstance(value, str):
        raise _create_field_error(name, key, "a string", value)
    return value


def _parse_number(fields: dict[str, Any], key: str, name: str) -> float | None:
    value, is_time = fields.get(key), key.endswith("time")
    if is_time and isinstance(value, str) and re.fullmatch(timestamps.TIME, value):
        return timestamps.parse_time(value)
    if isinstance(value, str) and re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        value = float(value)
    if value is None or is_valid_number(value):
        return value
    expected = 'seconds from 0, or a time like "12:30"' if is_time else "a number from 0"
    raise _create_field_error(name, key, expected, value)


def _create_field_error(name: str, key: str, expected: str, value: object) -> InputError:
    return InputError(f"{name}: {key} must be {expected}, not {json.dumps(value):.40}")
