"""Distill the part-of-speech tagger from spaCy's `en_core_web_sm`, on the train splits."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import spacy
import torch
from torch.nn.functional import cross_entropy

from subtopic._utils.arrays import Ints
from subtopic.document import Document
from subtopic.lexicon.pos_tagger import (
    CONTEXT_RADIUS,
    SHAPE_COUNT,
    TAGGER_MODEL,
    Tag,
    encode_shapes,
    encode_spellings,
    iter_spellings,
)
from subtopic.models.loader import pack_strings
from subtopic.text.words import Words, find_words
from training.sources import Sources

_WORD_COUNTS = {
    "wiki-schools": 700_000,
    "openstax": 250_000,
    "bitcoin-talks": 150_000,
    "ami": 200_000,
    "qmsum-icsi": 100_000,
    "w3c-minutes": 100_000,
    "sgd": 40_000,
}
# Short excerpts of many texts hold more different words than a few whole texts.
_EXCERPT_UNITS = 12
_TAGS = {"NOUN": Tag.NOUN, "PROPN": Tag.NOUN, "ADJ": Tag.ADJECTIVE}
_MIN_FREQUENCY = 3
_EMBEDDING_WIDTH, _HIDDEN_WIDTH = 16, 48
_STEP_COUNT, _BATCH_SIZE, _SEQUENCE_LENGTH = 3000, 128, 24
# Dropping words makes the tagger use suffixes and context for unknown words.
_WORD_DROPOUT = 0.1
# The fraction of sequences that lose their capitals and punctuation, as captions do.
_SHAPE_DROPOUT = 0.15


class TaggedText(NamedTuple):
    """A text with the teacher's tag for each word."""

    text: str
    words: Words
    tags: Ints


def write_tagger(tagged: TaggedText, directory: Path) -> None:
    """Write `tagger.npz`."""
    text, words, tags = tagged
    frequencies: Counter[str] = Counter()
    counts = np.bincount(words.ids).tolist()
    for count, form, *suffixes in zip(counts, *iter_spellings(words.forms), strict=True):
        frequencies.update(dict.fromkeys(suffixes, 1) | {form: count})
    known = sorted(spelling for spelling, count in frequencies.items() if count >= _MIN_FREQUENCY)
    rows = encode_spellings(words.forms, {spelling: row for row, spelling in enumerate(known, 1)})
    columns = map(torch.from_numpy, (rows[words.ids], encode_shapes(text, words), tags))
    weights = _train_tagger(*columns, len(known) + 1)

    # Spellings are most of the file, so they are quantized to int8 and the next layer is rescaled.
    scale = 127 / np.abs(weights["spelling"]).max()
    weights["spelling"] = np.round(weights["spelling"] * scale).astype(np.int8)
    weights["layout"] *= scale
    weights["window"] /= scale
    arrays = dict(spellings=pack_strings(known), **weights)
    TAGGER_MODEL.save(arrays, directory, compress=True)


def tag_excerpts(sources: Sources, rng: Random) -> TaggedText:
    """Return a sample of every genre, as the teacher tags it."""

    def sample_units() -> Iterator[str]:
        for name, remaining_words in _WORD_COUNTS.items():
            excerpts = [
                text.units[first : first + _EXCERPT_UNITS]
                for text in sources[name]
                for first in range(0, len(text.units), _EXCERPT_UNITS)
            ]
            rng.shuffle(excerpts)
            while excerpts and remaining_words > 0:
                remaining_words -= sum(len(unit.split()) for unit in excerpts[-1])
                yield from excerpts.pop()

    return tag_with_spacy(Document.from_units(sample_units()))


def tag_with_spacy(document: Document) -> TaggedText:
    """Give each word the tag of the spaCy token that it starts in."""
    starts, tags = [], []
    texts = (unit.text for unit in document.units)
    for offset, tokens in zip(
        document.spans[:, 0].tolist(), _load_spacy().pipe(texts), strict=True
    ):
        starts += [offset + token.idx for token in tokens]
        tags += [_TAGS.get(token.pos_, Tag.OTHER) for token in tokens]
    words = find_words(document)
    tokens_of_words = np.searchsorted(starts, words.starts, side="right") - 1
    return TaggedText(document.text, words, np.array(tags)[tokens_of_words])


@cache
def _load_spacy() -> spacy.Language:
    return spacy.load("en_core_web_sm", exclude=["parser", "ner", "lemmatizer"])


def _train_tagger(
    rows: torch.Tensor, shapes: torch.Tensor, tags: torch.Tensor, vocabulary_size: int
) -> dict[str, np.ndarray]:
    weights = {
        "spelling": torch.randn(vocabulary_size, _EMBEDDING_WIDTH) * 0.01,
        "layout": torch.randn(SHAPE_COUNT, _EMBEDDING_WIDTH) * 0.01,
        "window": torch.randn(2 * CONTEXT_RADIUS + 1, _EMBEDDING_WIDTH, _HIDDEN_WIDTH) * 0.1,
        "bias": torch.zeros(_HIDDEN_WIDTH),
        "output": torch.randn(_HIDDEN_WIDTH, len(Tag)) * 0.1,
    }
    optimizer = torch.optim.AdamW([w.requires_grad_() for w in weights.values()], fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.01, total_steps=_STEP_COUNT)
    for _ in range(_STEP_COUNT):
        starts = torch.randint(len(tags) - _SEQUENCE_LENGTH, (_BATCH_SIZE, 1))
        indexes = starts + torch.arange(_SEQUENCE_LENGTH)
        visible_rows = rows[indexes]
        visible_rows[..., 0] *= torch.rand(indexes.shape) > _WORD_DROPOUT
        inputs = torch.embedding(weights["spelling"], visible_rows).sum(dim=2) + torch.embedding(
            weights["layout"], shapes[indexes] * (torch.rand(_BATCH_SIZE, 1) > _SHAPE_DROPOUT)
        )
        windows = inputs.unfold(1, 2 * CONTEXT_RADIUS + 1, 1)
        hidden = torch.einsum("rpwo,owh->rph", windows, weights["window"]) + weights["bias"]
        logits = hidden.relu() @ weights["output"]
        optimizer.zero_grad()
        targets = tags[indexes[:, CONTEXT_RADIUS:-CONTEXT_RADIUS]]
        cross_entropy(logits.flatten(0, 1), targets.flatten()).backward()
        optimizer.step()
        schedule.step()
    return {name: weight.detach().numpy() for name, weight in weights.items()}
