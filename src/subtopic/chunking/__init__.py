"""Chunks for retrieval. docs/chunking.md describes the method."""

from subtopic.chunking.chunker import Chunker, chunk, chunk_many
from subtopic.chunking.chunks import Chunk, Chunks

__all__ = ["Chunk", "Chunker", "Chunks", "chunk", "chunk_many"]
