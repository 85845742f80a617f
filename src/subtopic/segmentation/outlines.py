"""`outline`: topics, and the subtopics inside them."""

import math
from dataclasses import replace

import numpy as np

from subtopic.document import Document
from subtopic.methods import Method
from subtopic.segmentation.constraints import Constraints
from subtopic.segmentation.pipeline import Detail, resolve_detail, segment, shift_threshold
from subtopic.segmentation.results import Segmentation
from subtopic.segmentation.sizes import Size
from subtopic.segmentation.structure import find_suppressed_gaps, penalize_block_splits

_EXTRA_BOUNDARIES_PER_TOPIC = 0.5


def outline(
    document: Document | str,
    method: str | Method = "fast",
    *,
    count: int | None = None,
    detail: Detail = "normal",
    min_size: float | None = None,
    max_size: float | None = None,
    size: Size = "chars",
    language: str | None = None,
) -> Segmentation:
    """Find topics, each with its subtopics as `children`.

    The arguments are those of `segment`, and the topics are the ones that it finds. The size
    limits hold for subtopics too. Where a document has two levels of headings, and no `count`,
    `detail` or `max_size` is given, only the higher level starts topics.
    """
    topics = segment(
        document,
        method,
        count=count,
        detail=detail,
        min_size=min_size,
        max_size=max_size,
        size=size,
        language=language,
    )
    if not len(topics):
        return topics
    top_level = topics
    if count is None and resolve_detail(detail) == 1 and max_size is None:
        top_level = _select_top_headings(topics)
    boundaries = topics.boundaries
    if len(top_level) == len(topics):
        boundaries = _add_boundaries(topics, Constraints(None, min_size, max_size, size))
    return top_level.with_subtopics(boundaries)


def _add_boundaries(topics: Segmentation, constraints: Constraints) -> list[int]:
    """Return the boundaries of `topics`, and the next highest-scoring gaps."""
    document, fixed_gaps = topics.document, np.array(topics.boundaries, np.int64) - 1
    is_candidate = ~find_suppressed_gaps(document)
    is_candidate[fixed_gaps] = False
    candidates = topics.scores[is_candidate]
    extra_count = max(
        math.ceil(_EXTRA_BOUNDARIES_PER_TOPIC * len(topics)), int((candidates > 0).sum())
    )
    scores = np.full_like(topics.scores, -1 - np.abs(topics.scores).sum())
    scores[is_candidate] = shift_threshold(candidates, extra_count)
    scores = penalize_block_splits(document, scores, constraints)
    scores[fixed_gaps] = np.abs(scores).sum() + 1
    return constraints.choose_boundaries(document, scores)


def _select_top_headings(topics: Segmentation) -> Segmentation:
    """If headings of several levels start topics, keep only the boundaries of the top level."""
    levels = {heading.unit: heading.level for heading in topics.document.headings}
    used_levels = {levels[boundary] for boundary in topics.boundaries if boundary in levels}
    if len(used_levels) < 2:
        return topics
    top_level = min(used_levels)
    return replace(topics, boundaries=[b for b in topics.boundaries if levels.get(b) == top_level])
