"""Read Subtopic's own JSON back, with a person's edits. docs/chapters.md gives the rules."""

import json
from dataclasses import replace
from itertools import pairwise
from typing import Any

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.readers.chapters.boundary_edits import OriginalSegment, resolve_boundaries
from subtopic.readers.chapters.json_entries import (
    SegmentEntry,
    is_valid_number,
    iter_leaves,
    parse_entries,
)
from subtopic.readers.chapters.realignment import realign_text
from subtopic.readers.chapters.redaction import count_words, is_extracted_title, redact_labels
from subtopic.readers.chapters.tree import Chapter, ChapterTree
from subtopic.text.words import normalize_text

# Whitespace between two segments is restored up to this length, which keeps offsets unchanged.
_MAX_GAP_LENGTH = 1000
_MAX_PAGE = 10**6


def read_edited_json(text: str) -> ChapterTree | None:
    """Return the chapters in a JSON object, or None if it has no titled `segments`.

    A generated title that quotes a deleted word is returned empty, for the caller to replace.
    """
    content = _parse_json(text)
    segments = content.get("segments")
    if not isinstance(segments, list) or not any(
        isinstance(segment, dict) and "title" in segment for segment in segments
    ):
        return None
    entries = parse_entries(segments)
    _validate_parent_texts(entries)
    leaves = list(iter_leaves(entries))
    edited_text, offsets = _join_texts(leaves)
    source = content.get("source") or _create_default_source(leaves)
    try:
        originals = list(map(OriginalSegment._make, source["found"]))
        if content.get("source"):
            _validate_source(originals, source)
        document, source_units = realign_text(edited_text, offsets, source["units"])
    except AttributeError, IndexError, KeyError, OverflowError, TypeError, ValueError:
        raise InputError('"source" is damaged; restore it, or remove it whole') from None
    resolve_boundaries(entries, offsets, document, source_units, originals)
    chapters = _build_chapters(entries, document, len(document.spans))
    return _redact_tree(ChapterTree(document, chapters, bool(source.get("markdown"))), source)


def _parse_json(text: str) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(text)
    except json.JSONDecodeError as error:
        position = f"line {error.lineno}, column {error.colno}"
        raise InputError(f"invalid JSON at {position}: {error.msg}") from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None
    return content


def _validate_source(originals: list[OriginalSegment], source: dict[str, Any]) -> None:
    units = source["units"]
    times = [time for each in originals for time in (each.start_time, each.end_time)]
    numbers = [time for time in times if time is not None]
    numbers += [number for each in originals for number in (each.unit, each.start)]
    numbers += [unit[key] for unit in units for key in ("start_time", "end_time") if key in unit]
    headings = [unit["heading"] for unit in units if "heading" in unit]
    if not (
        all(map(is_valid_number, numbers))
        and all(isinstance(unit.get("speaker"), str | None) for unit in units)
        and all(type(level) is int and type(title) is str for level, title in headings)
        and all(unit.get("page", 1) in range(1, _MAX_PAGE + 1) for unit in units)
        and all(type(label) is str for label in source.get("generated", ()))
    ):
        raise ValueError


def _validate_parent_texts(entries: list[SegmentEntry]) -> None:
    """Refuse a deletion that was made only in a parent's text, since it would have no effect."""
    for entry in entries:
        is_edited = entry.end is not None and len(entry.text) != entry.end - (entry.start or 0)
        if entry.children and entry.text and is_edited:
            leaf_text = " ".join(leaf.text for leaf in iter_leaves(entry.children))
            if count_words(leaf_text) - count_words(entry.text):
                raise InputError(
                    f"{entry.name}: its children's text has words that its own text lacks; "
                    "edit the children's text, and remove this text"
                )
        _validate_parent_texts(entry.children)


def _join_texts(leaves: list[SegmentEntry]) -> tuple[str, list[int]]:
    """Return the concatenated texts and the offset of each. They must be in the source's order."""
    for previous, entry in pairwise(entry for entry in leaves if entry.start is not None):
        if (entry.start or 0) < (previous.start or 0):
            raise InputError(f"{entry.name} starts before {previous.name}")
    parts, offsets, length, end = [], [], 0, 0
    for entry in leaves:
        gap = int((entry.start or 0) - end)
        if not (entry.end and 0 <= gap <= _MAX_GAP_LENGTH):
            gap = 1 if entry.text else 0
        parts += ["\n" * gap, entry.text]
        offsets.append(length + gap)
        length, end = length + gap + len(entry.text), int(entry.end or end)
    return "".join(parts), offsets


def _create_default_source(leaves: list[SegmentEntry]) -> dict[str, Any]:
    """Replace a missing `source`: each segment's text is one paragraph, and nothing was edited."""
    return {
        "found": [(i, leaf.start, leaf.start_time, leaf.end_time) for i, leaf in enumerate(leaves)],
        "units": [{"text": leaf.text, "paragraph": True} for leaf in leaves],
        "generated": [],
    }


def _build_chapters(entries: list[SegmentEntry], document: Document, stop: int) -> list[Chapter]:
    """Return the chapters of `entries`, the last of which ends before the unit `stop`."""
    chapters = []
    first_units = [next(iter_leaves([entry])).unit for entry in entries]
    for entry, (first, end_unit) in zip(entries, pairwise([*first_units, stop]), strict=True):
        start = end = len(document.text)
        if first < len(document.spans):
            start = int(document.spans[first, 0])
            end = int(document.spans[end_unit - 1, 1]) if first < end_unit else start
        speakers = dict.fromkeys((document.speakers or ())[first:end_unit])
        leaves = list(iter_leaves([entry]))
        chapters.append(
            Chapter(
                title=entry.title,
                summary=entry.summary,
                keywords=entry.keywords,
                speakers=[name for name in speakers if name is not None],
                start_time=leaves[0].start_time,
                end_time=leaves[-1].end_time,
                page_start=document.get_page(start),
                page_end=document.get_page(max(start, end - 1)),
                start=start,
                end=end,
                text=document.text[start:end],
                children=_build_chapters(entry.children, document, end_unit),
            )
        )
    return chapters


def _redact_tree(tree: ChapterTree, source: dict[str, Any]) -> ChapterTree:
    original_text = " ".join(" ".join(unit["text"] for unit in source["units"]).split())
    if "generated" in source:
        generated = frozenset(source["generated"])
    else:
        # Release 0.1.0 did not record which titles it generated.
        normalized = normalize_text(original_text)
        titles = (chapter.title for _, chapter in tree.iter_numbered())
        generated = frozenset(title for title in titles if is_extracted_title(title, normalized))
    deleted_words = count_words(original_text) - count_words(tree.document.text)
    topics = tree.topics
    if deleted_words:
        topics = [redact_labels(topic, deleted_words, generated) for topic in topics]
    return replace(tree, topics=topics, generated_labels=generated)
