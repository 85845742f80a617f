"""Labelled meeting series, with their reference segments and items as `Minutes`."""

import datetime
import gzip
import json
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

import subtopic
from subtopic.meetings.results import Topic

type Record = dict[str, Any]


def read_series(corpora: Path, name: str, split: str) -> list[list[Record]]:
    """Return a corpus's meetings by date, in one list for each group that shares a store."""
    with gzip.open(corpora / f"{name}.{split}.jsonl.gz", "rt", encoding="utf-8") as lines:
        records = sorted(map(json.loads, lines), key=lambda record: record["date"])
    series = defaultdict(list)
    for record in records:
        series[record["id"].partition("/")[0] if name == "otel-meetings" else ""].append(record)
    return list(series.values())


def build_minutes(record: Record) -> subtopic.Minutes:
    """Return the reference segments and items. An item's text is quoted from its evidence."""
    document = subtopic.Document.from_units(record["units"], record.get("speakers"))
    document = replace(document, date=datetime.date.fromisoformat(record["date"]))
    scores = np.zeros(len(record["units"]) - 1)
    segments = subtopic.Segmentation(document, record["boundaries"], scores)
    items = [
        subtopic.Item(
            kind=item["kind"],
            text=" ".join(record["units"][unit] for unit in sorted(item["units"][:2])),
            units=item["units"],
            owner=item.get("owner"),
            due=None,
            confidence=1.0,
            due_date=None,
            speaker=None,
            start_time=None,
            answers=None,
            actions=[],
            reopens=None,
        )
        for item in record.get("items", ())
    ]
    return subtopic.Minutes(document, [Topic(segment, [], []) for segment in segments], items)
