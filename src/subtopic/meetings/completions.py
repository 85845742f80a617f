"""Find the sentence of a later meeting that reports an open action as done."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from subtopic._utils.arrays import Floats32, apply_sigmoid
from subtopic.meetings.names import is_anonymous, split_name
from subtopic.meetings.term_vectors import (
    collect_name_parts,
    compute_cosines,
    find_content_words,
    find_stems,
    vectorize_bags,
)
from subtopic.text.words import normalize_text

_IRREGULAR_VERBS = {
    "bought": "buy", "brought": "bring", "built": "build", "cut": "cut", "did": "do", "done": "do",
    "found": "find", "gave": "give", "got": "get", "left": "leave", "made": "make", "met": "meet",
    "paid": "pay", "put": "put", "ran": "run", "read": "read", "sent": "send", "set": "set",
    "split": "split", "spoke": "speak", "spoken": "speak", "taken": "take", "told": "tell",
    "took": "take", "went": "go", "written": "write", "wrote": "write",
}  # fmt: skip
# Verbs that recall an earlier discussion, or that report only an attempt.
_OTHER_VERB = r"(?:discuss|mention|want|plann|promis|decid|start|tri|talk(?=ed about)|suppos)ed"
_PAST_VERB = rf"(?!{_OTHER_VERB})(?:\w{{2,}}(?<!e)ed|{'|'.join(_IRREGULAR_VERBS)})\b"
_ADVERBS = r"(?:(?:just|already|also|finally|actually|now|all|both|been) )*"
_OWN_REPORT = re.compile(rf"\b(?:i|we)(?:'ve| have)? {_ADVERBS}{_PAST_VERB}|^\W*{_PAST_VERB}")
_RESULT_REPORT = re.compile(
    rf"(?:\b(?:is|are|was|were|has|have|got|went)|'s) {_ADVERBS}"
    rf"(?:{_PAST_VERB}|(?:ready|live|out|up|in|open|complete)\b)|\bthank(?:s| you)(?: \w+)? for\b"
    rf"|\b(?:he|she|they|you) {_ADVERBS}{_PAST_VERB}"
)
_PAST_TENSE = re.compile(rf"\b{_PAST_VERB}")
# A negation, a plan, a condition, a question or work in progress.
_INCOMPLETE = re.compile(
    r"n't\b|'ll\b|\?|\b(?:not|never|yet|still|will|going to|gonna|needs? to|should|would|if|once"
    r"|when|forgot|almost|nearly|half|working on)\b"
)
_CLAUSE_BREAK = re.compile(r"[,;…]| (?:and|but|so) ")
CONTEXT_RADIUS = 2
_BATCH_SIZE = 1_000
# `python -m training.tracking` fits these to the features of `extract_completion_features`.
_COEFFICIENTS = (1.21, 1.64, 0.53, -0.53, 0.57, 8.14, 3.67)
_INTERCEPT = -10.82
COMPLETION_THRESHOLD = 0.15


class OpenAction(NamedTuple):
    """An action's wording, its owner, and the transcript around its evidence."""

    text: str
    owner: str | None
    context: str


class Utterance(NamedTuple):
    """A unit of the later meeting."""

    speaker: str | None
    text: str


def find_completions(
    actions: Sequence[OpenAction], utterances: Sequence[Utterance], *, require_report: bool = True
) -> list[tuple[int, float]]:
    """Return for each action the index of its likeliest report of completion, and a probability.

    With `require_report`, only an English statement in the past tense qualifies.
    """
    best = [(0, 0.0)] * len(actions)
    for start in range(0, len(utterances) if actions else 0, _BATCH_SIZE):
        features = extract_completion_features(actions, utterances[start : start + _BATCH_SIZE])
        probabilities = apply_sigmoid(features @ _COEFFICIENTS + _INTERCEPT)
        if require_report:
            probabilities *= features[..., 0]
        best = [
            (start + int(row.argmax()), float(row.max())) if row.max() > old[1] else old
            for old, row in zip(best, probabilities, strict=True)
        ]
    return best


def extract_completion_features(
    actions: Sequence[OpenAction], utterances: Sequence[Utterance]
) -> Floats32:
    """Return the features of each pair of an action and an utterance."""
    name_parts = collect_name_parts(utterance.speaker for utterance in utterances)

    def build_bag(text: str) -> dict[str, float]:
        return dict.fromkeys(find_content_words(text, name_parts), 1.0)

    unit_bags = [build_bag(utterance.text) for utterance in utterances]
    window_bags = [
        {
            word: 1.0
            for bag in unit_bags[max(index - CONTEXT_RADIUS, 0) : index + CONTEXT_RADIUS + 1]
            for word in bag
        }
        for index in range(len(unit_bags))
    ]
    action_bags = [build_bag(action.text) for action in actions]
    context_bags = [build_bag(f"{action.text} {action.context}") for action in actions]
    vectors = vectorize_bags([*action_bags, *context_bags, *unit_bags, *window_bags], unit_bags)
    count, unit_count = len(actions), len(utterances)
    texts, contexts = slice(count), slice(count, 2 * count)
    units, windows = slice(2 * count, -unit_count), slice(-unit_count, None)

    clauses = [_find_assertions(utterance.text) for utterance in utterances]
    is_own, is_result = (
        np.array([any(map(pattern.search, each)) for each in clauses])
        for pattern in (_OWN_REPORT, _RESULT_REPORT)
    )
    is_owner = _match_owners(actions, utterances)
    past_verbs = [_find_past_verbs(" ".join(each)) for each in clauses]
    features = [
        is_own | is_result,
        is_owner,
        is_owner * is_own,
        np.array([bool(_INCOMPLETE.search(each.text.lower())) for each in utterances]),
        compute_cosines(vectors.weights[texts], past_verbs) > 0,
        np.sqrt(compute_cosines(vectors.weights[contexts], vectors.weights[windows])),
        vectors.embeddings[texts] @ vectors.embeddings[units].T,
    ]
    return np.stack(np.broadcast_arrays(*features), axis=-1).astype(np.float32)


def _find_assertions(text: str) -> list[str]:
    """Return the clauses of `text`, in lower case, that could state a completed fact."""
    clauses = _CLAUSE_BREAK.split(normalize_text(text))
    return [clause for clause in clauses if not _INCOMPLETE.search(clause)]


def _find_past_verbs(text: str) -> dict[str, float]:
    verbs = (_IRREGULAR_VERBS.get(verb, verb) for verb in _PAST_TENSE.findall(text))
    return dict.fromkeys(find_stems(verbs), 1.0)


def _match_owners(actions: Sequence[OpenAction], utterances: Sequence[Utterance]) -> Floats32:
    """Return 1 where the speaker's name and the owner's share a part."""

    def build_bag(label: str | None) -> dict[str, float]:
        return dict.fromkeys(split_name(label), 1.0) if label and not is_anonymous(label) else {}

    owners = [build_bag(action.owner) for action in actions]
    return np.minimum(compute_cosines(owners, [build_bag(each.speaker) for each in utterances]), 1)
