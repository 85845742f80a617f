import numpy as np
import pytest

from subtopic.chunking.coherence import compute_squared_norms, embed_passages
from subtopic.models.embeddings import load_embeddings


def test_known_words_have_the_shipped_embeddings_whatever_their_case_and_accents():
    embeddings = load_embeddings()
    expected = embeddings.embed(embeddings.tokenize(["river flood", "violin cafe"]))
    assert np.allclose(embed_passages(["RIVER, in a flood!", "Violin—café"]), expected)


@pytest.mark.parametrize(
    "passages",
    [
        ["Zyxqua grows near Brindlop", "Zyxqua in Brindlop", "Klomtar in Vrestigo"],
        ["Река затопила долину", "Долину питает река", "Скрипач настроил струны"],
        ["河水每年春天淹没山谷", "春天山谷里河水很深", "小提琴是乐队中的乐器"],
    ],
)
def test_unknown_words_count_when_they_are_repeated(passages):
    vectors = embed_passages(passages)
    first, related, other = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    assert first @ related > first @ other + 0.15


def test_a_passage_with_no_words_does_not_affect_adjacent_passages():
    vectors = embed_passages(["", "river", "?! 👩\ud800", "violin", ""])
    assert np.array_equal(vectors[[1, 3]], embed_passages(["river", "violin"]))
    assert np.linalg.norm(vectors[[0, 2, 4]], axis=1).max() < np.linalg.norm(vectors[1]) / 2


def test_squared_norms_are_those_of_the_summed_rows():
    vectors = np.random.default_rng(0).normal(size=(9, 16)).astype(np.float32)
    squared_norms = compute_squared_norms(vectors, np.arange(9)[:, None] + np.arange(4))
    for first, column in [(0, 0), (0, 3), (4, 2), (5, 3), (8, 0)]:
        total = vectors[first : first + column + 1].sum(axis=0)
        assert squared_norms[first, column] == pytest.approx(total @ total, rel=1e-5)
