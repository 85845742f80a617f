"""Convert the cells of an HTML, Word or Docling table to rows of text with aligned columns."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from subtopic.exceptions import InputTooLargeError
from subtopic.readers.documents.elements import Element

# HTML's own limit on `colspan`.
MAX_COLUMN_COUNT = 1_000

_MAX_HEADER_ROW_COUNT = 4
_MAX_DATA_CELL_LENGTH = 1_000
_PREFIX = re.compile(r"(?:[A-Z]{0,2}\$|[€£¥₹])\(?")
_SUFFIX = re.compile(r"\)?%?\)?")
_AMOUNT = re.compile(r"(?!(?:19|20)\d\d\b)[-−(+$€£¥₹ ]*\d[\d,. ]*[)%]*")
_LIST_MARKER = re.compile(r"[•◦▪●·–*-]|\(?\w{1,3}[.)]")


class Cell(NamedTuple):
    """A cell's content, and the zero-based grid columns that it spans."""

    elements: Sequence[Element]
    columns: range


class _TextCell(NamedTuple):
    text: str
    start: int
    stop: int


def convert_table(rows: Sequence[Sequence[Cell]], header_row_count: int | None) -> list[Element]:
    """Return one table element, or the cells' own elements if the table only positions content.

    Args:
        rows: The cells that start in each row, from left to right.
        header_row_count: The number of header rows, or None to infer it.
    """
    cells = [cell for row in rows for cell in row if cell.elements]
    is_single_column = (
        all(len(row) < 2 for row in rows) and len({cell.columns.start for cell in cells}) < 2
    )
    if is_single_column or (not header_row_count and _is_page_layout(cells)):
        return [element for cell in cells for element in cell.elements]

    text_rows = [[_flatten_cell(cell) for cell in row if cell.elements] for row in rows]
    if header_row_count:
        header_row_count = sum(map(bool, text_rows[:header_row_count]))
    grid = _align_columns(_merge_affixes([row for row in text_rows if row]))
    if not grid or len(grid[0]) == 1:
        return [element for cell in cells for element in cell.elements]
    if len(grid) == 1 and len(grid[0]) == 2 and _LIST_MARKER.fullmatch(grid[0][0]):
        return [Element(" ".join(grid[0]), list_id="table")]
    if header_row_count is None:
        header_row_count = _infer_header_row_count(grid)
    text = "\n".join(f"| {' | '.join(row)} |" for row in grid)
    return [Element(text, "table", header_row_count=header_row_count % len(grid))]


def _is_page_layout(cells: Sequence[Cell]) -> bool:
    """Return whether a cell holds a table, a listing, a section, or much of a long text."""
    lengths = [sum(len(element.text) for element in cell.elements) for cell in cells]
    max_length = max(_MAX_DATA_CELL_LENGTH, sum(lengths) / 3)
    for (elements, _), length in zip(cells, lengths, strict=True):
        if any(x.kind == "table" or (x.kind == "code" and "\n" in x.text) for x in elements):
            return True
        has_heading = any(element.kind == "heading" for element in elements)
        if len(elements) > 1 and (has_heading or length > max_length):
            return True
    return False


def _flatten_cell(cell: Cell) -> _TextCell:
    words = (word for element in cell.elements for word in element.full_text.split())
    text = " ".join(r"\|" if word == "|" else word for word in words)
    return _TextCell(text, cell.columns.start, cell.columns.stop)


def _merge_affixes(rows: list[list[_TextCell]]) -> list[list[_TextCell]]:
    """Join an amount with the `$`, `)` or `%` that financial statements put in adjacent cells."""
    content_columns = {
        cell.start
        for row in rows
        for cell in row
        if cell.stop == cell.start + 1
        and not (_PREFIX.fullmatch(cell.text) or _SUFFIX.fullmatch(cell.text))
    }
    merged_rows = []
    for first, *others in rows:
        merged = [first]
        for cell in others:
            previous = merged[-1]
            if previous.stop == cell.start and (
                (previous.start not in content_columns and _PREFIX.fullmatch(previous.text))
                or (cell.start not in content_columns and _SUFFIX.fullmatch(cell.text))
            ):
                merged[-1] = _TextCell(previous.text + cell.text, previous.start, cell.stop)
            else:
                merged.append(cell)
        merged_rows.append(merged)
    return merged_rows


def _align_columns(rows: list[list[_TextCell]]) -> list[list[str]]:
    """Keep the fewest grid columns that intersect every cell, which removes spacer columns."""
    columns: list[int] = []
    for stop, start in sorted({(cell.stop, cell.start) for row in rows for cell in row}):
        if not columns or columns[-1] < start:
            columns.append(stop - 1)
    if len(columns) > MAX_COLUMN_COUNT:
        raise InputTooLargeError(
            f"a table has {len(columns)} columns, and the limit is {MAX_COLUMN_COUNT}"
        )
    grid = [[""] * len(columns) for _ in rows]
    for texts, row in zip(grid, rows, strict=True):
        for cell in row:
            index = bisect_left(columns, cell.start)
            texts[index] = f"{texts[index]} {cell.text}".lstrip()
    return grid


def _infer_header_row_count(grid: list[list[str]]) -> int:
    """Count the rows until every data column has a label, stopping at the first row of data."""
    count = 0
    for index, (label, *values) in enumerate(grid[:_MAX_HEADER_ROW_COUNT]):
        if label and any(map(_AMOUNT.fullmatch, values)):
            break
        if any(values):
            if label.endswith(":"):
                break
            count = index + 1
        if all(values):
            break
    return count
