"""Validation of a method's parameters."""

from numbers import Integral

from subtopic.exceptions import ParameterError


def validate_integer(name: str, value: object, minimum: int = 1) -> None:
    """Raise `ParameterError` unless `value` is an integer of at least `minimum`."""
    if not isinstance(value, Integral) or int(value) < minimum:
        raise ParameterError(f"{name} must be a whole number, {minimum} or more, not {value!r}")
