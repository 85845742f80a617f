import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import subtopic
from subtopic import Document, segment
from subtopic.exceptions import UnsupportedLanguageError
from subtopic.methods import Accurate
from subtopic.methods.learned import blocks
from subtopic.models.embeddings import load_embeddings
from subtopic.models.loader import WEIGHTS_DIRECTORY
from subtopic.models.transformer import CONTEXT_TOKENS, build_token_stream

EXAMPLE = Path(__file__).parents[2] / "examples" / "garden-club.vtt"
OPENINGS = (
    "Next is the waiting",
    "Now, the tomatoes",
    "Let's move on",
    "Right. The last",
    "The last",
)


@pytest.fixture(scope="module")
def document():
    return subtopic.read(EXAMPLE)


def test_the_example_is_cut_at_its_agenda_items(document):
    topics = segment(document, "accurate")
    assert sum(topic.text.startswith(OPENINGS) for topic in topics) == 4
    assert len(topics) <= 7


def test_a_commitment_has_the_highest_action_probability():
    units = ["The build is green again.", "I'll update the docs by Friday.", "Nice weather today."]
    prediction = Accurate().predict(Document.from_units(units, ["Ana", "Bo", "Ana"]))
    assert prediction.item_probabilities[:, 1].argmax() == 1
    assert prediction.scores.shape == (2,)


def test_scores_do_not_depend_on_the_number_of_cores(document, monkeypatch):
    results = []
    for core_count in (1, 3):
        monkeypatch.setattr(os, "process_cpu_count", lambda count=core_count: count)
        results.append(Accurate().score(document, None))
    np.testing.assert_array_equal(*results)


def test_blocks_cover_every_unit_once(document, monkeypatch):
    whole = Accurate().predict(document)
    monkeypatch.setattr(blocks, "MAX_BLOCK_UNITS", 60)
    monkeypatch.setattr(blocks, "_CONTEXT_UNITS", 15)
    assert len(list(blocks.split_blocks(document, None))) > 1
    pieced = Accurate().predict(document)
    assert pieced.scores.shape == whole.scores.shape
    assert np.corrcoef(pieced.states.ravel(), whole.states.ravel())[0, 1] > 0.9


def test_window_centers_are_the_stream_and_a_long_unit_keeps_both_ends():
    document = Document.from_units(["first " + "word " * 500 + "last", "", "one more"] * 3)
    table = load_embeddings()
    stream = build_token_stream(document, table)
    assert stream.counts.tolist() == [129, 2, 3] * 3
    assert stream.ids[[1, 128]].tolist() == table.tokenize(["first last"]).ids.tolist()
    centers = stream.split_windows()[:, CONTEXT_TOKENS:-CONTEXT_TOKENS].ravel()
    assert centers[: len(stream.ids)].tolist() == stream.ids.tolist()


def test_another_language_is_refused_with_the_alternative():
    with pytest.raises(UnsupportedLanguageError, match="language 'de'; use method 'fast'"):
        segment("Der Fluss steigt. Das Wasser ist hoch.", "accurate", language="de")


def test_fast_imports_nothing_of_the_transformer():
    script = (
        "import sys, subtopic; subtopic.segment('Rain fell. The river rose.')[0].title;"
        "sys.exit(any(name in sys.modules for name in"
        " ('onnxruntime', 'subtopic.models.transformer', 'subtopic.methods.accurate')))"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_the_model_is_within_thirty_megabytes():
    assert (WEIGHTS_DIRECTORY / "accurate.npz").stat().st_size <= 30_000_000
