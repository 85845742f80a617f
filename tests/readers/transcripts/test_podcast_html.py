"""Podcasting 2.0 HTML transcripts."""

import pytest

TURNS = (
    "<time>0:04</time><p>Welcome.</p><cite>Ann:</cite><time>0:09</time>"
    "<p>I read <cite>Emma</cite> at <time>9:30</time>.</p><time>1:00:18</time><p>It is long.</p>"
)


@pytest.mark.parametrize(
    "page", ["{}", "<html><head><title>A</title></head><body>{}</body></html>"]
)
def test_speakers_and_times(read_units, page):
    assert read_units(page.format(TURNS), "a.html") == [
        (None, 4, "Welcome."),
        ("Ann", 9, "I read Emma at 9:30."),
        ("Ann", 3618, "It is long."),
    ]
