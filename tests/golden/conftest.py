"""Golden outputs. After an intended change, run `pytest tests/golden --snapshot-update`."""

from pathlib import Path

import pytest

import subtopic

ROOT = Path(__file__).parents[2]
# Between them, these have speakers, pauses, paragraphs and headings.
PATHS = [
    "examples/garden-club.vtt",
    "examples/meetings/2025-03-03-planning.txt",
    "tests/inputs/gutenberg_style.txt",
    "tests/inputs/teams.vtt",
]


@pytest.fixture(params=PATHS, ids=lambda path: Path(path).name)
def document(request):
    return subtopic.read(ROOT / request.param)


@pytest.fixture(params=sorted(ROOT.glob("examples/meetings/*.txt")), ids=lambda path: path.name)
def meeting(request):
    return subtopic.read(request.param)
