"""The charts of a document. A page, a notebook and a figure all show these same ones."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from subtopic._utils.arrays import Floats, Ints
from subtopic.document import Document
from subtopic.lexicon.lexical_chains import LexicalChains
from subtopic.meetings.kinds import KINDS
from subtopic.meetings.results import Item
from subtopic.methods import Chains, Method, TextTiling
from subtopic.report.axis import WIDTH, Axis
from subtopic.report.marks import (
    PALETTE,
    ROW_HEIGHT,
    AxisLabel,
    Chart,
    Marker,
    PathMark,
    format_polyline,
    format_rectangles,
    format_vertical_lines,
)
from subtopic.report.similarity_image import render_similarity_image
from subtopic.segmentation.results import Segmentation

# The boundaries at each level of detail. Those under "" are always shown.
type BoundariesByLevel = Mapping[str, Sequence[int]]

_BLUE, _ORANGE, _GREEN, _PURPLE = PALETTE[:4]
_CURVE_HEIGHT = 72
_MAX_POINT_COUNT = 4000
_MAX_SPEAKER_ROWS = 8
_MAX_CHAIN_ROWS = 10
_FADE_LENGTH_DIVISOR = 25
_CHAIN_REGION_COUNT = 5
_MARKER_SIZE = 13
_MAX_MARKER_LANES = 4


def build_evidence_chart(axis: Axis, topics: Segmentation, method: Method | None = None) -> Chart:
    """Draw the score of each gap or, for TextTiling, Hearst's similarity curves."""
    gaps = axis.edges[1:-1]
    if isinstance(method, TextTiling):
        curves = method.curves(topics.document)
        top = curves.raw.max(initial=0) or 1
        shapes = [
            PathMark("faint", _format_curve(gaps, curves.raw / top)),
            PathMark("line", _format_curve(gaps, curves.smoothed / top), _BLUE),
        ]
        description = (
            "Similarity across each gap, raw (thin) and smoothed (thick). Boundaries lie in valleys"
        )
        return Chart(
            "Evidence", description, _CURVE_HEIGHT, _create_scale_labels(f"{top:.2f}", "0"), shapes
        )

    # The few suppressed gaps score far below the others, and would flatten the curve.
    top, bottom = topics.scores.max(initial=0), min(np.percentile([0, *topics.scores], 3), 0)
    span = top - bottom or 1
    heights, zero = (topics.scores.clip(bottom) - bottom) / span, -bottom / span
    shapes = [
        PathMark("area", _format_area(gaps, heights), _BLUE),
        PathMark("line", _format_curve(gaps, heights), _BLUE),
        PathMark("faint", format_polyline([0, WIDTH], _scale_to_y(zero))),
    ]
    description = "The score of each gap. Dashed lines mark the boundaries"
    return Chart(
        "Evidence",
        description,
        _CURVE_HEIGHT,
        [AxisLabel(float(_scale_to_y(zero)), "threshold")],
        shapes,
    )


def build_speakers_chart(axis: Axis, document: Document) -> Chart:
    """Draw who speaks when, in order of how much they say."""
    names = document.speakers or ()
    character_counts: Counter[str] = Counter()
    for name, (start, end) in zip(names, document.spans.tolist(), strict=True):
        if name:
            character_counts[name] += end - start
    rows = {name: {name} for name, _ in character_counts.most_common()}
    if len(rows) > _MAX_SPEAKER_ROWS:
        others = {rows.popitem()[0] for _ in range(len(rows) - _MAX_SPEAKER_ROWS + 1)}
        rows[f"{len(others):,} others"] = others

    labels, shapes = [], []
    for row, (name, members) in enumerate(rows.items()):
        left, right = _merge_spans(axis.spans[[name in members for name in names]])
        fraction = sum(character_counts[member] for member in members) / max(
            character_counts.total(), 1
        )
        labels.append(AxisLabel(ROW_HEIGHT * (row + 0.5), name, f"{fraction:.0%}"))
        shapes.append(
            PathMark(
                "bar",
                format_rectangles(
                    left, right, ROW_HEIGHT * row + 3, ROW_HEIGHT * row + ROW_HEIGHT - 3
                ),
                _GREEN,
            )
        )
    description = "Who speaks when, and their proportion of the text"
    return Chart("Speakers", description, ROW_HEIGHT * len(rows), labels, shapes)


def build_items_chart(axis: Axis, items: Sequence[Item]) -> Chart:
    """Mark where each decision, action and issue is stated. Close markers are stacked."""
    labels, markers, centres, top = [], [], axis.centres, 0
    for kind in KINDS:
        row_items = sorted((item for item in items if item.kind == kind), key=lambda i: i.units[0])
        last_xs = [-np.inf]
        for item in row_items:
            x = centres[item.units[0]]
            lane = next((i for i, last_x in enumerate(last_xs) if x - last_x >= _MARKER_SIZE), None)
            if lane is None and len(last_xs) < _MAX_MARKER_LANES:
                last_xs.append(-np.inf)
            lane = int(np.argmin(last_xs)) if lane is None else lane
            last_xs[lane], y = x, top + ROW_HEIGHT / 2 + lane * _MARKER_SIZE
            title = f"{kind.capitalize()}: {item.text}"
            markers.append(Marker(x, y, kind, title, f"u{item.units[0]}"))
        labels.append(
            AxisLabel(top + ROW_HEIGHT / 2, f"{kind.capitalize()}s", f"{len(row_items):,}")
        )
        top += ROW_HEIGHT + (len(last_xs) - 1) * _MARKER_SIZE
    markers.sort(key=lambda marker: marker.x)
    return Chart("Decisions, actions and issues", "", top, labels, markers=markers)


def build_chain_charts(axis: Axis, document: Document) -> list[Chart]:
    """Draw the strongest chains, and then the count of all active chains."""
    # In a long text, chains that fade after ten units would be too short to see.
    fade = max(Chains().fade, len(document.spans) // _FADE_LENGTH_DIVISOR)
    lexical_chains, centres = Chains(fade).chains(document), axis.centres
    rows = _select_chains(lexical_chains)
    if not rows:
        return []

    labels, shapes = [], []
    for row, (concept, runs) in enumerate(rows.items()):
        top, bottom = ROW_HEIGHT * row + 3, ROW_HEIGHT * row + ROW_HEIGHT - 3
        left, right = axis.edges[[(units[0], units[-1] + 1) for units in runs]].T
        labels.append(AxisLabel(ROW_HEIGHT * (row + 0.5), concept))
        shapes += [
            PathMark("area", format_rectangles(left, right, top, bottom), _PURPLE),
            PathMark(
                "line",
                format_vertical_lines(centres[np.unique(np.concat(runs))], top, bottom),
                _PURPLE,
            ),
        ]
    description = "The strongest runs of related nouns, with a stroke at each use"
    bars = Chart("Lexical chains", description, ROW_HEIGHT * len(rows), labels, shapes)

    active, gaps, height = lexical_chains.counts()[2], axis.edges[1:-1], _CURVE_HEIGHT * 2 // 3
    shapes = [
        PathMark("area", _format_area(gaps, active / active.max(), height), _PURPLE),
        PathMark("line", _format_curve(gaps, active / active.max(), height), _PURPLE),
    ]
    description = "How many chains cross each gap. Few do where the topic changes"
    labels = _create_scale_labels(f"{active.max():.0f}", "0", height)
    return [bars, Chart("Active chains", description, height, labels, shapes)]


def build_dotplot(axis: Axis, document: Document, levels: BoundariesByLevel) -> Chart:
    """Draw the similarity of every part to every other, with a square for each segment."""
    shapes = []
    for level, boundaries in levels.items():
        edges = axis.edges[[0, *boundaries, -1]]
        shapes.append(
            PathMark("outline", format_rectangles(*[edges[:-1], edges[1:]] * 2), level=level)
        )
    description = "Each part against every other. Squares are topics"
    image_url = render_similarity_image(axis, document, _BLUE)
    return Chart("Similarity", description, WIDTH, shapes=shapes, image_url=image_url)


def add_boundary_lines(axis: Axis, chart: Chart, levels: BoundariesByLevel) -> Chart:
    """Return `chart` with a dashed line at each boundary."""
    rules = [
        PathMark(
            "rule",
            format_vertical_lines(axis.edges[list(boundaries)], 0, chart.height),
            level=level,
        )
        for level, boundaries in levels.items()
    ]
    return replace(chart, shapes=rules + chart.shapes)


def _merge_spans(spans: Floats) -> tuple[Floats, Floats]:
    """Return the starts and the ends of the runs of spans that touch or overlap."""
    starts, ends = np.sort(spans, axis=0).T
    is_apart = starts[1:] > ends[:-1]
    return starts[np.append(True, is_apart)], ends[np.append(is_apart, True)]


def _select_chains(lexical_chains: LexicalChains) -> dict[str, list[list[int]]]:
    """Return, for a few concepts, the units of each chain in which that concept leads.

    Chains are selected round-robin from equal regions of the text, largest first, so that one
    dense passage does not fill every row.
    """
    runs, candidates, ranks = defaultdict(list), [], Counter[int]()
    for index in (-lexical_chains.sizes).argsort(kind="stable").tolist():
        if lexical_chains.lasts[index] > lexical_chains.firsts[index]:
            concepts, units = lexical_chains[index]
            concept, middle = Counter(concepts).most_common(1)[0][0], units[len(units) // 2]
            if concept not in runs:
                region = middle * _CHAIN_REGION_COUNT // lexical_chains.length
                ranks[region] += 1
                candidates.append((ranks[region], -len(units), middle, concept))
            runs[concept].append(units)
    selected = sorted(candidate[2:] for candidate in sorted(candidates)[:_MAX_CHAIN_ROWS])
    return {concept: runs[concept] for _, concept in selected}


def _scale_to_y(fraction: Floats | float, height: int = _CURVE_HEIGHT) -> Floats:
    return np.round(height - 1 - np.multiply(fraction, height - 4), 1)


def _create_scale_labels(top: str, bottom: str, height: int = _CURVE_HEIGHT) -> list[AxisLabel]:
    return [AxisLabel(ROW_HEIGHT / 3, top), AxisLabel(height - ROW_HEIGHT / 3, bottom)]


def _format_curve(x: Floats, fractions: Floats, height: int = _CURVE_HEIGHT) -> str:
    kept = _find_extrema(fractions)
    return format_polyline(x[kept], _scale_to_y(fractions[kept], height)) if len(x) else ""


def _format_area(x: Floats, fractions: Floats, height: int = _CURVE_HEIGHT) -> str:
    return f"{_format_curve(x, fractions, height)}V{height}H{x[0]:g}z" if len(x) else ""


def _find_extrema(values: Floats) -> Ints:
    """Return the indexes of the minimum and maximum of each bin, to downsample a curve."""
    bin_size = -(-len(values) * 2 // _MAX_POINT_COUNT) or 1
    rows = np.pad(values, (0, -len(values) % bin_size), "edge").reshape(-1, bin_size)
    starts = np.arange(len(rows)) * bin_size
    return np.union1d(starts + rows.argmin(axis=1), starts + rows.argmax(axis=1))
