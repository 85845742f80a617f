import subprocess
import sys

import pytest

IMAGE = "q 500 0 0 700 50 50 cm BI /W 1 /H {} /BPC 8 /CS /G /F /AHx ID {}> EI Q"
SCAN = IMAGE.format(120, "00ffff" * 40)
GRAY_FIGURE = IMAGE.format(4, "306090c0")
BLANK_SCAN = IMAGE.format(1, "f8")
BAR_CHART = "".join(f"{100 + 80 * index} 200 50 {90 + 70 * index} re f " for index in range(5))
PHOTO = "q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /RGB ID ~!! EI Q"
OUTLINES = "".join(f"{x} {y} 4 8 re f " for x in range(50, 500, 7) for y in range(600, 700, 14))
TEXT = [(600, 10, "Some text.")]


def create_body(label):
    return [(690 - 12 * index, 10, f"Work of kind {label}, part {index}.") for index in range(4)]


def test_paragraphs_headings_and_pages(files, structure):
    first = [(700, 18, "Bees"), (670, 10, "They fly from flower to flower and gather nec-")]
    first += [(658, 10, "tar all day."), (634, 10, "A hive may hold fifty thousand of them in the")]
    second = [(700, 10, "summer, and far fewer when the winter comes"), (688, 10, "round again.")]
    second += [(660, 14, "Wasps"), (640, 10, "They hunt.")]
    pages = [
        [(770, 10, "Insects"), *page, (30, 10, str(number))]
        for number, page in enumerate([first, second], 1)
    ]
    document = files.read(files.write_pdf(*pages), "a")
    assert document.text.split("\n\n") == [
        "Insects",
        "Bees",
        "They fly from flower to flower and gather nectar all day.",
        "A hive may hold fifty thousand of them in the summer, and far fewer when the winter comes "
        "round again.",
        "Wasps",
        "They hunt.",
    ]
    assert structure.get_outline(document) == [(1, "Bees"), (2, "Wasps")]
    assert [unit.page for unit in document.units] == [1, 1, 1, 1, 2, 2]
    start = document.text.index("summer")
    assert (document.get_page(start - 2), document.get_page(start)) == (1, 2)


def test_blank_pages_are_counted(files):
    assert files.read(files.write_pdf([], [], TEXT), "a").units[0].page == 3


@pytest.mark.parametrize("height", [760, 40])
@pytest.mark.parametrize(
    "lines",
    [
        ["Invoice 4711", "Invoice 5820", "Invoice 9001"],
        ["Invoice 1001", "Invoice 1002", "Invoice 1003"],
        ["Question 1", "Question 2", "Question 3"],
        ["Total: 88.00", "Total: 88.00", "Total: 88.00"],
        ["450", "88", "1200"],
        ["2021", "2022", "2023"],
    ],
)
def test_content_in_the_margins_is_kept(lines, height, files):
    pages = [
        [*create_body(key), (height, 10, line)] for key, line in zip("abc", lines, strict=True)
    ]
    text = files.read(files.write_pdf(*pages), "a").text
    assert [text.count(line) for line in lines] == [lines.count(line) for line in lines]


@pytest.mark.parametrize(
    ("footer", "expected"),
    [
        ("{}", ""),
        ("- {} -", ""),
        ("Page {} of 3", ""),
        ("Hive Ltd | {}", "Hive Ltd | 1"),
        ("hive.html {}/3", "hive.html 1/3"),
    ],
)
def test_page_numbers_and_repetitions_are_removed(footer, expected, files):
    pages = [[*create_body(key), (40, 10, footer.format(n))] for n, key in enumerate("abc", 1)]
    paragraphs = files.read(files.write_pdf(*pages), "a").text.split("\n\n")
    assert "".join(text for text in paragraphs if not text.startswith("Work")) == expected


@pytest.mark.parametrize(
    ("head", "tail", "elsewhere", "expected"),
    [
        ("well", "known", "", "well-known"),
        ("re", "sign", "re-sign", "re-sign"),
        ("long", "itude", "longitude", "longitude"),
        ("Anglo", "Saxon", "", "Anglo-Saxon"),
        ("COVID", "19", "", "COVID-19"),
        ("state-of", "the-art", "", "state-of-the-art"),
    ],
)
def test_hyphens_of_compounds_are_kept(head, tail, elsewhere, expected, files):
    page = [(600, 10, f"It is {head}-"), (588, 10, f"{tail} here. {elsewhere}")]
    assert f"It is {expected} here." in files.read(files.write_pdf(page), "a").text


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("3 Ts (6) Tj 0 Ts", "10⁶"),
        ("-2 Ts (2) Tj 0 Ts", "10₂"),
        ("33 6 Td (-3) Tj 7 -6 Td", "10⁻³"),
    ],
)
def test_scripts_stay_distinct(script, expected, files):
    line = (
        f"BT /F 10 Tf 50 600 Td (Add 10) Tj /F 7 Tf {script} /F 10 Tf ( cells to the dish.) Tj ET"
    )
    assert files.read(files.write_pdf([line]), "a").text.split()[:3] == ["Add", expected, "cells"]


def test_code_lines_and_rows_are_units(files, structure):
    code = [(600, 10, "a = f(x). B", "C"), (588, 10, "return a", "C")]
    rows = [(560 - 12 * index, 10, f"Item no. {index} 1,200 (35)") for index in range(3)]
    document = files.read(files.write_pdf([*create_body("a"), *code, *rows]), "a")
    assert structure.get_blocks(document) == [[x[2] for x in code], [x[2] for x in rows]]


def test_arxiv_stamp_is_not_a_heading(files, structure):
    stamp = "arXiv:2501.01234v2 [cs.CL] 3 Feb 2025"
    page = [
        (720, 16, "On Bees"),
        *create_body("a"),
        f"BT /F 20 Tf 0 1 -1 0 30 200 Tm ({stamp}) Tj ET",
    ]
    document = files.read(files.write_pdf(page), "a")
    assert structure.get_outline(document) == [(1, "On Bees")]
    assert stamp in document.text.split("\n\n")


def test_form_values_and_text_boxes_are_read(files):
    annotations = (
        "<</Subtype/Widget/FT/Tx/T(name)/V(Ann Lee)/Rect[100 598 200 610]>>"
        "<</Subtype/FreeText/Contents(York)/Rect[100 498 200 510]>>"
    )
    data = files.write_pdf([(600, 10, "Name"), (500, 10, "Town")], annotations=annotations)
    assert files.read(data, "a").text.split() == ["Name", "Ann", "Lee", "Town", "York"]


def test_transcript_has_pages(files):
    first = [(600, 10, "Ann: Shall we start?"), (588, 10, "Bob: Yes, let us start.")]
    second = [(600, 10, "Ann: Yes, the bees."), (588, 10, "Bob: They are fine.")]
    units = files.read(files.write_pdf(first, second), "a").units
    assert [(unit.speaker, unit.page) for unit in units] == [
        ("Ann", 1),
        ("Bob", 1),
        ("Ann", 2),
        ("Bob", 2),
    ]


@pytest.mark.parametrize(
    "page",
    [
        [SCAN],
        [SCAN, (30, 8, "Case 1:24-cv-7 Page 9")],
        [SCAN, (400, 20, "RECEIVED")],
        [GRAY_FIGURE, (30, 8, "Scanned with an app")],
        [OUTLINES],
    ],
)
def test_unreadable_page_is_an_error_unless_allowed(page, files, caplog):
    with pytest.raises(ValueError, match="OCR"):
        files.read(files.write_pdf(page), "a", "pdf-partial")
    data = files.write_pdf(*[TEXT] * 30, page, page)
    with pytest.raises(ValueError, match="pages 31-32 of 32: scanned"):
        files.read(data, "a")
    assert files.read(data, "a.pdf", "pdf-partial").text.count("Some text.") == 30
    assert caplog.messages == ["a.pdf: the images on pages 31-32 were not read"]


@pytest.mark.parametrize("pages", [[[PHOTO], TEXT], [[SCAN], *[TEXT] * 20]])
def test_picture_page_is_reported(pages, files, caplog):
    assert files.read(files.write_pdf(*pages), "a").units[0].page == 2
    assert caplog.messages == ["a: the images on page 1 were not read"]


@pytest.mark.parametrize("figure", [GRAY_FIGURE, BLANK_SCAN, BAR_CHART])
def test_full_page_figure_is_reported_and_many_are_an_error(figure, files, caplog):
    document = files.read(files.write_pdf(TEXT, [figure], TEXT), "a")
    assert [unit.page for unit in document.units] == [1, 3]
    assert caplog.messages == ["a: the images on page 2 were not read"]
    with pytest.raises(ValueError, match="pages 2-3 of 3: scanned"):
        files.read(files.write_pdf(TEXT, [figure], [figure]), "a")


@pytest.mark.parametrize("command", ["split", "chunk"])
def test_commands_report_a_picture_page_in_one_line(command, files, tmp_path):
    path = tmp_path / "a.pdf"
    path.write_bytes(files.write_pdf(TEXT, [PHOTO]))
    arguments = [sys.executable, "-m", "subtopic", command, str(path)]
    result = subprocess.run(arguments, capture_output=True, text=True, check=True)
    assert result.stderr == f"{path}: the images on page 2 were not read\n"


@pytest.mark.parametrize("text", [["3 Tr", *TEXT], [(300, 10, "Figure 2: A hive.")]])
def test_image_with_an_ocr_layer_or_a_caption_is_read(text, files):
    assert files.read(files.write_pdf([SCAN, *text]), "a").text == text[-1][2]


def test_truncated_file_is_rejected(files):
    with pytest.raises(ValueError, match="cut off"):
        files.read(files.write_pdf(TEXT)[:60], "a")
