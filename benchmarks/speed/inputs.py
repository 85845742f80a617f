"""Text of a given size from the corpora."""

from functools import cache
from pathlib import Path

from subtopic import Document
from subtopic.corpus import read_corpus


def load_sentences(corpora: Path, name: str, byte_count: int) -> list[str]:
    """Return the first sentences of a dev corpus, with about `byte_count` bytes of UTF-8."""
    text = _load_text(corpora, name, "dev").encode()
    if len(text) < byte_count:
        raise ValueError(f"corpus {name} has {len(text):,} bytes, fewer than {byte_count:,}")
    # One character outside Latin-1 doubles the memory of a str, so every size gets one.
    document = Document.from_text("… " + text[:byte_count].decode(errors="ignore"))
    return [unit.text for unit in document.units]


def load_long_text(corpora: Path, megabytes: float) -> str:
    """Return concatenated articles, on one line."""
    text = _load_text(corpora, "wiki-schools", "train")
    return text.encode()[: int(megabytes * 1e6)].decode(errors="ignore")


@cache
def _load_text(corpora: Path, name: str, split: str) -> str:
    return " ".join(unit for text in read_corpus(corpora, name, split) for unit in text.units)
