"""`segment` and `segment_many`: score the gaps, then decode boundaries under the constraints."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from numbers import Real
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from subtopic._utils.arrays import Floats
from subtopic._utils.batching import iter_batches
from subtopic.document import Document
from subtopic.exceptions import ParameterError
from subtopic.methods import Method, resolve_method
from subtopic.segmentation.constraints import Constraints
from subtopic.segmentation.results import Segmentation
from subtopic.segmentation.sizes import Size
from subtopic.segmentation.structure import apply_heading_scores, penalize_block_splits
from subtopic.segmentation.titling import batch_labels
from subtopic.text.language import validate_language

type DetailName = Literal["coarse", "normal", "fine"]
type Detail = DetailName | float
SEGMENTS_AT_DETAIL: dict[DetailName, float] = {"coarse": 0.5, "normal": 1.0, "fine": 2.0}

# In characters. A batch of this size amortizes the NumPy calls, and its arrays stay small.
_BATCH_LENGTH = 250_000
_MAX_BATCH_DOCUMENTS = 256


def segment(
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
    """Find where the topic changes.

    Args:
        document: A `Document`, or a string of plain text.
        method: A method's name, or any object with the `score` of `subtopic.methods.Method`.
        count: The exact number of segments. By default the method estimates it.
        detail: A factor on the estimated number of segments, or a name for one: `coarse` is 0.5,
            `normal` is 1 and `fine` is 2.
        min_size: No segment is smaller, unless the whole text is.
        max_size: No segment is larger. A unit that is larger is split first.
        size: What the two limits count: `chars`, `words`, `seconds`, or a function of a text.
        language: An ISO 639-1 code, such as `es`. By default it is detected.

    Raises:
        ParameterError: An argument is invalid.
        ConstraintError: No segmentation satisfies `count` and the size limits.
    """
    constraints = Constraints(count, min_size, max_size, size)
    pipeline = _Pipeline(resolve_method(method), constraints, resolve_detail(detail), language)
    return next(pipeline.segment_batch([pipeline.prepare_document(document)]))


def segment_many(
    documents: Iterable[Document | str],
    method: str | Method = "fast",
    *,
    count: int | None = None,
    detail: Detail = "normal",
    min_size: float | None = None,
    max_size: float | None = None,
    size: Size = "chars",
    language: str | None = None,
) -> Iterator[Segmentation]:
    """Yield the result of `segment` for each of `documents`, in order and faster than a loop.

    The other arguments are those of `segment`, and apply to each document. `documents` is
    consumed in batches of about 250,000 characters, so it may be an endless generator. If a
    document is invalid or cannot satisfy the constraints, the results before it are yielded first.
    """
    if isinstance(documents, str | bytes | Document):
        raise TypeError(
            f"documents must be an iterable of texts, not one {type(documents).__name__}; "
            "use subtopic.segment for a single text"
        )
    constraints = Constraints(count, min_size, max_size, size)
    pipeline = _Pipeline(resolve_method(method), constraints, resolve_detail(detail), language)
    limits = _BATCH_LENGTH, _MAX_BATCH_DOCUMENTS
    prepared = map(pipeline.prepare_document, documents)
    batches = iter_batches(prepared, lambda document: len(document.text), *limits)
    results = chain.from_iterable(map(pipeline.segment_batch, batches))
    result_batches = iter_batches(results, lambda topics: len(topics.document.text), *limits)
    return chain.from_iterable(map(batch_labels, result_batches))


def resolve_detail(detail: Detail) -> float:
    """Return the factor by which `detail` scales the segment count."""
    scale = SEGMENTS_AT_DETAIL.get(detail) if isinstance(detail, str) else detail
    if isinstance(scale, bool) or not isinstance(scale, Real) or not 0 < float(scale) < math.inf:
        names = ", ".join(map(repr, SEGMENTS_AT_DETAIL))
        raise ParameterError(f"detail must be {names} or a positive number, not {detail!r}")
    return float(scale)


def shift_threshold(scores: Floats, boundary_count: int) -> Floats:
    """Shift `scores` so that the `boundary_count` highest are positive, and no others."""
    if boundary_count >= len(scores):
        return scores + (1 - float(scores.min(initial=1)))
    order = (-scores).argsort(kind="stable")
    shifted: Floats = scores - scores[order[boundary_count]]
    # A selected gap may tie with the highest unselected one.
    shifted[order[:boundary_count]] += 1e-9
    return shifted


@dataclass(frozen=True)
class _Pipeline:
    method: Method
    constraints: Constraints
    scale: float
    language: str | None

    def __post_init__(self) -> None:
        if self.constraints.count is not None and self.scale != 1:
            raise ParameterError("count and detail both set the number of segments; give only one")
        if self.language is not None:
            validate_language(self.language)

    def prepare_document(self, document: Document | str) -> Document:
        if isinstance(document, str):
            document = Document.from_text(document, self.language)
        elif not isinstance(document, Document):
            raise TypeError(
                f"segment takes a str or a Document, not {type(document).__name__}; "
                "use subtopic.read for a file, or Document.from_units for a list"
            )
        elif self.language is not None:
            document = document.with_language(self.language)
        return document if document.is_blank else self.constraints.fit_units(document)

    def segment_batch(self, documents: Sequence[Document]) -> Iterator[Segmentation]:
        method_scores = iter(self._score_documents(list(filter(_has_gaps, documents))))
        for document in documents:
            scores = np.zeros(len(document.spans[1:]))
            if _has_gaps(document):
                scores = _validate_scores(next(method_scores), len(scores))
                scores = apply_heading_scores(document, scores)
            boundaries = [] if document.is_blank else self._decode_scores(document, scores)
            yield Segmentation(document, boundaries, scores)

    def _score_documents(self, documents: list[Document]) -> Iterable[ArrayLike]:
        count = self.constraints.count
        if documents and hasattr(self.method, "score_many"):
            scores: list[ArrayLike] = self.method.score_many(documents, [count] * len(documents))
            return scores
        return (self.method.score(document, count) for document in documents)

    def _decode_scores(self, document: Document, scores: Floats) -> list[int]:
        if self.scale != 1:
            estimated_count = int(np.count_nonzero(scores > 0)) + 1
            segment_count = min(estimated_count * self.scale, len(scores) + 1)
            scores = shift_threshold(scores, max(math.floor(segment_count + 0.5) - 1, 0))
        scores = penalize_block_splits(document, scores, self.constraints)
        return self.constraints.choose_boundaries(document, scores)


def _has_gaps(document: Document) -> bool:
    return len(document.spans) > 1 and not document.is_blank


def _validate_scores(values: ArrayLike, gap_count: int) -> Floats:
    scores = np.asarray(values, np.float64)
    if scores.shape != (gap_count,) or not np.isfinite(scores).all():
        raise ParameterError(f"method must return a finite score for each of the {gap_count} gaps")
    return scores
