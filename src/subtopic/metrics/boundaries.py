"""Validation of the canonical form of a segmentation, which every metric takes."""

from collections.abc import Sequence
from itertools import pairwise
from numbers import Integral

from subtopic.exceptions import ParameterError


def validate_boundaries(name: str, boundaries: Sequence[int], length: int) -> list[int]:
    """Return `boundaries` as a list, if they can divide `length` units."""
    if not isinstance(length, Integral) or length < 1:
        raise ParameterError(f"length must be a number of units, 1 or more, not {length!r}")
    for previous, index in pairwise([0, *boundaries]):
        is_index = isinstance(index, Integral) and not isinstance(index, bool)
        if not (is_index and previous < index < length):
            raise ParameterError(
                f"{name} must be ascending indexes of units, above 0 and below {length}, "
                f"but {index!r} is not"
            )
    return [int(index) for index in boundaries]
