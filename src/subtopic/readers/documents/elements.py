"""The elements that readers extract from HTML, Word, PDF and Docling, joined into a `Document`."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate, groupby
from typing import Literal, NamedTuple

from subtopic.document import Document
from subtopic.readers.documents.builder import DocumentBuilder

type ElementKind = Literal["prose", "heading", "code", "table"]

_MAX_BOLD_HEADING_LENGTH = 80
_BOLD_HEADING_LEVEL = 2


class Element(NamedTuple):
    """A paragraph, heading, list item, table or block of code.

    Attributes:
        text: The text. A table has one row on each line.
        kind: How `text` is split into units.
        level: A heading's level, from 1.
        list_id: A value shared by the consecutive elements of one list.
        marker: The generated number of a list item or heading, which precedes `text`.
        is_bold: Whether all of `text` is bold.
        header_row_count: The number of a table's header rows.
        pages: An `(offset in text, page number)` for each page that the element is on.
    """

    text: str
    kind: ElementKind = "prose"
    level: int = 0
    list_id: Hashable = None
    marker: str = ""
    is_bold: bool = False
    header_row_count: int = 0
    pages: tuple[tuple[int, int], ...] = ()

    @property
    def full_text(self) -> str:
        """The text with its marker."""
        return f"{self.marker} {self.text}" if self.marker else self.text


def promote_bold_lines(elements: Sequence[Element]) -> list[Element]:
    """Make headings of short bold paragraphs, if `elements` has no heading other than a title."""
    if sum(element.kind == "heading" for element in elements) > 1:
        return list(elements)
    return [
        element._replace(kind="heading", level=_BOLD_HEADING_LEVEL, list_id=None)
        if element.is_bold and _is_title_line(element)
        else element
        for element in elements
    ]


def join_elements(elements: Iterable[Element]) -> Document:
    """Join `elements` with blank lines, or within a list with line breaks."""
    groups = list(_group_lists(elements))
    builder = DocumentBuilder(
        "\n\n".join("\n".join(element.full_text for element in group) for group in groups)
    )
    page_offsets: list[int] = []
    start = 0
    for group in groups:
        group_start = start
        for element in group:
            end = start + len(element.full_text)
            _add_element(builder, element, start, end, starts_paragraph=start == group_start)
            for offset, page in element.pages:
                page_start = end - len(element.text) + offset if offset else start
                page_offsets += [page_start] * (page - len(page_offsets))
            start = end + 1
        if group[0].list_id is not None or group[0].kind in ("code", "table"):
            builder.mark_block(group_start, start)
        start += 1
    return builder.build_document(page_offsets)


def sort_by_page(elements: Iterable[Element]) -> list[Element]:
    """Sort by last page, so that a footnote precedes a paragraph that continues on the next page.

    Page numbers then never decrease along the text. Every element must have `pages`.
    """
    return sorted(elements, key=lambda element: (element.pages[-1][1], element.pages[0][1]))


def _is_title_line(element: Element) -> bool:
    text = element.text
    return (
        element.kind == "prose"
        and element.list_id is None
        and len(text) <= _MAX_BOLD_HEADING_LENGTH
        and not text.endswith((".", ",", ";", "!"))
        and "\n" not in text
        and any(map(str.isalpha, text))
    )


def _group_lists(elements: Iterable[Element]) -> Iterator[list[Element]]:
    non_blank = (element for element in elements if element.text.strip())
    for list_id, group in groupby(non_blank, key=lambda element: element.list_id):
        if list_id is None:
            yield from ([element] for element in group)
        else:
            yield list(group)


def _add_element(
    builder: DocumentBuilder, element: Element, start: int, end: int, starts_paragraph: bool
) -> None:
    match element.kind:
        case "heading":
            builder.add_heading(start, end, element.level, element.full_text)
        case "code":
            builder.add_lines(start, end, starts_paragraph)
        case "table":
            lengths = (len(row) + 1 for row in element.full_text.split("\n")[:-1])
            row_starts = list(accumulate(lengths, initial=start))
            builder.add_table(row_starts, end, element.header_row_count, starts_paragraph)
        case "prose":
            builder.add_prose(start, end, starts_paragraph)
