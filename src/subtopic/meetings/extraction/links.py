"""Links between the items of one meeting: answers, follow-up actions and suggested reopenings."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from subtopic.meetings.extraction.subjects import Subject, compare_subjects
from subtopic.meetings.kinds import Kind
from subtopic.meetings.reopenings import REOPENING_THRESHOLD, has_reversal, score_reopenings

# Within a topic, an item at most this many sentences after another follows from it.
_MAX_ADJACENT_DISTANCE = 8
_SAME_TOPIC_THRESHOLD = 0.12
_CROSS_TOPIC_THRESHOLD = 0.4
# This bound keeps the time linear in the number of items.
_MAX_CANDIDATES = 50


class LinkableItem(NamedTuple):
    """An item's kind and wording, with the indexes of its sentence and its topic."""

    kind: Kind
    text: str
    subject: Subject
    sentence: int
    topic: int


def find_causes(items: Sequence[LinkableItem], kind: Kind, cause_kind: Kind) -> dict[int, int]:
    """Map each item of `kind` to the earlier item of `cause_kind` that led to it, if any did."""
    causes: dict[int, int] = {}
    linked: set[int] = set()
    for index, candidates in _iter_candidates(items, (kind,), cause_kind):
        item, scores = items[index], {}
        for candidate in candidates:
            earlier, threshold = items[candidate], _CROSS_TOPIC_THRESHOLD
            if earlier.topic == item.topic:
                # An issue that has an answer gets another only by similar wording.
                is_adjacent = (
                    candidate == candidates[-1]
                    and item.sentence - earlier.sentence <= _MAX_ADJACENT_DISTANCE
                    and (kind == "action" or candidate not in linked)
                )
                threshold = -_SAME_TOPIC_THRESHOLD if is_adjacent else _SAME_TOPIC_THRESHOLD
            scores[candidate] = compare_subjects(item.subject, earlier.subject) - threshold
        if scores[best := max(scores, key=scores.__getitem__)] > 0:
            causes[index] = best
            linked.add(best)
    return causes


def suggest_reopenings(items: Sequence[LinkableItem]) -> dict[int, int]:
    """Map each item that is worded as a reversal to the earlier decision on the same subject."""
    reopenings = {}
    for index, candidates in _iter_candidates(items, ("issue", "decision"), "decision"):
        # Within one meeting, a similar item is otherwise a restatement or a detail.
        if has_reversal(items[index].text):
            [scores] = score_reopenings([items[index].text], [items[i].text for i in candidates])
            if scores.max() >= REOPENING_THRESHOLD:
                reopenings[index] = candidates[scores.argmax()]
    return reopenings


def _iter_candidates(
    items: Sequence[LinkableItem], kinds: tuple[Kind, ...], earlier_kind: Kind
) -> Iterator[tuple[int, list[int]]]:
    """Yield the index of each item of `kinds`, with those of the latest items of `earlier_kind`."""
    candidates: deque[int] = deque(maxlen=_MAX_CANDIDATES)
    for index, item in enumerate(items):
        if item.kind in kinds and candidates:
            yield index, list(candidates)
        if item.kind == earlier_kind:
            candidates.append(index)
