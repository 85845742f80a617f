"""Store a meeting's segments, each in a thread."""

import json
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import batched

from subtopic.meetings.results import Minutes
from subtopic.meetings.store.database import (
    Connection,
    fetch_column,
    insert_row,
    sanitize_stored_text,
)
from subtopic.meetings.store.inverted_index import find_by_terms, get_day, index_terms
from subtopic.meetings.store.queries import IN_LIST
from subtopic.meetings.threads import (
    SegmentProfile,
    assign_threads,
    build_profiles,
    choose_thread_title,
    extract_pair_features,
    select_key_terms,
)
from subtopic.segmentation.results import Segment

_MAX_INDEX_CANDIDATES = 10
# This many segments on either side in time are candidates, and give the document frequencies.
_CONTEXT_SIZE = 100
# The segments of one batch are all compared with each other.
_BATCH_SIZE = 30
_MAX_TITLE_CANDIDATES = 8


def replace_segments(
    db: Connection, meeting_id: int, minutes: Minutes, alignment: dict[int, int]
) -> None:
    """Store the segments of `minutes`. `alignment` maps the meeting's old units to its new ones."""
    segments = [topic.segment for topic in minutes.topics]
    profiles = build_profiles(minutes.document, [segment.units for segment in segments])
    pinned = _find_previous_threads(db, meeting_id, segments, alignment)
    query = "DELETE FROM segments WHERE meeting_id = ? RETURNING thread_id"
    thread_ids = set(fetch_column(db, query, meeting_id))
    for batch in batched(zip(segments, profiles, pinned, strict=True), _BATCH_SIZE, strict=False):
        thread_ids.update(_insert_segments(db, meeting_id, *zip(*batch, strict=True)))
    refresh_threads(db, thread_ids)


def refresh_threads(db: Connection, thread_ids: Iterable[int]) -> None:
    """Delete those of the threads that are empty, and retitle those that no person has named."""
    for thread_id in thread_ids:
        rows = db.execute(
            "SELECT title, profile FROM segments WHERE thread_id = ? ORDER BY id DESC LIMIT ?",
            [thread_id, _MAX_TITLE_CANDIDATES],
        ).fetchall()
        if not rows:
            db.execute("DELETE FROM threads WHERE id = ?", [thread_id])
            continue
        titles = [title for title, _ in rows]
        title = choose_thread_title(titles, [_parse_profile(profile) for _, profile in rows])
        query = "UPDATE threads SET title = ? WHERE id = ? AND NOT title_is_given"
        db.execute(query, [title, thread_id])


def _find_previous_threads(
    db: Connection, meeting_id: int, segments: Sequence[Segment], alignment: dict[int, int]
) -> list[int | None]:
    """Return the thread that held most of each segment's units, so that merges and names last."""
    query = "SELECT first_unit, thread_id FROM segments WHERE meeting_id = ? ORDER BY first_unit"
    old = db.execute(query, [meeting_id]).fetchall()
    old_starts, new_starts = [row[0] for row in old], [segment.units[0] for segment in segments]
    counts: dict[int, Counter[int]] = defaultdict(Counter)
    for old_index, new_index in alignment.items():
        thread_id = old[bisect_right(old_starts, old_index) - 1][1]
        counts[bisect_right(new_starts, new_index) - 1][thread_id] += 1
    return [
        next((key for key, count in counts[index].items() if 2 * count > len(segment.units)), None)
        for index, segment in enumerate(segments)
    ]


def _insert_segments(
    db: Connection,
    meeting_id: int,
    segments: Sequence[Segment],
    profiles: Sequence[SegmentProfile],
    pinned: Sequence[int | None],
) -> list[int]:
    day = get_day(db, meeting_id)
    context = _load_context(db, day)
    context_profiles = [_parse_profile(profile) for _, profile, _ in context]
    terms = select_key_terms(profiles, context_profiles)
    candidate_ids = {
        segment_id
        for each in terms
        for segment_id in find_by_terms(db, "segment", each, day, _MAX_INDEX_CANDIDATES)
    }.difference(row[0] for row in context)
    query = f"SELECT id, profile, thread_id FROM segments WHERE id {IN_LIST}"
    distant = db.execute(query, [json.dumps(sorted(candidate_ids))]).fetchall()
    known = context_profiles + [_parse_profile(profile) for _, profile, _ in distant]
    features = extract_pair_features(profiles, known, len(context))
    assigned = assign_threads(features, [row[2] for row in context + distant], pinned)

    created = {
        key: insert_row(db, "threads", title="") for key in dict.fromkeys(assigned) if key < 0
    }
    thread_ids = [created.get(key, key) for key in assigned]
    for segment, profile, thread_id, each in zip(
        segments, profiles, thread_ids, terms, strict=True
    ):
        segment_id = insert_row(
            db,
            "segments",
            meeting_id=meeting_id,
            thread_id=thread_id,
            first_unit=segment.units[0],
            last_unit=segment.units[-1],
            start_time=segment.start_time,
            end_time=segment.end_time,
            title=sanitize_stored_text(segment.title),
            keywords=_dump_json(segment.keywords),
            profile=_dump_json(profile._asdict()),
        )
        index_terms(db, meeting_id, "segment", segment_id, each)
    return thread_ids


def _load_context(db: Connection, day: int) -> list[tuple[int, str, int]]:
    """Return the id, profile and thread of the segments nearest to `day`."""
    query = (
        "SELECT segments.id, profile, thread_id FROM meetings"
        " CROSS JOIN segments ON meeting_id = meetings.id"
        " WHERE day {0} ? ORDER BY day {1}, meetings.id {1}, first_unit {1} LIMIT ?"
    )
    return [
        row
        for direction in (("<=", "DESC"), (">", "ASC"))
        for row in db.execute(query.format(*direction), [day, _CONTEXT_SIZE])
    ]


def _parse_profile(text: str) -> SegmentProfile:
    fields = json.loads(text)
    # A profile of schema version 1 has no speakers.
    return SegmentProfile(fields["words"], fields.get("speakers", {}))


def _dump_json(value: object) -> str:
    return sanitize_stored_text(json.dumps(value, ensure_ascii=False, separators=(",", ":")))
