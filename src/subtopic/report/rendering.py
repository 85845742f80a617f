"""The templates, and the escaping of every value that is rendered in them."""

import base64
import hashlib
from functools import cache
from importlib.resources import files
from itertools import accumulate

import jinja2
from markupsafe import Markup

from subtopic._utils.escaping import sanitize_text
from subtopic._utils.serialization import format_timestamp
from subtopic.meetings.formatting import format_deadline
from subtopic.report.axis import WIDTH
from subtopic.report.marks import PALETTE, TILE_HEIGHT, measure_text_width

# `sanitize_text` keeps these, but XML forbids them.
_NOT_XML = str.maketrans(dict.fromkeys("\v\f\x1c\x1d\x1e\x1f\ufffe\uffff", " "))
_LETTER_WIDTH = 5.8


def render_template(template: str, **values: object) -> str:
    """Fill in a template. Every value is escaped."""
    return _create_environment().get_template(template).render(values)


@cache
def _create_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        finalize=_sanitize_value,
    )
    environment.filters.update(
        timestamp=format_timestamp,
        percent=_format_percent,
        csp_hash=_hash_script,
        truncate_to_width=_truncate_text,
    )
    environment.globals.update(
        WIDTH=WIDTH,
        PALETTE=PALETTE,
        TILE_HEIGHT=TILE_HEIGHT,
        read_assets=_read_assets,
        format_deadline=format_deadline,
    )
    return environment


def _sanitize_value(value: object) -> object:
    if isinstance(value, Markup) or not isinstance(value, str) or value.isprintable():
        return value
    return sanitize_text(value.translate(_NOT_XML))


def _read_assets(names: list[str]) -> Markup:
    directory = files(__package__) / "assets"
    return Markup("\n".join((directory / name).read_text("utf-8") for name in names))


def _hash_script(script: str) -> str:
    """Return the hash source that allows `script` in a Content Security Policy."""
    return "sha256-" + base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


def _format_percent(x: float) -> str:
    return f"{round(100 * x / WIDTH, 4):g}%"


def _truncate_text(text: str, max_width: float) -> str:
    """Truncate `text` to about `max_width` pixels, for output that has no CSS."""
    length = sum(
        width * _LETTER_WIDTH <= max_width for width in accumulate(map(measure_text_width, text))
    )
    if length == len(text):
        return text
    return text[: length - 1].rstrip() + "…" if length > 2 else ""
