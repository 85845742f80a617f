"""`Stream`: online segmentation of a running chat or of live captions."""

import math
from dataclasses import replace
from itertools import pairwise
from numbers import Real

from subtopic.document import Document, Unit
from subtopic.exceptions import ParameterError
from subtopic.methods import Method, resolve_method
from subtopic.segmentation.pipeline import Detail, segment
from subtopic.segmentation.results import Segment, Segmentation

# The limits of the sliding window, in units and in characters.
_MAX_WINDOW_UNITS = 1_000
_MAX_WINDOW_LENGTH = 200_000
# The window is scored again whenever this fraction of its units is new.
_RESCORE_RATIO = 0.02
# A boundary is final once the units after it reach this multiple of the mean segment length.
_LOOKAHEAD_RATIO = 0.5
_MIN_LOOKAHEAD, _MAX_LOOKAHEAD = 6, 150
# A boundary this close to a final one, relative to the mean segment length, is the same one.
_SUPPRESSION_RATIO = 0.15


class Stream:
    """Segments units as they arrive. A segment that it has returned never changes.

    The method scores a sliding window of at most 1,000 units and 200,000 characters, so the time
    of a push and the memory are bounded. A topic longer than the window is split at its
    highest-scoring gap. A segment's `units`, `start` and `end` count from the start of the stream,
    as in `Document.from_units` of all the units. Use one stream from one thread at a time.

    Args:
        method: As for `subtopic.segment`.
        detail: As for `subtopic.segment`.
        language: An ISO 639-1 code. By default it is detected in the window.
    """

    def __init__(
        self,
        method: str | Method = "fast",
        *,
        detail: Detail = "normal",
        language: str | None = None,
    ) -> None:
        self._method, self._detail, self._language = resolve_method(method), detail, language
        # Invalid arguments fail here, not at a later push.
        self._segment_window(Document.from_units([]))
        self._window: list[Unit] = []
        # These are unit indexes in the stream.
        self._window_start = self._previous_start = self._open_start = self._scored_stop = 0
        self._is_closed = False

    def push(
        self,
        text: str,
        speaker: str | None = None,
        start_time: float | None = None,
        end_time: float | None = None,
    ) -> list[Segment]:
        """Append one unit, and return the segments that are now final.

        Args:
            text: A message, a sentence or a caption.
            speaker: Its speaker's name.
            start_time: In seconds. Give it for every unit of a stream, or for none.
            end_time: In seconds. By default, `start_time`.

        Raises:
            ParameterError: An argument is invalid, or the stream is closed. The unit is not added.
        """
        self._window.append(self._create_unit(text, speaker, start_time, end_time))
        self._drop_context()
        unit_count = self._window_start + len(self._window)
        if (
            unit_count - self._scored_stop < _RESCORE_RATIO * len(self._window)
            and not self._is_full
        ):
            return []
        self._scored_stop = unit_count
        topics = self._segment_window(self._build_document())
        boundaries = self._select_boundaries(topics, is_last=False)
        if self._is_full and not boundaries:
            boundaries = [self._force_boundary(topics)]
        return self._emit_segments(topics, boundaries)

    def close(self) -> list[Segment]:
        """End the stream, and return the remaining segments."""
        if self._is_closed:
            return []
        topics = self._segment_window(self._build_document())
        boundaries = self._select_boundaries(topics, is_last=True)
        segments = self._emit_segments(topics, [*boundaries, len(self._window)])
        self._window, self._is_closed = [], True
        return segments

    @property
    def _is_full(self) -> bool:
        window = self._window
        is_too_long = window[-1].end - window[0].start > _MAX_WINDOW_LENGTH
        return len(window) > _MAX_WINDOW_UNITS or (is_too_long and len(window) > 1)

    def _create_unit(
        self, text: str, speaker: str | None, start_time: float | None, end_time: float | None
    ) -> Unit:
        if self._is_closed:
            raise ParameterError("cannot push to a closed stream")
        if not isinstance(text, str):
            raise TypeError(f"text must be a str, not {type(text).__name__}")
        if not isinstance(speaker, str | None):
            raise TypeError(f"speaker must be a str or None, not {type(speaker).__name__}")
        previous = self._window[-1] if self._window else None
        if previous and (previous.start_time is None) != (start_time is None):
            raise ParameterError(
                "start_time must be given for every unit or for none, "
                f"but is {start_time!r} after {previous.start_time!r}"
            )
        times = start_time, start_time if end_time is None else end_time
        if times != (None, None) and not _is_interval(*times):
            raise ParameterError(
                "start_time and end_time must be finite seconds in ascending order, "
                f"not {start_time!r} and {end_time!r}"
            )
        start = previous.end + 1 if previous else 0
        return Unit(text, start, start + len(text), speaker, *times)

    def _drop_context(self) -> None:
        """Remove units of final segments until the window is within its limits."""
        while self._is_full and self._window_start < self._open_start:
            del self._window[0]
            self._window_start += 1

    def _build_document(self) -> Document:
        speakers = [unit.speaker for unit in self._window]
        times = [
            (unit.start_time, unit.end_time)
            for unit in self._window
            if unit.start_time is not None and unit.end_time is not None
        ]
        texts = [unit.text for unit in self._window]
        return Document.from_units(texts, speakers if any(speakers) else None, times or None)

    def _segment_window(self, document: Document) -> Segmentation:
        return segment(document, self._method, detail=self._detail, language=self._language)

    def _select_boundaries(self, topics: Segmentation, *, is_last: bool) -> list[int]:
        """Return the window's new boundaries that have enough lookahead."""
        mean_length = len(self._window) / (len(topics.boundaries) + 1)
        lookahead = min(max(_LOOKAHEAD_RATIO * mean_length, _MIN_LOOKAHEAD), _MAX_LOOKAHEAD)
        lower = self._open_start - self._window_start
        if self._open_start:
            lower += math.ceil(_SUPPRESSION_RATIO * mean_length)
        upper = len(self._window) - (0 if is_last else lookahead)
        return [boundary for boundary in topics.boundaries if lower < boundary <= upper]

    def _force_boundary(self, topics: Segmentation) -> int:
        """Return the best boundary in the second half of a window that holds one topic."""
        first_gap = len(topics.scores) // 2
        return first_gap + int(topics.scores[first_gap:].argmax()) + 1

    def _emit_segments(self, topics: Segmentation, stops: list[int]) -> list[Segment]:
        """Finalize the segments that end at the window indexes `stops`."""
        segments = []
        for first, stop in pairwise([self._open_start - self._window_start, *stops]):
            if any(unit.text.strip() for unit in self._window[first:stop]):
                segments.append(self._create_segment(topics, first, stop))
            self._previous_start, self._open_start = self._open_start, self._window_start + stop
        return segments

    def _create_segment(self, topics: Segmentation, first: int, stop: int) -> Segment:
        """Keep only its neighbors as the context of its title, so that it retains little memory."""
        low = max(self._previous_start - self._window_start, 0)
        high = min(2 * stop - first, len(self._window))
        context = Segmentation(
            topics.document.slice_units(low, high),
            [boundary - low for boundary in (first, stop) if low < boundary < high],
            topics.scores[low : high - 1],
        )
        return replace(
            context[int(first > low)],
            start=self._window[first].start,
            end=self._window[stop - 1].end,
            units=range(self._window_start + first, self._window_start + stop),
        )


def _is_interval(start: object, end: object) -> bool:
    if not isinstance(start, Real) or not isinstance(end, Real):
        return False
    return -math.inf < float(start) <= float(end) < math.inf
