"""Read reference boundaries, as unit indexes of the document in the report."""

import json
from contextlib import suppress

import numpy as np

from subtopic.corpus import prefix_errors, read_labelled
from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.metrics.boundaries import validate_boundaries
from subtopic.readers.chapters import read_chapters
from subtopic.readers.source import Source


def read_reference(source: Source, document: Document) -> list[int]:
    """Read a list of unit indexes, edited chapters, or a corpus of one text.

    Raises:
        InputError: It cannot be read, or it is not about this document.
    """
    with prefix_errors(source.name):
        source.check_size()
        if (indexes := _parse_indexes(source.text)) is not None:
            return validate_boundaries("boundaries", indexes, len(document.spans))
        if (chapters := read_chapters(source)) is not None:
            if chapters.document.is_blank:
                start_times = [chapter.start_time or 0 for chapter in chapters.topics[1:]]
                return _align_times(start_times, document)
            offsets = [chapter.start for chapter in chapters.topics[1:]]
            return _align_offsets(chapters.document.text, offsets, document)
    text, *others = read_labelled(source)
    with prefix_errors(source.name):
        if others:
            raise InputError(f"it has {len(others) + 1} texts, and a reference is for one")
        reference_document = text.document()
        return _align_offsets(
            reference_document.text, reference_document.spans[text.boundaries, 0].tolist(), document
        )


def _parse_indexes(text: str) -> list[int] | None:
    """Return boundaries that come without a text of their own."""
    with suppress(ValueError, RecursionError):
        match json.loads(text):
            case {"units": _} | [dict(), *_]:
                return None
            case {"boundaries": list(indexes)} | list(indexes):
                return indexes
    return None


def _align_times(start_times: list[float], document: Document) -> list[int]:
    """Return the units that start nearest to `start_times`."""
    if document.times is None:
        raise InputError("its chapters have only times, but the document has none")
    if max(start_times, default=0) > (end := document.times.max()):
        raise InputError(f"a chapter starts at {max(start_times):g} s, after the end at {end:g} s")
    return sorted({int(np.abs(document.times[:, 0] - time).argmin()) for time in start_times} - {0})


def _align_offsets(text: str, offsets: list[int], document: Document) -> list[int]:
    """Move offsets into `text` to the nearest units. Only the whitespace may differ."""
    if "".join(text.split()) != "".join(document.text.split()):
        raise InputError("its text is not that of the document; give unit indexes instead")
    starts = _count_visible_characters(document.text, document.spans[:, 0].tolist())
    units = ((starts[:-1] + starts[1:]) / 2).searchsorted(_count_visible_characters(text, offsets))
    return sorted(set(units.tolist()) - {0})


def _count_visible_characters(text: str, offsets: list[int]) -> np.ndarray:
    pieces = (text[start:end] for start, end in zip([0, *offsets], offsets, strict=False))
    return np.cumsum([len("".join(piece.split())) for piece in pieces])
