"""Plain text, which is also the fallback for text in no other format."""

import re
from dataclasses import replace

import numpy as np

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.readers.source import Source


def recognises(source: Source) -> bool:
    """Accept any text except data and markup, whose syntax would be read as words."""
    if source.json is not None:
        raise InputError(
            "this JSON is in no known layout (a transcript or chat export, a notebook, a Docling "
            "document, or a list of objects with text and a time or a speaker)"
        )
    if source.head.startswith(("{\\rtf", "<?xml", "<tt ")):
        raise InputError("RTF and XML are not supported; save it as DOCX, text or WebVTT")
    return True


def read(source: Source) -> Document:
    """Split the decoded file into sentences. Form feeds, which `pdftotext` writes, end pages."""
    document = Document.from_text(source.text)
    if page_ends := [match.end() for match in re.finditer("\f", source.text)]:
        return replace(document, page_offsets=np.array([0, *page_ends], np.int64))
    return document
