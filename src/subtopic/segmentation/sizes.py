"""The measures of size that `min_size` and `max_size` refer to."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal, Protocol

import numpy as np

from subtopic._utils.arrays import Floats
from subtopic.document import TIME_PRECISION, Document
from subtopic.exceptions import ParameterError

type Size = Literal["chars", "words", "seconds"] | Callable[[str], float]

_SIZE_FUNCTIONS: dict[str, Callable[[str], float] | None] = {
    "chars": len,
    "words": lambda text: len(text.split()),
    "seconds": None,
}
# A size is estimated from evenly spaced samples. Lengths and strides are in characters.
_SAMPLE_LENGTH = 250
_MIN_SAMPLE_STRIDE = 3_000
_MAX_SAMPLE_COUNT = 64


class SizeMeasurer(Protocol):
    """Measures parts of one document."""

    def measure_range(self, first: int, stop: int) -> float:
        """Return the exact size of the units in `range(first, stop)`."""

    def measure_piece(self, unit: int, start: int, end: int) -> float:
        """Return a tight upper bound on the size of `text[start:end]`, which lies in `unit`."""

    def measure_units(self) -> Floats:
        """Return the size of each unit."""

    def accumulate_sizes(self, unit_sizes: Floats) -> Floats:
        """Return the cumulative size at each unit's end. Differences approximate range sizes."""


def get_size_function(size: Size) -> Callable[[str], float] | None:
    """Return the function that measures a text, or `None` for `seconds`."""
    if callable(size):
        return size
    if not isinstance(size, str) or size not in _SIZE_FUNCTIONS:
        raise ParameterError(
            f"size must be 'chars', 'words', 'seconds' or a function, not {size!r}"
        )
    return _SIZE_FUNCTIONS[size]


def create_measurer(document: Document, size: Size, *, sampled: bool = False) -> SizeMeasurer:
    """Return the measurer for `size`.

    With `sampled`, the unit sizes may be estimates, which avoids most calls to a tokenizer.
    """
    function = get_size_function(size)
    if function is len:
        return _CharacterMeasurer(document, len)
    if function is not None:
        return (_SampledMeasurer if sampled else _FunctionMeasurer)(document, function)
    if document.times is None:
        raise ParameterError("size='seconds' requires timestamps, but the document has none")
    return _DurationMeasurer(document, document.times)


def compute_unit_extents(measurer: SizeMeasurer, unit_sizes: Floats) -> tuple[Floats, Floats]:
    """Return the cumulative size at each unit's start and end. Both are non-decreasing."""
    ends = measurer.accumulate_sizes(unit_sizes)
    return np.maximum.accumulate(ends - unit_sizes), np.maximum.accumulate(ends)


@dataclass(frozen=True)
class _FunctionMeasurer:
    document: Document
    size: Callable[[str], float]

    def measure_range(self, first: int, stop: int) -> float:
        spans = self.document.spans
        return self.size(self.document.text[spans[first, 0] : spans[stop - 1, 1]])

    def measure_piece(self, unit: int, start: int, end: int) -> float:
        return self.size(self.document.text[start:end])

    def measure_units(self) -> Floats:
        text, spans = self.document.text, self.document.spans.tolist()
        return np.array([self.size(text[start:end]) for start, end in spans], np.float64)

    def accumulate_sizes(self, unit_sizes: Floats) -> Floats:
        # Pairs account for separators, and for overhead such as special tokens.
        text, spans = self.document.text, self.document.spans.tolist()
        pairs = [self.size(text[start:end]) for (start, _), (_, end) in pairwise(spans)]
        return np.append(unit_sizes[0], pairs - unit_sizes[:-1]).cumsum()


class _CharacterMeasurer(_FunctionMeasurer):
    def measure_units(self) -> Floats:
        spans = self.document.spans
        return (spans[:, 1] - spans[:, 0]).astype(np.float64)

    def accumulate_sizes(self, unit_sizes: Floats) -> Floats:
        return self.document.spans[:, 1].astype(np.float64)


class _SampledMeasurer(_CharacterMeasurer):
    def measure_units(self) -> Floats:
        return super().measure_units() * self._size_per_character

    def accumulate_sizes(self, unit_sizes: Floats) -> Floats:
        return super().accumulate_sizes(unit_sizes) * self._size_per_character

    @cached_property
    def _size_per_character(self) -> float:
        text = self.document.text
        stride = max(_MIN_SAMPLE_STRIDE, len(text) // _MAX_SAMPLE_COUNT)
        starts = range(min(stride, len(text)) // 2, len(text), stride)
        samples = [text[start : start + _SAMPLE_LENGTH] for start in starts]
        return sum(map(self.size, samples)) / sum(map(len, samples))


@dataclass(frozen=True)
class _DurationMeasurer:
    document: Document
    times: Floats

    def measure_range(self, first: int, stop: int) -> float:
        return float(np.ptp(self.times[first:stop]))

    def measure_piece(self, unit: int, start: int, end: int) -> float:
        fraction = (end - start) / int(np.ptp(self.document.spans[unit]))
        return fraction * self.measure_range(unit, unit + 1) + 2 * 10.0**-TIME_PRECISION

    def measure_units(self) -> Floats:
        return np.diff(self.times)[:, 0]

    def accumulate_sizes(self, unit_sizes: Floats) -> Floats:
        return self.times[:, 1]
