"""Search by meaning: query expansion with embeddings and a list of paraphrases."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from subtopic._utils.arrays import Floats32, normalize_rows
from subtopic.meetings.store.database import Connection, fetch_column
from subtopic.meetings.store.fts import FTS_INDEXES, get_visibility_condition, quote_phrase
from subtopic.meetings.term_vectors import find_content_words, find_stems, vectorize_bags
from subtopic.models.embeddings import TokenBatch, load_embeddings
from subtopic.text.language import get_stop_words

_MAX_QUERY_WORDS = 12
_MAX_NEIGHBORS = 12
_MIN_NEIGHBOR_COSINE = 0.55
_PARAPHRASE_WEIGHT = 0.8
_NEAR_DISTANCE = 2
_MAX_CANDIDATES = 300
# A row's coverage is the mean, over the query's words, of the weight of their best match in it.
_MIN_COVERAGE = 0.55


class _Expansion(NamedTuple):
    """A query word's share of the query, and the weight of each FTS5 expression that matches it."""

    share: float
    expressions: dict[str, float]


class SemanticQuery:
    """A query in which each word also matches its paraphrases and its nearest neighbours."""

    def __init__(self, text: str) -> None:
        self._words = list(dict.fromkeys(find_content_words(text)))[:_MAX_QUERY_WORDS]
        self._expansions = _expand_words(self._words, text) if self._words else []

    def find_matches(self, db: Connection, table: str) -> list[int]:
        """Return the ids of the related rows of `items` or `units`, the most similar first."""
        if not self._expansions:
            return []
        index = FTS_INDEXES[table]
        any_word = " OR ".join(key for each in self._expansions for key in each.expressions)
        rows = db.execute(
            f"SELECT id, {table}.text FROM {index}(?) CROSS JOIN {table} ON id = {index}.rowid"
            f" WHERE {get_visibility_condition(table)} ORDER BY rank LIMIT {_MAX_CANDIDATES}",
            [any_word],
        ).fetchall()
        coverage, match_counts = np.zeros((2, len(rows)))
        for share, expressions in self._expansions:
            weights = np.zeros(len(rows))
            for expression, weight in expressions.items():
                ids = set(fetch_column(db, f"SELECT rowid FROM {index}(?)", expression))
                weights = np.maximum(weights, [weight * (row[0] in ids) for row in rows])
            coverage += share * weights
            match_counts += weights > 0
        # One word of several is no match, however specific it is.
        coverage[match_counts < min(len(self._words), 2)] = 0
        bags = [self._words, *(find_content_words(text) for _, text in rows)]
        embeddings = vectorize_bags([dict.fromkeys(bag, 1.0) for bag in bags]).embeddings
        order = np.argsort(-(coverage + embeddings[1:] @ embeddings[0]), kind="stable")
        return [rows[i][0] for i in order.tolist() if coverage[i] >= _MIN_COVERAGE]


def _expand_words(words: list[str], text: str) -> list[_Expansion]:
    model = load_embeddings()
    embeddings = model.embed(model.tokenize(words))
    vocabulary, vocabulary_embeddings = _load_vocabulary()
    cosines = normalize_rows(embeddings) @ vocabulary_embeddings.T
    shares = vectorize_bags([dict.fromkeys(words, 1.0)]).weights[0]
    total = sum(shares.get(stem, 0) for stem in find_stems(words)) or 1
    query_stems = f" {' '.join(find_stems(text.lower().split()))} "
    expansions = []
    for word, stem, row in zip(words, find_stems(words), cosines, strict=True):
        neighbors = np.argpartition(-row, _MAX_NEIGHBORS)[:_MAX_NEIGHBORS].tolist()
        expressions = {
            quote_phrase(vocabulary[i]): float(row[i])
            for i in neighbors
            if row[i] >= _MIN_NEIGHBOR_COSINE
        }
        for phrase, paraphrases in _load_paraphrases():
            if f" {stem} " in phrase and (phrase == f" {stem} " or phrase in query_stems):
                expressions |= dict.fromkeys(paraphrases, _PARAPHRASE_WEIGHT)
        expressions[quote_phrase(word)] = 1
        expansions.append(_Expansion(shares.get(stem, 0) / total, expressions))
    return expansions


@cache
def _load_vocabulary() -> tuple[list[str], Floats32]:
    """Return the whole words of the embedding model, and their embeddings."""
    model, stop_words = load_embeddings(), get_stop_words()
    ids = {
        token: token_id
        for token, token_id in sorted(model.get_token_ids().items())
        if token.isalpha() and token not in stop_words
    }
    tokens = TokenBatch.from_starts(np.array(list(ids.values())), np.arange(len(ids)))
    return list(ids), normalize_rows(model.embed(tokens))


@cache
def _load_paraphrases() -> list[tuple[str, list[str]]]:
    """Return each listed phrase as stems between spaces, with its group's FTS5 expressions."""
    entries = []
    for line in Path(__file__).with_name("paraphrases.txt").read_text("utf-8").splitlines():
        if line.startswith("#"):
            continue
        phrases, expressions = [], []
        for entry in line.split(", "):
            verbs, _, objects = entry.partition(" ~ ")
            if not objects:
                phrases.append(entry)
                expressions.append(quote_phrase(entry))
            expressions += [
                f"NEAR({quote_phrase(verb)} {quote_phrase(noun)}, {_NEAR_DISTANCE})"
                for verb in verbs.split("|")
                for noun in filter(None, objects.split("|"))
            ]
        entries += [(f" {' '.join(find_stems(each.split()))} ", expressions) for each in phrases]
    return entries
