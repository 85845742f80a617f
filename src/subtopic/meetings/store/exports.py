"""Serialize stored items, with their evidence, as CSV, JSON or Markdown."""

from collections.abc import Callable
from itertools import groupby

from subtopic._utils.escaping import escape_markdown
from subtopic._utils.serialization import write_csv, write_json
from subtopic.meetings.formatting import format_attribution, format_deadline, format_markdown_item
from subtopic.meetings.store.row_types import Meeting, Quote, StoredItem, ThreadSegment

type ItemsWithEvidence = list[tuple[StoredItem, list[Quote]]]

_SUGGESTION_COLUMNS = ("may_reopen", "may_be_reopened_by", "may_be_done_in")
_CSV_COLUMNS = [
    *(field for field in StoredItem._fields if field not in _SUGGESTION_COLUMNS),
    *("speaker", "start_time", "evidence", *_SUGGESTION_COLUMNS),
]


def describe_fields(item: StoredItem) -> dict[str, str | None]:
    """Return an item's status, owner, deadline and links, under the labels that people read."""
    links = {
        "Answers": ("issue", item.answers),
        "Follows": ("decision", item.follows),
        "Reopens": ("decision", item.reopens),
        "Reopened by": ("item", item.reopened_by),
        "May reopen": ("decision", item.may_reopen),
        "May be reopened by": ("item", item.may_be_reopened_by),
        "May be reported done in": ("meeting", item.may_be_done_in),
    }
    return {
        "Status": None if item.status == "open" and item.kind == "decision" else item.status,
        "Owner": item.owner,
        "Due": format_deadline(item.due, item.due_date),
        **{label: f"{noun} {row_id}" for label, (noun, row_id) in links.items() if row_id},
    }


def format_meeting(row: Meeting | StoredItem | ThreadSegment | Quote) -> str:
    """Return the name of the row's meeting, and its date unless the name has it."""
    name = row.name if isinstance(row, Meeting) else row.meeting
    return name if row.date is None or row.date in name else f"{name} ({row.date})"


def sort_quotes(quotes: list[Quote]) -> list[Quote]:
    """Return evidence in transcript order."""
    return sorted(quotes, key=lambda quote: quote.position or 0)


def _export_csv(items: ItemsWithEvidence) -> str:
    rows = (
        item._asdict()
        | {
            "speaker": quotes[0].speaker if quotes else None,
            "start_time": quotes[0].start_time if quotes else None,
            "evidence": " / ".join(quote.text for quote in sort_quotes(quotes)),
        }
        for item, quotes in items
    )
    return write_csv(_CSV_COLUMNS, rows)


def _export_json(items: ItemsWithEvidence) -> str:
    fields = ("position", "speaker", "start_time", "text")
    rows = [
        item._asdict() | {"evidence": [{name: getattr(q, name) for name in fields} for q in quotes]}
        for item, quotes in items
    ]
    return write_json({"items": rows})


def _export_markdown(items: ItemsWithEvidence) -> str:
    blocks = ["# Decisions, actions and issues"]
    groups = groupby(items, lambda pair: (pair[0].meeting_id, format_meeting(pair[0])))
    for (_, heading), group in groups:
        bullets = []
        for item, quotes in group:
            said = format_attribution(quotes[0].speaker, quotes[0].start_time) if quotes else None
            fields = describe_fields(item) | {"Said": said}
            bullets.append(format_markdown_item(item.id, item.kind, item.text, fields))
        blocks += [f"## {escape_markdown(heading)}", "\n".join(bullets)]
    return "\n\n".join(blocks) + "\n"


EXPORTERS: dict[str, Callable[[ItemsWithEvidence], str]] = {
    "csv": _export_csv,
    "json": _export_json,
    "markdown": _export_markdown,
}
