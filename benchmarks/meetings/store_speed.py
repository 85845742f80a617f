"""How the store scales with the number of meetings, and with the length of one."""

import datetime
import shutil
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import subtopic
from benchmarks.harness import create_parser, pin_to_one_core, print_table, time_process
from benchmarks.meetings.series import Record, build_minutes, read_series
from subtopic.report.tracking_page import write_tracking_page

_FIRST_DAY = datetime.date(2020, 1, 1)
_EXCERPT_LENGTH = 40
_PROBE_COUNT = 9
_COMMANDS = ("--help", "list", "list --thread 7", "search test", "search postpone", "digest")


def iter_excerpts(records: list[Record]) -> Iterator[subtopic.Minutes]:
    """Yield short meetings on consecutive days: random excerpts, with their reference items."""
    rng = Random(0)
    records = [record for record in records if len(record["units"]) > _EXCERPT_LENGTH]
    for day in range(sys.maxsize):
        record = rng.choice(records)
        start = rng.randrange(len(record["units"]) - _EXCERPT_LENGTH)
        excerpt = _slice_record(record, start, start + _EXCERPT_LENGTH, -start)
        yield build_minutes(excerpt | {"date": str(_FIRST_DAY + datetime.timedelta(day))})


def concatenate_records(records: list[Record]) -> subtopic.Minutes:
    """Return one long meeting."""
    parts, offset = [], 0
    for record in records:
        parts.append(_slice_record(record, 0, len(record["units"]), offset))
        offset += len(record["units"])
    keys = ("units", "speakers", "boundaries", "items")
    joined = {key: list(chain.from_iterable(part[key] for part in parts)) for key in keys}
    return build_minutes(joined | {"date": str(_FIRST_DAY)})


def measure_time(run: Callable[[], object]) -> float:
    """Return the CPU time of one call, in milliseconds."""
    started = time.process_time()
    run()
    return 1000 * (time.process_time() - started)


def measure_memory(run: Callable[[], object]) -> float:
    """Return the peak of Python's and NumPy's allocations during one call, in MB."""
    tracemalloc.start()
    run()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def _slice_record(record: Record, start: int, stop: int, offset: int) -> dict[str, Any]:
    def shift_indexes(indexes: list[int], first: int) -> list[int]:
        return [index + offset for index in indexes if first <= index < stop]

    items = [item | {"units": shift_indexes(item["units"], start)} for item in record["items"]]
    return {
        "units": record["units"][start:stop],
        "speakers": record["speakers"][start:stop],
        "boundaries": shift_indexes(record["boundaries"], start + 1),
        "items": [item for item in items if item["units"]],
    }


def _measure_store(store: subtopic.Store, probes: list[subtopic.Minutes]) -> dict[str, float]:
    store.search("postpone")
    return {
        "`list`, ms": measure_time(store.listing),
        "`search`, ms": measure_time(partial(store.search, "postpone")),
        "`digest`, ms": measure_time(store.build_digest),
        "`export`, ms": measure_time(store.export),
        "`report`, ms": measure_time(partial(write_tracking_page, store, "")),
        "`add` one more, ms": median(measure_time(partial(store.add, each)) for each in probes),
    }


def _measure_meeting(
    directory: str, minutes: subtopic.Minutes, trace_memory: bool
) -> dict[str, float]:
    store = subtopic.Store(Path(directory, f"long-{len(minutes.topics)}.db"))
    replace_meeting = partial(store.add, minutes, replace=1)
    return {
        "Units": len(minutes.document.units),
        "`add`, ms": measure_time(partial(store.add, minutes)),
        "`add --replace`, ms": measure_time(replace_meeting),
    } | ({"`add --replace`, MB": measure_memory(replace_meeting)} if trace_memory else {})


def _print_ratios(
    title: str, header: list[str], small: dict[str, float], large: dict[str, float]
) -> None:
    rows = [
        [name, f"{value:,.0f}", f"{large[name]:,.0f}", f"{large[name] / value:.1f}"]
        for name, value in small.items()
    ]
    print_table(title, ["", *header, "Ratio"], rows)


def main() -> None:
    """Print the tables. The items are ready-made, so the times exclude detection."""
    parser = create_parser(__doc__)
    parser.add_argument("--meetings", type=int, default=200, help="the size of the large store")
    parser.add_argument("--memory", action="store_true", help="also trace memory, which is slow")
    args = parser.parse_args()
    pin_to_one_core()
    records = list(chain.from_iterable(read_series(args.corpora, "otel-meetings", "train")))
    sizes, excerpts = (args.meetings // 10, args.meetings), iter_excerpts(records)
    with TemporaryDirectory() as directory:
        store, results = subtopic.Store(Path(directory, "store.db")), []
        for size in sizes:
            for minutes in islice(excerpts, size - (sizes[0] if results else 0)):
                store.add(minutes, keep_both=True)
            copy = subtopic.Store(shutil.copy(store.path, Path(directory, "copy.db")))
            results.append(_measure_store(copy, list(islice(excerpts, _PROBE_COUNT))))
        _print_ratios("CPU time by stored meetings", [f"{size:,}" for size in sizes], *results)

        results = [
            _measure_meeting(directory, concatenate_records(records[:n]), args.memory)
            for n in (14, 140)
        ]
        _print_ratios("One long meeting", ["Small", "Large"], *results)

        prefix = [sys.executable, "-m", "subtopic", "track", "--db", store.path]
        rows = [
            [f"`track {command}`", f"{1000 * time_process([*prefix, *command.split()]):.0f}"]
            for command in _COMMANDS
        ]
        print_table(f"Whole processes, {args.meetings:,} meetings", ["", "ms"], rows)
