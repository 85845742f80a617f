"""Score how likely an issue or a decision is to reopen an earlier decision."""

import re
from collections.abc import Sequence

import numpy as np

from subtopic._utils.arrays import Floats32
from subtopic.meetings.term_vectors import compute_cosines, find_content_words, vectorize_bags
from subtopic.text.words import normalize_text

REOPENING_THRESHOLD = 0.45
_REVERSAL_BONUS = 0.15
_MIN_SHARED_TERMS = 2
_REVERSAL = re.compile(
    r"\b(?:re-?(?:visit|open|consider|think)|revers|revert|overturn|switch|undo|scrap|cancel)\w*"
    r"|\b(?:after all|instead|no longer|any ?more|second thoughts?|change of plan|roll\w* back"
    r"|(?:go|going|move|moving) back|chang\w+ (?:our|my|the) (?:minds?|decision))\b"
)
# The words of agreeing and of running a meeting, which items share whatever their subject.
_PROCEDURAL_WORDS = frozenset(
    """
    able actually agree agreed ahead approved basically better bye call cool decide decided
    decision definitely done fine get go going good got great guess guys happy idea issue join
    joining kind know let like little look lot make makes mean meeting need needs next nice plan
    please probably problem proposal propose put right said say see sense sort sound sounds stuff
    sure take thank thanks thing things think time today try use using want way week well work
    """.split()  # noqa: SIM905
)


def find_subject_words(text: str) -> list[str]:
    """Return the words that say what an item is about."""
    return find_content_words(text, _PROCEDURAL_WORDS)


def has_reversal(text: str) -> bool:
    """Return whether `text` has a word of reversal, such as "instead"."""
    return _REVERSAL.search(normalize_text(text)) is not None


def score_reopenings(statements: Sequence[str], decisions: Sequence[str]) -> Floats32:
    """Return a score for each pair of a later statement and an earlier decision.

    It is the mean of the cosines of their terms and of their embeddings, with a bonus for a word of
    reversal such as "instead". It does not tell whether the outcome changed.
    """
    count = len(statements)
    bags = [dict.fromkeys(find_subject_words(text), 1.0) for text in (*statements, *decisions)]
    weights, embeddings = vectorize_bags(bags)
    terms = [dict.fromkeys(each, 1.0) for each in weights]
    scores = compute_cosines(weights[:count], weights[count:])
    scores = (scores + embeddings[:count] @ embeddings[count:].T) / 2
    is_reversal = np.array([has_reversal(text) for text in statements])
    scores += _REVERSAL_BONUS * is_reversal[:, None]
    # One shared word is enough only if the statement says that it reverses something.
    shared_counts = compute_cosines(terms[:count], terms[count:]) + is_reversal[:, None]
    supported: Floats32 = np.where(shared_counts >= _MIN_SHARED_TERMS, scores, 0).astype(np.float32)
    return supported
