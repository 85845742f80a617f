"""Select the sentences that represent a topic."""

import math

import numpy as np

from subtopic._utils.arrays import normalize_rows
from subtopic.meetings.extraction.disfluencies import remove_disfluencies
from subtopic.meetings.extraction.sentences import Sentences
from subtopic.models.embeddings import load_embeddings
from subtopic.text.language import ENGLISH

_MAX_KEY_SENTENCES = 3
_SENTENCES_PER_KEY_SENTENCE = 6
# In tokens. A sentence is penalized in proportion to how far it lies outside this range.
_MIN_LENGTH, _MAX_LENGTH = 14, 50


def select_key_sentences(sentences: Sentences, topics: list[range]) -> list[list[str]]:
    """Return for each topic the statements nearest to its centroid, less the meeting's."""
    table = load_embeddings()
    tokens = table.tokenize_units(sentences.document)
    embeddings = table.embed(tokens)
    weights = np.minimum(tokens.counts / _MIN_LENGTH, _MAX_LENGTH / tokens.counts).clip(max=1)
    weights[[text.endswith("?") for text in sentences.texts]] /= 2
    background, selections = embeddings.mean(axis=0) / 2, []
    for topic in topics:
        rows = slice(topic.start, topic.stop)
        centroid = (embeddings[rows] - background).sum(axis=0)
        scores = normalize_rows(embeddings[rows]) @ centroid * weights[rows]
        count = min(math.ceil(len(topic) / _SENTENCES_PER_KEY_SENTENCE), _MAX_KEY_SENTENCES)
        texts = [
            sentences.texts[topic[row]] for row in sorted((-scores).argsort(stable=True)[:count])
        ]
        if sentences.document.language == ENGLISH:
            texts = list(map(remove_disfluencies, texts))
        selections.append(list(dict.fromkeys(texts)))
    return selections
