"""The trainable form of `fast`."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from subtopic.methods.learned.encoding import CUE_ID_COUNT, LEADING_WORD_COUNT
from subtopic.methods.learned.features import FEATURE_COUNT
from subtopic.methods.learned.networks import FAST_DILATIONS, BoundaryOutputs, run_fast_network
from subtopic.models.embeddings import EMBEDDING_WIDTH
from training.boundaries import optimization
from training.boundaries.examples import Example, FastInputs
from training.boundaries.optimization import DEVICE, Batch, TorchLayout, create_matrix

# Directions are unit vectors, so their projection needs larger weights than the rest.
_DIRECTION_SCALE = 6


@dataclass(frozen=True)
class FastRecipe:
    """The size of the network, and how it is trained."""

    epoch_count: int
    channel_count: int
    dropout: float
    weight_decay: float
    batch_units: int = 3000
    cue_count: int = 2500
    cue_width: int = 8
    learning_rate: float = 0.008
    # The share of documents whose cues or directions are hidden, so that other evidence counts.
    masking_rate: float = 0.15


class FastNetwork(nn.Module):
    """`run_fast_network`, with dropout."""

    def __init__(self, examples: list[Example], recipe: FastRecipe) -> None:
        super().__init__()
        self.recipe, width = recipe, recipe.channel_count
        weights = optimization.create_convolution_weights(
            width, len(FAST_DILATIONS), [4], len(BoundaryOutputs._fields)
        )
        weights |= {
            "cue_embeddings": torch.randn(recipe.cue_count + 1, recipe.cue_width) * 0.1,
            "cue_projection": create_matrix((LEADING_WORD_COUNT + 1) * recipe.cue_width, width, 1),
            "feature_projection": create_matrix(FEATURE_COUNT, width, 0.6),
            "direction_projection": create_matrix(EMBEDDING_WIDTH, width, 0.3),
        }
        self.weights = nn.ParameterDict(weights)
        self.register_buffer("cue_slots", _assign_cue_slots(examples, recipe.cue_count))

    @staticmethod
    def collate_examples(examples: list[Example]) -> Batch:
        """Concatenate the examples."""
        columns = zip(FastInputs._fields, *(example.fast for example in examples), strict=True)
        inputs = {name: torch.from_numpy(np.concatenate(arrays)) for name, *arrays in columns}
        return inputs | optimization.collate_targets(examples)

    def forward(self, batch: Batch) -> Tensor:
        """Return the boundary outputs of each unit."""
        layout, recipe = TorchLayout(batch["lengths"].tolist()), self.recipe
        features, slots = batch["features"].float(), self.cue_slots[batch["cue_ids"].long()]
        directions = batch["directions"].float() * _DIRECTION_SCALE
        if self.training:
            draws = layout.broadcast_rows(torch.rand(len(layout.lengths), 2, device=DEVICE))
            is_shown = torch.rand(slots.shape, device=DEVICE) > recipe.dropout
            slots = slots * is_shown * (draws[:, :1] > recipe.masking_rate)
            directions = dropout(directions, recipe.dropout) * (draws[:, 1:] > recipe.masking_rate)
            features = dropout(features, recipe.dropout)
        return run_fast_network(dict(self.weights), features, slots, directions, layout)

    def compute_batch_loss(self, batch: Batch) -> Tensor:
        """Return the loss."""
        return optimization.compute_loss(self(batch), batch["targets"])

    def predict_examples(self, examples: list[Example]) -> list[np.ndarray]:
        """Return the outputs for each example."""
        return optimization.predict_groups(self, optimization.group_by_units(examples, 50_000))

    def export_arrays(self) -> dict[str, np.ndarray]:
        """Return the arrays of the `fast` model."""
        arrays = optimization.export_weights(self.weights)
        arrays["direction_projection"] = arrays["direction_projection"] * _DIRECTION_SCALE
        return arrays | {"cue_slots": self.cue_slots.cpu().numpy().astype(np.int16)}


def train_fast(
    examples: list[Example], recipe: FastRecipe, checkpoint: Path, rng: Random
) -> FastNetwork:
    """Return a network that is fitted to `examples`."""
    model = FastNetwork(examples, recipe).to(DEVICE)
    optimizers = optimization.create_optimizers(
        model.weights, recipe.learning_rate, recipe.weight_decay
    )
    epochs = optimization.shuffle_epochs(examples, recipe.epoch_count, rng)
    optimization.fit_model(
        model, optimizers, optimization.group_by_units(epochs, recipe.batch_units), checkpoint
    )
    return model


def _assign_cue_slots(examples: list[Example], cue_count: int) -> Tensor:
    """Give the cues that most documents have a slot each. The rest share slot 0."""
    ids = np.concatenate([np.unique(example.fast.cue_ids) for example in examples[:20_000]])
    frequencies = torch.from_numpy(np.bincount(ids, minlength=CUE_ID_COUNT))
    slots = torch.zeros(CUE_ID_COUNT, dtype=torch.int64)
    slots[frequencies.argsort(descending=True, stable=True)[:cue_count]] = torch.arange(
        1, cue_count + 1
    )
    return slots
