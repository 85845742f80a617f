"""Train the extractive titler."""

from pathlib import Path
from random import Random

from training.sources import Sources
from training.titles.conventions import write_conventions
from training.titles.ranking import write_ranker
from training.titles.references import prepare_corpora
from training.titles.word_statistics import write_word_table


def write_titles(sources: Sources, directory: Path, rng: Random) -> None:
    """Write the word table, the ranker and the classifier of conventional titles."""
    corpora = prepare_corpora(sources)
    write_word_table([request for corpus in corpora for request in corpus.requests], directory)
    write_ranker(corpora, directory)
    write_conventions(corpora, directory)
