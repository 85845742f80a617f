"""Word's style inheritance and automatic numbering (ECMA-376, sections 17.7 and 17.9)."""

import re
from collections import defaultdict
from typing import Any

from subtopic.readers.documents.inline_text import format_list_number

# An element of lxml, which has no type annotations.
type XmlNode = Any
# The value of each property, by its tag without the namespace.
type Properties = dict[str, str]

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"

_PROPERTY_NAMES = {
    W + name: name
    for names in (
        ("pStyle", "outlineLvl", "numPr", "numId", "ilvl"),
        ("rStyle", "rFonts", "b", "vanish", "strike", "dstrike", "vertAlign"),
        ("tblHeader", "gridBefore", "checked", "default"),
    )
    for name in names
}
_HEADING_STYLE = re.compile(r"heading ?(\d)")
_NUMBER_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_LEVEL_REFERENCE = re.compile(r"%([1-9])")


def find_child(node: XmlNode, tag: str) -> XmlNode:
    """Return the first child of `node` named `tag`, or None. It is faster than `node.find`."""
    qualified_tag = W + tag
    for child in () if node is None else node:
        if child.tag == qualified_tag:
            return child
    return None


def get_value(node: XmlNode, tag: str) -> str:
    """Return the `val` of the child of `node` named `tag`, or an empty string."""
    child = find_child(node, tag)
    return "" if child is None else child.get(f"{W}val", "")


def parse_integer(value: str | None, default: int) -> int:
    """Return `value` as a non-negative integer, or `default` if it is none."""
    return int(value) if value and value.isdecimal() and len(value) < 10 else default


def read_properties(node: XmlNode) -> Properties:
    """Return the properties that affect the text in a node such as `rPr`, which may be None."""
    properties: Properties = {}
    for child in () if node is None else node:
        if (name := _PROPERTY_NAMES.get(child.tag)) is None:
            continue
        if name == "numPr":
            properties |= read_properties(child)
        elif name == "rFonts":
            properties[name] = child.get(f"{W}ascii", "")
        else:
            properties[name] = child.get(f"{W}val", "true")
    return properties


def is_enabled(properties: Properties, name: str) -> bool:
    """Return whether the on/off property `name` is on."""
    return properties.get(name, "0") not in ("0", "false", "off")


class StyleSheet:
    """The paragraph and character styles of a document."""

    def __init__(self, root: XmlNode) -> None:
        styles = () if root is None else root.iter(f"{W}style")
        self._nodes = {style.get(f"{W}styleId"): style for style in styles}
        self._cache: dict[str, Properties] = {"": {}}

    def resolve_style(self, style_id: str) -> Properties:
        """Return a style's properties, inherited ones included, and its lowercase `name`."""
        chain: dict[str, XmlNode] = {}
        base_id = style_id
        while base_id not in self._cache and base_id not in chain:
            chain[base_id] = self._nodes.get(base_id)
            base_id = get_value(chain[base_id], "basedOn")
        properties = self._cache.get(base_id, {})
        for chain_id, node in reversed(chain.items()):
            name = (get_value(node, "name") or chain_id).lower()
            properties = properties | {"name": name}
            if heading := _HEADING_STYLE.fullmatch(name):
                properties["outlineLvl"] = str(int(heading[1]) - 1)
            for tag in ("pPr", "rPr"):
                properties |= read_properties(find_child(node, tag))
            self._cache[chain_id] = properties
        return properties


class NumberingCounter:
    """Generates the numbers of list items and headings, which a Word file does not store."""

    def __init__(self, root: XmlNode) -> None:
        self._levels: dict[str, dict[int, XmlNode]] = {}
        self._definition_ids: dict[str, str] = {}
        self._restarts: dict[tuple[str, int], int] = {}
        self._counts: defaultdict[str, dict[int, int]] = defaultdict(dict)
        if root is None:
            return
        definitions = {n.get(f"{W}abstractNumId"): n for n in root.iter(f"{W}abstractNum")}
        for instance in root.iter(f"{W}num"):
            list_id, definition_id = instance.get(f"{W}numId"), get_value(instance, "abstractNumId")
            self._definition_ids[list_id] = definition_id
            self._levels[list_id] = {
                parse_integer(level.get(f"{W}ilvl"), 0): level
                for node in (definitions.get(definition_id, instance), instance)
                for level in node.iter(f"{W}lvl")
            }
            for override in instance.iter(f"{W}lvlOverride"):
                if start := get_value(override, "startOverride"):
                    depth = parse_integer(override.get(f"{W}ilvl"), 0)
                    self._restarts[list_id, depth] = parse_integer(start, 1)

    def generate_marker(self, list_id: str, depth: int) -> str:
        """Count one paragraph, and return its number, such as `2.1`. A bullet has none."""
        levels = self._levels.get(list_id, {})
        if depth not in levels:
            return ""

        def get_start(index: int) -> int:
            return parse_integer(get_value(levels.get(index), "start"), 1)

        def format_reference(reference: re.Match[str]) -> str:
            index = int(reference[1]) - 1
            style = _NUMBER_STYLES.get(get_value(levels.get(index), "numFmt"), "1")
            is_legal = levels[depth].find(f"{W}isLgl") is not None
            return format_list_number(
                counts.get(index, get_start(index)), "1" if is_legal else style
            )

        # Lists that share a definition continue one sequence, unless they override its start.
        counts = self._counts[self._definition_ids[list_id]]
        number = counts[depth] + 1 if depth in counts else get_start(depth)
        counts[depth] = self._restarts.pop((list_id, depth), number)
        for deeper in [index for index in counts if index > depth]:
            del counts[deeper]
        if get_value(levels[depth], "numFmt") == "bullet":
            return ""
        return _LEVEL_REFERENCE.sub(format_reference, get_value(levels[depth], "lvlText")).strip()
