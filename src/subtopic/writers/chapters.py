"""The input of every chapter writer."""

from collections import defaultdict
from dataclasses import fields, replace
from typing import Self

import numpy as np

from subtopic.readers.chapters.tree import Chapter, ChapterTree
from subtopic.segmentation.results import Segment, Segmentation

_UNTITLED = "Untitled"


class Chapters(ChapterTree):
    """A document's titled chapters, as the functions in `subtopic.writers.FORMATS` take them."""

    @classmethod
    def of(cls, topics: Segmentation, *, is_markdown: bool = False) -> Self:
        """Title the segments of `topics`. `is_markdown` says that the text is Markdown already."""
        chapters = cls(topics.document, list(map(_convert_segment, topics)), is_markdown)
        return replace(chapters, generated_labels=frozenset(chapters.list_labels()))

    @classmethod
    def from_edits(cls, tree: ChapterTree) -> Self:
        """Complete the result of `read_chapters`, with a new title for each one it redacted."""
        titles = _generate_missing_titles(tree)
        topics = _fill_titles(tree.topics, titles, depth=1)
        labels = tree.generated_labels.union(titles.values(), [_UNTITLED])
        return cls(tree.document, topics, tree.is_markdown, labels)

    def list_labels(self) -> list[str]:
        """Return every title and summary, in order."""
        pairs = ((chapter.title, chapter.summary) for _, chapter in self.iter_numbered())
        return [label for pair in pairs for label in pair if label]


def _convert_segment(segment: Segment) -> Chapter:
    values = {field.name: getattr(segment, field.name) for field in fields(Chapter)}
    return replace(Chapter(**values), children=list(map(_convert_segment, segment.children)))


def _generate_missing_titles(tree: ChapterTree) -> dict[tuple[int, int], str]:
    """Return new titles by depth and start offset. Each depth is titled as one segmentation."""
    levels = defaultdict(list)
    for number, chapter in tree.iter_numbered():
        if chapter.text:
            levels[len(number)].append(chapter)
    titles: dict[tuple[int, int], str] = {}
    for depth, chapters in levels.items():
        if not all(chapter.title for chapter in chapters):
            ranges = [chapter.get_unit_range(tree.document) for chapter in chapters]
            edges = {unit for units in ranges for unit in (units.start, units.stop)}
            boundaries = sorted(edges - {0, len(tree.document.spans)})
            topics = Segmentation(tree.document, boundaries, np.zeros(len(tree.document.spans) - 1))
            titles |= {(depth, topic.start): topic.title for topic in topics}
    return titles


def _fill_titles(
    chapters: list[Chapter], titles: dict[tuple[int, int], str], depth: int
) -> list[Chapter]:
    return [
        replace(
            chapter,
            title=chapter.title or (titles[depth, chapter.start] if chapter.text else _UNTITLED),
            children=_fill_titles(chapter.children, titles, depth + 1),
        )
        for chapter in chapters
    ]
