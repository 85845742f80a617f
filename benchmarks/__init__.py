"""Rebuilds every figure in the docs: `python -m benchmarks NAME CORPORA`."""
