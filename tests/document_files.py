"""Writers of minimal Word, PDF and EPUB files."""

import io
import zipfile

WORD_NAMESPACES = (
    'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" '
    'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math" '
    'xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'
)
OPC = "http://schemas.openxmlformats.org/package/2006"
RELATIONSHIP_TYPE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PDF_FONTS = {"F": "Helvetica", "B": "Helvetica-Bold", "C": "Courier"}


def write_zip(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def format_relationships(targets):
    entries = "".join(
        f'<Relationship Id="{kind}" Type="{RELATIONSHIP_TYPE}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{OPC}/relationships">{entries}</Relationships>'


def write_docx(body, **parts):
    """Return a Word file. Each of `parts` is the inner XML of the part of that type."""
    members = {
        "[Content_Types].xml": f'<Types xmlns="{OPC}/content-types">'
        '<Default Extension="xml" ContentType="application/xml"/></Types>',
        "_rels/.rels": format_relationships({"officeDocument": "word/document.xml"}),
        "word/_rels/document.xml.rels": format_relationships({n: f"{n}.xml" for n in parts}),
    }
    for name, xml in (parts | {"document": f"<w:body>{body}</w:body>"}).items():
        members[f"word/{name}.xml"] = f"<w:{name} {WORD_NAMESPACES}>{xml}</w:{name}>"
    return write_zip(members)


def format_pdf_line(height, size, text, font="F"):
    return f"BT /{font} {size} Tf 50 {height} Td <{text.encode('cp1252').hex()}> Tj ET"


def write_pdf(*pages, annotations=""):
    """Return a PDF. A page lists raw operators, or `(height, size, text[, font])` for a line."""
    fonts = "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>"
        for key, name in PDF_FONTS.items()
    )
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for page in pages:
        stream = "\n".join(x if isinstance(x, str) else format_pdf_line(*x) for x in page)
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<<{fonts}>>>>"
            f"/Annots[{annotations}]/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def write_epub(*chapters, labels=(), extra_members=None):
    """Return an EPUB 2 file whose manifest lists `chapters` in reverse. `labels` are nested."""
    indexes = range(len(chapters))
    items = "".join(
        f'<item id="c{i}" href="part%20{i}.xhtml" media-type="application/xhtml+xml"/>'
        for i in reversed(indexes)
    )
    spine = "".join(f'<itemref idref="c{i}"/>' for i in indexes)
    points = "".join(f"<navPoint><navLabel><text>{x}</text></navLabel>" for x in labels)
    points += "</navPoint>" * len(labels)
    members = {
        "mimetype": "application/epub+zip",
        "META-INF/container.xml": '<container><rootfiles><rootfile full-path="book/content.opf"/>'
        "</rootfiles></container>",
        "book/content.opf": '<package xmlns="http://www.idpf.org/2007/opf" version="2.0">'
        '<metadata/><manifest><item id="ncx" href="toc.ncx" media-type="application/x-dtbncx+xml"/>'
        f'{items}</manifest><spine toc="ncx">{spine}</spine></package>',
        "book/toc.ncx": f"<ncx><navMap>{points}</navMap></ncx>",
    }
    for index, body in enumerate(chapters):
        members[f"book/part {index}.xhtml"] = (
            '<?xml version="1.0"?><html xmlns="http://www.w3.org/1999/xhtml">'
            f"<head><title/></head><body>{body}</body></html>"
        )
    return write_zip(members | (extra_members or {}))
