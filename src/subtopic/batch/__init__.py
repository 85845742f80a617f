"""Chunking at scale: Arrow batches, and whole corpora on local cores or a Dask cluster."""

from subtopic.batch.arrow import chunk_batch

__all__ = ["chunk_batch"]
