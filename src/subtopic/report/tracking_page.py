"""The tracker page: a store's open actions, reopened decisions, suggestions and threads."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from statistics import median
from typing import NamedTuple

from subtopic.meetings.names import is_anonymous, normalize_name
from subtopic.meetings.store import Store, queries
from subtopic.meetings.store.database import Connection, open_transaction
from subtopic.meetings.store.exports import format_meeting
from subtopic.meetings.store.row_types import ItemDetails, Meeting, StoredItem, ThreadSegment
from subtopic.report.rendering import render_template

# The gap between two meetings is clamped to these multiples of the median gap, so that a distant
# date does not collapse the timeline.
_MIN_GAP, _MAX_GAP = 0.5, 2.0
# In pixels: the narrowest gap between two marks, and the width of a date.
_MARK_WIDTH, _TICK_WIDTH = 26, 78
_MIN_TIMELINE_WIDTH = 160


@dataclass
class _Occurrence:
    """One thread in one meeting."""

    meeting: Meeting
    segments: list[ThreadSegment] = field(default_factory=list)
    items: list[ItemDetails] = field(default_factory=list)

    @property
    def symbol(self) -> str:
        if any(details.item.reopens for details in self.items):
            return "reopened"
        return "decision" if any(each.item.kind == "decision" for each in self.items) else "visit"


class _ThreadRow(NamedTuple):
    """A thread and its occurrences by date. Items that are in no thread have the id 0."""

    id: int
    title: str
    occurrences: list[_Occurrence]


class _Timeline(NamedTuple):
    """Each meeting's offset in percent, the meetings with a date label, and the minimum width."""

    offsets: dict[int, float]
    ticks: list[Meeting]
    min_width: int


class _OwnerGroup(NamedTuple):
    """One person's open actions. `meeting` is set for a label that holds in one meeting only."""

    name: str | None
    meeting: str | None
    actions: list[StoredItem]


def write_tracking_page(store: Store, title: str) -> str:
    """Return the page. Dismissed items are omitted."""
    with open_transaction(store.path) as db:
        items = queries.select_items(db, "status != 'dismissed'")
        meetings, suggestions = queries.select_meetings(db), queries.select_suggestions(db)
        rows = _load_thread_rows(db, meetings, items)
    return render_template(
        "tracker.html",
        title=title,
        meetings=meetings,
        rows=rows,
        timeline=_lay_out_timeline(meetings),
        reopened=_group_reopenings(items),
        suggestions=suggestions[::-1],
        owners=_group_open_actions(items),
        format_meeting=format_meeting,
    )


def _load_thread_rows(
    db: Connection, meetings: list[Meeting], items: list[StoredItem]
) -> list[_ThreadRow]:
    """Return the threads, those in the most meetings first, and then the most recent."""
    indexes = {meeting.id: index for index, meeting in enumerate(meetings)}
    titles = {thread.id: thread.title for thread in queries.select_threads(db)}
    occurrences: dict[int, dict[int, _Occurrence]] = defaultdict(dict)

    def get_occurrence(thread_id: int, meeting_id: int) -> _Occurrence:
        index = indexes[meeting_id]
        return occurrences[thread_id].setdefault(index, _Occurrence(meetings[index]))

    for thread_id in titles:
        for segment in queries.get_history(db, thread_id):
            get_occurrence(thread_id, segment.meeting_id).segments.append(segment)
    for item in items:
        details = queries.get_details(db, item.id)
        get_occurrence(item.thread_id or 0, item.meeting_id).items.append(details)
    ranked = sorted(occurrences.items(), key=lambda pair: (-len(pair[1]), -max(pair[1])))
    return [
        _ThreadRow(thread_id, titles.get(thread_id, "In no thread"), [own[i] for i in sorted(own)])
        for thread_id, own in ranked
    ]


def _lay_out_timeline(meetings: Sequence[Meeting]) -> _Timeline:
    """Space the meetings by their dates, or evenly if any has none."""
    days = [datetime.date.fromisoformat(each.date).toordinal() for each in meetings if each.date]
    gaps = [
        b - a for a, b in pairwise(days if len(days) == len(meetings) else range(len(meetings)))
    ]
    typical_gap = median([gap for gap in gaps if gap] or [1])
    widths = [min(max(gap / typical_gap, _MIN_GAP), _MAX_GAP) for gap in gaps]
    total = sum(widths) or 1
    offsets = [100 * width / total for width in accumulate(widths, initial=0)]
    min_width = max(round(_MARK_WIDTH * total / min(widths, default=1)), _MIN_TIMELINE_WIDTH)
    ticks: dict[float, Meeting] = {}
    for meeting, offset in reversed(list(zip(meetings, offsets, strict=False))):
        if not ticks or (next(reversed(ticks)) - offset) * min_width >= 100 * _TICK_WIDTH:
            ticks[offset] = meeting
    by_id = {each.id: round(offset, 3) for each, offset in zip(meetings, offsets, strict=False)}
    return _Timeline(by_id, list(ticks.values()), min_width)


def _group_reopenings(items: Sequence[StoredItem]) -> list[tuple[StoredItem, list[StoredItem]]]:
    """Return each reopened decision with the items that reopen it, the last reopened first."""
    items_by_id = {item.id: item for item in items}
    groups = defaultdict(list)
    for item in reversed(items):
        if item.reopens in items_by_id:
            groups[items_by_id[item.reopens]].append(item)
    return [(decision, later[::-1]) for decision, later in groups.items()]


def _group_open_actions(items: Sequence[StoredItem]) -> list[_OwnerGroup]:
    """Return each person's actions, the soonest due first. Those with no owner come last."""
    groups = defaultdict(list)
    for item in sorted(items, key=lambda item: (not item.due_date, item.due_date)):
        if (item.kind, item.status) == ("action", "open"):
            owner = item.owner or ""
            meeting_id = item.meeting_id if is_anonymous(owner) else 0
            groups[not owner, normalize_name(owner), meeting_id].append(item)
    return [
        _OwnerGroup(
            # Of several spellings, one in mixed case is the best.
            min((each.owner or "" for each in actions), key=_rank_spelling) or None,
            format_meeting(actions[0]) if meeting_id else None,
            actions,
        )
        for (_, _, meeting_id), actions in sorted(groups.items())
    ]


def _rank_spelling(name: str) -> tuple[bool, bool]:
    return name.islower() or name.isupper(), name.isascii()
