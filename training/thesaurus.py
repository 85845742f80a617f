"""Estimate the weights of Yarowsky's classifier from the train splits, with no sense labels."""

from pathlib import Path

import numpy as np
from scipy import sparse

from subtopic._utils.arrays import Floats, Ints
from subtopic.document import Document
from subtopic.lexicon.pos_tagger import Tag, tag_words
from subtopic.lexicon.thesaurus import THESAURUS_MODEL, WEIGHT_STEP, WINDOW_RADIUS, list_candidates
from subtopic.lexicon.wordnet import load_wordnet
from subtopic.models.loader import pack_strings
from subtopic.text.terms import Terms, find_terms
from training.sources import Sources

_CORPORA = ("wiki-schools", "openstax")
_STEM_COUNT = 12_000
# A noun's contexts are weighted by 1 / frequency, so that no frequent noun dominates its category.
# The frequency is floored at this value.
_MIN_FREQUENCY = 30
# The weight, in words, of the whole corpus in the estimate of P(word | category).
_SMOOTHING = 1000


def write_thesaurus(sources: Sources, directory: Path) -> None:
    """Write `thesaurus.npz`, for the tagger and the categories in `directory`."""
    texts = [text for name in _CORPORA for text in sources[name]]
    document = Document.from_units(unit for text in texts for unit in text.units)
    terms, wordnet = find_terms(document), load_wordnet(directory)
    is_noun = tag_words(document.text, terms.words, directory) == Tag.NOUN
    nouns, categories = list_candidates(terms, is_noun, wordnet)

    # Each occurrence is divided among its senses, which WordNet lists by frequency.
    ranks = np.arange(len(nouns)) - nouns.searchsorted(nouns) + 1.0
    sense_priors = ranks**-2 / np.bincount(nouns, ranks**-2)[nouns]
    frequencies = np.bincount(terms.ids)
    evidence = sparse.csr_array(
        (
            sense_priors / np.maximum(frequencies[terms.ids[nouns]], _MIN_FREQUENCY),
            (categories, nouns),
        ),
        shape=(len(wordnet.category_names), len(terms.ids)),
    )
    stems = (-frequencies).argsort(kind="stable")[:_STEM_COUNT]
    cooccurrences = _count_cooccurrences(evidence, terms, stems)

    marginal = cooccurrences.sum(axis=0) / cooccurrences.sum()
    conditional = (cooccurrences + _SMOOTHING * marginal) / (
        cooccurrences.sum(axis=1, keepdims=True) + _SMOOTHING
    )
    weights = np.round(np.log(conditional / marginal) / WEIGHT_STEP).astype(np.int8)
    priors = np.bincount(categories, sense_priors, len(weights)) + 1
    arrays = {
        "stems": pack_strings(terms.stems[stem] for stem in stems),
        "weights": np.pad(weights, ((0, 0), (1, 0))),
        "log_priors": np.log(priors / priors.sum()),
    }
    THESAURUS_MODEL.save(arrays, directory, compress=True)


def _count_cooccurrences(evidence: sparse.csr_array, terms: Terms, stems: Ints) -> Floats:
    """Count each of `stems` in the contexts of each category's terms, weighted by `evidence`."""
    columns = np.full(len(terms.stems), len(stems))
    columns[stems] = range(len(stems))
    context = np.full(len(terms.words.ids) + 2 * WINDOW_RADIUS, len(stems))
    context[terms.positions + WINDOW_RADIUS] = columns[terms.ids]
    offsets = np.delete(np.arange(2 * WINDOW_RADIUS + 1), WINDOW_RADIUS)
    cooccurrences = np.zeros((evidence.shape[0], len(stems)))
    for category, row in enumerate(evidence):
        neighbors = context[terms.positions[row.indices, None] + offsets].ravel()
        weights = row.data.repeat(len(offsets))
        cooccurrences[category] = np.bincount(neighbors, weights, len(stems) + 1)[:-1]
    return cooccurrences
