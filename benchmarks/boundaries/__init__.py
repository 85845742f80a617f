"""Accuracy of boundaries and outlines."""
