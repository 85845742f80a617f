"""The charts that apply to a document, for both the report and a figure."""

from collections.abc import Iterator
from functools import cached_property

from subtopic.meetings.extraction.pipeline import minutes
from subtopic.meetings.results import Item
from subtopic.models.llm import LLM
from subtopic.report import charts
from subtopic.report.axis import Axis
from subtopic.report.marks import Chart
from subtopic.segmentation.results import Segmentation
from subtopic.text.language import ENGLISH


class DocumentAnalysis:
    """The speakers, items and lexical chains of a document. Each is computed on first use."""

    def __init__(self, topics: Segmentation, llm: LLM | None = None) -> None:
        self._llm = llm
        self._topics = topics
        self._document = topics.document
        self.axis = Axis.from_document(topics.document)
        self.is_conversation = any(topics.document.speakers or ())
        self.is_english = topics.document.language == ENGLISH

    @cached_property
    def items(self) -> list[Item]:
        """The decisions, actions and issues, of a conversation in English or with an LLM."""
        if not (self.is_conversation and (self.is_english or self._llm)):
            return []
        return minutes(self._topics, llm=self._llm).items

    def iter_charts(self, *names: str) -> Iterator[Chart]:
        """Yield those of `speakers`, `items` and `chains` that are named and have any content."""
        if "speakers" in names and self.is_conversation:
            yield charts.build_speakers_chart(self.axis, self._document)
        if "items" in names and self.items:
            yield charts.build_items_chart(self.axis, self.items)
        if "chains" in names and self.is_english:
            yield from charts.build_chain_charts(self.axis, self._document)
