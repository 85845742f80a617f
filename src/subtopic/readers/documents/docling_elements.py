"""Extract headings, paragraphs, lists, tables and code from the tree of a `DoclingDocument`."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import takewhile

from subtopic.exceptions import InputError
from subtopic.readers.documents.elements import Element, sort_by_page
from subtopic.readers.documents.inline_text import format_script
from subtopic.readers.documents.page_margins import MarginText, classify_margins
from subtopic.readers.documents.table_grid import Cell, convert_table
from subtopic.readers.source import Json

MAX_PAGE_NUMBER = 100_000

_MARGIN_LABELS = ("page_header", "page_footer")
_CHECK_BOXES = {"checkbox_selected": "☒", "checkbox_unselected": "☐"}


def extract_elements(document: Json) -> list[Element]:
    """Return the elements of the body, and the other visible text that is not a repetition."""
    extractor = _DoclingExtractor(document)
    elements = extractor.extract_item({"$ref": "#/body"})
    # Older versions keep page headers in a second tree.
    elements += extractor.extract_items(document.get("furniture", {}).get("children", ()))
    if not any(element.pages for element in elements):
        return elements
    pages = next(element.pages[:1] for element in elements if element.pages)
    for index, element in enumerate(elements):
        elements[index] = element._replace(pages=element.pages or pages)
        pages = ((0, elements[index].pages[-1][1]),)
    return sort_by_page(elements)


class _DoclingExtractor:
    def __init__(self, document: Json) -> None:
        self._document = document
        texts = document.get("texts", ())
        self._has_title = any(item["label"] == "title" for item in texts)
        margins = [item for item in texts if item["label"] in _MARGIN_LABELS and item.get("prov")]
        lines = [MarginText(item["text"], item["prov"][0]["page_no"]) for item in margins]
        headings = {item["text"] for item in texts if item["label"] in ("title", "section_header")}
        actions = classify_margins(lines, len(document.get("pages", ())), headings)
        # An item can be both a child and a caption, and is read once.
        self._visited = {
            item["self_ref"]
            for item, action in zip(margins, actions, strict=True)
            if action == "remove"
        }

    def extract_items(self, references: Iterable[Json]) -> list[Element]:
        return [element for reference in references for element in self.extract_item(reference)]

    def extract_item(self, reference: Json) -> list[Element]:
        pointer = reference.get("$ref") or reference["cref"]
        if pointer in self._visited:
            return []
        self._visited.add(pointer)
        item = self._document
        for key in pointer.split("/")[1:]:
            item = item[int(key) if key.isdecimal() else key]
        if item.get("content_layer") == "invisible":
            return []
        elements = self.extract_items(item.get("captions", ()))
        content = [element for element in self._extract_content(item) if element.text.strip()]
        children = self.extract_items([*item.get("children", ()), *item.get("footnotes", ())])
        label = item.get("label")
        if label == "inline" and children:
            text = " ".join(child.text for child in children)
            children = [Element(text, pages=children[0].pages[:1])]
        elif label in ("list", "ordered_list"):
            children = [c if c.kind == "heading" else c._replace(list_id=pointer) for c in children]
        elif "text" in item and not content and children:
            # A heading or list item with mixed formatting has its text in an inline group.
            children[0] = self._convert_text(item | {"text": children[0].text})
        return elements + content + children

    def _extract_content(self, item: Json) -> list[Element]:
        if "text" in item:
            return [self._convert_text(item)]
        if "data" in item:
            elements = self._extract_table(item["data"])
        else:
            cells = item.get("graph", {}).get("cells", ())
            elements = [
                Element(cell["text"], list_id=item["self_ref"])
                for cell in cells
                if not cell.get("item_ref")
            ]
        return [element._replace(pages=_get_pages(item, 0)) for element in elements]

    def _convert_text(self, item: Json) -> Element:
        text, label = item["text"], item["label"]
        if label == "formula":
            # Without formula enrichment, only the original text is filled in.
            text = text or item["orig"]
        if (script := (item.get("formatting") or {}).get("script")) in ("sub", "super"):
            text = format_script(text, script == "super")
        pages = _get_pages(item, len(text))
        if label in ("title", "section_header"):
            level = 1 if label == "title" else item.get("level", 1) + self._has_title
            return Element(text, "heading", level, pages=pages)
        marker = item.get("marker") if item.get("enumerated") else _CHECK_BOXES.get(label)
        marker = marker if marker and not text.startswith(marker) else ""
        return Element(text, "code" if label == "code" else "prose", marker=marker, pages=pages)

    def _extract_table(self, data: Json) -> list[Element]:
        rows: defaultdict[int, list[Cell]] = defaultdict(list)
        header_rows = set()
        for cell in sorted(
            data.get("table_cells", ()), key=lambda cell: cell["start_col_offset_idx"]
        ):
            elements = self.extract_item(cell["ref"]) if cell.get("ref") else []
            elements = elements or [Element(cell["text"])] * bool(cell["text"].strip())
            start, row = cell["start_col_offset_idx"], cell["start_row_offset_idx"]
            rows[row].append(
                Cell(elements, range(start, max(cell["end_col_offset_idx"], start + 1)))
            )
            if cell.get("column_header"):
                header_rows.add(row)
        header_row_count = len(list(takewhile(header_rows.__contains__, sorted(rows))))
        return convert_table([rows[row] for row in sorted(rows)], header_row_count or None)


def _get_pages(item: Json, text_length: int) -> tuple[tuple[int, int], ...]:
    """Return the offset at which each page of `item` starts in its text, and the page's number."""
    pages: list[tuple[int, int]] = []
    for provenance in item.get("prov", ()):
        page, offset = provenance["page_no"], provenance["charspan"][0] if pages else 0
        if not 0 < page <= MAX_PAGE_NUMBER:
            raise InputError(f"page_no must be from 1 to {MAX_PAGE_NUMBER}, not {page}")
        if not pages or (page > pages[-1][1] and pages[-1][0] < offset < text_length):
            pages.append((offset, page))
    return tuple(pages)
