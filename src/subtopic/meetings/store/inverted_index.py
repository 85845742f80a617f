"""An index from terms to rows, which keeps the cost of adding a meeting constant."""

from collections import Counter
from collections.abc import Iterable

from subtopic.meetings.store.database import Connection, fetch_column

# For each term, this many postings are read on either side of a day.
_MAX_POSTINGS = 8
_POSTINGS_QUERY = (
    "SELECT target FROM inverted_index WHERE kind = ? AND term = ? AND day {} ?"
    " ORDER BY day {} LIMIT ?"
)


def get_day(db: Connection, meeting_id: int) -> int:
    """Return the Julian day of a meeting, or of its addition if it has no date."""
    return fetch_column(db, "SELECT day FROM meetings WHERE id = ?", meeting_id)[0] or 0


def index_terms(
    db: Connection, meeting_id: int, kind: str, target_id: int, terms: Iterable[str]
) -> None:
    """Index the row `target_id`, which belongs to a meeting, under each of `terms`."""
    day = get_day(db, meeting_id)
    rows = [(kind, term, day, target_id, meeting_id) for term in terms]
    db.executemany("INSERT OR IGNORE INTO inverted_index VALUES (?, ?, ?, ?, ?)", rows)


def find_by_terms(
    db: Connection, kind: str, terms: Iterable[str], day: int, limit: int
) -> list[int]:
    """Return the ids of the rows that have the most of `terms`, among those nearest to `day`."""
    counts: Counter[int] = Counter()
    for term in terms:
        for direction in (("<=", "DESC"), (">", "ASC")):
            query = _POSTINGS_QUERY.format(*direction)
            counts.update(fetch_column(db, query, kind, term, day, _MAX_POSTINGS))
    return [target_id for target_id, _ in counts.most_common(limit)]
