"""Write a meeting's minutes to the store, as a new meeting or over an earlier version."""

import datetime
import os
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.meetings.dates import find_directory_date, find_filename_date
from subtopic.meetings.link_review import LinkReviewer
from subtopic.meetings.names import is_anonymous
from subtopic.meetings.results import Minutes
from subtopic.meetings.store.database import (
    Connection,
    Mode,
    fetch_column,
    insert_row,
    open_transaction,
    sanitize_stored_text,
)
from subtopic.meetings.store.identity import find_same_meeting, find_unchanged_meeting, load_meeting
from subtopic.meetings.store.inverted_index import get_day, index_terms
from subtopic.meetings.store.item_updates import update_derived_fields
from subtopic.meetings.store.queries import get_meeting
from subtopic.meetings.store.revisions import Revision
from subtopic.meetings.store.row_types import Meeting, Outcome
from subtopic.meetings.store.submission import Submission, UnitRow, load_units
from subtopic.meetings.store.suggestions import LinkSuggester
from subtopic.meetings.store.thread_assignment import replace_segments
from subtopic.models.llm import LLM
from subtopic.readers import read


def prepare_submission(
    meeting: str | os.PathLike[str] | Document | Minutes,
    source: str | os.PathLike[str] | None,
    format: str | None,
    name: str | None,
    date: datetime.date | None,
) -> tuple[Submission, Minutes | None]:
    """Read the arguments of `Store.add`. The minutes are None unless `meeting` is its minutes."""
    if isinstance(meeting, Minutes):
        return Submission.from_document(meeting.document, source, name, date), meeting
    if isinstance(meeting, Document):
        return Submission.from_document(meeting, source, name, date), None
    return Submission.from_document(read(meeting, format), source or meeting, name, date), None


def add_meeting(
    path: Path,
    submission: Submission,
    minutes: Minutes | None,
    replace: int | str | None,
    *,
    keep_both: bool,
    llm: LLM | None,
) -> tuple[Meeting, Outcome]:
    """Add or update a meeting. Detection and requests run while the store is not locked."""
    if replace is not None or path.exists():
        with open_transaction(path) as db:
            if replace is not None:
                replace = get_meeting(db, replace).id
            elif meeting_id := find_unchanged_meeting(db, submission):
                return get_meeting(db, meeting_id), "unchanged"
    minutes = minutes or _extract_minutes(submission, llm)
    reviewer = LinkReviewer(llm) if llm else None

    def run_transaction(mode: Mode) -> tuple[Meeting, Outcome]:
        with open_transaction(path, mode) as db:
            if replace is None:
                meeting_id = find_same_meeting(db, submission, minutes, keep_both=keep_both)
            else:
                meeting_id = get_meeting(db, replace).id
            meeting_id, outcome = _write_meeting(
                db, submission, minutes, meeting_id, reviewer=reviewer, force=replace is not None
            )
            return get_meeting(db, meeting_id), outcome

    if reviewer:
        run_transaction("dry_run")
        reviewer.review_queue()
    return run_transaction("create")


def _extract_minutes(submission: Submission, llm: LLM | None) -> Minutes:
    from subtopic.meetings.extraction.pipeline import minutes

    try:
        return minutes(submission.document, llm=llm)
    except InputError as error:
        raise type(error)(f"{submission.label}: {error}") from None


def _write_meeting(
    db: Connection,
    submission: Submission,
    minutes: Minutes,
    meeting_id: int | None,
    *,
    reviewer: LinkReviewer | None,
    force: bool,
) -> tuple[int, Outcome]:
    """Store a meeting, and return its id and what happened.

    Args:
        db: A write transaction.
        submission: The transcript.
        minutes: Its topics and items.
        meeting_id: The stored meeting to update, or None to add one.
        reviewer: The language model's judge of suggested links.
        force: Replace the units and items even if the transcript is unchanged.
    """
    outcome: Outcome = "added" if meeting_id is None else "updated"
    if meeting_id is None:
        name = submission.name or _choose_name(db, submission, minutes)
        meeting_id = insert_row(db, "meetings", name=name, digest="")
    old, old_units = load_meeting(db, meeting_id), load_units(db, meeting_id)
    date = old.resolve_date(submission)
    is_copy = bool(old_units) and not (force or old.has_same_source(submission))
    is_redundant = is_copy and not _is_richer(submission.units, old_units)
    # A copy does not take over from a file that is still there to be corrected.
    keeps_source = is_copy and old.source and Path(old.source).exists()
    db.execute(
        "UPDATE meetings SET name = ifnull(?, name), source = ifnull(?, source), date = ?,"
        " date_is_given = ?, detected_date = ifnull(?, detected_date), digest = ? WHERE id = ?",
        [
            submission.name,
            None if keeps_source else submission.source,
            date,
            old.date_is_given or bool(submission.given_date),
            submission.detected_date,
            submission.fingerprint.digest,
            meeting_id,
        ],
    )
    is_unchanged = is_redundant or (old_units == submission.units and not force)
    if is_unchanged and date == old.date:
        return meeting_id, "unchanged"

    suggester = LinkSuggester(db, meeting_id, reviewer)
    suggester.delete_pending()
    if is_redundant:
        query = "UPDATE inverted_index SET day = ? WHERE meeting_id = ?"
        db.execute(query, [get_day(db, meeting_id), meeting_id])
    else:
        revision = Revision.from_minutes(db, meeting_id, minutes)
        _replace_units(db, meeting_id, submission)
        replace_segments(db, meeting_id, minutes, revision.alignment)
        suggester.add_internal_reopenings(minutes.items, revision.merge_items(db))
    for item_id in fetch_column(db, "SELECT id FROM items WHERE meeting_id = ?", meeting_id):
        update_derived_fields(db, item_id)
    suggester.suggest_for_meeting()
    return meeting_id, outcome


def _replace_units(db: Connection, meeting_id: int, submission: Submission) -> None:
    for table in ("units", "inverted_index"):
        db.execute(f"DELETE FROM {table} WHERE meeting_id = ?", [meeting_id])
    db.executemany(
        f"INSERT INTO units (meeting_id, position, {', '.join(UnitRow._fields)})"
        " VALUES (?, ?, ?, ?, ?, ?)",
        ((meeting_id, position, *unit) for position, unit in enumerate(submission.units)),
    )
    index_terms(db, meeting_id, "meeting", meeting_id, submission.fingerprint.compute_signature())


def _is_richer(new: list[UnitRow], old: list[UnitRow]) -> bool:
    """Whether `new` adds speakers, their names or times to `old`, and lacks none of these."""

    def count_features(units: list[UnitRow]) -> tuple[int, ...]:
        speakers = {unit.speaker for unit in units if unit.speaker}
        has_times = any(unit.start_time is not None for unit in units)
        return bool(speakers), sum(not is_anonymous(each) for each in speakers), has_times

    gains = [a - b for a, b in zip(count_features(new), count_features(old), strict=True)]
    return min(gains) >= 0 and max(gains) > 0


def _choose_name(db: Connection, submission: Submission, minutes: Minutes) -> str:
    names = map(sanitize_stored_text, _iter_names(submission, minutes))
    query = "SELECT id FROM meetings WHERE name = ? LIMIT 1"
    return next(name for name in names if not fetch_column(db, query, name))


def _iter_names(submission: Submission, minutes: Minutes) -> Iterator[str]:
    """Yield ever more specific names for a meeting."""
    if submission.source is None:
        name, longer_names = minutes.topics[0].segment.title, []
    else:
        # Unlike `source`, this keeps the name of a symbolic link.
        path = Path(os.path.abspath(submission.label))  # noqa: PTH100
        name, longer_names = path.name, [f"{path.parent.name}/{path.name}"]
        if find_directory_date(path) and not find_filename_date(path):
            name = longer_names.pop()
    yield name
    if submission.date and submission.date not in name:
        yield f"{name} ({submission.date})"
    yield from longer_names
    yield from (f"{name} ({number})" for number in count(2))
