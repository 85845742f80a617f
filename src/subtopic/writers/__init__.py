"""Chapters become text. To add a format, define `write_NAME` and list its module in `_MODULES`."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import PurePath
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from subtopic.writers.chapters import Chapters

_MODULES = {
    "text": "overview",
    "json": "editable_json",
    "markdown": "show_notes",
    "youtube": "youtube",
    "vtt": "player_formats",
    "podcast": "player_formats",
    "ffmetadata": "player_formats",
}
_FORMATS_BY_SUFFIX = {
    ".json": "json",
    ".md": "markdown",
    ".markdown": "markdown",
    ".vtt": "vtt",
    ".ffmetadata": "ffmetadata",
    ".ffmeta": "ffmetadata",
}


def infer_format(name: str) -> str:
    """Return the format that the extension of the file `name` implies, or else `text`."""
    return _FORMATS_BY_SUFFIX.get(PurePath(name).suffix.lower(), "text")


def _write_chapters(format_name: str, chapters: Chapters) -> str:
    module = import_module(f"{__name__}.{_MODULES[format_name]}")
    text: str = getattr(module, f"write_{format_name}")(chapters)
    return text


FORMATS: dict[str, Callable[[Chapters], str]] = {
    name: partial(_write_chapters, name) for name in _MODULES
}
