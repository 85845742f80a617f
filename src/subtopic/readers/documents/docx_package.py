"""Load the XML parts of a Word file, by following its relationships (ECMA-376, part 2)."""

import io
import posixpath
from collections import defaultdict
from zipfile import ZipFile

from lxml import etree  # type: ignore[import-untyped]

from subtopic.readers.documents.archive import convert_parse_errors
from subtopic.readers.documents.docx_styles import W, XmlNode

_MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_PART_TYPES = ("styles", "numbering", "footnotes", "endnotes", "header", "footer", "diagramData")
# Strict Open XML has the same elements as the usual, transitional form, in other namespaces.
_STRICT_NAMESPACE = b"http://purl.oclc.org/ooxml/%s/%s"
_TRANSITIONAL_NAMESPACE = b"http://schemas.openxmlformats.org/%s/2006/%s"
_VOCABULARIES = [
    (b"wordprocessingml", b"main"),
    (b"drawingml", b"main"),
    (b"officeDocument", b"math"),
]


def load_parts(data: bytes) -> tuple[XmlNode, dict[str, list[XmlNode]]]:
    """Return the root of the main part, and those of its related parts by relationship type."""
    with convert_parse_errors("Word"), ZipFile(io.BytesIO(data)) as archive:
        main_path = _find_related_paths(archive, "")["officeDocument"][0]
        paths = _find_related_paths(archive, main_path)
        parts = {kind: [_parse_part(archive, path) for path in paths[kind]] for kind in _PART_TYPES}
        return _parse_part(archive, main_path), parts


def _find_related_paths(archive: ZipFile, source_path: str) -> defaultdict[str, list[str]]:
    directory, name = posixpath.split(source_path)
    relationships_path = posixpath.join(directory, "_rels", f"{name}.rels")
    paths: defaultdict[str, list[str]] = defaultdict(list)
    if relationships_path not in archive.namelist():
        return paths
    types = {
        posixpath.normpath(posixpath.join(directory, node.get("Target"))).lstrip("/"): node.get(
            "Type"
        )
        for node in _parse_part(archive, relationships_path).iterchildren("*")
        if node.get("TargetMode") != "External"
    }
    for path, relationship_type in types.items():
        paths[relationship_type.rpartition("/")[2]].append(path)
    return paths


def _parse_part(archive: ZipFile, path: str) -> XmlNode:
    xml = archive.read(path)
    for names in _VOCABULARIES:
        xml = xml.replace(_STRICT_NAMESPACE % names, _TRANSITIONAL_NAMESPACE % names)
    root = etree.fromstring(xml, etree.XMLParser(resolve_entities=False, remove_comments=True))
    _remove_inactive_content(root)
    return root


def _remove_inactive_content(root: XmlNode) -> None:
    """Accept tracked deletions, and keep one of each pair of alternative representations."""
    for node in list(root.iter(f"{W}del", f"{W}moveFrom")):
        node.clear()
    for fallback in list(root.iter(f"{_MC}Fallback")):
        choice = fallback.getprevious()
        if choice is not None and any(node.text for node in choice.iter("{*}t")):
            fallback.clear()
