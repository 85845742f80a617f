"""Tf-idf vectors and mean embeddings of bags of words, and their cosine similarities."""

import heapq
import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import batched, compress
from typing import NamedTuple

import numpy as np

from subtopic._utils.arrays import Floats32, normalize_rows
from subtopic.meetings.names import split_name
from subtopic.models.embeddings import load_embeddings
from subtopic.text.language import ENGLISH
from subtopic.text.terms import are_content_words, stem_words
from subtopic.text.words import normalize_text, split_words

type Bag = Mapping[str, float]

MAX_TERMS = 100
# An embedding's norm measures how specific its word is. A long rare word counts no more than this.
_MAX_NORM = 3.0
# Shorter numbers are mostly quantities, and longer ones identify a ticket or a standard.
_MIN_IDENTIFIER_DIGITS = 3
_BATCH_SIZE = 512


class TermVectors(NamedTuple):
    """For each of some texts, its tf-idf weights by stem and its embedding, both of unit length."""

    weights: list[dict[str, float]]
    embeddings: Floats32


def find_content_words(
    text: str, excluded: Collection[str] = (), language: str = ENGLISH
) -> list[str]:
    """Return the words of `text` in lower case, without stop words and those in `excluded`."""
    words = split_words(normalize_text(text))
    kept = (
        word.removesuffix("'s")
        for word, is_content in zip(words, are_content_words(words, language).tolist(), strict=True)
        if is_content or _is_identifier(word)
    )
    return [word for word in kept if word not in excluded]


def collect_name_parts(speakers: Iterable[str | None]) -> set[str]:
    """Return the words of the speakers' names, which say nothing about a subject."""
    return {part for speaker in set(speakers) if speaker for part in split_name(speaker)}


def find_stems(words: Iterable[str]) -> list[str]:
    """Return the English stem of each word."""
    return stem_words(list(words), ENGLISH)


def vectorize_bags(bags: Sequence[Bag], background: Sequence[Bag] = ()) -> TermVectors:
    """Weight each word by its specificity and by its inverse document frequency in `background`."""
    words = list({word: None for bag in (*bags, *background) for word in bag})
    stems = dict(zip(words, find_stems(words), strict=True))
    frequencies = Counter(stem for bag in background for stem in {stems[word] for word in bag})
    model = load_embeddings()
    word_embeddings = model.embed(model.tokenize(words or [""]))
    norms = np.minimum(np.linalg.norm(word_embeddings, axis=1), _MAX_NORM).tolist()
    word_embeddings = normalize_rows(word_embeddings)
    factors = {
        word: norm * math.log((len(background) + 2) / max(frequencies[stems[word]], 1))
        for word, norm in zip(words, norms, strict=False)
    }
    indexes = {word: index for index, word in enumerate(words)}

    weights = []
    embeddings = np.zeros((len(bags), word_embeddings.shape[1]), np.float32)
    for row, bag in enumerate(bags):
        top = heapq.nlargest(MAX_TERMS, [(tf * factors[word], word) for word, tf in bag.items()])
        by_stem: dict[str, float] = defaultdict(float)
        for weight, word in top:
            by_stem[stems[word]] += weight
        length = math.hypot(*by_stem.values()) or 1
        weights.append({stem: weight / length for stem, weight in by_stem.items()})
        selected = word_embeddings[[indexes[word] for _, word in top]]
        embeddings[row] = np.array([weight for weight, _ in top], np.float32) @ selected
    return TermVectors(weights, normalize_rows(embeddings))


def compute_cosines(rows: Sequence[Bag], columns: Sequence[Bag]) -> Floats32:
    """Return the dot product of each pair of sparse vectors. `rows` should be the fewer."""
    indexes = {term: index for index, term in enumerate({t: None for row in rows for t in row})}

    def build_matrix(bags: Sequence[Bag]) -> Floats32:
        matrix = np.zeros((len(bags), len(indexes)), np.float32)
        for row, bag in enumerate(bags):
            is_known = [term in indexes for term in bag]
            terms = [indexes[term] for term in compress(bag, is_known)]
            matrix[row, terms] = list(compress(bag.values(), is_known))
        return matrix

    left = build_matrix(rows)
    batches = batched(columns, _BATCH_SIZE, strict=False)
    return np.hstack([left[:, :0], *(left @ build_matrix(batch).T for batch in batches)])


def _is_identifier(word: str) -> bool:
    return word.isdigit() and len(word) >= _MIN_IDENTIFIER_DIGITS
