"""A network with one hidden layer that scores English candidates as titles."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from subtopic._utils.arrays import Bools, Floats32, Ints, normalize_rows
from subtopic.models.embeddings import StaticEmbeddings, TokenBatch
from subtopic.models.layers import Tensor
from subtopic.models.loader import ModelSpec
from subtopic.titles.block_words import EnglishWords, expand_ranges
from subtopic.titles.candidates import Candidates, WordStatistics
from subtopic.titles.english import WordClass
from subtopic.titles.openings import skip_articles
from subtopic.titles.phrases import PhraseKind
from subtopic.titles.word_table import FIRST_WORD_ROW

RANKER_MODEL = ModelSpec("titles", version=2, requires=("vocabulary", "title_words"))
# The ranker has an embedding for each of this many frequent words, in each context slot.
CONTEXT_WORD_COUNT, CONTEXT_SLOT_COUNT = 500, 6
# A segment is embedded in pieces. These are the content words in the first two, and in the rest.
_PIECE_LENGTHS = (10, 30, 250)
_OPENING_WORDS = 60


class RankerInput(NamedTuple):
    """One row for each candidate.

    Attributes:
        features: Its counts, its position, and its cosine with parts of the text.
        embeddings: Its static embedding, normalized.
        contexts: The context embeddings of the words around it and of its link word.
    """

    features: Tensor
    embeddings: Tensor
    contexts: Tensor


def compute_logits(weights: Mapping[str, Tensor], inputs: RankerInput) -> Tensor:
    """Return each candidate's logit. The arguments are NumPy arrays or PyTorch tensors."""
    hidden = inputs.features @ weights["features"] + inputs.embeddings @ weights["embeddings"]
    for slot in range(CONTEXT_SLOT_COUNT):
        hidden += weights["contexts"][inputs.contexts[..., slot]]
    return (hidden + weights["bias"]).clip(min=0) @ weights["output"]


def build_ranker_input(
    words: EnglishWords,
    continues: Bools,
    statistics: WordStatistics,
    candidates: Candidates,
    embeddings: StaticEmbeddings,
) -> RankerInput:
    """Describe the candidates, of which there must be at least one."""
    content = words.is_content.nonzero()[0]
    tokens = words.table.get_tokens(words.rows.take(content), words.hashes.take(content))
    firsts, stops = content.searchsorted([candidates.firsts, candidates.stops])
    members, lengths = expand_ranges(firsts, stops), stops - firsts
    offsets = lengths.cumsum() - lengths
    vectors = normalize_rows(embeddings.embed(TokenBatch(tokens[members], lengths, offsets)))
    targets = _embed_segments(words, tokens, content.searchsorted(words.segment_edges), embeddings)
    cosines = (vectors[candidates.table] @ targets)[candidates.is_valid]

    members = content[members]
    word_features = _compute_word_features(words, statistics, members)
    totals = np.add.reduceat(word_features, offsets, axis=1)
    columns = [
        *_compute_phrase_features(words, continues, candidates),
        *(totals / lengths.astype(np.float32)),
        *word_features[:, offsets],
        *word_features[:, offsets + lengths - 1],
        *(3 * cosines.T),
        totals[0] / 2,
        lengths == 1,
        np.log(lengths),
    ]
    return RankerInput(np.array(columns, np.float32).T, vectors, _get_contexts(words, candidates))


def _compute_word_features(
    words: EnglishWords, statistics: WordStatistics, indexes: Ints
) -> Floats32:
    """Return one column for each of the content words at `indexes`. The first row is tf-idf."""
    segments, first_uses = words.segments[indexes], statistics.first_uses[indexes]
    depths = first_uses - words.segment_edges[segments]
    openness = np.exp(-depths.astype(np.float32) / _OPENING_WORDS)
    rows = [
        statistics.weights[indexes],
        np.log(statistics.counts[indexes]),
        statistics.shares[indexes],
        2 * words.inverse_frequencies[indexes],
        words.is_name[indexes],
        words.has_class(WordClass.VAGUE)[indexes],
        openness,
        openness * words.is_in_question[first_uses],
        (statistics.last_uses[indexes] - first_uses) / words.segment_lengths[segments],
    ]
    return np.array(rows, np.float32)


def _compute_phrase_features(
    words: EnglishWords, continues: Bools, candidates: Candidates
) -> list[np.ndarray]:
    occurrences, firsts, stops = candidates.occurrences, candidates.firsts, candidates.stops
    run_starts, counts = (
        occurrences.run_starts[candidates.runs],
        occurrences.counts[candidates.runs],
    )
    segments, block = candidates.segments, words.block
    segment_starts, segment_lengths = words.segment_edges[segments], words.segment_lengths[segments]
    units = words.unit_starts.searchsorted(firsts, side="right") - 1 - block.first_units[segments]
    units = units.clip(min=0)
    preceding_codes = words.codes[words.starts[firsts] - 1]
    uses, offsets = expand_ranges(run_starts, run_starts + counts), counts.cumsum() - counts
    is_bounded = ~continues[np.array([occurrences.firsts[uses], occurrences.stops[uses]])]
    return [
        np.log1p(candidates.salience),
        candidates.salience / candidates.salience[candidates.table[segments, 0]],
        np.log(counts),
        counts / occurrences.window_counts[candidates.runs],
        (stops - firsts) / 3,
        np.log(segment_lengths) - 5,
        block.segment_indexes[segments] == 0,
        np.log1p(firsts - segment_starts) / 2,
        (firsts - segment_starts) / segment_lengths,
        (occurrences.firsts[run_starts + counts - 1] - segment_starts) / segment_lengths,
        units == 0,
        np.log1p(units),
        words.starts_unit[firsts],
        words.is_in_question[firsts],
        words.is_in_question[firsts] & (firsts - segment_starts < 2 * _OPENING_WORDS),
        (preceding_codes == ord('"')) | (preceding_codes == ord("“")),
        continues[firsts],
        continues[stops],
        *(np.add.reduceat(is_bounded, offsets, axis=1, dtype=np.int32) / counts),
        *(candidates.kinds == kind for kind in PhraseKind),
    ]


def _embed_segments(
    words: EnglishWords, tokens: Ints, edges: Ints, embeddings: StaticEmbeddings
) -> Floats32:
    """Return a matrix for each segment, whose columns candidates are compared with."""
    first_length, second_length, piece_length = _PIECE_LENGTHS
    present = np.diff(edges).nonzero()[0]
    starts, stops = edges[present], edges[present + 1]
    offsets = np.arange(first_length + second_length, (stops - starts).max(), piece_length)
    piece_starts = starts[:, None] + np.append([0, first_length], offsets)
    piece_starts = piece_starts[piece_starts < stops[:, None]]
    pieces = embeddings.embed(TokenBatch.from_starts(tokens, piece_starts))
    first_pieces = piece_starts.searchsorted(starts)
    second_pieces = first_pieces + (stops - starts > first_length)
    wholes = normalize_rows(np.add.reduceat(pieces, first_pieces))

    windows = words.block.segment_windows[present]
    _, first_segments, windows, sizes = np.unique(windows, True, True, True)
    centres = (np.add.reduceat(wholes, first_segments) / sizes[:, None].astype(np.float32))[windows]
    indexes = np.arange(len(present))
    previous = np.maximum(indexes - 1, first_segments[windows])
    following = np.minimum(indexes + 1, (first_segments + sizes - 1)[windows])
    openings = pieces[first_pieces]
    vectors = [wholes, wholes - centres, centres, openings, openings + pieces[second_pieces]]
    vectors += [wholes[previous], wholes[following]]
    targets = np.zeros((len(edges) - 1, len(vectors), wholes.shape[1]), np.float32)
    targets[present] = normalize_rows(np.stack(vectors, axis=1))
    return targets.swapaxes(1, 2)


def _get_contexts(words: EnglishWords, candidates: Candidates) -> Ints:
    """Index any article, the two words before it, the next word, the link and the interrogative."""
    firsts, stops = candidates.firsts, candidates.stops
    previous_rows, rows, next_rows = words.contexts
    links = np.append(words.has_class(WordClass.LINK).nonzero()[0], len(words))
    first_links = links[links.searchsorted(firsts)]
    starts = skip_articles(words, firsts)
    slots = np.array(
        [
            previous_rows[firsts] * (starts < firsts),
            previous_rows[starts],
            previous_rows[starts - 1] * (previous_rows[starts] > 0),
            next_rows[stops - 1],
            rows.take(first_links, mode="clip") * (first_links < stops),
            rows[firsts] * (candidates.kinds == PhraseKind.QUESTION),
        ]
    )
    # Index 0 is punctuation or no word, and index 1 is any infrequent word.
    indexes = slots - FIRST_WORD_ROW + 2
    indexes = np.where((indexes >= 2) & (indexes < CONTEXT_WORD_COUNT), indexes, slots > 0)
    contexts: Ints = indexes.T + CONTEXT_WORD_COUNT * np.arange(CONTEXT_SLOT_COUNT)
    return contexts
