"""Lexical chains (Morris and Hirst 1991, Hearst 1993): cut where many end and many begin."""

from dataclasses import dataclass, field

import numpy as np

from subtopic._utils.arrays import Floats
from subtopic.document import Document
from subtopic.lexicon.concept_groups import (
    Glossary,
    cluster_concepts,
    list_glossary_terms,
    validate_glossary,
)
from subtopic.lexicon.concepts import find_mentions
from subtopic.lexicon.lexical_chains import LexicalChains, build_chains
from subtopic.methods.parameters import validate_integer
from subtopic.methods.valleys import find_valleys
from subtopic.text.words import find_words

# Chains that end or begin within this many units of a gap count towards it.
_TURNOVER_RADIUS = 4
# A peak is a boundary if it is this many standard deviations above the mean.
_TURNOVER_THRESHOLD = 1.5


@dataclass(frozen=True)
class Chains:
    """Chains of related nouns, for English.

    Attributes:
        fade: A chain ends when this many units pass with none of its members.
        steps: The maximum WordNet distance between related nouns. At 0 only synonyms are related.
        glossary: For each term, more terms that belong in its chain.
    """

    fade: int = 10
    steps: int = 2
    glossary: Glossary = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        validate_integer("fade", self.fade)
        validate_integer("steps", self.steps, minimum=0)
        validate_glossary(self.glossary)

    def score(self, document: Document, count: int | None = None) -> Floats:
        """Return the height of each peak in the turnover of chains. Other gaps rank lower."""
        turnover = self.chains(document).compute_turnover(_TURNOVER_RADIUS)
        # Chains begin at the start of any text and end at its end, whatever the topic does.
        peaks = (
            find_valleys(-turnover[_TURNOVER_RADIUS - 1 : 1 - _TURNOVER_RADIUS])[0]
            + _TURNOVER_RADIUS
            - 1
        )
        scores: Floats = turnover - _TURNOVER_THRESHOLD - np.ptp(turnover)
        scores[peaks] = turnover[peaks] - _TURNOVER_THRESHOLD
        return scores

    def chains(self, document: Document) -> LexicalChains:
        """Return the chains. Their `counts()` end with Hearst's curve of active chains."""
        mentions = find_mentions(document, find_words(document), list_glossary_terms(self.glossary))
        clusters = cluster_concepts(mentions, self.steps, self.glossary)
        return build_chains(mentions, clusters, mentions.units, len(document.spans), self.fade)
