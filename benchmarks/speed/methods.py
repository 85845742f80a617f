"""The methods on 3,000 units, beside NLTK's TextTiling on the first 300 of them."""

from threadpoolctl import threadpool_limits

from benchmarks.harness import create_parser, pin_to_one_core, print_table, time_calls
from subtopic import Document, segment
from subtopic.corpus import read_corpus
from subtopic.methods import METHODS, Method
from subtopic.methods.c99 import C99
from subtopic.methods.dotplot import Dotplot
from subtopic.methods.mmd import MMD

_UNIT_COUNT = 3_000
_NLTK_UNIT_COUNT = 300
_SEGMENT_COUNT = 100
_OPTIONS = {
    "`mmd`, dynamic and vectors": MMD(search="dynamic", vectors=True),
    "`c99`, vectors": C99(vectors=True),
    "`dotplot`, maximising, pooled": Dotplot(maximise=True, pooled=True),
}


def main() -> None:
    """Print each method's time, with and without a count, relative to NLTK's."""
    corpora = create_parser(__doc__).parse_args().corpora
    pin_to_one_core()
    from benchmarks import peers

    threadpool_limits(1)
    articles = read_corpus(corpora, "wiki-schools", "dev")
    units = [unit for article in articles for unit in article.units][:_UNIT_COUNT]
    nltk_seconds = time_calls(
        peers.create_nltk_segmenter(), ["\n\n".join(units[:_NLTK_UNIT_COUNT])]
    )

    def measure_method(method: str | Method, count: int | None) -> list[str]:
        def find_boundaries(text: str) -> list[int]:
            return segment(Document.from_units(text.split("\n")), method, count=count).boundaries

        seconds = time_calls(find_boundaries, ["\n".join(units)])
        return [f"{seconds:.3f}", f"{seconds / nltk_seconds:.2f}"]

    methods = {f"`{name}`": name for name in METHODS if name != "accurate"} | _OPTIONS
    print_table(
        f"{_UNIT_COUNT:,} sentences; NLTK takes {nltk_seconds:.2f} s for {_NLTK_UNIT_COUNT}",
        ["", "Seconds", "Ratio to NLTK", f"Seconds for {_SEGMENT_COUNT} segments", "Ratio to NLTK"],
        (
            [name, *measure_method(method, None), *measure_method(method, _SEGMENT_COUNT)]
            for name, method in methods.items()
        ),
    )
