"""EPUB 2 and 3 books."""

import io
import re
from collections import defaultdict, deque
from collections.abc import Iterator
from typing import TYPE_CHECKING
from urllib.parse import unquote

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.readers.documents.archive import (
    ZIP_SIGNATURE,
    check_unpacked_size,
    convert_parse_errors,
)
from subtopic.readers.documents.elements import Element, join_elements, promote_bold_lines
from subtopic.readers.source import Source

if TYPE_CHECKING:
    from selectolax.lexbor import LexborNode

_NCX_MEDIA_TYPE = "application/x-dtbncx+xml"
_ENCRYPTION_PATH = "META-INF/encryption.xml"
_ENCRYPTED_URI = re.compile(r"""CipherReference\s+URI=["']([^"']+)""")


def recognises(source: Source) -> bool:
    """Return whether `source` has the EPUB extension or media type."""
    is_zip = source.data.startswith(ZIP_SIGNATURE)
    return source.suffix == ".epub" or (is_zip and b"application/epub+zip" in source.data[:100])


def read(source: Source) -> Document:
    """Read the content documents in spine order, without the navigation lists."""
    from subtopic.readers.documents.html_elements import extract_elements
    from subtopic.readers.documents.html_tree import parse_body

    check_unpacked_size(source.data, "EPUB")
    chapters, contents_table = _load_chapters(source.data)
    depths: defaultdict[str, deque[int]] = defaultdict(deque)
    for label in parse_body(Source(contents_table, source.name).text).css("navlabel, nav a"):
        depths[_normalize_title(label.text())].append(_measure_depth(label))
    elements: list[Element] = []
    for chapter in chapters:
        body = parse_body(Source(chapter, source.name).text)
        navigation_ids = {node.mem_id for node in body.css("nav")}
        elements += _apply_contents_table(extract_elements(body, navigation_ids), depths)
    if not elements:
        raise InputError("the EPUB has no text; if its pages are images, run OCR on them first")
    return join_elements(promote_bold_lines(elements))


def _apply_contents_table(
    elements: list[Element], depths: dict[str, deque[int]]
) -> Iterator[Element]:
    """Give each title its depth in the table of contents, and shift the headings under it.

    Each file of a book may start again at `h1`, or only style a paragraph as its title.
    """
    level_offset = 0
    for index, element in enumerate(elements):
        is_candidate = element.kind == "heading" or (index == 0 and element.kind == "prose")
        if is_candidate and (remaining := depths.get(_normalize_title(element.text))):
            level_offset = remaining.popleft() - element.level
        elif element.kind != "heading":
            yield element
            continue
        yield element._replace(kind="heading", level=max(element.level + level_offset, 1))


def _normalize_title(title: str) -> str:
    return " ".join(title.lower().split())


def _measure_depth(label: LexborNode) -> int:
    depth, node = 0, label.parent
    while node is not None:
        depth += node.tag in ("navpoint", "li")
        node = node.parent
    return depth


def _load_chapters(data: bytes) -> tuple[list[bytes], bytes]:
    """Return the spine's documents, and the table of contents in the EPUB 2 or 3 form."""
    from epublib import EPUB

    with convert_parse_errors("EPUB"), EPUB(io.BytesIO(data), generator_tag=False) as book:
        resources = {resource.filename: resource for resource in book.resources}
        items = {item.id: item for item in book.manifest.items}
        spine = (items[reference.idref] for reference in book.spine.items)
        # The manifest has URLs, which the library leaves percent-encoded.
        paths = [unquote(item.filename) for item in spine if item.media_type.endswith("ml")]
        chapters = {path: resources[path].content for path in paths}
        contents_tables = [
            resources[path].content
            for item in items.values()
            if item.media_type == _NCX_MEDIA_TYPE or item.has_property("nav")
            if (path := unquote(item.filename)) in resources
        ]
        encryption = resources[_ENCRYPTION_PATH].content if _ENCRYPTION_PATH in resources else b""
    if any(
        unquote(uri) in chapters for uri in _ENCRYPTED_URI.findall(encryption.decode("latin-1"))
    ):
        raise InputError("the EPUB is encrypted with DRM")
    return list(chapters.values()), next(iter(contents_tables), b"<nav></nav>")
