"""The x axis of every chart: time for a recording, and otherwise character offset."""

import math
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, Self

import numpy as np

from subtopic._utils.arrays import Floats
from subtopic._utils.serialization import format_timestamp
from subtopic.document import Document

# The width of every chart. A page stretches it to fit, and a figure draws it as it is.
WIDTH = 720
# A chat that runs for days is mostly silence, so it is laid out by its text.
_MAX_TIME_AXIS_SECONDS = 24 * 3600
_MAX_TICK_COUNT = 7
_TICK_INTERVALS = (1, 5, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14400)


class Tick(NamedTuple):
    """A labelled position on the axis."""

    x: float
    text: str


@dataclass(frozen=True)
class Axis:
    """The x coordinates of a document's units.

    Attributes:
        edges: Where each unit starts, then where the last one ends. They ascend from 0 to `WIDTH`.
        spans: The start and end of each unit's own speech, which may overlap or leave a pause.
        seconds: When the recording starts and how long it lasts, if it is laid out by time.
    """

    edges: Floats
    spans: Floats
    seconds: tuple[float, float] | None = None

    @classmethod
    def from_document(cls, document: Document) -> Self:
        """Lay out a document that is not blank."""
        if document.times is not None:
            # Speech may overlap, but the axis must be monotonic.
            times = np.maximum.accumulate(np.append(document.times[:, 0], document.times.max()))
            start, length = times[0], np.ptp(times)
            if 0 < length <= _MAX_TIME_AXIS_SECONDS:
                edges, spans = ((t - start) / length * WIDTH for t in (times, document.times))
                return cls(edges, spans, (start, length))
        offsets = np.append(document.spans[:, 0], document.spans[-1, 1]) - document.spans[0, 0]
        edges = offsets / offsets[-1] * WIDTH
        return cls(edges, np.column_stack([edges[:-1], edges[1:]]))

    def compute_ticks(self, zoom: int = 1) -> list[Tick]:
        """Return round times or unit numbers: a few for each view at that zoom factor."""
        max_count = _MAX_TICK_COUNT * zoom
        if self.seconds is not None:
            start, length = self.seconds
            step = next(step for step in _TICK_INTERVALS if length / step <= max_count)
            tick_times = range(math.ceil(start / step) * step, math.ceil(start + length), step)
            return [
                Tick((time - start) / length * WIDTH, format_timestamp(time)) for time in tick_times
            ]
        unit_count = len(self.spans)
        steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
        step = next(step for step in steps if unit_count / step <= max_count)
        return [Tick(self.edges[unit], f"{unit:,}") for unit in range(0, unit_count, step)]

    @property
    def name(self) -> str:
        """What the ticks count."""
        return "Unit" if self.seconds is None else "Time"

    @property
    def centres(self) -> Floats:
        """The centre of each unit."""
        return (self.edges[:-1] + self.edges[1:]) / 2
