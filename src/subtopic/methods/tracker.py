"""Tracker (Chibelushi and Sharp 2008): lexical chains and speech cue phrases, for meetings.

Utterances without a noun are skipped, as in the paper's matrix, so each distance here counts
utterances with nouns. A position is an index among those.
"""

from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from subtopic._utils.arrays import Floats, Ints
from subtopic.document import Document
from subtopic.lexicon.concept_groups import (
    Glossary,
    cluster_concepts,
    list_glossary_terms,
    validate_glossary,
)
from subtopic.lexicon.concepts import Mentions, find_mentions
from subtopic.lexicon.cue_phrases import Cue, find_cues, load_cue_weights, parse_cue
from subtopic.lexicon.lexical_chains import LexicalChains, build_chains
from subtopic.lexicon.phrase_matching import validate_phrases
from subtopic.methods.parameters import validate_integer
from subtopic.text.words import find_words

# By default a chain fades after this many utterances, or sooner in a short meeting.
_DEFAULT_FADE, _MIN_FADES_PER_MEETING = 40, 8
# A cue is near a boundary if no more than this many utterances lie between them.
_CUE_RADIUS = 2
_TURNOVER_WEIGHT = 0.75
# The threshold on cue weight plus chain turnover is this times the logarithm of the meeting's
# length, since a longer meeting has more false peaks.
_THRESHOLD_FACTOR = 0.45
# Enough to confirm a boundary alone.
_USER_CUE_WEIGHT = 6.0


class Stages(NamedTuple):
    """The result of each stage. A boundary is the index of the unit that starts a segment.

    Attributes:
        utterances: The indexes of the units that mention a concept.
        similarity: Row `i` has the cosines of utterance `i` with each of the next `threshold`.
        initial: The boundaries of stage 1.
        chains: The lexical chains, with the `mentions` of nouns and compound nouns.
        intermediate: The boundaries of stage 2.
        topic_chains: For each segment of stage 2, the index of its most frequent chain.
        cues: The cue phrases that were found.
        final: The boundaries of stage 3.
        scores: The score of each gap. It is above zero at the final boundaries.
    """

    utterances: Ints
    similarity: Floats
    initial: list[int]
    chains: LexicalChains
    intermediate: list[int]
    topic_chains: list[int]
    cues: list[Cue]
    final: list[int]
    scores: Floats


@dataclass(frozen=True)
class Tracker:
    """Chibelushi and Sharp's three stages, for meetings in English.

    Attributes:
        threshold: Utterances that are further apart than this are not compared in stage 1.
        fade: A chain ends when this many utterances pass with none of its members. By default 40,
            or an eighth of a short meeting.
        steps: The maximum WordNet distance between related nouns. At 0 only synonyms are related.
        glossary: For each term, more terms that belong in its chain.
        cues: More cue phrases. One that starts with `^` counts only at the start of an utterance.
    """

    threshold: int = 5
    fade: int | None = None
    steps: int = 2
    glossary: Glossary = field(default_factory=dict, hash=False)
    cues: Collection[str] = field(default=(), hash=False)

    def __post_init__(self) -> None:
        validate_integer("threshold", self.threshold)
        validate_integer("steps", self.steps, minimum=0)
        if self.fade is not None:
            validate_integer("fade", self.fade)
        validate_glossary(self.glossary)
        validate_phrases("cues", self.cues)

    def score(self, document: Document, count: int | None = None) -> Floats:
        """Return the evidence for each boundary of stage 3. Other gaps rank lower."""
        return self.stages(document).scores

    def stages(self, document: Document) -> Stages:
        """Run the three stages, and return what each one found."""
        words = find_words(document)
        mentions = find_mentions(document, words, list_glossary_terms(self.glossary))
        utterances, positions = np.unique(mentions.units, return_inverse=True)
        length = len(utterances)

        similarity = _compute_cosines(mentions, positions, length, min(self.threshold, length))
        initial = _find_uncrossed_gaps(similarity)

        fade = self.fade or min(_DEFAULT_FADE, max(length // _MIN_FADES_PER_MEETING, 2))
        clusters = cluster_concepts(mentions, self.steps, self.glossary)
        chains = build_chains(mentions, clusters, positions, length, fade)
        windows = list(_extend_windows(chains, positions, initial))
        intermediate = [stop for stop, _ in windows[:-1]]

        user_cues = dict.fromkeys(map(parse_cue, self.cues), _USER_CUE_WEIGHT)
        cues = find_cues(words, {**load_cue_weights(), **user_cues})
        cue_weights = np.zeros(len(document.spans))
        np.add.at(cue_weights, [cue.unit for cue in cues], [cue.weight for cue in cues])
        scores = _confirm_boundaries(
            intermediate, utterances, cue_weights, chains.compute_turnover(fade), fade // 2
        )
        return Stages(
            utterances,
            similarity,
            utterances[initial].tolist(),
            chains,
            utterances[intermediate].tolist(),
            [chain for _, chain in windows],
            cues,
            ((scores > 0).nonzero()[0] + 1).tolist(),
            scores,
        )


def _compute_cosines(mentions: Mentions, positions: Ints, length: int, band: int) -> Floats:
    """Return the part of the paper's UCS matrix that is within `band` of its diagonal."""
    keys, counts = np.unique(mentions.ids * 2 * length + positions, return_counts=True)
    rows = keys % max(2 * length, 1)
    values = counts / np.sqrt(np.bincount(rows, counts**2))[rows]
    cosines = np.zeros((length, band))
    for distance in range(1, band + 1):
        later = keys.searchsorted(keys + distance).clip(max=len(keys) - 1)
        products = values * values[later] * (keys[later] == keys + distance)
        cosines[:, distance - 1] = np.bincount(rows, products, length)
    return cosines


def _find_uncrossed_gaps(similarity: Floats) -> Ints:
    """Stage 1: cut where no utterance before has anything in common with one after."""
    distances = np.arange(1, similarity.shape[1] + 1)
    furthest = np.arange(len(similarity)) + (distances * (similarity > 0)).max(axis=1, initial=0)
    return np.flatnonzero(np.maximum.accumulate(furthest)[:-1] == range(len(furthest) - 1)) + 1


def _extend_windows(
    chains: LexicalChains, positions: Ints, initial: Ints
) -> Iterator[tuple[int, int]]:
    """Stage 2: yield where each window stops, and its most frequent chain.

    A window opens on an initial segment, and extends until its most frequent chain fades.
    """
    initial_stops = np.append(initial, chains.length)
    first_mentions = positions.searchsorted(range(chains.length + 1)).tolist()
    chain_ids, sizes, lasts = (a.tolist() for a in (chains.chain_ids, chains.sizes, chains.lasts))
    stop = 0
    while stop < chains.length:
        chain_counts: Counter[int] = Counter()
        top_chain = chain_ids[first_mentions[stop]]
        target_stop = int(initial_stops[initial_stops.searchsorted(stop, side="right")])
        while stop < target_stop:
            for chain in chain_ids[first_mentions[stop] : first_mentions[target_stop]]:
                chain_counts[chain] += 1
                if (chain_counts[chain], sizes[chain]) > (
                    chain_counts[top_chain],
                    sizes[top_chain],
                ):
                    top_chain = chain
            stop, target_stop = target_stop, lasts[top_chain] + 1
        yield stop, top_chain


def _confirm_boundaries(
    boundaries: list[int],
    utterances: Ints,
    cue_weights: Floats,
    turnover: Floats,
    min_distance: int,
) -> Floats:
    """Stage 3: move each boundary to the strongest cue near it, and score it there.

    Non-maximum suppression keeps the stronger of two boundaries within `min_distance`. For a larger
    `count`, the other gaps are scored in the same way, and rank below the boundaries.
    """
    positions = np.arange(1, len(utterances))
    lows = utterances[np.maximum(positions - 1 - _CUE_RADIUS, 0)] + 1
    highs = utterances[np.minimum(positions + _CUE_RADIUS, len(utterances) - 1)] + 1
    spans = zip(lows.tolist(), highs.tolist(), strict=True)
    best = np.array([low + cue_weights[low:high].argmax() for low, high in spans], np.int64)
    units = np.where(cue_weights[best] > 0, best, utterances[1:])
    evidence = cue_weights[units] + _TURNOVER_WEIGHT * turnover
    evidence -= _THRESHOLD_FACTOR * np.log(max(len(utterances), 1))
    is_boundary = np.isin(positions, boundaries)
    evidence[~is_boundary] = -np.logaddexp(0, -evidence[~is_boundary])

    scores: Floats = np.tanh(cue_weights[1:]) - 2 + evidence.min(initial=0)
    is_unsuppressed = np.minimum(positions, len(utterances) - positions) > min_distance // 2
    for gap in (-evidence).argsort(kind="stable").tolist():
        if is_unsuppressed[gap]:
            scores[units[gap] - 1] = max(scores[units[gap] - 1], evidence[gap])
            is_unsuppressed[max(gap - min_distance, 0) : gap + min_distance + 1] = False
    return scores
