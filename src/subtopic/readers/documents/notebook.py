"""Jupyter notebooks: Markdown cells, code cells and their text outputs."""

import re
from collections.abc import Iterator

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.readers.source import Json, Source

_ANSI_ESCAPE = re.compile(r"\x1b\[[\d;]*[A-Za-z]")
_BACKTICKS = re.compile(r"`{3,}")


def recognises(source: Source) -> bool:
    """Return whether `source` has the notebook extension, or is JSON with an `nbformat` key."""
    if source.suffix == ".ipynb":
        return True
    return not source.is_directory and isinstance(source.json, dict) and "nbformat" in source.json


def read(source: Source) -> Document:
    """Read the cells as one Markdown text, in which code and outputs are fenced blocks."""
    from nbformat import ValidationError, convert, reader

    from subtopic.readers.documents.builder import DocumentBuilder
    from subtopic.readers.documents.markdown import add_markdown

    text = source.text
    try:
        notebook = convert(reader.reads(text), 4)  # type: ignore[no-untyped-call]
        language = notebook.metadata.get("language_info", {}).get("name", "")
        parts = [part for cell in notebook.cells for part in _convert_cell(cell, language)]
        parts = [part.strip("\n") for part in parts if part.strip()]
    except (
        ValueError,
        ValidationError,
        AttributeError,
        LookupError,
        TypeError,
        RecursionError,
    ) as error:
        raise InputError(
            f"the notebook is damaged or cut off: {str(error).splitlines()[0]}"
        ) from None
    builder, start = DocumentBuilder("\n\n".join(parts)), 0
    # Each part is parsed alone, so that an unclosed fence ends with its cell.
    for part in parts:
        add_markdown(builder, start, start + len(part))
        start += len(part) + 2
    return builder.build_document()


def _convert_cell(cell: Json, language: str) -> Iterator[str]:
    if cell.cell_type == "markdown":
        yield cell.source
        return
    yield _fence_code(cell.source, language if cell.cell_type == "code" else "")
    for output in cell.get("outputs", ()):
        data = output.get("data", {})
        if "text/markdown" in data:
            yield data["text/markdown"]
        elif output.output_type == "error":
            yield _fence_code(f"{output.ename}: {output.evalue}", "output")
        # Beside an image, the plain text is a placeholder such as `<Figure size 640x480>`.
        elif not any(media_type.startswith("image/") for media_type in data):
            yield _fence_code(output.get("text") or data.get("text/plain", ""), "output")


def _fence_code(code: str, label: str) -> str:
    code = _ANSI_ESCAPE.sub("", code).strip("\n")
    fence = max(_BACKTICKS.findall(code), default="``") + "`"
    return f"{fence}{label}\n{code}\n{fence}" if code.strip() else ""
