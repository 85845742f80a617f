"""`subtopic chunk` on a large corpus: throughput with one process and with two, and peak memory."""

import json
import subprocess
import sys
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.harness import create_parser, print_table
from subtopic.corpus import read_corpus

_MEGABYTE = 1_000_000
# Sampling more often would take CPU time from the two workers.
_SAMPLING_SECONDS = 0.25


def _write_corpus(path: Path, articles: list[str], megabytes: float) -> None:
    """Repeat the articles until there is enough text. `chunk` caches no results."""
    remaining_bytes = megabytes * _MEGABYTE
    with path.open("w", encoding="utf-8") as stream:
        for number, text in enumerate(cycle(articles)):
            print(json.dumps({"id": number, "text": text}, ensure_ascii=False), file=stream)
            if (remaining_bytes := remaining_bytes - len(text.encode())) <= 0:
                return


def _measure_command(corpus: Path, output: Path, jobs: int) -> tuple[float, float]:
    """Return the command's seconds, and the peak of its processes' total resident megabytes."""
    command = [sys.executable, "-m", "subtopic", "chunk", corpus, "-o", output, f"--jobs={jobs}"]
    start_time, peak = time.perf_counter(), 0
    process = psutil.Popen(command)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            processes = [process, *process.children()]
            peak = max(peak, sum(member.memory_info().rss for member in processes))
        time.sleep(_SAMPLING_SECONDS)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return time.perf_counter() - start_time, peak / _MEGABYTE


def main() -> None:
    """Print the table, for the full size and for a tenth of it."""
    parser = create_parser(__doc__)
    parser.add_argument("--megabytes", type=float, default=1000, help="of text; by default, 1000")
    parser.add_argument("--format", choices=("jsonl", "parquet"), default="jsonl")
    args = parser.parse_args()
    articles = [" ".join(a.units) for a in read_corpus(args.corpora, "wiki-schools", "train")]
    rows = []
    for megabytes in (args.megabytes / 10, args.megabytes):
        with TemporaryDirectory() as directory:
            corpus, output = (
                Path(directory, "corpus.jsonl"),
                Path(directory, f"chunks.{args.format}"),
            )
            _write_corpus(corpus, articles, megabytes)
            (one, one_peak), (two, two_peak) = (
                _measure_command(corpus, output, jobs) for jobs in (1, 2)
            )
        rates = [f"{figure:.2f}" for figure in (megabytes / one, megabytes / two, one / two)]
        rows.append([f"{megabytes:g} MB", *rates, f"{one_peak:.0f}", f"{two_peak:.0f}"])
    header = ["Text", "MB/s, 1 process", "MB/s, 2", "Ratio", "Peak MB, 1 process", "Peak MB, 2"]
    print_table("One JSON Lines file to one output file", header, rows)
