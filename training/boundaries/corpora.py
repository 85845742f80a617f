"""The training corpora as rows: units that carry their labels through sampling and augmentation."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from subtopic.corpus import LabelledDocument
from subtopic.methods.learned.networks import ITEM_KINDS
from training.sources import read_sources

UNLABELLED = -1
_DATA_DIRECTORY = Path(__file__).parent / "data"
# In these, a unit outside every item is a negative example.
_EXHAUSTIVE_CORPORA = ("otel-meetings", "mixed-meetings", "added-meetings", "written-meetings")
_SOUND_TAG = re.compile(r"\{\w+\}")


class Row(NamedTuple):
    """A unit and its labels. `item_bits` has a bit for each item column, or is `UNLABELLED`."""

    text: str
    speaker: str | None = None
    time: Sequence[float] | None = None
    starts_paragraph: bool = False
    starts_segment: bool = False
    item_bits: int = UNLABELLED


type Rows = list[Row]


def load_corpora(directory: Path, names: Iterable[str]) -> dict[str, list[Rows]]:
    """Load the train splits in `names`, and the two corpora that the project labelled itself."""
    own = {
        "added-meetings": _load_added_meetings(directory),
        "written-meetings": load_written_meetings(),
    }
    sources = read_sources(directory, sorted(set(names) - own.keys())) | own
    return {
        name: [_convert_to_rows(text, name in _EXHAUSTIVE_CORPORA) for text in texts]
        for name, texts in sources.items()
    }


def split_segments(rows: Rows) -> list[Rows]:
    """Return the rows of each segment."""
    starts = [index for index, row in enumerate(rows) if row.starts_segment or not index]
    return [rows[start:stop] for start, stop in pairwise([*starts, len(rows)])]


def _load_added_meetings(directory: Path) -> list[LabelledDocument]:
    """Apply the model-labelled topics and items to the train meetings that they refer to."""
    lines = (_DATA_DIRECTORY / "meeting_labels.jsonl").read_text("utf-8").splitlines()
    labels = [json.loads(line) for line in lines]
    sources = read_sources(directory, {label["corpus"] for label in labels})
    meetings = {(name, text.id): text for name, texts in sources.items() for text in texts}
    return [
        replace(
            meetings[label["corpus"], label["id"]],
            boundaries=label["boundaries"],
            items=[{"kind": kind, "units": units} for kind in ITEM_KINDS for units in label[kind]],
        )
        for label in labels
    ]


def load_written_meetings() -> list[LabelledDocument]:
    """Parse the model-written texts, whose format data/README.md describes."""
    kinds, texts = {kind[0]: kind for kind in ITEM_KINDS}, []
    for block in (_DATA_DIRECTORY / "written_meetings.txt").read_text("utf-8").split("\n\n"):
        tags, speakers, units = zip(
            *(row.split(" | ", 2) for row in block.splitlines()), strict=True
        )
        evidence: defaultdict[str, list[int]] = defaultdict(list)
        for index, unit_tags in enumerate(tags):
            for tag in re.findall(r"[daiDAI]\d+", unit_tags):
                evidence[tag.lower()].insert(0 if tag.isupper() else len(units), index)
        items: list[dict[str, Any]] = [
            {"kind": kinds[tag[0]], "units": indexes} for tag, indexes in evidence.items()
        ]
        boundaries = [index for index, unit_tags in enumerate(tags) if index and "T" in unit_tags]
        texts.append(LabelledDocument("", list(units), boundaries, list(speakers), items=items))
    return texts


def _convert_to_rows(text: LabelledDocument, has_item_labels: bool) -> Rows:
    bits = [0 if has_item_labels else UNLABELLED] * len(text.units)
    for item in (text.items or ()) if has_item_labels else ():
        bit = 1 << ITEM_KINDS.index(item["kind"])
        bits[item["units"][0]] |= bit
        for index in item["units"]:
            bits[index] |= bit << len(ITEM_KINDS)
    paragraphs = set(text.paragraphs or ())
    return [
        Row(
            _SOUND_TAG.sub("", text.units[index]),
            text.speakers[index] if text.speakers else None,
            text.times[index] if text.times else None,
            index in paragraphs,
            index == start,
            bits[index],
        )
        for start, stop in pairwise([0, *text.boundaries, len(text.units)])
        for index in range(start, stop)
    ]
