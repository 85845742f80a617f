"""Run the sentence encoder from which the static embeddings are distilled."""

import json
from dataclasses import dataclass
from random import Random

import torch
from sentence_transformers import SentenceTransformer

from training.sources import Sources

_MODEL_NAME = "sentence-transformers/all-MiniLM-L6-v2"
_SENTENCE_COUNTS = {
    "wiki-schools": 105_000,
    "openstax": 25_000,
    "bitcoin-talks": 35_000,
    "ami": 8_000,
    "qmsum-icsi": 7_000,
    "w3c-minutes": 12_000,
    "sgd": 8_000,
}
_MAX_TOKEN_COUNT = 64
_TEACHER_WIDTH = 384


@dataclass(frozen=True)
class TeacherEmbeddings:
    """The teacher's embeddings of a sample of sentences, and of each single token."""

    tokenizer_json: str
    tokens: list[str]
    token_embeddings: torch.Tensor
    sentences: list[list[int]]
    sentence_embeddings: torch.Tensor


def run_teacher(sources: Sources, rng: Random) -> TeacherEmbeddings:
    """Run the teacher on a sample of the training sentences."""
    texts: list[str] = []
    for name, count in _SENTENCE_COUNTS.items():
        units = {unit for text in sources[name] for unit in text.units if unit.count(" ") > 2}
        texts += rng.sample(sorted(units), min(count, len(units)))

    model = SentenceTransformer(_MODEL_NAME)
    tokenizer = model.tokenizer
    settings = json.loads(tokenizer.backend_tokenizer.to_str())
    tokens = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    sentences = tokenizer(
        texts, add_special_tokens=False, truncation=True, max_length=_MAX_TOKEN_COUNT
    )["input_ids"]
    return TeacherEmbeddings(
        # The package tokenizes whole units, without truncation or padding.
        json.dumps(settings | {"truncation": None, "padding": None}, ensure_ascii=False),
        tokens,
        _encode_sentences(model, [[token] for token in range(len(tokens))]),
        sentences,
        _encode_sentences(model, sentences),
    )


@torch.no_grad()
def _encode_sentences(model: SentenceTransformer, sentences: list[list[int]]) -> torch.Tensor:
    """Batch sentences of one length together, so that none needs padding."""
    cls_id, sep_id = model.tokenizer.cls_token_id, model.tokenizer.sep_token_id
    lengths = torch.tensor([len(sentence) for sentence in sentences])
    embeddings = torch.zeros(len(sentences), _TEACHER_WIDTH)
    for length in lengths.unique():
        for batch in (lengths == length).nonzero()[:, 0].split(64):
            rows = [[cls_id, *sentences[index], sep_id] for index in batch.tolist()]
            ids = torch.tensor(rows, device=model.device)
            output = model({"input_ids": ids, "attention_mask": torch.ones_like(ids)})
            embeddings[batch] = output["sentence_embedding"].cpu()
    return embeddings
