"""The chapter formats that players read: WebVTT, Podcasting 2.0 and FFmpeg's metadata."""

import html
import json
import re
from typing import NamedTuple

from subtopic._utils.escaping import collapse_whitespace
from subtopic.exceptions import InputError
from subtopic.writers.chapters import Chapters

# A last chapter with no end time gets the mean duration of the others, and at least this.
_MIN_ESTIMATED_MILLISECONDS = 10_000


class ChapterCue(NamedTuple):
    """A chapter in a flat list, with its times in milliseconds."""

    start: int
    end: int
    title: str


def build_cues(chapters: Chapters, format_name: str) -> list[ChapterCue]:
    """Return the leaf chapters as contiguous cues from zero, each at least a millisecond long."""
    starts: list[int] = []
    leaves, end = chapters.get_leaves(), 0
    for chapter in leaves:
        if chapter.start_time is None:
            raise InputError(f"the {format_name} format needs times, and this text has none")
        starts.append(max(round(1000 * chapter.start_time), starts[-1] + 1) if starts else 0)
        end = max(end, round(1000 * (chapter.end_time or 0)), starts[-1] + 1)
    if leaves and leaves[-1].end_time is None:
        mean_duration = starts[-1] // max(len(starts) - 1, 1)
        end = starts[-1] + max(mean_duration, _MIN_ESTIMATED_MILLISECONDS)
    titles = [collapse_whitespace(chapter.title) for chapter in leaves]
    return list(map(ChapterCue, starts, [*starts[1:], end] if leaves else [], titles, strict=True))


def write_vtt(chapters: Chapters) -> str:
    """Return WebVTT chapters. Escaping `>` also keeps `-->` out of a title."""
    return "WEBVTT\n" + "".join(
        f"\n{number}\n{_format_vtt_timestamp(start)} --> {_format_vtt_timestamp(end)}\n"
        f"{html.escape(title, False)}\n"
        for number, (start, end, title) in enumerate(build_cues(chapters, "vtt"), 1)
    )


def write_podcast(chapters: Chapters) -> str:
    """Return the JSON chapters of Podcasting 2.0."""
    entries = [
        {"startTime": start / 1000, "endTime": end / 1000, "title": title}
        for start, end, title in build_cues(chapters, "podcast")
    ]
    if entries and chapters.get_leaves()[-1].end_time is None:
        del entries[-1]["endTime"]
    content = {"version": "1.2.0", "chapters": entries}
    return json.dumps(content, ensure_ascii=False, indent=2) + "\n"


def write_ffmetadata(chapters: Chapters) -> str:
    """Return metadata for FFmpeg to mux."""
    return ";FFMETADATA1\n" + "".join(
        f"\n[CHAPTER]\nTIMEBASE=1/1000\nSTART={start}\nEND={end}\ntitle={_escape_ffmetadata(title)}\n"
        for start, end, title in build_cues(chapters, "ffmetadata")
    )


def _escape_ffmetadata(title: str) -> str:
    # FFmpeg joins the next line to one that ends in a backslash, even an escaped one.
    return re.sub(r"[=;#\\]", r"\\\g<0>", title) + " " * title.endswith("\\")


def _format_vtt_timestamp(milliseconds: int) -> str:
    minutes, milliseconds = divmod(milliseconds, 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
