"""The segment count and the size limits: validation, and decoding under them."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from numbers import Integral, Real

import numpy as np

from subtopic._utils.arrays import Floats, Ints
from subtopic.document import Document
from subtopic.exceptions import ConstraintError, ParameterError
from subtopic.segmentation.decoding import NoPathError, StartRange, decode_boundaries
from subtopic.segmentation.sizes import (
    Size,
    SizeMeasurer,
    compute_unit_extents,
    create_measurer,
    get_size_function,
)
from subtopic.text.spans import Span, split_span


@dataclass(frozen=True)
class Constraints:
    """What a segmentation must satisfy. `subtopic.segment` describes each field."""

    count: int | None = None
    min_size: float | None = None
    max_size: float | None = None
    size: Size = "chars"

    def __post_init__(self) -> None:
        count, min_size, max_size = self.count, self.min_size, self.max_size
        if count is not None and not (isinstance(count, Integral) and count > 0):
            raise ParameterError(f"count must be a whole number above 0, not {count!r}")
        if min_size is not None and not (isinstance(min_size, Real) and self._lower_bound >= 0):
            raise ParameterError(f"min_size must be a number, 0 or more, not {min_size!r}")
        if max_size is not None and not (isinstance(max_size, Real) and self._upper_bound > 0):
            raise ParameterError(f"max_size must be a number above 0, not {max_size!r}")
        if self._lower_bound > self._upper_bound:
            raise ConstraintError(
                f"min_size {self._lower_bound:g} is more than max_size {self._upper_bound:g}"
            )
        measure_text = get_size_function(self.size)
        if measure_text is not None and not isinstance(sample := measure_text("a"), Real):
            raise ParameterError(f"size must return a number, not {type(sample).__name__}")

    def fit_units(self, document: Document) -> Document:
        """Return `document` with each unit that exceeds `max_size` split."""
        measurer = create_measurer(document, self.size)
        if self.max_size is not None:
            oversized = (measurer.measure_units() > self.max_size).nonzero()[0].tolist()
            if oversized:
                pieces = {
                    unit: list(self.split_unit(document, measurer, unit)) for unit in oversized
                }
                document = replace_units(document, pieces)
        if self.count is not None and self.count > len(document.spans):
            raise ConstraintError(
                f"count {self.count} is more than the text's {len(document.spans)} units"
            )
        return document

    def split_unit(self, document: Document, measurer: SizeMeasurer, unit: int) -> Iterator[Span]:
        """Yield the spans into which `split_span` divides `unit` to satisfy `max_size`."""

        def is_within_limit(start: int, end: int) -> bool:
            return measurer.measure_piece(unit, start, end) <= self._upper_bound

        span = tuple(document.spans[unit].tolist())
        for start, end in split_span(document.text, span, is_within_limit):
            if not is_within_limit(start, end):
                raise ConstraintError(
                    f"max_size {self._upper_bound:g} is too small "
                    f"for the character {document.text[start:end]!r}"
                )
            yield start, end

    def choose_boundaries(self, document: Document, scores: Floats) -> list[int]:
        """Return the highest-scoring valid boundaries. No unit may exceed `max_size`."""
        if self.min_size is None and self.max_size is None:
            return decode_boundaries(scores, self.count)
        measurer, unit_count = create_measurer(document, self.size), len(document.spans)
        lower, upper = self._lower_bound, self._upper_bound
        if self.count in (None, 1) and lower and measurer.measure_range(0, unit_count) < lower:
            return []

        # A size function may be slow and non-additive, so estimate first and verify the result.
        possible_counts = range(0)
        for find_starts in (self._estimate_start_range, self._measure_start_range):
            try:
                boundaries = decode_boundaries(
                    scores, self.count, find_starts(measurer, unit_count)
                )
            except NoPathError as error:
                possible_counts = error.possible_counts
                continue
            segments = pairwise([0, *boundaries, unit_count])
            if all(lower <= measurer.measure_range(*segment) <= upper for segment in segments):
                return boundaries
        raise ConstraintError(self._describe_conflict(possible_counts))

    @property
    def _lower_bound(self) -> float:
        return self.min_size or 0

    @property
    def _upper_bound(self) -> float:
        return math.inf if self.max_size is None else self.max_size

    def _estimate_start_range(self, measurer: SizeMeasurer, unit_count: int) -> StartRange:
        starts, ends = compute_unit_extents(measurer, measurer.measure_units())
        earliest = starts.searchsorted(ends - self._upper_bound)
        latest = starts.searchsorted(ends - self._lower_bound, side="right") - 1
        return StartRange(earliest, np.minimum(latest, np.arange(unit_count)))

    def _measure_start_range(self, measurer: SizeMeasurer, unit_count: int) -> StartRange:
        def find_first_starts(accepts_size: Callable[[float], bool]) -> Ints:
            starts, start = [], 0
            for stop in range(1, unit_count + 1):
                while start < stop and not accepts_size(measurer.measure_range(start, stop)):
                    start += 1
                starts.append(start)
            return np.array(starts)

        earliest, latest = np.zeros(unit_count, np.int64), np.arange(unit_count)
        if self.max_size is not None:
            earliest = find_first_starts(lambda size: size <= self._upper_bound)
        if self.min_size:
            latest = find_first_starts(lambda size: size < self._lower_bound) - 1
        return StartRange(earliest, latest)

    def _describe_conflict(self, counts: range) -> str:
        sizes = {"min_size": self.min_size, "max_size": self.max_size}
        limits = " and ".join(f"{name} {size:g}" for name, size in sizes.items() if size)
        if not counts:
            return f"{limits} cannot hold for every segment, since boundaries lie between units"
        return (
            f"count {self.count} cannot hold: "
            f"{limits} would give {counts[0]} to {counts[-1]} segments"
        )


def replace_units(document: Document, pieces: dict[int, list[Span]]) -> Document:
    """Return `document` with each unit in `pieces` replaced by its spans. Keys must ascend."""
    parts, next_unit = [], 0
    for unit, spans in pieces.items():
        parts += [document.spans[next_unit:unit], np.array(spans, np.int64).reshape(-1, 2)]
        next_unit = unit + 1
    return document.subdivide_units(np.concatenate([*parts, document.spans[next_unit:]]))
