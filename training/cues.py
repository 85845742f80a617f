"""Derive Tracker's speech cue phrases from the meetings of the train splits."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy import optimize, sparse, special

from subtopic._utils.arrays import Bools, Floats
from subtopic.corpus import LabelledDocument
from subtopic.lexicon.cue_phrases import START_ANCHOR
from subtopic.text.words import find_words
from training.sources import Sources

_CORPORA = ("ami", "qmsum-ami", "qmsum-icsi")
_MAX_PHRASE_LENGTH = 3
# So that no subject is learned, a phrase must be said in this many meetings of every corpus, and
# at rates that differ by less than this factor.
_MIN_MEETING_COUNT, _MAX_RATE_RATIO = 3, 4
_L1_PENALTY, _L2_PENALTY = 3, 3
_MIN_WEIGHT = 0.15

type Meeting = list[set[str]]


def write_cues(sources: Sources, directory: Path) -> None:
    """Write `cues.tsv`: each phrase, and how far it raises the log odds that a topic starts."""
    corpora = [[list(_extract_ngrams(text)) for text in sources[name]] for name in _CORPORA]
    columns = {phrase: column for column, phrase in enumerate(_select_general_phrases(corpora))}
    units = [unit for meetings in corpora for meeting in meetings for unit in meeting]
    occurrences = [
        (row, columns[phrase])
        for row, unit in enumerate(units)
        for phrase in unit
        if phrase in columns
    ]
    features = sparse.csr_array(
        (np.ones(len(occurrences)), np.transpose(occurrences)), (len(units), len(columns))
    )
    texts = [text for name in _CORPORA for text in sources[name]]
    labels = np.concatenate([np.isin(range(len(text.units)), text.boundaries) for text in texts])
    weighted = sorted(
        zip(_fit_nonnegative_weights(features, labels), columns, strict=True), reverse=True
    )
    lines = [f"{phrase}\t{weight:.1f}\n" for weight, phrase in weighted if weight >= _MIN_WEIGHT]
    (directory / "cues.tsv").write_text("".join(lines), "utf-8")


def _extract_ngrams(text: LabelledDocument) -> Iterator[set[str]]:
    """Yield the n-grams of each unit."""
    words = find_words(text.document())
    for ids in np.split(words.ids, words.units.searchsorted(range(1, len(text.units)))):
        forms = [START_ANCHOR, *(words.forms[form] for form in ids)]
        yield {
            " ".join(forms[first : first + length])
            for length in range(1, _MAX_PHRASE_LENGTH + 1)
            for first in range(len(forms) - length + 1)
        } - {START_ANCHOR}


def _select_general_phrases(corpora: Sequence[list[Meeting]]) -> list[str]:
    rates = []
    for meetings in corpora:
        meeting_counts = Counter(phrase for meeting in meetings for phrase in set().union(*meeting))
        occurrences = Counter(phrase for meeting in meetings for unit in meeting for phrase in unit)
        total = occurrences.total()
        rates.append(
            {
                phrase: occurrences[phrase] / total
                for phrase in occurrences
                if meeting_counts[phrase] >= _MIN_MEETING_COUNT
            }
        )
    shared = {
        phrase: [rate[phrase] for rate in rates]
        for phrase in sorted(set.intersection(*map(set, rates)))
    }
    return [
        phrase
        for phrase, phrase_rates in shared.items()
        if max(phrase_rates) < _MAX_RATE_RATIO * min(phrase_rates)
    ]


def _fit_nonnegative_weights(features: sparse.csr_array, labels: Bools) -> Floats:
    """Fit a logistic regression with non-negative weights."""

    def compute_loss_and_gradient(parameters: Floats) -> tuple[float, Floats]:
        bias, weights = parameters[0], parameters[1:]
        log_odds = features @ weights + bias
        errors = special.expit(log_odds) - labels
        loss = (np.logaddexp(0, log_odds) - labels * log_odds).sum()
        loss += _L1_PENALTY * weights.sum() + _L2_PENALTY * (weights**2).sum() / 2
        return loss, np.append(
            errors.sum(), errors @ features + _L1_PENALTY + _L2_PENALTY * weights
        )

    bounds = [(None, None), *[(0, None)] * features.shape[1]]
    result = optimize.minimize(
        compute_loss_and_gradient, np.zeros(len(bounds)), jac=True, bounds=bounds
    )
    return result.x[1:]
