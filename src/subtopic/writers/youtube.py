"""Chapters for the description of a YouTube video, and a segmentation that meets its rules."""

import re
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from subtopic._utils.arrays import Floats
from subtopic._utils.serialization import format_timestamp
from subtopic.document import Document
from subtopic.exceptions import ConstraintError
from subtopic.segmentation.constraints import Constraints
from subtopic.segmentation.results import Segmentation
from subtopic.segmentation.sizes import create_measurer
from subtopic.writers.chapters import Chapters
from subtopic.writers.player_formats import ChapterCue, build_cues

_MIN_CHAPTER_COUNT = 3
_MIN_CHAPTER_SECONDS = 10
_MAX_DESCRIPTION_BYTES = 5000
_BRACKETS = str.maketrans("<>", "‹›")
# YouTube turns anything like 10:30 into a link to that time.
_TIME_COLON = re.compile(r"(?<=\d):(?=\d\d)")


def write_youtube(chapters: Chapters) -> str:
    """Return one line for each chapter, or raise a ConstraintError that names the rule."""
    entries = build_cues(chapters, "youtube")
    if violation := _find_violation(entries):
        raise ConstraintError(violation)
    return _format_description(entries)


def apply_youtube_rules(
    topics: Segmentation,
    constraints: Constraints,
    add_titles: Callable[[Segmentation], Segmentation] = lambda topics: topics,
) -> Segmentation:
    """Return `topics`, decoded again within YouTube's rules if they break one.

    The user's `constraints` still hold, or a ConstraintError says why they cannot.
    `add_titles` may be slow, so it is applied only to boundaries that are otherwise valid.
    """
    if not len(topics):
        return topics
    if not (violation := _find_violation(_build_entries(topics))):
        titled = add_titles(topics)
        if not (violation := _find_violation(_build_entries(titled))):
            return titled
    timeline = _make_times_contiguous(topics.document)
    timed = (
        constraints
        if constraints.size == "seconds"
        else Constraints(constraints.count, size="seconds")
    )
    timed = replace(timed, min_size=max(timed.min_size or 0, _MIN_CHAPTER_SECONDS))

    def decode_boundaries(count: int | None, scores: Floats) -> list[int]:
        return replace(timed, count=count).choose_boundaries(timeline, scores)

    max_count = len(decode_boundaries(None, np.ones_like(topics.scores))) + 1
    if max_count < _MIN_CHAPTER_COUNT:
        raise ConstraintError(
            f"YouTube needs {_MIN_CHAPTER_COUNT} chapters of {timed.min_size:g} seconds or more, "
            f"but the recording fits only {max_count}"
        )
    count = constraints.count or min(max(len(topics), _MIN_CHAPTER_COUNT), max_count)
    while True:
        constrained = add_titles(
            replace(topics, boundaries=decode_boundaries(count, topics.scores))
        )
        length = len(_format_description(_build_entries(constrained)).encode())
        if length <= _MAX_DESCRIPTION_BYTES or constraints.count or count == _MIN_CHAPTER_COUNT:
            break
        count = max(count * _MAX_DESCRIPTION_BYTES // length, _MIN_CHAPTER_COUNT)
    measurer = create_measurer(topics.document, constraints.size)
    sizes = [measurer.measure_range(topic.units.start, topic.units.stop) for topic in constrained]
    if min(sizes) < (constraints.min_size or 0) or max(sizes) > (constraints.max_size or np.inf):
        raise ConstraintError(f"{violation}; relax min_size or max_size")
    return constrained


def _build_entries(topics: Segmentation) -> list[ChapterCue]:
    return build_cues(Chapters.of(topics), "youtube")


def _make_times_contiguous(document: Document) -> Document:
    """Return `document` with each unit lasting until the next, as a chapter does."""
    assert document.times is not None
    # A chapter starts at the earliest time in it, and overlapping speech may be out of order.
    starts = np.floor(np.minimum.accumulate(document.times[::-1, 0])[::-1])
    edges = np.concatenate([[0], starts[1:].clip(min=0), [document.times.max()]])
    return replace(document, times=np.column_stack([edges[:-1], edges[1:]]))


def _find_violation(entries: list[ChapterCue]) -> str | None:
    if len(entries) < _MIN_CHAPTER_COUNT:
        return f"YouTube needs at least {_MIN_CHAPTER_COUNT} chapters, not {len(entries)}"
    for number, (start, end, _) in enumerate(entries, 1):
        if (seconds := end // 1000 - start // 1000) < _MIN_CHAPTER_SECONDS:
            return (
                f"chapter {number} lasts {seconds} seconds, "
                f"and YouTube needs {_MIN_CHAPTER_SECONDS}"
            )
    if (length := len(_format_description(entries).encode())) > _MAX_DESCRIPTION_BYTES:
        return f"the chapters take {length:,} bytes, and YouTube allows {_MAX_DESCRIPTION_BYTES:,}"
    return None


def _format_description(entries: list[ChapterCue]) -> str:
    return "".join(
        f"{format_timestamp(start / 1000)} {_TIME_COLON.sub('∶', title.translate(_BRACKETS))}\n"
        for start, _, title in entries
    )
