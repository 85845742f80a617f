"""Fit the network that predicts which nearby sentence names an item's subject."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPRegressor
from sklearn.preprocessing import StandardScaler

from subtopic.corpus import LabelledDocument, read_corpus
from subtopic.meetings.extraction.context import CONTEXT_MODEL, ContextFeatures
from subtopic.meetings.extraction.sentences import Sentences
from subtopic.meetings.extraction.subjects import extract_subjects

_CORPORA = ("otel-meetings", "mixed-meetings")
_HIDDEN_WIDTH = 32
_ENSEMBLE_SIZE = 3
_EPOCHS = 12
# Gains are mostly under 0.1, and the optimizer's defaults suit targets near 1.
_TARGET_SCALE = 10


def write_context_model(corpora: Path, output_directory: Path) -> None:
    """Train on the items of the train splits, and save the ensemble as one wide network."""
    meetings = [meeting for name in _CORPORA for meeting in read_corpus(corpora, name, "train")]
    examples = [example for meeting in meetings for example in _iter_examples(meeting)]
    features, gains = map(np.concatenate, zip(*examples, strict=True))
    scaler = StandardScaler().fit(features)
    features = scaler.transform(features)
    networks = []
    for seed in range(_ENSEMBLE_SIZE):
        network = MLPRegressor(hidden_layer_sizes=(_HIDDEN_WIDTH,), alpha=0.3, random_state=seed)
        for _ in range(_EPOCHS):
            network.partial_fit(features, gains * _TARGET_SCALE)
        networks.append(network)
    hidden_weights = np.hstack([each.coefs_[0] for each in networks]) / scaler.scale_[:, None]
    hidden_bias = np.hstack([each.intercepts_[0] for each in networks])
    divisor = _ENSEMBLE_SIZE * _TARGET_SCALE
    arrays = {
        "hidden_weights": hidden_weights,
        "hidden_bias": hidden_bias - scaler.mean_ @ hidden_weights,
        "output_weights": np.vstack([each.coefs_[1] for each in networks])[:, 0] / divisor,
        "output_bias": sum(each.intercepts_[1] for each in networks) / divisor,
    }
    CONTEXT_MODEL.save(
        {name: np.float32(array) for name, array in arrays.items()}, output_directory
    )


def _iter_examples(meeting: LabelledDocument) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield features and gains for each item's statement, alone and with its next evidence."""
    sentences = Sentences(meeting.document(), np.arange(len(meeting.units)))
    extractor = ContextFeatures(sentences, sentences.get_ranges(meeting.boundaries))
    references = extract_subjects([item["text"] for item in meeting.items])
    for item, reference in zip(meeting.items, references, strict=True):
        for quoted in {tuple(item["units"][:1]), tuple(item["units"][:2])}:
            candidates = [i for i in extractor.find_candidates(quoted[0]) if i not in quoted]
            if not (candidates and reference.terms):
                continue
            missing = set(reference.terms).difference(
                *(sentences.subjects[i].terms for i in quoted)
            )
            gains = [
                sum(reference.terms[term] for term in missing & sentences.subjects[i].terms.keys())
                for i in candidates
            ]
            features = extractor.extract_features(item["kind"], list(quoted), candidates)
            yield features, np.array(gains) / sum(reference.terms.values())
