"""`subtopic evaluate`: methods, or other tools' boundaries, against a reference."""

import argparse
import json
from typing import TYPE_CHECKING

from subtopic.cli.choices import METHODS, parse_detail
from subtopic.cli.output import add_output_option, write_output
from subtopic.cli.source import open_source
from subtopic.exceptions import ParameterError

if TYPE_CHECKING:
    from subtopic.evaluation import Estimate

type Results = list[tuple[str, dict[str, Estimate]]]

_WITH_INTERVAL = {"boundary_f1": "Boundary F1", "pk": "Pk", "windowdiff": "WindowDiff"}
_WITHOUT_INTERVAL = {"pk_prime": "P′k", "boundary_similarity": "B", "f1": "F1"}
_SETTINGS = ("count_given", "detail", "with_paragraphs", "in_words", "tolerance")


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add = parser.add_argument
    add("corpus", metavar="CORPUS", help="JSON Lines or Choi's format: a file, a directory, or -")
    add("--method", action="append", choices=METHODS, help="by default, fast; can be repeated")
    add("--boundaries", action="append", metavar="FILE", help="another tool's; can be repeated")
    add(
        "--detail",
        type=parse_detail,
        default="normal",
        metavar="LEVEL",
        help="coarse, normal, fine, or a number that scales the segment count",
    )
    add("--count-given", action="store_true", help="tell methods the true number of segments")
    add("--with-paragraphs", action="store_true", help="show methods the corpus's paragraphs")
    add("--in-words", action="store_true", help="slide windows over words, as Choi did, not units")
    add("--tolerance", type=int, default=0, metavar="N", help="tolerance of F1 in units; default 0")
    add("--format", choices=("text", "json"), type=str.lower, help="by default from OUT, else text")
    add_output_option(parser)


def run(args: argparse.Namespace) -> None:
    """Read every file, then run the methods, and write the table."""
    from subtopic.corpus import prefix_errors, read_boundaries, read_labelled
    from subtopic.evaluation import evaluate, run_method

    if args.tolerance < 0:
        raise ParameterError(f"--tolerance must be 0 or more, not {args.tolerance}")
    source = open_source(args.corpus)
    corpus = read_labelled(source)
    files = args.boundaries or []
    file_predictions = [(file, read_boundaries(open_source(file), corpus)) for file in files]
    options = {name: getattr(args, name) for name in ("count_given", "detail", "with_paragraphs")}
    methods = dict.fromkeys(args.method or ([] if files else ["fast"]))
    with prefix_errors(source.name):
        method_predictions = [(method, run_method(corpus, method, **options)) for method in methods]
    no_cut: list[list[int]] = [[] for _ in corpus]
    results = [
        (name, evaluate(corpus, predictions, tolerance=args.tolerance, in_words=args.in_words))
        for name, predictions in [("no cut", no_cut), *method_predictions, *file_predictions]
    ]
    is_json = args.format == "json" if args.format else str(args.output).lower().endswith(".json")
    text = (
        _format_json(results, len(corpus), args) if is_json else _format_table(results, len(corpus))
    )
    write_output(text, args.output, [args.corpus, *files])


def _format_json(results: Results, text_count: int, args: argparse.Namespace) -> str:
    rows = [
        {"name": name} | {metric: estimate._asdict() for metric, estimate in estimates.items()}
        for name, estimates in results
    ]
    settings = {name: getattr(args, name) for name in _SETTINGS}
    return json.dumps({"documents": text_count, **settings, "results": rows}, indent=2) + "\n"


def _format_table(results: Results, text_count: int) -> str:
    rows = [["", *_WITH_INTERVAL.values(), *_WITHOUT_INTERVAL.values(), "Ratio"]]
    rows += [
        [
            name,
            *(_format_percent(*estimates[metric]) for metric in _WITH_INTERVAL),
            *(_format_percent(estimates[metric].mean) for metric in _WITHOUT_INTERVAL),
            f"{estimates['boundary_ratio'].mean:.2f}",
        ]
        for name, estimates in results
    ]
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = [
        "  ".join([name.ljust(first), *map(str.rjust, cells, widths, strict=True)])
        for name, *cells in rows
    ]
    sample = f"{text_count:,} texts, with 95% intervals" if text_count > 1 else "One text"
    return "\n".join(lines) + (
        f"\n\n{sample}, in percent. Lower is better for Pk, WindowDiff and P′k.\n"
        "Boundary F1 is pooled, with a tolerance of a tenth of the mean segment length.\n"
        "B is boundary similarity. Ratio is the boundaries found per reference boundary.\n"
    )


def _format_percent(mean: float, low: float | None = None, high: float | None = None) -> str:
    interval = "" if low is None or high is None else f" [{100 * low:4.1f}, {100 * high:4.1f}]"
    return f"{100 * mean:.1f}{interval}"
