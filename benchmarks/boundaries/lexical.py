"""TextTiling, lexical chains and Tracker beside their papers' claims, on the dev splits."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from benchmarks.harness import create_parser, print_table
from subtopic.corpus import LabelledDocument, read_corpus
from subtopic.evaluation import evaluate, run_method
from subtopic.methods import C99, Method
from subtopic.methods.chains import Chains
from subtopic.methods.texttiling import TextTiling
from subtopic.methods.tracker import Tracker

type Methods = Mapping[str, Method | None]

_ARTICLES = ("stargazers", "openstax", "clinical")
_MEETINGS = ("ami", "qmsum-icsi", "icsi-galley")
_HEARST: Methods = {
    "No cut": None,
    "`texttiling`": TextTiling(),
    "`texttiling`, thesaurus": TextTiling(thesaurus=True),
    "`texttiling`, depth cut-off": TextTiling(depth_cutoff=True),
    "`texttiling`, 120-word blocks": TextTiling(block_words=120),
    "`chains`": Chains(),
}
_TRACKER: Methods = {
    "No cut": None,
    "`texttiling`": TextTiling(),
    "`c99`": C99(),
    "`tracker`": Tracker(),
}
_FADES: Methods = {f"`fade={fade}`": Tracker(fade=fade) for fade in (25, 30, 35, 40, 45, 50)}


@cache
def _load_corpus(corpora_directory: Path, name: str) -> list[LabelledDocument]:
    return read_corpus(corpora_directory, name, "dev")


def _compute_means(
    corpus: Sequence[LabelledDocument], method: Method | None, **options: bool
) -> dict[str, float]:
    predictions = run_method(corpus, method, **options) if method else [[]] * len(corpus)
    return {name: estimate.mean for name, estimate in evaluate(corpus, predictions).items()}


def _print_errors(
    title: str, corpora_directory: Path, corpora: Sequence[str], methods: Methods, **options: bool
) -> None:
    def format_row(name: str, method: Method | None) -> list[str]:
        results = [
            _compute_means(_load_corpus(corpora_directory, corpus), method, **options)
            for corpus in corpora
        ]
        means = {key: np.mean([result[key] for result in results]) for key in results[0]}
        errors = [result["pk"] for result in results]
        errors += [means["pk"], means["pk_prime"], means["windowdiff"]]
        return [name, *(f"{100 * error:.1f}" for error in errors), f"{means['segment_ratio']:.2f}"]

    header = ["Pk", *(f"`{name}`" for name in corpora), "Mean", "P′k", "WindowDiff", "Segments"]
    print_table(title, header, (format_row(*item) for item in methods.items()))


def _print_hearst_counts(corpora_directory: Path) -> None:
    def iter_rows() -> Iterator[list[str]]:
        for thesaurus in (False, True):
            method = TextTiling(thesaurus=thesaurus, snap=False)
            means = _compute_means(
                _load_corpus(corpora_directory, "stargazers"), method, with_paragraphs=True
            )
            counts = (f"{means[key]:.0f}" for key in ("deleted", "inserted", "displaced"))
            yield ["With the thesaurus" if thesaurus else "Without", *counts]

    print_table(
        "`stargazers`, not snapped", ["", "Deleted", "Inserted", "Off by over 2"], iter_rows()
    )


def main() -> None:
    """Print the tables for articles, or those for meetings."""
    parser = create_parser(__doc__)
    parser.add_argument("--meetings", action="store_true", help="test Tracker's claim instead")
    args = parser.parse_args()
    corpora_directory = args.corpora
    if args.meetings:
        _print_errors("No count", corpora_directory, _MEETINGS, _TRACKER)
        _print_errors("Count given", corpora_directory, _MEETINGS, _TRACKER, count_given=True)
        _print_errors("Tracker's fade, no count", corpora_directory, _MEETINGS, _FADES)
        return
    _print_errors("No count", corpora_directory, _ARTICLES, _HEARST)
    _print_errors("Count given", corpora_directory, _ARTICLES, _HEARST, count_given=True)
    _print_errors(
        "With paragraphs", corpora_directory, _ARTICLES[:2], _HEARST, with_paragraphs=True
    )
    _print_hearst_counts(corpora_directory)
