"""What both networks share in training: batches, layers, the loss and the optimizer loop."""

import math
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from subtopic._utils.arrays import apply_sigmoid
from subtopic.methods.learned.networks import BoundaryOutputs
from subtopic.models.layers import RowLayout
from training.boundaries.corpora import UNLABELLED
from training.boundaries.examples import Example

DEVICE = torch.device("cuda" if torch.cuda.is_available() else "cpu")
LENGTH_COLUMN = BoundaryOutputs._fields.index("log_segment_length")
# The boundary outputs, then the items and their evidence. The first is also scaled by rarity.
_LOSS_WEIGHTS = (1, 1, 0.75, 0.15, 5, 5, 5, 2, 2, 2)
_OUTPUT_BIASES = (-3.0, -1.5, 0.0, 3.0, *[-4.0] * 6)
_CHECKPOINT_SECONDS = 600

type Batch = dict[str, Tensor]


class TorchLayout(RowLayout):
    """Lets the package's layers run on tensors."""

    xp = torch

    def convert_array(self, array: np.ndarray) -> Tensor:
        """Copy `array` to the device."""
        return torch.as_tensor(array).to(DEVICE, non_blocking=True)

    def create_zeros(self, *shape: int) -> Tensor:
        """Return zeros on the device."""
        return torch.zeros(shape, device=DEVICE)

    def take_rows(self, rows: Tensor, indexes: Tensor) -> Tensor:
        """Return `rows[indexes]`, with a faster backward pass."""
        return rows.index_select(0, indexes.flatten()).unflatten(0, indexes.shape)

    def compute_means(self, rows: Tensor) -> Tensor:
        """Return the mean of each document's rows."""
        sums = self.create_zeros(len(self.lengths), rows.shape[1])
        sums = sums.index_add(0, self.convert_array(self.document_indexes), rows)
        return sums / self.convert_array(self.lengths[:, None])

    def compute_prefix_sums(self, vectors: Tensor) -> Tensor:
        """Each document's vectors sum to zero, so one running sum serves all documents."""
        return vectors.T.contiguous().cumsum(1).T - vectors


def create_matrix(row_count: int, column_count: int, scale: float) -> Tensor:
    """Return a random projection that multiplies the scale of its input by `scale`."""
    return torch.randn(row_count, column_count) * scale / math.sqrt(row_count)


def create_convolution_weights(
    channel_count: int, layer_count: int, pooled_layers: Iterable[int], output_count: int
) -> dict[str, Tensor]:
    """Return the initial weights of the convolutions, and of the output layer."""
    return {
        **{
            f"kernel_{i}": create_matrix(3 * channel_count, channel_count, 0.4)
            for i in range(layer_count)
        },
        **{f"pooling_{i}": create_matrix(channel_count, channel_count, 0.2) for i in pooled_layers},
        "biases": torch.zeros(layer_count, channel_count),
        "input_bias": torch.zeros(channel_count),
        "output_projection": create_matrix(channel_count, output_count, 0.1),
        "output_bias": torch.tensor(_OUTPUT_BIASES[:output_count]),
    }


def group_examples(
    examples: Iterable[Example], measure: Callable[[Example], int], batch_size: int
) -> list[list[Example]]:
    """Divide `examples`, in order, into batches whose `measure` just reaches `batch_size`."""
    batches: list[list[Example]] = []
    size = batch_size
    for example in examples:
        if size >= batch_size:
            batches.append([])
            size = 0
        batches[-1].append(example)
        size += measure(example)
    return batches


def group_by_units(examples: Iterable[Example], unit_count: int) -> list[list[Example]]:
    """Divide `examples`, in order, into batches of about `unit_count` units."""
    return group_examples(examples, lambda example: len(example.targets), unit_count)


def shuffle_epochs(examples: list[Example], epoch_count: int, rng: Random) -> list[Example]:
    """Return `examples` that many times, in a new order each time."""
    return [example for _ in range(epoch_count) for example in rng.sample(examples, len(examples))]


def load_batches(model: nn.Module, groups: Iterable[list[Example]]) -> Iterator[Batch]:
    """Collate each group, and move it to the device."""
    for batch in map(model.collate_examples, groups):
        yield {name: part if name == "lengths" else part.to(DEVICE) for name, part in batch.items()}


def collate_targets(examples: list[Example]) -> Batch:
    """Return the part of a batch that both networks have."""
    return {
        "lengths": torch.tensor([len(example.targets) for example in examples]),
        "targets": torch.from_numpy(np.concatenate([example.targets for example in examples])),
    }


def compute_loss(outputs: Tensor, targets: Tensor) -> Tensor:
    """Return the weighted loss over the columns that `outputs` has."""
    targets = targets[:, : outputs.shape[1]].float()
    losses = functional.binary_cross_entropy_with_logits(
        outputs, targets.clamp(0, 1), reduction="none"
    )
    log_lengths = targets[:, LENGTH_COLUMN]
    losses[:, LENGTH_COLUMN] = functional.smooth_l1_loss(
        outputs[:, LENGTH_COLUMN], log_lengths, reduction="none"
    )
    weights = (targets != UNLABELLED) * targets.new_tensor(_LOSS_WEIGHTS[: outputs.shape[1]])
    weights[:, 0] *= (log_lengths / 2).exp().clamp(max=8)
    return (losses * weights).sum(1).mean()


def blend_targets(
    examples: list[Example], outputs: Iterable[np.ndarray], teacher_weight: float
) -> list[Example]:
    """Distil: move each example's targets towards a teacher's `outputs` for it."""
    blended = []
    for example, logits in zip(examples, outputs, strict=True):
        predictions = apply_sigmoid(logits)
        predictions[:, LENGTH_COLUMN] = logits[:, LENGTH_COLUMN]
        targets = example.targets.astype(np.float32)
        known = targets[:, : logits.shape[1]]
        known += teacher_weight * (predictions - known)
        blended.append(example._replace(targets=targets.astype(np.float16)))
    return blended


def export_weights(weights: nn.ParameterDict) -> dict[str, np.ndarray]:
    """Return the weights as arrays."""
    return {name: weight.detach().cpu().numpy() for name, weight in weights.items()}


def create_optimizers(
    weights: nn.ParameterDict, learning_rate: float, weight_decay: float
) -> list[torch.optim.Optimizer]:
    """Return Muon for the convolution kernels, and AdamW for the other weights."""
    kernels = [weight for name, weight in weights.items() if name.startswith("kernel")]
    others = [weight for name, weight in weights.items() if not name.startswith("kernel")]
    options = {"lr": learning_rate, "weight_decay": weight_decay}
    return [
        torch.optim.Muon(kernels, adjust_lr_fn="match_rms_adamw", **options),
        torch.optim.AdamW(others, fused=True, **options),
    ]


def fit_model(
    model: nn.Module,
    optimizers: list[torch.optim.Optimizer],
    groups: list[list[Example]],
    checkpoint: Path,
) -> None:
    """Take one step on each group, with warm-up and linear decay. Resume from `checkpoint`.

    `model` provides `collate_examples` and `compute_batch_loss`.
    """
    parts, first_step = [model, *optimizers], 0
    peak_rates = [[group["lr"] for group in optimizer.param_groups] for optimizer in optimizers]
    if checkpoint.exists():
        first_step, states = torch.load(checkpoint, DEVICE)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)
    model.train()
    saved_at = time.monotonic()
    batches = load_batches(model, groups[first_step:])
    for step, batch in enumerate(batches, first_step + 1):
        loss = model.compute_batch_loss(batch)
        loss.backward()
        nn.utils.clip_grad_norm_(model.parameters(), 1.0)
        progress = step / (len(groups) + 1)
        for optimizer, rates in zip(optimizers, peak_rates, strict=True):
            for group, rate in zip(optimizer.param_groups, rates, strict=True):
                group["lr"] = rate * min(progress / 0.06, (1 - progress) / 0.94)
            optimizer.step()
            optimizer.zero_grad()
        if step % 200 == 0:
            print(
                f"{checkpoint.stem}: step {step} of {len(groups)}, loss {loss.item():.3f}",
                flush=True,
            )
        if step == len(groups) or time.monotonic() - saved_at > _CHECKPOINT_SECONDS:
            torch.save((step, [part.state_dict() for part in parts]), checkpoint)
            saved_at = time.monotonic()
    model.eval()


@torch.no_grad()
def predict_groups(model: nn.Module, groups: list[list[Example]]) -> list[np.ndarray]:
    """Return the model's outputs for each example of each group."""
    return [
        outputs.numpy()
        for batch in load_batches(model, groups)
        for outputs in model(batch).cpu().split(batch["lengths"].tolist())
    ]
