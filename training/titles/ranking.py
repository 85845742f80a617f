"""Fit the ranker, so that it favours the candidates closest to the reference title."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import cross_entropy

from subtopic._utils.arrays import Floats32, normalize_rows
from subtopic.models.embeddings import load_embeddings
from subtopic.models.loader import Arrays
from subtopic.titles.block_words import EnglishWords
from subtopic.titles.candidates import compute_word_statistics, select_candidates
from subtopic.titles.phrases import find_phrases
from subtopic.titles.ranker import (
    CONTEXT_SLOT_COUNT,
    CONTEXT_WORD_COUNT,
    RANKER_MODEL,
    RankerInput,
    build_ranker_input,
    compute_logits,
)
from subtopic.titles.text_blocks import iter_blocks
from subtopic.titles.word_table import load_word_table
from training.titles.references import TitledCorpus, is_conventional

_HIDDEN_SIZE = 32
_STEP_COUNT, _BATCH_SIZE, _LEARNING_RATE = 2000, 128, 0.01
# The target distribution is a softmax of the candidates' cosines with the reference title.
_TEMPERATURE, _CROSS_ENTROPY_WEIGHT = 0.08, 0.15
# Strong decay stops the ranker from learning which subjects the corpora are about.
_WEIGHT_DECAYS = {"embeddings": 3.0, "contexts": 0.5}
_DEFAULT_WEIGHT_DECAY = 0.03


class RankingExamples(NamedTuple):
    """One row of candidates for each segment, with a sampling weight."""

    features: torch.Tensor
    embeddings: torch.Tensor
    contexts: torch.Tensor
    cosines: torch.Tensor
    is_valid: torch.Tensor
    weights: torch.Tensor


def write_ranker(corpora: Sequence[TitledCorpus], directory: Path) -> None:
    """Write `titles.npz`, for the embeddings and the word table in `directory`."""
    RANKER_MODEL.save(fit_ranker(build_ranking_examples(corpora, directory)), directory)


def build_ranking_examples(corpora: Sequence[TitledCorpus], directory: Path) -> RankingExamples:
    """Describe the candidates of every segment that has a title of its own."""
    parts = [_describe_corpus(corpus, directory) for corpus in corpora]
    return RankingExamples(*(torch.from_numpy(np.concatenate(c)) for c in zip(*parts, strict=True)))


def _describe_corpus(corpus: TitledCorpus, directory: Path) -> list[np.ndarray]:
    embeddings, table = load_embeddings(directory), load_word_table(directory)

    def embed_texts(texts: list[str]) -> Floats32:
        return normalize_rows(embeddings.embed(embeddings.tokenize(texts)))

    all_titles, parts = iter(corpus.titles), []
    for block in iter_blocks(corpus.requests):
        titles = list(islice(all_titles, len(block.first_units)))
        words = EnglishWords(block, table)
        phrases, statistics = find_phrases(words), compute_word_statistics(words)
        candidates = select_candidates(words, phrases, statistics)
        inputs = build_ranker_input(words, phrases.continues, statistics, candidates, embeddings)
        spans = zip(words.starts[candidates.firsts], words.ends[candidates.stops - 1], strict=True)
        vectors = embed_texts([block.text[start:end] for start, end in spans])
        cosines = np.vecdot(vectors, embed_texts(titles)[candidates.segments])
        is_kept = candidates.is_valid[:, 1] & [bool(t) and not is_conventional(t) for t in titles]
        rows, is_valid = candidates.table[is_kept], candidates.is_valid[is_kept]
        # A title that no candidate resembles says little about which is best.
        weights = (cosines[rows] * is_valid).max(axis=1).clip(min=0) ** 2
        weights *= np.minimum([len(title.split()) for title in titles], 3)[is_kept]
        parts.append([*(column[rows] for column in (*inputs, cosines)), is_valid, weights])
    *columns, weights = map(np.concatenate, zip(*parts, strict=True))
    return [*columns, weights * corpus.share / weights.sum()]


def fit_ranker(examples: RankingExamples) -> Arrays:
    """Maximize the expected cosine with the reference, regularized by a cross-entropy term."""
    weights = {
        "features": 0.1 * torch.randn(examples.features.shape[2], _HIDDEN_SIZE),
        "embeddings": torch.zeros(examples.embeddings.shape[2], _HIDDEN_SIZE),
        "contexts": torch.zeros(CONTEXT_SLOT_COUNT * CONTEXT_WORD_COUNT, _HIDDEN_SIZE),
        "bias": torch.zeros(_HIDDEN_SIZE),
        "output": 0.1 * torch.randn(_HIDDEN_SIZE),
    }
    optimizer = torch.optim.AdamW(
        {
            "params": [weight.requires_grad_()],
            "weight_decay": _WEIGHT_DECAYS.get(name, _DEFAULT_WEIGHT_DECAY),
            # A large epsilon keeps the steps of a rare context word small.
            "eps": 1e-3 if name == "contexts" else 1e-8,
        }
        for name, weight in weights.items()
    )
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, _STEP_COUNT)
    batches = torch.multinomial(examples.weights, _STEP_COUNT * _BATCH_SIZE, replacement=True)
    for batch in batches.view(_STEP_COUNT, -1):
        *inputs, cosines, is_valid, _ = (column[batch] for column in examples)
        mask = -1e4 * ~is_valid
        logits = compute_logits(weights, RankerInput(*inputs)) + mask
        targets = (cosines / _TEMPERATURE + mask).softmax(1)
        expected_cosine = (logits.softmax(1) * cosines).sum(1).mean()
        optimizer.zero_grad()
        (_CROSS_ENTROPY_WEIGHT * cross_entropy(logits, targets) - expected_cosine).backward()
        optimizer.step()
        schedule.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}
