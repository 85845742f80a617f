"""Names that `--help` lists without importing NumPy. A test keeps them equal to their tables."""

import argparse
import math

METHODS = ("fast", "accurate", "texttiling", "tracker", "mmd", "dotplot", "c99", "chains")
DETAILS = ("coarse", "normal", "fine")


def parse_detail(value: str) -> str | float:
    """Convert the value of `--detail`: one of `DETAILS`, or a positive number."""
    if value in DETAILS:
        return value
    try:
        scale = float(value)
    except ValueError:
        scale = math.nan
    if not 0 < scale < math.inf:
        raise argparse.ArgumentTypeError(
            f"must be {', '.join(DETAILS)} or a positive number, not {value!r}"
        )
    return scale
