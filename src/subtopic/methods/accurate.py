"""The `accurate` method: a fine-tuned MiniLM, averaged with `fast`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from subtopic._utils.arrays import Floats, Floats32, apply_sigmoid
from subtopic._utils.progress import show_progress
from subtopic.document import Document
from subtopic.exceptions import UnsupportedLanguageError
from subtopic.methods.fast import predict_boundaries
from subtopic.methods.learned.blocks import ScoringBlock, split_blocks
from subtopic.methods.learned.encoding import encode_english
from subtopic.methods.learned.features import extract_features
from subtopic.methods.learned.gap_scores import compute_gap_scores
from subtopic.methods.learned.networks import (
    BOUNDARY_COLUMNS,
    EVIDENCE_COLUMNS,
    ITEM_COLUMNS,
    run_transformer_head,
)
from subtopic.models.embeddings import load_embeddings
from subtopic.models.layers import Weights
from subtopic.models.loader import WEIGHTS_DIRECTORY, ModelSpec
from subtopic.text.language import ENGLISH

if TYPE_CHECKING:
    from subtopic.models.transformer import TransformerEncoder

ACCURATE_MODEL = ModelSpec("accurate", version=1, requires=("vocabulary", "fast"))
# The two networks make different errors, so their logits are averaged.
_FAST_WEIGHT = 0.5


class Prediction(NamedTuple):
    """Everything that one pass of the transformer finds in a document.

    Attributes:
        scores: A score for each gap. A positive score marks a boundary.
        item_probabilities: That each unit states a decision, an action or an issue (unit, kind).
        evidence_probabilities: That each unit is evidence for an item (unit, kind).
        states: The mean of the encoder's states over each unit.
    """

    scores: Floats
    item_probabilities: Floats32
    evidence_probabilities: Floats32
    states: Floats32


@dataclass(frozen=True)
class Accurate:
    """A transformer for English. It uses all cores, and is far slower than `fast`.

    Attributes:
        model: A directory that training wrote. By default, the package's own weights.
    """

    model: Path = WEIGHTS_DIRECTORY

    def score(self, document: Document, count: int | None) -> Floats:
        """Return a score for each gap. A positive score marks a boundary."""
        blocks = self._predict_blocks(document, count, lambda prediction: prediction.scores)
        return np.concatenate(blocks)[1:]

    def predict(self, document: Document, count: int | None = None) -> Prediction:
        """Return the gap scores together with the outputs for meeting items."""
        blocks = self._predict_blocks(document, count, lambda prediction: prediction)
        prediction = Prediction(*map(np.concatenate, zip(*blocks, strict=True)))
        return prediction._replace(scores=prediction.scores[1:])

    def _predict_blocks[T](
        self, document: Document, count: int | None, select: Callable[[Prediction], T]
    ) -> list[T]:
        """Keep only what `select` returns for each block, so that memory stays bounded."""
        if document.language != ENGLISH:
            raise UnsupportedLanguageError(
                f"method 'accurate' is for English, and this text has language "
                f"{document.language!r}; use method 'fast'"
            )
        blocks = list(split_blocks(document, count))
        with show_progress("Running the transformer", len(blocks)) as advance:
            return [select(self._predict_block(block, advance)) for block in blocks]

    def _predict_block(self, block: ScoringBlock, advance: Callable[[float], None]) -> Prediction:
        from subtopic.models.transformer import build_token_stream

        (weights, encoder), table = _load_model(self.model), load_embeddings(self.model)
        units = encode_english([block.document], table)
        segment_lengths = np.array([block.segment_length])
        features = extract_features(units, segment_lengths)
        stream = build_token_stream(block.document, table)
        states = encoder.encode_stream(stream, advance)
        # In float32, the rounding of these products depends on the number of BLAS threads.
        inputs = [part.astype(np.float64) for part in (features, states.markers, states.means)]
        outputs = run_transformer_head(weights, inputs[0], inputs[1], inputs[2], units.layout)
        outputs = outputs.astype(np.float32)

        boundaries = (1 - _FAST_WEIGHT) * outputs[:, BOUNDARY_COLUMNS]
        boundaries += _FAST_WEIGHT * predict_boundaries(units, features, self.model)
        scores = compute_gap_scores(boundaries, units.word_counts, units.layout, segment_lengths)
        probabilities = apply_sigmoid(outputs[block.rows])
        return Prediction(
            scores[block.rows] - weights["thresholds"][0],
            probabilities[:, ITEM_COLUMNS],
            probabilities[:, EVIDENCE_COLUMNS],
            states.means[block.rows],
        )


@cache
def _load_model(directory: Path) -> tuple[Weights, TransformerEncoder]:
    from subtopic.models.transformer import TransformerEncoder

    weights = ACCURATE_MODEL.load(directory)
    return weights, TransformerEncoder(weights.pop("encoder").tobytes())
