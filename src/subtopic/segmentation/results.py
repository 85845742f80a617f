"""The result of every method: boundaries, and the segments between them."""

# Without this, `inspect.signature` fails on types that only the type checker imports.
from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Literal, Self, overload

from subtopic._utils.arrays import Floats
from subtopic._utils.lazy_sequence import LazySequence
from subtopic.document import Document
from subtopic.exceptions import ParameterError
from subtopic.titles import extract_labels
from subtopic.titles.labels import Label, LabelRequest

if TYPE_CHECKING:
    from subtopic.methods import Method
    from subtopic.report.figure import Figure


@dataclass(frozen=True)
class Segment:
    """One topic.

    Attributes:
        text: Exactly `document.text[start:end]`.
        start: The offset of its first character.
        end: The offset just after its last character.
        units: The indexes of its units.
        speakers: Who speaks in it, in order of first appearance.
        start_time: Seconds from the start of the recording, if the source has times.
        end_time: When the last speech in it ends.
    """

    text: str
    start: int
    end: int
    units: range
    speakers: list[str] = field(hash=False)
    start_time: float | None
    end_time: float | None
    _segmentation: Segmentation = field(repr=False, compare=False)
    _index: int = field(repr=False, compare=False)

    @property
    def title(self) -> str:
        """A few words that say what it is about."""
        return self._segmentation.labels[self._index].title

    @property
    def keywords(self) -> list[str]:
        """The words and phrases that set it apart from the other segments, best first."""
        return list(self._segmentation.labels[self._index].keywords)

    @property
    def summary(self) -> str | None:
        """A one-sentence summary, or `None` unless a language model wrote one."""
        return self._segmentation.labels[self._index].summary

    @property
    def page_start(self) -> int | None:
        """The page, from 1, of its first character, or `None` if the source has no pages."""
        return self._segmentation.document.get_page(self.start)

    @property
    def page_end(self) -> int | None:
        """The page of its last character."""
        return self._segmentation.document.get_page(max(self.start, self.end - 1))

    @property
    def children(self) -> list[Segment]:
        """Its subtopics, if it comes from `subtopic.outline` and has two or more."""
        finer = self._segmentation.subtopics
        if finer is None:
            return []
        first = bisect_left(finer.boundaries, self.units.start + 1)
        last = bisect_left(finer.boundaries, self.units.stop)
        return finer[first : last + 1] if first < last else []

    def to_dict(self) -> dict[str, Any]:
        """Return the fields that `subtopic split --format json` prints."""
        names = ("title", "keywords", "speakers", "start_time", "end_time", "start", "end", "text")
        fields = {name: getattr(self, name) for name in names}
        if self.page_start is not None:
            fields |= {"page_start": self.page_start, "page_end": self.page_end}
        if self.summary is not None:
            fields["summary"] = self.summary
        if self._segmentation.subtopics is not None:
            fields["children"] = [child.to_dict() | {"children": []} for child in self.children]
        return fields


type Titler = Callable[[Segment], str]
type BatchTitler = Callable[[list[Segment]], Sequence[str]]


def extract_default_labels(
    topics: Segmentation, parents: Segmentation | None = None
) -> list[Label]:
    """Return the extractive labels of `topics`, which may be the subtopics of `parents`."""
    return extract_labels([create_label_request(topics, parents)])[0]


def create_label_request(topics: Segmentation, parents: Segmentation | None = None) -> LabelRequest:
    """Describe `topics`, which may be the subtopics of `parents`, to the `titles` package."""
    if parents is None:
        return LabelRequest(topics.document, topics.boundaries)
    titles = [label.title for label in parents.labels]
    return LabelRequest(topics.document, topics.boundaries, parents.boundaries, titles)


@dataclass(frozen=True, eq=False, repr=False)
class Segmentation(LazySequence[Segment]):
    """A document's segments, in order.

    Attributes:
        document: The document, with any unit that was over `max_size` divided.
        boundaries: The indexes of the units that start a later segment.
        scores: The evidence for a boundary. `scores[i]` is for the gap after unit `i`.
        subtopics: In an outline, the finer segments, which keep all of these boundaries.
    """

    document: Document
    boundaries: list[int]
    scores: Floats
    _label: Callable[[Segmentation], list[Label]] = extract_default_labels
    subtopics: Segmentation | None = None

    @cached_property
    def labels(self) -> list[Label]:
        """The title, keywords and summary of each segment, computed together on first use."""
        return self._label(self)

    @overload
    def retitled(self, titler: Titler, *, batched: Literal[False] = False) -> Self: ...
    @overload
    def retitled(self, titler: BatchTitler, *, batched: Literal[True]) -> Self: ...
    def retitled(self, titler: Any, *, batched: bool = False) -> Self:
        """Return the same segments, titled by `titler` when a title is first read.

        Args:
            titler: A function from a segment to its title. It may read the segment's current title
                and keywords. If it returns an empty string, the current title stays.
            batched: Call `titler` once, with the list of segments, for a list of titles.
                Subtopics are a second batch.
        """
        batch_titler: Any = titler if batched else partial(map, titler)
        subtopics = self.subtopics and self.subtopics.retitled(batch_titler, batched=True)
        return replace(self, _label=partial(_apply_titler, self, batch_titler), subtopics=subtopics)

    def with_labels(self, labels: Sequence[Label]) -> Self:
        """Return the same segments with `labels`, one for each."""
        if len(labels) != len(self):
            raise ParameterError(f"labels has {len(labels)} items, expected {len(self)}")
        return replace(self, _label=partial(_get_fixed_labels, tuple(labels)))

    def with_subtopics(self, boundaries: list[int]) -> Self:
        """Return an outline whose subtopics have `boundaries`, a superset of these."""
        labeler = partial(extract_default_labels, parents=self)
        subtopics = replace(self, boundaries=boundaries, _label=labeler, subtopics=None)
        return replace(self, subtopics=subtopics)

    def get_unit_range(self, index: int) -> range:
        """Return the indexes of a segment's units, without making the segment."""
        is_last = index == len(self.boundaries)
        stop = len(self.document.spans) if is_last else self.boundaries[index]
        return range(self.boundaries[index - 1] if index else 0, stop)

    def plot(self, *charts: str, method: str | Method | None = None) -> Figure:
        """Return the report's charts as a figure, whose `savefig` writes SVG, PDF or PNG.

        Args:
            charts: Any of `topics`, `evidence`, `speakers`, `items`, `chains` and `dotplot`, from
                the top down. By default, all but the last that suit the document.
            method: If TextTiling found these topics, name it here to see its two curves.
        """
        from subtopic.report.figure import create_figure

        return create_figure(self, charts, method)

    def _repr_html_(self) -> str:
        from subtopic.report.notebook_display import render_notebook_html

        return render_notebook_html(self)

    def __len__(self) -> int:
        return 0 if self.document.is_blank else len(self.boundaries) + 1

    def __repr__(self) -> str:
        return f"<Segmentation: {len(self)} segments of {len(self.document.spans)} units>"

    def _get_item(self, index: int) -> Segment:
        document = self.document
        units = self.get_unit_range(index)
        first, stop = units.start, units.stop
        start, end = int(document.spans[first, 0]), int(document.spans[stop - 1, 1])
        names = dict.fromkeys((document.speakers or ())[first:stop])
        times = None if document.times is None else document.times[first:stop]
        return Segment(
            text=document.text[start:end],
            start=start,
            end=end,
            units=units,
            speakers=[name for name in names if name is not None],
            start_time=None if times is None else float(times.min()),
            end_time=None if times is None else float(times.max()),
            _segmentation=self,
            _index=index,
        )


def _get_fixed_labels(labels: Sequence[Label], _: Segmentation) -> list[Label]:
    return list(labels)


def _apply_titler(original: Segmentation, titler: BatchTitler, _: Segmentation) -> list[Label]:
    result = titler(list(original))
    if isinstance(result, str) or not isinstance(result, Iterable):
        raise TypeError(f"a batched titler must return a list, not {type(result).__name__}")
    titles = list(result)
    if len(titles) != len(original):
        raise ParameterError(f"titler returned {len(titles)} titles for {len(original)} segments")
    labels = []
    for title, label in zip(titles, original.labels, strict=True):
        if not isinstance(title, str):
            raise TypeError(f"titler must return a str, not {type(title).__name__}")
        labels.append(label._replace(title=" ".join(title.split()) or label.title))
    return labels
