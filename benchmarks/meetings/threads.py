"""Threads and suggested links, on the reference segments and items of labelled meeting series."""

import sqlite3
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from contextlib import closing
from itertools import chain
from math import comb
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics.pairwise import cosine_distances

import subtopic
from benchmarks.harness import create_parser, print_table
from benchmarks.meetings.series import Record, build_minutes, read_series

_CORPORA = {"dev": ("otel-meetings", "tc39"), "train": ("otel-meetings", "ethereum-acd")}


def count_pairs(clusters: Sequence[int], labels: Sequence[str]) -> np.ndarray:
    """Count the correct, found and reference pairs among the segments that have a label."""

    def count_equal(values: Iterable[Hashable]) -> int:
        return sum(comb(size, 2) for size in Counter(values).values())

    pairs = [pair for pair in zip(clusters, labels, strict=True) if pair[1]]
    keys = (pairs, (cluster for cluster, _ in pairs), (label for _, label in pairs))
    return np.array([*map(count_equal, keys)])


def count_links(store: subtopic.Store, series: Sequence[Record], kind: str) -> np.ndarray:
    """Count the correct, suggested and reference links. A link is a target and a later meeting."""
    field, key = ("items", "reopens") if kind == "reopening" else ("completions", "completes")
    reference = {
        (each[key], meeting_id)
        for meeting_id, record in enumerate(series, 1)
        for each in record.get(field, ())
        if each.get(key)
    }
    names = [
        f"{record['id']}#{each['id']}" for record in series for each in record.get("items", ())
    ]
    suggested = {
        (names[each.target.id - 1], each.quote.meeting_id)
        for each in store.list_suggestions()
        if each.kind == kind
    }
    return np.array([len(reference & suggested), len(suggested), len(reference)])


def evaluate_series(series: Sequence[Record]) -> dict[str, np.ndarray]:
    """Add a series to a new store in order of date, and count its threads' pairs and its links."""
    with TemporaryDirectory() as directory:
        store = subtopic.Store(Path(directory, "store.db"))
        for record in series:
            store.add(build_minutes(record), keep_both=True)
        with closing(sqlite3.connect(store.path)) as db:
            threads = [row[0] for row in db.execute("SELECT thread_id FROM segments ORDER BY id")]
        links = {kind: count_links(store, series, kind) for kind in ("reopening", "completion")}
    return {"thread": count_pairs(threads, _list_labels(series))} | links


def count_baseline_pairs(series: Sequence[Record]) -> np.ndarray:
    """Count the pairs of average-linkage clustering by tf-idf cosine, at each threshold."""
    texts = [topic.segment.text for record in series for topic in build_minutes(record).topics]
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(texts)
    tree = linkage(squareform(cosine_distances(vectors), checks=False), "average")
    clusterings = (fcluster(tree, cut, "distance") for cut in np.arange(0.3, 1, 0.01))
    return np.array([count_pairs(clusters, _list_labels(series)) for clusters in clusterings])


def _list_labels(series: Sequence[Record]) -> list[str]:
    return list(chain.from_iterable(record["threads"] for record in series))


def _compute_scores(counts: np.ndarray) -> tuple[float, float, float]:
    correct, found, reference = counts
    return correct / max(found, 1), correct / reference, 2 * correct / (found + reference)


def main() -> None:
    """Print the tables."""
    parser = create_parser(__doc__)
    parser.add_argument("--split", choices=_CORPORA, default="dev")
    args = parser.parse_args()
    thread_rows, link_rows = [], []
    for name in _CORPORA[args.split]:
        all_series = read_series(args.corpora, name, args.split)
        results = [evaluate_series(series) for series in all_series]
        totals = {key: sum(result[key] for result in results) for key in results[0]}
        baseline = max(
            _compute_scores(row)[2] for row in sum(map(count_baseline_pairs, all_series))
        )
        scores = (*_compute_scores(totals.pop("thread")), baseline)
        thread_rows.append([f"`{name}`", *(f"{score:.3f}" for score in scores)])
        link_rows += [
            [f"`{name}` {kind}s", *map(str, counts)] for kind, counts in totals.items() if counts[2]
        ]
    header = ["", "Precision", "Recall", "F1", "Tf-idf clustering at its best threshold, F1"]
    print_table(f"Pairs of segments in one thread, {args.split}", header, thread_rows)
    print_table(f"Suggestions, {args.split}", ["", "Correct", "Suggested", "Reference"], link_rows)
