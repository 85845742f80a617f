"""Statements in a fixed form, such as "We've decided to …", which override the transformer.

The transformer learned from long, spontaneous meetings, and underrates the terse sentences of notes
and short meetings. The rules apply only to short sentences, so they seldom match in such speech.
"""

from collections.abc import Iterator

from subtopic.meetings.extraction import rules
from subtopic.meetings.extraction.due_dates import find_deadline
from subtopic.meetings.extraction.sentences import MAX_REPLY_DISTANCE, Sentences
from subtopic.meetings.kinds import Kind

# In characters.
_MAX_LENGTH = 140


def iter_explicit_statements(sentences: Sentences) -> Iterator[tuple[int, Kind]]:
    """Yield the index and the kind of each sentence that states an item in a fixed form."""
    for index, text in enumerate(sentences.texts):
        if not is_terse(text):
            continue
        if _is_decision(sentences, index):
            yield index, "decision"
        elif _is_action(sentences, index):
            yield index, "action"
        elif rules.ISSUE_ANNOUNCEMENT.search(text) and not rules.HYPOTHESIS.search(text):
            yield index, "issue"


def is_ruled_out(sentences: Sentences, index: int, kind: Kind) -> bool:
    """Return whether the form of a sentence, or its reply, excludes an item of `kind`."""
    text = sentences.texts[index]
    if kind == "action":
        reply = sentences.find_reply(index)
        is_refused = reply is not None and rules.REFUSAL.search(sentences.texts[reply])
        return bool((is_refused and rules.REQUEST.search(text)) or rules.CHAIRING.search(text))
    if not is_terse(text):
        return False
    if kind == "issue":
        is_resolved = rules.PAST_REPORT.search(text) or rules.NO_PROBLEM.search(text)
        return bool(is_resolved and not rules.CONTRAST.search(text))
    patterns = rules.QUESTION, rules.HYPOTHESIS, rules.NO_DECISION, rules.PAST_REPORT
    return any(pattern.search(text) for pattern in patterns)


def is_neutral_fact(text: str) -> bool:
    """Return whether `text` is a short, fluent statement without any sign of a problem."""
    cues = rules.PROBLEM, rules.NEGATION, rules.CONTRAST, rules.QUESTION, rules.HEDGE
    return is_terse(text) and not any(cue.search(text) for cue in cues)


def find_accepted_proposal(sentences: Sentences, index: int) -> int | None:
    """Return the proposal or request that sentence `index` takes up without naming it."""
    if sentences.subjects[index].terms:
        return None
    for earlier in reversed(range(max(index - MAX_REPLY_DISTANCE, 0), index)):
        text = sentences.texts[earlier]
        is_open = rules.SUGGESTION.search(text) or rules.REQUEST.search(text)
        if is_open and sentences.subjects[earlier].terms:
            return earlier if is_terse(text) else None
    return None


def is_terse(text: str) -> bool:
    """Return whether `text` is short and has no pause."""
    return len(text) <= _MAX_LENGTH and "…" not in text


def _is_decision(sentences: Sentences, index: int) -> bool:
    text = sentences.texts[index]
    if is_ruled_out(sentences, index, "decision"):
        return False
    if rules.DECISION_ANNOUNCEMENT.search(text):
        return True
    proposal = find_accepted_proposal(sentences, index) if rules.AGREEMENT.search(text) else None
    return bool(
        proposal is not None
        and rules.SUGGESTION.search(sentences.texts[proposal])
        and (sentences.speakers[proposal] or proposal) != (sentences.speakers[index] or index)
    )


def _is_action(sentences: Sentences, index: int) -> bool:
    text = sentences.texts[index]
    if rules.HYPOTHESIS.search(text) or is_ruled_out(sentences, index, "action"):
        return False
    if rules.ASSIGNMENT.search(text) and find_deadline(text) and sentences.subjects[index].terms:
        return True
    request = find_accepted_proposal(sentences, index) if rules.VOLUNTEERING.search(text) else None
    return request is not None and bool(rules.REQUEST.search(sentences.texts[request]))
