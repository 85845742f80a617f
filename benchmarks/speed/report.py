"""The report's size, the time to write it, and its response times in Chromium, by length."""

import shutil
import time
from collections.abc import Callable
from itertools import islice, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Page, sync_playwright

import subtopic
from benchmarks.harness import create_parser, print_table
from subtopic.corpus import read_corpus
from subtopic.report.page import write_report

_UNIT_COUNTS = (2_000, 20_000)
_SECONDS_PER_CHARACTER = 0.02
_WAIT_FOR_PAINT = "new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
_ACTIONS = {
    "Fine detail": "document.querySelector('[value=fine]').click()",
    "Go to a topic": "document.querySelector('nav [data-level=fine] li:last-child a').click()",
    "Search": """{
        search.value = 'people think';
        search.dispatchEvent(new KeyboardEvent('keydown', {key: 'Enter'}));
    }""",
}


def _join_interviews(corpora_directory: Path, length: int) -> subtopic.Document:
    """Join interviews end to end, with times proportional to the text."""
    corpus = read_corpus(corpora_directory, "lex-fridman", "dev")
    utterances = (pair for text in corpus for pair in zip(text.units, text.speakers, strict=True))
    units, speakers = zip(*islice(utterances, length), strict=True)
    times = np.cumsum([0, *map(len, units)]) * _SECONDS_PER_CHARACTER
    return subtopic.Document.from_units(units, speakers, list(pairwise(times)))


def _measure_browser_time(page: Page, action: Callable[[str], object], argument: str) -> str:
    """Return the processor time of the page's main thread, up to the next frame."""
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    action(argument)
    page.evaluate(_WAIT_FOR_PAINT)
    metrics = session.send("Performance.getMetrics")["metrics"]
    session.detach()
    return next(f"{metric['value']:.2f}" for metric in metrics if metric["name"] == "TaskDuration")


def main() -> None:
    """Print a row for each length."""
    corpora, rows = create_parser(__doc__).parse_args().corpora, []
    write_report(_join_interviews(corpora, 100), "Warm-up")
    with TemporaryDirectory() as temporary_directory, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for length in _UNIT_COUNTS:
            document, path = (
                _join_interviews(corpora, length),
                Path(temporary_directory, "report.html"),
            )
            started = time.process_time()
            size = path.write_bytes(write_report(document, "Interviews").encode())
            row = [f"{length:,}", f"{size / 1e6:.1f}", f"{time.process_time() - started:.1f}"]
            with browser.new_page() as page:
                row.append(_measure_browser_time(page, page.goto, path.as_uri()))
                row += [
                    _measure_browser_time(page, page.evaluate, code) for code in _ACTIONS.values()
                ]
            rows.append(row)
    print_table(
        "The report, in processor seconds", ["Units", "MB", "Write", "Open", *_ACTIONS], rows
    )
