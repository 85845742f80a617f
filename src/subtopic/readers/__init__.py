"""Read a file as a `Document`. `formats.py` lists the formats, and how to add one."""

# Without this, `inspect.signature` fails on types that only the type checker imports.
from __future__ import annotations

import os
from typing import TYPE_CHECKING

from subtopic.readers.formats import FORMATS, parse_source
from subtopic.readers.source import Source

if TYPE_CHECKING:
    from subtopic.document import Document

__all__ = ["FORMATS", "read", "read_bytes"]


def read(path: str | os.PathLike[str], format: str | None = None) -> Document:
    """Read a transcript, a chat export or a document.

    Args:
        path: A file, or the directory of a Slack export.
        format: One of `FORMATS`. By default it is recognised from the content and the name.

    Raises:
        OSError: The file cannot be opened.
        InputError: It cannot be read. The message names the file and the cause.
    """
    return parse_source(Source.open(path), format)


def read_bytes(data: bytes, name: str, format: str | None = None) -> Document:
    """Read the content of a file, as `read` does. `name` gives the extension, and names errors."""
    return parse_source(Source(data, name), format)
