"""A chunk's context: its heading path, and the header of the table that it starts in."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

PATH_SEPARATOR = " > "
CONTEXT_TEMPLATE = "{context}\n{text}"
_MAX_TITLE_LENGTH = 80


@dataclass(frozen=True)
class ContextLimit:
    """A size limit on a chunk's context and text together, as `template` joins them."""

    measure_text: Callable[[str], float]
    max_size: float
    template: str

    def measure_chunk(self, context: str, text: str) -> float:
        """Return the size of `context` and `text` together."""
        return self.measure_text(self.template.format(context=context, text=text))

    def shorten_context(self, titles: list[str], table_header: str, text: str) -> str:
        """Return the first of ever shorter contexts that fits beside `text`."""
        contexts = _generate_shorter_contexts(titles, table_header)
        return next((c for c in contexts if self.measure_chunk(c, text) <= self.max_size), "")


def format_context(titles: list[str], table_header: str) -> str:
    """Return `titles` as a path on one line, followed by `table_header` if there is one."""
    path = PATH_SEPARATOR.join(map(_truncate_title, titles))
    return "\n".join(filter(None, [path, table_header]))


def _generate_shorter_contexts(titles: list[str], table_header: str) -> Iterator[str]:
    """Drop titles from the outermost inwards. Drop the header only if it does not fit alone."""
    for header in dict.fromkeys([table_header, ""]):
        for dropped_count in range(len(titles) + bool(header)):
            yield format_context(titles[dropped_count:], header)


def _truncate_title(title: str) -> str:
    if len(title) <= _MAX_TITLE_LENGTH:
        return title
    return title[: _MAX_TITLE_LENGTH - 1].rstrip() + "…"
