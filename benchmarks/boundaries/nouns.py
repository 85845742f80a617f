"""Noun recognition against spaCy's tagger, on the dev splits."""

import numpy as np

from benchmarks.harness import create_parser, print_table
from subtopic import Document
from subtopic.corpus import LabelledDocument, read_corpus
from subtopic.lexicon.nouns import find_nouns
from subtopic.lexicon.pos_tagger import Tag
from training.tagger import tag_with_spacy

# Nothing of the last two corpora is in the tagger's training data.
_CORPORA = ("ami", "clinical", "podcasts")
_UNIT_COUNT = 20_000


def _compute_scores(corpus: list[LabelledDocument]) -> tuple[float, float, float]:
    document = Document.from_units([unit for text in corpus for unit in text.units][:_UNIT_COUNT])
    predicted, expected = find_nouns(document).is_noun, tag_with_spacy(document).tags == Tag.NOUN
    true_positives = np.count_nonzero(predicted & expected)
    return (
        true_positives / predicted.sum(),
        true_positives / expected.sum(),
        2 * true_positives / (predicted.sum() + expected.sum()),
    )


def main() -> None:
    """Print precision, recall and F1 over words."""
    corpora = create_parser(__doc__).parse_args().corpora
    rows = (
        [
            f"`{name}`",
            *(f"{score:.3f}" for score in _compute_scores(read_corpus(corpora, name, "dev"))),
        ]
        for name in _CORPORA
    )
    print_table("Nouns and names", ["", "Precision", "Recall", "F1"], rows)
