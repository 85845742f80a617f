import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from subtopic import Document, segment
from subtopic.methods.texttiling import TextTiling
from subtopic.methods.valleys import find_valleys

RIVER = ["The river floods the valley.", "Floods fill the river.", "The valley needs its river."]
VIOLIN = ["She tuned the violin.", "The violin needs a bow.", "She tuned up with her bow."]
DISK = ["The disk holds a database.", "That database fills the disk.", "Disks hold databases."]
UNITS = RIVER * 3 + VIOLIN * 3 + DISK * 3
WORDS = st.lists(st.sampled_from(["river", "violin", "disk", "moon"]), max_size=4)


@given(st.lists(WORDS, min_size=2, max_size=25), st.integers(1, 6))
def test_the_curves_follow_the_papers_formulas(units, k):
    k = min(k, len(units) - 1)
    blocks = [{word for unit in units[i : i + k] for word in unit} for i in range(0, len(units), k)]
    block_frequencies = Counter(word for block in blocks for word in block)

    def compute_weights(block):
        counts = Counter(word for unit in block for word in unit)
        idf = {word: math.log(1 + len(blocks) / block_frequencies[word]) for word in counts}
        norm = math.hypot(*(counts[word] * idf[word] for word in counts))
        return Counter({word: counts[word] * idf[word] / norm for word in counts})

    def compute_cosine(gap):
        left, right = (
            compute_weights(units[max(gap - k, 0) : gap]),
            compute_weights(units[gap : gap + k]),
        )
        return sum(left[word] * right[word] for word in left)

    raw = [compute_cosine(gap) for gap in range(1, len(units))]
    h = [[max(k - abs(i - gap), 0) for i in range(len(raw))] for gap in range(len(raw))]
    convolved = [np.average(raw, weights=row) for row in h]
    medians = [np.median(convolved[gap - 1 : gap + 2]) for gap in range(1, len(raw) - 1)]
    curves = TextTiling(block=k).curves(Document.from_units(map(" ".join, units)))
    assert curves.raw == pytest.approx(raw, abs=1e-3)
    assert curves.smoothed[1:-1] == pytest.approx(medians, abs=1e-3)


def test_valleys_and_their_depths():
    bottoms, depths = find_valleys(np.array([0.0, 5, 1, 1, 1, 3, 3, 2, 4, 0]))
    assert bottoms.tolist() == [3, 7]
    assert depths.tolist() == [4 + 2, 1 + 2]


@pytest.mark.parametrize("method", [TextTiling(), TextTiling(block_words=18)])
def test_boundaries_are_where_the_vocabulary_changes(method):
    assert segment(Document.from_units(UNITS), method).boundaries == [9, 18]


def test_chinese_is_segmented():
    units = ["河水淹没山谷。", "山谷需要河水。"] * 4 + ["她在调小提琴。", "小提琴很好听。"] * 4
    assert segment(Document.from_units(units), TextTiling()).boundaries == [8]


def test_constant_text_has_no_boundaries():
    assert segment(Document.from_units(RIVER[:1] * 50), TextTiling()).boundaries == []


def test_paragraphs_set_the_block_size_and_boundaries_snap_to_them():
    document = Document.from_units(UNITS, paragraphs=[0, 2, 4, 6, 10, 13, 15, 17, 22])
    assert TextTiling().curves(document).block == 3
    assert segment(document, TextTiling()).boundaries == [10, 17]
    assert segment(document, TextTiling(snap=False)).boundaries == [9, 18]
    assert set(segment(document, TextTiling(), count=6).boundaries) < set(document.paragraphs)


@pytest.mark.parametrize("paragraphs", [None, [0], range(54), [0, 3]])
def test_lines_and_chapters_are_not_taken_for_paragraphs(paragraphs):
    document = Document.from_units(UNITS * 2, paragraphs=paragraphs)
    assert TextTiling().curves(document).block == 4
    assert segment(document, TextTiling()).boundaries == [9, 18, 27, 36, 45]


def test_the_depth_cutoff_and_a_count_drop_the_shallowest_valley():
    units = ["river valley"] * 8 + ["river flood"] * 8 + ["violin"] * 8 + ["disk"] * 8
    document = Document.from_units(units)
    assert segment(document, TextTiling()).boundaries == [8, 16, 24]
    assert segment(document, TextTiling(depth_cutoff=True)).boundaries == [16, 24]
    assert segment(document, TextTiling(), count=3).boundaries == [16, 24]


def test_the_thesaurus_finds_a_change_with_no_repeated_word():
    land = ["hill", "mountain", "highland", "plateau", "ridge", "knoll"]
    music = ["violin", "cello", "guitar", "banjo", "harp", "lute"]
    document = Document.from_units(f"There is a {noun}." for noun in land + music)
    assert segment(document, TextTiling()).boundaries == []
    assert segment(document, TextTiling(thesaurus=True)).boundaries == [6]


def test_tiles_are_labelled():
    river, violin, empty = TextTiling().label(Document.from_units([*UNITS[:18], "Oh."]), [9, 18])
    assert river.terms[0] == "river"
    assert river.categories[0] == "body of water"
    assert any("instrument" in category for category in violin.categories)
    assert empty == ([], [])


@pytest.mark.parametrize("boundaries", [[18, 9], [0], [27]])
def test_label_rejects_invalid_boundaries(boundaries):
    with pytest.raises(ValueError, match="boundaries"):
        TextTiling().label(Document.from_units(UNITS), boundaries)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"block": 0}, "block must be"),
        ({"block_words": 2.5}, "block_words must be"),
        ({"block": 3, "block_words": 60}, "only one"),
    ],
)
def test_invalid_parameters_are_rejected(options, message):
    with pytest.raises(ValueError, match=message):
        TextTiling(**options)
