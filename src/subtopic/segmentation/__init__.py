"""From gap scores to segments: constraints, decoding, the pipeline and its results."""
