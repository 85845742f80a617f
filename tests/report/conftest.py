import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from subtopic.cli import main

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def garden():
    """A meeting with speakers and times."""
    return EXAMPLES / "garden-club.vtt"


@pytest.fixture(scope="session")
def series():
    """Four meetings, of which the last reopens a decision."""
    return sorted((EXAMPLES / "meetings").glob("*.txt"))


@pytest.fixture(scope="session")
def markup_text():
    """Text that would run, load or hide something if it were taken for markup."""
    return (
        "</script></title></svg><script>window.ran=1</script><img src=x onerror=window.ran=1>"
        "\"'><!-- ]]> {{7*7}} &amp;"
    )


@pytest.fixture(scope="session")
def write_page(tmp_path_factory):
    """Run a command that writes a page, and return the page's path."""

    def run_command(*arguments):
        path = tmp_path_factory.mktemp("page") / "page.html"
        assert main([*map(str, arguments), "-o", str(path)]) == 0
        return path

    return run_command


@pytest.fixture(scope="module")
def browser():
    """Chromium. Playwright keeps an event loop running, so it must not outlive a module."""
    executable = shutil.which("chromium")
    if executable is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=executable)


@pytest.fixture
def open_page(browser):
    """Open a page. The test fails if it logs anything, or asks for a file that is not `allowed`."""
    errors, pages = [], []

    def open_path(path, *allowed, width=1440, height=900, fragment="", **options):
        page = browser.new_page(viewport={"width": width, "height": height}, **options)
        pages.append(page)
        allowed_urls = tuple(each.resolve().as_uri() for each in (path, *allowed))
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", errors.append)
        page.on(
            "request",
            lambda request: (
                request.url.startswith((*allowed_urls, "blob:")) or errors.append(request.url)
            ),
        )
        page.goto(allowed_urls[0] + fragment)
        return page

    yield open_path
    for page in pages:
        page.close()
    assert errors == []


@pytest.fixture(scope="session")
def measure_overflow():
    """Return how many pixels too wide the page or either of its panes is."""
    return lambda page: page.evaluate(
        """Math.max(document.documentElement.scrollWidth - innerWidth,
            ...[...document.querySelectorAll("header > *, #overview, #reader, table, .card")]
                .map(each => each.getBoundingClientRect().right - innerWidth))"""
    )
