"""Choose a method's threshold on the dev splits, so that it cuts about as often as people do."""

from pathlib import Path

import numpy as np

from benchmarks.harness import limit_corpus
from subtopic._utils.arrays import Floats
from subtopic.corpus import LabelledDocument, read_corpus
from subtopic.methods import Method
from subtopic.metrics import count_matches, pk, pool_matches
from subtopic.text.language import ENGLISH

# Each corpus's documents, with the score of each gap.
type ScoredCorpora = dict[str, list[tuple[LabelledDocument, Floats]]]

ENGLISH_CORPORA = (
    *("choi-3-11", "wiki-schools", "wiki300", "openstax", "clinical", "bitcoin-talks"),
    *("lex-fridman", "podcasts", "ami", "icsi-galley", "w3c-minutes", "dialseg711"),
    *("axrp", "datatalks", "3blue1brown", "tc39", "syntax-fm", "otel-meetings", "wikivoyage"),
)
OTHER_CORPORA = (
    *("bitcoin-talks-es", "vcsum-zh", "engineering-kiosk-de", "wiki-de", "wiki-kyoto-ja"),
    *("wiki-ko", "programming-historian-fr", "wiki-el", "wiki-id", "wiki-vi", "wiki-bn"),
    *("open-source-guides", "openstax-pl"),
)
# Found boundaries for each reference one. Outside English a further cut is wrong more often.
_ENGLISH_RATIO, _OTHER_RATIO = 0.88, 0.9
_CANDIDATES = np.arange(-2, 2, 0.01)


def calibrate_threshold(
    method: Method, directory: Path, *, is_english: bool, max_size: float = np.inf
) -> float:
    """Return the amount to add to the threshold of `method`, for English or for other languages.

    It reads about `max_size` characters of each corpus.
    """
    corpora = {
        name: [
            (text, np.asarray(method.score(document, None)))
            for text in limit_corpus(read_corpus(directory, name, "dev"), max_size)
            if ((document := text.document()).language == ENGLISH) == is_english
        ]
        for name in (ENGLISH_CORPORA if is_english else OTHER_CORPORA)
    }
    return choose_threshold(corpora, _ENGLISH_RATIO if is_english else _OTHER_RATIO)


def choose_threshold(corpora: ScoredCorpora, target_ratio: float) -> float:
    """Leave each corpus out, and choose on the others. Return the median of those thresholds.

    It prints each corpus's figures at the threshold that it had no part in choosing.
    """
    ratios = np.array([_compute_ratios(texts) for texts in corpora.values()])
    thresholds = []
    for index, (name, texts) in enumerate(corpora.items()):
        errors = np.abs(np.delete(ratios, index, axis=0).mean(axis=0) - target_ratio)
        thresholds.append(threshold := _CANDIDATES[errors.argmin()])
        cases = [
            (text.boundaries, (np.flatnonzero(scores > threshold) + 1).tolist(), len(text.units))
            for text, scores in texts
        ]
        matches = pool_matches(count_matches(*case) for case in cases)
        print(
            f"{name}: threshold {threshold:.2f}, F1 {100 * matches.f1:.1f}, "
            f"Pk {100 * np.mean([pk(*case) for case in cases]):.1f}, ratio {matches.ratio:.2f}"
        )
    return float(np.median(thresholds))


def _compute_ratios(texts: list[tuple[LabelledDocument, Floats]]) -> Floats:
    scores = np.sort(np.concatenate([scores for _, scores in texts]))
    found_counts = len(scores) - scores.searchsorted(_CANDIDATES, side="right")
    return found_counts / sum(len(text.boundaries) for text, _ in texts)
