"""Choose the thesaurus category of each noun from its context (Yarowsky 1992)."""

from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np

from subtopic._utils.arrays import Bools, Floats, Ints
from subtopic.lexicon.wordnet import WordNet, load_wordnet
from subtopic.models.loader import WEIGHTS_DIRECTORY, ModelSpec, unpack_strings
from subtopic.text.terms import Terms

THESAURUS_MODEL = ModelSpec("thesaurus", version=1)
# The number of context words on each side of a noun.
WINDOW_RADIUS = 50
# The quantization step of the weights.
WEIGHT_STEP = 0.25
NO_CATEGORY = -1


def categorize_nouns(terms: Terms, is_noun: Bools, directory: Path = WEIGHTS_DIRECTORY) -> Ints:
    """Return the category of each term, or `NO_CATEGORY` if it is not a noun that WordNet has.

    Of the categories that list the noun, it is the one with the largest sum, over the context, of
    log(P(word | category) / P(word)), plus log P(category).

    Args:
        terms: The terms of an English document.
        is_noun: For each of its words, whether it is a noun.
        directory: The directory of the model files.
    """
    columns, weights, log_priors = _load_thesaurus(directory)
    nouns, categories = list_candidates(terms, is_noun, load_wordnet(directory))
    column_of_stem = np.array([columns.get(stem, 0) for stem in terms.stems], np.int64)
    context = np.zeros(len(is_noun) + 2 * WINDOW_RADIUS, np.int64)
    context[terms.positions + WINDOW_RADIUS] = column_of_stem[terms.ids]

    sums = np.zeros(len(nouns), np.int16)
    rows, positions = categories * weights.shape[1], terms.positions[nouns]
    for offset in chain(range(WINDOW_RADIUS), range(WINDOW_RADIUS + 1, 2 * WINDOW_RADIUS + 1)):
        sums += weights.take(rows + context[offset:].take(positions))
    order = np.lexsort((-(sums * WEIGHT_STEP + log_priors[categories]), nouns))
    best = order[np.diff(nouns, prepend=-1) > 0]
    chosen = np.full(len(terms.ids), NO_CATEGORY)
    chosen[nouns[best]] = categories[best]
    return chosen


def list_candidates(terms: Terms, is_noun: Bools, wordnet: WordNet) -> tuple[Ints, Ints]:
    """Pair each noun's index among the terms with the category of each of its senses, in order."""
    nouns = is_noun[terms.positions].nonzero()[0]
    forms, form_of_noun = np.unique(terms.words.ids[terms.positions[nouns]], return_inverse=True)
    bases = (wordnet.get_base_form(terms.words.forms[form]) for form in forms.tolist())
    senses = [wordnet.get_senses(base) if base else [] for base in bases]
    counts = np.array([len(form_senses) for form_senses in senses], np.int64)
    listed = wordnet.categories[np.fromiter(chain.from_iterable(senses), np.int64)]
    repeats = counts[form_of_noun]
    shifts = (counts.cumsum()[form_of_noun] - repeats.cumsum()).repeat(repeats)
    return nouns.repeat(repeats), listed[np.arange(len(shifts)) + shifts]


@cache
def _load_thesaurus(directory: Path) -> tuple[dict[str, int], np.ndarray, Floats]:
    """Return the column of each stem, the weights, and the log priors. Column 0 is all zeros."""
    tables = THESAURUS_MODEL.load(directory)
    columns = {stem: column for column, stem in enumerate(unpack_strings(tables["stems"]), 1)}
    return columns, tables["weights"], tables["log_priors"]
