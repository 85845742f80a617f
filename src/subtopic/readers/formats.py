"""The table of formats, and format detection.

To add a format, write a module with `recognises(source) -> bool` and `read(source) -> Document`,
and list it in `FORMATS`. It raises `InputError` with the cause; the file's name is added here.
"""

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING, Protocol

from subtopic.exceptions import InputError, ParameterError
from subtopic.readers.source import Source

if TYPE_CHECKING:
    from subtopic.document import Document

# Each name, as `--from` takes it, and its module. The first that recognises a file reads it.
FORMATS = {
    "pdf": "documents.pdf",
    "docx": "documents.docx",
    "pdf-partial": "documents.pdf_partial",
    "epub": "documents.epub",
    "rst": "documents.rst",
    "notebook": "documents.notebook",
    "docling": "documents.docling",
    "slack": "transcripts.slack",
    "json": "transcripts.json_reader",
    "deepgram": "transcripts.json_reader",
    "aws": "transcripts.json_reader",
    "assemblyai": "transcripts.json_reader",
    "whisper": "transcripts.json_reader",
    "ttml": "transcripts.timed_text",
    "podcast-html": "transcripts.podcast_html",
    "html": "documents.html",
    "ass": "transcripts.substation",
    "vtt": "transcripts.captions",
    "srt": "transcripts.captions",
    "csv": "transcripts.tables",
    "tsv": "transcripts.tables",
    "whatsapp": "transcripts.whatsapp",
    "zoom-chat": "transcripts.zoom_chat",
    "meet": "transcripts.meet",
    "speakers": "transcripts.dialogue",
    "turns": "transcripts.turns",
    "markdown": "documents.markdown",
    "book": "documents.book",
    "text": "documents.text",
}


class Reader(Protocol):
    """What a format's module provides."""

    def recognises(self, source: Source) -> bool:
        """Return quickly whether `source` is in this format."""

    def read(self, source: Source) -> Document:
        """Read `source`, which the user may only have claimed to be in this format."""


def parse_source(source: Source, format: str | None = None) -> Document:
    """Read `source` in the given `format`, or in the first that recognises it."""
    if format is not None and format not in FORMATS:
        raise ParameterError(f"format {format!r} is unknown; choose from {', '.join(FORMATS)}")
    try:
        source.check_size()
        if _is_blank(source):
            return _load_reader("text").read(source)
        reader = _load_reader(format) if format else find_reader(source, FORMATS)
        return (reader or _load_reader("text")).read(source)
    except ValueError as error:
        error_type = type(error) if isinstance(error, InputError) else InputError
        raise error_type(f"{source.name}: {error}") from None


def find_reader(source: Source, formats: Iterable[str]) -> Reader | None:
    """Return the reader of the first of `formats` that recognises `source`."""
    # Several formats may share a reader, which is asked once.
    distinct_formats = {FORMATS[format]: format for format in formats}.values()
    readers = map(_load_reader, distinct_formats)
    return next((reader for reader in readers if reader.recognises(source)), None)


def _load_reader(format: str) -> Reader:
    return import_module(f"subtopic.readers.{FORMATS[format]}")


def _is_blank(source: Source) -> bool:
    # Byte order marks and whitespace, in UTF-8, UTF-16 and UTF-32.
    blank_bytes = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n\f"
    return not (source.is_directory or source.data.lstrip(blank_bytes) or source.text.strip())
