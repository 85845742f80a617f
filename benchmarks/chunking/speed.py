"""The speed of `chunk`, directly and through each adapter, against Chonkie on one thread."""

import gc
import math
import os
import time
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path

from benchmarks.harness import create_parser, pin_to_one_core, print_table
from subtopic.corpus import read_corpus

_TEXT_COUNT = 1000
_SHORT_TEXT_LENGTH = 2000
_MAX_CHARACTERS, _MAX_TOKENS = 1000, 220
_REPEAT_COUNT = 3

type Workload = Callable[[], object]


def create_workloads(texts: Sequence[str], **options: object) -> dict[str, Workload]:
    """Return a call for each interface. An adapter takes and returns its framework's objects."""
    import haystack
    import langchain_core.documents as langchain
    import llama_index.core as llamaindex

    from subtopic.chunking import chunk, chunk_many
    from subtopic.integrations.haystack import SubtopicDocumentSplitter
    from subtopic.integrations.langchain import SubtopicTextSplitter
    from subtopic.integrations.llamaindex import SubtopicNodeParser

    return {
        "`chunk`": lambda: [list(chunk(text, **options)) for text in texts],
        "`chunk_many`": lambda: list(map(list, chunk_many(texts, **options))),
        "LangChain": partial(
            SubtopicTextSplitter(**options).split_documents, list(map(langchain.Document, texts))
        ),
        "LlamaIndex": partial(
            SubtopicNodeParser(**options), [llamaindex.Document(text=text) for text in texts]
        ),
        "Haystack": partial(
            SubtopicDocumentSplitter(**options).run,
            [haystack.Document(content=text) for text in texts],
        ),
    }


def _load_inputs(corpora_directory: Path) -> dict[str, list[str]]:
    sections = [
        " ".join(article.units[first:stop])
        for article in read_corpus(corpora_directory, "wiki-schools", "dev")
        for first, stop in pairwise([0, *article.boundaries, len(article.units)])
    ]
    text = " ".join(sections)[: _TEXT_COUNT * _SHORT_TEXT_LENGTH]
    starts = range(0, len(text), _SHORT_TEXT_LENGTH)
    return {
        "1,000 sections": sections[:_TEXT_COUNT],
        "1,000 texts of 2 KB": [text[start : start + _SHORT_TEXT_LENGTH] for start in starts],
        "One text of 2 MB": [text],
    }


def _measure_cpu_seconds(workloads: dict[Hashable, Workload]) -> dict[Hashable, float]:
    """Return the best time of each. Runs are interleaved, so that noise affects all alike."""
    best_seconds = dict.fromkeys(workloads, math.inf)
    for _ in range(_REPEAT_COUNT):
        for name, workload in workloads.items():
            gc.collect()
            start_time = time.process_time()
            workload()
            best_seconds[name] = min(best_seconds[name], time.process_time() - start_time)
    return best_seconds


def main() -> None:
    """Print how many times as fast as Chonkie each interface is."""
    corpora_directory = create_parser(__doc__).parse_args().corpora
    pin_to_one_core()
    os.environ["HAYSTACK_TELEMETRY_ENABLED"] = "False"
    import tokie

    from benchmarks import peers

    chonkie = peers.create_chonkie_chunker(chunk_size=_MAX_TOKENS)
    # MiniLM's tokenizer is also Chonkie's here.
    count_tokens = tokie.Tokenizer.open(peers.download_minilm_tokenizer()).count_tokens
    limits = {
        f"{_MAX_CHARACTERS:,} characters": {"max_size": _MAX_CHARACTERS},
        f"{_MAX_TOKENS} tokens": {"max_size": _MAX_TOKENS, "size": count_tokens},
    }
    rows = []
    for input_name, texts in _load_inputs(corpora_directory).items():
        for limit_name, options in limits.items():
            workloads = create_workloads(texts, **options)
            baseline = {"Chonkie": lambda texts=texts: list(map(chonkie, texts))}
            seconds = _measure_cpu_seconds(baseline | workloads)
            ratios = [f"{seconds['Chonkie'] / seconds[name]:.1f}" for name in workloads]
            rows.append([f"{input_name}, {limit_name}", *ratios])
    print_table("Speed as a multiple of Chonkie's", ["Input and limit", *workloads], rows)
