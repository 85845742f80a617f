from pathlib import Path

import numpy as np
import pytest

import subtopic
from subtopic import Document, segment
from subtopic.methods import Fast
from subtopic.methods.learned.blocks import MAX_BLOCK_UNITS
from subtopic.models.embeddings import QUANTIZATION_SCALE, load_embeddings
from subtopic.models.loader import WEIGHTS_DIRECTORY

EXAMPLE = Path(__file__).parents[2] / "examples" / "garden-club.vtt"
OPENINGS = ("Next is the waiting", "Now, the tomatoes", "Let's move on", "Right. The last item")


@pytest.fixture(scope="module")
def turns(expected):
    return [turn["text"] for turn in expected["turns"]]


def test_the_topics_of_a_zoom_transcript_are_found_within_a_turn(inputs, expected):
    topics = segment(subtopic.read(inputs / "zoom.vtt"))
    starts = [turn["start"] for turn in expected["turns"]]
    assert len(topics) == 3
    for topic, turn in zip(topics, expected["topic_starts"], strict=True):
        assert starts[max(turn - 1, 0)] <= topic.start_time <= starts[turn + 1]


def test_the_example_is_cut_at_its_agenda_items():
    topics = segment(subtopic.read(EXAMPLE))
    assert sum(topic.text.startswith(OPENINGS) for topic in topics) == len(OPENINGS)
    assert len(topics) <= 7
    assert min(len(topic.units) for topic in topics) > 1


def test_words_alone_are_enough(turns):
    bare = ["".join(c for c in turn.lower() if c.isalnum() or c in " '") for turn in turns]
    assert segment(Document.from_units(bare)).boundaries == pytest.approx([8, 16], abs=1)


def test_one_short_topic_stays_whole(turns):
    assert [len(segment(" ".join(turns[first : first + 8]))) for first in (0, 8, 16)] == [1, 1, 1]


def test_a_text_of_several_blocks_is_cut_alike_throughout(turns):
    units = turns * (2 * MAX_BLOCK_UNITS // len(turns))
    found = np.array(segment(Document.from_units(units)).boundaries)
    assert np.mean(found % 8 == 0) > 0.95
    cuts_in_each_tenth = np.histogram(found, 10, (0, len(units)))[0]
    assert cuts_in_each_tenth.min() > max(0.6 * cuts_in_each_tenth.max(), 15)


def test_each_level_of_detail_about_doubles_the_segments():
    document = subtopic.read(EXAMPLE)
    coarse, normal, fine = (segment(document, detail=d) for d in ("coarse", "normal", "fine"))
    assert len(coarse) == -(-len(normal) // 2)
    assert len(fine) == 2 * len(normal)
    assert set(coarse.boundaries) < set(normal.boundaries) < set(fine.boundaries)


class Encoder:
    def __init__(self, vectors):
        self.vectors = vectors

    def encode(self, texts):
        return self.vectors


@pytest.mark.parametrize("change", [20, 40])
def test_a_users_encoder_supplies_the_meaning(change):
    document = Document.from_units([f"That is remark {index}." for index in range(60)])
    vectors = np.random.default_rng(0).normal(0, 0.1, (60, 64))
    vectors[:change, 0] = vectors[change:, 1] = 1
    [boundary] = segment(document, Fast(Encoder(vectors)), count=2).boundaries
    assert boundary == pytest.approx(change, abs=2)


def test_an_encoder_that_returns_the_wrong_shape_is_named():
    with pytest.raises(ValueError, match="one vector of finite numbers for each of 2 texts"):
        segment(Document.from_units(["a", "b"]), Fast(Encoder([[1.0, 2.0]])))


def test_packed_sums_equal_plain_sums():
    vocabulary = load_embeddings()
    tokens = vocabulary.tokenize(["The river ~ floods.", "", "violin " * 256])
    table = np.load(WEIGHTS_DIRECTORY / "vocabulary.npz")["vectors"] / QUANTIZATION_SCALE
    assert tokens.counts.tolist() == [5, 1, 256]
    plain = np.add.reduceat(table[tokens.ids], tokens.starts)
    np.testing.assert_allclose(vocabulary.embed(tokens), plain, atol=1e-4)


def test_the_model_is_within_ten_megabytes():
    names = ("fast.npz", "vocabulary.npz", "tokenizer.tokie")
    assert sum((WEIGHTS_DIRECTORY / name).stat().st_size for name in names) <= 10_000_000


def test_scores_do_not_depend_on_the_rest_of_the_batch(inputs, turns):
    documents = [
        subtopic.read(EXAMPLE),
        Document.from_units(turns[:2]),
        subtopic.read(inputs / "gutenberg_style.txt"),
        Document.from_text("Der Fluss steigt. Das Wasser ist hoch. Nun zum Haushalt der Stadt."),
        Document.from_units(["", *turns, ""]),
        Document.from_text("Die Bienen fliegen. Der Honig ist süß. Die Stadt hat kein Geld."),
    ]
    counts = [None, 2, 3, None, None, None]
    batched = Fast().score_many(documents, counts)
    for document, count, scores in zip(documents, counts, batched, strict=True):
        np.testing.assert_allclose(scores, Fast().score(document, count), atol=1e-4)


def test_next_question_starts_a_segment(turns):
    units = [*turns[:8], "Next question.", *turns[8:16], "Okay, next question.", *turns[16:]]
    assert segment(Document.from_units(units)).boundaries == [8, 17]
