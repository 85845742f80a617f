"""Chapters as plain values, which is how they are read back and how every writer takes them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Self

from subtopic.document import Document
from subtopic.exceptions import InputError

type ChapterNumber = tuple[int, ...]


@dataclass(frozen=True)
class Chapter:
    """The fields of a `Segment`. The last chapter has no `end_time` if the duration is unknown."""

    title: str
    summary: str | None = None
    keywords: list[str] = field(default_factory=list)
    speakers: list[str] = field(default_factory=list)
    start_time: float | None = None
    end_time: float | None = None
    page_start: int | None = None
    page_end: int | None = None
    start: int = 0
    end: int = 0
    text: str = ""
    children: list[Chapter] = field(default_factory=list)

    def get_unit_range(self, document: Document) -> range:
        """Return the indexes of its units in `document`."""
        return range(*document.spans[:, 0].searchsorted([self.start, self.end]).tolist())


@dataclass(frozen=True)
class ChapterTree:
    """A document's chapters.

    Attributes:
        document: The text that their offsets refer to.
        topics: The top level.
        is_markdown: Whether the document's text is Markdown already.
        generated_labels: The titles and summaries that Subtopic wrote, and not a person.
    """

    document: Document
    topics: list[Chapter]
    is_markdown: bool = False
    generated_labels: frozenset[str] = frozenset()

    def iter_numbered(self) -> Iterator[tuple[ChapterNumber, Chapter]]:
        """Yield each chapter before its children, with its number: (2, 1) is section 2.1."""
        return _iter_numbered(self.topics, ())

    def get_leaves(self) -> list[Chapter]:
        """Return the chapters that have no children."""
        return [chapter for _, chapter in self.iter_numbered() if not chapter.children]

    def with_duration(self, duration: float) -> Self:
        """Return the same chapters, the last of which ends at `duration` seconds."""
        for number, chapter in enumerate(self.get_leaves(), 1):
            if (chapter.start_time or 0) >= duration:
                raise InputError(
                    f"chapter {number} starts at {chapter.start_time:g} s, "
                    f"but the recording ends at {duration:g} s"
                )
        return replace(self, topics=_replace_last_end_time(self.topics, duration))


def _iter_numbered(
    chapters: Iterable[Chapter], parent_number: ChapterNumber
) -> Iterator[tuple[ChapterNumber, Chapter]]:
    for ordinal, chapter in enumerate(chapters, 1):
        yield (*parent_number, ordinal), chapter
        yield from _iter_numbered(chapter.children, (*parent_number, ordinal))


def _replace_last_end_time(chapters: list[Chapter], end_time: float) -> list[Chapter]:
    if not chapters or chapters[-1].start_time is None:
        return chapters
    children = _replace_last_end_time(chapters[-1].children, end_time)
    return [*chapters[:-1], replace(chapters[-1], end_time=end_time, children=children)]
