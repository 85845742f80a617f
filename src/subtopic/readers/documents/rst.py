"""reStructuredText, with Sphinx's directives. The document's text is the source itself."""

from subtopic.document import Document
from subtopic.readers.source import Source


def recognises(source: Source) -> bool:
    """Return whether `source` has a reStructuredText extension."""
    return source.name.lower().endswith((".rst", ".rest", ".rst.txt"))


def read(source: Source) -> Document:
    """Find the headings, blocks and sentences of the decoded file. No directive is executed."""
    from subtopic.readers.documents.rst_structure import read_rst

    return read_rst(source.text)
