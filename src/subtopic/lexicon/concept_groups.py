"""Cluster related concepts by WordNet distance and a user's glossary."""

from collections.abc import Collection, Mapping

import numpy as np

from subtopic._utils.arrays import Ints
from subtopic.lexicon.concepts import Mentions, normalize_concept
from subtopic.lexicon.phrase_matching import validate_phrases
from subtopic.lexicon.wordnet import load_wordnet

# For each term, the terms that belong in its chain.
type Glossary = Mapping[str, Collection[str]]
# A synset, or a concept's name.
type _Node = int | str
# Above this depth, as at "artifact" or "event", a shared hypernym relates almost anything.
_MIN_HYPERNYM_DEPTH = 6


def cluster_concepts(mentions: Mentions, steps: int, glossary: Glossary) -> Ints:
    """Return the cluster id of each concept, by leader clustering.

    In order of frequency, a concept leads a new cluster if it is more than `steps` links from every
    leader. Measuring from leaders keeps a cluster from drifting through all of WordNet. Synonyms
    are 0 links apart; a hypernym, hyponym, meronym or holonym is 1; coordinate terms are 2.
    """
    heads = _find_glossary_heads(glossary)
    clusters = np.arange(len(mentions.names))
    nearest: dict[_Node, tuple[int, int]] = {}
    for concept in (-np.bincount(mentions.ids)).argsort(kind="stable").tolist():
        ancestors = _find_ancestors(mentions.names[concept], steps, heads)
        paths = [
            (distance + nearest[node][0], nearest[node][1])
            for node, distance in ancestors.items()
            if node in nearest
        ]
        if paths and min(paths)[0] <= steps:
            clusters[concept] = min(paths)[1]
            # A glossary term adds its whole group, even to a cluster that it does not lead.
            ancestors = {node: distance for node, distance in ancestors.items() if node in heads}
        for node, links in ancestors.items():
            if node not in nearest or links < nearest[node][0]:
                nearest[node] = (links, int(clusters[concept]))
    return clusters


def validate_glossary(glossary: object) -> None:
    """Raise an error unless `glossary` is a mapping from terms to lists of terms."""
    if not isinstance(glossary, Mapping):
        raise TypeError(f"glossary must map each term to a list of terms, not {glossary!r}")
    validate_phrases("glossary", glossary)
    for head, related in glossary.items():
        validate_phrases(f"glossary[{head!r}]", related)


def list_glossary_terms(glossary: Glossary) -> list[str]:
    """Return every term of `glossary`."""
    return [term for head, related in glossary.items() for term in (head, *related)]


def _find_glossary_heads(glossary: Glossary) -> dict[str, str]:
    """Map each term to the first term of its group. Entries that share a term are one group."""
    parents: dict[str, str] = {}

    def find_head(name: str) -> str:
        while (parent := parents.setdefault(name, name)) != name:
            parents[name], name = parents[parent], parent
        return name

    for head, related in glossary.items():
        first = find_head(normalize_concept(head))
        for term in related:
            parents[find_head(normalize_concept(term))] = first
    return {name: find_head(name) for name in parents}


def _find_ancestors(name: str, steps: int, heads: Mapping[str, str]) -> dict[_Node, int]:
    """Map each hypernym and holonym within `steps` of the most frequent sense to its distance."""
    wordnet = load_wordnet()
    # An unlisted compound falls back to its head noun: a "high voltage line" is a "line".
    while " " in name and name not in wordnet.entries and name not in heads:
        name = name.partition(" ")[2]
    name = heads.get(name, name)
    level = wordnet.get_senses(name)[:1]
    # WordNet has no base form for a new word, yet "SDKs" repeats "SDK".
    links: dict[_Node, int] = {name: 0, name.removesuffix("s"): 0}
    for step in range(steps + 1):
        links |= dict.fromkeys(level, step)
        if step == steps or not level:
            break
        ancestors = (
            parent
            for synset in level
            for parent in wordnet.hypernyms[synset] + wordnet.holonyms[synset]
        )
        level = [
            node
            for node in ancestors
            if node not in links and wordnet.depths[node] >= _MIN_HYPERNYM_DEPTH
        ]
    return links
