"""How well the top level of an outline matches the main topics that people marked."""

import numpy as np

from benchmarks.harness import create_parser, print_table
from subtopic import outline
from subtopic.corpus import LabelledDocument, read_corpus
from subtopic.metrics import pk

_CORPORA = ("ami", "w3c-minutes")


def _compute_errors(text: LabelledDocument) -> list[float]:
    topics, length = outline(text.document()), len(text.units)
    return [
        100 * pk(reference, predicted, length)
        for reference, level in ((text.coarse, topics), (text.boundaries, topics.subtopics))
        for predicted in ([], level.boundaries)
    ]


def main() -> None:
    """Print the Pk of each level, beside that of making no cut."""
    corpora = create_parser(__doc__).parse_args().corpora
    rows = []
    for name in _CORPORA:
        errors = np.mean(
            [_compute_errors(text) for text in read_corpus(corpora, name, "dev")], axis=0
        )
        rows.append([f"`{name}`", *(f"{error:.1f}" for error in errors)])
    header = ["Corpus", "Main topics: no cut", "Top level", "All topics: no cut", "Subtopics"]
    print_table("Pk of the outline", header, rows)
