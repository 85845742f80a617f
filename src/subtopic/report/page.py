"""The report: one document's topics at several levels of detail, its charts and its text."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from subtopic import metrics
from subtopic._utils.escaping import collapse_whitespace
from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.methods import resolve_method
from subtopic.models.llm import LLM
from subtopic.report import charts
from subtopic.report.axis import Axis
from subtopic.report.document_analysis import DocumentAnalysis
from subtopic.report.levels import Levels, get_level_name, segment_levels
from subtopic.report.marks import PALETTE, TILE_HEIGHT, Chart
from subtopic.report.passages import find_sections
from subtopic.report.rendering import render_template
from subtopic.report.strip import build_strip, build_topic_strip
from subtopic.segmentation.pipeline import Detail, resolve_detail
from subtopic.segmentation.results import Segment, Segmentation
from subtopic.text.language import get_stop_words


class MediaLink(NamedTuple):
    """A recording's URL, relative to the page, and whether it is a video."""

    url: str
    is_video: bool


class _ComparisonRow(NamedTuple):
    """One of the compared segmentations. The baseline has no metrics."""

    strip: Chart
    metrics: dict[str, float] | None


def write_report(
    document: Document,
    title: str,
    methods: Sequence[str] = ("fast",),
    *,
    count: int | None = None,
    detail: Detail = "normal",
    reference: list[int] | None = None,
    media: MediaLink | None = None,
    add_titles: Callable[[Segmentation], Segmentation] = lambda topics: topics,
    llm: LLM | None = None,
) -> str:
    """Return the page.

    Args:
        document: What to show.
        title: The page's heading.
        methods: The first one's topics are titled, and the others are compared with it.
        count: The number of topics at the normal level.
        detail: The initial level. A number that is not a named level's scale adds a level.
        reference: Boundaries to compare all the methods with.
        media: The recording, for a player.
        add_titles: Replaces the built-in titles. It may be slow, so it gets only the initial level.
        llm: A language model, to extract the decisions, actions and issues.
    """
    if document.is_blank:
        raise InputError("there is no text to show")
    if media and document.times is None:
        raise InputError("it has no times, so a player cannot jump to its topics")
    results = {
        name: segment_levels(document, resolve_method(name), count, detail)
        for name in dict.fromkeys(methods)
    }
    levels, initial_level = results[methods[0]], get_level_name(detail)
    levels[initial_level] = add_titles(levels[initial_level])
    analysis = DocumentAnalysis(levels[initial_level], llm)

    axis, topics = analysis.axis, {level: list(each) for level, each in levels.items()}
    topics_by_start = _index_topics_by_start(topics)
    comparisons = _compare_methods(axis, results, reference)
    strips = {level: build_topic_strip(axis, each) for level, each in levels.items()}
    compared_strips = [row.strip for rows in comparisons.values() for row in rows]
    return render_template(
        "report.html",
        title=title,
        document=document,
        analysis=analysis,
        detail=initial_level,
        custom_scale=resolve_detail(detail),
        topics=topics,
        strips=strips,
        comparisons=comparisons,
        max_tile_count=max(len(strip.tiles) for strip in [*strips.values(), *compared_strips]),
        method_count=len(results),
        lanes=_build_lanes(analysis, results),
        dotplot=charts.build_dotplot(axis, document, _get_boundaries(levels)),
        topics_by_start=topics_by_start,
        sections=find_sections(document, topics_by_start, analysis.items),
        media=media,
        data=_build_script_data(document, axis, topics),
    )


def _get_boundaries(levels: Levels) -> charts.BoundariesByLevel:
    return {level: topics.boundaries for level, topics in levels.items()}


def _build_lanes(analysis: DocumentAnalysis, results: dict[str, Levels]) -> list[Chart]:
    """Return each method's evidence, then the other charts with the first method's boundaries."""
    axis, lanes = analysis.axis, []
    for name, levels in results.items():
        chart = charts.build_evidence_chart(axis, levels["normal"], resolve_method(name))
        chart = replace(chart, name=f"Evidence: {name}")
        lanes.append(charts.add_boundary_lines(axis, chart, _get_boundaries(levels)))
    boundaries = _get_boundaries(next(iter(results.values())))
    other_charts = analysis.iter_charts("speakers", "items", "chains")
    return lanes + [charts.add_boundary_lines(axis, chart, boundaries) for chart in other_charts]


def _index_topics_by_start(
    topics: dict[str, list[Segment]],
) -> dict[int, list[tuple[str, int, Segment]]]:
    """For each unit that starts a topic, return the level, the number and the topic."""
    index = defaultdict(list)
    for level, segments in topics.items():
        for number, topic in enumerate(segments, 1):
            index[topic.units.start].append((level, number, topic))
    return index


def _compare_methods(
    axis: Axis, results: dict[str, Levels], reference: list[int] | None
) -> dict[str, list[_ComparisonRow]]:
    """At each level, score the methods against the reference or, without one, the first method."""
    if reference is None and len(results) == 1:
        return {}
    comparisons = {}
    for level in next(iter(results.values())):
        rows = [] if reference is None else [("reference", reference)]
        rows += [(name, levels[level].boundaries) for name, levels in results.items()]
        comparisons[level] = [
            _ComparisonRow(
                build_strip(axis, boundaries, name),
                _compute_metrics(rows[0][1], boundaries, len(axis.spans)) if index else None,
            )
            for index, (name, boundaries) in enumerate(rows)
        ]
    return comparisons


def _compute_metrics(baseline: list[int], boundaries: list[int], length: int) -> dict[str, float]:
    return {
        "pk": metrics.pk(baseline, boundaries, length),
        "windowdiff": metrics.windowdiff(baseline, boundaries, length),
        "boundary_similarity": metrics.boundary_similarity(baseline, boundaries, length),
        "boundary_f1": metrics.count_matches(baseline, boundaries, length).f1,
    }


def _build_script_data(
    document: Document, axis: Axis, topics: dict[str, list[Segment]]
) -> dict[str, Any]:
    """Return what the page's script needs and cannot read from its elements."""
    levels = {level: list(map(_describe_topic, segments)) for level, segments in topics.items()}
    return {
        "edges": (axis.edges / axis.edges[-1]).round(6).tolist(),
        "times": None if document.times is None else document.times.tolist(),
        "paragraphs": document.paragraphs.tolist(),
        "headings": {unit: [level, title] for unit, level, title in document.headings},
        "levels": levels,
        # Saved edits apply to any report of the same text with the same boundaries.
        "digests": {level: _hash_level(document, level, each) for level, each in topics.items()},
        "stopWords": sorted(get_stop_words(document.language)),
        "palette": PALETTE,
        "tileHeight": TILE_HEIGHT,
    }


def _describe_topic(topic: Segment) -> dict[str, Any]:
    title = collapse_whitespace(topic.title)
    fields = {"unit": topic.units.start, "title": title, "keywords": topic.keywords}
    return fields | ({"summary": topic.summary} if topic.summary else {})


def _hash_level(document: Document, level: str, topics: list[Segment]) -> str:
    identity = document.text, document.spans.tolist(), level, [topic.start for topic in topics]
    return hashlib.sha256(repr(identity).encode()).hexdigest()
