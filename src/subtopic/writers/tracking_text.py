"""The store's items, threads, suggestions and digests as plain text for a terminal."""

from collections.abc import Iterable, Iterator

from subtopic._utils.escaping import collapse_whitespace
from subtopic._utils.serialization import format_timestamp
from subtopic.meetings.formatting import format_attribution
from subtopic.meetings.store.exports import describe_fields, format_meeting, sort_quotes
from subtopic.meetings.store.row_types import (
    Digest,
    ItemDetails,
    Quote,
    StoredItem,
    Suggestion,
    ThreadSegment,
)

_REVIEW_HINT = "Review suggestions with: subtopic track confirm|dismiss S{}"


def write_details(details: ItemDetails) -> str:
    """Return an item, its context, the items that it is linked to, its suggestions and edits."""
    item = details.item
    fields = describe_fields(item) | {
        "Meeting": format_meeting(item),
        "Topic": item.topic,
        "Thread": item.thread_id,
        "Confidence": item.confidence,
        "Added by": item.origin == "person" and "a person",
    }
    lines = [_format_title(item), *(f"  {key}: {value}" for key, value in fields.items() if value)]
    cited = {quote.position for quote in details.evidence}
    context = (_format_quote(quote, quote.position in cited) for quote in details.context)
    deleted = (_format_quote(quote) for quote in details.evidence if quote.position is None)
    lines += _format_section("Evidence", context)
    lines += _format_section("Evidence from an earlier transcript", deleted)
    for relation, other, evidence in details.links:
        title = f"{relation.capitalize()} {other.kind} {other.id}, in {format_meeting(other)}"
        lines += _format_section(
            title, [*map(_format_quote, sort_quotes(evidence))] or [other.text]
        )
    lines += _format_section("Suggestions", _format_suggestions(details.suggestions))
    edits = (f"  {e.made_at} UTC  {e.field}: {e.old_value} → {e.new_value}" for e in details.edits)
    return _join_lines([*lines, *_format_section("Edits", edits)])


def write_history(segments: list[ThreadSegment]) -> str:
    """Return each segment of a thread, with its items or else its first units."""
    lines: list[str] = []
    for segment in segments:
        time = "" if segment.start_time is None else f" at {format_timestamp(segment.start_time)}"
        items = [
            line
            for item in segment.items
            for line in (
                f"  {_format_title(item)}",
                *(f"    {key}: {value}" for key, value in describe_fields(item).items() if value),
            )
        ]
        opening = (_format_quote(quote, is_cited=False) for quote in segment.opening)
        title = f"{format_meeting(segment)}{time}: {segment.title}"
        lines += _format_section(title, items or opening)
    return _join_lines(lines[1:])


def write_suggestions(suggestions: list[Suggestion]) -> str:
    """Return each suggestion with the statement that it rests on."""
    return _join_lines([*_format_suggestions(suggestions), *_format_hint(suggestions)])


def write_digest(digest: Digest) -> str:
    """Return the sections of a digest that have entries."""
    new = (f"  {_format_summary(item)}" for item in digest.new)
    reopened = (f"  {_format_title(i)} (reopens decision {i.reopens})" for i in digest.reopened)
    overdue = (f"  {_format_summary(item)}" for item in digest.overdue)
    return _join_lines(
        [
            f"Digest of {', '.join(map(format_meeting, digest.meetings)) or 'no meetings'}",
            *_format_section("New", new),
            *_format_section("Reopened", reopened),
            *_format_section("Possibly reopened", _format_suggestions(digest.possibly_reopened)),
            *_format_section("Probably done", _format_suggestions(digest.probably_done)),
            *_format_section("Overdue", overdue),
            *_format_hint(digest.possibly_reopened + digest.probably_done),
        ]
    )


def _format_title(item: StoredItem) -> str:
    return f"{item.kind.capitalize()} {item.id}: {item.text}"


def _format_summary(item: StoredItem) -> str:
    due = item.due_date or item.due
    closed_status = None if item.status == "open" else item.status
    status = "may be done" if item.may_be_done_in else closed_status
    remarks = ", ".join(filter(None, [item.owner, due and f"due {due}", status]))
    return _format_title(item) + (f" ({remarks})" if remarks else "")


def _format_suggestions(suggestions: list[Suggestion]) -> Iterator[str]:
    for suggestion_id, _, target, item, quote, _ in suggestions:
        verb = "reopened" if item else "done"
        yield f"  S{suggestion_id}: {target.kind} {target.id} may be {verb}: {target.text}"
        if item:
            yield f"    {format_meeting(item)}, {item.kind} {item.id}: {item.text}"
        elif quote:
            yield f"    {format_meeting(quote)} {_format_quote(quote).removeprefix('> ')}"


def _format_hint(suggestions: list[Suggestion]) -> list[str]:
    return ["", _REVIEW_HINT.format(suggestions[0].id)] if suggestions else []


def _format_quote(quote: Quote, is_cited: bool = True) -> str:
    attribution = format_attribution(quote.speaker, quote.start_time)
    position = "" if quote.position is None else f"[{quote.position}] "
    return f"{'>' if is_cited else ' '} {position}{attribution and attribution + ': '}{quote.text}"


def _format_section(title: str, lines: Iterable[str]) -> Iterator[str]:
    if body := list(lines):
        yield from ("", title, *body)


def _join_lines(lines: Iterable[str]) -> str:
    """Sanitize each line, and keep its indentation."""
    return "".join(
        " " * (len(line) - len(line.lstrip(" "))) + collapse_whitespace(line) + "\n"
        for line in lines
    )
