"""Read CSV and TSV whose header row names the text, and optionally the times and the speaker."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.readers.source import Source
from subtopic.readers.timestamps import find_date
from subtopic.readers.transcripts.columns import (
    extract_speech,
    find_columns,
    is_time,
    parse_columns,
)
from subtopic.readers.transcripts.speech import assemble_document

_SUFFIXES = (".csv", ".tsv")
_DELIMITERS = ",;\t|"
_MAX_HEADER_INDEX = 20
_MAX_HEADER_LENGTH = 2_000
# A quotation mark that starts a TSV cell, and the rest of the cell if it is validly quoted.
_QUOTED_CELL = re.compile(r'"(?<![^\t\n]")((?:[^"\t]|"")*+"(?![^\t\n]))?')
_BLOCK_LENGTH = 2**16


class _Header(NamedTuple):
    line_index: int
    delimiter: str
    names: list[str]
    columns: dict[str, int]
    has_padding: bool


def recognises(source: Source) -> bool:
    """Whether the file is named as a table, or has a header and then a row as wide."""
    if source.suffix in _SUFFIXES:
        return True
    header = _find_header(source.head)
    if header is None or header.delimiter == "|" or "```" in source.head:
        return False
    lines_below = filter(str.strip, source.head.split("\n")[header.line_index + 1 :])
    is_wide = next(lines_below, "").count(header.delimiter) >= len(header.names) - 1
    # Prose may contain a list such as "name, text", so a later line needs more evidence.
    return is_wide and len(header.columns) > 1 + (header.line_index > 0)


def read(source: Source) -> Document:
    """Read the rows below the header."""
    text = source.unix_text
    header = _find_header(text)
    if header is None:
        raise InputError("no header row names a text column, such as 'Start,Speaker,Text'")
    lines = text[: _MAX_HEADER_INDEX * _MAX_HEADER_LENGTH].split("\n")[: header.line_index + 1]
    offset = sum(map(len, lines)) + len(lines)
    parsed = parse_columns(
        _read_columns(text, offset, header), header.names[header.columns.get("start", 0)]
    )
    # Excel's `sep=` line declares the delimiter.
    titles = [line.strip(f'{header.delimiter}" ') for line in lines[:-1] if line[:4] != "sep="]
    date = parsed.date or find_date("\n".join(titles))
    return assemble_document(extract_speech(parsed), date, titles)


def _find_header(text: str) -> _Header | None:
    """Return the line, and the delimiter, that give the most known column names."""
    lines = text[: _MAX_HEADER_INDEX * _MAX_HEADER_LENGTH].split("\n")
    lines_by_index = [pair for pair in enumerate(lines) if pair[1].strip()][: _MAX_HEADER_INDEX + 1]
    candidates = []
    for position, (index, line) in enumerate(lines_by_index[:_MAX_HEADER_INDEX]):
        if len(line) >= _MAX_HEADER_LENGTH:
            continue
        below = [line[:_MAX_HEADER_LENGTH] for _, line in lines_by_index[position + 1 :]]
        # A table of one column has no delimiter, and its commas are text.
        for delimiter in [mark for mark in _DELIMITERS if mark in line] or "\t":
            reader = csv.reader([line, *below], delimiter=delimiter, skipinitialspace=True)
            names = next(reader)
            if find_columns(names):
                first_row = next((row for row in reader if "".join(row).strip()), [])
                has_padding = f"{delimiter} " in line or f'{delimiter} "' in "".join(below[:1])
                columns = find_columns(names, first_row)
                candidates.append(_Header(index, delimiter, names, columns, has_padding))
    return max(candidates, key=lambda header: len(header.columns), default=None)


def _read_columns(text: str, offset: int, header: _Header) -> dict[str, list[str]]:
    """Return the cells of each role's column from `offset` on, without blank or header rows."""
    # A spreadsheet quotes its TSV. Whisper does not, and there a quotation mark is speech.
    is_unquoted = header.delimiter == "\t" and not all(_QUOTED_CELL.findall(text, offset))
    reader = csv.reader(
        chain.from_iterable(map(io.StringIO, _iter_blocks(text, offset))),
        delimiter=header.delimiter,
        quoting=csv.QUOTE_NONE if is_unquoted else csv.QUOTE_MINIMAL,
        skipinitialspace=header.has_padding,
        strict=True,
    )
    width = max(index for index, name in enumerate(header.names) if name.strip()) + 1
    text_index = header.columns["text"]
    suspect_texts = ("", header.names[text_index])
    cells: list[str] = []
    try:
        for row in reader:
            if len(row) == width and row[text_index] not in suspect_texts:
                cells += row
            elif "".join(row).strip() and (row != header.names or width == 1):
                if _is_note(row, header):
                    row[:] = [row[0] if index == text_index else "" for index in range(width)]
                elif not _fit_row(row, header, width):
                    line_number = header.line_index + 1 + reader.line_num
                    raise InputError(
                        f"line {line_number} has {len(row)} cells, but the header has {width}"
                    )
                cells += row
    except csv.Error as error:
        line_number = header.line_index + 1 + reader.line_num
        raise InputError(
            f"the table is damaged or truncated at line {line_number}: {error}"
        ) from None
    return {role: cells[index::width] for role, index in header.columns.items()}


def _iter_blocks(text: str, start: int) -> Iterator[str]:
    """Yield whole lines in blocks, since `StringIO` copies its text at four bytes a character."""
    while start < len(text):
        end = text.find("\n", start + _BLOCK_LENGTH) + 1 or len(text)
        yield text[start:end]
        start = end


def _is_note(row: list[str], header: _Header) -> bool:
    """Whether `row` has only a first cell, such as `Lunch break`, where a time should be."""
    if header.columns.get("start") != 0 or "".join(row[1:]).strip():
        return False
    return row[0].lstrip()[:1].isalpha() and not is_time(row[0])


def _fit_row(row: list[str], header: _Header, width: int) -> bool:
    """Fit `row` to `width` cells in place. Return False if a cell could be misplaced or lost."""
    text_index = header.columns["text"]
    while len(row) > width and not row[-1].strip():
        row.pop()
    if len(row) > width and text_index == width - 1:
        # The text contains the delimiter, and is not quoted.
        row[text_index:] = [(header.delimiter + " " * header.has_padding).join(row[text_index:])]
    if not text_index < len(row) <= width:
        return False
    row += [""] * (width - len(row))
    return True
