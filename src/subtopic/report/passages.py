"""The full text, grouped for reading."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from subtopic.document import Document
from subtopic.meetings.results import Item

# A longer run is broken at the next unit, so that a monologue shows its time at intervals.
_MAX_PASSAGE_LENGTH = 700


class Passage(NamedTuple):
    """Neighbouring units of one speaker and one topic.

    Attributes:
        first: The index of its first unit.
        units: The text of each, with the space after it, and the items that it states.
        style: `heading`, `block` for a table, a list or code, or empty.
    """

    first: int
    units: list[tuple[str, list[Item]]]
    style: str
    speaker: str | None
    start_time: float | None


def find_sections(
    document: Document, section_starts: Collection[int], items: Sequence[Item]
) -> dict[int, list[Passage]]:
    """Return the passages of each section, by its first unit. `section_starts` includes 0."""
    sections: dict[int, list[Passage]] = {}
    for passage in _iter_passages(document, section_starts, items):
        if passage.first in section_starts:
            section = sections[passage.first] = []
        section.append(passage)
    return sections


def _iter_passages(
    document: Document, boundaries: Collection[int], items: Sequence[Item]
) -> Iterator[Passage]:
    starts = [*document.spans[:, 0].tolist(), len(document.text)]
    styles = {unit: "block" for block in document.blocks for unit in block}
    styles |= {heading.unit: "heading" for heading in document.headings}
    speakers = document.speakers or (None,) * len(document.spans)
    items_by_unit = defaultdict(list)
    for item in items:
        items_by_unit[item.units[0]].append(item)

    breaks, firsts = {*boundaries, *document.paragraphs.tolist()}, [0]
    for previous, unit in pairwise(range(len(speakers))):
        if (
            unit in breaks
            or (speakers[unit], styles.get(unit)) != (speakers[previous], styles.get(previous))
            or starts[unit] - starts[firsts[-1]] > _MAX_PASSAGE_LENGTH
        ):
            firsts.append(unit)
    for first, stop in pairwise([*firsts, len(speakers)]):
        texts = [document.text[start:end] for start, end in pairwise(starts[first : stop + 1])]
        texts[-1] = texts[-1].rstrip()
        yield Passage(
            first,
            [(text, items_by_unit.get(unit, [])) for unit, text in enumerate(texts, first)],
            styles.get(first, ""),
            speakers[first],
            None if document.times is None else float(document.times[first, 0]),
        )
