import io
import zipfile

import docx
import pytest


def save_docx(word_document):
    word_document.save(buffer := io.BytesIO())
    return buffer.getvalue()


def format_run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def format_paragraph(text, properties=""):
    return f"<w:p><w:pPr>{properties}</w:pPr>{format_run(text)}</w:p>"


def format_cell(text, properties=""):
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{format_paragraph(text)}</w:tc>"


SUPERSCRIPT = '<w:vertAlign w:val="superscript"/>'
STYLES = (
    '<w:style w:styleId="Note"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:styleId="Draft"><w:basedOn w:val="Note"/></w:style>'
)
TEXT_BOX = f"<w:txbxContent>{format_paragraph('Box')}</w:txbxContent>"


def test_headings_lists_and_tables(files, structure):
    word_document = docx.Document()
    word_document.add_heading("Bees", 0)
    word_document.add_paragraph("They fly far.")
    word_document.add_heading("Hives", 1)
    word_document.add_paragraph("Wax", "List Bullet")
    word_document.add_paragraph("Honey", "List Number")
    for cell, text in zip(word_document.add_table(2, 2)._cells, ["a", "b", "", "d"], strict=True):
        cell.text = text
    document = files.read(save_docx(word_document), "a")
    assert structure.get_outline(document) == [(1, "Bees"), (2, "Hives")]
    assert structure.get_blocks(document) == [["Wax", "1. Honey"], ["| a | b |", "|  | d |"]]
    assert document.tables[0].header == "| a | b |"


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        (format_run("b", "<w:vanish/>"), "a"),
        (format_run("b", '<w:rStyle w:val="Draft"/>'), "a"),
        (format_run("b", '<w:rStyle w:val="Draft"/><w:vanish w:val="0"/>'), "ab"),
        (f"<w:del>{format_run('b')}</w:del><w:ins>{format_run('c')}</w:ins>", "ac"),
        (format_run(" b", "<w:strike/>"), "a ~~b~~"),
        (format_run("-", SUPERSCRIPT) + format_run("6", SUPERSCRIPT), "a⁻⁶"),
        (
            '<w:r><w:sym w:font="Symbol" w:char="F06D"/>'
            '<w:sym w:font="Symbol" w:char="F0B3"/></w:r>',
            "aµ≥",
        ),
        ('<w:r><w:sym w:font="Wingdings" w:char="F0FC"/></w:r>', "a✓"),
        (format_run("m", '<w:rFonts w:ascii="Symbol"/>'), "aµ"),
        (
            "<w:r><w:fldChar><w:ffData><w:checkBox><w:checked/></w:checkBox>"
            "</w:ffData></w:fldChar></w:r>",
            "a☒",
        ),
        (
            "<m:oMath><m:f><m:num><m:r><m:t>b+1</m:t></m:r></m:num>"
            "<m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath>",
            "a(b+1)/2",
        ),
        (
            f"<w:r><mc:Choice>{TEXT_BOX}</mc:Choice><mc:Fallback>{TEXT_BOX}</mc:Fallback></w:r>",
            "a\n\nBox",
        ),
        ("<w:r><mc:Choice/><mc:Fallback><w:t>🐝</w:t></mc:Fallback></w:r>", "a🐝"),
    ],
)
def test_runs_are_read_as_displayed(runs, expected, files):
    data = files.write_docx(f"<w:p>{format_run('a')}{runs}</w:p>", styles=STYLES)
    assert files.read(data, "a.docx").text == expected


def test_automatic_numbers_are_generated(files):
    numbering = (
        '<w:abstractNum w:abstractNumId="0">'
        '<w:lvl w:ilvl="0"><w:start w:val="3"/><w:lvlText w:val="%1."/></w:lvl><w:lvl w:ilvl="1">'
        '<w:numFmt w:val="lowerLetter"/><w:lvlText w:val="%1(%2)"/></w:lvl></w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="0"/></w:num>'
        '<w:num w:numId="2"><w:abstractNumId w:val="0"/>'
        '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>'
    )
    body = "".join(
        format_paragraph(
            "x", f'<w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{key}"/></w:numPr>'
        )
        for key, depth in [(1, 0), (1, 1), (1, 1), (1, 0), (1, 1), (2, 0), (2, 0)]
    )
    document = files.read(files.write_docx(body, numbering=numbering), "a.docx")
    assert document.text.split()[::2] == ["3.", "3(a)", "3(b)", "4.", "4(a)", "1.", "2."]


def test_merged_and_skipped_cells_keep_their_columns(files):
    rows = [
        "<w:trPr><w:tblHeader/></w:trPr>" + "".join(map(format_cell, "123")),
        format_cell("a", '<w:gridSpan w:val="2"/>') + format_cell("b"),
        f'<w:trPr><w:gridBefore w:val="1"/></w:trPr><w:sdt>{format_cell("c")}</w:sdt>',
    ]
    body = "<w:tbl>" + "".join(f"<w:tr>{row}</w:tr>" for row in rows) + "</w:tbl>"
    document = files.read(files.write_docx(body), "a.docx")
    assert document.text == "| 1 | 2 | 3 |\n| a |  | b |\n|  | c |  |"
    assert document.tables[0].header == "| 1 | 2 | 3 |"


def test_notes_and_headers_follow_the_body(files):
    data = files.write_docx(
        f'<w:p>{format_run("Bees fly.")}<w:r><w:footnoteReference w:id="7"/></w:r></w:p>',
        footnotes=f'<w:footnote w:id="7">{format_paragraph("Most do.")}</w:footnote>',
        header=format_paragraph("Hive Ltd"),
        footer=format_paragraph("Hive Ltd") + format_paragraph("Page 1 of 2"),
    )
    assert files.read(data, "a.docx").text == "Bees fly.[1]\n\n[1] Most do.\n\nHive Ltd"


def test_notes_of_a_transcript_have_no_speaker(files):
    turns = ["[0:01] Ann: How many?", "[0:05] Bob: We had 400.", "[0:09] Ann: That is a lot."]
    data = files.write_docx(
        "".join(map(format_paragraph, turns)),
        endnotes=f"<w:endnote>{format_paragraph('It was 40.')}</w:endnote>",
    )
    *_, last_turn, note = files.read(data, "a.docx").units
    assert (last_turn.speaker, note.speaker, note.text) == ("Ann", None, "It was 40.")
    assert note.start_time == last_turn.end_time


def test_strict_open_xml_is_read(files):
    body = '<s:p xmlns:s="http://purl.oclc.org/ooxml/wordprocessingml/main"><s:r><s:t>Bees</s:t>'
    assert files.read(files.write_docx(f"{body}</s:r></s:p>"), "a.docx").text == "Bees"


def test_bold_lines_are_headings_in_a_file_without_any(files, structure):
    body = f"<w:p>{format_run('Bees', '<w:b/>')}</w:p>{format_paragraph('They fly')}"
    assert structure.get_outline(files.read(files.write_docx(body), "a")) == [(2, "Bees")]


def test_unreadable_files_are_rejected(files):
    with pytest.raises(ValueError, match=r"a.docx: .*cut off"):
        files.read(files.write_docx("")[:300], "a.docx")
    with pytest.raises(ValueError, match="altChunk"):
        files.read(files.write_docx("<w:altChunk/>"), "a.docx")
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", bytes(65 * 2**20))
    with pytest.raises(ValueError, match="over the limit of 64 MB"):
        files.read(buffer.getvalue(), "a")
