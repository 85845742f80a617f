"""The intermediate form of every transcript: cues, one at a time or as a table of columns."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from subtopic._utils.arrays import Bools, Floats, Ints

type Objects = NDArray[np.object_]

_BATCH_SIZE = 128


class Cue(NamedTuple):
    """A word, a caption or a turn. Times are in seconds, and missing ones are estimated.

    Attributes:
        starts_turn: No sentence continues into this cue, even if the speaker is the same.
        is_attached: No space precedes this cue, as within a word or in Chinese.
        is_continuation: Sorting keeps this cue directly after the previous one.
        heading_level: The level, from 1, if this cue is a heading.
    """

    text: str
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    starts_turn: bool = False
    is_attached: bool = False
    is_continuation: bool = False
    heading_level: int = 0


@dataclass
class CueTable:
    """One array for each field of `Cue`, in the same order. A missing time is NaN."""

    texts: Objects
    speakers: Objects
    starts: Floats
    ends: Floats
    starts_turn: Bools
    is_attached: Bools
    is_continuation: Bools
    heading_levels: Ints

    @classmethod
    def from_columns(cls, texts: Sequence[str] | Objects, *columns: object) -> Self:
        """Build a table from the leading `columns`. A scalar stands for a constant column."""
        values = [texts, *columns, *Cue("")[len(columns) + 1 :]]
        arrays = [np.empty(len(texts), dtype) for dtype in "OOdd???q"]
        for array, value in zip(arrays, values, strict=True):
            array[:] = value
        return cls(*arrays)

    @classmethod
    def from_cues(cls, cues: Iterable[Cue]) -> Self:
        """Build a table with one row for each of `cues`."""
        return cls.from_columns(*list(zip(*cues, strict=True)) or [()])

    def select_rows(self, rows: Ints | Bools) -> Self:
        """Return a copy with the given row indexes, or the rows of a mask."""
        return type(self)(*(column[rows] for column in self._get_columns()))

    def append_rows(self, other: Self) -> Self:
        """Return a copy with the rows of `other` at the end."""
        pairs = zip(self._get_columns(), other._get_columns(), strict=True)
        return type(self)(*map(np.concatenate, pairs))

    def __len__(self) -> int:
        return len(self.texts)

    def _get_columns(self) -> list[Any]:
        return [getattr(self, field.name) for field in fields(self)]


def join_texts(texts: list[str]) -> str:
    """Join `texts` with a NUL before each, so that one string operation applies to them all."""
    text = "\0".join(["", *texts])
    if text.count("\0") > len(texts):
        return join_texts([text.replace("\0", " ") for text in texts])
    return text


def split_texts(text: str) -> list[str]:
    """Undo `join_texts`."""
    return text.split("\0")[1:]


def transform_texts(texts: list[str], transform: Callable[[str], str]) -> list[str]:
    """Apply `transform` to the joined `texts`, in batches small enough for the CPU's cache."""
    results: list[str] = []
    for start in range(0, len(texts), _BATCH_SIZE):
        batch = texts[start : start + _BATCH_SIZE]
        text = transform(original := join_texts(batch))
        results += batch if text == original else split_texts(text)
    return results


def find_last_true(mask: Bools) -> Ints:
    """Return for each index the last one up to it at which `mask` is true, or else 0."""
    return np.maximum.accumulate(np.where(mask, np.arange(len(mask)), 0))
