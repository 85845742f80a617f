"""Automatic writes to items. They are not recorded as edits, and never override one."""

import datetime
from collections.abc import Iterable, Mapping
from typing import Any

from subtopic.meetings.store.database import Connection, fetch_column

LINK_FIELDS = ("answers", "follows", "reopens")


def update_unedited_fields(db: Connection, item_id: int, values: Mapping[str, Any]) -> None:
    """Write `values` to an item, except to the fields that a person has set."""
    edited = fetch_column(db, "SELECT field FROM edits WHERE item_id = ?", item_id)
    unedited = {field: value for field, value in values.items() if field not in edited}
    assignments = "".join(f"{field} = ?, " for field in unedited)
    db.execute(
        f"UPDATE items SET {assignments}revision = revision + 1 WHERE id = ?",
        [*unedited.values(), item_id],
    )


def delete_item(db: Connection, item_id: int) -> None:
    """Delete an item. Links to it are cleared first, or the trigger would record an edit."""
    for field in LINK_FIELDS:
        query = f"UPDATE items SET {field} = NULL, revision = revision + 1 WHERE {field} = ?"
        db.execute(query, [item_id])
    db.execute("DELETE FROM items WHERE id = ?", [item_id])


def set_evidence(db: Connection, item_id: int, meeting_id: int, positions: Iterable[int]) -> None:
    """Make the units at `positions` an item's evidence."""
    db.execute("DELETE FROM evidence WHERE item_id = ?", [item_id])
    db.executemany(
        "INSERT INTO evidence SELECT ?, ?, position, speaker, start_time, text FROM units"
        " WHERE meeting_id = ? AND position = ?",
        [(item_id, rank, meeting_id, position) for rank, position in enumerate(positions)],
    )


def update_derived_fields(db: Connection, item_id: int) -> None:
    """Derive an item's position and segment from its evidence, and its due date from `due`."""
    from subtopic.meetings.extraction.due_dates import resolve_deadline

    position, segment_id, due, due_date, date = db.execute(
        """SELECT evidence.position, (
            SELECT id FROM segments
            WHERE meeting_id = meetings.id AND first_unit <= evidence.position
            ORDER BY first_unit DESC LIMIT 1
        ), due, due_date, date FROM items
        JOIN meetings ON meetings.id = items.meeting_id
        LEFT JOIN evidence ON item_id = items.id AND rank = 0
        WHERE items.id = ?""",
        [item_id],
    ).fetchone()
    resolved = resolve_deadline(due, date and datetime.date.fromisoformat(date))
    due_date = resolved.isoformat() if resolved else due_date
    values = {"position": position, "segment_id": segment_id, "due_date": due_date}
    update_unedited_fields(db, item_id, values)
