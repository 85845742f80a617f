"""Text forms of an item, which minutes and the store's exports share."""

from collections.abc import Mapping

from subtopic._utils.escaping import escape_markdown
from subtopic._utils.serialization import format_timestamp


def format_attribution(speaker: str | None, start_time: float | None) -> str:
    """Return the speaker and the timestamp, as far as they are known."""
    timestamp = None if start_time is None else format_timestamp(start_time)
    return ", ".join(filter(None, [speaker, timestamp]))


def format_deadline(due: str | None, due_date: object) -> str:
    """Return a deadline as it was said, and its date if that adds anything."""
    if due and due_date and str(due_date) not in due:
        return f"{due} ({due_date})"
    return due or str(due_date or "")


def format_markdown_item(
    number: int, kind: str, text: str, fields: Mapping[str, str | None]
) -> str:
    """Return an item as a bullet, with a nested bullet for each of `fields` that has a value."""
    lines = [f"- **{kind.capitalize()} {number}:** {escape_markdown(text)}"]
    lines += [
        f"  - {escape_markdown(name)}: {escape_markdown(value)}"
        for name, value in fields.items()
        if value
    ]
    return "\n".join(lines)
