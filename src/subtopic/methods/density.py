"""The two densities of a dotplot: inside the segments' squares on its diagonal, and outside."""

from dataclasses import dataclass

import numpy as np

from subtopic._utils.arrays import Floats, Ints
from subtopic.methods.insertion import SplitChanges, Splits, Totals
from subtopic.methods.similarity import BlockSums


@dataclass(frozen=True)
class InsideDensity:
    """The dots in all the squares over the area of all the squares, to be maximised.

    Attributes:
        dots: The dot matrix.
        edges: The term offset at which each unit starts, and at which the last one ends.
    """

    dots: BlockSums
    edges: Ints

    def get_initial_totals(self) -> Totals:
        """Return the dots and the area of the whole plot."""
        return float(self.dots.sum_within(0, self.dots.length)), float(self.edges[-1]) ** 2

    def compute_changes(self, splits: Splits) -> SplitChanges:
        """A split removes two off-diagonal rectangles from its segment's square."""
        first, boundary, stop = (
            self.edges[splits.first],
            self.edges[splits.boundary],
            self.edges[splits.stop],
        )
        dots = self.dots.sum_between(splits.first, splits.boundary, splits.stop)
        return -2 * dots, -2.0 * (boundary - first) * (stop - boundary)

    def compute_gains(self, totals: Totals, changes: SplitChanges) -> Floats:
        """Return the rise in density."""
        dots, area = totals
        return (dots + changes[0]) / np.maximum(area + changes[1], 1) - dots / area


class OutsideDensity(InsideDensity):
    """The dots outside all the squares over the area there, to be minimised."""

    def compute_gains(self, totals: Totals, changes: SplitChanges) -> Floats:
        """Return the fall in density. Before any split, it is that of the whole plot."""
        all_dots, all_area = self.get_initial_totals()
        dots, area = all_dots - totals[0], all_area - totals[1]
        density = dots / area if area else all_dots / all_area
        return density - (dots - changes[0]) / np.maximum(area - changes[1], 1)
