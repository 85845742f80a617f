"""Retrievers. Each returns a score for every question (rows) and passage (columns)."""

import logging
from collections.abc import Callable
from functools import cache

import bm25s
import numpy as np
import onnxruntime
import Stemmer
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from benchmarks import peers

_MINILM = "Xenova/all-MiniLM-L6-v2"

# WordLlama enables debug logging when it is imported.
logging.getLogger("bm25s").setLevel(logging.WARNING)

type Retriever = Callable[[list[str], list[str]], np.ndarray]


def score_with_minilm(questions: list[str], passages: list[str]) -> np.ndarray:
    """Return cosine similarities of all-MiniLM-L6-v2 embeddings."""
    return np.array(list(map(embed_text, questions))) @ np.array(list(map(embed_text, passages))).T


def score_with_bm25(questions: list[str], passages: list[str]) -> np.ndarray:
    """Return BM25 scores on stemmed terms."""

    def tokenize_texts(texts: list[str]) -> list[list[str]]:
        stemmer = Stemmer.Stemmer("english")
        return bm25s.tokenize(texts, stemmer=stemmer, return_ids=False, show_progress=False)

    index = bm25s.BM25()
    index.index(tokenize_texts(passages), show_progress=False)
    return np.array([index.get_scores(terms) for terms in tokenize_texts(questions)])


RETRIEVERS: dict[str, Retriever] = {"minilm": score_with_minilm, "bm25": score_with_bm25}


@cache
def embed_text(text: str) -> np.ndarray:
    """Return the normalized MiniLM embedding of `text`, at full precision."""
    session, tokenizer = _load_minilm()
    ids = np.array([tokenizer.encode(text).ids])
    inputs = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
    vector = session.run(None, inputs)[0][0].mean(axis=0)
    return vector / np.linalg.norm(vector)


@cache
def _load_minilm() -> tuple[onnxruntime.InferenceSession, Tokenizer]:
    tokenizer = peers.load_minilm_tokenizer()
    tokenizer.enable_truncation(256)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model_path = hf_hub_download(_MINILM, "onnx/model.onnx")
    return onnxruntime.InferenceSession(model_path, options), tokenizer
