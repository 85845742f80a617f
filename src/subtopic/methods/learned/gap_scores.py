"""A network's outputs become gap scores, by soft non-maximum suppression."""

import numpy as np

from subtopic._utils.arrays import Floats, Floats32, Ints
from subtopic.methods.learned.networks import BoundaryOutputs
from subtopic.models.layers import WINDOW_WIDTHS, RowLayout

# The weights of the `exact`, `close` and `near` logits.
_LOGIT_WEIGHTS = 0.1, 0.3, 0.8
# The penalties fall to zero at this fraction of the mean segment length.
_SUPPRESSION_RADIUS = 0.35
_LINEAR_PENALTY, _CUBIC_PENALTY, _ADJACENT_PENALTY = 1.5, 5, 5
# An introduction or a closing is often short, so an edge counts as this many times further away.
_EDGE_DISTANCE_FACTOR = 5


def compute_gap_scores(
    outputs: Floats32, word_counts: Ints, layout: RowLayout, segment_lengths: Floats
) -> Floats:
    """Score the gap before each unit, before any threshold is subtracted.

    All gaps around one change of topic have high logits. So each is penalized by how near it is, in
    words, to a higher one or to an edge of the document. That also prevents very short segments.

    Args:
        outputs: The boundary outputs of each unit.
        word_counts: The length of each unit.
        layout: The rows of each document.
        segment_lengths: Each document's mean segment length in units, or 0 to use the estimate.
    """
    columns, (exact, close, near) = BoundaryOutputs(*outputs.T), _LOGIT_WEIGHTS
    logits = exact * columns.exact + close * columns.close + near * columns.near
    estimates = np.exp(layout.compute_means(columns.log_segment_length[:, None])[:, 0])
    fractions = np.where(segment_lengths > 0, segment_lengths, estimates) / layout.lengths
    totals = np.add.reduceat(word_counts, layout.first_rows)
    radii = (_SUPPRESSION_RADIUS * totals * np.minimum(fractions, 1)).repeat(layout.lengths)

    rows, offsets = np.arange(layout.row_count), np.append(0, word_counts.cumsum())
    dominant = _find_dominant_rows(logits, layout)
    steps, distances = np.abs(dominant - rows), np.abs(offsets.take(dominant) - offsets[:-1])
    is_edge = steps >= [layout.rows_before, layout.rows_after + 1]
    distances[is_edge] *= _EDGE_DISTANCE_FACTOR
    proximity = np.maximum(1 - distances.min(axis=0) / radii, 0)
    penalties = proximity * (_LINEAR_PENALTY + _CUBIC_PENALTY * proximity * proximity)
    scores: Floats = logits - penalties - _ADJACENT_PENALTY * ((steps == 1) & ~is_edge).any(axis=0)
    return scores


def _find_dominant_rows(values: Floats32, layout: RowLayout) -> Ints:
    """Return the nearest row with a higher value on each side, or else the document's edge.

    The search descends a table of window maxima, so it reaches 255 rows in eight steps.
    """
    row_count, max_length = layout.row_count, layout.lengths.max()
    widths = [width for width in WINDOW_WIDTHS if width <= max_length]
    # One infinite value past the last row, and on each first row, stops a search at the edges.
    maxima = [np.append(np.where(layout.rows_before > 0, values, np.inf), np.float32(np.inf))]
    for width in widths[:-1]:
        wider = maxima[-1].copy()
        np.maximum(wider[:-width], maxima[-1][width:], out=wider[:-width])
        maxima.append(wider)
    left, right = np.arange(row_count), np.arange(1, row_count + 1)
    for width, table in zip(widths[::-1], maxima[::-1], strict=True):
        left -= width * (table.take(left - width, mode="clip") < values)
        right += width * (table.take(right, mode="clip") <= values)
    return np.array([np.maximum(left - 1, 0), right])
