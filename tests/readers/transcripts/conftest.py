import json

import pytest

from subtopic.readers import read_bytes


@pytest.fixture(scope="session")
def read_content():
    """Read a string or a JSON value as the content of a file."""

    def read_document(content, name="file", format=None):
        text = content if isinstance(content, str) else json.dumps(content)
        return read_bytes(text.encode(), name, format)

    return read_document


@pytest.fixture(scope="session")
def read_units(read_content):
    """Read likewise, and return each unit's speaker, start time and text."""
    return lambda *file: [(u.speaker, u.start_time, u.text) for u in read_content(*file).units]
