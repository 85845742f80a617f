"""The default method: a small network over similarity, repetition, cues, speakers and pauses."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from subtopic._utils.arrays import Floats, Floats32, normalize_rows
from subtopic._utils.batching import iter_batches
from subtopic.document import Document
from subtopic.methods.learned.blocks import MAX_BLOCK_UNITS, ScoringBlock, split_blocks
from subtopic.methods.learned.encoding import (
    EncodedUnits,
    Encoder,
    encode_any_language,
    encode_english,
)
from subtopic.methods.learned.features import extract_features
from subtopic.methods.learned.gap_scores import compute_gap_scores
from subtopic.methods.learned.networks import run_fast_network
from subtopic.models.embeddings import load_embeddings
from subtopic.models.layers import Weights
from subtopic.models.loader import WEIGHTS_DIRECTORY, ModelSpec
from subtopic.text.language import ENGLISH

FAST_MODEL = ModelSpec("fast", version=2, requires=("vocabulary",))
# Enough to share the cost of each NumPy call, and few enough to stay in the processor's cache.
_BATCH_UNITS = 1024


@dataclass(frozen=True)
class Fast:
    """The default method, for any language.

    Attributes:
        encoder: A sentence encoder to compare units with, in place of the shipped embeddings.
        model: A directory that training wrote. By default, the package's own weights.
    """

    encoder: Encoder | None = None
    model: Path = WEIGHTS_DIRECTORY

    def score(self, document: Document, count: int | None) -> Floats:
        """Return a score for each gap. A positive score marks a boundary."""
        return self.score_many([document], [count])[0]

    def score_many(
        self, documents: Sequence[Document], counts: Sequence[int | None]
    ) -> list[Floats]:
        """Return `score` for each document, running many through the same arrays."""
        indexes_by_language = defaultdict(list)
        for index, document in enumerate(documents):
            indexes_by_language[document.language].append(index)
        parts: list[list[Floats]] = [[] for _ in documents]
        for indexes in indexes_by_language.values():
            blocks = (
                (i, block) for i in indexes for block in split_blocks(documents[i], counts[i])
            )
            for batch in iter_batches(blocks, _count_units, _BATCH_UNITS, MAX_BLOCK_UNITS):
                scores = self._score_blocks([block for _, block in batch])
                for (index, _), block_scores in zip(batch, scores, strict=True):
                    parts[index].append(block_scores)
        # Row 0 is the start of the text, which is no gap.
        return [np.concatenate(scores)[1:] for scores in parts]

    def _score_blocks(self, blocks: list[ScoringBlock]) -> list[Floats]:
        documents = [block.document for block in blocks]
        is_english = documents[0].language == ENGLISH
        if is_english:
            units = encode_english(documents, load_embeddings(self.model))
        else:
            units = encode_any_language(documents)
        if self.encoder is not None:
            units = units.apply_encoder(self.encoder)
        segment_lengths = np.array([block.segment_length for block in blocks])
        outputs = predict_boundaries(units, extract_features(units, segment_lengths), self.model)
        english, hashed, encoded = _load_weights(self.model)["thresholds"]
        scores = compute_gap_scores(outputs, units.word_counts, units.layout, segment_lengths)
        scores -= english if is_english else encoded if self.encoder is not None else hashed
        rows = units.layout.slices
        return [scores[own][block.rows] for own, block in zip(rows, blocks, strict=True)]


def predict_boundaries(
    units: EncodedUnits, features: Floats32, directory: Path = WEIGHTS_DIRECTORY
) -> Floats32:
    """Run the network of `fast`, and return its boundary outputs for each unit."""
    weights, embeddings = _load_weights(directory), units.static_embeddings
    directions = None if embeddings is None else normalize_rows(embeddings)
    cue_slots = weights["cue_slots"].take(units.cue_ids)
    outputs: Floats32 = run_fast_network(weights, features, cue_slots, directions, units.layout)
    return outputs


def _count_units(indexed_block: tuple[int, ScoringBlock]) -> int:
    return len(indexed_block[1].document.spans)


@cache
def _load_weights(directory: Path) -> Weights:
    return FAST_MODEL.load(directory)
