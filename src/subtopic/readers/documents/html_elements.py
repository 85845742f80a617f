"""Extract headings, paragraphs, lists, tables and code from an HTML tree."""

import re
from collections.abc import Iterator, Set

from selectolax.lexbor import LexborNode as Node

from subtopic.readers.documents.elements import Element
from subtopic.readers.documents.inline_text import format_list_number
from subtopic.readers.documents.table_grid import MAX_COLUMN_COUNT, Cell, convert_table

# A visitor yields the visitors of its children, so that deep nesting needs no recursion.
type _Visitor = Iterator[_Visitor]

_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
_LIST_TAGS = {"ul", "ol", "dl", "menu"}
_BLOCK_TAGS = {*_HEADING_LEVELS, *_LIST_TAGS, "p", "div", "li", "dt", "dd", "caption", "hr", "nav"}
_BLOCK_TAGS |= {"section", "article", "header", "footer", "aside", "main", "figure", "figcaption"}
_BLOCK_TAGS |= {"address", "details", "summary", "form", "fieldset", "legend", "center", "body"}
_BLOCK_TAGS |= {"blockquote", "dialog", "hgroup", "noscript", "textarea"}
_CODE_TAGS = {"pre", "xmp", "listing"}
_PADDED_TAGS = {"button", "label", "option", "text"}
_BOLD_STYLE = re.compile(r"font-weight: ?(?:bold|[6-9]00)")
# The parser leaves no NUL in text.
_LINE_BREAK = "\0"


def extract_elements(body: Node, skipped_ids: Set[int] = frozenset()) -> list[Element]:
    """Return the elements of `body`, without the subtrees whose `mem_id` is in `skipped_ids`."""
    extractor = _HtmlExtractor(skipped_ids)
    stack = [extractor.visit_block(body)]
    while stack:
        if (visitor := next(stack[-1], None)) is None:
            stack.pop()
        else:
            stack.append(visitor)
    return extractor.elements


class _HtmlExtractor:
    def __init__(self, skipped_ids: Set[int]) -> None:
        self.elements: list[Element] = []
        self._skipped_ids = skipped_ids
        self._fragments: list[str] = []
        self._has_regular_text = False
        self._heading_level = 0
        self._list_id: int | None = None
        self._marker = ""

    def visit_block(self, node: Node, is_bold: bool = False) -> _Visitor:
        self._flush_paragraph()
        outer_context = self._heading_level, self._list_id
        if level := _get_heading_level(node):
            self._heading_level, self._list_id = level, None
        elif node.tag in _LIST_TAGS:
            self._list_id = self._list_id or node.mem_id
        yield self._visit_children(node, is_bold)
        self._flush_paragraph()
        self._heading_level, self._list_id = outer_context

    def _visit_children(self, parent: Node, is_bold: bool) -> _Visitor:
        attributes = parent.attributes
        is_bold = is_bold or parent.tag in ("b", "strong")
        is_bold = is_bold or _BOLD_STYLE.search(attributes.get("style") or "") is not None
        markers = _number_items(parent) if parent.tag == "ol" else {}
        for node in parent.iter(include_text=True):
            tag = node.tag
            if tag == "-text":
                self._fragments.append(text := node.text_content or "")
                self._has_regular_text |= not is_bold and bool(text.strip())
            elif not node.is_element_node or node.mem_id in self._skipped_ids:
                continue
            elif tag == "br":
                self._fragments.append(_LINE_BREAK)
            elif tag in _CODE_TAGS:
                self._flush_paragraph()
                self._append_element(Element(_extract_code(node), "code", list_id=self._list_id))
            elif tag == "table":
                yield self._visit_table(node)
            elif tag in _BLOCK_TAGS:
                if markers:
                    self._flush_paragraph()
                    self._marker = markers.get(node.mem_id, "")
                yield self.visit_block(node, is_bold)
            elif tag in _PADDED_TAGS:
                self._fragments.append(" ")
                yield self._visit_children(node, is_bold)
                self._fragments.append(" ")
            else:
                yield self._visit_children(node, is_bold)
        if markers:
            self._marker = ""

    def _visit_table(self, table: Node) -> _Visitor:
        self._flush_paragraph()
        for caption in _select_children(table, "caption"):
            yield self.visit_block(caption)
        outer_elements = self.elements
        rows: list[list[Cell]] = []
        for row in _find_rows(table):
            rows.append([])
            for node, columns in row:
                self.elements = []
                yield self.visit_block(node)
                rows[-1].append(Cell(self.elements, columns))
        self.elements = outer_elements
        if table.attrs.get("role") in ("presentation", "none"):
            rows = [[cell._replace(columns=range(1))] for row in rows for cell in row]
        for element in convert_table(rows, _count_header_rows(table)):
            is_in_list = self._list_id is not None and element.kind != "heading"
            self.elements.append(element._replace(list_id=self._list_id) if is_in_list else element)

    def _flush_paragraph(self) -> None:
        if not self._fragments:
            return
        lines = "".join(self._fragments).split(_LINE_BREAK)
        text = "\n".join(" ".join(line.split()) for line in lines)
        # Legacy pages separate paragraphs with two line breaks.
        for paragraph in [text] if self._heading_level else text.split("\n\n"):
            self._append_element(
                Element(
                    paragraph.strip(),
                    "heading" if self._heading_level else "prose",
                    self._heading_level,
                    self._list_id,
                    is_bold=not self._has_regular_text,
                )
            )
        self._fragments, self._has_regular_text = [], False

    def _append_element(self, element: Element) -> None:
        if element.text.strip():
            self.elements.append(element._replace(marker=self._marker) if self._marker else element)
            self._marker = ""


def _get_heading_level(node: Node) -> int:
    if node.attrs.get("role") == "heading":
        return max(_get_integer(node, "aria-level", 2), 1)
    return _HEADING_LEVELS.get(node.tag or "", 0)


def _find_rows(table: Node) -> Iterator[list[tuple[Node, range]]]:
    """Yield the cells that start in each row, with the grid columns that they span."""
    for section in _get_sections(table):
        # For each column, the index of the first row that no `rowspan` covers.
        free_rows: dict[int, int] = {}
        for row_index, row in enumerate(_select_children(section, "tr")):
            cells, column = [], 0
            for node in _select_children(row, "td", "th"):
                while free_rows.get(column, 0) > row_index:
                    column += 1
                column_span = min(max(_get_integer(node, "colspan", 1), 1), MAX_COLUMN_COUNT)
                columns = range(column, column := column + column_span)
                if (
                    row_span := _get_integer(node, "rowspan", 1)
                ) > 1 and column <= MAX_COLUMN_COUNT:
                    free_rows |= dict.fromkeys(columns, row_index + row_span)
                cells.append((node, columns))
            yield cells


def _get_sections(table: Node) -> list[Node]:
    # HTML 4 puts the footer before the body.
    return _select_children(table, "thead", "tbody") + _select_children(table, "tfoot")


def _count_header_rows(table: Node) -> int | None:
    """Count the leading rows in `thead` or of `th` cells. Return None if they are not marked."""
    count, is_marked = 0, False
    for section in _get_sections(table):
        for row in _select_children(section, "tr"):
            tags = {cell.tag for cell in row.iter() if cell.text(strip=True)}
            is_marked = is_marked or section.tag == "thead" or "th" in tags
            if section.tag != "thead" and "td" in tags:
                return count if is_marked else None
            count += 1
    return count if is_marked else None


def _number_items(ordered_list: Node) -> dict[int, str]:
    """Return the marker that a browser generates for each item, by `mem_id`."""
    items = _select_children(ordered_list, "li")
    step = -1 if "reversed" in ordered_list.attributes else 1
    number = _get_integer(ordered_list, "start", 1 if step > 0 else len(items)) - step
    markers = {}
    for item in items:
        number = _get_integer(item, "value", number + step)
        markers[item.mem_id] = (
            format_list_number(number, ordered_list.attrs.get("type") or "1") + "."
        )
    return markers


def _extract_code(root: Node) -> str:
    """Return preformatted text. Highlighters end lines with `br` or wrap each in a `div`."""
    fragments = ["\n"]
    for node in root.traverse(include_text=True):
        if node.is_text_node:
            fragments.append(node.text_content or "")
        elif node.tag == "br" or (node.tag in _BLOCK_TAGS and not fragments[-1].endswith("\n")):
            fragments.append("\n")
    return "".join(fragments).strip("\n")


def _select_children(node: Node, *tags: str) -> list[Node]:
    return [child for child in node.iter() if child.tag in tags]


def _get_integer(node: Node, attribute: str, default: int) -> int:
    value = (node.attrs.get(attribute) or "").strip()
    return int(value) if value.removeprefix("-").isdecimal() and len(value) < 10 else default
