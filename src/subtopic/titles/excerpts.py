"""A bounded excerpt of each segment, as input for a language model."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from subtopic._utils.arrays import Floats, Ints
from subtopic.text.characters import replace_surrogates
from subtopic.text.terms import Terms, find_terms
from subtopic.titles.labels import LabelRequest

_PASSAGE_WORDS = 28
# The share of an excerpt that is the segment's opening, whatever its salience.
_OPENING_RATIO = 0.4
# Terms of imagined other text, so that a document's only segment has salient terms too.
_PRIOR_TERM_COUNT = 500
# A passage's score doubles at the start of its segment, and the bonus decays over this many words.
_POSITION_DECAY_WORDS = 200
_OMISSION_MARK = " ... "
# Stems that are frequent in speech on any subject.
_DISCOURSE_STEMS = """
    like know think thing right mean actual basic exact kind sort well go get say want lot stuff
    thank guess said see
""".split()  # noqa: SIM905


def select_excerpts(request: LabelRequest, max_words: int) -> Iterator[str]:
    """Yield each segment's opening and most salient passages, in `max_words` words and one line."""
    text, terms = replace_surrogates(request.document.text), find_terms(request.document)
    words, totals = terms.words, np.bincount(terms.ids)
    totals[[stem in _DISCOURSE_STEMS for stem in terms.stems]] = len(terms.ids) + _PRIOR_TERM_COUNT
    for first, stop in pairwise(words.units.searchsorted(request.edges).tolist()):
        own = slice(*terms.positions.searchsorted([first, stop]))
        salience = _compute_salience(terms.ids[own], totals, len(terms.ids))
        runs = _select_passages(
            terms, range(first, stop), terms.positions[own], salience, max_words
        )
        # A passage ends where the next starts, and so keeps its punctuation.
        end = request.document.spans[words.units[stop - 1], 1] if first < stop else 0
        passages = (text[words.starts[a] : words.starts[b] if b < stop else end] for a, b in runs)
        yield " ".join(_OMISSION_MARK.join(passages).split())


def _compute_salience(ids: Ints, totals: Ints, term_count: int) -> Floats:
    """Return each term's log-likelihood ratio in its segment against the whole document."""
    stems, inverse, counts = np.unique(ids, return_inverse=True, return_counts=True)
    expected = totals[stems] * len(ids) / (term_count + _PRIOR_TERM_COUNT)
    salience: Floats = (counts * np.log(counts / expected)).clip(min=0)[inverse]
    return salience


def _select_passages(
    terms: Terms, segment: range, positions: Ints, salience: Floats, max_words: int
) -> list[tuple[int, int]]:
    """Return the word ranges of the selected passages, in order, with adjacent ones merged."""
    units = terms.words.units[segment.start : segment.stop]
    indexes = np.arange(len(units))
    is_start = (indexes - units.searchsorted(units)) % _PASSAGE_WORDS == 0
    starts, passages = indexes[is_start], is_start.cumsum() - 1
    lengths = np.diff(starts, append=len(units))
    totals = np.bincount(passages[positions - segment.start], np.sqrt(salience), len(starts))
    scores = totals / (lengths + _PASSAGE_WORDS / 3) * (1 + np.exp(-starts / _POSITION_DECAY_WORDS))
    scores[starts < _OPENING_RATIO * max_words] = np.inf
    order = (-scores).argsort(kind="stable")
    is_selected = np.zeros(len(starts), np.bool_)
    is_selected[order[lengths[order].cumsum() <= max_words]] = True
    edges = np.diff(is_selected[passages], prepend=False, append=False).nonzero()[0] + segment.start
    return list(zip(edges[::2].tolist(), edges[1::2].tolist(), strict=True))
