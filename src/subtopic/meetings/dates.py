"""Find a meeting's date in its `Date:` header, its file name or its directory."""

import datetime
import os
import re
from dataclasses import replace
from pathlib import Path

from subtopic.document import Document
from subtopic.readers.timestamps import find_date

_MAX_HEADER_UNITS = 20
_MAX_HEADER_LENGTH = 2_000
# The field may be in Markdown emphasis, a list item or a table row.
_DATE_FIELD = re.compile(r"^[^\w\n]*(?:meeting )?date(?: and time)?[*_ ]*[:|](.*)", re.I | re.M)
_SEPARATORS = re.compile(r"[-_. ]+")


def apply_meeting_date(document: Document, path: str | os.PathLike[str] = "-") -> Document:
    """Return `document` with its date set from the first source that states one.

    The sources are a `Date:` header line, the format's own metadata, the file name, and the name
    of the file's directory. A `path` of `-` is standard input.
    """
    date = _find_header_date(document) or document.date
    if date is None and os.fspath(path) != "-":
        date = find_filename_date(path) or find_directory_date(path)
    return replace(document, date=date)


def find_filename_date(path: str | os.PathLike[str]) -> datetime.date | None:
    """Return the date in the last component of `path`."""
    spellings = (_SEPARATORS.sub(separator, Path(path).name) for separator in "- ")
    return next(filter(None, map(find_date, spellings)), None)


def find_directory_date(path: str | os.PathLike[str]) -> datetime.date | None:
    """Return the date of the directory that holds `path`: `2026-09-23/` or `2026/09/23/`."""
    # Higher directories are ignored, since their date is more often that of a backup or an export.
    directory = Path(path).absolute().parent
    parts = directory.parts[-3:]
    return find_filename_date("-".join(parts) if "".join(parts).isdecimal() else directory)


def _find_header_date(document: Document) -> datetime.date | None:
    for unit in document.units[:_MAX_HEADER_UNITS]:
        # A reader may have parsed the field's name as a speaker label.
        text = f"{unit.speaker}: {unit.text}" if unit.speaker else unit.text
        for match in _DATE_FIELD.finditer(text[:_MAX_HEADER_LENGTH]):
            if date := find_date(match[1]):
                return date
    return None
