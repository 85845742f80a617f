"""Extend each chunk backwards, so that it repeats the end of the previous chunk."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import pairwise

from subtopic.document import Document
from subtopic.segmentation.sizes import Size, create_measurer, get_size_function
from subtopic.text.characters import find_grapheme_start

# Any position after whitespace, or between two letters of a script that has no spaces.
_OVERLAP_START = re.compile(r"(?<=\s)\S|(?<=[^\0-\u2e7f])\w")


def find_overlap_starts(
    document: Document, boundaries: list[int], size: Size, overlap: float, max_size: float
) -> list[int]:
    """Return the offset at which each chunk starts.

    A chunk repeats whole units if one fits, else words, else characters. It repeats nothing of
    another section, no part of a table row, and no part of a block that is whole in the previous
    chunk.
    """
    measurer, measure_text = create_measurer(document, size), get_size_function(size)
    text, (starts, ends) = document.text, document.spans.T.tolist()
    heading_units = [-1, *(heading.unit for heading in document.headings)]
    blocks = {unit: block for block in document.blocks for unit in block}

    def find_start(previous_first: int, first: int, stop: int) -> int:
        def is_in_whole_block(unit: int) -> bool:
            block = blocks.get(unit)
            return block is not None and previous_first <= block.start and block.stop <= first

        heading_unit = heading_units[bisect_right(heading_units, first) - 1]
        units = [
            unit
            for unit in range(max(previous_first + 1, heading_unit), first)
            if not is_in_whole_block(unit) or unit == blocks[unit].start
        ]
        unit = _find_earliest_start(
            units,
            lambda unit: measurer.measure_range(unit, first) <= overlap,
            lambda unit: measurer.measure_range(unit, stop) <= max_size,
        )
        if unit is not None:
            return int(starts[unit])
        offset = None
        is_indivisible = is_in_whole_block(first - 1) or document.get_table(first - 1)
        if measure_text and heading_unit < first and not is_indivisible:
            characters = range(starts[first - 1] + 1, ends[first - 1])
            matches = _OVERLAP_START.finditer(text, characters.start, characters.stop)
            offsets: Sequence[int] = [match.start() for match in matches]
            if not offsets and characters.stop == starts[first]:
                offsets = characters
            offset = _find_earliest_start(
                offsets,
                lambda start: measure_text(text[start : ends[first - 1]]) <= overlap,
                lambda start: (
                    measure_text(text[start : ends[stop - 1]]) <= max_size
                    and find_grapheme_start(text, starts[first - 1], start) == start
                ),
            )
        return int(starts[first]) if offset is None else offset

    chunk_pairs = pairwise(pairwise([0, *boundaries, len(starts)]))
    return [starts[0], *(find_start(previous[0], *current) for previous, current in chunk_pairs)]


def _find_earliest_start(
    starts: Sequence[int], fits_overlap: Callable[[int], bool], fits_chunk: Callable[[int], bool]
) -> int | None:
    return next(filter(fits_chunk, starts[bisect_left(starts, True, key=fits_overlap) :]), None)
