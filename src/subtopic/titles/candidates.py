"""Count each segment's phrases, and keep the most salient as title candidates."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from subtopic._utils.arrays import Bools, Floats32, Ints
from subtopic.titles.block_words import DescribedWords, NonEnglishWords
from subtopic.titles.phrases import PhraseKind, Phrases
from subtopic.titles.span_hashing import Hashes

CANDIDATE_COUNT = 24
# A topic is often named within this many words of its start.
_OPENING_WORDS = 40
# A sort key packs a window (7 bits), a hash (32), a word index (20) and a phrase length (4).
_INDEX_BITS, _LENGTH_BITS = 20, 4
_KIND_BITS = 2
# Word weights are summed in fixed point, so that a sum does not depend on the rest of the block.
_WEIGHT_SCALE = 1024


class PhraseOccurrences(NamedTuple):
    """Word ranges, sorted so that those with one hash in one segment form a run, earliest first.

    Attributes:
        firsts: The index of each range's first word.
        stops: The index after its last word.
        run_starts: The index of each run's first range.
        hashes: Each run's hash.
        counts: The number of ranges in each run.
        window_counts: The number of ranges with that hash in all segments of the window.
    """

    firsts: Ints
    stops: Ints
    run_starts: Ints
    hashes: Ints
    counts: Ints
    window_counts: Ints


class WordStatistics(NamedTuple):
    """For each word, its stem's use in its segment. All are 0 for a stop word.

    Attributes:
        counts: The number of uses.
        shares: Their share of the uses in the window.
        weights: A tf-idf weight.
        first_uses: The index of the stem's first use.
        last_uses: The index of its last use.
    """

    counts: Floats32
    shares: Floats32
    weights: Floats32
    first_uses: Ints
    last_uses: Ints


@dataclass(frozen=True)
class Candidates:
    """Distinct phrases, ordered by segment and then by descending salience.

    Attributes:
        occurrences: All occurrences of all phrases.
        runs: Each candidate's run in `occurrences`.
        firsts: The index of its first word, in its earliest occurrence.
        stops: The index after its last word.
        segments: The index of its segment.
        kinds: Its `PhraseKind`.
        salience: How much its segment uses it, and other text does not.
        table: A row of `CANDIDATE_COUNT` candidate indexes for each segment.
        is_valid: Whether each cell of `table` is a candidate rather than padding.
    """

    occurrences: PhraseOccurrences
    runs: Ints
    firsts: Ints
    stops: Ints
    segments: Ints
    kinds: Ints
    salience: Floats32
    table: Ints
    is_valid: Bools


def compute_word_statistics(words: DescribedWords) -> WordStatistics:
    """Count the stems of each segment and window."""
    indexes = words.is_content.nonzero()[0]
    stems = _group_occurrences(words, words.stems.take(indexes), indexes, indexes)
    counts = stems.counts.astype(np.float32)
    counts_by_word, shares = np.zeros((2, len(words)), np.float32)
    counts_by_word[stems.firsts] = counts.repeat(stems.counts)
    shares[stems.firsts] = (counts / stems.window_counts.astype(np.float32)).repeat(stems.counts)
    weights = np.log1p(counts_by_word) * np.sqrt(shares * words.inverse_frequencies)
    first_uses, last_uses = np.zeros((2, len(words)), np.int64)
    first_uses[stems.firsts] = stems.firsts.take(stems.run_starts).repeat(stems.counts)
    last_uses[stems.firsts] = stems.firsts.take(stems.run_starts + stems.counts - 1).repeat(
        stems.counts
    )
    return WordStatistics(counts_by_word, shares, weights, first_uses, last_uses)


def select_candidates(
    words: DescribedWords, phrases: Phrases, statistics: WordStatistics
) -> Candidates:
    """Keep each segment's most salient phrases. The same stems in any order are one phrase."""
    stem_sums = _sum_ranges(words.stems, phrases.firsts, phrases.stops)
    hashes = (stem_sums << _KIND_BITS) | phrases.kinds.astype(np.uint32)
    occurrences = _group_occurrences(words, hashes, phrases.firsts, phrases.stops)
    firsts = occurrences.firsts.take(occurrences.run_starts)
    stops = occurrences.stops.take(occurrences.run_starts)
    segments, kinds = words.segments.take(firsts), occurrences.hashes & (2**_KIND_BITS - 1)

    fixed_weights = (statistics.weights * _WEIGHT_SCALE).astype(np.uint32)
    salience = _sum_ranges(fixed_weights, firsts, stops).astype(np.float32) / _WEIGHT_SCALE
    lengths = _sum_ranges(words.is_content.astype(np.uint32), firsts, stops).astype(np.float32)
    lengths = np.maximum(lengths, 1)
    if isinstance(words, NonEnglishWords):
        salience *= _compute_cohesion(words, phrases.continues, occurrences) / lengths
    else:
        # Part of a longer compound is a phrase only if it is one word, or is repeated.
        is_fragment = phrases.continues.take(stops) & (stops - firsts > 1)
        salience *= ~is_fragment | (occurrences.counts > 1)
        salience *= (1 + (kinds == PhraseKind.QUESTION).astype(np.float32)) / np.sqrt(lengths)
    depths = (firsts - words.segment_edges.take(segments)).astype(np.float32)
    salience *= 1 + np.exp(-depths / _OPENING_WORDS)
    salience *= np.sqrt(np.sqrt(occurrences.counts.astype(np.float32)))

    runs = _select_highest(salience, segments, len(words.segment_lengths))
    edges = segments[runs].searchsorted(np.arange(len(words.segment_edges)))
    table = edges[:-1, None] + np.arange(CANDIDATE_COUNT)
    is_valid = table < edges[1:, None]
    return Candidates(
        occurrences,
        runs,
        firsts[runs],
        stops[runs],
        segments[runs],
        kinds[runs],
        salience[runs],
        table * is_valid,
        is_valid,
    )


def _group_occurrences(
    words: DescribedWords, hashes: Hashes, firsts: Ints, stops: Ints
) -> PhraseOccurrences:
    keys = (words.windows.take(firsts) << 32) | hashes
    keys = (((keys << _INDEX_BITS) | firsts) << _LENGTH_BITS) | (stops - firsts)
    keys.sort()
    firsts = (keys >> _LENGTH_BITS) & (2**_INDEX_BITS - 1)
    stops = firsts + (keys & (2**_LENGTH_BITS - 1))
    keys >>= _INDEX_BITS + _LENGTH_BITS
    starts_window_run = _mark_changes(keys)
    run_starts = (starts_window_run | _mark_changes(words.segments.take(firsts))).nonzero()[0]
    window_counts = np.diff(starts_window_run.nonzero()[0], append=len(keys))
    return PhraseOccurrences(
        firsts,
        stops,
        run_starts,
        keys.take(run_starts),
        np.diff(run_starts, append=len(keys)),
        window_counts.take(starts_window_run.take(run_starts).cumsum() - 1),
    )


def _mark_changes(values: Ints) -> Bools:
    is_changed = np.ones(len(values), np.bool_)
    is_changed[1:] = values[1:] != values[:-1]
    return is_changed


def _sum_ranges(values: Hashes, firsts: Ints, stops: Ints) -> Hashes:
    totals = np.zeros(len(values) + 1, np.uint32)
    values.cumsum(out=totals[1:], dtype=np.uint32)
    return totals.take(stops) - totals.take(firsts)


def _select_highest(salience: Floats32, segments: Ints, segment_count: int) -> Ints:
    """Return the indexes of each segment's highest positive values, in descending order."""
    # Positive floats sort as their bit patterns do. Ties keep their order.
    indexes = (salience > 0).nonzero()[0]
    descending = (2**31 - 1 - salience.take(indexes).view(np.int32).astype(np.int64)) >> 2
    keys = np.sort((segments.take(indexes) << 53) | (descending << 24) | indexes)
    edges = np.append(keys.searchsorted(np.arange(segment_count) << 53), len(keys))
    table = edges[:-1, None] + np.arange(CANDIDATE_COUNT)
    selected: Ints = keys[table[table < edges[1:, None]]] & (2**24 - 1)
    return selected


def _compute_cohesion(
    words: DescribedWords, continues: Bools, phrases: PhraseOccurrences
) -> Floats32:
    """Without a tagger, only repetition shows which words belong together.

    A phrase is complete if it recurs with varied neighbours. One that always has the same word
    beside it is a fragment, and several words that occur together once may be anything.
    """
    lengths = (phrases.stops - phrases.firsts).astype(np.float32)
    window_counts = phrases.window_counts.repeat(phrases.counts)
    cohesion = np.where(window_counts > 1, lengths**0.7, 0.7 / np.sqrt(lengths))
    hashes = phrases.hashes.repeat(phrases.counts) << 24
    for edges, neighbours in ((phrases.firsts, phrases.firsts - 1), (phrases.stops, phrases.stops)):
        inner = continues.take(edges).nonzero()[0]
        pairs = hashes[inner] | (words.hashes[neighbours[inner]] >> 8)
        _, inverse, counts = np.unique(pairs, return_inverse=True, return_counts=True)
        cohesion[inner] *= 1.1 - counts[inverse] / window_counts[inner]
    runs = np.arange(len(phrases.counts)).repeat(phrases.counts)
    means: Floats32 = (np.bincount(runs, cohesion) / phrases.counts).astype(np.float32)
    return means
