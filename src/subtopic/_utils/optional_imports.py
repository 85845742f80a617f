"""Optional libraries: a missing one is reported with the command that installs it."""

from collections.abc import Iterator
from contextlib import contextmanager

from subtopic.exceptions import MissingExtraError


@contextmanager
def require_extra(extra: str) -> Iterator[None]:
    """Wrap the imports of the libraries that `extra` installs."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f'{error.name} is not installed; run `pip install ".[{extra}]"` in a clone of Subtopic'
        ) from error
