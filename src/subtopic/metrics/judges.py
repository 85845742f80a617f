"""Consensus boundaries and inter-annotator agreement for several judges of one text."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain, combinations

from subtopic.exceptions import ParameterError
from subtopic.metrics.boundaries import validate_boundaries
from subtopic.metrics.pairs import compute_boundary_credit

type Judges = Sequence[Sequence[int]]


def consensus(judges: Judges, length: int, *, votes: int | None = None) -> list[int]:
    """Return the boundaries that at least `votes` judges chose: by default, more than half."""
    choices = _validate_judges(judges, length)
    if votes is None:
        votes = len(choices) // 2 + 1
    if not 1 <= votes <= len(choices):
        raise ParameterError(f"votes must be from 1 to the {len(choices)} judges, not {votes}")
    vote_counts = Counter(chain.from_iterable(choices))
    return sorted(boundary for boundary, count in vote_counts.items() if count >= votes)


def agreement(
    judges: Judges,
    length: int,
    *,
    votes: int | None = None,
    candidates: Sequence[int] | None = None,
) -> list[float]:
    """Return the fraction of gaps at which each judge matches the `consensus` (Hearst 1993).

    All gaps count, or only `candidates` if the judges were restricted to those, such as paragraph
    breaks. Most gaps are no boundary, so chance agreement is high; see `fleiss_pi`.
    """
    gaps = set(
        range(1, length)
        if candidates is None
        else validate_boundaries("candidates", candidates, length)
    )
    agreed = set(consensus(judges, length, votes=votes))
    if invalid := set(chain.from_iterable(judges)) - gaps:
        raise ParameterError(f"a judge chose {min(invalid)}, which is not among the candidates")
    return [1 - len(agreed ^ set(judge)) / max(len(gaps), 1) for judge in judges]


def fleiss_pi(judges: Judges, length: int, *, span: int = 2) -> float:
    """Return the agreement beyond chance, with credit for near misses (Fournier 2013).

    Observed agreement is `boundary_similarity`, pooled over all pairs of judges. Chance is the
    square of the mean fraction of gaps that a judge cuts. Judges who all agree score 1.
    """
    choices = _validate_judges(judges, length)
    parts = [compute_boundary_credit(one, other, span) for one, other in combinations(choices, 2)]
    credit, case_count = map(sum, zip(*parts, strict=True))
    if credit == case_count:
        return 1.0
    chance = (sum(map(len, choices)) / len(choices) / (length - 1)) ** 2
    return float((credit / case_count - chance) / (1 - chance))


def _validate_judges(judges: Judges, length: int) -> list[list[int]]:
    if len(judges) < 2:
        raise ParameterError(f"there must be at least 2 judges, not {len(judges)}")
    return [
        validate_boundaries(f"judges[{number}]", judge, length)
        for number, judge in enumerate(judges)
    ]
