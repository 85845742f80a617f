"""The other tools, set up as docs/benchmarks.md describes."""

import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory

import chonkie
import numpy as np
import onnxruntime
import ruptures
import sentencex
import wordllama
from huggingface_hub import hf_hub_download
from langchain_core.embeddings import Embeddings
from langchain_experimental.text_splitter import SemanticChunker
from model2vec import StaticModel
from nltk.tokenize import TextTilingTokenizer
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from tokenizers import Tokenizer

_MINILM = "Xenova/all-MiniLM-L6-v2"
# Marks the ends of the given units, for tools that split sentences themselves.
_UNIT_END = "\x1e"


def sweep_chonkie(units: Sequence[str]) -> list[list[int]]:
    """Run Chonkie's SemanticChunker on WordLlama's embeddings, at each threshold."""
    sweep = []
    for threshold in (0.03, 0.06, 0.12, 0.25, 0.5, 0.8):
        chunks = _create_unit_chonkie(threshold)(_UNIT_END.join(units) + _UNIT_END)
        ends = accumulate(chunk.text.count(_UNIT_END) for chunk in chunks)
        sweep.append(sorted({end for end in ends if 0 < end < len(units)}))
    return sweep


def sweep_langchain(units: Sequence[str]) -> list[list[int]]:
    """Run LangChain's SemanticChunker on WordLlama's embeddings, at each percentile."""
    sweep = []
    for percentile in (98, 95, 92, 88, 80):
        chunker = SemanticChunker(
            _LangChainWordLlama(),
            breakpoint_threshold_amount=percentile,
            sentence_split_regex=f"(?<={_UNIT_END}) ",
        )
        chunks = chunker.split_text(" ".join(unit + _UNIT_END for unit in units))
        sweep.append(list(accumulate(chunk.count(_UNIT_END) for chunk in chunks))[:-1])
    return sweep


def sweep_kcpd(
    units: Sequence[str], penalties: Sequence[float] = (0.11, 0.09, 0.075, 0.06, 0.05, 0.04, 0.03)
) -> list[list[int]]:
    """Run kernel change-point detection on MiniLM's embeddings, at each penalty factor."""
    if len(units) < 4:
        return [[] for _ in penalties]
    search = ruptures.KernelCPD("linear", min_size=2).fit(embed_with_minilm(tuple(units)))
    scale = math.sqrt(len(units) * math.log(len(units)))
    return [search.predict(pen=penalty * scale)[:-1] for penalty in penalties]


THRESHOLD_SWEEPS = {"chonkie": sweep_chonkie, "langchain": sweep_langchain, "kcpd": sweep_kcpd}


def segment_with_kcpd(text: str) -> list[int]:
    """Split sentences, then run KCPD, with nothing kept from an earlier call."""
    embed_with_minilm.cache_clear()
    return sweep_kcpd(sentencex.segment("en", text), [0.09])[0]


def create_chonkie_chunker(**options: object) -> Callable[[str], object]:
    """Return Chonkie's SemanticChunker on a local model2vec model, 192 wide."""
    tokenizer = load_minilm_tokenizer()
    vectors = load_wordllama().embed(sorted(tokenizer.get_vocab(), key=tokenizer.token_to_id))
    with TemporaryDirectory() as directory:
        StaticModel(vectors[:, :192].copy(), tokenizer, normalize=True).save_pretrained(directory)
        return chonkie.SemanticChunker(chonkie.Model2VecEmbeddings(directory), **options).chunk


def create_nltk_segmenter() -> Callable[[str], object]:
    """Return NLTK's TextTiling, for text with blank lines. Its own stop list is a download."""
    return TextTilingTokenizer(stopwords=list(ENGLISH_STOP_WORDS)).tokenize


@cache
def load_multilingual_encoder() -> StaticModel:
    """Return potion-multilingual-128M, as an encoder for `fast`."""
    return StaticModel.from_pretrained("minishlab/potion-multilingual-128M", force_download=False)


@lru_cache(maxsize=4)
def embed_with_minilm(texts: tuple[str, ...]) -> np.ndarray:
    """Return a unit vector for each text from the int8 all-MiniLM-L6-v2."""
    session, tokenizer = _load_minilm()
    vectors = np.zeros((len(texts), 384))
    order = np.argsort([len(text) for text in texts])
    for batch in np.array_split(order, -(-len(texts) // 16)):
        encodings = tokenizer.encode_batch([texts[index] for index in batch])
        ids = np.array([encoding.ids for encoding in encodings])
        mask = np.array([encoding.attention_mask for encoding in encodings])
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        vectors[batch] = (session.run(None, inputs)[0] * mask[..., None]).sum(axis=1)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


@cache
def load_wordllama() -> wordllama.WordLlamaInference:
    """Return the model that comes in WordLlama's wheel."""
    directory = Path(wordllama.__file__).parent
    return wordllama.WordLlama.load(cache_dir=directory, disable_download=True)


def download_minilm_tokenizer() -> str:
    """Return the path of MiniLM's tokenizer.json."""
    return hf_hub_download(_MINILM, "tokenizer.json")


def load_minilm_tokenizer() -> Tokenizer:
    """Return MiniLM's tokenizer, which neither pads nor truncates."""
    tokenizer = Tokenizer.from_file(download_minilm_tokenizer())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


@cache
def _load_minilm() -> tuple[onnxruntime.InferenceSession, Tokenizer]:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = hf_hub_download(_MINILM, "onnx/model_quantized.onnx")
    tokenizer = load_minilm_tokenizer()
    tokenizer.enable_padding()
    tokenizer.enable_truncation(256)
    return onnxruntime.InferenceSession(model, options), tokenizer


# A sweep embeds the same texts at each threshold.
@lru_cache(maxsize=4)
def _embed_texts(*texts: str) -> np.ndarray:
    return load_wordllama().embed([text.replace(_UNIT_END, " ").strip() for text in texts])


@cache
def _create_unit_chonkie(threshold: float) -> chonkie.SemanticChunker:
    # With no size limit, only the threshold makes boundaries.
    return chonkie.SemanticChunker(
        _ChonkieWordLlama(), threshold, 10**9, delim=[_UNIT_END], min_characters_per_sentence=1
    )


class _ChonkieWordLlama(chonkie.BaseEmbeddings):
    dimension = 256

    def embed(self, text: str) -> np.ndarray:
        return _embed_texts(text)[0]

    def embed_batch(self, texts: list[str]) -> list[np.ndarray]:
        return list(_embed_texts(*texts))

    def get_tokenizer(self) -> Tokenizer:
        return load_minilm_tokenizer()


class _LangChainWordLlama(Embeddings):
    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return _embed_texts(*texts).tolist()

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]
