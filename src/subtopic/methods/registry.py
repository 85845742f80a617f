"""What a method is, and the table of their names."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Protocol

from numpy.typing import ArrayLike

from subtopic.document import Document
from subtopic.exceptions import ParameterError

# Each name is also that of the module that defines the class.
_CLASS_NAMES = {
    "fast": "Fast",
    "accurate": "Accurate",
    "texttiling": "TextTiling",
    "tracker": "Tracker",
    "mmd": "MMD",
    "dotplot": "Dotplot",
    "c99": "C99",
    "chains": "Chains",
}


class Method(Protocol):
    """What `subtopic.segment` needs from a method. It applies the count and the limits itself."""

    def score(self, document: Document, count: int | None) -> ArrayLike:
        """Return one number for each gap between units. A positive score marks a boundary.

        The document has at least two units. `count` is the number of segments that will be
        chosen, if the caller set one.
        """


def _create_method(name: str) -> Method:
    method: Method = getattr(import_module(f"subtopic.methods.{name}"), _CLASS_NAMES[name])()
    return method


METHODS: dict[str, Callable[[], Method]] = {
    name: partial(_create_method, name) for name in _CLASS_NAMES
}


def resolve_method(method: str | Method) -> Method:
    """Return the method of that name with its default parameters, or `method` itself."""
    if not isinstance(method, str):
        if not hasattr(method, "score"):
            raise TypeError(f"method must be a name or have a score method, not {method!r}")
        return method
    if method not in METHODS:
        raise ParameterError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")
    return METHODS[method]()
