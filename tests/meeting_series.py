"""Helpers that fill a store without the item detector, so that its tests do not depend on it."""

import re
from pathlib import Path

import numpy as np

import subtopic
from subtopic.meetings.extraction.due_dates import find_deadline
from subtopic.meetings.results import Topic
from subtopic.meetings.store import ingestion

EXAMPLES = sorted((Path(__file__).parents[1] / "examples" / "meetings").glob("*.txt"))
ITEM_PATTERNS = {
    "action": re.compile(r"\bI(?:'ll| will) (?!take it)|^\w+, can you (?!give)"),
    "decision": re.compile(r"decided to|I propose|we're switching|From now on|Let's require"),
    "issue": re.compile(r"timing out|problem is|Unfortunately|charged twice|main concern"),
}
TOPIC_PATTERN = re.compile(r"^(?:Next is|The (?:last item|second topic)|Now, |Back to|One more)")


def extract_minutes(document):
    """Stand in for `subtopic.minutes`, with a few fixed phrases."""
    units = list(document.units)
    items = [
        subtopic.Item(
            kind=kind,
            text=unit.text,
            units=[index],
            owner=find_owner(unit) if kind == "action" else None,
            due=find_deadline(unit.text) if kind == "action" else None,
            confidence=1.0,
            due_date=None,
            speaker=unit.speaker,
            start_time=unit.start_time,
            answers=None,
            actions=[],
            reopens=None,
        )
        for index, unit in enumerate(units)
        for kind, pattern in ITEM_PATTERNS.items()
        if pattern.search(unit.text)
    ]
    boundaries = [i for i, unit in enumerate(units) if i and TOPIC_PATTERN.search(unit.text)]
    segments = subtopic.Segmentation(document, boundaries, np.zeros(len(units) - 1))
    return subtopic.Minutes(document, [Topic(segment, [], []) for segment in segments], items)


def find_owner(unit):
    match = re.match(r"(\w+), can you", unit.text)
    return match[1] if match else unit.speaker


def patch_detector(monkeypatch):
    monkeypatch.setattr(
        ingestion, "_extract_minutes", lambda submission, llm: extract_minutes(submission.document)
    )


def fill_store(directory, order=slice(None)):
    """Copy the example meetings to `directory`, and add them to a store there."""
    store = subtopic.Store(directory / "team.db")
    for example in EXAMPLES[order]:
        path = example.copy_into(directory)
        store.add(extract_minutes(subtopic.read(path)), source=path)
    return store


def add_turns(store, date, *turns, **options):
    """Add a meeting whose turns are `Name: sentence`, and return it."""
    speakers, texts = zip(*(turn.split(": ", 1) for turn in turns), strict=True)
    minutes = extract_minutes(subtopic.Document.from_units(texts, speakers))
    return store.add(minutes, date=date, **options)[0]


def rewrite_file(path, *replacements, destination=None):
    """Replace text in a file, in place or in a copy at `destination`."""
    text = path.read_text("utf-8")
    for old, new in replacements:
        assert old in text
        text = text.replace(old, new)
    return write_file(destination or path, text)


def write_file(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def find_item(store, words):
    """Return the one item whose text contains `words`."""
    [item] = [item for item in store.items(status="all") if words in item.text]
    return item
