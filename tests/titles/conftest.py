import numpy as np
import pytest

from subtopic import Document, Segmentation


@pytest.fixture(scope="session")
def split_at():
    def create_segmentation(document, boundaries):
        return Segmentation(document, list(boundaries), np.zeros(len(document.spans) - 1))

    return create_segmentation


@pytest.fixture
def meeting(expected, split_at):
    turns = expected["turns"]
    document = Document.from_units([t["text"] for t in turns], [t["speaker"] for t in turns])
    return split_at(document, expected["topic_starts"][1:])
