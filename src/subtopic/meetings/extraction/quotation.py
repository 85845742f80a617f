"""Word an item by quoting its statement and the sentences that name its subject."""

from collections.abc import Mapping, Set
from itertools import pairwise

import numpy as np

from subtopic._utils.arrays import Floats32
from subtopic.meetings.extraction import rules
from subtopic.meetings.extraction.context import ContextFeatures, predict_gains
from subtopic.meetings.extraction.disfluencies import remove_disfluencies
from subtopic.meetings.extraction.explicit_statements import find_accepted_proposal, is_terse
from subtopic.meetings.extraction.markers import MarkedSentence
from subtopic.meetings.extraction.sentences import Sentences
from subtopic.meetings.kinds import KINDS, Kind
from subtopic.text.punctuation import has_sentence_end

_MAX_CONTEXT_SENTENCES = 2
# In characters, for two captions that are joined into one sentence.
_MAX_JOINED_LENGTH = 200
# A context sentence must add more of the subject than this, plus a cost for its length.
_MIN_GAIN, _CHARACTER_COST = 0.06, 0.0002
_EVIDENCE_EXPONENT = 0.3
# A statement with an anaphor and at most this many terms always gets a context sentence.
_MAX_DEPENDENT_TERMS = 2


class ItemQuoter:
    """Selects and joins the sentences that word the items of one meeting."""

    def __init__(
        self,
        sentences: Sentences,
        topics: list[range],
        evidence_probabilities: Floats32,
        marked: Mapping[int, MarkedSentence],
    ) -> None:
        self._sentences = sentences
        self._features = ContextFeatures(sentences, topics)
        self._evidence_probabilities = evidence_probabilities
        self._marked = marked

    def select_statement(self, index: int) -> list[int]:
        """Return `index`, then its neighbors if captions have split one sentence among them."""
        before, after = self._is_continued(index - 1), self._is_continued(index)
        return [index, *[index - 1] * before, *[index + 1] * after]

    def select_context(self, kind: Kind, statement: list[int], statements: Set[int]) -> list[int]:
        """Return the sentences that make `statement` clear on its own, best first.

        The `statements` of other items are quoted only if it would otherwise have no subject.
        """
        if self._is_self_contained(statement[0]):
            return []
        proposal = find_accepted_proposal(self._sentences, statement[0])
        quoted = [*statement] if proposal is None else [*statement, proposal]
        if proposal is not None and not self.requires_context([proposal]):
            return [proposal]
        nearby = self._features.find_candidates(statement[0])
        while len(quoted) < len(statement) + _MAX_CONTEXT_SENTENCES:
            is_required = self.requires_context(quoted)
            excluded = () if is_required else statements
            candidates = [
                index for index in nearby if index not in quoted and index not in excluded
            ]
            if not candidates:
                break
            gains = predict_gains(self._features.extract_features(kind, quoted, candidates))
            evidence = self._evidence_probabilities[candidates, KINDS.index(kind)]
            lengths = np.array([len(self._sentences.texts[index]) for index in candidates])
            ratios = gains / (_MIN_GAIN + _CHARACTER_COST * lengths)
            best = (ratios * evidence**_EVIDENCE_EXPONENT).argmax()
            if ratios[best] < 1 and not is_required:
                break
            quoted.append(candidates[best])
        return quoted[len(statement) :]

    def requires_context(self, indexes: list[int]) -> bool:
        """Return whether the sentences leave their subject unnamed, as "I'll send it" does."""
        terms = {term for index in indexes for term in self._sentences.subjects[index].terms}
        has_anaphor = rules.ANAPHOR.search(self._sentences.texts[min(indexes)])
        return len(terms) <= (_MAX_DEPENDENT_TERMS if has_anaphor else 0)

    def get_text(self, index: int) -> str:
        """Return a sentence without its marker or, if it has none, without disfluencies."""
        if index in self._marked:
            return self._marked[index].text
        return remove_disfluencies(self._sentences.texts[index])

    def join_sentences(self, indexes: list[int]) -> str:
        """Return the sentences in their original order, with … for each gap."""
        speakers, ordered = self._sentences.speakers, sorted(indexes)
        parts = [self.get_text(ordered[0])]
        for previous, index in pairwise(ordered):
            if index > previous + 1:
                parts.append("…")
            elif speakers[previous] != speakers[index] and not has_sentence_end(parts[-1]):
                parts.append("—")
            parts.append(self.get_text(index))
        return " ".join(parts)

    def _is_self_contained(self, index: int) -> bool:
        """Return whether a sentence names its subject, and is marked or fluent."""
        text, terms = self._sentences.texts[index], self._sentences.subjects[index].terms
        if index in self._marked:
            return bool(terms)
        is_fluent = is_terse(text) and not rules.HEDGE.search(text)
        return is_fluent and len(terms) >= _MAX_DEPENDENT_TERMS and not rules.ANAPHOR.search(text)

    def _is_continued(self, index: int) -> bool:
        if not 0 <= index < len(self._sentences) - 1:
            return False
        first, second = self._sentences.texts[index : index + 2]
        speaker, next_speaker = self._sentences.speakers[index : index + 2]
        return (
            speaker == next_speaker
            and not has_sentence_end(first)
            and second[:1].islower()
            # A chat message without a capital or a period is still a whole sentence.
            and (not speaker or bool(rules.CONTINUATION.search(f"{first}\n{second}")))
            and len(first) + len(second) < _MAX_JOINED_LENGTH
            and self._marked.keys().isdisjoint([index, index + 1])
        )
