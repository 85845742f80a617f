"""Training documents become arrays of inputs and targets, on all cores."""

import multiprocessing
import os
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from random import Random
from typing import NamedTuple

import numpy as np

from subtopic._utils.arrays import normalize_rows
from subtopic.document import Document
from subtopic.methods.learned.blocks import MAX_BLOCK_UNITS
from subtopic.methods.learned.encoding import EncodedUnits, encode_any_language, encode_english
from subtopic.methods.learned.features import extract_features
from subtopic.methods.learned.networks import ITEM_KINDS, BoundaryOutputs
from subtopic.metrics.windows import compute_window_size
from subtopic.models.embeddings import EMBEDDING_WIDTH, StaticEmbeddings
from subtopic.models.transformer import TokenStream, build_token_stream
from subtopic.text.language import ENGLISH, UNKNOWN
from training.boundaries.augmentation import augment_rows
from training.boundaries.corpora import UNLABELLED, Rows
from training.boundaries.sampling import Mixture

_COUNT_RATE = 0.35
# Read as an unfamiliar language, English teaches `fast` the genres that only English covers.
_UNFAMILIAR_RATE = 0.22
_SHARD_COUNT = 64
# Forked workers inherit the corpora here, which would take longer to pickle than to sample.
_shared: list[tuple[dict[str, list[Rows]], StaticEmbeddings]] = []


class FastInputs(NamedTuple):
    """The inputs of `run_fast_network`, in narrow types so that millions of units fit in memory."""

    features: np.ndarray
    cue_ids: np.ndarray
    directions: np.ndarray


class TransformerInputs(NamedTuple):
    """The inputs of the transformer.

    Attributes:
        features: The result of `extract_features`.
        stream: The tokens.
        states: The marker and mean states (unit, 2, width), once the encoder is frozen.
    """

    features: np.ndarray
    stream: TokenStream
    states: np.ndarray | None = None


class Example(NamedTuple):
    """One document. `targets` has the transformer's columns, with `UNLABELLED` where unknown."""

    fast: FastInputs
    transformer: TransformerInputs | None
    targets: np.ndarray


def generate_examples(
    corpora: dict[str, list[Rows]],
    mixture: Mixture,
    table: StaticEmbeddings,
    unit_count: int,
    rng: Random,
    *,
    is_english: bool,
) -> list[Example]:
    """Return shuffled examples with about `unit_count` units in all."""
    _shared[:] = [(corpora, table)]
    generate = partial(_generate_shard, mixture, unit_count / _SHARD_COUNT, is_english)
    seeds = [rng.getrandbits(32) for _ in range(_SHARD_COUNT)]
    with ProcessPoolExecutor(os.cpu_count(), multiprocessing.get_context("fork")) as pool:
        examples = [example for shard in pool.map(generate, seeds) for example in shard]
    rng.shuffle(examples)
    return examples


def build_example(
    rows: Rows, table: StaticEmbeddings, *, is_english: bool, has_count: bool, is_unfamiliar: bool
) -> Example:
    """Encode `rows` as inference does. If `is_unfamiliar`, `fast` gets no embeddings or cues."""
    times = [row.time for row in rows if row.time]
    document = Document.from_units(
        [row.text for row in rows],
        [row.speaker for row in rows],
        times if len(times) == len(rows) else None,
        [index for index, row in enumerate(rows) if row.starts_paragraph],
    )
    boundaries = [index for index, row in enumerate(rows) if index and row.starts_segment]
    segment_lengths = np.array([has_count * len(rows) / (len(boundaries) + 1)])
    bits = np.array([row.item_bits for row in rows])[:, None]
    items = np.where(bits == UNLABELLED, UNLABELLED, bits >> np.arange(2 * len(ITEM_KINDS)) & 1)
    targets = np.column_stack([*_compute_targets(boundaries, len(rows)), items]).astype("f2")
    if not is_english:
        # Some languages have no stop words, so `fast` must also do without them.
        document = document.with_language(UNKNOWN) if is_unfamiliar else document
        return Example(
            _build_hashed_inputs(document, segment_lengths, is_unfamiliar), None, targets
        )

    document = document.with_language(ENGLISH)
    inputs = _build_fast_inputs(encode_english([document], table), segment_lengths)
    ids, counts = build_token_stream(document, table)
    stream = TokenStream(ids.astype(np.int16), counts)
    transformer = TransformerInputs(inputs.features, stream)
    if is_unfamiliar:
        inputs = _build_hashed_inputs(document, segment_lengths, hides_cues=True)
    return Example(inputs, transformer, targets)


def _generate_shard(
    mixture: Mixture, unit_count: float, is_english: bool, seed: int
) -> list[Example]:
    (corpora, table), rng, examples = _shared[0], Random(seed), []
    total_share = sum(sum(shares.values()) for shares in mixture.values())
    for name, shares in mixture.items():
        for sampler, share in shares.items():
            remaining = unit_count * share / total_share
            while remaining > 0:
                rows = augment_rows(sampler(corpora[name], rng), rng, is_english=is_english)
                rows = rows[:MAX_BLOCK_UNITS]
                # Keeping the last document only in proportion leaves the share unbiased.
                if len(rows) > 1 and rng.random() * len(rows) < remaining:
                    flags = {
                        "has_count": rng.random() < _COUNT_RATE,
                        "is_unfamiliar": rng.random() < _UNFAMILIAR_RATE,
                    }
                    examples.append(build_example(rows, table, is_english=is_english, **flags))
                remaining -= len(rows)
    return examples


def _build_fast_inputs(units: EncodedUnits, segment_lengths: np.ndarray) -> FastInputs:
    embeddings = units.static_embeddings
    shape = (units.layout.row_count, EMBEDDING_WIDTH)
    return FastInputs(
        extract_features(units, segment_lengths).astype("f2", order="C"),
        units.cue_ids.astype(np.int32),
        np.zeros(shape, "f2") if embeddings is None else normalize_rows(embeddings).astype("f2"),
    )


def _build_hashed_inputs(
    document: Document, segment_lengths: np.ndarray, hides_cues: bool
) -> FastInputs:
    inputs = _build_fast_inputs(encode_any_language([document]), segment_lengths)
    if hides_cues:
        inputs.cue_ids[:, 1:] = 0
    return inputs


def _compute_targets(boundaries: list[int], unit_count: int) -> BoundaryOutputs:
    exact = np.zeros(unit_count)
    exact[boundaries] = 1
    segment_length = unit_count / (len(boundaries) + 1)
    tolerance = max(1, int(segment_length / 10))
    close = np.convolve(exact, np.ones(2 * tolerance + 1))[tolerance:-tolerance] > 0
    width = compute_window_size(len(boundaries) + 1, unit_count)
    near = np.convolve(np.convolve(exact, np.ones(width)) > 0, np.ones(width), "valid") / width
    return BoundaryOutputs(exact, close, near, np.full(unit_count, np.log(segment_length)))
