"""TextTiling from raw text, on one thread: beside NLTK's, and as the text grows."""

from collections.abc import Callable

from threadpoolctl import threadpool_limits

import subtopic
from benchmarks.harness import create_parser, pin_to_one_core, print_table
from benchmarks.speed.inputs import load_long_text
from benchmarks.speed.throughput import measure_throughput
from subtopic.corpus import LabelledDocument, read_corpus
from subtopic.methods import Method
from subtopic.methods.chains import Chains
from subtopic.methods.texttiling import TextTiling
from subtopic.methods.tracker import Tracker

_ARTICLE_COUNT = 12
_MEGABYTES = (0.2, 2)
_METHODS = {
    "`texttiling`": TextTiling(),
    "`texttiling`, thesaurus": TextTiling(thesaurus=True),
    "`chains`": Chains(),
    "`tracker`": Tracker(),
}


def _join_with_paragraphs(article: LabelledDocument) -> str:
    starts = set(article.paragraphs or ())
    separated = (("\n\n" if i in starts else " ") + unit for i, unit in enumerate(article.units))
    return "".join(separated).lstrip()


def _create_runner(method: Method) -> Callable[[str], list[int]]:
    return lambda text: subtopic.segment(text, method).boundaries


def main() -> None:
    """Print the ratios to NLTK, then the rates on ever longer texts."""
    corpora = create_parser(__doc__).parse_args().corpora
    pin_to_one_core()
    from benchmarks import peers

    threadpool_limits(1)
    articles = read_corpus(corpora, "wiki-schools", "dev")[:_ARTICLE_COUNT]
    layouts = {
        "One sentence a paragraph": ["\n\n".join(article.units) for article in articles],
        "Real paragraphs": [_join_with_paragraphs(article) for article in articles],
    }
    rows = []
    for layout, texts in layouts.items():
        nltk = measure_throughput(peers.create_nltk_segmenter(), texts, repeats=2)
        rates = (
            measure_throughput(_create_runner(method), texts, repeats=5)
            for method in _METHODS.values()
        )
        rows.append([layout, f"{nltk:.3f}", *(f"{rate / nltk:.0f}" for rate in rates)])
    print_table(
        f"{_ARTICLE_COUNT} articles: times as fast as NLTK", ["", "NLTK, MB/s", *_METHODS], rows
    )

    rows = []
    for megabytes in _MEGABYTES:
        texts = [load_long_text(corpora, megabytes)]
        rates = (
            measure_throughput(_create_runner(method), texts, repeats=2)
            for method in _METHODS.values()
        )
        rows.append([f"{megabytes} MB", *(f"{rate:.2g}" for rate in rates)])
    print_table("One long text, MB/s", ["", *_METHODS], rows)
