"""The store's argument and result types. Dates are `YYYY-MM-DD`, and links are item ids."""

import datetime
from typing import Literal, NamedTuple, TypedDict

type Outcome = Literal["added", "updated", "unchanged"]
STATUSES = ("open", "done", "dismissed")


class Changes(TypedDict, total=False):
    """New values for an item. None clears an owner, a deadline or a link."""

    kind: str
    status: str
    text: str
    owner: str | None
    due: str | None
    answers: int | None
    follows: int | None
    reopens: int | None


class Filters(TypedDict, total=False):
    """Which items to return. Dismissed ones are omitted unless `status` is `dismissed` or `all`."""

    kind: str | None
    status: str | None
    owner: str | None
    since: datetime.date | str | None
    until: datetime.date | str | None
    due_by: datetime.date | str | None
    ids: list[int] | None
    meeting: int | None
    thread: int | None
    reopened: bool | None


class Meeting(NamedTuple):
    """A stored meeting, and how many items it has."""

    id: int
    name: str
    date: str | None
    items: int


class StoredItem(NamedTuple):
    """A row of the view `item_list`, which docs/tracking.md describes."""

    id: int
    kind: str
    status: str
    text: str
    owner: str | None
    due: str | None
    due_date: str | None
    date: str | None
    meeting_id: int
    meeting: str
    position: int | None
    thread_id: int | None
    topic: str | None
    answers: int | None
    follows: int | None
    reopens: int | None
    reopened_by: int | None
    origin: str
    confidence: float | None
    may_reopen: int | None
    may_be_reopened_by: int | None
    may_be_done_in: int | None


class Quote(NamedTuple):
    """A unit of a transcript. `position` is None if a correction has deleted it."""

    meeting_id: int
    meeting: str
    date: str | None
    position: int | None
    speaker: str | None
    start_time: float | None
    text: str


class Edit(NamedTuple):
    """A change that a person made to an item, at a time in UTC."""

    field: str
    old_value: str | int | None
    new_value: str | int | None
    made_at: str


class ItemLink(NamedTuple):
    """A related item, the relation to it (such as `reopens`), and its evidence."""

    relation: str
    item: StoredItem
    evidence: list[Quote]


class Suggestion(NamedTuple):
    """A link that awaits review, by `confirm_suggestions` or `dismiss_suggestions`.

    Attributes:
        id: Its own id, which is not an item's.
        kind: `reopening` or `completion`.
        target: The earlier decision or action.
        item: For a reopening, the later issue or decision.
        quote: The later unit that it rests on. None if `item` has no evidence.
        origin: `detector`, or `llm` if a language model accepted it.
    """

    id: int
    kind: str
    target: StoredItem
    item: StoredItem | None
    quote: Quote | None
    origin: str


class ItemDetails(NamedTuple):
    """An item with its evidence, the surrounding units, its links, edits and suggestions."""

    item: StoredItem
    evidence: list[Quote]
    context: list[Quote]
    links: list[ItemLink]
    edits: list[Edit]
    suggestions: list[Suggestion]


class Thread(NamedTuple):
    """A subject, how many segments are about it, and the dates of the first and the last."""

    id: int
    title: str
    segments: int
    first_date: str | None
    last_date: str | None


class ThreadSegment(NamedTuple):
    """One segment of a thread, with its items and its first few units."""

    meeting_id: int
    meeting: str
    date: str | None
    start_time: float | None
    title: str
    items: list[StoredItem]
    opening: list[Quote]


class SearchResults(NamedTuple):
    """The items and the units that a search found."""

    items: list[StoredItem]
    quotes: list[Quote]


class Digest(NamedTuple):
    """What changed in some recent meetings, and what is overdue.

    Attributes:
        meetings: The meetings that it covers.
        new: Their items.
        reopened: Those of them that a person has linked to an earlier decision.
        possibly_reopened: The suggested reopenings in them.
        probably_done: The suggested completions in them.
        overdue: The open actions of any meeting whose due date has passed.
    """

    meetings: list[Meeting]
    new: list[StoredItem]
    reopened: list[StoredItem]
    possibly_reopened: list[Suggestion]
    probably_done: list[Suggestion]
    overdue: list[StoredItem]
