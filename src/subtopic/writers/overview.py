"""The overview that `subtopic split` prints: each topic's title, extent, keywords and excerpt."""

from collections.abc import Iterator

from subtopic._utils.escaping import collapse_whitespace
from subtopic._utils.serialization import format_timestamp
from subtopic.readers.chapters.tree import Chapter
from subtopic.writers.chapters import Chapters

_EXCERPT_LENGTH = 90
_MAX_SPEAKER_NAMES = 6
_COLOURS = ("cyan", "magenta", "green", "yellow", "blue")

# The indent of a line, and its parts with their styles.
_StyledLine = tuple[int, list[tuple[str, str]]]


def write_text(chapters: Chapters) -> str:
    """Return the overview without colour."""
    return "".join(
        " " * indent + "".join(text for text, _ in parts) + "\n"
        for indent, parts in _iter_lines(chapters)
    )


def print_overview(chapters: Chapters) -> None:
    """Print the overview in colour on a terminal, with long lines truncated to its width."""
    from rich.console import Console
    from rich.text import Text

    console = Console()
    for indent, parts in _iter_lines(chapters):
        # `Text` takes no markup, so brackets in the transcript stay as they are.
        line = Text.assemble(" " * indent, *parts)
        console.print(line, overflow="ellipsis", no_wrap=indent > 0)


def _iter_lines(chapters: Chapters) -> Iterator[_StyledLine]:
    for numbers, chapter in chapters.iter_numbered():
        if numbers != (1,):
            yield 0, []
        colour = _COLOURS[(numbers[0] - 1) % len(_COLOURS)]
        number = "   " * (len(numbers) - 1) + ".".join(map(str, numbers)) + ". "
        title = collapse_whitespace(chapter.title)
        yield (
            0,
            [(number, colour), (title, f"bold {colour}"), (f"  {_format_extent(chapter)}", "dim")],
        )
        if not chapter.children:
            yield from ((len(number), [part]) for part in _iter_details(chapter, colour) if part[0])


def _format_extent(chapter: Chapter) -> str:
    if chapter.page_start is not None:
        is_one_page = chapter.page_start == chapter.page_end
        return (
            f"page {chapter.page_start}"
            if is_one_page
            else f"pages {chapter.page_start}-{chapter.page_end}"
        )
    if chapter.start_time is None:
        return f"characters {chapter.start:,}-{chapter.end:,}"
    if chapter.end_time is None:
        return format_timestamp(chapter.start_time)
    return f"{format_timestamp(chapter.start_time)}-{format_timestamp(chapter.end_time)}"


def _iter_details(chapter: Chapter, colour: str) -> Iterator[tuple[str, str]]:
    yield collapse_whitespace(chapter.summary or ""), ""
    yield collapse_whitespace(", ".join(chapter.keywords)), colour
    omitted_count = len(chapter.speakers) - _MAX_SPEAKER_NAMES
    speakers = collapse_whitespace("; ".join(chapter.speakers[:_MAX_SPEAKER_NAMES]))
    yield speakers + (f" and {omitted_count} more" if omitted_count > 0 else ""), "dim"
    excerpt = collapse_whitespace(chapter.text[: 4 * _EXCERPT_LENGTH])
    if len(excerpt) > _EXCERPT_LENGTH:
        excerpt = excerpt[:_EXCERPT_LENGTH].rsplit(" ", 1)[0] + " …"
    yield excerpt and f"“{excerpt}”", "italic"
