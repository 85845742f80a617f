"""Readers of prose documents: one module for each format, and the builders that they share."""
