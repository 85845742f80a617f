"""Compare new minutes with a stored meeting, and merge their items into it."""

from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from subtopic.meetings.results import Item, Minutes
from subtopic.meetings.store.database import (
    Connection,
    fetch_column,
    insert_row,
    sanitize_stored_text,
)
from subtopic.meetings.store.item_matching import (
    ItemVersion,
    align_units,
    match_items,
    normalize_unit,
)
from subtopic.meetings.store.item_updates import (
    LINK_FIELDS,
    delete_item,
    set_evidence,
    update_unedited_fields,
)
from subtopic.meetings.term_vectors import collect_name_parts

# An item's value for a field before anyone edited it.
_ORIGINAL_VALUE = (
    "(SELECT iif(count(*), old_value, items.{0}) FROM"
    " (SELECT old_value FROM edits WHERE item_id = items.id AND field = '{0}' ORDER BY id LIMIT 1))"
)
# Whether a person has added the item, edited it, or linked another item to it.
_IS_PROTECTED = " OR ".join(
    [
        "origin = 'person'",
        "EXISTS (SELECT * FROM edits WHERE item_id = items.id)",
        *(
            f"EXISTS (SELECT * FROM items AS other WHERE other.{field} = items.id AND"
            " (other.origin = 'person' OR"
            f" EXISTS (SELECT * FROM edits WHERE item_id = other.id AND field = '{field}')))"
            for field in LINK_FIELDS
        ),
    ]
)
# Below this share of its words, a unit's replacement is another statement.
_MIN_RETAINED_WORDS = 0.75


class _OldItem(NamedTuple):
    id: int
    version: ItemVersion
    is_protected: bool


@dataclass(frozen=True)
class Revision:
    """How new minutes correspond to a stored meeting.

    Attributes:
        meeting_id: The stored meeting.
        minutes: The new version.
        alignment: For each stored unit that survives, its index in the new transcript.
        old_items: The stored items.
        matches: For the index of each new item that is stored already, its index in `old_items`.
    """

    meeting_id: int
    minutes: Minutes
    alignment: dict[int, int]
    old_items: list[_OldItem]
    matches: dict[int, int]

    @classmethod
    def from_minutes(cls, db: Connection, meeting_id: int, minutes: Minutes) -> Self:
        """Align the units and match the items. Nothing is written."""
        query = "SELECT speaker, text FROM units WHERE meeting_id = ? ORDER BY position"
        stored = db.execute(query, [meeting_id]).fetchall()
        old = [normalize_unit(text) for _, text in stored]
        new = [normalize_unit(unit.text) for unit in minutes.document.units]
        alignment = align_units(old, new)
        unchanged = {i for i, j in alignment.items() if old[i] == new[j]}
        old_items = _load_items(db, meeting_id, alignment, unchanged)
        speakers = [speaker for speaker, _ in stored] + list(minutes.document.speakers or ())
        matches = match_items(
            [item.version for item in old_items],
            [
                ItemVersion(each.kind, each.text, each.owner, each.units[0])
                for each in minutes.items
            ],
            collect_name_parts(speakers),
        )
        surviving = {i: j for i, j in alignment.items() if _is_same_statement(old[i], new[j])}
        return cls(meeting_id, minutes, surviving, old_items, matches)

    def count_lost_items(self) -> int:
        """Return how many detected items have changed evidence and no new version."""
        matched = set(self.matches.values())
        return sum(
            not (index in matched or version.is_manual or version.is_evidence_unchanged)
            for index, (_, version, _) in enumerate(self.old_items)
        )

    def merge_items(self, db: Connection) -> list[int]:
        """Write the new items over the stored ones, and return their ids. Edits are kept."""
        items, meeting_id = self.minutes.items, self.meeting_id
        matched = {index: self.old_items[old_index] for index, old_index in self.matches.items()}
        ids = [
            matched[index].id
            if index in matched
            else insert_row(
                db, "items", meeting_id=meeting_id, kind=item.kind, text="", origin="detector"
            )
            for index, item in enumerate(items)
        ]
        follows = {
            action: ids[index] for index, item in enumerate(items) for action in item.actions
        }
        for index, item in enumerate(items):
            set_evidence(db, ids[index], meeting_id, item.units)
            if index not in matched or not matched[index].version.is_manual:
                values = _build_fields(item, ids) | {"follows": follows.get(index)}
                update_unedited_fields(db, ids[index], values)
        current_ids = set(ids)
        for item_id, _, is_protected in self.old_items:
            if item_id not in current_ids:
                (self._realign_evidence if is_protected else delete_item)(db, item_id)
        return ids

    def _realign_evidence(self, db: Connection, item_id: int) -> None:
        rows = db.execute("SELECT rank, position FROM evidence WHERE item_id = ?", [item_id])
        db.executemany(
            "UPDATE evidence SET position = ? WHERE item_id = ? AND rank = ?",
            [(self.alignment.get(position), item_id, rank) for rank, position in rows.fetchall()],
        )


def _load_items(
    db: Connection, meeting_id: int, alignment: dict[int, int], unchanged: set[int]
) -> list[_OldItem]:
    originals = ", ".join(map(_ORIGINAL_VALUE.format, ("kind", "text", "owner")))
    rows = db.execute(
        f"SELECT id, {originals}, position, origin = 'person', status, {_IS_PROTECTED}"
        " FROM items WHERE meeting_id = ? ORDER BY id",
        [meeting_id],
    ).fetchall()
    items = []
    for item_id, kind, text, owner, position, is_manual, status, is_protected in rows:
        positions = fetch_column(db, "SELECT position FROM evidence WHERE item_id = ?", item_id)
        is_unchanged = bool(positions) and unchanged.issuperset(positions)
        version = ItemVersion(
            kind, text, owner, alignment.get(position), is_unchanged, is_manual, status
        )
        items.append(_OldItem(item_id, version, is_protected))
    return items


def _is_same_statement(old: str, new: str) -> bool:
    words = set(old.split())
    return len(words.intersection(new.split())) >= _MIN_RETAINED_WORDS * len(words)


def _build_fields(item: Item, ids: list[int]) -> dict[str, Any]:
    return {
        "kind": item.kind,
        "text": sanitize_stored_text(item.text),
        "owner": item.owner and sanitize_stored_text(item.owner),
        "due": item.due and sanitize_stored_text(item.due),
        "due_date": item.due_date and item.due_date.isoformat(),
        "confidence": item.confidence,
        "answers": None if item.answers is None else ids[item.answers],
    }
