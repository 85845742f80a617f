"""Subtopic and its peers behind one interface: a text and a limit in characters give passages."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from langchain_text_splitters import RecursiveCharacterTextSplitter

import subtopic
from benchmarks import peers

_TOKENS_PER_CHARACTER = 0.22


class Passage(NamedTuple):
    """A chunk's offsets, and the text that is embedded for it."""

    start: int
    end: int
    embedded_text: str


type Splitter = Callable[[str, int], list[Passage]]


def split_with_subtopic(text: str, max_size: int) -> list[Passage]:
    """Run `subtopic.chunk` with its defaults."""
    return [Passage(chunk.start, chunk.end, chunk.text) for chunk in subtopic.chunk(text, max_size)]


def split_with_context(text: str, max_size: int) -> list[Passage]:
    """Run `subtopic.chunk`, and embed each chunk after its context."""
    chunks = subtopic.chunk(text, max_size)
    return [Passage(chunk.start, chunk.end, f"{chunk.context}\n{chunk.text}") for chunk in chunks]


def split_with_langchain(text: str, max_size: int) -> list[Passage]:
    """Run LangChain's recursive splitter with no overlap."""
    splitter = RecursiveCharacterTextSplitter(chunk_size=max_size, chunk_overlap=0)
    return _locate_chunks(splitter.split_text(text), text)


def split_with_chonkie(text: str, max_size: int) -> list[Passage]:
    """Run Chonkie's semantic chunker, with the limit converted to tokens."""
    return _locate_chunks([chunk.text for chunk in _load_chonkie(max_size)(text)], text)


@cache
def _load_chonkie(max_size: int) -> Callable[[str], list]:
    return peers.create_chonkie_chunker(chunk_size=round(max_size * _TOKENS_PER_CHARACTER))


def _locate_chunks(chunks: list[str], text: str) -> list[Passage]:
    passages, end = [], 0
    for chunk in chunks:
        start = text.index(chunk, end)
        passages.append(Passage(start, end := start + len(chunk), chunk))
    return passages
