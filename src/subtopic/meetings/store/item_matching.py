"""Pair the items of two versions of a transcript, so that an edit stays with its own item."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from subtopic.meetings.extraction.due_dates import remove_deadlines
from subtopic.meetings.names import are_different_people
from subtopic.meetings.term_vectors import find_content_words, find_stems
from subtopic.text.words import normalize_text, split_words

# The Dice coefficient of two items' terms: if terms were only inserted, deleted or respelled,
# and if some were replaced by other ones.
_MIN_OVERLAP, _MIN_OVERLAP_WITH_REPLACEMENT = 0.7, 0.85
# The share of the longer item's terms that must be spelled the same.
_MIN_EXACT_OVERLAP = 0.4
_MIN_RESPELLING_SIMILARITY = 0.6
_MAX_RESPELLING_LENGTH = 60
# A term in more items than this does not help to find candidates.
_MAX_POSTINGS = 50
_NEGATION = re.compile(r"n't\b|\b(?:not|never|cannot|no longer)\b")
# As in "enable" and "disable", which are spelled alike.
_POLARITY_PREFIX = re.compile(r"^(?:un|dis|de|in|im|en|ex|up|down|min|max)")


class ItemVersion(NamedTuple):
    """An item as it was first detected or added.

    Attributes:
        kind: Its kind.
        text: Its wording.
        owner: Its owner.
        position: The index, in the new transcript, of the unit that states it, if any.
        is_evidence_unchanged: For a stored item, whether all its evidence is still there.
        is_manual: Whether a person added it.
        status: For a stored item, its current status.
    """

    kind: str
    text: str
    owner: str | None
    position: int | None
    is_evidence_unchanged: bool = False
    is_manual: bool = False
    status: str = "open"


def normalize_unit(text: str) -> str:
    """Return the words of a unit, without case or punctuation."""
    return " ".join(split_words(normalize_text(text)))


def align_units(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """Map each old unit's index to that of the same unit, or of its replacement, in `new`.

    As in patience diff, units that occur once in each version are anchors. It takes linear time.
    """
    old_indexes, new_indexes = _index_unique(old), _index_unique(new)
    anchors = [(i, new_indexes[text]) for text, i in old_indexes.items() if text in new_indexes]
    alignment = dict(anchors)
    for (i, j), (old_stop, new_stop) in pairwise([(-1, -1), *anchors, (len(old), len(new))]):
        i, j = i + 1, j + 1
        while i < old_stop and j < new_stop and old[i] == new[j]:
            alignment[i] = j
            i, j = i + 1, j + 1
        while i < old_stop and j < new_stop and old[old_stop - 1] == new[new_stop - 1]:
            old_stop, new_stop = old_stop - 1, new_stop - 1
            alignment[old_stop] = new_stop
        if old_stop - i == new_stop - j:
            alignment.update(zip(range(i, old_stop), range(j, new_stop), strict=True))
    return alignment


def match_items(
    old: Sequence[ItemVersion], new: Sequence[ItemVersion], name_parts: Collection[str]
) -> dict[int, int]:
    """Map the index of each new item that is a version of an old one to the old one's index."""
    old_terms, new_terms = (
        [_find_terms(item.text, name_parts) for item in items] for items in (old, new)
    )
    postings: dict[str | int | None, list[int]] = defaultdict(list)
    for index, (item, terms) in enumerate(zip(new, new_terms, strict=True)):
        for key in (item.position, *terms):
            postings[key].append(index)
    old_slots, new_slots = (
        Counter((item.position, item.kind) for item in items if not item.is_manual)
        for items in (old, new)
    )

    def rank_candidates(index: int) -> Iterator[tuple[tuple[float, ...], int, int]]:
        item, terms = old[index], old_terms[index]
        # Most items are unchanged, and need not be compared with those of other units.
        is_unchanged = any(new[each].text == item.text for each in postings[item.position])
        keys = [] if is_unchanged else [t for t in terms if len(postings[t]) <= _MAX_POSTINGS]
        for other_index in {each for key in (item.position, *keys) for each in postings[key]}:
            other, slot = new[other_index], (item.position, item.kind)
            has_same_owner = not are_different_people(item.owner, other.owner)
            overlap = _compute_overlap(terms, new_terms[other_index])
            is_same_slot = slot == (other.position, other.kind)
            if item.is_manual:
                # A person's wording may share no word with the transcript.
                is_only_reading = not old_slots[slot] and (
                    item.is_evidence_unchanged or item.status == "open"
                )
            else:
                # Another detector or a language model words the same statement differently.
                is_only_reading = item.is_evidence_unchanged and old_slots[slot] == 1
            is_match = (is_same_slot and is_only_reading and new_slots[slot] == 1) or (
                overlap > 0
                and _is_negated(item.text) == _is_negated(other.text)
                and (has_same_owner or item.position == other.position)
            )
            # An action that one person has done is not done for the person who now has it.
            if is_match and (has_same_owner or item.status != "done"):
                yield (has_same_owner, overlap, is_same_slot), index, other_index

    pairs = [pair for index in range(len(old)) for pair in rank_candidates(index)]
    matches: dict[int, int] = {}
    matched = set()
    for _, old_index, new_index in sorted(pairs, key=lambda pair: pair[0], reverse=True):
        if new_index not in matches and old_index not in matched:
            matches[new_index] = old_index
            matched.add(old_index)
    return matches


def _index_unique[T: Hashable](values: Sequence[T]) -> dict[T, int]:
    counts = Counter(values)
    return {value: index for index, value in enumerate(values) if counts[value] == 1}


def _find_terms(text: str, name_parts: Collection[str]) -> dict[str, None]:
    """Return an ordered set of what identifies an item: not its deadline, nor who is named."""
    text = remove_deadlines(text)
    numbers = [word for word in split_words(text) if word.isdigit()]
    return dict.fromkeys([*find_stems(find_content_words(text, name_parts)), *numbers])


def _compute_overlap(old: dict[str, None], new: dict[str, None]) -> float:
    """Return the Dice coefficient of two items' terms, or 0 if they are different items."""
    deleted = "".join(term for term in old if term not in new)
    inserted = "".join(term for term in new if term not in old)
    shared_count = len(old.keys() & new.keys())
    if shared_count < _MIN_EXACT_OVERLAP * max(len(old), len(new), 1):
        return 0
    threshold = _MIN_OVERLAP
    if deleted and inserted:
        if re.search(r"\d", deleted) and re.search(r"\d", inserted):
            return 0
        if _is_respelling(deleted, inserted):
            shared_count = min(len(old), len(new))
        else:
            threshold = _MIN_OVERLAP_WITH_REPLACEMENT
    # The exact overlap is returned, so that an identical item outranks a respelled one.
    size = len(old) + len(new)
    return 2 * len(old.keys() & new.keys()) / size if 2 * shared_count >= threshold * size else 0


def _is_respelling(old: str, new: str) -> bool:
    return (
        max(len(old), len(new)) <= _MAX_RESPELLING_LENGTH
        and _POLARITY_PREFIX.sub("", old) != _POLARITY_PREFIX.sub("", new)
        and SequenceMatcher(None, old, new).ratio() >= _MIN_RESPELLING_SIMILARITY
    )


def _is_negated(text: str) -> bool:
    return bool(_NEGATION.search(normalize_text(text)))
