"""A list of `MM:SS Title` lines, as in the description of a YouTube video."""

import re
from collections import Counter
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from subtopic.exceptions import InputError
from subtopic.readers import timestamps

if TYPE_CHECKING:
    from subtopic.readers.chapters.tree import ChapterTree

_LIST_MARKER = r"(?:[-*•+]\s*|\d+[.)]\s+)?"
_ENTRY = re.compile(
    rf"{_LIST_MARKER}[(\[]?(?P<time>{timestamps.TIME})(?:\s?[-–]\s?{timestamps.TIME}(?=[\s)\]]))?"
    r"[)\]]?(?:\s*[-–—:|](?=\s)|(?=\s)|$)\s*(?P<title>.*)"
)
# A first line such as `Chapters:` or `## Timestamps`.
_HEADER = re.compile(r"#+ .{1,60}|.{1,60}:|[\W_]*(?i:chapters|timestamps|timecodes|contents)[\W_]*")
_SPEAKER_LABEL = re.compile(r"([^:]{1,40}): ")
_MAX_TITLE_LENGTH = 200
# Transcribed speech has about 14 bytes a second in UTF-8, in English and Chinese alike.
_MAX_BYTES_PER_SECOND = 7
# The writer replaces the colon of a time in a title, which YouTube would turn into a link.
_ESCAPED_TIME_COLON = re.compile(r"(?<=\d)∶(?=\d\d)")


class _ListEntry(NamedTuple):
    line_number: int
    start_time: float
    title: str


def read_timestamp_list(text: str) -> ChapterTree | None:
    """Return the chapters, or None if `text` is something else, such as a timed transcript."""
    lines = [(n, line.strip()) for n, line in enumerate(text.splitlines(), 1) if line.strip()]
    if lines and not _ENTRY.fullmatch(lines[0][1]) and _HEADER.fullmatch(lines[0][1]):
        del lines[0]
    entries, invalid_lines = [], []
    for line_number, line in lines:
        if len(line) > _MAX_TITLE_LENGTH or not (match := _ENTRY.fullmatch(line)):
            invalid_lines.append((line_number, line))
            continue
        title = _ESCAPED_TIME_COLON.sub(":", match["title"])
        entries.append(_ListEntry(line_number, timestamps.parse_time(match["time"]), title))
    if not entries or _is_transcript(entries):
        return None
    if invalid_lines:
        if entries[0].start_time or len(entries) < 2 * len(invalid_lines):
            return None
        line_number, line = invalid_lines[0]
        raise InputError(
            f"line {line_number} of the chapter list is not `MM:SS Title`: {line[:40]!r}; "
            "correct it, or give --from if this is not a chapter list"
        )
    _validate_entries(entries)
    return _build_tree(entries)


def _is_transcript(entries: list[_ListEntry]) -> bool:
    """Return whether the lines are utterances: as dense as speech, or sentences, or dialogue."""
    from subtopic.text.punctuation import has_sentence_end

    titles = [entry.title for entry in entries]
    times = [entry.start_time for entry in entries]
    if len("".join(titles[:-1]).encode()) > _MAX_BYTES_PER_SECOND * (max(times) - min(times)):
        return True
    speakers = Counter(match[1] for title in titles if (match := _SPEAKER_LABEL.match(title)))
    # Titles may be questions, or have a prefix such as `Sponsor:`.
    statement_count = sum(has_sentence_end(title) and title[-1] not in "?？" for title in titles)
    if statement_count > len(titles) / 2:
        return True
    if times[0] == 0:
        return 1 < len(speakers) < speakers.total() == len(titles)
    return len(titles) == 1 or speakers.total() > len(titles) / 2


def _validate_entries(entries: list[_ListEntry]) -> None:
    for entry in entries:
        if not entry.title:
            raise InputError(f"line {entry.line_number} has a time but no title")
    for previous, entry in pairwise(entries):
        if entry.start_time <= previous.start_time:
            raise InputError(
                f"line {entry.line_number} starts at {entry.start_time:g} s, which is not after "
                f"line {previous.line_number} at {previous.start_time:g} s"
            )


def _build_tree(entries: list[_ListEntry]) -> ChapterTree:
    from subtopic.document import Document
    from subtopic.readers.chapters.tree import Chapter, ChapterTree

    end_times = [*(entry.start_time for entry in entries[1:]), None]
    chapters = [
        Chapter(entry.title, start_time=entry.start_time, end_time=end_time)
        for entry, end_time in zip(entries, end_times, strict=True)
    ]
    return ChapterTree(Document.from_units([]), chapters)
