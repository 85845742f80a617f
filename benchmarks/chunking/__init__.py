"""Retrieval quality, re-indexing cost, speed and scaling of chunks."""
