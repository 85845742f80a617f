"""Chapters that a person has edited or written: Subtopic's JSON, or `MM:SS Title` lines."""

import re
from typing import TYPE_CHECKING

from subtopic.readers.source import Source

if TYPE_CHECKING:
    from subtopic.readers.chapters.tree import ChapterTree

# After any byte order mark and whitespace, in UTF-8 or UTF-16.
_JSON_OBJECT_START = re.compile(rb"[\xef\xbb\xbf\xff\xfe\0\s]*\{")
_TEXT_SUFFIXES = ("", ".txt", ".text", ".md", ".markdown", ".chapters", ".youtube")
_MAX_LIST_BYTES = 2**20


def read_chapters(source: Source) -> ChapterTree | None:
    """Return the chapters in `source`, or None if it is in neither format.

    Raises:
        InputError: It holds chapters, but they are malformed or inconsistent.
    """
    if _JSON_OBJECT_START.match(source.data):
        source.check_size()
        if not ('"segments"' in source.text and '"title"' in source.text):
            return None
        from subtopic.readers.chapters.edited_json import read_edited_json

        return read_edited_json(source.text)
    is_candidate = source.suffix in _TEXT_SUFFIXES and 0 < len(source.data) <= _MAX_LIST_BYTES
    if is_candidate and not source.is_binary:
        from subtopic.readers.chapters.timestamp_list import read_timestamp_list

        return read_timestamp_list(source.text)
    return None
