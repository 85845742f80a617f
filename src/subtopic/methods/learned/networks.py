"""The forward passes of the two learned methods. Training runs this same code in PyTorch."""

from typing import NamedTuple

from subtopic.models.layers import (
    RowLayout,
    Tensor,
    Weights,
    apply_convolution,
    apply_gelu,
    apply_layer_norm,
    compute_window_cosines,
)

FAST_DILATIONS = (1, 2, 8, 32, 64, 1)
HEAD_DILATIONS = (1, 2, 4, 8, 16, 32, 64, 1)
ITEM_KINDS = ("decision", "action", "issue")
# The columns of an output: the fields of `BoundaryOutputs`, then for the transformer the logits
# that a unit states an item of each kind, and that it is evidence for one.
BOUNDARY_COLUMNS, ITEM_COLUMNS, EVIDENCE_COLUMNS = slice(0, 4), slice(4, 7), slice(7, 10)


class BoundaryOutputs(NamedTuple):
    """One value for the gap before each unit.

    Attributes:
        exact: The logit that a segment starts here.
        close: The logit that one starts within a tenth of the mean segment length.
        near: The logit that a Pk window across the gap contains a boundary.
        log_segment_length: The logarithm of the document's mean segment length in units.
    """

    exact: Tensor
    close: Tensor
    near: Tensor
    log_segment_length: Tensor


def run_fast_network(
    weights: Weights, features: Tensor, cue_slots: Tensor, directions: Tensor, layout: RowLayout
) -> Tensor:
    """Return `BOUNDARY_COLUMNS` for each unit.

    Args:
        weights: The arrays of the `fast` model.
        features: The result of `extract_features`.
        cue_slots: The row of `cue_embeddings` for each of a unit's cue ids.
        directions: The normalized static embedding of each unit, or None outside English.
        layout: The rows of each document.
    """
    cues = layout.take_rows(weights["cue_embeddings"], cue_slots).reshape(layout.row_count, -1)
    state = features @ weights["feature_projection"] + weights["input_bias"]
    state += cues @ weights["cue_projection"]
    if directions is not None:
        state += directions @ weights["direction_projection"]
    state = state.clip(min=0)
    for layer, dilation in enumerate(FAST_DILATIONS):
        state = state + apply_convolution(weights, layer, state, layout, dilation).clip(min=0)
    return state @ weights["output_projection"] + weights["output_bias"]


def run_transformer_head(
    weights: Weights, features: Tensor, markers: Tensor, means: Tensor, layout: RowLayout
) -> Tensor:
    """Return all output columns for each unit.

    Args:
        weights: The arrays of the `accurate` model.
        features: The result of `extract_features`.
        markers: The encoder's state at the marker token before each unit.
        means: The mean of the encoder's states over each unit.
        layout: The rows of each document.
    """
    topics = means @ weights["topic_projection"]
    topics = topics - layout.broadcast_rows(layout.compute_means(topics))
    cosines, _ = compute_window_cosines(layout.compute_prefix_sums(topics), layout)
    state = features @ weights["feature_projection"] + weights["input_bias"]
    state += cosines.T @ weights["cosine_projection"]
    state += markers @ weights["marker_projection"] + means @ weights["mean_projection"]
    norms = list(zip(weights["norm_scales"], weights["norm_shifts"], strict=True))
    for layer, dilation in enumerate(HEAD_DILATIONS):
        normalized = apply_layer_norm(state, *norms[layer])
        state = state + apply_gelu(
            apply_convolution(weights, layer, normalized, layout, dilation), layout
        )
    state = apply_layer_norm(state, *norms[-1])
    return state @ weights["output_projection"] + weights["output_bias"]
