"""The accuracy of language identification on excerpts of the dev corpora, by excerpt length."""

from pathlib import Path
from random import Random

from benchmarks.harness import create_parser, print_table
from subtopic.corpus import read_corpus
from subtopic.text.language import ENGLISH, detect_language

_ENGLISH_CORPORA = ("ami", "clinical", "dialseg711", "podcasts", "w3c-minutes", "wiki-schools")
# The name of each of these ends with its language.
_OTHER_CORPORA = (
    *("bitcoin-talks-es", "engineering-kiosk-de", "openstax-pl", "vcsum-zh"),
    *(f"programming-historian-{code}" for code in ("fr", "pt")),
    *(f"wiki-{code}" for code in ("bn", "de", "el", "hy", "id", "ja", "ko", "mr", "vi")),
)
_EXCERPT_LENGTHS = (40, 120, 400, 2_000)
_EXCERPT_COUNT = 200


def _measure_accuracy(corpora: Path, name: str, language: str) -> list[float]:
    """Return the accuracy at each length. Excerpts start at a unit."""
    units = [unit for text in read_corpus(corpora, name, "dev") for unit in text.units]
    firsts = Random(0).choices(range(len(units) - 100), k=_EXCERPT_COUNT)
    texts = [" ".join(units[first : first + 100]) for first in firsts]
    return [
        sum(detect_language(text[:length]) == language for text in texts) / len(texts)
        for length in _EXCERPT_LENGTHS
    ]


def main() -> None:
    """Print the mean accuracy over the English corpora and over the others."""
    corpora = create_parser(__doc__).parse_args().corpora
    groups = {
        "English": [_measure_accuracy(corpora, name, ENGLISH) for name in _ENGLISH_CORPORA],
        "Other languages": [_measure_accuracy(corpora, name, name[-2:]) for name in _OTHER_CORPORA],
    }
    rows = (
        [name, *(f"{100 * sum(column) / len(column):.1f}" for column in zip(*scores, strict=True))]
        for name, scores in groups.items()
    )
    print_table("Accuracy in percent", ["Characters", *map(str, _EXCERPT_LENGTHS)], rows)
