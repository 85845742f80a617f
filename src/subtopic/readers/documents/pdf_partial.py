"""The readable pages of a PDF file in which other pages need OCR."""

from subtopic.document import Document
from subtopic.readers.documents.pdf import read_pdf
from subtopic.readers.source import Source


def recognises(source: Source) -> bool:
    """Return False: only an explicit choice of this format may skip pages."""
    return False


def read(source: Source) -> Document:
    """Read the pages that have a text layer, and warn of the others."""
    return read_pdf(source, allow_unreadable_pages=True)
