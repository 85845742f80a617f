"""Throughput from raw text to boundaries on one thread, beside the peers and across languages."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from threadpoolctl import threadpool_limits

from benchmarks.harness import create_parser, pin_to_one_core, print_table, time_calls
from benchmarks.speed.inputs import load_long_text, load_sentences
from subtopic.corpus import read_corpus
from subtopic.segmentation.pipeline import segment, segment_many

_MEGABYTE = 1_000_000
_ROUND_COUNT = 4
_LANGUAGE_CORPORA = {"English": "wiki-schools", "German": "wiki-de", "Chinese": "vcsum-zh"}
# Each language is timed on this many texts of this many bytes.
_TEXT_COUNT, _TEXT_SIZE = 50, 15_000


def measure_throughput(
    run: Callable[[str], object], texts: Sequence[str], repeats: int = 3
) -> float:
    """Return the megabytes of UTF-8 that `run` processes per second."""
    return _count_megabytes(texts) / time_calls(run, texts, repeats)


def _count_megabytes(texts: Sequence[str]) -> float:
    return sum(len(text.encode()) for text in texts) / _MEGABYTE


def _run_each(run: Callable[[str], object], texts: Sequence[str]) -> None:
    for text in texts:
        run(text)


def _find_boundaries(texts: Sequence[str]) -> list[list[int]]:
    return [topics.boundaries for topics in segment_many(texts)]


def _find_labels(texts: Sequence[str]) -> list[object]:
    return [topics.labels for topics in segment_many(texts)]


def _compare_rates(
    runs: Sequence[tuple[Callable[[Sequence[str]], object], Sequence[str]]],
) -> list[float]:
    """Return the best MB/s of each run. They alternate, so that load affects all of them."""
    rates = [0.0] * len(runs)
    for run, texts in runs:
        run([texts[0][:20_000]])
    for _ in range(_ROUND_COUNT):
        for index, (run, texts) in enumerate(runs):
            started = time.process_time()
            run(texts)
            rate = _count_megabytes(texts) / (time.process_time() - started)
            rates[index] = max(rates[index], rate)
    return rates


def _split_evenly(sentences: list[str]) -> list[str]:
    step = len(sentences) // _TEXT_COUNT
    return [" ".join(sentences[i * step : (i + 1) * step]) for i in range(_TEXT_COUNT)]


def main() -> None:
    """Print the tables of the peers, of `fast`, and of the languages."""
    corpora = create_parser(__doc__).parse_args().corpora
    pin_to_one_core()
    from benchmarks import peers

    threadpool_limits(1)
    articles = [article.units for article in read_corpus(corpora, "wiki-schools", "dev")[:150]]
    texts = [" ".join(units) for units in articles]
    chonkie = peers.create_chonkie_chunker()
    paragraphs = ["\n\n".join(units) for units in articles[:6]]
    rates = {
        "Chonkie": measure_throughput(chonkie, texts, repeats=2),
        "KCPD": measure_throughput(peers.segment_with_kcpd, texts[:10], repeats=2),
        "`accurate`": measure_throughput(
            partial(segment, method="accurate"), texts[:10], repeats=2
        ),
        "NLTK TextTiling": measure_throughput(peers.create_nltk_segmenter(), paragraphs, repeats=1),
    }
    print_table(
        "The peers and `accurate`, on articles",
        ["", "MB/s", "Ratio to Chonkie"],
        [[name, f"{rate:.3g}", f"{rate / rates['Chonkie']:.2g}"] for name, rate in rates.items()],
    )

    workloads = {
        "150 articles": texts,
        "150 texts of 2 KB": [text[:2000] for text in texts],
        "One text of 2 MB": [load_long_text(corpora, 2)],
    }
    runs = partial(_run_each, chonkie), partial(_run_each, segment), _find_boundaries, _find_labels
    rows = []
    for name, texts in workloads.items():
        baseline, *rates = _compare_rates([(run, texts) for run in runs])
        rows.append([name, f"{baseline:.2f}", *(f"{rate / baseline:.1f}" for rate in rates)])
    header = ["", "Chonkie, MB/s", "`segment`", "`segment_many`", "With titles and keywords"]
    print_table("`fast`, as ratios to Chonkie", header, rows)

    samples = (
        _split_evenly(load_sentences(corpora, name, _TEXT_COUNT * _TEXT_SIZE))
        for name in _LANGUAGE_CORPORA.values()
    )
    rates = _compare_rates([(_find_boundaries, texts) for texts in samples])
    rows = [
        [language, f"{rate:.1f}", f"{rate / rates[0]:.2f}"]
        for language, rate in zip(_LANGUAGE_CORPORA, rates, strict=True)
    ]
    print_table("`segment_many` by language", ["", "MB/s", "Ratio to English"], rows)
