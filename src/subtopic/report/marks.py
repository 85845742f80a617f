"""The marks of a chart. `x` runs from 0 to the axis's `WIDTH`, and `y` down from the top."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from unicodedata import east_asian_width

import numpy as np
from numpy.typing import ArrayLike

# Each has enough contrast on both themes. Colour is never the only encoding.
PALETTE = ("#3d7fe0", "#e07b2e", "#1b9e85", "#b060d0", "#c29a0e", "#dc5577")
FOREGROUND = "currentColor"
# The height of one named row of a chart.
ROW_HEIGHT = 17
TILE_HEIGHT = 20


class AxisLabel(NamedTuple):
    """A y-axis label. Its `amount` is kept if its text is truncated."""

    y: float
    text: str
    amount: str = ""


class PathMark(NamedTuple):
    """An SVG path. With a `level`, a page shows it only at that level."""

    style: Literal["area", "bar", "line", "faint", "rule", "outline", "thread"]
    path: str
    colour: str = FOREGROUND
    level: str = ""


class TileTitle(NamedTuple):
    """The title of a tile, which is truncated to `max_width`."""

    text: str
    x: float
    max_width: float
    y: float
    is_right_aligned: bool = False


class Tile(NamedTuple):
    """A segment at the bottom of a chart, and the unit that it starts at."""

    x: float
    width: float
    unit: int
    title: TileTitle | None = None


class Marker(NamedTuple):
    """A symbol that links to the element with the id `target`."""

    x: float
    y: float
    symbol: str
    title: str
    target: str


@dataclass(frozen=True)
class Chart:
    """Marks along the axis.

    Attributes:
        name: Its heading.
        description: How to read it.
        height: In the units of `WIDTH`, which on a page are pixels.
        image_url: A background image.
    """

    name: str
    description: str
    height: int
    labels: list[AxisLabel] = field(default_factory=list)
    shapes: list[PathMark] = field(default_factory=list)
    tiles: list[Tile] = field(default_factory=list)
    markers: list[Marker] = field(default_factory=list)
    image_url: str = ""


def measure_text_width(text: str) -> int:
    """Return the approximate width of `text`, in Latin measure_text_width."""
    return sum(1 + (east_asian_width(character) in "WF") for character in text)


def format_polyline(x: ArrayLike, y: ArrayLike) -> str:
    """Return the path through these points."""
    return "M" + _format_commands("{:g} {:g} ", x, y)


def format_rectangles(left: ArrayLike, right: ArrayLike, top: ArrayLike, bottom: ArrayLike) -> str:
    """Return the path around each of these rectangles."""
    return _format_commands("M{0:g} {2:g}H{1:g}V{3:g}H{0:g}z", left, right, top, bottom)


def format_vertical_lines(x: ArrayLike, top: float, bottom: float) -> str:
    """Return the path of a vertical line at each `x`."""
    return _format_commands("M{:g} {:g}V{:g}", x, top, bottom)


def _format_commands(command: str, *columns: ArrayLike) -> str:
    rows = np.column_stack(np.broadcast_arrays(*columns)).round(3).tolist()
    return "".join(command.format(*row) for row in rows)
