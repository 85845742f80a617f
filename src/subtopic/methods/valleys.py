"""The local minima of a curve, and their depth scores."""

import numpy as np

from subtopic._utils.arrays import Floats, Ints


def find_valleys(curve: Floats, tie_break: Floats | None = None) -> tuple[Ints, Floats]:
    """Return the bottom of each valley, and how far the peaks on its two sides rise above it.

    The bottom of a plateau is where `tie_break` is lowest, or else its middle. An end of the
    curve can be a peak, but not a valley.
    """
    steps = curve[1:] - curve[:-1]
    changes = steps.nonzero()[0]
    is_falling = steps[changes] < 0
    turns = (is_falling[1:] != is_falling[:-1]).nonzero()[0]
    heights = np.concatenate([curve[:1], curve[changes[turns] + 1], curve[-1:]])
    minima = is_falling[turns].nonzero()[0]
    depths = heights[minima] + heights[minima + 2] - 2 * heights[minima + 1]
    firsts, lasts = changes[turns[minima]] + 1, changes[turns[minima] + 1]
    bottoms = (firsts + lasts) // 2
    if tie_break is not None:
        for neighbor in (np.minimum(bottoms + 1, lasts), np.maximum(bottoms - 1, firsts)):
            bottoms = np.where(tie_break[neighbor] < tie_break[bottoms], neighbor, bottoms)
    return bottoms, depths
