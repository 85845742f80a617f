"""Offline minutes on the dev meetings: detection, calibration, owners, deadlines and wording."""

import datetime
import time
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from benchmarks.harness import create_parser, print_table
from benchmarks.meetings.item_metrics import compute_f1, match_items
from subtopic import Document, Item, minutes
from subtopic.corpus import LabelledDocument, read_corpus
from subtopic.meetings.extraction.due_dates import resolve_deadline
from subtopic.meetings.extraction.rules import ANAPHOR
from subtopic.meetings.extraction.subjects import extract_subjects
from subtopic.meetings.kinds import KINDS

type Results = Sequence[tuple[LabelledDocument, list[Item]]]

_CORPORA = ("otel-meetings", "software-items", "ami")
_CONFIDENCE_EDGES = (0, 0.5, 0.7, 0.85, 1.01)
# Any date serves to compare two relative deadlines.
_MEETING_DATE = datetime.date(2025, 3, 4)
_WORDS_PER_HOUR = 9_000


def _pair_items(results: Results) -> Iterator[tuple[LabelledDocument, Item, dict[str, Any] | None]]:
    """Yield each found item with the nearest reference that it matches, or None."""
    for meeting, items in results:
        for item in items:
            references = [each for each in meeting.items if each["kind"] == item.kind]
            [matches] = match_items(item.units[:1], references)
            distances = [abs(each["units"][0] - item.units[0]) for each in references]
            nearest = min(matches.nonzero()[0], key=distances.__getitem__, default=None)
            yield meeting, item, None if nearest is None else references[nearest]


def _format_rate(outcomes: Sequence[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.2f} of {len(outcomes)}" if outcomes else "–"


def _measure_detection(results: Results) -> list[str]:
    scores = []
    for kind in KINDS:
        matches = [
            match_items(
                [item.units[0] for item in items if item.kind == kind],
                [each for each in meeting.items if each["kind"] == kind],
            )
            for meeting, items in results
        ]
        scores.append(compute_f1(matches))
    cells = [f"{f1:.2f} ({precision:.2f}, {recall:.2f})" for precision, recall, f1 in scores]
    item_count = np.mean([len(items) for _, items in results])
    return [*cells, f"{np.mean([each.f1 for each in scores]):.3f}", f"{item_count:.0f}"]


def _measure_calibration(results: Results) -> list[str]:
    pairs = [(item.confidence, bool(reference)) for _, item, reference in _pair_items(results)]
    return [
        _format_rate([is_correct for confidence, is_correct in pairs if low <= confidence < high])
        for low, high in pairwise(_CONFIDENCE_EDGES)
    ]


def _measure_fields(results: Results) -> dict[str, str]:
    """Compare the fields of the correctly found items with their references."""
    pairs = [pair for pair in _pair_items(results) if pair[2]]
    actions = [(item, reference) for _, item, reference in pairs if item.kind == "action"]
    deadlines = [(item.due, reference.get("due")) for item, reference in actions]
    dates = [
        [resolve_deadline(due, _MEETING_DATE) for due in pair] for pair in deadlines if all(pair)
    ]
    resolved, statement_recalls, text_recalls = [], [], []
    for meeting, item, reference in pairs:
        statement = meeting.units[item.units[0]]
        expected, stated, found = extract_subjects([reference["text"], statement, item.text])
        for recalls, subject in ((statement_recalls, stated), (text_recalls, found)):
            recalls.append(len(expected.terms.keys() & subject.terms) / max(len(expected.terms), 1))
        if ANAPHOR.search(statement):
            resolved.append(text_recalls[-1] > statement_recalls[-1])
    return {
        "Owner is right": _format_rate([i.owner == r.get("owner") for i, r in actions]),
        "Deadline precision": _format_rate([bool(due) for found, due in deadlines if found]),
        "Deadline recall": _format_rate([bool(found) for found, due in deadlines if due]),
        "Same due date": _format_rate([found == due for found, due in dates if due]),
        "Reference terms in the statement": f"{np.mean(statement_recalls):.2f}",
        "Reference terms in the text": f"{np.mean(text_recalls):.2f}",
        "Pronoun gains reference terms": _format_rate(resolved),
        "Matters found twice": _format_rate(
            [a[2] is b[2] for a, b in pairwise(sorted(pairs, key=lambda p: id(p[2])))]
        ),
        "Suggested reopenings": str(
            sum(i.reopens is not None for _, items in results for i in items)
        ),
    }


def _measure_time(meetings: Sequence[LabelledDocument], hours: int) -> list[str]:
    units = [unit for meeting in meetings for unit in meeting.units]
    speakers = [speaker for meeting in meetings for speaker in meeting.speakers]
    count = np.cumsum([len(unit.split()) for unit in units]).searchsorted(hours * _WORDS_PER_HOUR)
    document = Document.from_units(units[:count], speakers[:count])
    wall_start, cpu_start = time.perf_counter(), time.process_time()
    minutes(document)
    wall_time, cpu_time = time.perf_counter() - wall_start, time.process_time() - cpu_start
    return [f"{hours * _WORDS_PER_HOUR:,}", f"{wall_time:.1f}", f"{cpu_time:.1f}"]


def main() -> None:
    """Print the tables."""
    parser = create_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=[*_CORPORA, "speed"], help="default: all")
    args = parser.parse_args()
    results = {}
    for name in _CORPORA:
        if name in (args.only or _CORPORA):
            meetings = [m for m in read_corpus(args.corpora, name, "dev") if m.items is not None]
            results[name] = [(meeting, minutes(meeting.document()).items) for meeting in meetings]
    header = ["", *map(str.capitalize, KINDS), "Mean F1", "Items a meeting"]
    rows = [[name, *_measure_detection(each)] for name, each in results.items()]
    print_table("F1 (precision, recall)", header, rows)
    header = [
        "",
        *(f"{low:.2f} to {min(high, 1):.2f}" for low, high in pairwise(_CONFIDENCE_EDGES)),
    ]
    rows = [[name, *_measure_calibration(each)] for name, each in results.items()]
    print_table("Precision by confidence", header, rows)
    if "otel-meetings" in results:
        rows = _measure_fields(results["otel-meetings"]).items()
        print_table("Fields of correctly found items", ["", "otel-meetings"], rows)
    if not args.only or "speed" in args.only:
        meetings = read_corpus(args.corpora, "otel-meetings", "dev")
        minutes(meetings[0].units[0])
        rows = [_measure_time(meetings, hours) for hours in (1, 4)]
        print_table("Seconds, with the models loaded", ["Words", "Wall", "CPU"], rows)
