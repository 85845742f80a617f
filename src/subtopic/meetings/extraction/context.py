"""Select the sentences that name the subject of a statement such as "I'll do it".

A small network predicts how much of an item's reference wording a nearby sentence adds to the
sentences quoted so far. The transformer's evidence probabilities then weight that prediction.
"""

import math
from collections import Counter, defaultdict
from functools import cache, cached_property

import numpy as np

from subtopic._utils.arrays import Floats32, normalize_rows
from subtopic.meetings.extraction import rules
from subtopic.meetings.extraction.sentences import Sentences
from subtopic.meetings.kinds import KINDS, Kind
from subtopic.models.loader import Arrays, ModelSpec

CONTEXT_MODEL = ModelSpec("item_context", version=1, requires=("vocabulary",))
_SENTENCES_BEFORE, _SENTENCES_AFTER = 24, 6
_CUES = rules.PROPOSAL, rules.PROBLEM, rules.COMMITMENT, rules.REQUEST, rules.ANAPHOR


class ContextFeatures:
    """Describes the candidates for the context of an item in one meeting."""

    def __init__(self, sentences: Sentences, topics: list[range]) -> None:
        self._sentences = sentences
        self._topics = [topic for topic in topics for _ in topic]
        self._term_counts = Counter(term for each in sentences.subjects for term in each.terms)

    def find_candidates(self, statement: int) -> list[int]:
        """Return the nearby sentences that have a subject."""
        subjects = self._sentences.subjects
        stop = min(statement + _SENTENCES_AFTER + 1, len(subjects))
        nearby = range(max(statement - _SENTENCES_BEFORE, 0), stop)
        return [index for index in nearby if index != statement and subjects[index].terms]

    def extract_features(self, kind: Kind, quoted: list[int], candidates: list[int]) -> Floats32:
        """Return a row for each of `candidates`. The first of `quoted` is the statement."""
        subjects, speakers = self._sentences.subjects, self._sentences.speakers
        statement, topic = quoted[0], self._topics[quoted[0]]
        known = {term for index in quoted for term in subjects[index].terms}
        # A term is salient if this discussion repeats it, and the rest of the meeting does not.
        salience: defaultdict[str, float] = defaultdict(float)
        for index in candidates:
            for term in subjects[index].terms:
                salience[term] += math.exp(-abs(index - statement) / 12)
        embeddings = np.array([subjects[index].embedding for index in candidates])
        proximity = np.exp(-np.abs(np.array(candidates) - statement) / 8)
        centroid = normalize_rows((proximity @ embeddings)[None])[0]
        shared_features = [
            *(kind == each for each in KINDS),
            len(quoted) - 1,
            math.log1p(len(known)),
            subjects[statement].embedding @ centroid,
            math.log1p(statement - topic.start),
            *self._sentence_features[statement],
        ]
        rows = []
        for rank, index in enumerate(candidates):
            terms, embedding = subjects[index].terms, subjects[index].embedding
            novel = {term: weight for term, weight in terms.items() if term not in known}
            local_shares = [salience[term] / self._term_counts[term] for term in novel]
            rows.append(
                [
                    index < statement,
                    math.log(abs(index - statement)),
                    math.log1p(abs(rank - np.searchsorted(candidates, statement) + 0.5)),
                    speakers[index] == speakers[statement],
                    len(set(speakers[min(index, statement) : max(index, statement) + 1])) == 1,
                    index in topic,
                    math.log1p(index - self._topics[index].start),
                    math.log1p(len(novel)),
                    sum(weight**2 for weight in novel.values()),
                    math.log1p(len(terms) - len(novel)),
                    math.log1p(sum(salience[term] for term in novel)),
                    math.log1p(sum(local_shares)),
                    math.log1p(sum(self._term_counts[term] > 1 for term in novel)),
                    embedding @ centroid,
                    embedding @ subjects[statement].embedding,
                    embedding @ subjects[quoted[-1]].embedding,
                    *self._sentence_features[index],
                    *shared_features,
                ]
            )
        return np.array(rows, np.float32)

    @cached_property
    def _sentence_features(self) -> list[list[float]]:
        return [
            [math.log1p(len(text)) - 4, text.endswith("?"), *(bool(c.search(text)) for c in _CUES)]
            for text in self._sentences.texts
        ]


def predict_gains(features: Floats32) -> Floats32:
    """Return the fraction of an item's reference terms that each candidate is expected to add."""
    weights = _load_weights()
    hidden = (features @ weights["hidden_weights"] + weights["hidden_bias"]).clip(min=0)
    gains: Floats32 = (hidden @ weights["output_weights"] + weights["output_bias"]).clip(min=0)
    return gains


@cache
def _load_weights() -> Arrays:
    return CONTEXT_MODEL.load()
