"""Accuracy of minutes and threads, and speed of the store."""
