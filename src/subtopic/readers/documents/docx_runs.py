"""The visible text of a Word paragraph: its runs, symbols, form fields and equations."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from subtopic.readers.documents.docx_styles import (
    Properties,
    StyleSheet,
    W,
    XmlNode,
    find_child,
    get_value,
    is_enabled,
    parse_integer,
    read_properties,
)
from subtopic.readers.documents.inline_text import (
    STRIKETHROUGH_DELIMITER,
    decode_symbols,
    format_script,
    parenthesize_operand,
)

_M = "{http://schemas.openxmlformats.org/officeDocument/2006/math}"
_CHARACTERS = {f"{W}tab": "\t", f"{W}ptab": "\t", f"{W}br": "\n", f"{W}cr": "\n"}
_CHARACTERS[f"{W}noBreakHyphen"] = "-"
_NOTE_REFERENCES = {f"{W}footnoteReference": "footnote", f"{W}endnoteReference": "endnote"}
_LEAF_TAGS = {f"{W}t", f"{W}sym", f"{W}ffData", f"{_M}oMath", *_CHARACTERS, *_NOTE_REFERENCES}
_RUN_PROPERTIES = f"{W}rPr"
_TEXT_BOX = f"{W}txbxContent"
# `rt` is a pronunciation guide.
_SKIPPED_TAGS = {f"{W}pPr", f"{W}sdtPr", f"{W}sdtEndPr", f"{W}rt"}


class _Run(NamedTuple):
    text: str
    alignment: str
    is_struck: bool
    is_bold: bool


@dataclass
class RunReader:
    """Reads paragraphs in order, and numbers the notes that they refer to.

    Attributes:
        style_sheet: The document's styles.
        note_markers: The marker of each note referred to so far, by its kind and id.
    """

    style_sheet: StyleSheet
    note_markers: dict[tuple[str, str], str] = field(default_factory=dict)
    _text_boxes: list[XmlNode] = field(default_factory=list)

    def pop_text_boxes(self) -> list[XmlNode]:
        """Return the text boxes met since the last call. They have paragraphs of their own."""
        text_boxes, self._text_boxes = self._text_boxes, []
        return text_boxes

    def read_text(self, paragraph: XmlNode, style: Properties) -> tuple[str, bool]:
        """Return the text of `paragraph`, and whether all of it is bold."""
        runs = [run for run in self._iter_runs(paragraph, style) if run.text]
        fragments = []
        # Word splits runs at arbitrary points, even inside an exponent.
        for (alignment, is_struck), group in groupby(runs, key=lambda run: run[1:3]):
            text = "".join(run.text for run in group)
            if alignment in ("superscript", "subscript"):
                text = format_script(text, alignment == "superscript")
            if is_struck and (words := text.strip()):
                text = text.replace(words, words.join([STRIKETHROUGH_DELIMITER] * 2))
            fragments.append(text)
        return "".join(fragments).strip(), all(run.is_bold or run.text.isspace() for run in runs)

    def _iter_runs(self, parent: XmlNode, properties: Properties) -> Iterator[_Run]:
        for node in parent:
            if (tag := node.tag) == _RUN_PROPERTIES:
                # They precede the run's content.
                if direct := read_properties(node):
                    style = self.style_sheet.resolve_style(direct.get("rStyle", ""))
                    properties = properties | style | direct
            elif tag == _TEXT_BOX:
                self._text_boxes.append(node)
            elif tag in _SKIPPED_TAGS:
                continue
            elif tag not in _LEAF_TAGS:
                yield from self._iter_runs(node, properties)
            elif not is_enabled(properties, "vanish"):
                yield _Run(
                    self._read_leaf(node, properties.get("rFonts", "")),
                    properties.get("vertAlign", ""),
                    is_enabled(properties, "strike") or is_enabled(properties, "dstrike"),
                    is_enabled(properties, "b"),
                )

    def _read_leaf(self, node: XmlNode, font: str) -> str:
        tag = node.tag
        if tag == f"{W}t":
            return decode_symbols(node.text or "", font)
        if tag == f"{W}sym":
            return _read_symbol(node)
        if tag == f"{W}ffData":
            return _read_form_field(node)
        if tag == f"{_M}oMath":
            return _format_equation(node)
        if tag in _NOTE_REFERENCES:
            key = _NOTE_REFERENCES[tag], node.get(f"{W}id")
            return self.note_markers.setdefault(key, f"[{len(self.note_markers) + 1}]")
        return _CHARACTERS[tag]


def _read_symbol(node: XmlNode) -> str:
    try:
        character = chr(int(node.get(f"{W}char", ""), 16))
    except ValueError, OverflowError:
        character = "\N{REPLACEMENT CHARACTER}"
    return decode_symbols(character, node.get(f"{W}font", ""))


def _read_form_field(node: XmlNode) -> str:
    if (check_box := find_child(node, "checkBox")) is not None:
        properties = read_properties(check_box)
        return (
            "☒"
            if is_enabled(properties, "checked" if "checked" in properties else "default")
            else "☐"
        )
    entries = [entry.get(f"{W}val", "") for entry in node.iter(f"{W}listEntry")]
    index = parse_integer(get_value(find_child(node, "ddList"), "result"), 0)
    return "".join(entries[index : index + 1])


def _format_equation(node: XmlNode) -> str:
    """Write Office Math in linear form, such as `(a+b)/2`."""
    name = node.tag.removeprefix(_M)
    if name == "t":
        return node.text or ""

    def get_character(tag: str, default: str) -> str:
        child = node.find(f"{_M}{name}Pr/{_M}{tag}")
        return default if child is None else child.get(f"{_M}val", "")

    operands = [
        _format_equation(child)
        for child in node.iterchildren(f"{_M}*")
        if not child.tag.endswith("Pr")
    ]
    text = "".join(operands)
    match name:
        case "sup" | "sub" | "deg" | "lim":
            return format_script(text, name in ("sup", "deg"))
        case "f":
            return "/".join(map(parenthesize_operand, operands))
        case "rad":
            return "".join(operands[:-1]) + "√" + parenthesize_operand("".join(operands[-1:]))
        case "d":
            inner = get_character("sepChr", "|").join(operands)
            return get_character("begChr", "(") + inner + get_character("endChr", ")")
        case "nary":
            return get_character("chr", "∫") + "".join(operands[:-1]) + " " + "".join(operands[-1:])
        case "func" | "mr":
            return " ".join(operands)
        case "m" | "eqArr":
            return "; ".join(operands)
    return text
