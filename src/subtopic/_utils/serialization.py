"""Serialize rows as CSV or JSON, and seconds as a timestamp."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from subtopic._utils.escaping import collapse_whitespace, escape_controls

# A spreadsheet evaluates a cell that starts with one of these as a formula.
_FORMULA_PREFIXES = tuple("=+-@＝＋－＠")


def write_csv(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> str:
    """Return a table in which a spreadsheet finds no formulas."""
    table = io.StringIO()
    csv.writer(table).writerow(columns)
    # Quotes keep a cell whole where the spreadsheet also splits at semicolons.
    writer = csv.writer(table, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([_escape_cell(row[column]) for column in columns] for row in rows)
    return table.getvalue()


def write_json(content: Mapping[str, Any]) -> str:
    """Return indented JSON, with dates in ISO form."""
    return escape_controls(json.dumps(content, ensure_ascii=False, indent=2, default=str)) + "\n"


def format_timestamp(seconds: float) -> str:
    """Return `MM:SS`, or `H:MM:SS` from the first hour on."""
    minutes, whole_seconds = divmod(max(int(seconds), 0), 60)
    hours, minutes = divmod(minutes, 60)
    return (
        f"{hours}:{minutes:02}:{whole_seconds:02}" if hours else f"{minutes:02}:{whole_seconds:02}"
    )


def _escape_cell(value: object) -> object:
    if isinstance(value, list):
        value = " ".join(map(str, value))
    if not isinstance(value, str):
        return value
    text = collapse_whitespace(value)
    return "'" * text.startswith(_FORMULA_PREFIXES) + text
