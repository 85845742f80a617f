"""Generated text, written in each format, is read back complete and in order."""

import html
import re
import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

# Ordinary content that resembles markup, page numbers, boilerplate or units.
TOKENS = ["bees", "Cookie", "menu", "Page", "12", "2024", "$88.00", "5 µg", "naïve", "R&D", "a<b"]
TOKENS += ["[Music]", "(see", "above)", "well-known", "“quoted”", "e.g.", "10:30", "Total", "©"]
CLASS_NAMES = ["menu", "cookie-jar", "sidebar", "comments", "ad", "share", "related", "footer"]
MARKUP = ["# ", "## T", "\n", "\n\n", "\r", "```", "- ", "1. ", "> ", "---", "===", "|a|", "|-|"]
MARKUP += ["    ", "<div>", "[a]: b", "Wörd. ", "😀", "\xa0", "\ufeff", "\u2028", "\t", "\\", "\f"]
MARKUP += ["<Note>", "<table><tr>", "title: a\n", "::", ".. code::", ".. note:: ", ">>> ", "== =="]
MARKUP += ["+-+\n|a|\n+-+", ".. list-table::", ".. csv-table::", "\n   "]

phrases = st.lists(st.sampled_from(TOKENS), min_size=1, max_size=12).map(" ".join)
rows = st.lists(st.lists(phrases | st.just(""), min_size=3, max_size=3), min_size=1, max_size=3)
blocks = st.lists(
    st.tuples(st.sampled_from(["heading", "paragraph", "item", "code"]), phrases)
    | st.tuples(st.just("table"), rows),
    min_size=1,
    max_size=8,
)
seeded = settings(derandomize=True, max_examples=30, deadline=None)


def flatten_block(kind, content):
    return " ".join(cell for row in content for cell in row) if kind == "table" else content


def format_html(blocks):
    tags = {"heading": "h2", "paragraph": "p", "item": "li", "code": "pre"}
    parts = []
    for kind, content in blocks:
        if kind == "table":
            cells = ("".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in content)
            inner = "<table>" + "".join(f"<tr>{row}</tr>" for row in cells) + "</table>"
        else:
            inner = f"<{tags[kind]}>{html.escape(content)}</{tags[kind]}>"
        parts.append(f"<div class='{CLASS_NAMES[len(inner) % len(CLASS_NAMES)]}'>{inner}</div>")
    return "".join(parts)


def format_word_paragraph(text, style=""):
    runs = "".join(
        f'<w:r><w:t xml:space="preserve">{html.escape(part)}</w:t></w:r>'
        for part in (text[:3], text[3:])
    )
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{runs}</w:p>'


def format_word_block(kind, content):
    if kind != "table":
        return format_word_paragraph(content, "Heading1" if kind == "heading" else "")
    cells = ("".join(f"<w:tc>{format_word_paragraph(x)}</w:tc>" for x in row) for row in content)
    return "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in cells) + "</w:tbl>"


def write_content(extension, blocks, files):
    texts = [flatten_block(*block) for block in blocks]
    match extension:
        case "html":
            return format_html(blocks)
        case "epub":
            return files.write_epub(format_html(blocks[:2]), format_html(blocks[2:]))
        case "docx":
            return files.write_docx("".join(format_word_block(*block) for block in blocks))
        case "pdf":
            pages = (enumerate(textwrap.wrap(text, 30)) for text in texts)
            return files.write_pdf(*([(650 - 12 * i, 10, x) for i, x in page] for page in pages))
        case "ipynb":
            kinds = ("code" if kind == "code" else "markdown" for kind, _ in blocks)
            cells = [
                {"cell_type": kind, "source": text, "metadata": {}}
                for kind, text in zip(kinds, texts, strict=True)
            ]
            return {"nbformat": 4, "metadata": {}, "cells": cells}
        case "json":
            pointers = [f"#/texts/{index}" for index in range(len(texts))]
            items = [{"label": "text", "text": text} for text in texts]
            body = {"children": [{"$ref": pointer} for pointer in pointers]}
            return {"schema_name": "DoclingDocument", "body": body, "texts": items}
    return "\n\n".join(texts)


def remove_separators(text):
    return re.sub(r"[\s|`]", "", text).replace("μ", "µ")


@pytest.mark.parametrize("extension", ["html", "epub", "docx", "pdf", "ipynb", "json", "md", "rst"])
@seeded
@given(blocks)
def test_text_is_conserved(extension, files, blocks):
    blocks = [("paragraph", "It starts here."), *blocks]
    document = files.read(write_content(extension, blocks, files), f"a.{extension}")
    expected = "".join(flatten_block(*block) for block in blocks)
    actual = "".join(unit.text for unit in document.units)
    assert remove_separators(actual) == remove_separators(expected)


@pytest.mark.parametrize(
    ("name", "format"),
    [("a.md", "markdown"), ("a.mdx", "markdown"), ("a", "rst"), ("a", "book"), ("a", "text")],
)
@settings(seeded, max_examples=100)
@given(st.lists(st.sampled_from(MARKUP), min_size=5, max_size=40).map("".join))
def test_units_cover_the_source(name, format, files, text):
    document, offset = files.read(f"\ufeff{text}", name, format), 0
    for unit in document.units:
        assert offset <= unit.start < unit.end
        assert not document.text[offset : unit.start].strip()
        offset = unit.end
    assert not document.text[offset:].strip()
    assert all(table.units.stop <= len(document.units) for table in document.tables)
