"""Infer which field of a segment was edited, and make its first unit and its times agree."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from subtopic._utils.arrays import Ints
from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.readers.chapters.json_entries import SegmentEntry, iter_leaves


class OriginalSegment(NamedTuple):
    """A leaf segment before any edit: a row of `source.found`."""

    unit: int
    start: int
    start_time: float | None
    end_time: float | None


def resolve_boundaries(
    entries: list[SegmentEntry],
    offsets: Sequence[int],
    document: Document,
    source_units: Ints,
    originals: list[OriginalSegment],
) -> None:
    """Set the `unit`, `start_time` and `end_time` of each leaf.

    Args:
        entries: The top-level segments.
        offsets: The offset of each leaf's text in `document`.
        document: The edited text.
        source_units: For each unit of `document`, the index of the original unit.
        originals: The leaves before any edit.
    """
    leaves = list(iter_leaves(entries))
    originals_by_unit = {original.unit: original for original in originals}
    start_times = {original.start_time for original in originals}
    for entry, offset in zip(leaves, offsets, strict=True):
        entry.unit = int(document.spans[:, 0].searchsorted(offset))
        has_text = bool(entry.text.strip())
        original = originals_by_unit.get(int(source_units[entry.unit])) if has_text else None
        _resolve_start(entry, offset, document, original, start_times)
    _propagate_parent_times(entries, document, start_times)
    leaves[0].unit = 0
    _validate_order(leaves)
    _resolve_end_times(leaves, {None, *(original.end_time for original in originals)})


def _resolve_start(
    entry: SegmentEntry,
    offset: int,
    document: Document,
    original: OriginalSegment | None,
    original_start_times: set[float | None],
) -> None:
    """`original` is the segment that started with the first words of `entry`, if one did."""
    has_text = bool(entry.text.strip())
    if original is None:
        entry.is_moved = True
        is_time_edited = not has_text or entry.start_time not in original_start_times
    else:
        is_time_edited = entry.start_time != original.start_time
        entry.is_moved = is_time_edited or entry.start != original.start
    if entry.start_time is not None and is_time_edited:
        _move_to_time(entry, entry.start_time, document)
    elif entry.is_moved and len(document.spans) and (has_text or entry.start is not None):
        if entry.start is not None and (original is not None or not has_text):
            shift = 0 if original is None else offset - original.start
            entry.unit = _find_nearest(document.spans[:, 0], entry.start + shift)
        if document.times is not None:
            entry.start_time = float(document.times[entry.unit, 0])


def _move_to_time(entry: SegmentEntry, seconds: float, document: Document) -> None:
    entry.start_time, entry.is_moved = seconds, True
    if document.times is not None:
        if seconds >= (end := document.times.max()):
            raise InputError(f"{entry.name}: start_time {seconds:g} is not before the end, {end:g}")
        entry.unit = _find_nearest(document.times[:, 0], seconds)


def _find_nearest(values: np.ndarray, target: float) -> int:
    return int(np.abs(values - target).argmin())


def _propagate_parent_times(
    entries: list[SegmentEntry], document: Document, original_start_times: set[float | None]
) -> None:
    """Apply a topic's edited start time to its first subtopic."""
    for entry in entries:
        if entry.children:
            if entry.start_time is not None and entry.start_time not in original_start_times:
                _move_to_time(next(iter_leaves([entry])), entry.start_time, document)
            _propagate_parent_times(entry.children, document, original_start_times)


def _validate_order(leaves: list[SegmentEntry]) -> None:
    untimed = [entry for entry in leaves if entry.start_time is None]
    if 0 < len(untimed) < len(leaves):
        raise InputError(f"{untimed[0].name} needs a start_time, as the others have")
    for previous, entry in pairwise(leaves):
        # Unedited times may be equal or out of order, because of overlapping speech.
        is_edited = entry.is_moved or previous.is_moved
        is_earlier = (entry.start_time or 0) < (previous.start_time or 0)
        if entry.unit < previous.unit or (is_edited and is_earlier):
            raise InputError(f"{entry.name} starts before {previous.name}")
        if is_edited and entry.start_time is not None and entry.start_time == previous.start_time:
            raise InputError(f"{entry.name} starts at the same time as {previous.name}")


def _resolve_end_times(leaves: list[SegmentEntry], original_end_times: set[float | None]) -> None:
    """End a chapter where a moved one starts, and the last where the recording ends."""
    for entry, following in pairwise(leaves):
        if following.is_moved or entry.end_time in (None, following.start_time):
            entry.end_time = following.start_time
        elif entry.end_time not in original_end_times:
            raise InputError(
                f"{entry.name} has a new end_time; to move its end, "
                f"change the start_time of {following.name}"
            )
    last = leaves[-1]
    start_time = last.start_time or 0
    if last.end_time in original_end_times:
        later_times = (time for time in original_end_times if time and time > start_time)
        last.end_time = max(later_times, default=last.end_time)
    if last.end_time is not None and last.end_time < start_time:
        raise InputError(
            f"{last.name}: end_time {last.end_time:g} is before start_time {start_time:g}"
        )
