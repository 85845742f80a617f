"""Measure how the time and the memory of a call grow with its input."""

import time
import tracemalloc
from collections.abc import Callable, Iterable

from benchmarks.harness import print_table

type Call = Callable[[], object]
type Calls = Iterable[tuple[str, Call]]

# Bytes of text. The last is ten times the one before.
_SIZES = (2_000, 30_000, 300_000)
# The fastest run counts. Runs stop at this count, or once they have taken this many seconds.
_MAX_RUN_COUNT, _TIME_BUDGET = 5, 0.5


def print_growth_table(title: str, create_calls: Callable[[int], Calls]) -> None:
    """Print a row for each of the named calls that `create_calls(byte_count)` yields."""
    seconds: dict[str, list[float]] = {}
    peaks: dict[str, list[int]] = {}
    for size in _SIZES:
        for name, call in create_calls(size):
            if size == _SIZES[0]:
                # The first call imports modules and loads models.
                call()
            else:
                peaks.setdefault(name, []).append(_measure_peak_memory(call))
            seconds.setdefault(name, []).append(_measure_time(call))
    rows = (
        [
            name,
            *(f"{1000 * value:,.1f}" for value in times),
            f"{times[-1] / times[-2]:.1f}",
            f"{peaks[name][-1] / 1e6:.1f}",
            f"{peaks[name][-1] / peaks[name][-2]:.1f}",
        ]
        for name, times in seconds.items()
    )
    sizes = [f"{size // 1000} KB, ms" for size in _SIZES]
    print_table(title, ["", *sizes, "Time growth", "Peak MB", "Memory growth"], rows)


def _measure_time(call: Call) -> float:
    times: list[float] = []
    while len(times) < _MAX_RUN_COUNT and sum(times) < _TIME_BUDGET:
        started = time.process_time()
        call()
        times.append(time.process_time() - started)
    return min(times)


def _measure_peak_memory(call: Call) -> int:
    """Return the peak of Python's and NumPy's allocations. Other native memory is not traced."""
    tracemalloc.start()
    try:
        call()
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
