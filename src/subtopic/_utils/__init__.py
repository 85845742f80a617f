"""Domain-independent helpers for arrays, batching, optional imports and file writes."""
