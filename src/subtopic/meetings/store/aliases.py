"""Aliases: which labels are one person, and which people a user means."""

from subtopic.exceptions import ParameterError
from subtopic.meetings.names import is_anonymous, split_name
from subtopic.meetings.store.database import Connection, fetch_column


def build_name_expression(label: str, meeting_id: str) -> str:
    """Return SQL for the name of a speaker, given SQL for the label and for the meeting's id."""
    return (
        f"ifnull((SELECT aliases.name FROM aliases WHERE label = {label}"
        f" AND ifnull(aliases.meeting_id, {meeting_id}) = {meeting_id}"
        f" ORDER BY aliases.meeting_id DESC), {label})"
    )


def find_owners(db: Connection, query: str) -> list[str]:
    """Return the owners whose name, or one of whose labels, has every word of `query`."""
    parts = set(split_name(query))
    labels = db.execute(
        "SELECT DISTINCT owner, owner FROM items WHERE owner IS NOT NULL"
        " UNION SELECT name, name FROM aliases"
        " UNION SELECT label, name FROM aliases WHERE meeting_id IS NULL"
    )
    return [name for label, name in labels if parts and parts <= set(split_name(label))]


def set_alias(db: Connection, label: str, name: str, meeting_id: int | None) -> None:
    """Record that `label` is the person called `name`."""
    meeting_ids = fetch_column(
        db,
        "SELECT meeting_id FROM units WHERE speaker = ?1"
        " UNION SELECT meeting_id FROM items WHERE owner = ?1",
        label,
    )
    is_known = fetch_column(db, "SELECT 1 FROM aliases WHERE ? IN (label, name)", label)
    if not is_known and (not meeting_ids or meeting_id not in (None, *meeting_ids)):
        scope = "any meeting" if meeting_id is None else f"meeting {meeting_id}"
        raise ParameterError(f"there is no speaker or owner {label!r} in {scope}")
    if meeting_id is None and meeting_ids and is_anonymous(label):
        if len(meeting_ids) > 1:
            raise ParameterError(
                f"label {label!r} may be a different person in each meeting; specify which meeting"
            )
        [meeting_id] = meeting_ids
    # Chains are collapsed, so that every label resolves in one lookup.
    if name != label:
        query = "SELECT name FROM aliases WHERE label = ? AND name != ? AND meeting_id IS NULL"
        name = next(iter(fetch_column(db, query, name, label)), name)
    db.execute(
        "UPDATE aliases SET name = ?1 WHERE name = ?2 AND ifnull(?3, meeting_id) IS meeting_id",
        [name, label, meeting_id],
    )
    db.execute("DELETE FROM aliases WHERE label = ? AND meeting_id IS ?", [label, meeting_id])
    db.execute("INSERT INTO aliases VALUES (?, ?, ?)", [label, meeting_id, name])
    db.execute("DELETE FROM aliases WHERE label = name")
