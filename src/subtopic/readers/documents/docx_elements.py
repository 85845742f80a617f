"""Extract headings, paragraphs, lists, tables and notes from the XML parts of a Word file."""

import re
from collections.abc import Iterator

from subtopic.exceptions import InputError
from subtopic.readers.documents.docx_package import load_parts
from subtopic.readers.documents.docx_runs import RunReader
from subtopic.readers.documents.docx_styles import (
    NumberingCounter,
    StyleSheet,
    W,
    XmlNode,
    find_child,
    get_value,
    is_enabled,
    parse_integer,
    read_properties,
)
from subtopic.readers.documents.elements import Element
from subtopic.readers.documents.page_margins import is_page_label
from subtopic.readers.documents.table_grid import Cell, convert_table

_A = "{http://schemas.openxmlformats.org/drawingml/2006/main}"
_CONTENTS_STYLE = re.compile(r"toc ?(?:\d|heading)")
_BODY_OUTLINE_LEVEL = 9


def extract_elements(data: bytes) -> tuple[list[Element], list[Element]]:
    """Return the elements of the body, and those of the notes, diagrams, headers and footers."""
    document, parts = load_parts(data)
    if document.find(f".//{W}altChunk") is not None:
        raise InputError(
            "the Word file has imported content (altChunk) that is not converted yet; "
            "open it in Word and save it again"
        )
    extractor = _WordExtractor(document, parts)
    body = extractor.extract_blocks(document)
    notes = [
        element
        for kind in ("footnote", "endnote")
        for root in parts[f"{kind}s"]
        for note in root.iterchildren(W + kind)
        for element in extractor.extract_note(note, kind)
    ]
    notes += (
        Element(text)
        for root in parts["diagramData"]
        for paragraph in root.iter(f"{_A}p")
        if (text := "".join(node.text or "" for node in paragraph.iter(f"{_A}t")).strip())
    )
    margins = (
        e for root in parts["header"] + parts["footer"] for e in extractor.extract_blocks(root)
    )
    notes += dict.fromkeys(Element(e.text) for e in margins if not is_page_label(e.text))
    return body, notes


class _WordExtractor:
    def __init__(self, document: XmlNode, parts: dict[str, list[XmlNode]]) -> None:
        self._style_sheet = StyleSheet(next(iter(parts["styles"]), None))
        self._numbering = NumberingCounter(next(iter(parts["numbering"]), None))
        self._run_reader = RunReader(self._style_sheet)
        style_ids = {node.get(f"{W}val", "") for node in document.iter(f"{W}pStyle")}
        self._has_title = any(
            self._style_sheet.resolve_style(style_id).get("name") == "title"
            for style_id in style_ids
        )

    def extract_blocks(self, parent: XmlNode) -> list[Element]:
        elements: list[Element] = []
        for node in _find_outermost(parent, f"{W}p", f"{W}tbl"):
            if node.tag == f"{W}tbl":
                elements += self._extract_table(node)
                continue
            if paragraph := self._extract_paragraph(node):
                elements.append(paragraph)
            for text_box in self._run_reader.pop_text_boxes():
                elements += self.extract_blocks(text_box)
        return elements

    def extract_note(self, note: XmlNode, kind: str) -> list[Element]:
        elements = self.extract_blocks(note)
        marker = self._run_reader.note_markers.get((kind, note.get(f"{W}id")), "")
        return [first._replace(marker=marker) for first in elements[:1]] + elements[1:]

    def _extract_paragraph(self, paragraph: XmlNode) -> Element | None:
        direct = read_properties(find_child(paragraph, "pPr"))
        style = self._style_sheet.resolve_style(direct.get("pStyle", ""))
        properties, style_name = style | direct, style.get("name", "")
        text, is_bold = self._run_reader.read_text(paragraph, style)
        if not text or _CONTENTS_STYLE.fullmatch(style_name):
            return None
        list_id = properties.get("numId", "0")
        marker = self._numbering.generate_marker(list_id, parse_integer(properties.get("ilvl"), 0))
        outline_level = parse_integer(properties.get("outlineLvl"), _BODY_OUTLINE_LEVEL)
        if style_name == "title":
            return Element(text, "heading", 1)
        if outline_level < _BODY_OUTLINE_LEVEL:
            return Element(text, "heading", outline_level + 1 + self._has_title, marker=marker)
        is_item = list_id != "0" or style_name.startswith(("list bullet", "list number"))
        return Element(text, list_id="list" if is_item else None, marker=marker, is_bold=is_bold)

    def _extract_table(self, table: XmlNode) -> list[Element]:
        rows: list[list[Cell]] = []
        header_row_count = 0
        for row in _find_outermost(table, f"{W}tr"):
            properties = read_properties(find_child(row, "trPr"))
            header_row_count += header_row_count == len(rows) and is_enabled(
                properties, "tblHeader"
            )
            column = parse_integer(properties.get("gridBefore"), 0)
            rows.append([])
            for cell in _find_outermost(row, f"{W}tc"):
                span = max(parse_integer(get_value(find_child(cell, "tcPr"), "gridSpan"), 1), 1)
                rows[-1].append(
                    Cell(self.extract_blocks(cell), range(column, column := column + span))
                )
        return convert_table(rows, header_row_count or None)


def _find_outermost(parent: XmlNode, *tags: str) -> Iterator[XmlNode]:
    """Yield the descendants with one of `tags`, through wrappers such as content controls."""
    for node in parent:
        if (tag := node.tag) in tags:
            yield node
        elif len(node) and not tag.endswith("Pr"):
            yield from _find_outermost(node, *tags)
