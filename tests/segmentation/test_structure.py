import numpy as np
import pytest

from subtopic import segment
from subtopic.methods import METHODS
from subtopic.readers.documents.markdown import read_markdown

BEES = "The bees fill the hive with honey. A queen lays the eggs. The workers make wax.\n\n"
TABLE = "| kind | count |\n|---|---|\n" + "| worker | 50000 |\n" * 5 + "\n"
GUIDE = f"# Guide\n\n## One\n\n{BEES}### Detail\n\n{BEES}{TABLE}{BEES}## Two\n\n{BEES}## End\n"


class GeneratedScores:
    def __init__(self, generate_scores):
        self.score = lambda document, count: generate_scores(len(document.spans) - 1)


def get_first_lines(topics):
    return [topic.text.splitlines()[0] for topic in topics]


@pytest.mark.parametrize("method", [*METHODS, GeneratedScores(np.zeros), GeneratedScores(np.ones)])
def test_headings_start_segments_by_level(method):
    document = read_markdown(GUIDE)
    assert get_first_lines(segment(document, method)) == ["# Guide", "### Detail", "## Two"]
    assert get_first_lines(segment(document, method, count=2)) == ["# Guide", "## Two"]


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("options", [{"detail": "fine"}, {"max_size": 130}, {"count": 12}])
def test_headings_and_blocks_hold_against_any_scores(seed, options):
    method = GeneratedScores(np.random.default_rng(seed).standard_cauchy)
    texts = [topic.text for topic in segment(read_markdown(GUIDE), method, **options)]
    assert not any(text.splitlines()[-1].startswith("#") for text in texts[:-1])
    assert any(TABLE.strip() in text for text in texts)


def test_limits_win_when_a_block_does_not_fit():
    assert all(len(topic.text) <= 40 for topic in segment(read_markdown(GUIDE), max_size=40))


@pytest.mark.parametrize("line", ["A sentence of the section.\n", "- An item of the list.\n"])
def test_a_long_section_or_list_is_cut_where_the_method_says(line):
    document = read_markdown(f"# One\n{line * 200}\n# Two\nThe end.")
    method = GeneratedScores(lambda gaps: np.where(np.arange(gaps) == 99, 1, -1))
    assert segment(document, method).boundaries == [100, 201]


def test_front_matter_stays_with_the_title():
    document = read_markdown(f"---\ntitle: Bees\n---\n# Bees\n\n{BEES}## Wax\n\n{BEES}")
    assert get_first_lines(segment(document, GeneratedScores(np.zeros))) == ["---", "## Wax"]
