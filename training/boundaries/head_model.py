"""The head of `accurate`, trained on the cached states of the frozen int8 encoder."""

import copy
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import dropout

from subtopic.methods.learned.features import FEATURE_COUNT
from subtopic.methods.learned.networks import EVIDENCE_COLUMNS, HEAD_DILATIONS, run_transformer_head
from subtopic.models.layers import WINDOW_WIDTHS
from subtopic.models.transformer import TransformerEncoder
from training.boundaries import optimization
from training.boundaries.examples import Example
from training.boundaries.optimization import DEVICE, Batch, TorchLayout, create_matrix

_CHANNEL_COUNT, _TOPIC_WIDTH = 128, 192


@dataclass(frozen=True)
class HeadRecipe:
    """How the head is tuned."""

    epoch_count: int = 3
    batch_units: int = 2000
    learning_rate: float = 0.001
    weight_decay: float = 0.1
    feature_dropout: float = 0.1
    state_dropout: float = 0.2
    # Moving the weights part of the way back to their starting point generalizes better.
    initial_weight: float = 0.3


def create_head_weights(state_width: int) -> nn.ParameterDict:
    """Return the initial weights of `run_transformer_head`."""
    weights = optimization.create_convolution_weights(
        _CHANNEL_COUNT, len(HEAD_DILATIONS), [3, 6], EVIDENCE_COLUMNS.stop
    )
    weights |= {
        "topic_projection": nn.init.orthogonal_(torch.empty(state_width, _TOPIC_WIDTH)),
        "cosine_projection": create_matrix(len(WINDOW_WIDTHS), _CHANNEL_COUNT, 1),
        "feature_projection": create_matrix(FEATURE_COUNT, _CHANNEL_COUNT, 0.5),
        "marker_projection": create_matrix(state_width, _CHANNEL_COUNT, 0.3),
        "mean_projection": create_matrix(state_width, _CHANNEL_COUNT, 0.3),
        "norm_scales": torch.ones(len(HEAD_DILATIONS) + 1, _CHANNEL_COUNT),
        "norm_shifts": torch.zeros(len(HEAD_DILATIONS) + 1, _CHANNEL_COUNT),
    }
    return nn.ParameterDict(weights)


class HeadNetwork(nn.Module):
    """`run_transformer_head`, with dropout."""

    def __init__(self, head: nn.ParameterDict, recipe: HeadRecipe) -> None:
        super().__init__()
        self.recipe, self.head = recipe, copy.deepcopy(head)

    @staticmethod
    def collate_examples(examples: list[Example]) -> Batch:
        """Concatenate the examples."""
        return optimization.collate_targets(examples) | {
            name: torch.from_numpy(np.concatenate([getattr(e.transformer, name) for e in examples]))
            for name in ("features", "states")
        }

    def forward(self, batch: Batch) -> Tensor:
        """Return all output columns for each unit."""
        features = dropout(batch["features"].float(), self.recipe.feature_dropout, self.training)
        states = dropout(batch["states"].float(), self.recipe.state_dropout, self.training)
        layout = TorchLayout(batch["lengths"].tolist())
        return run_transformer_head(dict(self.head), features, *states.unbind(1), layout)

    def compute_batch_loss(self, batch: Batch) -> Tensor:
        """Return the loss."""
        return optimization.compute_loss(self(batch), batch["targets"])

    def predict_examples(self, examples: list[Example]) -> list[np.ndarray]:
        """Return the outputs for each example."""
        return optimization.predict_groups(self, optimization.group_by_units(examples, 10_000))


def attach_states(example: Example, encoder: TransformerEncoder) -> Example:
    """Return `example` with the encoder's states."""
    stream = example.transformer.stream
    encoded = encoder.encode_stream(
        stream._replace(ids=stream.ids.astype(np.int64)), lambda _: None
    )
    states = np.stack([encoded.markers, encoded.means], 1).astype(np.float16)
    return example._replace(transformer=example.transformer._replace(states=states))


def train_head(
    head: nn.ParameterDict,
    examples: list[Example],
    recipe: HeadRecipe,
    checkpoint: Path,
    rng: Random,
) -> HeadNetwork:
    """Return a copy of `head` that is tuned on `examples`, which must have states."""
    model = HeadNetwork(head, recipe).to(DEVICE)
    optimizers = optimization.create_optimizers(
        model.head, recipe.learning_rate, recipe.weight_decay
    )
    epochs = optimization.shuffle_epochs(examples, recipe.epoch_count, rng)
    groups = optimization.group_by_units(epochs, recipe.batch_units)
    optimization.fit_model(model, optimizers, groups, checkpoint)
    for name, weight in model.head.items():
        weight.data.lerp_(head[name].data, recipe.initial_weight)
    return model
