"""Size limits and error reporting for the formats that are zip archives: Word and EPUB."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from subtopic.exceptions import InputError, InputTooLargeError
from subtopic.readers.source import MAX_FILE_SIZE

ZIP_SIGNATURE = b"PK\3\4"
MAX_MARKUP_SIZE = 64 * 2**20

_MARKUP_SUFFIXES = (".xml", ".rels", ".xhtml", ".html", ".htm", ".opf", ".ncx")


def check_unpacked_size(data: bytes, format_name: str) -> None:
    """Reject an archive whose members exceed the size limits, without unpacking them."""
    import zipfile

    with convert_parse_errors(format_name), zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    markup_size = sum(m.file_size for m in members if m.filename.lower().endswith(_MARKUP_SUFFIXES))
    if markup_size > MAX_MARKUP_SIZE or sum(m.file_size for m in members) > MAX_FILE_SIZE:
        raise InputTooLargeError(
            f"the unpacked {format_name} file is over the limit of {MAX_MARKUP_SIZE >> 20} MB of "
            f"text and markup, or {MAX_FILE_SIZE >> 20} MB in total"
        )


@contextmanager
def convert_parse_errors(format_name: str) -> Iterator[None]:
    """Raise `InputError` for any exception: the zip, zlib and XML layers each have their own."""
    try:
        yield
    except Exception as error:
        cause = "damaged, cut off, nested too deeply or protected by a password"
        raise InputError(f"the {format_name} file is {cause}") from error
