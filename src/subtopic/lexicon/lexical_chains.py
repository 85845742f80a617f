"""Lexical chains (Morris and Hirst 1991): runs of related nouns that are near one another."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from subtopic._utils.arrays import Floats, Ints
from subtopic._utils.lazy_sequence import LazySequence
from subtopic.lexicon.concepts import Mentions


class Chain(NamedTuple):
    """The concept and the unit of each member of a chain, in order."""

    concepts: list[str]
    units: list[int]


@dataclass(frozen=True, eq=False, repr=False)
class LexicalChains(LazySequence[Chain]):
    """Every chain, those of one member included, in the order in which they start.

    A position is the index of a unit or of an utterance. Gap `i` follows position `i`.

    Attributes:
        mentions: The members of all the chains.
        chain_ids: The chain of each mention.
        firsts: The position of each chain's first member.
        lasts: The position of its last.
        sizes: The number of its members.
        length: The number of positions.
    """

    mentions: Mentions
    chain_ids: Ints
    firsts: Ints
    lasts: Ints
    sizes: Ints
    length: int

    def __len__(self) -> int:
        return len(self.sizes)

    def counts(self, weights: Floats | None = None) -> tuple[Floats, Floats, Floats]:
        """Count the chains that end before each gap, that begin after it, and that are active.

        A chain within one position spans no gap, so it is omitted.
        """
        chain_weights = (self.lasts > self.firsts) * (1.0 if weights is None else weights)
        ends, begins = (
            np.bincount(positions, chain_weights, self.length).astype(np.float64)
            for positions in (self.lasts, self.firsts)
        )
        active = np.maximum((begins - ends).cumsum(dtype=np.float64), 0)
        return ends[:-1], begins[1:], active[:-1]

    def compute_turnover(self, radius: int) -> Floats:
        """Return the chains that end or begin within `radius` of each gap, per active chain.

        The result is a z-score. A chain is weighted by the logarithm of its size, and by a kernel
        that decays linearly with the distance from the gap.
        """
        ends, begins, active = self.counts(np.log(self.sizes))
        if not len(active):
            return active
        kernel = np.linspace(1, 0, min(radius, len(active)), endpoint=False)
        changes = np.convolve(ends, kernel)[: len(active)]
        changes += np.convolve(begins[::-1], kernel)[: len(active)][::-1]
        ratios = np.round(changes / (changes + 2 * active + 1), 9)
        deviations: Floats = (ratios - ratios.mean()) / max(float(ratios.std()), 1e-9)
        return deviations

    def _get_item(self, index: int) -> Chain:
        members = self._members[index]
        names = [self.mentions.names[concept] for concept in self.mentions.ids[members].tolist()]
        return Chain(names, self.mentions.units[members].tolist())

    @cached_property
    def _members(self) -> list[Ints]:
        return np.split(self.chain_ids.argsort(kind="stable"), self.sizes.cumsum()[:-1])


def build_chains(
    mentions: Mentions, clusters: Ints, positions: Ints, length: int, max_distance: int
) -> LexicalChains:
    """Chain the mentions of each cluster, splitting where two are over `max_distance` apart."""
    order = clusters[mentions.ids].argsort(kind="stable")
    sorted_clusters, sorted_positions = clusters[mentions.ids[order]], positions[order]
    breaks = (np.diff(sorted_clusters, prepend=-1) > 0) | (
        np.diff(sorted_positions, prepend=0) > max_distance
    )
    chain_heads = np.zeros(len(order), np.int64)
    chain_heads[order] = order[breaks][breaks.cumsum() - 1]
    first_members, chain_ids, sizes = np.unique(
        chain_heads, return_inverse=True, return_counts=True
    )
    lasts = np.zeros(len(sizes), np.int64)
    np.maximum.at(lasts, chain_ids, positions)
    return LexicalChains(mentions, chain_ids, positions[first_members], lasts, sizes, length)
