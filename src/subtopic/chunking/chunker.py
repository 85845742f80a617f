"""`chunk` and `chunk_many`: their options, and the steps from texts to chunks."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, repeat
from numbers import Real
from operator import itemgetter
from typing import Any, NamedTuple

from subtopic._utils.arrays import Floats
from subtopic._utils.batching import iter_batches
from subtopic.chunking.boundary_search import BoundarySearch, SizeLimits, run_searches
from subtopic.chunking.chunks import Chunks
from subtopic.chunking.context import CONTEXT_TEMPLATE, ContextLimit
from subtopic.chunking.cut_scores import score_cuts
from subtopic.chunking.long_units import subdivide_long_units
from subtopic.chunking.overlap import find_overlap_starts
from subtopic.chunking.string_structure import add_wiki_headings, parse_string
from subtopic.document import Document
from subtopic.exceptions import ParameterError
from subtopic.methods import Method, resolve_method
from subtopic.segmentation.constraints import Constraints
from subtopic.segmentation.pipeline import segment_many
from subtopic.segmentation.sizes import Size, SizeMeasurer, create_measurer, get_size_function
from subtopic.segmentation.structure import find_allowed_gaps

# Without `min_size`, a chunk below this fraction of `max_size` is penalized.
_MIN_CHUNK_RATIO = 0.2
# An estimated size within this factor of a limit is measured.
_ESTIMATE_MARGIN = 1.5
# A text of up to this many characters for each unit of `max_size` is measured with no estimate.
_CHARACTERS_PER_TOKEN = 4
# The size reserved for contexts is a multiple of this fraction of `max_size`, so that a small
# change to one title does not move every boundary.
_CONTEXT_RESERVE_STEP = 0.05
# Batches of this many characters share the cost of each NumPy call, and fit the CPU cache.
_BATCH_LENGTH = 64_000
_MAX_BATCH_COUNT = 256


def chunk(
    document: Document | str,
    max_size: float = 1000,
    *,
    size: Size = "chars",
    overlap: float = 0,
    min_size: float | None = None,
    markdown: bool | None = None,
    method: str | Method | None = None,
    count_context: bool = False,
    document_id: str = "",
) -> Chunks:
    """Split a text into chunks for retrieval, each about one topic. A text that fits is one chunk.

    Args:
        document: A string, or a `Document`.
        max_size: No chunk is larger, including its overlap.
        size: What the sizes count: `chars`, `words`, `seconds`, or a function of a text.
        overlap: A chunk repeats up to this much of the previous one, unless it starts a section.
        min_size: No chunk is smaller, unless the whole text is. By default a chunk is under a fifth
            of `max_size` only if it cannot be merged with a neighbour.
        markdown: Whether a string is Markdown. By default this is detected.
        method: A method of `segment`, whose boundaries are then favoured. It is slower, and helps
            where cue phrases mark the topics, as in conversation.
        count_context: Whether `max_size` limits a chunk's context, a newline and its text together.
        document_id: A stable name for the document, such as its path. Chunk ids depend on it.

    Raises:
        ParameterError: An option is invalid, or the limits cannot all hold.
    """
    chunker = Chunker(max_size, size, overlap, min_size, markdown, method, count_context)
    return chunker.chunk_documents([document], [document_id])[0]


def chunk_many(
    documents: Iterable[Document | str],
    max_size: float = 1000,
    *,
    document_ids: Iterable[str] | None = None,
    context: bool = False,
    **options: Any,  # noqa: ANN401
) -> Iterator[Chunks]:
    """Yield what `chunk` returns for each document, in order, in bounded memory.

    Short texts are faster this way, since a batch of them shares each array operation.

    Args:
        documents: Strings or `Document` objects.
        max_size: As for `chunk`.
        document_ids: The `document_id` of each document.
        context: Whether to compute topics in batches too. Set it if you read `topic` or `context`.
        options: The other options of `chunk`.
    """
    if isinstance(documents, str | Document):
        raise TypeError("documents must be an iterable of texts; use chunk for a single text")
    return Chunker(max_size, context=context, **options).chunk_many(documents, document_ids)


def iter_text_batches[T](
    items: Iterable[T], get_content: Callable[[T], object]
) -> Iterator[list[T]]:
    """Group `items`, each of which holds a string or a `Document`, for `chunk_documents`."""

    def get_length(item: T) -> int:
        content = get_content(item)
        text = content.text if isinstance(content, Document) else content
        return len(text) if isinstance(text, str) else 0

    return iter_batches(items, get_length, _BATCH_LENGTH, _MAX_BATCH_COUNT)


class _MeasuredDocument(NamedTuple):
    document: Document
    measurer: SizeMeasurer
    unit_sizes: Floats


@dataclass(frozen=True)
class Chunker:
    """The validated options of `chunk_many`, which describes them.

    Attributes:
        context_template: How `count_context` joins a context and a text before measuring them.
    """

    max_size: float = 1000
    size: Size = "chars"
    overlap: float = 0
    min_size: float | None = None
    markdown: bool | None = None
    method: str | Method | None = None
    count_context: bool = False
    context: bool = False
    context_template: str = CONTEXT_TEMPLATE

    def __post_init__(self) -> None:
        if self.max_size is None:
            raise ParameterError("max_size must be a number above 0, not None")
        Constraints(None, self.min_size, self.max_size, self.size)
        if get_size_function(self.size) is None and self.count_context:
            raise ParameterError(f"count_context needs a size of text, not size={self.size!r}")
        if not (isinstance(self.overlap, Real) and 0 <= self.overlap < self.max_size):
            raise ParameterError(
                f"overlap must be 0 or more and below max_size {self.max_size:g}, "
                f"not {self.overlap!r}"
            )
        if self.method is not None:
            resolve_method(self.method)

    @property
    def has_context(self) -> bool:
        """Whether the caller reads each chunk's topic and context."""
        return self.context or self.count_context

    def chunk_many(
        self, documents: Iterable[Document | str], document_ids: Iterable[str] | None = None
    ) -> Iterator[Chunks]:
        """Yield the chunks of each document, reading one batch at a time."""
        ids = repeat("") if document_ids is None else document_ids
        pairs = zip(documents, ids, strict=document_ids is not None)
        for batch in iter_text_batches(pairs, itemgetter(0)):
            yield from self.chunk_documents(*zip(*batch, strict=True))

    def chunk_documents(
        self, documents: Sequence[Document | str], document_ids: Sequence[str]
    ) -> list[Chunks]:
        """Return the chunks of each document of one batch."""
        parsed_documents = [self._parse_document(document) for document in documents]
        results = self._split_documents(parsed_documents)
        if self.has_context:
            topics = segment_many([chunks.document for chunks in results], self.method or "fast")
            results = [
                replace(chunks, precomputed_topics=document_topics)
                for chunks, document_topics in zip(results, list(topics), strict=True)
            ]
        if self.count_context:
            results = list(map(self._fit_contexts, parsed_documents, results, strict=True))
        return [
            replace(chunks, document_id=str(document_id)) if document_id != "" else chunks
            for chunks, document_id in zip(results, document_ids, strict=True)
        ]

    def _parse_document(self, document: Document | str) -> Document:
        if isinstance(document, str):
            document = parse_string(document, self.markdown)
        elif not isinstance(document, Document):
            raise TypeError(f"document must be a str or a Document, not {type(document).__name__}")
        return add_wiki_headings(document)

    def _split_documents(self, documents: list[Document]) -> list[Chunks]:
        results = {
            index: self._create_chunks(document, [])
            for index, document in enumerate(documents)
            if document.is_blank
        }
        # A size function may be slow, so the first pass estimates sizes and measures its result.
        for sampled in (True, False):
            pending = {i: document for i, document in enumerate(documents) if i not in results}
            if pending:
                results |= self._search_boundaries(pending, sampled)
        return [
            self._merge_blank_chunks(
                document, results[index] if index in results else self._split_exactly(document)
            )
            for index, document in enumerate(documents)
        ]

    def _search_boundaries(
        self, documents: dict[int, Document], sampled: bool
    ) -> dict[int, Chunks]:
        """Return the chunks, by the keys of `documents`, of those whose search succeeds."""
        results, oversized = {}, {}
        for index, document in documents.items():
            measurer = create_measurer(document, self.size, sampled=sampled)
            if self._fits_one_chunk(document, measurer, sampled):
                results[index] = self._create_chunks(document, [])
            else:
                oversized[index] = self._fit_units(document, measurer, sampled)

        limits = self._get_size_limits()
        cut_scores = self._score_cuts([measured.document for measured in oversized.values()])
        searches = [
            BoundarySearch(
                *measured, scores, find_allowed_gaps(*measured[:2], self.max_size), limits
            )
            for measured, scores in zip(oversized.values(), cut_scores, strict=True)
        ]
        run_searches(searches, limits)
        for (index, measured), search in zip(oversized.items(), searches, strict=True):
            if search.boundaries is not None and self._meets_min_size(measured, search.boundaries):
                results[index] = self._create_chunks(measured.document, search.boundaries)
        return results

    def _split_exactly(self, document: Document) -> Chunks:
        """Use the exact decoder of `segment`, which ignores coherence but needs no estimates."""
        measurer = create_measurer(document, self.size)
        document = self._fit_units(document, measurer, sampled=False).document
        constraints = Constraints(None, self.min_size, self.max_size, self.size)
        [scores] = self._score_cuts([document])
        return self._create_chunks(document, constraints.choose_boundaries(document, scores))

    def _merge_blank_chunks(self, document: Document, chunks: Chunks) -> Chunks:
        """If a chunk consists of blank units, split `document` again without its blank units."""
        text, spans = document.text, chunks.document.spans
        starts = [spans.item(unit, 0) for unit in chunks.boundaries]
        if not starts or all(text[a:b].strip() for a, b in pairwise([0, *starts, len(text)])):
            return chunks
        has_text = [bool(text[start:end].strip()) for start, end in document.spans.tolist()]
        return self._split_documents([document.subdivide_units(document.spans[has_text])])[0]

    def _fit_contexts(self, document: Document, chunks: Chunks) -> Chunks:
        """Reserve space for the largest context. A context that still does not fit is shortened."""
        measure_text = get_size_function(self.size)
        assert measure_text is not None
        limit = ContextLimit(measure_text, self.max_size, self.context_template)
        contexts = [(chunk.context, chunk.text) for chunk in chunks]
        if any(limit.measure_chunk(*pair) > self.max_size for pair in contexts):
            largest_size = max(limit.measure_chunk(context, "") for context, _ in contexts)
            step = _CONTEXT_RESERVE_STEP * self.max_size
            max_reserve = (self.max_size - max(self.overlap, self.min_size or 0)) / 2
            reserve = min(math.ceil(largest_size / step) * step, max_reserve)
            reserve = max(reserve, limit.measure_chunk("", ""))
            [smaller] = replace(self, max_size=self.max_size - reserve)._split_documents([document])
            chunks = replace(smaller, precomputed_topics=chunks.topics)
        return replace(chunks, context_limit=limit)

    def _get_size_limits(self) -> SizeLimits:
        size_without_overlap = self.max_size - self.overlap
        default_min_size = min(_MIN_CHUNK_RATIO * self.max_size, size_without_overlap / 2)
        target_size = max(size_without_overlap, self.min_size or 0)
        return SizeLimits(self.min_size or default_min_size, target_size, self.max_size)

    def _fits_one_chunk(self, document: Document, measurer: SizeMeasurer, sampled: bool) -> bool:
        may_fit = (
            not sampled
            or len(document.text) <= self.max_size * _CHARACTERS_PER_TOKEN
            or measurer.measure_units().sum() <= self.max_size * _ESTIMATE_MARGIN
        )
        return bool(may_fit and measurer.measure_range(0, len(document.spans)) <= self.max_size)

    def _fit_units(
        self, document: Document, measurer: SizeMeasurer, sampled: bool
    ) -> _MeasuredDocument:
        sizes = measurer.measure_units()
        max_unit_size = max(self.max_size - self.overlap, self.max_size / 2)
        subdivided = subdivide_long_units(
            document, measurer, sizes * _ESTIMATE_MARGIN, max_unit_size, self.max_size
        )
        if subdivided is document:
            return _MeasuredDocument(document, measurer, sizes)
        measurer = create_measurer(subdivided, self.size, sampled=sampled)
        return _MeasuredDocument(subdivided, measurer, measurer.measure_units())

    def _score_cuts(self, documents: list[Document]) -> list[Floats]:
        if self.method is None:
            return [score_cuts(document, []) for document in documents]
        return [
            score_cuts(topics.document, topics.boundaries)
            for topics in segment_many(documents, self.method)
        ]

    def _meets_min_size(self, measured: _MeasuredDocument, boundaries: list[int]) -> bool:
        return not self.min_size or all(
            measured.measurer.measure_range(first, stop) >= self.min_size
            for first, stop in pairwise([0, *boundaries, len(measured.document.spans)])
        )

    def _create_chunks(self, document: Document, boundaries: list[int]) -> Chunks:
        overlap_starts = None
        if self.overlap and boundaries:
            overlap_starts = find_overlap_starts(
                document, boundaries, self.size, self.overlap, self.max_size
            )
        return Chunks(document, boundaries, overlap_starts, self.method or "fast")
