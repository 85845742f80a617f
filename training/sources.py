"""The train splits that training may read."""

from collections.abc import Iterable
from pathlib import Path

from subtopic.corpus import LabelledDocument, read_corpus

type Sources = dict[str, list[LabelledDocument]]

_DEFAULT_CORPORA = (
    "wiki-schools",
    "openstax",
    "bitcoin-talks",
    "bitcoin-talks-es",
    "ami",
    "qmsum-ami",
    "qmsum-icsi",
    "w3c-minutes",
    "sgd",
)


def read_sources(directory: Path, names: Iterable[str] = _DEFAULT_CORPORA) -> Sources:
    """Read the train splits, without the meetings that `icsi-galley` evaluates on."""
    excluded = {meeting.id for meeting in read_corpus(directory, "icsi-galley", "dev")}
    return {
        name: [text for text in read_corpus(directory, name, "train") if text.id not in excluded]
        for name in names
    }
