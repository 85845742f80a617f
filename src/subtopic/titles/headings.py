"""The headings that title a segment."""

from bisect import bisect_left

from subtopic.document import Document, Heading


def find_opening_headings(document: Document, units: range) -> list[Heading]:
    """Return the headings in any front matter of `units`, then the consecutive ones after it."""
    first = units.start
    if first == 0 and document.blocks and document.blocks[0].start == 0:
        first = min(document.blocks[0].stop, units.stop)
    later = _get_headings(document, range(first, units.stop))
    consecutive = [heading for index, heading in enumerate(later) if heading.unit == first + index]
    return [*_get_headings(document, range(units.start, first)), *consecutive]


def find_heading_title(document: Document, units: range, parent_title: str) -> str:
    """Return the title that the document's headings give to `units`, or "".

    Of consecutive opening headings, it is the last whose section covers the whole segment. A
    subtopic skips the heading that is its `parent_title`, and those before it.
    """
    opening = find_opening_headings(document, units)
    titles = [heading.title for heading in opening]
    if parent_title and parent_title in titles:
        opening = opening[titles.index(parent_title) + 1 :]
    if not opening:
        return ""
    later = _get_headings(document, range(opening[-1].unit + 1, units.stop))
    highest_level = min((heading.level for heading in later), default=float("inf"))
    covering = [heading for heading in opening if heading.level < highest_level] or opening[:1]
    return " ".join(covering[-1].title.split())


def _get_headings(document: Document, units: range) -> tuple[Heading, ...]:
    first, stop = (bisect_left(document.headings, (unit,)) for unit in (units.start, units.stop))
    return document.headings[first:stop]
