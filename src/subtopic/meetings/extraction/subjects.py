"""The subject of a sentence as weighted terms and an embedding, and the similarity of two."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from subtopic._utils.arrays import Floats32
from subtopic.meetings.extraction.due_dates import remove_deadlines
from subtopic.meetings.reopenings import find_subject_words
from subtopic.meetings.term_vectors import vectorize_bags
from subtopic.text.language import ENGLISH, get_stop_words

# An acceptance that consists of these words has no subject of its own.
_ACCEPTANCE_WORDS = frozenset(
    """
    absolutely action awesome best bit brilliant care carried carries certainly chance confirm
    consider course deal exactly excellent fair favor favour feel final folks goes handle hello hi
    hope hopefully leave lovely morning motion move objection objections passes perfect pretty
    reasonable recap second seconded seems settled sorry stick sticking suggest totally unanimous
    unanimously works yup
    """.split()  # noqa: SIM905
)


class Subject(NamedTuple):
    """The weights of a text's stems, and its embedding. Each has unit length, or is zero."""

    terms: dict[str, float]
    embedding: Floats32


def extract_subjects(
    texts: Sequence[str], names: Collection[str] = (), language: str = ENGLISH
) -> list[Subject]:
    """Return the subject of each text. Deadlines and the lower-case `names` are no part of it."""
    excluded = get_stop_words(language) | _ACCEPTANCE_WORDS | set(names)
    bags = [
        {word: 1.0 for word in find_subject_words(remove_deadlines(text)) if word not in excluded}
        for text in texts
    ]
    return list(map(Subject, *vectorize_bags(bags), strict=True))


def compare_subjects(first: Subject, second: Subject) -> float:
    """Return the mean of the cosine of the embeddings and the cosine of the term weights."""
    term_cosine = sum(weight * second.terms.get(term, 0) for term, weight in first.terms.items())
    return (float(first.embedding @ second.embedding) + term_cosine) / 2
