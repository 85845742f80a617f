"""Each file in `inputs/regressions` is read as its `expected.json` says."""

import json
from pathlib import Path

import pytest

from subtopic.exceptions import InputError
from subtopic.readers import read

DIRECTORY = Path(__file__).parents[2] / "inputs" / "regressions"
CASES = json.loads((DIRECTORY / "expected.json").read_bytes())


@pytest.mark.parametrize("name", [name for name in CASES if "error" not in CASES[name]])
def test_files_are_read(name):
    document, expected = read(DIRECTORY / name), CASES[name]
    text, speakers = document.text, list(filter(None, document.speakers or ()))
    assert [part for part in expected.get("present", ()) if part not in text] == []
    assert [part for part in expected.get("absent", ()) if part in text] == []
    assert [part for part in expected.get("once", ()) if text.count(part) != 1] == []
    assert sorted(expected.get("order", []), key=text.index) == expected.get("order", [])
    if "first_speaker" in expected:
        assert speakers[0] == expected["first_speaker"]
    if "speakers" in expected:
        assert set(speakers) == set(expected["speakers"])
    if "first_start" in expected:
        assert document.times[0, 0] == pytest.approx(expected["first_start"])


@pytest.mark.parametrize("name", [name for name in CASES if "error" in CASES[name]])
def test_files_are_rejected(name):
    with pytest.raises(InputError, match=CASES[name]["error"]):
        read(DIRECTORY / name)
