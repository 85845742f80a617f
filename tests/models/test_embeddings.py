import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from subtopic.models.embeddings import (
    EMBEDDINGS_MODEL,
    QUANTIZATION_SCALE,
    TokenBatch,
    load_embeddings,
)
from subtopic.models.loader import WEIGHTS_DIRECTORY

VECTORS = EMBEDDINGS_MODEL.load(WEIGHTS_DIRECTORY)["vectors"]


@given(st.lists(st.integers(1, 300), max_size=150))
def test_an_embedding_is_the_exact_sum_of_the_first_256_vectors(counts):
    counts = np.array(counts, np.int64)
    ids = np.random.default_rng(0).integers(len(VECTORS), size=counts.sum())
    tokens = TokenBatch(ids, counts, counts.cumsum() - counts)
    rows = zip(load_embeddings().embed(tokens), tokens.starts, counts.clip(max=256), strict=True)
    for actual, start, count in rows:
        expected = VECTORS[ids[start : start + count]].sum(axis=0).astype(np.float32)
        assert (actual == expected / QUANTIZATION_SCALE).all()


def test_word_hashes_agree_with_the_tokenizer_on_common_words():
    embeddings, text = load_embeddings(), "The River floods the café"
    token_ids = embeddings.get_token_ids()
    expected = [token_ids[word] for word in ("the", "river", "floods", "the", "cafe")]
    assert embeddings.look_up_words(text, np.array([0])).ids.tolist() == expected
    assert embeddings.tokenize([text]).ids.tolist() == expected
