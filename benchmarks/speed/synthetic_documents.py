"""Prose with headings and paragraphs, in each document format."""

import html
import io
import json
import textwrap
import zipfile
from collections.abc import Callable, Sequence
from itertools import batched

# A section is its heading, followed by its paragraphs.
type Sections = list[list[str]]

_SENTENCES_PER_PARAGRAPH, _PARAGRAPHS_PER_SECTION = 4, 6
_LINES_PER_PAGE = 55
_OPC = "http://schemas.openxmlformats.org/package/2006"
_OFFICE_DOCUMENT = (
    "http://schemas.openxmlformats.org/officeDocument/2006/relationships/officeDocument"
)


def create_sections(sentences: Sequence[str]) -> Sections:
    """Group `sentences` into sections of equal length."""
    paragraphs = map(" ".join, batched(sentences, _SENTENCES_PER_PARAGRAPH, strict=False))
    groups = batched(paragraphs, _PARAGRAPHS_PER_SECTION, strict=False)
    return [[f"Chapter {number}", *group] for number, group in enumerate(groups, 1)]


def _format_text(heading_template: str, sections: Sections, width: int | None = None) -> str:
    blocks = []
    for heading, *paragraphs in sections:
        blocks.append(heading_template.format(heading))
        blocks += [textwrap.fill(text, width) if width else text for text in paragraphs]
    return "\n\n".join(blocks)


def _format_html(sections: Sections) -> str:
    body = "".join(
        f"<h2>{heading}</h2>" + "".join(f"<p>{html.escape(text)}</p>" for text in paragraphs)
        for heading, *paragraphs in sections
    )
    return f'<html xmlns="http://www.w3.org/1999/xhtml"><head></head><body>{body}</body></html>'


def _format_notebook(sections: Sections) -> str:
    cells = [
        {"cell_type": "markdown", "metadata": {}, "source": _format_text("## {}", [section])}
        for section in sections
    ]
    return json.dumps({"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": cells})


def _format_docling(sections: Sections) -> str:
    texts = [
        {"label": "text" if index else "section_header", "text": text}
        for section in sections
        for index, text in enumerate(section)
    ]
    body = {"children": [{"$ref": f"#/texts/{index}"} for index in range(len(texts))]}
    return json.dumps({"schema_name": "DoclingDocument", "body": body, "texts": texts})


def _write_zip(members: dict[str, str]) -> bytes:
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def _write_docx(sections: Sections) -> bytes:
    heading = '<w:pPr><w:outlineLvl w:val="0"/></w:pPr>'
    body = "".join(
        f"<w:p>{'' if index else heading}<w:r><w:t>{html.escape(text)}</w:t></w:r></w:p>"
        for section in sections
        for index, text in enumerate(section)
    )
    return _write_zip(
        {
            "[Content_Types].xml": f'<Types xmlns="{_OPC}/content-types">'
            '<Default Extension="xml" ContentType="application/xml"/></Types>',
            "_rels/.rels": f'<Relationships xmlns="{_OPC}/relationships"><Relationship Id="r1" '
            f'Type="{_OFFICE_DOCUMENT}" Target="word/document.xml"/></Relationships>',
            "word/document.xml": "<w:document xmlns:w="
            '"http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
            f"<w:body>{body}</w:body></w:document>",
        }
    )


def _write_epub(sections: Sections) -> bytes:
    chapters = {f"c{index}.xhtml": _format_html([part]) for index, part in enumerate(sections)}
    items = "".join(
        f'<item id="{name}" href="{name}" media-type="application/xhtml+xml"/>' for name in chapters
    )
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    return _write_zip(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": "<container><rootfiles>"
            '<rootfile full-path="book.opf"/></rootfiles></container>',
            "book.opf": '<package xmlns="http://www.idpf.org/2007/opf" version="2.0"><metadata/>'
            '<manifest><item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>'
            f'{items}</manifest><spine toc="ncx">{spine}</spine></package>',
            "toc.ncx": "<ncx><navMap/></ncx>",
        }
        | chapters
    )


def _write_pdf(sections: Sections) -> bytes:
    lines = _format_text("{}", sections, 90).encode("cp1252", "replace").split(b"\n")
    pages = list(batched(lines, _LINES_PER_PAGE, strict=False))
    kids = " ".join(f"{4 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>",
    ]
    for page in pages:
        stream = "BT /F 10 Tf 12 TL 50 740 Td " + "".join(f"<{x.hex()}>' " for x in page) + "ET"
        objects += [
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
            f"/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


DOCUMENTS: dict[str, Callable[[Sections], bytes]] = {
    "plain.txt": lambda sections: "\n\n".join(p for s in sections for p in s[1:]).encode(),
    "book.txt": lambda sections: _format_text("{}", sections, 72).encode(),
    "notes.md": lambda sections: _format_text("## {}", sections).encode(),
    "guide.rst": lambda sections: _format_text("{}\n" + "=" * 20, sections).encode(),
    "page.html": lambda sections: _format_html(sections).encode(),
    "notebook.ipynb": lambda sections: _format_notebook(sections).encode(),
    "docling.json": lambda sections: _format_docling(sections).encode(),
    "paper.docx": _write_docx,
    "book.epub": _write_epub,
    "paper.pdf": _write_pdf,
}
