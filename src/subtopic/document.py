"""The input to every method: a text split into units, with speakers, times and structure."""

import datetime
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from subtopic._utils.arrays import Floats, Ints
from subtopic._utils.lazy_sequence import LazySequence
from subtopic.exceptions import ParameterError
from subtopic.text.language import detect_language, validate_language
from subtopic.text.paragraphs import find_passages
from subtopic.text.sentences import find_sentences

# The decimal places of a time that is estimated inside a unit.
TIME_PRECISION = 3


@dataclass(frozen=True, slots=True)
class Unit:
    """A sentence, turn, heading, table row or line of code. Segments consist of whole units.

    Attributes:
        text: The unit's text, equal to `document.text[start:end]`.
        start: The character offset of the unit's start.
        end: The character offset of the unit's end, exclusive.
        speaker: The speaker's name, if the source has one.
        start_time: The start in seconds, if the source has times.
        end_time: The end in seconds, if the source has times.
        page: The number of the page on which the unit starts, from 1, if the source has pages.
    """

    text: str
    start: int
    end: int
    speaker: str | None = None
    start_time: float | None = None
    end_time: float | None = None
    page: int | None = None


class Heading(NamedTuple):
    """A unit that names the text after it. Level 1 is the highest, and `title` has no markup."""

    unit: int
    level: int
    title: str


class Table(NamedTuple):
    """A table. Each of its rows is one unit.

    Attributes:
        units: The indexes of all rows, header rows included.
        body_start: The index of the first row after the header rows.
        header: The text of the header rows, or an empty string if there are none.
    """

    units: range
    body_start: int
    header: str


@dataclass(frozen=True, eq=False, repr=False)
class Document:
    """A text and its units. Create one with `from_text`, `from_units` or `subtopic.read`.

    Attributes:
        text: The whole text.
        spans: The start and end of each unit in `text`, one row each.
        paragraphs: The sorted indexes of the units that start a paragraph.
        speakers: The speaker of each unit, if the source has speakers.
        times: The start and end of each unit in seconds, if the source has times.
        headings: The units that are headings, in order.
        blocks: The units of each table, list or block of code, in order and without overlap.
        date: The date of the meeting or the chat, if the source has one.
        given_language: The language code, if it is known. Otherwise it is detected on first use.
        tables: The tables, in order and without overlap. Each lies within one of `blocks`.
        page_offsets: The offset in `text` at which each page starts, if the source has pages.
    """

    text: str
    spans: Ints
    paragraphs: Ints
    speakers: tuple[str | None, ...] | None = None
    times: Floats | None = None
    headings: tuple[Heading, ...] = ()
    blocks: tuple[range, ...] = ()
    date: datetime.date | None = None
    given_language: str | None = None
    tables: tuple[Table, ...] = ()
    page_offsets: Ints | None = None

    @classmethod
    def from_text(cls, text: str, language: str | None = None) -> Self:
        """Split `text` into sentences. It may be hard-wrapped, and may lack punctuation."""
        if not isinstance(text, str):
            raise TypeError(f"text must be a str, not {type(text).__name__}")
        passages, paragraphs = find_passages(text)
        language = detect_language(text) if language is None else validate_language(language)
        spans = find_sentences(text, passages, language=language)
        first_units = spans[:, 0].searchsorted([passages[index][0] for index in paragraphs])
        return cls(text, spans, first_units, given_language=language)

    @classmethod
    def from_units(
        cls,
        units: Iterable[str],
        speakers: Iterable[str | None] | None = None,
        times: Iterable[Sequence[float]] | None = None,
        paragraphs: Iterable[int] | None = None,
    ) -> Self:
        """Join `units`, kept exactly as given, with line breaks.

        Args:
            units: The sentences or turns, in order.
            speakers: One name for each unit.
            times: One `(start, end)` in seconds for each unit.
            paragraphs: The indexes of the units that start a paragraph.
        """
        if isinstance(units, str):
            raise TypeError("units must be a list of strings; for one string, use from_text")
        texts = list(units)
        text = "\n".join(texts)
        lengths = np.array([len(unit) for unit in texts], np.int64)
        ends = np.cumsum(lengths + 1) - 1
        return cls(
            text,
            np.column_stack([ends - lengths, ends]),
            _validate_paragraphs(() if paragraphs is None else paragraphs, len(texts)),
            None if speakers is None else _validate_length("speakers", speakers, len(texts)),
            None if times is None else _validate_times(times, len(texts)),
        )

    @property
    def units(self) -> Sequence[Unit]:
        """The units, in order."""
        return _UnitSequence(self)

    @property
    def is_blank(self) -> bool:
        """Whether the text is empty or only whitespace."""
        return not self.text or self.text.isspace()

    @cached_property
    def language(self) -> str:
        """The ISO 639-1 code of the text's language, or `und` if it is undetermined."""
        return self.given_language or detect_language(self.text)

    def with_language(self, language: str) -> Self:
        """Return the same units, to be read as `language`."""
        return replace(self, given_language=validate_language(language))

    def get_page(self, offset: int) -> int | None:
        """Return the page number, from 1, of `text[offset]`, or None if there are no pages."""
        if self.page_offsets is None:
            return None
        return int(self.page_offsets.searchsorted(offset, side="right"))

    def get_table(self, unit: int) -> Table | None:
        """Return the table that has a row at index `unit`, if there is one."""
        index = bisect_right(self.tables, unit, key=lambda table: table.units.start) - 1
        return self.tables[index] if index >= 0 and unit in self.tables[index].units else None

    def slice_units(self, first: int, stop: int) -> Self:
        """Return the units in `range(first, stop)` as a document. Page numbers do not change."""
        spans = self.spans[first:stop]
        start, end = spans[0, 0], spans[-1, 1]

        def shift_index(unit: int) -> int:
            return min(max(unit, first), stop) - first

        def select_overlapping[T](items: Sequence[T], key: Callable[[T], range]) -> Sequence[T]:
            low = bisect_right(items, first, key=lambda item: key(item).stop)
            return items[low : bisect_left(items, stop, key=lambda item: key(item).start)]

        low, high = self.paragraphs.searchsorted([first, stop])
        return replace(
            self,
            text=self.text[start:end],
            spans=spans - start,
            paragraphs=self.paragraphs[low:high] - first,
            speakers=None if self.speakers is None else self.speakers[first:stop],
            times=None if self.times is None else self.times[first:stop],
            given_language=self.language,
            page_offsets=None if self.page_offsets is None else self.page_offsets - start,
        )._reindex_structure(
            shift_index,
            select_overlapping(self.headings, lambda item: range(item.unit, item.unit + 1)),
            select_overlapping(self.blocks, lambda block: block),
            select_overlapping(self.tables, lambda table: table.units),
        )

    def subdivide_units(self, spans: Ints) -> Self:
        """Return the same text with the units `spans`, each of which starts in an existing unit.

        A new unit inherits the speaker of the unit that it starts in. Its times are interpolated.
        """
        start_units = self.spans[:, 0].searchsorted(spans[:, 0], side="right") - 1
        end_units = self.spans[:, 0].searchsorted(spans[:, 1], side="left") - 1
        speakers = times = None
        if self.speakers is not None:
            speakers = tuple(self.speakers[unit] for unit in start_units.tolist())
        if self.times is not None:
            starts = self._interpolate_times(spans[:, 0], start_units)
            ends = self._interpolate_times(spans[:, 1], np.maximum(start_units, end_units))
            times = np.column_stack([starts, np.maximum(starts, ends)])
        new_indexes = start_units.searchsorted(np.arange(len(self.spans) + 1))
        return replace(
            self,
            spans=spans,
            paragraphs=deduplicate_indexes(new_indexes[self.paragraphs], len(spans)),
            speakers=speakers,
            times=times,
        )._reindex_structure(new_indexes.item, self.headings, self.blocks, self.tables)

    def __repr__(self) -> str:
        return f"<Document: {len(self.spans)} units, {len(self.text)} characters>"

    def _reindex_structure(
        self,
        map_index: Callable[[int], int],
        headings: Iterable[Heading],
        blocks: Iterable[range],
        tables: Iterable[Table],
    ) -> Self:
        def map_range(units: range) -> range:
            return range(map_index(units.start), map_index(units.stop))

        return replace(
            self,
            headings=tuple(item._replace(unit=map_index(item.unit)) for item in headings),
            blocks=tuple(map(map_range, blocks)),
            tables=tuple(
                Table(map_range(units), map_index(body_start), header)
                for units, body_start, header in tables
            ),
        )

    def _interpolate_times(self, offsets: Ints, units: Ints) -> Floats:
        assert self.times is not None
        (start, end), (start_time, end_time) = self.spans[units].T, self.times[units].T
        fraction = (offsets - start) / np.maximum(end - start, 1)
        inside = np.round(start_time + fraction * (end_time - start_time), TIME_PRECISION)
        times: Floats = np.select([fraction == 0, fraction == 1], [start_time, end_time], inside)
        return times


@dataclass(frozen=True)
class _UnitSequence(LazySequence[Unit]):
    document: Document

    def __len__(self) -> int:
        return len(self.document.spans)

    def _get_item(self, index: int) -> Unit:
        document = self.document
        start, end = document.spans[index].tolist()
        speaker = None if document.speakers is None else document.speakers[index]
        start_time, end_time = (
            (None, None) if document.times is None else document.times[index].tolist()
        )
        page = document.get_page(start)
        return Unit(document.text[start:end], start, end, speaker, start_time, end_time, page)


def deduplicate_indexes(indexes: Ints, unit_count: int) -> Ints:
    """Return the distinct values below `unit_count` of the sorted `indexes`."""
    # `np.unique` would import `numpy.ma`, which slows start-up.
    return indexes[(np.diff(indexes, prepend=-1) > 0) & (indexes < unit_count)]


def _validate_length[T](name: str, values: Iterable[T], unit_count: int) -> tuple[T, ...]:
    values = tuple(values)
    if len(values) != unit_count:
        raise ParameterError(f"there are {unit_count} units but {len(values)} {name}")
    return values


def _validate_times(times: Iterable[Sequence[float]], unit_count: int) -> Floats:
    times = _validate_length("times", times, unit_count)
    try:
        pairs = np.array(times, np.float64).reshape(unit_count, 2)
    except TypeError, ValueError, OverflowError:
        raise ParameterError("times must be (start, end) pairs of seconds") from None
    is_invalid = ~np.isfinite(pairs).all(axis=1) | (pairs[:, 1] < pairs[:, 0])
    if is_invalid.any():
        unit = int(is_invalid.argmax())
        raise ParameterError(
            f"times of unit {unit} must be finite with start <= end, not {times[unit]}"
        )
    return pairs


def _validate_paragraphs(paragraphs: Iterable[int], unit_count: int) -> Ints:
    indexes = sorted(set(paragraphs))
    for index in indexes:
        if not isinstance(index, int | np.integer) or not 0 <= index < unit_count:
            raise ParameterError(
                f"paragraph start {index!r} is not the index of one of {unit_count} units"
            )
    return np.array(indexes, np.int64)
