"""The ways to score the gaps of a document."""

from collections.abc import Callable
from typing import Protocol

from numpy.typing import ArrayLike

from subtopic.document import Document
from subtopic.methods.c99 import C99
from subtopic.methods.chains import Chains
from subtopic.methods.dotplot import Dotplot
from subtopic.methods.fast import Fast
from subtopic.methods.fast.encoding import Encoder
from subtopic.methods.mmd import MMD
from subtopic.methods.texttiling import TextTiling
from subtopic.methods.tracker import Tracker

__all__ = [
    "C99",
    "METHODS",
    "MMD",
    "Chains",
    "Dotplot",
    "Encoder",
    "Fast",
    "Method",
    "TextTiling",
    "Tracker",
]


class Method(Protocol):
    """What `subtopic.segment` needs from a method. It applies the count and the limits itself."""

    def score(self, document: Document, count: int | None) -> ArrayLike:
        """Return one number for each gap between units. Above zero means worth a cut.

        The document has at least two units. `count` is the number of segments that will be
        chosen, if the caller set one.
        """


METHODS: dict[str, Callable[[], Method]] = {
    "fast": Fast,
    "texttiling": TextTiling,
    "tracker": Tracker,
    "mmd": MMD,
    "dotplot": Dotplot,
    "c99": C99,
    "chains": Chains,
}


def resolve_method(method: str | Method) -> Method:
    """Return the method of that name with its default parameters, or `method` itself."""
    if not isinstance(method, str):
        if not hasattr(method, "score"):
            raise TypeError(f"method must be a name or have a score method, and {method!r} has not")
        return method
    if method not in METHODS:
        raise ValueError(f"there is no method {method!r}; choose from {', '.join(METHODS)}")
    return METHODS[method]()
