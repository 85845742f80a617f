import pytest

import subtopic
from tests.meeting_series import EXAMPLES, fill_store, patch_detector


@pytest.fixture(autouse=True)
def replace_detector(monkeypatch):
    patch_detector(monkeypatch)


@pytest.fixture
def store(tmp_path):
    """A store of the four example meetings."""
    return fill_store(tmp_path)


@pytest.fixture
def empty_store(tmp_path):
    return subtopic.Store(tmp_path / "new.db")


@pytest.fixture
def first_file(store, tmp_path):
    """The file of the first meeting in `store`."""
    return tmp_path / EXAMPLES[0].name
