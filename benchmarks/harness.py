"""The argument parser, timers and table output that all benchmarks share."""

import argparse
import os
import subprocess
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subtopic.corpus import LabelledDocument


def create_parser(description: str | None) -> argparse.ArgumentParser:
    """Return a parser that takes the corpora directory."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("corpora", type=Path, help="the corpora directory")
    return parser


def limit_corpus(texts: Sequence[LabelledDocument], max_size: float) -> list[LabelledDocument]:
    """Return the texts that start within the first `max_size` characters of the corpus."""
    offsets = accumulate((sum(map(len, text.units)) for text in texts), initial=0)
    return [text for text, offset in zip(texts, offsets, strict=False) if offset < max_size]


def pin_to_one_core() -> None:
    """Hold this process and its children to one core. Call it before any library starts threads."""
    os.environ.update(RAYON_NUM_THREADS="1", OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


def time_calls(run: Callable[[str], object], texts: Sequence[str], repeats: int = 3) -> float:
    """Return the best time for `run` on all of `texts`, after one call to warm up."""

    def time_once() -> float:
        started = time.perf_counter()
        for text in texts:
            run(text)
        return time.perf_counter() - started

    run(texts[0][:20_000])
    return min(time_once() for _ in range(repeats))


def time_process(command: Sequence[str | Path], repeats: int = 3) -> float:
    """Return the best time for a new process, from its start to its end."""

    def time_once() -> float:
        started = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - started

    return min(time_once() for _ in range(repeats))


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a Markdown table whose first column is text and whose others are numbers."""
    print(f"\n### {title}\n")
    for row in (header, ["---", *["--:"] * (len(header) - 1)], *rows):
        print("|", " | ".join(row), "|", flush=True)
