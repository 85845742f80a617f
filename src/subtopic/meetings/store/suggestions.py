"""Suggest that a decision is reopened or an action is done, whatever the order of adding."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from subtopic.meetings.completions import (
    COMPLETION_THRESHOLD,
    CONTEXT_RADIUS,
    OpenAction,
    Utterance,
    find_completions,
)
from subtopic.meetings.link_review import LinkCandidate, LinkReviewer
from subtopic.meetings.reopenings import REOPENING_THRESHOLD, find_subject_words, score_reopenings
from subtopic.meetings.results import Item
from subtopic.meetings.store.database import Connection, fetch_column
from subtopic.meetings.store.inverted_index import find_by_terms, get_day, index_terms
from subtopic.meetings.store.queries import IN_LIST, get_context, get_item
from subtopic.meetings.term_vectors import find_stems

_MAX_INDEX_TERMS = 30
_MAX_INDEX_CANDIDATES = 20
# A meeting is compared with the open actions of this many meetings before it.
_MAX_MEETING_DISTANCE = 10
_MAX_OPEN_ACTIONS = 200
# A language model reviews weaker candidates too: the best of each kind, up to a limit.
_REVIEW_THRESHOLDS = {"reopening": 0.25, "completion": 0.01}
_THRESHOLDS = {"reopening": REOPENING_THRESHOLD, "completion": COMPLETION_THRESHOLD}
_MAX_REVIEWS = 12
_OTHER_THREAD_PENALTY = 0.15
_PASSAGE_RADIUS = 3


class _ItemRow(NamedTuple):
    id: int
    kind: str
    text: str
    meeting_id: int
    position: int | None
    thread_id: int | None


class _ScoredLink(NamedTuple):
    score: float
    kind: str
    target_id: int
    meeting_id: int
    item_id: int | None
    position: int | None


@dataclass(frozen=True)
class LinkSuggester:
    """Writes the suggestions that link one meeting to earlier and later ones."""

    db: Connection
    meeting_id: int
    reviewer: LinkReviewer | None = None

    def delete_pending(self) -> None:
        """Delete the meeting's unreviewed suggestions. A dismissed one is never made again."""
        self.db.execute(
            "DELETE FROM suggestions WHERE status = 'pending'"
            " AND (meeting_id = ?1 OR target_id IN (SELECT id FROM items WHERE meeting_id = ?1))",
            [self.meeting_id],
        )

    def add_internal_reopenings(self, items: Sequence[Item], item_ids: Sequence[int]) -> None:
        """Suggest the reopenings that the minutes found within the meeting."""
        links = [
            _ScoredLink(
                REOPENING_THRESHOLD,
                "reopening",
                item_ids[item.reopens],
                self.meeting_id,
                item_id,
                item.units[0],
            )
            for item, item_id in zip(items, item_ids, strict=True)
            if item.reopens is not None
        ]
        self._write_links(links)

    def suggest_for_meeting(self) -> None:
        """Suggest links to and from all the meeting's items, and completions that it reports."""
        query = "SELECT id FROM items WHERE meeting_id = ?"
        item_ids = fetch_column(self.db, query, self.meeting_id)
        earlier_actions = self._load_actions("meeting_id", self._find_neighbors("<", "DESC"))
        links = list(self._find_completions(earlier_actions, self.meeting_id))
        self._write_links(links + self._find_links(item_ids))

    def suggest_for_item(self, item_id: int) -> None:
        """Suggest links to and from an item that a person has added or reworded."""
        self._write_links(self._find_links([item_id]))

    def _find_links(self, item_ids: list[int]) -> list[_ScoredLink]:
        links = list(self._find_reopenings(item_ids))
        actions = self._load_actions("items.id", item_ids)
        for meeting_id in self._find_neighbors(">", "ASC"):
            links += self._find_completions(actions, meeting_id)
        return links

    def _find_neighbors(self, operator: str, order: str) -> list[int]:
        return fetch_column(
            self.db,
            f"SELECT id FROM meetings WHERE (day, id) {operator} (?, ?)"
            f" ORDER BY day {order}, id {order} LIMIT {_MAX_MEETING_DISTANCE}",
            get_day(self.db, self.meeting_id),
            self.meeting_id,
        )

    def _load_actions(self, column: str, ids: list[int]) -> dict[int, OpenAction]:
        rows = self.db.execute(
            "SELECT items.id, meeting_id, text, owner FROM items"
            f" CROSS JOIN meetings ON meetings.id = meeting_id WHERE {column} {IN_LIST}"
            " AND kind = 'action' AND status = 'open' ORDER BY day DESC, items.id DESC LIMIT ?",
            [json.dumps(ids), _MAX_OPEN_ACTIONS],
        ).fetchall()
        actions = {}
        for item_id, meeting_id, text, owner in rows:
            query = "SELECT position FROM evidence WHERE item_id = ? AND rank < 2"
            positions = fetch_column(self.db, query, item_id)
            context = get_context(self.db, meeting_id, positions, CONTEXT_RADIUS)
            actions[item_id] = OpenAction(text, owner, " ".join(quote.text for quote in context))
        return actions

    def _find_completions(
        self, actions: dict[int, OpenAction], meeting_id: int
    ) -> Iterator[_ScoredLink]:
        if not actions:
            return
        query = "SELECT speaker, text FROM units WHERE meeting_id = ? ORDER BY position"
        utterances = list(map(Utterance._make, self.db.execute(query, [meeting_id])))
        matches = find_completions(
            list(actions.values()), utterances, require_report=self.reviewer is None
        )
        for item_id, (position, probability) in zip(actions, matches, strict=True):
            yield _ScoredLink(probability, "completion", item_id, meeting_id, None, position)

    def _find_reopenings(self, item_ids: list[int]) -> Iterator[_ScoredLink]:
        """Yield the best earlier decision for each item, and the later items for each decision."""
        items = self._load_items(item_ids, "kind != 'action'")
        item_terms = [
            list(dict.fromkeys(find_stems(find_subject_words(item.text))))[:_MAX_INDEX_TERMS]
            for item in items
        ]
        for item, terms in zip(items, item_terms, strict=True):
            if earlier := self._find_candidates(terms, "decision", "<"):
                yield max(_score_pairs([item], earlier), key=lambda link: link.score)
            for kind in ("decision", "issue") if item.kind == "decision" else ():
                if later := self._find_candidates(terms, kind, ">"):
                    yield from _score_pairs(later, [item])
        for item, terms in zip(items, item_terms, strict=True):
            index_terms(self.db, self.meeting_id, item.kind, item.id, terms)

    def _find_candidates(self, terms: list[str], kind: str, operator: str) -> list[_ItemRow]:
        day = get_day(self.db, self.meeting_id)
        ids = find_by_terms(self.db, kind, terms, day, _MAX_INDEX_CANDIDATES)
        condition = f"kind = ? AND (day, meetings.id) {operator} (?, ?)"
        return self._load_items(ids, condition, kind, day, self.meeting_id)

    def _load_items(self, ids: list[int], condition: str, *values: object) -> list[_ItemRow]:
        rows = self.db.execute(
            "SELECT items.id, kind, text, meeting_id, position,"
            " (SELECT thread_id FROM segments WHERE id = segment_id) FROM items"
            f" CROSS JOIN meetings ON meetings.id = meeting_id WHERE items.id {IN_LIST}"
            f" AND status != 'dismissed' AND {condition} ORDER BY day DESC, items.id",
            [json.dumps(ids), *values],
        )
        return list(map(_ItemRow._make, rows))

    def _write_links(self, links: list[_ScoredLink]) -> None:
        links.sort(key=lambda link: -link.score)
        origin = "detector" if self.reviewer is None else "llm"
        for kind in _THRESHOLDS:
            for link in self._select_links([link for link in links if link.kind == kind], kind):
                # An item reopens one decision and an action is done once: keep the best of each.
                key = "target_id = :target_id" if kind == "completion" else "item_id = :item_id"
                rivals = f"FROM suggestions WHERE status = 'pending' AND kind = :kind AND {key}"
                values = link._asdict() | {"origin": origin}
                self.db.execute(
                    f"INSERT OR IGNORE INTO suggestions ({', '.join(values)})"
                    f" SELECT {', '.join(f':{name}' for name in values)}"
                    f" WHERE NOT EXISTS (SELECT * {rivals} AND score >= :score)",
                    values,
                )
                self.db.execute(f"DELETE {rivals} AND score < (SELECT max(score) {rivals})", values)

    def _select_links(self, links: list[_ScoredLink], kind: str) -> Iterator[_ScoredLink]:
        """Yield the links that pass the threshold or, with a language model, its review."""
        if self.reviewer is None:
            yield from (link for link in links if link.score >= _THRESHOLDS[kind])
            return
        for link in links[:_MAX_REVIEWS]:
            passage = get_context(self.db, link.meeting_id, [link.position], _PASSAGE_RADIUS)
            if link.score < _REVIEW_THRESHOLDS[kind] or not passage:
                continue
            target = get_item(self.db, link.target_id)
            candidate = LinkCandidate(
                kind,
                target.text + (f" (owner: {target.owner})" if target.owner else ""),
                tuple(
                    (quote.position or 0, ": ".join(filter(None, [quote.speaker, quote.text])))
                    for quote in passage
                ),
            )
            if (position := self.reviewer.get_citation(candidate)) is not None:
                yield link._replace(position=position)


def _score_pairs(items: list[_ItemRow], decisions: list[_ItemRow]) -> Iterator[_ScoredLink]:
    scores = score_reopenings([item.text for item in items], [each.text for each in decisions])
    for item, row in zip(items, scores.tolist(), strict=True):
        for decision, score in zip(decisions, row, strict=True):
            thread_count = len({item.thread_id, decision.thread_id} - {None})
            penalty = _OTHER_THREAD_PENALTY * (thread_count > 1)
            yield _ScoredLink(
                score - penalty, "reopening", decision.id, item.meeting_id, item.id, item.position
            )
