"""A meeting as sentences, which are what items are detected in and quoted from."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, starmap

import numpy as np

from subtopic._utils.arrays import Ints
from subtopic.document import Document
from subtopic.meetings.extraction.subjects import Subject, extract_subjects
from subtopic.meetings.term_vectors import collect_name_parts
from subtopic.text.sentences import find_sentences

# In characters. An "Okay." stays with the sentence that follows it.
_MAX_INTERJECTION_LENGTH = 8
MAX_REPLY_DISTANCE = 3


@dataclass(frozen=True)
class Sentences:
    """The sentences of a meeting whose units may be whole turns.

    Attributes:
        document: The same text, with one unit for each sentence.
        units: For each sentence, the index of the original unit that contains it.
    """

    document: Document
    units: Ints

    @cached_property
    def texts(self) -> list[str]:
        """The text of each sentence, with single spaces."""
        text = self.document.text
        return [" ".join(text[start:end].split()) for start, end in self.document.spans.tolist()]

    @cached_property
    def speakers(self) -> tuple[str | None, ...]:
        """The speaker of each sentence."""
        return self.document.speakers or (None,) * len(self)

    @cached_property
    def subjects(self) -> list[Subject]:
        """The subject of each sentence."""
        names = collect_name_parts(self.speakers)
        return extract_subjects(self.texts, names, self.document.language)

    def __len__(self) -> int:
        return len(self.units)

    def find_reply(self, index: int) -> int | None:
        """Return the first sentence by another speaker shortly after sentence `index`, if any."""
        following = range(index + 1, min(index + 1 + MAX_REPLY_DISTANCE, len(self)))
        speaker = self.speakers[index]
        return next((reply for reply in following if self.speakers[reply] != speaker), None)

    def get_ranges(self, boundaries: list[int]) -> list[range]:
        """Return the sentences of each topic, given `boundaries` between the original units."""
        edges = self.units.searchsorted(boundaries).tolist()
        return list(starmap(range, pairwise([0, *edges, len(self)])))


def split_sentences(document: Document) -> Sentences:
    """Split the units of `document`, which must not be blank."""
    passages = [(start, end) for start, end in document.spans.tolist() if end > start]
    spans = find_sentences(document.text, passages, language=document.language)
    units = document.spans[:, 0].searchsorted(spans[:, 0], side="right") - 1
    is_joined = (np.diff(spans)[:-1, 0] <= _MAX_INTERJECTION_LENGTH) & (units[:-1] == units[1:])
    is_first, is_last = np.r_[True, ~is_joined], np.r_[~is_joined, True]
    spans = np.column_stack([spans[is_first, 0], spans[is_last, 1]])
    return Sentences(document.subdivide_units(spans), units[is_first])
