"""The throughput of each document reader, and its time and memory at ten times the input."""

import html
import json
import textwrap
import time
import tracemalloc
from collections.abc import Callable, Sequence
from functools import partial
from itertools import batched

from benchmarks.harness import create_parser, pin_to_one_core, print_table
from subtopic.corpus import read_corpus
from subtopic.readers import read_bytes
from tests.document_files import write_docx, write_epub, write_pdf

_SMALL_SECTION_COUNT = 100
_SENTENCES_PER_SECTION = 8
_LINES_PER_PAGE = 50
_SECTIONS_PER_CHAPTER = 10

_HTML = (
    "<h2>Section {0}</h2><p>{1}</p><table><tr><th>Year</th><th>Count</th></tr>"
    "<tr><td>2024</td><td>{0}</td></tr></table><ul><li>First</li><li>Second</li></ul>"
)
_MARKDOWN = "## Section {0}\n\n{1}\n\n| Year | Count |\n|---|---|\n| 2024 | {0} |\n\n- A\n- B\n\n"
_RST = "Section {0}\n------------\n\n{1}\n\n.. code-block:: python\n\n   x = {0}\n\n- A\n- B\n\n"
_WORD = (
    '<w:p><w:pPr><w:pStyle w:val="Heading2"/></w:pPr><w:r><w:t>Section {0}</w:t></w:r></w:p>'
    "<w:p><w:r><w:rPr><w:i/></w:rPr><w:t>{1}</w:t></w:r></w:p>"
)


def _format_sections(template: str, texts: Sequence[str]) -> str:
    escaped = map(html.escape, texts) if template.startswith("<") else texts
    return "".join(template.format(number, text) for number, text in enumerate(escaped, 1))


def _create_pdf(texts: Sequence[str]) -> bytes:
    lines = (line for text in texts for line in textwrap.wrap(text, 90))
    pages = (enumerate(page) for page in batched(lines, _LINES_PER_PAGE, strict=False))
    return write_pdf(*([(700 - 12 * index, 10, line) for index, line in page] for page in pages))


def _create_epub(texts: Sequence[str]) -> bytes:
    chapters = batched(texts, _SECTIONS_PER_CHAPTER, strict=False)
    return write_epub(*(_format_sections(_HTML, chapter) for chapter in chapters))


def _create_notebook(texts: Sequence[str]) -> str:
    cells = [{"cell_type": "markdown", "source": text, "metadata": {}} for text in texts]
    return json.dumps({"nbformat": 4, "metadata": {}, "cells": cells})


def _create_docling(texts: Sequence[str]) -> str:
    items = [
        {"label": "text", "text": text, "prov": [{"page_no": index // 4 + 1}]}
        for index, text in enumerate(texts)
    ]
    body = {"children": [{"$ref": f"#/texts/{index}"} for index in range(len(texts))]}
    return json.dumps({"schema_name": "DoclingDocument", "body": body, "texts": items})


_GENERATORS: dict[str, Callable[[Sequence[str]], str | bytes]] = {
    "text.txt": "\n\n".join,
    "book.txt": partial(_format_sections, "Chapter {0}\n\n{1}\n\n"),
    "markdown.md": partial(_format_sections, _MARKDOWN),
    "rst.rst": partial(_format_sections, _RST),
    "html.html": partial(_format_sections, _HTML),
    "epub.epub": _create_epub,
    "docx.docx": lambda texts: write_docx(_format_sections(_WORD, texts)),
    "pdf.pdf": _create_pdf,
    "notebook.ipynb": _create_notebook,
    "docling.json": _create_docling,
}


def _measure_reader(name: str, texts: Sequence[str]) -> tuple[float, int]:
    """Return the minimum CPU seconds of five runs, and the peak bytes that Python allocates."""
    content = _GENERATORS[name](texts)
    data = content.encode() if isinstance(content, str) else content
    durations = []
    for _ in range(5):
        start = time.process_time()
        read_bytes(data, name)
        durations.append(time.process_time() - start)
    tracemalloc.start()
    read_bytes(data, name)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return min(durations), peak


def main() -> None:
    """Print the table."""
    corpora = create_parser(__doc__).parse_args().corpora
    pin_to_one_core()
    articles = read_corpus(corpora, "wiki-schools", "dev")
    sentences = [unit for article in articles for unit in article.units if unit.isascii()]
    sections = batched(sentences, _SENTENCES_PER_SECTION, strict=False)
    small = [" ".join(section) for section in sections][:_SMALL_SECTION_COUNT]
    rows = []
    for name in _GENERATORS:
        small_time, small_peak = _measure_reader(name, small)
        large_time, large_peak = _measure_reader(name, small * 10)
        megabytes = sum(map(len, small)) * 10 / 1e6
        figures = megabytes / large_time, large_time / small_time, large_peak / small_peak
        rows.append([name.partition(".")[0], *(f"{figure:.1f}" for figure in figures)])
    header = ["Format", "MB of prose a second", "Time at 10×", "Memory at 10×"]
    print_table("Document readers", header, rows)
