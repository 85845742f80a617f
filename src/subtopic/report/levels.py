"""Segment a document at each of the report's levels of detail, with one run of the method."""

import math
from dataclasses import dataclass

from numpy.typing import ArrayLike

from subtopic.document import Document
from subtopic.methods import Method
from subtopic.segmentation.pipeline import SEGMENTS_AT_DETAIL, Detail, resolve_detail, segment
from subtopic.segmentation.results import Segmentation

type Levels = dict[str, Segmentation]

_CUSTOM_LEVEL = "custom"


@dataclass
class _CachedMethod:
    """Returns the scores of its first call on every later one."""

    method: Method
    scores: ArrayLike | None = None

    def score(self, document: Document, count: int | None) -> ArrayLike:
        if self.scores is None:
            self.scores = self.method.score(document, count)
        return self.scores


def get_level_name(detail: Detail) -> str:
    """Return the name of the level that has the scale of `detail`, or else `custom`."""
    scale = resolve_detail(detail)
    names = (name for name, value in SEGMENTS_AT_DETAIL.items() if value == scale)
    return next(names, _CUSTOM_LEVEL)


def segment_levels(document: Document, method: Method, count: int | None, detail: Detail) -> Levels:
    """Return the named levels and that of `detail`, coarsest first. `count` is that of `normal`."""
    scales = {str(name): scale for name, scale in SEGMENTS_AT_DETAIL.items()}
    scales[get_level_name(detail)] = resolve_detail(detail)
    cached_method = _CachedMethod(method)
    # The normal level comes first, so that the method is given the user's own `count`.
    normal = segment(document, cached_method, count=count)

    def segment_level(scale: float) -> Segmentation:
        if scale == 1:
            return normal
        if count is None:
            return segment(document, cached_method, detail=scale)
        scaled_count = math.ceil(min(count * scale, len(document.spans)))
        return segment(document, cached_method, count=scaled_count)

    return {name: segment_level(scales[name]) for name in sorted(scales, key=scales.__getitem__)}
