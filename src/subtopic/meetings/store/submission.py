"""A transcript on its way into the store: its units, date, name and fingerprint."""

import datetime
import hashlib
import heapq
import os
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.meetings.dates import apply_meeting_date
from subtopic.meetings.store.database import Connection, sanitize_stored_text
from subtopic.meetings.store.item_matching import normalize_unit

_SIGNATURE_SIZE = 16
_MAX_HEADER_UNITS = 20


class UnitRow(NamedTuple):
    """The stored columns of a unit."""

    speaker: str | None
    start_time: float | None
    end_time: float | None
    text: str


class Fingerprint:
    """The words of a transcript, whatever its format, case and punctuation.

    Attributes:
        speakers: The speaker of each word.
        digest: A hash of all the words.
        shingles: A hash of each run of three words.
    """

    def __init__(self, units: Sequence[UnitRow]) -> None:
        words: list[str] = []
        self.speakers: list[str | None] = []
        # Only some formats have a title or a summary above the first turn.
        first_turn = next((index for index, unit in enumerate(units) if unit.speaker), 0)
        is_header = first_turn <= min(_MAX_HEADER_UNITS, len(units) / 4)
        for unit in units[first_turn if is_header else 0 :]:
            # Version 1 split words at apostrophes, and its digests must still match.
            unit_words = normalize_unit(unit.text).replace("'", " ").split()
            words += unit_words
            self.speakers += [unit.speaker] * len(unit_words)
        self.digest = hashlib.sha256(" ".join(words).encode()).hexdigest()
        trigrams = map(" ".join, zip(words, words[1:], words[2:], strict=False))
        self.shingles = {zlib.crc32(trigram.encode()) for trigram in trigrams}

    def compute_signature(self) -> list[str]:
        """Return the MinHash signature, most of which a near duplicate shares."""
        return [f"{shingle:x}" for shingle in heapq.nsmallest(_SIGNATURE_SIZE, self.shingles)]


@dataclass(frozen=True)
class Submission:
    """A transcript and what the caller said about it.

    Attributes:
        document: The transcript, with the given date or else the detected one.
        label: What error messages call it.
        source: The absolute path of its file, if it has one.
        name: The name that the caller gave it.
        given_date: The date that the caller gave it.
        detected_date: The date in the transcript or in its path.
    """

    document: Document
    label: str
    source: str | None
    name: str | None
    given_date: str | None
    detected_date: str | None

    @classmethod
    def from_document(
        cls,
        document: Document,
        path: str | os.PathLike[str] | None,
        name: str | None,
        date: datetime.date | None,
    ) -> Self:
        """Detect the date of `document`, which was read from `path` if that is not None."""
        label = os.fspath(path or name or "the transcript")
        if document.is_blank:
            raise InputError(f"{label}: there is no text to add")
        detected_date = apply_meeting_date(document, path or "-").date
        return cls(
            replace(document, date=date or detected_date),
            label,
            sanitize_stored_text(str(Path(path).resolve())) if path else None,
            sanitize_stored_text(name) if name else None,
            date.isoformat() if date else None,
            detected_date.isoformat() if detected_date else None,
        )

    @property
    def date(self) -> str | None:
        """The given date, or else the detected one."""
        return self.given_date or self.detected_date

    @cached_property
    def units(self) -> list[UnitRow]:
        """The units as they will be stored."""
        return [
            UnitRow(
                unit.speaker and sanitize_stored_text(unit.speaker),
                unit.start_time,
                unit.end_time,
                sanitize_stored_text(unit.text),
            )
            for unit in self.document.units
        ]

    @cached_property
    def fingerprint(self) -> Fingerprint:
        """The fingerprint of `units`."""
        return Fingerprint(self.units)


def load_units(db: Connection, meeting_id: int) -> list[UnitRow]:
    """Return a stored transcript."""
    query = f"SELECT {', '.join(UnitRow._fields)} FROM units WHERE meeting_id = ? ORDER BY position"
    return list(map(UnitRow._make, db.execute(query, [meeting_id])))
