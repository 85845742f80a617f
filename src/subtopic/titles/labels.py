"""The input and the output of titling."""

from collections.abc import Sequence
from typing import NamedTuple

from subtopic.document import Document
from subtopic.text.words import split_words


class Label(NamedTuple):
    """A segment's title, keywords and optional summary."""

    title: str
    keywords: tuple[str, ...]
    summary: str | None = None


class LabelRequest(NamedTuple):
    """The segments of one document.

    Attributes:
        document: The document.
        boundaries: The indexes of the units that start a later segment.
        parent_boundaries: For subtopics, the boundaries of the topics that contain them.
        parent_titles: For subtopics, the titles of those topics.
    """

    document: Document
    boundaries: Sequence[int]
    parent_boundaries: Sequence[int] = ()
    parent_titles: Sequence[str] = ()

    @property
    def edges(self) -> list[int]:
        """The first unit of each segment, then the unit count. A blank document has no segment."""
        return [0] if self.document.is_blank else [0, *self.boundaries, len(self.document.spans)]

    def list_speaker_names(self) -> list[str]:
        """Return the words of the speakers' names, which extractive titles leave out."""
        labels = set(self.document.speakers or ())
        return [word for label in labels for word in split_words(label or "") if not word.isdigit()]
