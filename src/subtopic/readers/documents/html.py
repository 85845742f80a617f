"""A web page's content, without its navigation."""

import re

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.readers.source import Source

_START = (
    r"(?i)(?:<\?xml[^<>]*>\s*|<!--(?s:.*?)-->\s*)*+<(?:!doctype html|html|head|body|article|main)\b"
)


def recognises(source: Source) -> bool:
    """Return whether `source` has an HTML extension, or starts like a web page."""
    if source.suffix in (".html", ".htm", ".xhtml"):
        return True
    return source.head.startswith("<") and re.match(_START, source.head) is not None


def read(source: Source) -> Document:
    """Read the page's headings, paragraphs, lists, tables and code."""
    from subtopic.readers.documents.boilerplate import find_boilerplate
    from subtopic.readers.documents.elements import join_elements, promote_bold_lines
    from subtopic.readers.documents.embedded_transcript import read_transcript
    from subtopic.readers.documents.html_elements import extract_elements
    from subtopic.readers.documents.html_tree import parse_body

    body = parse_body(source.text)
    # On a page of nothing but navigation, the navigation is the content.
    elements = extract_elements(body, find_boilerplate(body)) or extract_elements(body)
    if not elements and "<script" in source.text:
        raise InputError("the page has no text until its scripts run; save it from a browser")
    return read_transcript(elements) or join_elements(promote_bold_lines(elements))
