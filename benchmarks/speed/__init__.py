"""Throughput, start-up time and growth with the input size."""
