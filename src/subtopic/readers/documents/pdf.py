"""PDF files with a text layer."""

import logging
from collections.abc import Sequence
from itertools import groupby

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.readers.source import Source

_LOGGER = logging.getLogger(__name__)
_MAX_LISTED_RANGE_COUNT = 10


def recognises(source: Source) -> bool:
    """Return whether `source` has the PDF signature, or is a binary `.pdf` file."""
    return source.data.startswith(b"%PDF-") or (source.suffix == ".pdf" and source.is_binary)


def read(source: Source) -> Document:
    """Read the text and its page numbers. A page that needs OCR is an error."""
    return read_pdf(source, allow_unreadable_pages=False)


def read_pdf(source: Source, allow_unreadable_pages: bool) -> Document:
    """Read the text, and warn of each page that contributes none of its content."""
    from subtopic.readers.documents.elements import join_elements
    from subtopic.readers.documents.embedded_transcript import assign_pages, read_transcript
    from subtopic.readers.documents.pdf_elements import extract_elements
    from subtopic.readers.documents.pdf_pages import load_pages

    pages = load_pages(source.data)
    unreadable = [page.number for page in pages if page.status == "unreadable"]
    skipped = [page.number for page in pages if page.status in ("unreadable", "picture")]
    has_text = any(page.status == "text" for page in pages)
    if skipped and not has_text:
        raise InputError(
            f"all {len(pages)} pages are scanned images or have no usable text layer; "
            "run text recognition (OCR) on the file first"
        )
    if unreadable and not allow_unreadable_pages:
        raise InputError(
            f"{_format_pages(unreadable)} of {len(pages)}: scanned, or no usable text layer; run "
            "text recognition (OCR) on the file first, or read the rest as format pdf-partial"
        )
    if skipped:
        # Without a handler, `logging` prints this as one line, in a worker process too.
        _LOGGER.warning("%s: the images on %s were not read", source.name, _format_pages(skipped))

    elements, lines = extract_elements(pages)
    if transcript := read_transcript(lines, separator="\n"):
        return assign_pages(transcript, lines)
    return join_elements(elements)


def _format_pages(numbers: Sequence[int]) -> str:
    """Format sorted page numbers as ranges, such as `pages 2-4, 9`."""
    runs = [[n for _, n in run] for _, run in groupby(enumerate(numbers), lambda p: p[1] - p[0])]
    ranges = [f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs]
    suffix = " and others" if len(ranges) > _MAX_LISTED_RANGE_COUNT else ""
    return f"page{'s' * (len(numbers) > 1)} {', '.join(ranges[:_MAX_LISTED_RANGE_COUNT])}{suffix}"
