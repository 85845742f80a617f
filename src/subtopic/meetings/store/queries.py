"""Read items, meetings, threads and suggestions."""

import datetime
import json
from pathlib import Path
from typing import Any

from subtopic.exceptions import ParameterError
from subtopic.meetings.kinds import KINDS
from subtopic.meetings.store.aliases import build_name_expression, find_owners
from subtopic.meetings.store.database import Connection, sanitize_stored_text
from subtopic.meetings.store.row_types import (
    STATUSES,
    Digest,
    Edit,
    Filters,
    ItemDetails,
    ItemLink,
    Meeting,
    Quote,
    StoredItem,
    Suggestion,
    Thread,
    ThreadSegment,
)

IN_LIST = "IN (SELECT value FROM json_each(?))"
_CONTEXT_RADIUS = 3
_OPENING_UNIT_COUNT = 3
_FILTER_CONDITIONS = {
    "kind": "kind = ?",
    "status": "status = ?",
    "owner": f"owner {IN_LIST}",
    "since": "date >= ?",
    "until": "date <= ?",
    "due_by": "due_date <= ?",
    "ids": f"id {IN_LIST}",
    "meeting": "meeting_id = ?",
    "thread": "id IN (SELECT items.id FROM segments JOIN items ON segment_id = segments.id"
    " WHERE thread_id = ?)",
    "reopened": "(coalesce(reopens, reopened_by, may_reopen, may_be_reopened_by) NOT NULL) = ?",
}
_LINK_CONDITIONS = {
    "answers": "id = (SELECT answers FROM items WHERE id = ?)",
    "follows": "id = (SELECT follows FROM items WHERE id = ?)",
    "reopens": "id = (SELECT reopens FROM items WHERE id = ?)",
    "answered by": "answers = ?",
    "followed by": "follows = ?",
    "reopened by": "reopens = ?",
}
_ITEM_ORDER = "ORDER BY date, meeting_id, position"
# SQLite formats a long list several times as fast as Python would.
ITEM_LINE = """printf('%4d  %-8s  %-10s  %s%s%s%s%s%s%s%s%s', id, kind, date, text,
    '  @' || owner, '  due ' || ifnull(due_date, due), '  [' || nullif(status, 'open') || ']',
    '  [reopens ' || reopens || ']', '  [reopened by ' || reopened_by || ']',
    '  [may reopen ' || may_reopen || ']', '  [may be reopened by ' || may_be_reopened_by || ']',
    iif(may_be_done_in, '  [may be done]', NULL))"""


def validate_choice(name: str, value: object, choices: tuple[str, ...]) -> None:
    """Raise ParameterError unless `value` is one of `choices`."""
    if value not in choices:
        raise ParameterError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def parse_date(name: str, value: datetime.date | str) -> datetime.date:
    """Return the day of the parameter `name`, which is a date, a datetime or an ISO string."""
    if isinstance(value, datetime.date):
        return datetime.date.fromordinal(value.toordinal())
    try:
        return datetime.date.fromisoformat(value)
    except ValueError:
        raise ParameterError(
            f"{name} must be a date of the form YYYY-MM-DD, not {value!r}"
        ) from None


def filter_items(db: Connection, filters: Filters, columns: str = "*") -> list[Any]:
    """Return `columns` of the rows of `item_list` that pass `filters`, in chronological order."""
    values: dict[str, Any] = {name: value for name, value in filters.items() if value is not None}
    for name in values.keys() - _FILTER_CONDITIONS.keys():
        raise TypeError(f"unknown filter {name!r}; choose from {', '.join(_FILTER_CONDITIONS)}")
    validate_choice("kind", values.get("kind", KINDS[0]), KINDS)
    validate_choice("status", values.get("status", "all"), (*STATUSES, "all"))
    conditions = ["1" if "status" in values else "status != 'dismissed'"]
    if values.get("status") == "all":
        del values["status"]
    if "owner" in values:
        values["owner"] = json.dumps(find_owners(db, values["owner"]))
    if "ids" in values:
        values["ids"] = json.dumps(values["ids"])
    for name in values.keys() & {"since", "until", "due_by"}:
        values[name] = parse_date(name, values[name]).isoformat()
    where = " AND ".join(conditions + [_FILTER_CONDITIONS[name] for name in values])
    query = f"SELECT {columns} FROM item_list WHERE {where} {_ITEM_ORDER}"
    return db.execute(query, [*values.values()]).fetchall()


def select_items(db: Connection, condition: str, *values: object) -> list[StoredItem]:
    """Return the items that meet an SQL condition."""
    rows = db.execute(f"SELECT * FROM item_list WHERE {condition} {_ITEM_ORDER}", values)
    return list(map(StoredItem._make, rows))


def get_item(db: Connection, item_id: int) -> StoredItem:
    """Return one item."""
    for item in select_items(db, "id = ?", item_id):
        return item
    raise ParameterError(f"there is no item {item_id}")


def select_meetings(db: Connection, condition: str = "1", *values: object) -> list[Meeting]:
    """Return the meetings that meet an SQL condition, by date."""
    count = "SELECT count(*) FROM items WHERE meeting_id = meetings.id AND status != 'dismissed'"
    query = f"SELECT id, name, date, ({count}) FROM meetings WHERE {condition} ORDER BY date, id"
    return list(map(Meeting._make, db.execute(query, values)))


def get_meeting(db: Connection, meeting: int | str) -> Meeting:
    """Return the meeting with that id, name or file."""
    if isinstance(meeting, int) or meeting.isdecimal():
        matches = select_meetings(db, "id = ?", int(meeting))
    else:
        path = sanitize_stored_text(str(Path(meeting).resolve()))
        matches = select_meetings(db, "name = ? OR source = ?", sanitize_stored_text(meeting), path)
    if not matches:
        raise ParameterError(f"there is no meeting {meeting!r}")
    if len(matches) > 1:
        ids = ", ".join(str(match.id) for match in matches)
        raise ParameterError(f"meeting {meeting!r} is ambiguous; give one of the ids {ids}")
    return matches[0]


def select_threads(db: Connection, condition: str = "1", *values: object) -> list[Thread]:
    """Return the threads that meet an SQL condition."""
    rows = db.execute(
        "SELECT threads.id, threads.title, count(*), min(date), max(date) FROM threads"
        " JOIN segments ON thread_id = threads.id JOIN meetings ON meetings.id = meeting_id"
        f" WHERE {condition} GROUP BY threads.id",
        values,
    )
    return list(map(Thread._make, rows))


def get_thread(db: Connection, thread_id: int) -> Thread:
    """Return one thread."""
    for thread in select_threads(db, "threads.id = ?", thread_id):
        return thread
    raise ParameterError(f"there is no thread {thread_id}")


def select_quotes(db: Connection, table: str, condition: str, *values: object) -> list[Quote]:
    """Return units as quotes. `table` must give a table of units or evidence the alias `unit`."""
    speaker = build_name_expression("speaker", "meetings.id")
    rows = db.execute(
        f"SELECT meetings.id, name, date, unit.position, {speaker}, start_time, unit.text"
        f" FROM {table} CROSS JOIN meetings ON meetings.id = meeting_id WHERE {condition}",
        values,
    )
    return list(map(Quote._make, rows))


def get_evidence(db: Connection, item_id: int) -> list[Quote]:
    """Return an item's evidence, with the unit that states it first."""
    table = "evidence AS unit JOIN items ON items.id = item_id"
    return select_quotes(db, table, "item_id = ? ORDER BY rank", item_id)


def get_context(
    db: Connection, meeting_id: int, positions: list[int | None], radius: int = _CONTEXT_RADIUS
) -> list[Quote]:
    """Return the units within `radius` of any of `positions`, in order."""
    offsets = range(-radius, radius + 1)
    nearby = [each + offset for each in positions if each is not None for offset in offsets]
    condition = f"meeting_id = ? AND position {IN_LIST} ORDER BY position"
    return select_quotes(db, "units AS unit", condition, meeting_id, json.dumps(nearby))


def get_details(db: Connection, item_id: int) -> ItemDetails:
    """Return an item with its evidence, context, links, edits and suggestions."""
    item, evidence = get_item(db, item_id), get_evidence(db, item_id)
    context = get_context(db, item.meeting_id, [quote.position for quote in evidence])
    links = [
        ItemLink(relation, other, get_evidence(db, other.id))
        for relation, condition in _LINK_CONDITIONS.items()
        for other in select_items(db, f"{condition} AND status != 'dismissed'", item_id)
    ]
    query = f"SELECT {', '.join(Edit._fields)} FROM edits WHERE item_id = ? ORDER BY id"
    edits = list(map(Edit._make, db.execute(query, [item_id])))
    suggestions = select_suggestions(db, "target_id = ?1 OR item_id = ?1", item_id)
    return ItemDetails(item, evidence, context, links, edits, suggestions)


def get_history(db: Connection, thread_id: int) -> list[ThreadSegment]:
    """Return a thread's segments in chronological order."""
    rows = db.execute(
        "SELECT segments.id, first_unit, last_unit, meeting_id, name, date, start_time, title"
        " FROM segments JOIN meetings ON meetings.id = meeting_id WHERE thread_id = ?"
        " ORDER BY date, meeting_id, first_unit",
        [get_thread(db, thread_id).id],
    ).fetchall()
    in_segment = "id IN (SELECT id FROM items WHERE segment_id = ?) AND status != 'dismissed'"
    opening = f"meeting_id = ? AND position BETWEEN ? AND ? ORDER BY 4 LIMIT {_OPENING_UNIT_COUNT}"
    return [
        ThreadSegment._make(
            [
                *row,
                select_items(db, in_segment, segment_id),
                select_quotes(db, "units AS unit", opening, row[0], first_unit, last_unit),
            ]
        )
        for segment_id, first_unit, last_unit, *row in rows
    ]


def select_suggestions(db: Connection, condition: str = "1", *values: object) -> list[Suggestion]:
    """Return the pending suggestions that meet an SQL condition, by meeting and then by score."""
    rows = db.execute(
        "SELECT id, kind, target_id, item_id, meeting_id, position, origin"
        f" FROM pending_suggestions WHERE {condition}"
        " ORDER BY (SELECT day FROM meetings WHERE id = meeting_id), meeting_id, score DESC, id",
        values,
    ).fetchall()
    return [
        Suggestion(
            suggestion_id,
            kind,
            get_item(db, target_id),
            item_id and get_item(db, item_id),
            next(iter(get_context(db, meeting_id, [position], radius=0)), None),
            origin,
        )
        for suggestion_id, kind, target_id, item_id, meeting_id, position, origin in rows
    ]


def build_digest(db: Connection, since: datetime.date | None, today: datetime.date) -> Digest:
    """Summarize the meetings on or after `since`, or by default those of the latest date."""
    if since is None:
        latest = "FROM meetings ORDER BY day DESC, id DESC LIMIT 1"
        meetings = select_meetings(
            db, f"date = (SELECT date {latest}) OR id = (SELECT id {latest})"
        )
    else:
        meetings = select_meetings(db, "date(ifnull(date, added_at)) >= ?", since.isoformat())
    meeting_ids = json.dumps([meeting.id for meeting in meetings])
    items = select_items(db, f"meeting_id {IN_LIST} AND status != 'dismissed'", meeting_ids)
    suggestions = select_suggestions(db, f"meeting_id {IN_LIST}", meeting_ids)
    is_overdue = "kind = 'action' AND status = 'open' AND due_date < ?"
    overdue = select_items(db, is_overdue, today.isoformat())
    return Digest(
        meetings,
        items,
        [item for item in items if item.reopens],
        [each for each in suggestions if each.kind == "reopening"],
        [each for each in suggestions if each.kind == "completion"],
        sorted(overdue, key=lambda item: item.due_date or ""),
    )
