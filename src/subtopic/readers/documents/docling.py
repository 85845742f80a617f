"""Docling's `DoclingDocument` JSON, which has the results of its layout analysis and OCR."""

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.readers.source import Source


def recognises(source: Source) -> bool:
    """Return whether `source` is JSON with Docling's `schema_name`."""
    if source.is_directory or not isinstance(source.json, dict):
        return False
    return source.json.get("schema_name") == "DoclingDocument"


def read(source: Source) -> Document:
    """Read the items in reading order, with their headings, tables and pages."""
    from subtopic.readers.documents.docling_elements import extract_elements
    from subtopic.readers.documents.elements import join_elements

    try:
        return join_elements(extract_elements(source.json))
    except (AttributeError, LookupError, TypeError, RecursionError) as error:
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"the JSON does not follow the DoclingDocument schema ({cause})") from None
