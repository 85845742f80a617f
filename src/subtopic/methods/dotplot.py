"""Dotplotting (Reynar 1998): plot each repeated word, and split where the density falls."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from subtopic._utils.arrays import Floats, Ints
from subtopic.document import Document
from subtopic.methods.density import InsideDensity, OutsideDensity
from subtopic.methods.insertion import Criterion, GreedySearch, SumOverSegments
from subtopic.methods.similarity import BlockSums, TermCounts, validate_unit_count
from subtopic.text.terms import find_terms


@dataclass(frozen=True)
class Dotplot:
    """Reynar's method, for texts of at most 10,000 units.

    Attributes:
        maximise: Maximize the density inside the segments, instead of minimizing it outside.
        pooled: Divide all the dots by all the area, as Choi did, instead of adding up each
            segment's density. It makes maximising far more accurate.
    """

    maximise: bool = False
    pooled: bool = False

    def score(self, document: Document, count: int | None = None) -> Floats:
        """Return how far each boundary improves the density."""
        length = validate_unit_count(document, "dotplot")
        terms = find_terms(document, porter=True)
        dots = BlockSums(TermCounts(terms, length).compute_dot_products, length)
        # A unit with no terms still takes one position, so that no segment has an area of 0.
        edges = np.append(0, np.maximum(np.bincount(terms.units, minlength=length), 1).cumsum())
        outside = OutsideDensity(dots, edges)
        if count is None:
            count = GreedySearch(outside, length).estimate_segment_count(0)
        if self.pooled:
            criterion: Criterion = InsideDensity(dots, edges) if self.maximise else outside
        else:
            criterion = SumOverSegments(
                partial(
                    _compute_inside_density if self.maximise else _compute_outside_loss, dots, edges
                )
            )
        return GreedySearch(criterion, length).compute_scores(count)


def _compute_inside_density(dots: BlockSums, edges: Ints, first: Ints, stop: Ints) -> Floats:
    """Return the density of a segment against itself."""
    area: Ints = (edges[stop] - edges[first]) ** 2
    return dots.sum_within(first, stop) / area


def _compute_outside_loss(dots: BlockSums, edges: Ints, first: Ints, stop: Ints) -> Floats:
    """Return the density of a segment against all the text after it, as a loss."""
    area: Ints = np.maximum((edges[stop] - edges[first]) * (edges[-1] - edges[stop]), 1)
    return -dots.sum_between(first, stop, dots.length) / area
