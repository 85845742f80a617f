"""The strip of segments. A tile is often too narrow for its title, so titles are in rows above."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from subtopic.report.axis import WIDTH, Axis
from subtopic.report.marks import TILE_HEIGHT, Chart, Tile, TileTitle, measure_text_width
from subtopic.segmentation.results import Segmentation

_TITLE_ROW_HEIGHT = 20
_MAX_TITLE_ROWS = 6
# In pixels, with a margin for wide fonts.
_LETTER_WIDTH = 7


def build_strip(axis: Axis, boundaries: Sequence[int], name: str) -> Chart:
    """Draw segments with their numbers."""
    firsts = [0, *boundaries]
    spans = pairwise(axis.edges[[*firsts, -1]].tolist())
    tiles = [
        Tile(left, right - left, first) for first, (left, right) in zip(firsts, spans, strict=True)
    ]
    return Chart(name, "", TILE_HEIGHT, tiles=tiles)


def build_topic_strip(axis: Axis, topics: Segmentation) -> Chart:
    """Draw topics with their titles, in the fewest rows in which they fit."""
    untitled = build_strip(axis, topics.boundaries, "Topics")
    texts = [label.title for label in topics.labels]
    for row_count in range(1, min(_MAX_TITLE_ROWS, len(texts)) + 1):
        rows = [
            _lay_out_titles(
                untitled.tiles[i::row_count], texts[i::row_count], i * _TITLE_ROW_HEIGHT
            )
            for i in range(row_count)
        ]
        titles = [rows[i % row_count][i // row_count] for i in range(len(texts))]
        if all(title.max_width >= _measure_title(title.text) for title in titles):
            break
    tiles = [tile._replace(title=title) for tile, title in zip(untitled.tiles, titles, strict=True)]
    return replace(untitled, height=row_count * _TITLE_ROW_HEIGHT + TILE_HEIGHT, tiles=tiles)


def _lay_out_titles(tiles: Sequence[Tile], texts: Sequence[str], y: int) -> list[TileTitle]:
    """Extend each title to the next in its row. The last is right-aligned if that widens it."""
    edges = [*(tile.x for tile in tiles), WIDTH]
    last, earliest = tiles[-1], edges[-3] + _measure_title(texts[-2]) if len(tiles) > 1 else 0
    end = last.x + last.width
    is_right_aligned = WIDTH - last.x < min(_measure_title(texts[-1]), end - earliest)
    if is_right_aligned:
        # It shares the free width with the title before it, for pages narrower than `WIDTH`.
        edges[-2:] = max(earliest, (earliest + end - _measure_title(texts[-1])) / 2), end
    *others, final = (
        TileTitle(text, left, right - left, y)
        for text, (left, right) in zip(texts, pairwise(edges), strict=True)
    )
    return [*others, final._replace(is_right_aligned=is_right_aligned)]


def _measure_title(text: str) -> int:
    return _LETTER_WIDTH * measure_text_width(f"00 {text}")
