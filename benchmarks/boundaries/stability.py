"""Whether `fast` keeps its granularity at any text length."""

from itertools import accumulate, pairwise

import numpy as np

import subtopic
from benchmarks.harness import create_parser, print_table
from subtopic.corpus import LabelledDocument, read_corpus

_GROUP_SIZE = 10
_SHORT_TEXT_LENGTHS = range(500, 2000)


def _find_boundaries(units: list[str]) -> list[int]:
    return subtopic.segment(subtopic.Document.from_units(units)).boundaries


def _measure_concatenation(texts: list[LabelledDocument]) -> tuple[float, float]:
    """Return the recall of the joins, and the segment count relative to that of separate calls."""
    boundaries = _find_boundaries([unit for text in texts for unit in text.units])
    joins = list(accumulate(len(text.units) for text in texts))[:-1]
    recall = np.mean([not {join - 1, join, join + 1}.isdisjoint(boundaries) for join in joins])
    return recall, (len(boundaries) + 1) / sum(
        len(_find_boundaries(text.units)) + 1 for text in texts
    )


def _measure_unsplit_rate(texts: list[LabelledDocument]) -> float:
    sections = [
        text.units[first:stop]
        for text in texts
        for first, stop in pairwise([0, *text.boundaries, len(text.units)])
    ]
    return np.mean(
        [
            not _find_boundaries(units)
            for units in sections
            if len(" ".join(units)) in _SHORT_TEXT_LENGTHS
        ]
    )


def main() -> None:
    """Print the figures for ten texts in one file, and for one short section alone."""
    corpora = create_parser(__doc__).parse_args().corpora
    rows = []
    for name in ("wiki-schools", "wiki300", "openstax", "clinical"):
        texts = read_corpus(corpora, name, "dev")
        groups = [
            texts[stop - _GROUP_SIZE : stop]
            for stop in range(_GROUP_SIZE, len(texts) + 1, _GROUP_SIZE)
        ]
        joins, count_ratio = np.mean([_measure_concatenation(group) for group in groups], axis=0)
        rows.append(
            [
                f"`{name}`",
                f"{joins:.0%}",
                f"{count_ratio:.2f}",
                f"{_measure_unsplit_rate(texts):.0%}",
            ]
        )
    header = ["Corpus", "Joins cut", "Segments, joined / apart", "Short sections kept whole"]
    print_table("Stability", header, rows)
