"""MMD, C99 and Dotplotting beside their papers: Choi's sets, the ablation, α, and real text."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.harness import create_parser, print_table
from subtopic.corpus import LabelledDocument, read_corpus
from subtopic.evaluation import Estimate, evaluate, run_method
from subtopic.methods import Method
from subtopic.methods.c99 import C99
from subtopic.methods.dotplot import Dotplot
from subtopic.methods.mmd import MMD

_SETS = ("3-11", "3-5", "6-8", "9-11")
_METHODS = {
    "`mmd`": MMD(),
    "`mmd`, dynamic": MMD(search="dynamic"),
    "`mmd`, vectors": MMD(vectors=True),
    "`mmd`, dynamic and vectors": MMD(search="dynamic", vectors=True),
    "`c99`": C99(),
    "`c99`, vectors (CWM)": C99(vectors=True),
    "`dotplot`": Dotplot(),
    "`dotplot`, maximising": Dotplot(maximise=True),
    "`dotplot`, pooled": Dotplot(pooled=True),
    "`dotplot`, maximising, pooled": Dotplot(maximise=True, pooled=True),
}
_ABLATION = {
    f"Without `{factor}`": MMD(**{factor: False})
    for factor in ("within", "length_penalty", "distance_weights")
}
_SWEEP = {f"α = {tenths / 10}": MMD(alpha=tenths / 10) for tenths in range(11)}


@cache
def _load_corpus(corpora_directory: Path, name: str) -> list[LabelledDocument]:
    return read_corpus(corpora_directory, name, "dev")


def _evaluate_method(
    corpus: Sequence[LabelledDocument], method: Method | None, count_given: bool
) -> list[dict[str, Estimate]]:
    """Return the measures with windows over words, then over units. No method makes no cut."""
    predictions = (
        run_method(corpus, method, count_given=count_given) if method else [[]] * len(corpus)
    )
    return [evaluate(corpus, predictions, in_words=in_words) for in_words in (True, False)]


def _print_choi(
    title: str, corpora_directory: Path, methods: Mapping[str, Method], count_given: bool = True
) -> None:
    def format_row(name: str, method: Method) -> list[str]:
        sets = [
            _evaluate_method(_load_corpus(corpora_directory, f"choi-{size}"), method, count_given)
            for size in _SETS
        ]
        errors = np.array([[100 * measures["pk"].mean for measures in both] for both in sets])
        cells = [f"{words:.1f} ({units:.1f})" for words, units in [*errors, errors.mean(axis=0)]]
        ratio = np.mean([measures["segment_ratio"].mean for measures, _ in sets])
        return [name, *cells, f"{ratio:.2f}"]

    header = ["Pk in words (in units)", *_SETS, "Mean", "Segments"]
    print_table(title, header, (format_row(*item) for item in methods.items()))


def _print_clinical(corpora_directory: Path) -> None:
    def format_row(name: str, method: Method | None) -> list[str]:
        with_count, without_count = (
            _evaluate_method(_load_corpus(corpora_directory, "clinical"), method, n)[1]
            for n in (True, False)
        )
        errors = [
            run[measure].mean
            for run in (with_count, without_count)
            for measure in ("pk", "windowdiff")
        ]
        ratio = without_count["segment_ratio"].mean
        return [name, *(f"{100 * error:.1f}" for error in errors), f"{ratio:.2f}"]

    header = ["In units", "Pk, count given", "WindowDiff", "Pk, no count", "WindowDiff", "Segments"]
    methods = {"No cut": None} | _METHODS
    print_table("`clinical`", header, (format_row(*item) for item in methods.items()))


def main() -> None:
    """Print the tables."""
    parser = create_parser(__doc__)
    parser.add_argument("--sweep", action="store_true", help="print the sweep over α instead")
    args = parser.parse_args()
    if args.sweep:
        _print_choi("MMD's α", args.corpora, _SWEEP)
        return
    _print_choi("Choi's sets, count given", args.corpora, _METHODS)
    _print_choi("MMD without one factor", args.corpora, _ABLATION)
    _print_choi("Choi's sets, no count", args.corpora, _METHODS, count_given=False)
    _print_clinical(args.corpora)
