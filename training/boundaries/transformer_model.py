"""The trainable form of `accurate`, for fine-tuning the encoder together with the head."""

from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from subtopic.methods.learned.networks import run_transformer_head
from subtopic.models.transformer import CONTEXT_TOKENS, PADDING_ID, STRIDE_TOKENS
from training.boundaries import optimization
from training.boundaries.examples import Example
from training.boundaries.head_model import create_head_weights
from training.boundaries.optimization import DEVICE, Batch, TorchLayout

_ENCODER_NAME = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class TransformerRecipe:
    """How the encoder is fine-tuned."""

    epoch_count: int = 1
    batch_windows: int = 16
    encoder_learning_rate: float = 1e-4
    head_learning_rate: float = 1e-3
    dropout: float = 0.1


class TokenEncoder(nn.Module):
    """Maps windows of token ids to normalized states. This part becomes ONNX."""

    def __init__(self) -> None:
        super().__init__()
        self.transformer = AutoModel.from_pretrained(
            _ENCODER_NAME, add_pooling_layer=False, attention_probs_dropout_prob=0.0
        )
        # Tuned embeddings would memorize the subjects of the corpora.
        self.transformer.get_input_embeddings().requires_grad_(False)

    def forward(self, windows: Tensor, mask: Tensor) -> Tensor:
        """Return the state of each token."""
        with torch.autocast("cuda", torch.bfloat16, enabled=windows.is_cuda):
            states = self.transformer(input_ids=windows, attention_mask=mask)[0]
        return functional.layer_norm(states.float(), states.shape[-1:])


class TransformerNetwork(nn.Module):
    """The encoder, followed by `run_transformer_head`."""

    def __init__(self, recipe: TransformerRecipe) -> None:
        super().__init__()
        self.recipe, self.encoder = recipe, TokenEncoder()
        self.head = create_head_weights(self.encoder.transformer.config.hidden_size)

    @staticmethod
    def collate_examples(examples: list[Example]) -> Batch:
        """Concatenate the examples. `positions` finds the streams' tokens among the windows'."""
        features, streams, _ = zip(*(e.transformer for e in examples), strict=True)
        windows = [stream.split_windows() for stream in streams]
        offsets = np.cumsum([0, *map(len, windows[:-1])]) * STRIDE_TOKENS
        positions = [np.arange(len(s.ids)) + o for s, o in zip(streams, offsets, strict=True)]
        counts = [stream.counts for stream in streams]
        parts = {"features": features, "windows": windows, "positions": positions, "counts": counts}
        inputs = {name: torch.from_numpy(np.concatenate(part)) for name, part in parts.items()}
        return inputs | optimization.collate_targets(examples)

    def forward(self, batch: Batch) -> Tensor:
        """Return all output columns for each unit."""
        windows, counts = batch["windows"].long(), batch["counts"]
        states = self.encoder(windows, (windows != PADDING_ID).long())
        states = states[:, CONTEXT_TOKENS:-CONTEXT_TOKENS].flatten(0, 1)
        states = states.index_select(0, batch["positions"])
        token_units = torch.repeat_interleave(counts, output_size=len(states))
        sums = states.new_zeros(len(counts), states.shape[1]).index_add(0, token_units, states)
        markers = states.index_select(0, counts.cumsum(0) - counts)
        inputs = (
            functional.dropout(part, self.recipe.dropout, self.training)
            for part in (batch["features"].float(), markers, sums / counts[:, None])
        )
        layout = TorchLayout(batch["lengths"].tolist())
        return run_transformer_head(dict(self.head), *inputs, layout)

    def compute_batch_loss(self, batch: Batch) -> Tensor:
        """Return the loss."""
        return optimization.compute_loss(self(batch), batch["targets"])


def train_transformer(
    examples: list[Example], recipe: TransformerRecipe, checkpoint: Path, rng: Random
) -> TransformerNetwork:
    """Return a network that is fitted to `examples`, which must be English."""
    model = TransformerNetwork(recipe).to(DEVICE)
    trainable = [weight for weight in model.encoder.parameters() if weight.requires_grad]
    optimizers = [
        torch.optim.AdamW(trainable, recipe.encoder_learning_rate, (0.9, 0.98), fused=True),
        *optimization.create_optimizers(model.head, recipe.head_learning_rate, weight_decay=0.1),
    ]
    epochs = optimization.shuffle_epochs(examples, recipe.epoch_count, rng)
    groups = _group_by_windows(epochs, recipe.batch_windows)
    optimization.fit_model(model, optimizers, groups, checkpoint)
    return model


def _group_by_windows(examples: list[Example], window_count: int) -> list[list[Example]]:
    def count_windows(example: Example) -> int:
        return -(-len(example.transformer.stream.ids) // STRIDE_TOKENS)

    return optimization.group_examples(examples, count_windows, window_count)
