"""Fixtures that write and read files in memory, and list a document's structure."""

import json
from types import SimpleNamespace

import pytest

from subtopic.readers import read_bytes
from tests.document_files import write_docx, write_epub, write_pdf


def read_content(content, name, format=None):
    if isinstance(content, dict):
        content = json.dumps(content)
    return read_bytes(content.encode() if isinstance(content, str) else content, name, format)


def get_outline(document):
    return [(heading.level, heading.title) for heading in document.headings]


def get_blocks(document):
    return [[document.units[index].text for index in block] for block in document.blocks]


@pytest.fixture(scope="session")
def files():
    """The functions that write files in memory, and the one that reads them."""
    return SimpleNamespace(
        read=read_content, write_docx=write_docx, write_pdf=write_pdf, write_epub=write_epub
    )


@pytest.fixture(scope="session")
def structure():
    """The functions that list a document's headings and blocks."""
    return SimpleNamespace(get_outline=get_outline, get_blocks=get_blocks)
