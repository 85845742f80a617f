"""Retrieval recall: the percentage of each answer that the best 3,000 characters contain."""

from bisect import bisect_left
from statistics import fmean

import numpy as np

from benchmarks.chunking import splitters
from benchmarks.chunking.question_sets import GROUPS, QuestionSet, load_question_set
from benchmarks.chunking.retrievers import RETRIEVERS, Retriever
from benchmarks.chunking.splitters import Passage, Splitter
from benchmarks.harness import create_parser, print_table

_CHARACTER_BUDGET = 3_000


def split_texts(texts: list[str], splitter: Splitter, max_size: int) -> list[Passage]:
    """Return the passages of all `texts`, with offsets in their concatenation."""
    passages, base = [], 0
    for text in texts:
        passages += [Passage(base + a, base + b, key) for a, b, key in splitter(text, max_size)]
        base += len(text)
    return passages


def match_chunk_count(
    texts: list[str], splitter: Splitter, max_size: int, chunk_count: int
) -> list[Passage]:
    """Lower the limit until there are `chunk_count` chunks, to separate size from placement."""
    limits = range(max_size, max_size // 10, -5)
    index = bisect_left(limits, chunk_count, key=lambda n: len(split_texts(texts, splitter, n)))
    return split_texts(texts, splitter, limits[index])


def compute_recalls(
    question_set: QuestionSet, passages: list[Passage], retriever: Retriever
) -> np.ndarray:
    """Return the recall of each question, in percent."""
    scores = retriever(question_set.questions, [passage.embedded_text for passage in passages])
    recalls = []
    for answer, ranking in zip(question_set.answers, (-scores).argsort(kind="stable"), strict=True):
        retrieved: set[int] = set()
        for start, end, _ in map(passages.__getitem__, ranking):
            retrieved.update(range(start, end)[: _CHARACTER_BUDGET - len(retrieved)])
            if len(retrieved) == _CHARACTER_BUDGET:
                break
        recalls.append(100 * len(answer & retrieved) / len(answer))
    return np.array(recalls)


def _split_with_each_tool(texts: list[str], max_size: int) -> dict[str, list[Passage]]:
    own = split_texts(texts, splitters.split_with_subtopic, max_size)
    chonkie = split_texts(texts, splitters.split_with_chonkie, max_size)
    return {
        "Subtopic": own,
        "Subtopic, with context": split_texts(texts, splitters.split_with_context, max_size),
        "LangChain recursive": split_texts(texts, splitters.split_with_langchain, max_size),
        "LangChain, as many chunks as Subtopic": match_chunk_count(
            texts, splitters.split_with_langchain, max_size, len(own)
        ),
        "Chonkie semantic": chonkie,
        "Subtopic, as many chunks as Chonkie": match_chunk_count(
            texts, splitters.split_with_subtopic, max_size, len(chonkie)
        ),
    }


def _print_recalls(
    title: str, sets: dict[str, QuestionSet], results: list[dict], retriever: Retriever
) -> None:
    rows, baseline = [], None
    for tool in results[0]:
        pairs = zip(sets.values(), results, strict=True)
        recalls = [compute_recalls(each, result[tool], retriever) for each, result in pairs]
        baseline = baseline or recalls
        means = [values.mean() for values in recalls]
        differences = [a - b for a, b in zip(recalls, baseline, strict=True)]
        error = np.sqrt(sum(d.var(ddof=1) / len(d) for d in differences)) / len(sets)
        size = fmean(fmean(end - start for start, end, _ in result[tool]) for result in results)
        rows.append([tool, *(f"{x:.1f}" for x in (*means, fmean(means), error)), f"{size:.0f}"])
    header = ["", *(f"`{name}`" for name in sets), "Mean", "Error of difference", "Mean size"]
    print_table(title, header, rows)


def main() -> None:
    """Print a table for each group of texts, limit and retriever."""
    parser = create_parser(__doc__)
    parser.add_argument("--groups", nargs="+", choices=GROUPS, default=["validation"])
    parser.add_argument("--limits", type=int, nargs="+", default=[1000], help="in characters")
    parser.add_argument("--retrievers", nargs="+", choices=RETRIEVERS, default=list(RETRIEVERS))
    args = parser.parse_args()
    for group in args.groups:
        sets = {name: load_question_set(args.corpora, name) for name in GROUPS[group]}
        for limit in args.limits:
            results = [_split_with_each_tool(each.texts, limit) for each in sets.values()]
            for name in args.retrievers:
                title = f"{group}, {name}, at most {limit} characters"
                _print_recalls(title, sets, results, RETRIEVERS[name])
