"""People's changes to items, suggestions, threads and meetings."""

import json
import re
from collections.abc import Sequence
from typing import Any

from subtopic.exceptions import ParameterError, StoreError
from subtopic.meetings.kinds import KINDS
from subtopic.meetings.store import queries
from subtopic.meetings.store.database import (
    Connection,
    fetch_column,
    insert_row,
    sanitize_stored_text,
)
from subtopic.meetings.store.item_updates import (
    delete_item,
    set_evidence,
    update_derived_fields,
    update_unedited_fields,
)
from subtopic.meetings.store.row_types import STATUSES, Changes, Meeting

_LINK_TARGET_KINDS = {"answers": "issue", "follows": "decision", "reopens": "decision"}


def edit_item(db: Connection, item_id: int, changes: Changes) -> None:
    """Change an item. The schema's trigger records each change as an edit."""
    meeting_id = queries.get_item(db, item_id).meeting_id
    values = _validate_changes(db, item_id, changes)
    for field, value in values.items():
        query = f"UPDATE items SET {field} = ?1 WHERE id = ?2 AND {field} IS NOT ?1"
        if not db.execute(query, [value, item_id]).rowcount:
            # Confirming a value is an edit too: a correction must not change it later.
            insert_row(db, "edits", item_id=item_id, field=field, old_value=value, new_value=value)
    if "due" in values:
        update_unedited_fields(db, item_id, {"due_date": None})
        update_derived_fields(db, item_id)
    if values.keys() & {"kind", "text"}:
        _suggest_links(db, meeting_id, item_id)


def add_item(db: Connection, meeting_id: int, units: Sequence[int], changes: Changes) -> int:
    """Add an item that the detector missed, and return its id."""
    if not {"kind", "text"} <= changes.keys():
        raise ParameterError("a new item requires kind and text")
    [unit_count] = fetch_column(db, "SELECT count(*) FROM units WHERE meeting_id = ?", meeting_id)
    for unit in units:
        if not 0 <= unit < unit_count:
            raise ParameterError(
                f"units must be from 0 to {unit_count - 1} in meeting {meeting_id}, not {unit}"
            )
    item_id = insert_row(db, "items", meeting_id=meeting_id, **_validate_changes(db, None, changes))
    set_evidence(db, item_id, meeting_id, units)
    update_derived_fields(db, item_id)
    _suggest_links(db, meeting_id, item_id)
    return item_id


def review_suggestion(db: Connection, suggestion_id: int, *, is_confirmed: bool) -> int:
    """Confirm or dismiss a suggestion, and return the id of the item that it is about."""
    row = db.execute(
        "SELECT target_id, item_id FROM suggestions WHERE id = ?1"
        " AND (status = 'dismissed' OR id IN (SELECT id FROM pending_suggestions WHERE id = ?1))",
        [suggestion_id],
    ).fetchone()
    if row is None:
        raise ParameterError(f"there is no pending suggestion S{suggestion_id}")
    target_id, item_id = row
    status = "confirmed" if is_confirmed else "dismissed"
    db.execute("UPDATE suggestions SET status = ? WHERE id = ?", [status, suggestion_id])
    if is_confirmed:
        changes: Changes = {"reopens": target_id} if item_id else {"status": "done"}
        edit_item(db, item_id or target_id, changes)
    return int(item_id or target_id)


def rename_thread(db: Connection, thread_id: int, title: str) -> None:
    """Give a thread a title that later meetings do not change."""
    if not (title := " ".join(sanitize_stored_text(title).split())):
        raise ParameterError("title must not be empty")
    query = "UPDATE threads SET title = ?, title_is_given = 1 WHERE id = ?"
    db.execute(query, [title, queries.get_thread(db, thread_id).id])


def merge_threads(db: Connection, thread_ids: Sequence[int]) -> None:
    """Move the segments of all the threads to the first, which takes the first given title."""
    threads = [queries.get_thread(db, thread_id) for thread_id in dict.fromkeys(thread_ids)]
    if len(threads) < 2:
        raise ParameterError(f"merging requires two different threads, not {list(thread_ids)}")
    query = "SELECT title FROM threads WHERE id = ? AND title_is_given"
    for title in [title for thread in threads for title in fetch_column(db, query, thread.id)][:1]:
        rename_thread(db, thread_ids[0], title)
    query = f"UPDATE segments SET thread_id = ? WHERE thread_id {queries.IN_LIST}"
    db.execute(query, [thread_ids[0], json.dumps(list(thread_ids))])
    _refresh_threads(db, thread_ids)


def remove_meetings(db: Connection, meetings: Sequence[Meeting], *, force: bool) -> None:
    """Delete meetings, unless that would delete people's edits and `force` is false."""
    thread_ids = set()
    for meeting in meetings:
        if not force and _has_edits(db, meeting.id):
            raise StoreError(
                f"meeting {meeting.id} ({meeting.name}) has edits; add it again to correct it, "
                "or use --force to delete it with them"
            )
        for item_id in fetch_column(db, "SELECT id FROM items WHERE meeting_id = ?", meeting.id):
            delete_item(db, item_id)
        query = "DELETE FROM segments WHERE meeting_id = ? RETURNING thread_id"
        thread_ids.update(fetch_column(db, query, meeting.id))
        db.execute("DELETE FROM meetings WHERE id = ?", [meeting.id])
    _refresh_threads(db, sorted(thread_ids))
    # Until an FTS5 index is merged, it still holds the words of deleted rows.
    for index in ("unit_search", "item_search"):
        db.execute(f"INSERT INTO {index} ({index}) VALUES ('optimize')")


def _has_edits(db: Connection, meeting_id: int) -> bool:
    query = (
        "SELECT 1 FROM aliases WHERE meeting_id = ?1"
        " UNION SELECT 1 FROM items WHERE meeting_id = ?1"
        " AND (origin = 'person' OR EXISTS (SELECT * FROM edits WHERE item_id = items.id))"
    )
    return bool(fetch_column(db, query, meeting_id))


def _suggest_links(db: Connection, meeting_id: int, item_id: int) -> None:
    # Most edits need no embeddings, which are slow to import.
    from subtopic.meetings.store.suggestions import LinkSuggester

    LinkSuggester(db, meeting_id).suggest_for_item(item_id)


def _refresh_threads(db: Connection, thread_ids: Sequence[int]) -> None:
    from subtopic.meetings.store.thread_assignment import refresh_threads

    refresh_threads(db, thread_ids)


def _validate_changes(db: Connection, item_id: int | None, changes: Changes) -> dict[str, Any]:
    values: dict[str, Any] = {
        field: " ".join(sanitize_stored_text(value).split()) or None
        if isinstance(value, str)
        else value
        for field, value in changes.items()
    }
    for field in values.keys() - Changes.__annotations__.keys():
        raise TypeError(f"an item has no field {field!r}")
    queries.validate_choice("kind", values.get("kind", KINDS[0]), KINDS)
    queries.validate_choice("status", values.get("status", STATUSES[0]), STATUSES)
    if not values.get("text", True):
        raise ParameterError("text must not be empty")
    if re.fullmatch(r"[\d./-]+", values.get("due") or ""):
        queries.parse_date("due", values["due"])
    for field, kind in _LINK_TARGET_KINDS.items():
        target_id = values.get(field)
        if target_id is None:
            continue
        if target_id == item_id or queries.get_item(db, target_id).kind != kind:
            raise ParameterError(f"{field} must be the id of another {kind}, not {target_id}")
    return values
