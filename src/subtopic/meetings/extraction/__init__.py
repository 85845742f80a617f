"""Extraction of decisions, actions and issues from one meeting."""
