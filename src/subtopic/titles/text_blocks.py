"""Pack the segments of many documents into blocks of text that are processed as arrays.

Block and window sizes are bounded, so memory does not grow with a document's length.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from subtopic._utils.arrays import Ints
from subtopic._utils.batching import iter_batches
from subtopic.document import Document
from subtopic.titles.labels import LabelRequest

# In characters. A longer segment is represented by evenly spaced units.
_MAX_SEGMENT_LENGTH = 30_000
_WINDOW_LENGTH = 200_000
_BLOCK_LENGTH = 200_000
# A short segment counts as this long, which bounds the number of segments in a block.
_MIN_SEGMENT_COST = 800
MAX_WINDOWS = 127


class Window(NamedTuple):
    """Consecutive segments of one document, whose words are weighted against each other.

    Attributes:
        document: The document that they come from.
        text: Their text.
        spans: The start and end of each unit in `text`.
        first_units: The index in `spans` of each segment's first unit.
        first_index: The index of the first segment in the document.
        segment_count: The number of segments in the whole document.
        speaker_names: The words of the names of all the document's speakers.
    """

    document: Document
    text: str
    spans: Ints
    first_units: Ints
    first_index: int
    segment_count: int
    speaker_names: list[str]


@dataclass(frozen=True)
class TextBlock:
    """Windows in one language, concatenated.

    Attributes:
        windows: The windows.
        text: Their texts, each followed by a line break.
        spans: The start and end of each unit in `text`.
        first_units: The index in `spans` of each segment's first unit.
        segment_windows: The index in `windows` of each segment.
        segment_indexes: The index of each segment in its document.
        segment_counts: The number of segments in each segment's document.
    """

    windows: list[Window]
    text: str
    spans: Ints
    first_units: Ints
    segment_windows: Ints
    segment_indexes: Ints
    segment_counts: Ints

    @property
    def language(self) -> str:
        """The ISO 639-1 code of the text's language."""
        return self.windows[0].document.language


def iter_blocks(requests: Iterable[LabelRequest]) -> Iterator[TextBlock]:
    """Yield blocks that cover all segments in order."""
    windows = (window for request in requests for window in _iter_windows(request))
    for _, run in groupby(windows, lambda window: window.document.language):
        yield from map(_join_windows, iter_batches(run, _get_cost, _BLOCK_LENGTH, MAX_WINDOWS))


def _get_cost(window: Window) -> int:
    return max(len(window.text), _MIN_SEGMENT_COST * len(window.first_units))


def _iter_windows(request: LabelRequest) -> Iterator[Window]:
    """Yield windows of about equal length."""
    document, edges = request.document, np.array(request.edges)
    if len(edges) == 1:
        return
    # A segment's length includes the gap after it, which need not be whitespace.
    offsets = np.append(document.spans[edges[:-1], 0], document.spans[-1, 1])
    lengths = offsets[1:] - offsets[:-1]
    costs = np.minimum(np.maximum(lengths, _MIN_SEGMENT_COST), _MAX_SEGMENT_LENGTH).cumsum()
    total, speaker_names = int(costs[-1]), request.list_speaker_names()
    count = total // _WINDOW_LENGTH + 1
    cuts = costs.searchsorted([total * index // count for index in range(count + 1)], side="right")
    for first, stop in pairwise(cuts.tolist()):
        own_edges = edges[first : stop + 1]
        if lengths[first:stop].max() > _MAX_SEGMENT_LENGTH:
            text, spans, first_units = _sample_units(document, own_edges, lengths[first:stop])
        else:
            text = document.text[offsets[first] : offsets[stop]]
            spans = document.spans[own_edges[0] : own_edges[-1]] - offsets[first]
            first_units = own_edges[:-1] - own_edges[0]
        yield Window(document, text, spans, first_units, first, len(lengths), speaker_names)


def _sample_units(document: Document, edges: Ints, lengths: Ints) -> tuple[str, Ints, Ints]:
    texts: list[str] = []
    first_units = []
    for (first, stop), length in zip(pairwise(edges.tolist()), lengths.tolist(), strict=True):
        first_units.append(len(texts))
        remaining = _MAX_SEGMENT_LENGTH
        for start, end in document.spans[first : stop : length // remaining + 1].tolist():
            texts.append(document.text[start : min(end, start + remaining)])
            if (remaining := remaining - len(texts[-1]) - 1) <= 0:
                break
    sample = Document.from_units(texts)
    return sample.text, sample.spans, np.array(first_units)


def _join_windows(windows: list[Window]) -> TextBlock:
    sizes = np.array([(len(w.text) + 1, len(w.spans), len(w.first_units)) for w in windows])
    text_starts, unit_starts, segment_starts = (sizes.cumsum(axis=0) - sizes).T
    owners = np.arange(len(windows)).repeat(sizes[:, 2])
    first_indexes = np.array([window.first_index for window in windows])
    return TextBlock(
        windows,
        "".join(f"{window.text}\n" for window in windows),
        np.concatenate([w.spans for w in windows]) + text_starts.repeat(sizes[:, 1])[:, None],
        np.concatenate([w.first_units for w in windows]) + unit_starts[owners],
        owners,
        np.arange(len(owners)) + (first_indexes - segment_starts)[owners],
        np.array([window.segment_count for window in windows])[owners],
    )
