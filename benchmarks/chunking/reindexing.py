"""Re-indexing cost: the chunks that must be embedded again after one sentence is inserted."""

import random
from collections import Counter
from statistics import fmean

from benchmarks.chunking import splitters
from benchmarks.chunking.question_sets import GROUPS, load_question_set
from benchmarks.chunking.splitters import Splitter
from benchmarks.harness import create_parser, print_table
from subtopic import Document

_MAX_SIZE = 1000
_EDITS_PER_SET = 40
_MIN_SENTENCE_LENGTH = 40
_SPLITTERS = {
    "Subtopic": splitters.split_with_subtopic,
    "LangChain recursive": splitters.split_with_langchain,
    "Chonkie semantic": splitters.split_with_chonkie,
}


def _generate_edits(texts: list[str], generator: random.Random) -> list[tuple[str, str]]:
    """Return pairs of a text and a copy with one of its sentences repeated at a random index."""
    sentences_by_text = {
        text: [u for u in Document.from_text(text).units if len(u.text) >= _MIN_SENTENCE_LENGTH]
        for text in texts
    }
    edits = []
    for text in generator.choices(texts, list(map(len, texts)), k=_EDITS_PER_SET):
        sentences = [unit for unit in sentences_by_text[text] if not unit.text.startswith("#")]
        inserted, preceding = generator.choices(sentences, k=2)
        edits.append((text, f"{text[: preceding.end]} {inserted.text}{text[preceding.end :]}"))
    return edits


def _measure_edits(splitter: Splitter, edits: list[tuple[str, str]]) -> list[str]:
    def count_texts(text: str) -> Counter[str]:
        return Counter(passage.embedded_text for passage in splitter(text, _MAX_SIZE))

    originals = {original: count_texts(original) for original in dict(edits)}
    changes = [count_texts(edited) - originals[original] for original, edited in edits]
    counts = [change.total() for change in changes]
    lengths = [sum(map(len, change.elements())) for change in changes]
    single_percentage = 100 * counts.count(1) / len(counts)
    means = f"{fmean(counts):.2f}", f"{fmean(lengths):,.0f}"
    return [*means, str(max(counts)), f"{single_percentage:.0f}%"]


def main() -> None:
    """Print the table."""
    corpora_directory = create_parser(__doc__).parse_args().corpora
    generator = random.Random(0)
    edits = [
        edit
        for name in (*GROUPS["tuning"], *GROUPS["validation"])
        for edit in _generate_edits(load_question_set(corpora_directory, name).texts, generator)
    ]
    print_table(
        f"{len(edits)} insertions, at most {_MAX_SIZE} characters",
        ["", "Mean chunks changed", "Mean characters", "Most chunks", "Only one chunk"],
        [[name, *_measure_edits(splitter, edits)] for name, splitter in _SPLITTERS.items()],
    )
