"""Distill static token embeddings, so that a sentence's sum matches the teacher's embedding."""

from collections import Counter
from pathlib import Path

import numpy as np
import Stemmer
import tokie
import torch
from torch.nn.functional import cosine_similarity, embedding_bag

from subtopic._utils.arrays import Floats32, Ints
from subtopic.models.embeddings import EMBEDDING_WIDTH, EMBEDDINGS_MODEL, QUANTIZATION_SCALE
from subtopic.text.word_hashing import HASH_BITS, hash_words
from training.teacher import TeacherEmbeddings

_RARE_WORD_COUNT = 8192
_EPOCH_COUNT = 8
_BATCH_SIZE = 2048
# An L2 penalty keeps a rare token near its initial embedding.
_REGULARIZATION_WEIGHT = 0.3
# The fraction of tokens in running text that are treated as stop words.
_STOP_WORD_RATIO = 0.52


def write_vocabulary(teacher: TeacherEmbeddings, directory: Path) -> None:
    """Write the files that `load_embeddings` reads."""
    counts = Counter(token for sentence in teacher.sentences for token in sentence)
    frequencies = np.array([counts[token] for token in range(len(teacher.tokens))]) / counts.total()
    vectors = _train_embeddings(
        teacher, torch.tensor(0.001 / (0.001 + frequencies), dtype=torch.float32)
    )
    scaled = vectors * QUANTIZATION_SCALE / np.quantile(np.abs(vectors), 0.9999)
    arrays = {
        "vectors": scaled.round().clip(-QUANTIZATION_SCALE, QUANTIZATION_SCALE).astype(np.int8),
        "stems": _assign_stem_ids(teacher.tokens).astype(np.uint16),
        "token_of_hash": _build_hash_table(teacher.tokens),
        "weights": _compute_token_weights(teacher.tokens, vectors, frequencies).astype(np.float16),
    }
    EMBEDDINGS_MODEL.save(arrays, directory)
    # Tokie's own format loads twice as fast as JSON.
    tokie.Tokenizer.json(teacher.tokenizer_json).save(str(directory / "tokenizer.tokie"))


def _train_embeddings(teacher: TeacherEmbeddings, sif_weights: torch.Tensor) -> Floats32:
    centred = teacher.sentence_embeddings - teacher.sentence_embeddings.mean(0)
    axes = torch.linalg.eigh(centred.T @ centred).eigenvectors.flip(1)[:, :EMBEDDING_WIDTH]
    targets = centred @ axes
    initial = (
        (teacher.token_embeddings - teacher.token_embeddings.mean(0)) @ axes * sif_weights[:, None]
    )
    table = initial.clone().requires_grad_()
    sentences = [torch.tensor(sentence, dtype=torch.int64) for sentence in teacher.sentences]
    lengths = torch.tensor([len(sentence) for sentence in sentences])

    order = torch.Generator().manual_seed(0)
    optimizer = torch.optim.Adam([table])
    steps = _EPOCH_COUNT * -(-len(sentences) // _BATCH_SIZE)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, 0.005, total_steps=steps)
    for _ in range(_EPOCH_COUNT):
        for batch in torch.randperm(len(sentences), generator=order).split(_BATCH_SIZE):
            ids = torch.cat([sentences[index] for index in batch.tolist()])
            sums = embedding_bag(ids, table, lengths[batch].cumsum(0) - lengths[batch], mode="sum")
            penalty = (table - initial).square().sum(1).mean()
            loss = _REGULARIZATION_WEIGHT * penalty - cosine_similarity(sums, targets[batch]).mean()
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
            schedule.step()
    return table.detach().numpy()


def _assign_stem_ids(tokens: list[str]) -> Ints:
    stems = Stemmer.Stemmer("english").stemWords(tokens)
    return np.unique(stems, return_inverse=True)[1]


def _build_hash_table(tokens: list[str]) -> np.ndarray:
    """The empty word is read as an opening quotation mark, and an unknown one as a rare word."""
    words = {"": tokens.index('"')} | {
        token: number for number, token in enumerate(tokens) if token.isascii() and token.isalnum()
    }
    ids = np.array(list(words.values()), np.uint16)
    table = np.resize(ids[-_RARE_WORD_COUNT:], 2**HASH_BITS)
    # The vocabulary is sorted by frequency, so the more frequent word wins a hash collision.
    hashes, first_indexes = np.unique(
        hash_words(" ".join(words), np.array([0]))[0], return_index=True
    )
    table[hashes] = ids[first_indexes]
    return table


def _compute_token_weights(
    tokens: list[str], vectors: Floats32, frequencies: np.ndarray
) -> Floats32:
    """Weight each token by the norm of its embedding."""
    lengths = np.linalg.norm(vectors, axis=1)
    lengths *= [token[-1].isalnum() for token in tokens]
    order = lengths.argsort(kind="stable")
    lengths[order[frequencies[order].cumsum() < _STOP_WORD_RATIO]] = 0
    weights: Floats32 = np.minimum(lengths / np.quantile(lengths, 0.75), 1)
    return weights
