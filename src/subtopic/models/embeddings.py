"""Static embeddings: a vector, a stem and a weight for each token of a WordPiece vocabulary."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path
from typing import Self

import numpy as np
import tokie

from subtopic._utils.arrays import Floats32, Ints
from subtopic.document import Document
from subtopic.models.loader import WEIGHTS_DIRECTORY, ModelSpec
from subtopic.text.characters import replace_surrogates
from subtopic.text.word_hashing import hash_words

EMBEDDINGS_MODEL = ModelSpec("vocabulary", version=1)
EMBEDDING_WIDTH = 128
QUANTIZATION_SCALE = 127
# Vectors are held with this added, so that no lane of a sum borrows from its neighbor.
_UNSIGNED_OFFSET = 128
# The sum of this many vectors fits in 16 bits. A longer text is truncated.
_MAX_SUMMED_TOKENS = 256
# The token vectors of one block fit in the CPU cache.
_TEXT_BLOCK_SIZE = 32


@dataclass(frozen=True)
class TokenBatch:
    """The concatenated token ids of several texts. Every text has at least one."""

    ids: Ints
    counts: Ints
    starts: Ints

    @classmethod
    def from_starts(cls, ids: Ints, starts: Ints) -> Self:
        """Partition `ids` into texts at the indexes `starts`."""
        return cls(ids, np.concatenate([starts[1:], [len(ids)]]) - starts, starts)


class StaticEmbeddings:
    """Tokenizes texts, and embeds each as the sum of its token vectors.

    Attributes:
        stems: For each token, the id of its stem.
        weights: For each token, its topical weight: 0 for a stop word, up to 1.
    """

    def __init__(self, directory: Path) -> None:
        self._directory = directory
        tables = EMBEDDINGS_MODEL.load(directory)
        self.stems = tables["stems"].astype(np.uint16)
        self._token_of_hash = tables["token_of_hash"]
        self.weights = tables["weights"].astype(np.float32)
        self._vectors = tables["vectors"].view(np.uint8) ^ np.uint8(_UNSIGNED_OFFSET)

    @cached_property
    def _tokenizer(self) -> tokie.Tokenizer:
        tokenizer = tokie.Tokenizer.open(str(self._directory / "tokenizer.tokie"))
        # Starting threads costs more than a short document does.
        tokenizer.threads(1)
        return tokenizer

    def get_token_ids(self) -> dict[str, int]:
        """Return the id of each token of the vocabulary."""
        return self._tokenizer.get_vocab()

    def look_up_words(self, text: str, offsets: Ints) -> TokenBatch:
        """Return one token for each word of the parts of `text` that start at `offsets`.

        This is much faster than `tokenize`. An out-of-vocabulary word is hashed to the token of a
        rare word, so a repeated name still matches itself.
        """
        hashes, starts = hash_words(text, offsets)
        ids = self._token_of_hash.take(hashes[starts[0] :]).astype(np.int64)
        return TokenBatch.from_starts(ids, starts - starts[0])

    def tokenize(self, texts: Sequence[str]) -> TokenBatch:
        """Tokenize `texts`, which must have no lone surrogates. An empty one gets token 0."""
        flat, ends = self._tokenizer.batch(texts)
        ids, counts = flat.astype(np.int64), np.diff(ends.astype(np.int64), prepend=0)
        if not counts.all():
            ids = np.insert(ids, counts.cumsum()[counts == 0], 0)
            counts = np.maximum(counts, 1)
        return TokenBatch(ids, counts, counts.cumsum() - counts)

    def tokenize_units(self, document: Document) -> TokenBatch:
        """Tokenize each unit of `document`."""
        text = replace_surrogates(document.text).replace("’", "'")
        return self.tokenize([text[start:end] for start, end in document.spans.tolist()])

    def embed(self, tokens: TokenBatch) -> Floats32:
        """Return the sum of the token vectors of each text, one row each."""
        ids, starts = tokens.ids, tokens.starts
        counts = np.minimum(tokens.counts, _MAX_SUMMED_TOKENS)
        if counts.sum() < len(ids):
            ids = ids[np.arange(len(ids)) - starts.repeat(tokens.counts) < _MAX_SUMMED_TOKENS]
            starts = counts.cumsum() - counts
        sums = np.empty((len(counts), EMBEDDING_WIDTH), np.uint16)
        edges = [*starts[::_TEXT_BLOCK_SIZE].tolist(), len(ids)]
        for index, (start, stop) in enumerate(pairwise(edges)):
            block = slice(index * _TEXT_BLOCK_SIZE, (index + 1) * _TEXT_BLOCK_SIZE)
            # With four 16-bit lanes per uint64, NumPy sums rows several times as fast.
            lanes = self._vectors.take(ids[start:stop], axis=0).astype(np.uint16).view(np.uint64)
            np.add.reduceat(lanes, starts[block] - start, out=sums[block].view(np.uint64))
        sums -= (counts * _UNSIGNED_OFFSET).astype(np.uint16)[:, None]
        embeddings: Floats32 = np.divide(sums.view(np.int16), QUANTIZATION_SCALE, dtype=np.float32)
        return embeddings


@cache
def load_embeddings(directory: Path = WEIGHTS_DIRECTORY) -> StaticEmbeddings:
    """Load the embeddings from `directory`, once."""
    return StaticEmbeddings(Path(directory))
