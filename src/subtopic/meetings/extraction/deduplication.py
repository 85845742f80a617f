"""Merge items that state, accept or recap one matter."""

from dataclasses import replace
from typing import NamedTuple

from subtopic.meetings.extraction import rules
from subtopic.meetings.extraction.drafts import ItemDraft
from subtopic.meetings.extraction.sentences import Sentences
from subtopic.meetings.extraction.subjects import compare_subjects
from subtopic.meetings.reopenings import has_reversal

# In sentences: the statements of one exchange, such as a request and its acceptance.
_MAX_EXCHANGE_DISTANCE = 8
_MIN_EXCHANGE_SIMILARITY = 0.25
_MIN_RECAP_TERMS = 2
# This bound keeps the time linear in the number of items.
_MAX_COMPARISONS = 200


class QuotedDraft(NamedTuple):
    """An item with the indexes of the sentences in its text, its statement first.

    Attributes:
        requires_context: Whether its statement leaves the subject unnamed.
    """

    draft: ItemDraft
    quoted: list[int]
    is_marked: bool
    requires_context: bool


def merge_duplicates(items: list[QuotedDraft], sentences: Sentences) -> list[ItemDraft]:
    """Return one draft for each matter in `items`, which are in the order of their statements."""
    merged: list[QuotedDraft] = []
    for later in items:
        for index in reversed(range(len(merged))[-_MAX_COMPARISONS:]):
            earlier = merged[index]
            if not _is_compatible(earlier, later, sentences):
                continue
            if _is_same_exchange(earlier, later, sentences):
                pair = _order_by_wording(earlier, later)
            elif _is_recap(earlier, later, sentences):
                pair = [later, earlier] if later.is_marked else [earlier, later]
            else:
                continue
            merged[index] = _merge_pair(*pair)
            break
        else:
            merged.append(later)
    return [item.draft for item in merged]


def _order_by_wording(*pair: QuotedDraft) -> list[QuotedDraft]:
    """Put first the item whose text is to be kept."""

    def rank_wording(item: QuotedDraft) -> tuple[bool, bool, bool, float]:
        quotes_both = all(each.quoted[0] in item.quoted for each in pair)
        return item.is_marked, quotes_both, not item.requires_context, item.draft.confidence

    return sorted(pair, key=rank_wording, reverse=True)


def _is_compatible(earlier: QuotedDraft, later: QuotedDraft, sentences: Sentences) -> bool:
    first, second = earlier.draft, later.draft
    if first.kind != second.kind or (earlier.is_marked and later.is_marked):
        return False
    if has_reversal(sentences.texts[later.quoted[0]]) and not has_reversal(first.text):
        return False
    has_two_owners = first.owner and second.owner and first.owner != second.owner
    has_two_deadlines = first.due and second.due and first.due.lower() != second.due.lower()
    return not (has_two_owners or has_two_deadlines)


def _is_same_exchange(earlier: QuotedDraft, later: QuotedDraft, sentences: Sentences) -> bool:
    first, second = earlier.quoted[0], later.quoted[0]
    if first in later.quoted or second in earlier.quoted:
        return True
    # One problem can lead to several actions, so those may share their context.
    if earlier.draft.kind != "action" and not set(earlier.quoted).isdisjoint(later.quoted):
        return True
    similarity = compare_subjects(sentences.subjects[first], sentences.subjects[second])
    return second - first <= _MAX_EXCHANGE_DISTANCE and (
        later.requires_context
        or similarity >= _MIN_EXCHANGE_SIMILARITY
        or bool(rules.DELIVERY.search(sentences.texts[second]))
    )


def _is_recap(earlier: QuotedDraft, later: QuotedDraft, sentences: Sentences) -> bool:
    known = {term for index in earlier.quoted for term in sentences.subjects[index].terms}
    terms = sentences.subjects[later.quoted[0]].terms.keys()
    if len(terms) < _MIN_RECAP_TERMS or not terms <= known:
        return False
    first, second = (sentences.texts[item.quoted[0]] for item in (earlier, later))
    return bool(rules.NEGATION.search(first)) == bool(rules.NEGATION.search(second))


def _merge_pair(kept: QuotedDraft, other: QuotedDraft) -> QuotedDraft:
    first, second = kept.draft, other.draft
    draft = replace(
        first,
        evidence=list(dict.fromkeys(first.evidence + second.evidence)),
        confidence=max(first.confidence, second.confidence),
        owner=first.owner or second.owner,
        due=first.due or second.due,
    )
    return kept._replace(draft=draft)
