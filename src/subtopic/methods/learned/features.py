"""The features of each gap, for training and for inference.

Row i describes unit i and the gap before it. Every feature is a relation between parts of the
text and none says what the text is about, so they transfer to new subjects and languages.
"""

from collections.abc import Sequence

import numpy as np

from subtopic._utils.arrays import Bools, Floats, Floats32, Ints
from subtopic.methods.learned.encoding import EncodedUnits
from subtopic.models.layers import WINDOW_WIDTHS, RowLayout, compute_window_cosines

# In words. Beyond these a text is just long, so that a book's segments do not grow with it.
_MAX_EDGE_DISTANCE, _MAX_TEXT_LENGTH = 735, 3000
_DISTANCE_BUCKETS = 9
_SPEAKER_SLOTS = 8
# The indexes in WINDOW_WIDTHS of the windows that a single unit is compared with.
_UNIT_WINDOWS = (2, 4)
_EPSILON = np.float32(1e-4)
# Position, similarity, repetition, paragraphs, speakers and pauses.
_GROUP_EDGES = np.cumsum([11, 14, 3 * _DISTANCE_BUCKETS + 1, 4, 14, 4]).tolist()
FEATURE_COUNT: int = _GROUP_EDGES[-1]


def extract_features(units: EncodedUnits, segment_lengths: Floats) -> Floats32:
    """Return the feature matrix, with values within a few units of zero.

    Args:
        units: A batch of documents.
        segment_lengths: For each document, the mean number of units in a segment if the caller
            set a count, and otherwise 0.
    """
    layout, word_counts = units.layout, units.word_counts
    features = np.zeros((FEATURE_COUNT, layout.row_count), np.float32)
    position, similarity, repetition, paragraphs, speakers, pauses = (
        features[start:stop] for start, stop in zip([0, *_GROUP_EDGES], _GROUP_EDGES, strict=False)
    )
    _fill_position_features(position, units, segment_lengths)
    _fill_similarity_features(similarity, units.embeddings, layout)
    _fill_repetition_features(repetition, units)
    _fill_paragraph_features(paragraphs, units)
    for document, rows in zip(units.documents, layout.slices, strict=True):
        if document.speakers is not None:
            _fill_speaker_features(speakers[:, rows], document.speakers, word_counts[rows])
        if document.times is not None:
            _fill_pause_features(pauses[:, rows], document.times, word_counts[rows])
    return features.T


def _fill_position_features(out: Floats32, units: EncodedUnits, segment_lengths: Floats) -> None:
    layout, word_counts = units.layout, units.word_counts
    totals = np.add.reduceat(word_counts, layout.first_rows)
    before = word_counts.cumsum() - word_counts - (totals.cumsum() - totals).repeat(layout.lengths)
    distances = np.minimum([before, totals.repeat(layout.lengths) - before], _MAX_EDGE_DISTANCE)
    out[0] = np.log1p(word_counts.astype(np.float32)) - 3
    out[1:3] = (np.log1p(distances.astype(np.float32)) - 7) / 2
    out[3], out[4] = layout.rows_before == 0, layout.rows_after == 0
    has_count, log_unit_length = segment_lengths > 0, np.log(totals / layout.lengths) - 3
    log_segment_length = np.log(np.maximum(segment_lengths, 1)) - 3
    document_features = [
        np.log(np.minimum(totals, _MAX_TEXT_LENGTH)) - 8,
        log_unit_length,
        has_count,
        has_count * log_segment_length,
        has_count * (log_segment_length + log_unit_length),
    ]
    out[5:10] = np.array(document_features, np.float32).repeat(layout.lengths, axis=1)
    out[10] = units.static_embeddings is None


def _fill_similarity_features(out: Floats32, embeddings: Floats32, layout: RowLayout) -> None:
    """Cosines across each gap, in what distinguishes its two sides from the whole document."""
    norms = np.sqrt(np.vecdot(embeddings, embeddings)) + _EPSILON
    # A long unit counts for more than a short one, but not in proportion.
    weights = np.sqrt(norms)
    vectors = embeddings * (1 / weights)[:, None]
    out[0] = np.log(weights)
    for rows in layout.slices:
        own, own_weights = vectors[rows], weights[rows]
        centroid = own.sum(0) / own_weights.sum()
        out[1, rows] = own @ centroid
        own -= own_weights[:, None] * centroid
        # Whiten, or the few dimensions that vary most would dominate.
        variances = np.einsum("ij,ij->j", own, own)
        own *= (variances * (len(variances) / (variances.sum() + _EPSILON)) + 0.3) ** -0.5
    out[1] *= 3 / weights

    sums = layout.compute_prefix_sums(vectors)
    cosines, squares = compute_window_cosines(sums, layout)
    out[2:10] = 2 * cosines
    # Each unit against the window before it, and against the window that it starts.
    own_products, scales = np.vecdot(vectors, sums), 2 / np.sqrt(squares[0, 1])
    for comparisons, index in zip(out[10:].reshape(-1, 2, len(sums)), _UNIT_WINDOWS, strict=True):
        if (width := WINDOW_WIDTHS[index]) < len(sums):
            comparisons[0, width:] = np.vecdot(vectors[width:], sums[:-width])
            comparisons[1, :-width] = np.vecdot(vectors[:-width], sums[width:])
            comparisons *= layout.neighbors[index] < len(sums)
        comparisons -= own_products
        comparisons *= scales / np.sqrt(squares[index])
    out[10:].clip(-2, 2, out=out[10:])


def _fill_repetition_features(out: Floats32, units: EncodedUnits) -> None:
    """Links from each content word to the next occurrence of its stem, bucketed by distance."""
    layout, (rows, weights, is_repeat, frequencies) = units.layout, units.occurrences
    row_count = layout.row_count
    # A word that occurs throughout the document marks no topic within it.
    lengths = layout.lengths.astype(np.float32).take(layout.document_indexes).take(rows)
    # Multiples of 1/1024 sum exactly, so no rounding error passes between documents.
    weights = np.rint(weights * 1024 * lengths / (lengths + 8 * frequencies.astype("f4"))) / 1024

    distances = rows[1:] - rows[:-1]
    links = (is_repeat[1:] & (distances > 0)).nonzero()[0]
    buckets = np.minimum(np.frexp(distances.take(links) - 1)[1], _DISTANCE_BUCKETS - 1)
    offsets, link_weights = buckets * row_count, weights.take(links)
    opened, closed, crossing = out[:-1].reshape(3, _DISTANCE_BUCKETS, row_count)
    np.add.at(opened.ravel(), offsets + rows.take(links), link_weights)
    np.add.at(closed.ravel(), offsets + rows.take(links + 1), link_weights)
    np.cumsum((opened - closed)[:, :-1], axis=1, out=crossing[:, 1:])
    crossing[:] = np.log1p(crossing) / 2
    content_weights = np.bincount(rows, weights, row_count).astype(np.float32)
    out[: 2 * _DISTANCE_BUCKETS] *= 4 / (content_weights + 1)
    out[-1] = np.log1p(content_weights)


def _fill_run_features(out: Floats32, is_first: Bools, word_counts: Ints) -> None:
    """Where runs of units start, and the words of its run before and after each gap."""
    offsets = word_counts.cumsum() - word_counts
    edges = np.append(offsets[is_first], offsets[-1] + word_counts[-1])
    runs = is_first.cumsum() - 1
    # The gap before a run's first unit gets the length of the previous run.
    distances = [offsets - edges.take(runs - is_first, mode="clip"), edges.take(runs + 1) - offsets]
    out[0], out[1] = 1, is_first
    out[2:] = np.log1p(np.array(distances, np.float32)) / 2 - 2


def _fill_paragraph_features(out: Floats32, units: EncodedUnits) -> None:
    layout = units.layout
    is_first = layout.rows_before == 0
    for document, rows in zip(units.documents, layout.slices, strict=True):
        is_first[rows][document.paragraphs] = True
    if np.count_nonzero(is_first) == len(layout.slices):
        return
    _fill_run_features(out, is_first, units.word_counts)
    out[2, layout.first_rows] = -2
    # One paragraph says nothing, and neither does one for each unit.
    counts = np.add.reduceat(is_first, layout.first_rows, dtype=np.int64)
    out *= ((counts > 1) & (counts < layout.lengths)).repeat(layout.lengths)


def _fill_speaker_features(
    out: Floats32, speakers: Sequence[str | None], word_counts: Ints
) -> None:
    """Turns, each speaker's share of the words, and changes in the mix of speakers."""
    ids = {name: index for index, name in enumerate(dict.fromkeys(speakers))}
    if len(ids) < 2:
        return
    speaker_ids = np.array([ids[name] for name in speakers])
    totals = np.bincount(speaker_ids, word_counts)
    _fill_run_features(out[:4], np.diff(speaker_ids, prepend=-1) != 0, word_counts)
    out[4] = 3 * totals[speaker_ids] / totals.sum()
    out[5] = np.log(len(ids))
    out[6] = speaker_ids == 0

    slots = (-totals).argsort(kind="stable").argsort() % _SPEAKER_SLOTS
    gaps, widths = np.arange(len(speakers)), np.array(WINDOW_WIDTHS[1:])[:, None]
    sums = np.zeros((len(speakers) + 1, _SPEAKER_SLOTS), np.float32)
    sums[gaps + 1, slots[speaker_ids]] = word_counts
    sums = sums.cumsum(axis=0)
    before = sums[:-1] - sums.take(gaps - widths, axis=0, mode="clip")
    after = sums.take(gaps + widths, axis=0, mode="clip") - sums[:-1]
    dots, before_squares, after_squares = (
        np.einsum("wis,wis->wi", *pair) for pair in ((before, after), (before,) * 2, (after,) * 2)
    )
    out[7:] = 2 - 2 * dots / (np.sqrt(before_squares * after_squares) + _EPSILON)


def _fill_pause_features(out: Floats32, times: Floats, word_counts: Ints) -> None:
    """The silence and the overlap before each unit, and its seconds per word."""
    starts, ends = times.T
    pauses = np.append(0, starts[1:] - np.maximum.accumulate(ends)[:-1])
    out[0] = 1
    out[1:] = np.log1p(np.clip([pauses, -pauses, (ends - starts) / word_counts], 0, 60))
