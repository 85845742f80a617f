"""Titles, keywords and summaries for segments. docs/titles.md describes the methods."""

from collections.abc import Sequence
from itertools import islice

from subtopic.models.llm import LLM
from subtopic.titles.labels import Label, LabelRequest


def extract_labels(requests: Sequence[LabelRequest]) -> list[list[Label]]:
    """Return the extractive title and keywords of each segment of each request.

    A request's labels do not depend on the other requests.
    """
    # Importing these is left until the first title is read.
    from subtopic.titles.extraction import iter_suggestions
    from subtopic.titles.selection import select_titles

    all_suggestions, labels = iter_suggestions(requests), []
    for request in requests:
        suggestions = list(islice(all_suggestions, len(request.edges) - 1))
        titles = select_titles(request, [suggestion.titles for suggestion in suggestions])
        keywords = (suggestion.keywords for suggestion in suggestions)
        labels.append(list(map(Label, titles, keywords, strict=True)))
    return labels


def generate_labels(request: LabelRequest, llm: LLM | None = None) -> list[Label]:
    """Return the best labels available: from `llm`, or else extractive."""
    from subtopic.titles.llm_labels import request_labels

    (labels,) = extract_labels([request])
    return labels if llm is None else request_labels(request, labels, llm)
