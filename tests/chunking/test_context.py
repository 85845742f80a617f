from dataclasses import replace

import pytest

from subtopic import Document, Heading, chunk
from subtopic.document import Table

HEADER = "| Item | 2024 | 2025 |\n|---|--:|--:|"
ROWS = [f"| Total assets, class {n}. Net | {n},100 | |" for n in range(12)]


@pytest.fixture
def balance_sheet():
    document = Document.from_units(["Balance sheet", *HEADER.splitlines(), *ROWS])
    units = range(1, len(document.units))
    headings = (Heading(0, 1, "Balance sheet"),)
    return replace(document, headings=headings, blocks=(units,), tables=(Table(units, 3, HEADER),))


def count_words(text):
    return len(text.split())


def test_a_split_table_repeats_its_header_in_the_context(balance_sheet):
    first, *rest = chunk(balance_sheet, 200)
    assert first.context == "Balance sheet"
    assert first.text.startswith(f"Balance sheet\n{HEADER}\n{ROWS[0]}")
    assert {part.context for part in rest} == {f"Balance sheet\n{HEADER}"}


@pytest.mark.parametrize(("max_size", "overlap"), [(45, 0), (45, 30), (100, 20), (150, 60)])
def test_rows_stay_whole(balance_sheet, max_size, overlap):
    chunks = chunk(balance_sheet, max_size, overlap=overlap)
    lines = {line for part in chunks for line in part.text.splitlines()}
    assert lines == set(balance_sheet.text.splitlines())


@pytest.mark.parametrize("overlap_ratio", [0, 0.3])
@pytest.mark.parametrize(
    ("measure", "max_size"),
    [(len, 30), (len, 90), (len, 400), (count_words, 12), (count_words, 60)],
)
def test_count_context_limits_context_and_text_together(
    manual, prose, balance_sheet, measure, max_size, overlap_ratio
):
    options = {"size": measure, "overlap": overlap_ratio * max_size, "count_context": True}
    for document in (manual, prose, balance_sheet):
        chunks = chunk(document, max_size, **options)
        assert all(measure(f"{part.context}\n{part.text}") <= max_size for part in chunks)
        assert chunks[-1].end == len(getattr(document, "text", document).rstrip())


def test_count_context_shrinks_the_text_and_not_the_context(balance_sheet):
    chunks = chunk(balance_sheet, 200, count_context=True)
    assert {part.context for part in chunks[1:]} == {f"Balance sheet\n{HEADER}"}


def test_a_context_over_half_of_max_size_loses_its_outer_headings(passages):
    text = f"# The complete annual report\n\n## Rivers\n\n{passages[0]}"
    contexts = {part.context for part in chunk(text, 50, count_context=True)}
    assert "Rivers" in contexts
