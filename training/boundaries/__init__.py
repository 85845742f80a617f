"""Training of `fast` and `accurate`. `pipeline.py` has the steps in order."""
