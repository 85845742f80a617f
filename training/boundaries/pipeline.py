"""The steps that train `fast` and `accurate`. Each resumes from its checkpoints in `build/`."""

import shutil
from pathlib import Path
from random import Random

import numpy as np
from model2vec import StaticModel

from subtopic.methods.accurate import ACCURATE_MODEL, Accurate
from subtopic.methods.fast import FAST_MODEL, Fast
from subtopic.models.embeddings import load_embeddings
from subtopic.models.loader import Arrays
from subtopic.models.transformer import TransformerEncoder
from training.boundaries import sampling
from training.boundaries.calibration import calibrate_threshold
from training.boundaries.corpora import load_corpora
from training.boundaries.examples import Example, generate_examples
from training.boundaries.export import export_encoder
from training.boundaries.fast_model import FastRecipe, train_fast
from training.boundaries.head_model import HeadRecipe, attach_states, train_head
from training.boundaries.optimization import blend_targets, export_weights
from training.boundaries.transformer_model import TransformerRecipe, train_transformer

_CHECKPOINT_DIRECTORY = Path("build", "checkpoints")
_MULTILINGUAL_ENCODER = "minishlab/potion-multilingual-128M"
_TEACHER_COUNT, _TEACHER_WEIGHT = 3, 0.8
_TEACHER_RECIPE = FastRecipe(epoch_count=2, channel_count=64, dropout=0.15, weight_decay=0.25)
# Soft targets regularize the student, so it needs less dropout and decay.
_STUDENT_RECIPE = FastRecipe(epoch_count=3, channel_count=48, dropout=0.05, weight_decay=0.1)
# Characters of each dev corpus. The transformer would take an hour to read all of them.
_ACCURATE_CALIBRATION_SIZE = 250_000


def write_fast(corpora: Path, output: Path, rng: Random, scale: float = 1) -> None:
    """Distil `fast` from the mean of wider networks, which averages out noise in the labels."""
    examples = _sample_examples(corpora, output, sampling.FAST_MIXTURE, 3.6e6 * scale, rng)
    examples += _sample_examples(corpora, output, sampling.MULTILINGUAL_MIXTURE, 9e5 * scale, rng)
    rng.shuffle(examples)
    predictions = [
        train_fast(
            examples, _TEACHER_RECIPE, _get_checkpoint(f"teacher-{index}"), rng
        ).predict_examples(examples)
        for index in range(_TEACHER_COUNT)
    ]
    means = (np.mean(outputs, axis=0) for outputs in zip(*predictions, strict=True))
    examples = blend_targets(examples, means, _TEACHER_WEIGHT)
    arrays = train_fast(examples, _STUDENT_RECIPE, _get_checkpoint("fast"), rng).export_arrays()

    save_calibrated_fast(arrays, corpora, output)
    shutil.rmtree(_CHECKPOINT_DIRECTORY)


def save_calibrated_fast(arrays: Arrays, corpora: Path, output: Path) -> None:
    """Save the network with thresholds for English, other languages, and those with an encoder."""
    FAST_MODEL.save(arrays | {"thresholds": np.zeros(3)}, output)
    encoder = StaticModel.from_pretrained(_MULTILINGUAL_ENCODER, force_download=False)
    thresholds = [
        calibrate_threshold(Fast(model=output), corpora, is_english=True),
        calibrate_threshold(Fast(model=output), corpora, is_english=False),
        calibrate_threshold(Fast(encoder, output), corpora, is_english=False),
    ]
    FAST_MODEL.save(arrays | {"thresholds": np.array(thresholds)}, output)


def write_accurate(corpora: Path, output: Path, rng: Random, scale: float = 1) -> None:
    """Fine-tune and quantize the encoder, then tune the head on its states for other documents."""
    examples = _sample_examples(corpora, output, sampling.ENGLISH_MIXTURE, 2.5e5 * scale, rng)
    model = train_transformer(examples, TransformerRecipe(), _get_checkpoint("transformer"), rng)
    graph = export_encoder(model.encoder)

    encoder = TransformerEncoder(graph)
    examples = _sample_examples(corpora, output, sampling.HEAD_MIXTURE, 2e5 * scale, rng)
    examples = [attach_states(example, encoder) for example in examples]
    head = train_head(model.head, examples, HeadRecipe(), _get_checkpoint("head"), rng).head
    arrays = export_weights(head) | {"encoder": np.frombuffer(graph, np.uint8)}

    ACCURATE_MODEL.save(arrays | {"thresholds": np.zeros(1)}, output)
    max_size = _ACCURATE_CALIBRATION_SIZE * scale
    threshold = calibrate_threshold(Accurate(output), corpora, is_english=True, max_size=max_size)
    ACCURATE_MODEL.save(arrays | {"thresholds": np.array([threshold])}, output)
    shutil.rmtree(_CHECKPOINT_DIRECTORY)


def _sample_examples(
    corpora: Path, output: Path, mixture: sampling.Mixture, unit_count: float, rng: Random
) -> list[Example]:
    is_english = mixture is not sampling.MULTILINGUAL_MIXTURE
    rows, table = load_corpora(corpora, mixture), load_embeddings(output)
    return generate_examples(rows, mixture, table, int(unit_count), rng, is_english=is_english)


def _get_checkpoint(name: str) -> Path:
    _CHECKPOINT_DIRECTORY.mkdir(parents=True, exist_ok=True)
    return _CHECKPOINT_DIRECTORY / f"{name}.pt"
