"""Meetings, items and threads in one SQLite file. docs/tracking.md describes the schema.

What only writing needs is imported on use, so that reading starts quickly.
"""

# Without this, `inspect.signature` fails on types that only the type checker imports.
from __future__ import annotations

import datetime
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from subtopic.exceptions import ParameterError
from subtopic.meetings.store import aliases, editing, queries
from subtopic.meetings.store.database import open_transaction, sanitize_stored_text
from subtopic.meetings.store.row_types import (
    Changes,
    Digest,
    Filters,
    ItemDetails,
    Meeting,
    Outcome,
    SearchResults,
    StoredItem,
    Suggestion,
    Thread,
    ThreadSegment,
)

if TYPE_CHECKING:
    from subtopic.document import Document
    from subtopic.meetings.results import Minutes
    from subtopic.models.llm import LLM


class Store:
    """A team's meetings. Each call is one transaction, so threads and processes may share a file.

    The first `add` creates the file. A method raises `ParameterError` for an invalid argument,
    `StoreError` if the file is not a store or a change is refused, and `OSError` if the file cannot
    be read or written.
    """

    def __init__(self, path: str | os.PathLike[str] = "subtopic.db") -> None:
        self.path = Path(path)

    def add(
        self,
        meeting: str | os.PathLike[str] | Document | Minutes,
        *,
        date: datetime.date | str | None = None,
        name: str | None = None,
        format: str | None = None,
        source: str | os.PathLike[str] | None = None,
        replace: int | str | None = None,
        keep_both: bool = False,
        llm: LLM | None = None,
    ) -> tuple[Meeting, Outcome]:
        """Add a meeting, or update the stored one of which it is a copy or a correction.

        Args:
            meeting: A file, a document, or its minutes.
            date: Its day. By default it comes from the file, its name or its directory.
            name: What to call it. By default, the name of the file that it first came from.
            format: The file's format, as for `subtopic.read`.
            source: The file that a document or minutes came from.
            replace: The id, name or file of a stored meeting to update, however much it differs.
            keep_both: Add it as another meeting, however much it resembles a stored one.
            llm: A language model, which finds the items and reviews the suggested links.

        Raises:
            StoreError: It could be a stored meeting or another one.
            LLMError: A request failed. The store is unchanged.
        """
        from subtopic.meetings.store.ingestion import add_meeting, prepare_submission

        if replace is not None and keep_both:
            raise ParameterError(f"replace={replace!r} and keep_both are mutually exclusive")
        day = queries.parse_date("date", date) if date else None
        submission, minutes = prepare_submission(meeting, source, format, name, day)
        return add_meeting(self.path, submission, minutes, replace, keep_both=keep_both, llm=llm)

    def remove(self, *meetings: int | str, force: bool = False) -> list[Meeting]:
        """Delete meetings by id, name or file. Those that people have edited require `force`."""
        with open_transaction(self.path, "write") as db:
            removed = list(dict.fromkeys(queries.get_meeting(db, each) for each in meetings))
            editing.remove_meetings(db, removed, force=force)
            return removed

    def set(self, *items: int, **changes: Unpack[Changes]) -> list[StoredItem]:
        """Edit items, as in `store.set(7, status="done")`. Adding the meeting again keeps this."""
        with open_transaction(self.path, "write") as db:
            for item_id in items:
                editing.edit_item(db, item_id, changes)
            return [queries.get_item(db, item_id) for item_id in items]

    def add_item(
        self, meeting: int | str, *, units: Sequence[int] = (), **fields: Unpack[Changes]
    ) -> StoredItem:
        """Add an item that was missed. It requires `kind` and `text`; `units` are its evidence."""
        with open_transaction(self.path, "write") as db:
            meeting_id = queries.get_meeting(db, meeting).id
            return queries.get_item(db, editing.add_item(db, meeting_id, units, fields))

    def alias(self, label: str, name: str, *, meeting: int | str | None = None) -> None:
        """Record that the speaker `label` is the person `name`, in one meeting or in all."""
        if not name.strip():
            raise ParameterError("name must not be empty")
        with open_transaction(self.path, "write") as db:
            meeting_id = None if meeting is None else queries.get_meeting(db, meeting).id
            aliases.set_alias(
                db, sanitize_stored_text(label), sanitize_stored_text(name), meeting_id
            )

    def list_suggestions(self) -> list[Suggestion]:
        """Return the suggested reopenings and completions that await review."""
        with open_transaction(self.path) as db:
            return queries.select_suggestions(db)

    def confirm_suggestions(self, *suggestions: int) -> list[StoredItem]:
        """Link each reopening or mark each action as done, and return the edited items."""
        return self._review_suggestions(suggestions, is_confirmed=True)

    def dismiss_suggestions(self, *suggestions: int) -> list[StoredItem]:
        """Reject suggestions, which are not made again, and return the items that they concern."""
        return self._review_suggestions(suggestions, is_confirmed=False)

    def rename_thread(self, thread: int, title: str) -> Thread:
        """Give a thread a title that later meetings do not change."""
        with open_transaction(self.path, "write") as db:
            editing.rename_thread(db, thread, title)
            return queries.get_thread(db, thread)

    def merge_threads(self, thread: int, *others: int) -> Thread:
        """Move the segments of `others` into `thread`."""
        with open_transaction(self.path, "write") as db:
            editing.merge_threads(db, [thread, *others])
            return queries.get_thread(db, thread)

    def items(self, **filters: Unpack[Filters]) -> list[StoredItem]:
        """Return the items that pass all the filters, in chronological order."""
        with open_transaction(self.path) as db:
            return list(map(StoredItem._make, queries.filter_items(db, filters)))

    def listing(self, **filters: Unpack[Filters]) -> list[str]:
        """Return the same items as `subtopic track list` prints them, a line each."""
        with open_transaction(self.path) as db:
            return [line for (line,) in queries.filter_items(db, filters, queries.ITEM_LINE)]

    def meetings(self) -> list[Meeting]:
        """Return the meetings by date."""
        with open_transaction(self.path) as db:
            return queries.select_meetings(db)

    def threads(self) -> list[Thread]:
        """Return the threads."""
        with open_transaction(self.path) as db:
            return queries.select_threads(db)

    def search(self, text: str, limit: int = 20, *, exact: bool = False) -> SearchResults:
        """Return up to `limit` items and as many units that match `text`.

        Those that have every word come first. Those that are related in meaning follow, unless
        `exact` is true or `text` has a quoted phrase, a prefix or a symbol.
        """
        from subtopic.meetings.store.text_search import search_store

        with open_transaction(self.path) as db:
            return search_store(db, text, limit, exact=exact)

    def show(self, item: int) -> ItemDetails:
        """Return an item with its evidence, context, links, edits and suggestions."""
        with open_transaction(self.path) as db:
            return queries.get_details(db, item)

    def history(self, thread: int) -> list[ThreadSegment]:
        """Return each segment of a thread, with its items."""
        with open_transaction(self.path) as db:
            return queries.get_history(db, thread)

    def build_digest(
        self,
        since: datetime.date | str | None = None,
        *,
        today: datetime.date | str | None = None,
    ) -> Digest:
        """Return what is new, reopened, probably done and overdue.

        Args:
            since: The first day to cover. By default, that of the latest meeting.
            today: The day that due dates are compared with. By default, the current one.
        """
        first_day = queries.parse_date("since", since) if since else None
        current_day = queries.parse_date("today", today or datetime.date.today())
        with open_transaction(self.path) as db:
            return queries.build_digest(db, first_day, current_day)

    def export(self, format: str = "csv", **filters: Unpack[Filters]) -> str:
        """Return items with their evidence as `csv`, `json` or `markdown`."""
        from subtopic.meetings.store.exports import EXPORTERS

        queries.validate_choice("format", format, tuple(EXPORTERS))
        with open_transaction(self.path) as db:
            items = map(StoredItem._make, queries.filter_items(db, filters))
            return EXPORTERS[format]([(item, queries.get_evidence(db, item.id)) for item in items])

    def _review_suggestions(self, ids: Sequence[int], *, is_confirmed: bool) -> list[StoredItem]:
        with open_transaction(self.path, "write") as db:
            item_ids = [
                editing.review_suggestion(db, each, is_confirmed=is_confirmed)
                for each in dict.fromkeys(ids)
            ]
            return [queries.get_item(db, item_id) for item_id in item_ids]
