"""The accuracy and the delay of `Stream`, beside `segment` on the whole text."""

from itertools import repeat

import numpy as np

from benchmarks.harness import create_parser, print_table
from subtopic.corpus import LabelledDocument, read_corpus
from subtopic.evaluation import evaluate, run_method
from subtopic.segmentation.stream import Stream

_CORPORA = ("dialseg711", "otel-meetings", "ami", "podcasts")


def _run_stream(text: LabelledDocument) -> tuple[list[int], list[int]]:
    """Return the boundaries, and the units pushed after each one that is final before `close`."""
    stream, segments, delays = Stream(), [], []
    rows = zip(text.units, text.speakers or repeat(None), text.times or repeat(()), strict=False)
    for unit_count, (unit, speaker, times) in enumerate(rows, 1):
        final_segments = stream.push(unit, speaker, *times)
        segments += final_segments
        delays += [unit_count - segment.units.stop for segment in final_segments]
    segments += stream.close()
    return [segment.units.start for segment in segments[1:]], delays


def main() -> None:
    """Print a row for each corpus."""
    corpora, rows = create_parser(__doc__).parse_args().corpora, []
    for name in _CORPORA:
        corpus = read_corpus(corpora, name, "dev")
        boundaries, delays = zip(*map(_run_stream, corpus), strict=True)
        results = [evaluate(corpus, run_method(corpus, "fast")), evaluate(corpus, boundaries)]
        scores = [100 * result[key].mean for key in ("pk", "boundary_f1") for result in results]
        percentiles = np.percentile(np.concatenate(delays), [50, 90])
        rows.append(
            [f"`{name}`", *(f"{x:.1f}" for x in scores), *(f"{x:.0f}" for x in percentiles)]
        )
    header = [
        "Pk, whole",
        "Pk, stream",
        "F1, whole",
        "F1, stream",
        "Median delay",
        "90th percentile",
    ]
    print_table("`Stream`, with delays in units", ["Corpus", *header], rows)
