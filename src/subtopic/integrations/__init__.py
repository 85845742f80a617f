"""Splitters and loaders for other frameworks. Each adapter needs the extra of its name."""
