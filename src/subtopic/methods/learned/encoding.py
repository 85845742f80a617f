"""The units of a batch of documents as arrays, in one form for English and other languages."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from subtopic._utils.arrays import Bools, Floats32, Ints, normalize_rows
from subtopic.document import Document
from subtopic.exceptions import ParameterError
from subtopic.models.embeddings import StaticEmbeddings, TokenBatch
from subtopic.models.layers import RowLayout
from subtopic.text.language import get_stop_words

LEADING_WORD_COUNT = 6
# Cue ids are WordPiece ids in English, and follow those as word hashes in other languages.
_HASH_OFFSET = 2**15
CUE_ID_COUNT = _HASH_OFFSET + 2**16
# No word has such a low WordPiece id, so these stand for closing punctuation.
_PUNCTUATION_IDS = {
    mark: cue_id
    for cue_id, marks in enumerate([".。।", "?？؟", "!！", ":：", ",，،", '"”', ")", "-—…"], 1)
    for mark in marks
}
# A prefix stands in for the stem: six letters, or two characters of a syllabic script.
_PREFIX_LENGTH, _SYLLABIC_PREFIX_LENGTH = 6, 2
_FIRST_SYLLABIC_CODE = 0x3040
_HASH_MULTIPLIER = np.uint32(0x9E3779B1)
# In a script without spaces each character starts a term, but most words have two.
_WORDS_PER_CHARACTER = 0.65
_SKETCH_WIDTH = 512
_SKETCH_SCALE = 3.2


class Encoder(Protocol):
    """A sentence encoder, such as a `SentenceTransformer`."""

    def encode(self, texts: list[str], /) -> ArrayLike:
        """Return one embedding for each text."""


class Occurrences(NamedTuple):
    """Each occurrence of a content word, sorted by stem and then by position.

    Attributes:
        rows: Its unit.
        weights: How much it says about the topic, up to 1.
        is_repeat: Whether the one before has the same stem and document.
        frequencies: How often its stem occurs in its document.
    """

    rows: Ints
    weights: Floats32
    is_repeat: Bools
    frequencies: Ints


@dataclass(frozen=True)
class EncodedUnits:
    """The units of some documents, one row each.

    Attributes:
        documents: The documents.
        layout: The rows of each document.
        word_counts: The length of each unit in words, at least 1.
        embeddings: The meaning of each unit. A longer vector carries more content.
        static_embeddings: The sum of each unit's English word embeddings, if it is read as English.
        cue_ids: Each unit's closing punctuation and its first words, padded with zeros.
        occurrences: The content words.
    """

    documents: Sequence[Document]
    layout: RowLayout
    word_counts: Ints
    embeddings: Floats32
    static_embeddings: Floats32 | None
    cue_ids: Ints
    occurrences: Occurrences

    def apply_encoder(self, encoder: Encoder) -> Self:
        """Take each embedding's direction from `encoder`. Features use angles, so any will do."""
        texts = [unit.text for document in self.documents for unit in document.units]
        encoded = np.asarray(encoder.encode(texts), np.float32)
        if encoded.ndim != 2 or len(encoded) != len(texts) or not np.isfinite(encoded).all():
            raise ParameterError(
                f"encoder must return one vector of finite numbers for each of {len(texts)} texts, "
                f"got shape {encoded.shape}"
            )
        # Prefix sums need an even number of columns.
        directions = np.pad(normalize_rows(encoded), [(0, 0), (0, encoded.shape[1] % 2)])
        norms = np.linalg.norm(self.embeddings, axis=1, keepdims=True)
        return replace(self, embeddings=directions * norms)


def encode_english(documents: Sequence[Document], table: StaticEmbeddings) -> EncodedUnits:
    """Encode with the shipped word embeddings, stems and weights."""
    text, spans, layout = _concatenate_documents(documents)
    tokens = table.look_up_words(text, spans[:, 0])
    weights = table.weights.take(tokens.ids)
    is_content = weights > 0
    content = is_content.nonzero()[0]
    # Stop words are half of the work and little of the meaning, but no unit may be left empty.
    is_content[tokens.starts] = True
    summed = is_content.nonzero()[0]
    embeddings = table.embed(
        TokenBatch.from_starts(tokens.ids.take(summed), summed.searchsorted(tokens.starts))
    )
    occurrences = _sort_occurrences(
        table.stems.take(tokens.ids.take(content)),
        np.arange(layout.row_count).repeat(tokens.counts).take(content),
        weights.take(content),
        layout,
    )
    cue_ids = _extract_cue_ids(text, spans, tokens.ids, tokens.counts)
    return EncodedUnits(
        documents, layout, tokens.counts, embeddings, embeddings, cue_ids, occurrences
    )


def encode_any_language(documents: Sequence[Document]) -> EncodedUnits:
    """Encode documents of one language with hashed word prefixes.

    A unit's embedding is a count sketch of its tf-idf vector, which roughly preserves cosines.
    """
    text, spans, layout = _concatenate_documents(documents)
    starts, ends, hashes = _hash_word_prefixes(text)
    term_counts = np.diff(starts.searchsorted(spans[:, 0]), append=len(starts))
    rows = np.arange(layout.row_count).repeat(term_counts)
    content = _load_content_mask(documents[0].language).take(hashes).nonzero()[0]
    stems = hashes.take(content)
    occurrences = _sort_occurrences(stems, rows.take(content), np.ones(len(stems), "f4"), layout)

    # A frequent stem says little, and one that occurs once links nothing.
    lengths = layout.lengths.take(layout.document_indexes.take(occurrences.rows)).astype("f4")
    weights = np.log1p(lengths / occurrences.frequencies.astype("f4")) / np.log1p(lengths)
    weights *= np.where(occurrences.frequencies > 1, np.float32(1), np.float32(0.25))
    stems.sort(kind="stable")
    signs = np.where(stems >= 2**15, np.float32(_SKETCH_SCALE), np.float32(-_SKETCH_SCALE))
    sketch = np.zeros((layout.row_count, _SKETCH_WIDTH), np.float32)
    cells = occurrences.rows * _SKETCH_WIDTH + stems % _SKETCH_WIDTH
    np.add.at(sketch.ravel(), cells, signs * weights)

    overlaps = np.bincount(rows[1:][starts[1:] < ends[:-1]], minlength=layout.row_count)
    word_counts = (term_counts - (1 - _WORDS_PER_CHARACTER) * overlaps).astype(np.int64)
    cue_ids = _extract_cue_ids(text, spans, hashes.astype(np.int64) + _HASH_OFFSET, term_counts)
    occurrences = occurrences._replace(weights=weights)
    return EncodedUnits(
        documents, layout, word_counts.clip(min=1), sketch, None, cue_ids, occurrences
    )


def _concatenate_documents(documents: Sequence[Document]) -> tuple[str, Ints, RowLayout]:
    """Join the texts, without anything before a document's first unit or after its last."""
    texts, shifts, offset = [], [], 0
    for document in documents:
        start = document.spans.item(0)
        texts.append(document.text[start : document.spans.item(-1)])
        shifts.append(offset - start)
        offset += len(texts[-1]) + 1
    layout = RowLayout([len(document.spans) for document in documents])
    spans = np.concatenate([document.spans for document in documents])
    return "\n".join(texts), spans + np.repeat(shifts, layout.lengths)[:, None], layout


def _sort_occurrences(
    stems: NDArray[np.uint16], rows: Ints, weights: Floats32, layout: RowLayout
) -> Occurrences:
    # A stable sort of 16-bit keys is a radix sort.
    order = stems.argsort(kind="stable")
    stems, rows = stems.take(order), rows.take(order)
    documents = layout.document_indexes.take(rows)
    is_repeat = np.zeros(len(stems) + 1, bool)
    is_repeat[1:-1] = (stems[1:] == stems[:-1]) & (documents[1:] == documents[:-1])
    edges = (~is_repeat).nonzero()[0]
    frequencies = edges[1:] - edges[:-1]
    return Occurrences(rows, weights.take(order), is_repeat[:-1], frequencies.repeat(frequencies))


def _extract_cue_ids(text: str, spans: Ints, word_ids: Ints, word_counts: Ints) -> Ints:
    cue_ids = np.zeros((len(spans), LEADING_WORD_COUNT + 1), np.int64)
    cue_ids[:, 0] = [_PUNCTUATION_IDS.get(text[end - 1 : end], 0) for end in spans[:, 1].tolist()]
    if len(word_ids):
        positions = np.arange(LEADING_WORD_COUNT)
        indexes = (word_counts.cumsum() - word_counts)[:, None] + positions
        cue_ids[:, 1:] = word_ids.take(indexes, mode="clip") * (positions < word_counts[:, None])
    return cue_ids


def _hash_word_prefixes(text: str) -> tuple[Ints, Ints, NDArray[np.uint16]]:
    """Return the start, the end and a case-insensitive hash of the prefix of each word."""
    from subtopic.text.words import find_word_spans, get_code_points

    # U+0130 is the only character whose lower case is longer.
    text = text.replace("\u0130", "i").lower()
    starts, ends = find_word_spans(text)
    codes = get_code_points(text)
    hashes = codes.take(starts)
    max_lengths = np.where(hashes < _FIRST_SYLLABIC_CODE, _PREFIX_LENGTH, _SYLLABIC_PREFIX_LENGTH)
    lengths = np.minimum(ends - starts, max_lengths).astype(np.uint8)
    for position in range(1, _PREFIX_LENGTH):
        hashes *= _HASH_MULTIPLIER
        hashes += codes[min(position, len(codes) - 1) :].take(starts, mode="clip") * (
            lengths > position
        )
    hashes *= _HASH_MULTIPLIER
    return starts, ends, (hashes >> 16).astype(np.uint16)


@cache
def _load_content_mask(language: str) -> Bools:
    """Return whether each hash may be a content word."""
    stop_words = list(get_stop_words(language))
    starts, ends, hashes = _hash_word_prefixes(" ".join(stop_words))
    is_content = np.ones(2**16, bool)
    offsets = np.cumsum([0, *(len(word) + 1 for word in stop_words)])
    is_whole = np.isin(starts, offsets) & np.isin(ends + 1, offsets)
    is_content[hashes[is_whole]] = False
    return is_content
