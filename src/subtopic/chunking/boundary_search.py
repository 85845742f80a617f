"""Dynamic programming for the cuts that maximize the total of coherence and cut scores.

A document is searched one window of candidate boundaries at a time. The windows of many documents
are scored in the same arrays, and no score depends on the other windows.
"""

from collections.abc import Sequence
from itertools import accumulate, pairwise, starmap
from operator import add
from typing import NamedTuple

import numpy as np

from subtopic._utils.arrays import Bools, Floats, Ints
from subtopic.chunking.coherence import compute_squared_norms, embed_passages
from subtopic.document import Document
from subtopic.segmentation.sizes import SizeMeasurer, compute_unit_extents

_SMALL_CHUNK_PENALTY = 3.0
# Of gaps closer together than this fraction of `target_size`, only the highest-scoring one is a
# candidate. That bounds the candidates in a chunk, and keeps the time linear.
_CANDIDATE_RESOLUTION = 1 / 48
_WINDOW_CANDIDATE_COUNT = 768
# The last chunks of a window are searched again with the text that follows them.
_LOOKAHEAD_CHUNK_COUNT = 3
# Only this many characters between two candidates are embedded.
_MAX_PASSAGE_LENGTH = 2000
_EPSILON = 1e-6


class SizeLimits(NamedTuple):
    """The chunk sizes of a search.

    Attributes:
        min_size: A smaller chunk is penalized.
        target_size: No chunk is larger, unless it contains no allowed gap.
        max_size: No chunk is larger.
    """

    min_size: float
    target_size: float
    max_size: float


class _SearchWindow(NamedTuple):
    """Consecutive candidates. The other fields have one entry for each passage between two."""

    candidates: Ints
    passages: list[str]
    starts: Floats
    ends: Floats
    cut_scores: Floats

    def count_fitting_passages(self, size: float) -> Ints:
        """Return how many passages from each one on fit `size`, and at least 1."""
        stops = self.ends.searchsorted(self.starts + size, "right")
        counts: Ints = np.maximum(stops - np.arange(len(stops)), 1)
        return counts


class BoundarySearch:
    """The state of the search in one document, each of whose units must fit `limits.max_size`.

    Attributes:
        boundaries: The units that start a later chunk, so far. `None` if the search failed because
            `unit_sizes` were too far from the measured sizes.
    """

    def __init__(
        self,
        document: Document,
        measurer: SizeMeasurer,
        unit_sizes: Floats,
        cut_scores: Floats,
        is_allowed: Bools,
        limits: SizeLimits,
    ) -> None:
        self.document = document
        self.boundaries: list[int] | None = []
        self._measurer = measurer
        self._cut_scores = cut_scores
        self._limits = limits
        self._starts, self._ends = compute_unit_extents(measurer, unit_sizes)
        self._remaining_candidates = self._select_candidates(is_allowed)

    @property
    def is_finished(self) -> bool:
        """Whether the search has reached the end of the document, or has failed."""
        return self.boundaries is None or len(self._remaining_candidates) < 2

    def get_next_window(self) -> _SearchWindow:
        """Return the window that starts at the last boundary found."""
        candidates = self._remaining_candidates[:_WINDOW_CANDIDATE_COUNT]
        first_units, last_units = candidates[:-1], candidates[1:] - 1
        text, spans = self.document.text, self.document.spans
        offsets = zip(
            spans[:, 0][first_units].tolist(), spans[:, 1][last_units].tolist(), strict=True
        )
        return _SearchWindow(
            candidates,
            [text[start : min(end, start + _MAX_PASSAGE_LENGTH)] for start, end in offsets],
            self._starts[first_units],
            self._ends[last_units],
            self._cut_scores.take(last_units, mode="clip"),
        )

    def decode_window(self, window: _SearchWindow, scores: Floats, sizes: Floats) -> None:
        """Add the boundaries in `window`, given the score and estimated size of each chunk.

        The best totals are computed from the end. So when a chunk measures too large, the best
        shorter one is known without another search.
        """
        assert self.boundaries is not None
        row_count, width = scores.shape
        # Rows are too short for a NumPy call on each to pay.
        score_rows = scores.tolist()
        best_totals = [0.0] * (row_count + 1)
        for index in reversed(range(row_count)):
            following_totals = best_totals[index + 1 : index + 1 + width]
            best_totals[index] = max(map(add, score_rows[index], following_totals, strict=False))

        candidates, unit_count = window.candidates.tolist(), len(self.document.spans)
        stop_index = row_count
        if candidates[-1] < unit_count:
            lookahead_start = window.ends[-1] - _LOOKAHEAD_CHUNK_COUNT * self._limits.target_size
            stop_index = max(int(window.starts.searchsorted(lookahead_start)), row_count // 2)
        index = 0
        while index < stop_index:
            reachable = candidates[index : index + width + 1]
            following_totals = best_totals[index + 1 : index + 1 + width]
            totals = list(map(add, score_rows[index], following_totals, strict=False))
            step = self._select_chunk_end(reachable, totals, sizes[index])
            if step is None:
                self.boundaries = None
                return
            index += step
            if candidates[index] < unit_count:
                self.boundaries.append(candidates[index])
        self._remaining_candidates = self._remaining_candidates[index:]

    def _select_candidates(self, is_allowed: Bools) -> Ints:
        """Return the units that may start a chunk, followed by the unit count."""
        starts, ends, gaps = self._starts, self._ends, is_allowed.nonzero()[0]
        # Scoring a few candidates is faster than thinning them.
        if len(gaps) * _CANDIDATE_RESOLUTION > 2:
            step = self._limits.target_size * _CANDIDATE_RESOLUTION
            before, after = ends[gaps] // step, starts[gaps + 1] // step
            # The gaps beside a long passage each get a bin, so that the passage cannot grow.
            is_long = np.diff(before, prepend=starts[0] // step, append=ends[-1] // step) > 2
            is_edge = is_long[:-1] | is_long[1:] | (after - before > 2)
            bins = ((np.diff(before, prepend=-np.inf) > 0) | is_edge | np.roll(is_edge, 1)).cumsum()
            order = np.lexsort((-self._cut_scores[gaps], bins))
            gaps = gaps[order[np.diff(bins, prepend=-1).nonzero()[0]]]
        return np.concatenate([[0], gaps + 1, [len(starts)]])

    def _select_chunk_end(
        self, candidates: list[int], totals: list[float], sizes: Floats
    ) -> int | None:
        """Return the index in `candidates` of the end of the best chunk whose measured size fits.

        Return `None` if `sizes`, the estimates, were too inaccurate to find one.
        """
        min_size, target_size, max_size = self._limits
        while True:
            column = totals.index(max(totals))
            size = self._measurer.measure_range(candidates[0], candidates[column + 1])
            if size <= target_size or not column:
                break
            fitting_count = sizes[:column].searchsorted(sizes[column] * target_size / size, "right")
            totals = totals[: max(fitting_count, 1)]
        return column + 1 if min(min_size, sizes.item(column) / 2) <= size <= max_size else None


def run_searches(searches: Sequence[BoundarySearch], limits: SizeLimits) -> None:
    """Run `searches`, which were all created with `limits`, until each has finished."""
    while unfinished := [search for search in searches if not search.is_finished]:
        windows = [search.get_next_window() for search in unfinished]
        row_offsets = [0, *accumulate(len(window.passages) for window in windows)]
        row_slices = list(starmap(slice, pairwise(row_offsets)))
        scores, sizes = _score_chunks(windows, row_slices, limits)
        for search, window, rows in zip(unfinished, windows, row_slices, strict=True):
            search.decode_window(window, scores[rows], sizes[rows])


def _score_chunks(
    windows: list[_SearchWindow], row_slices: list[slice], limits: SizeLimits
) -> tuple[Floats, Floats]:
    """Return the score and estimated size of the chunk of passages `i` to `i + k`, at `[i, k]`.

    A chunk of several passages that exceeds `target_size`, or its window, scores `-inf`.
    """
    min_size, target_size, _ = limits
    starts = np.concatenate([window.starts for window in windows])
    ends = np.concatenate([window.ends for window in windows])
    fitting_counts = np.concatenate(
        [window.count_fitting_passages(target_size) for window in windows]
    )
    columns = np.arange(fitting_counts.max())
    last_rows = np.arange(len(starts))[:, None] + columns

    vectors = embed_passages([passage for window in windows for passage in window.passages])
    squared_norms = compute_squared_norms(vectors, last_rows)
    for window, rows in zip(windows, row_slices, strict=True):
        # The unit of coherence is the norm of a full chunk whose passages are unrelated.
        full_chunk_count = max((window.ends.item(-1) - window.starts.item(0)) / target_size, 1)
        squared_norms[rows] /= max(
            sum(squared_norms[rows, 0].tolist()) / full_chunk_count, _EPSILON
        )
    scores = np.sqrt(np.abs(squared_norms))

    sizes = ends.take(last_rows, mode="clip") - starts[:, None]
    scores += np.concatenate([window.cut_scores for window in windows]).take(last_rows, mode="clip")
    scores -= (sizes < min_size) * (_SMALL_CHUNK_PENALTY * (2 - sizes / min_size))
    scores[columns >= fitting_counts[:, None]] = -np.inf
    return scores, sizes
