"""Segmentation metrics against a reference, and inter-annotator agreement.

A segmentation is the ascending indexes of the units that start a later segment, and `length` is the
number of units.
"""

from subtopic.metrics.judges import agreement, consensus, fleiss_pi
from subtopic.metrics.pairs import (
    HearstCounts,
    MatchCounts,
    PrecisionRecall,
    boundary_similarity,
    count_matches,
    hearst_counts,
    pool_matches,
    precision_recall,
)
from subtopic.metrics.windows import pk, pk_prime, windowdiff

__all__ = [
    "HearstCounts",
    "MatchCounts",
    "PrecisionRecall",
    "agreement",
    "boundary_similarity",
    "consensus",
    "count_matches",
    "fleiss_pi",
    "hearst_counts",
    "pk",
    "pk_prime",
    "pool_matches",
    "precision_recall",
    "windowdiff",
]
