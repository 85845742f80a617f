"""Decide whether a transcript is a new meeting or a version of a stored one."""

from collections.abc import Iterator
from typing import NamedTuple

from subtopic.exceptions import StoreError
from subtopic.meetings.dates import find_directory_date, find_filename_date
from subtopic.meetings.names import are_different_people
from subtopic.meetings.results import Minutes
from subtopic.meetings.store.database import Connection, fetch_column
from subtopic.meetings.store.inverted_index import find_by_terms
from subtopic.meetings.store.revisions import Revision
from subtopic.meetings.store.submission import Fingerprint, Submission, load_units

_MAX_CANDIDATES = 3
# The share of a transcript's shingles that another must contain to resemble it.
_MIN_CONTAINMENT = 0.5
_MIN_LENGTH_RATIO = 0.7


class StoredMeeting(NamedTuple):
    """The columns of `meetings` that identify one."""

    id: int
    name: str
    source: str | None
    date: str | None
    date_is_given: bool
    detected_date: str | None
    digest: str

    def has_same_source(self, submission: Submission) -> bool:
        """Whether both came from one file or, without files, have one name."""
        return self.source == submission.source and bool(
            self.source or self.name == submission.name
        )

    def resolve_date(self, submission: Submission) -> str | None:
        """Return the meeting's date once `submission` has updated it. A given date persists."""
        inherited = self.date if self.date_is_given else submission.detected_date or self.date
        return submission.given_date or inherited


def load_meeting(db: Connection, meeting_id: int) -> StoredMeeting:
    """Return the identifying columns of a meeting."""
    query = f"SELECT {', '.join(StoredMeeting._fields)} FROM meetings WHERE id = ?"
    return StoredMeeting._make(db.execute(query, [meeting_id]).fetchone())


def find_unchanged_meeting(db: Connection, submission: Submission) -> int | None:
    """Return the meeting that has this very file's units, name and date, without any detection."""
    query = "SELECT id FROM meetings WHERE digest = ? AND source = ? ORDER BY id DESC"
    for meeting_id in fetch_column(db, query, submission.fingerprint.digest, submission.source):
        meeting = load_meeting(db, meeting_id)
        is_given = meeting.date_is_given or not submission.given_date
        if (
            (is_given and not _has_other_date(meeting, submission))
            and meeting.resolve_date(submission) == meeting.date
            and submission.name in (None, meeting.name)
            and load_units(db, meeting_id) == submission.units
        ):
            return meeting.id
    return None


def find_same_meeting(
    db: Connection, submission: Submission, minutes: Minutes, *, keep_both: bool
) -> int | None:
    """Return the stored meeting of which `submission` is unambiguously a copy or a correction.

    Raises:
        StoreError: It could be a stored meeting or another one, and `keep_both` is false.
    """
    conflict = None
    for meeting in _iter_candidates(db, submission):
        old, new = Fingerprint(load_units(db, meeting.id)), submission.fingerprint
        is_identical, is_same_source = old.digest == new.digest, meeting.has_same_source(submission)
        if _has_other_date(meeting, submission):
            if not (is_identical and is_same_source and submission.given_date) or keep_both:
                continue
            reason = f"has the same text but the date {submission.given_date}"
            # A first given date corrects a detected one.
            if not meeting.date_is_given and _find_speaker_conflict(old, new) is None:
                return meeting.id
        elif is_identical and (is_same_source or not keep_both):
            if is_same_source or not (reason := _find_speaker_conflict(old, new) or ""):
                return meeting.id
        elif keep_both or not _is_similar(old, new):
            continue
        elif not is_same_source:
            reason = "comes from another file"
        elif not (reason := _find_revision_conflict(db, meeting, submission, minutes, old)):
            return meeting.id
        conflict = conflict or (meeting, reason)
    if conflict:
        meeting, reason = conflict
        description = ", ".join(filter(None, [meeting.source or meeting.name, meeting.date]))
        raise StoreError(
            f"{submission.label} resembles meeting {meeting.id} ({description}), but {reason}; "
            f"use --replace {meeting.id} to update that meeting, or --keep-both to add another"
        )
    return None


def _iter_candidates(db: Connection, submission: Submission) -> Iterator[StoredMeeting]:
    """Yield the stored meetings that could be the same, the likeliest first."""
    order = (
        "ORDER BY source IS :source AND digest = :digest AND date IS ifnull(:date, date) DESC,"
        " date IS :date DESC, detected_date IS :detected DESC, id DESC LIMIT :limit"
    )
    values = {
        "source": submission.source,
        "name": submission.name,
        "digest": submission.fingerprint.digest,
        "date": submission.date,
        "detected": submission.detected_date,
        "limit": _MAX_CANDIDATES,
    }
    ids = [
        meeting_id
        for condition in ("digest = :digest", "source = :source", "name = :name")
        for (meeting_id,) in db.execute(
            f"SELECT id FROM meetings WHERE {condition} {order}", values
        )
    ]
    [day] = fetch_column(db, "SELECT julianday(date(ifnull(?, 'now')))", submission.date)
    signature = submission.fingerprint.compute_signature()
    ids += find_by_terms(db, "meeting", signature, int(day), _MAX_CANDIDATES)
    meetings = [load_meeting(db, meeting_id) for meeting_id in dict.fromkeys(ids)]
    yield from sorted(meetings, key=lambda meeting: not meeting.has_same_source(submission))


def _has_other_date(meeting: StoredMeeting, submission: Submission) -> bool:
    if not (meeting.date and submission.date) or meeting.date == submission.date:
        return False
    if submission.given_date or not meeting.date_is_given:
        return True
    # The stored date overrides the file's own, which stays the same in a correction.
    if meeting.detected_date or not (meeting.source and meeting.has_same_source(submission)):
        return meeting.detected_date != submission.detected_date
    # Schema version 1 did not record the overridden date.
    path_date = find_filename_date(meeting.source) or find_directory_date(meeting.source)
    return str(path_date) != submission.date and meeting.digest != submission.fingerprint.digest


def _is_similar(old: Fingerprint, new: Fingerprint) -> bool:
    smaller_size = min(len(old.shingles), len(new.shingles))
    return len(old.shingles & new.shingles) >= _MIN_CONTAINMENT * max(smaller_size, 1)


def _find_speaker_conflict(old: Fingerprint, new: Fingerprint) -> str | None:
    """Compare the speakers of two transcripts that have the same words."""
    pairs = dict.fromkeys(zip(old.speakers, new.speakers, strict=True))
    for old_speaker, new_speaker in pairs:
        if are_different_people(old_speaker, new_speaker):
            return f"has {new_speaker} speaking in place of {old_speaker}"
    return None


def _find_revision_conflict(
    db: Connection,
    meeting: StoredMeeting,
    submission: Submission,
    minutes: Minutes,
    old: Fingerprint,
) -> str:
    """Return why a similar text in the same file may not be a correction, or an empty string."""
    old_length, new_length = len(old.speakers), len(submission.fingerprint.speakers)
    if new_length < _MIN_LENGTH_RATIO * old_length:
        return f"has only {new_length} words in place of {old_length}"
    revision = Revision.from_minutes(db, meeting.id, minutes)
    lost_count, item_count = revision.count_lost_items(), len(revision.old_items)
    # Without a date on both, a changed item may be the only sign of another meeting.
    is_dated = meeting.date and submission.date
    has_new_item = len(revision.matches) < len(minutes.items)
    if lost_count > max(item_count / 2, 1) or (lost_count and has_new_item and not is_dated):
        return f"lacks {lost_count} of its {item_count} items"
    return ""
