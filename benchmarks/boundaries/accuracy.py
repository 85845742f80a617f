"""Boundary F1, Pk and the boundary ratio of the methods and their peers, on the dev splits."""

import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np

import subtopic
from benchmarks.harness import create_parser, limit_corpus, print_table
from subtopic.corpus import LabelledDocument, read_corpus
from subtopic.methods import METHODS, Fast, Method
from subtopic.metrics import count_matches, pk, pool_matches

# Returns the boundaries at each of the settings that it tries.
type Segmenter = Callable[[LabelledDocument], list[list[int]]]

PANEL = (
    *("choi-3-11", "wiki-schools", "wiki300", "openstax", "clinical", "bitcoin-talks"),
    *("lex-fridman", "podcasts", "ami", "icsi-galley", "w3c-minutes", "dialseg711"),
)
GROUPS = {
    "panel": PANEL,
    "recordings": ("axrp", "datatalks", "3blue1brown", "tc39"),
    "languages": (
        *("bitcoin-talks-es", "vcsum-zh", "engineering-kiosk-de", "wiki-de", "wiki-kyoto-ja"),
        *("wiki-ko", "programming-historian-fr"),
    ),
    "meetings": ("otel-meetings",),
    "articles": ("wiki-schools", "openstax"),
}
_PUNCTUATION = re.compile(r"[^\w\s']")


def run_method(
    method: str | Method, text: LabelledDocument, variant: str = "default"
) -> list[list[int]]:
    """Run a method as it is, or with the `count`, with `paragraphs`, or `unpunctuated`."""
    if variant == "unpunctuated":
        text = replace(text, units=[_PUNCTUATION.sub("", unit).lower() for unit in text.units])
    count = len(text.boundaries) + 1 if variant == "count" else None
    document = text.document(with_paragraphs=variant == "paragraphs")
    return [subtopic.segment(document, method, count=count).boundaries]


def create_segmenter(name: str) -> Segmenter:
    """Return the segmenter for a name such as `fast`, `fast:count` or `kcpd`."""
    method, _, variant = name.partition(":")
    if method in METHODS:
        return partial(run_method, method, variant=variant)
    if method == "none":
        return lambda text: [[]]
    from benchmarks import peers

    if method == "potion":
        return partial(run_method, Fast(peers.load_multilingual_encoder()), variant=variant)
    return lambda text: peers.THRESHOLD_SWEEPS[method](text.units)


def measure_corpus(
    texts: Sequence[LabelledDocument], segmenter: Segmenter, jobs: int
) -> np.ndarray:
    """Return the F1, Pk and ratio for each of the segmenter's settings."""
    with ThreadPoolExecutor(jobs) as pool:
        settings = zip(*pool.map(segmenter, texts), strict=True)
    rows = []
    for found in settings:
        cases = [(t.boundaries, b, len(t.units)) for t, b in zip(texts, found, strict=True)]
        matches = pool_matches(count_matches(*case) for case in cases)
        rows.append([100 * matches.f1, 100 * np.mean([pk(*case) for case in cases]), matches.ratio])
    return np.array(rows)


def print_group(
    title: str, corpora: Mapping[str, Sequence[LabelledDocument]], names: Sequence[str], jobs: int
) -> None:
    """Print a column for each segmenter, at the setting with the highest mean F1 in this group."""
    columns = []
    for name in names:
        segmenter = create_segmenter(name)
        figures = np.array([measure_corpus(texts, segmenter, jobs) for texts in corpora.values()])
        best = int(figures[:, :, 0].mean(axis=0).argmax())
        rows = [*figures[:, best], figures[:, best].mean(axis=0)]
        cells = ["{:.1f} / {:.1f} / {:.2f}".format(*row) for row in rows]
        columns.append([*cells, f"{best + 1} of {figures.shape[1]}"])
    labels = [*(f"`{name}`" for name in corpora), "**Mean**", "Setting"]
    print_table(f"{title}: F1 / Pk / ratio", ["Corpus", *names], zip(labels, *columns, strict=True))


def main() -> None:
    """Print a table for each group of corpora."""
    parser = create_parser(__doc__)
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=list(GROUPS)[:3])
    parser.add_argument(
        "--segmenters",
        nargs="+",
        default=["none", "fast"],
        help="methods, each with an optional :count, :paragraphs or :unpunctuated; or none, "
        "potion, kcpd, langchain or chonkie",
    )
    parser.add_argument("--max-size", type=float, default=np.inf, help="characters of each corpus")
    parser.add_argument("--jobs", type=int, default=1, help="documents to segment at once")
    args = parser.parse_args()
    for group in args.groups:
        corpora = {
            name: limit_corpus(read_corpus(args.corpora, name, "dev"), args.max_size)
            for name in GROUPS[group]
        }
        print_group(group.capitalize(), corpora, args.segmenters, args.jobs)
