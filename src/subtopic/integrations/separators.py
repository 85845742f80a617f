"""Attach the whitespace between chunks to them, for consumers that concatenate chunks."""

from collections.abc import Sequence
from typing import Literal

from subtopic.chunking import Chunk, Chunker, Chunks
from subtopic.segmentation.sizes import get_size_function

type SeparatorSide = Literal["start", "end"]


def attach_separators(
    chunk_list: Sequence[Chunk], chunks: Chunks, chunker: Chunker, side: SeparatorSide
) -> tuple[list[list[int]], bool]:
    """Return each chunk's offsets with separators, and whether every separator was attached.

    A separator goes to the chunk's `side` if it fits `max_size`, and else to the other neighbour.
    If it fits neither, one character of it is attached.
    """
    text, measure_text = chunks.document.text, get_size_function(chunker.size)

    def fits_limit(index: int, start: int, end: int) -> bool:
        if chunks.context_limit is not None:
            size = chunks.context_limit.measure_chunk(chunk_list[index].context, text[start:end])
            return size <= chunker.max_size
        return measure_text is None or measure_text(text[start:end]) <= chunker.max_size

    spans = [[chunk.start, chunk.end] for chunk in chunk_list]
    is_complete = True
    for index in range(1, len(spans)):
        (previous_start, previous_end), (start, end) = spans[index - 1], spans[index]
        options: list[tuple[int, int, int]] = []
        for length in (start - previous_end, 1) if start > previous_end else ():
            appended = index - 1, previous_start, previous_end + length
            prepended = index, start - length, end
            options += (appended, prepended) if side == "end" else (prepended, appended)
        if option := next((option for option in options if fits_limit(*option)), None):
            spans[option[0]] = list(option[1:])
        elif options:
            is_complete = False
    return spans, is_complete
