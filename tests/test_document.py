import datetime
from dataclasses import replace

import numpy as np
import pytest

from subtopic import Document
from subtopic.document import Heading, Table, Unit


@pytest.fixture
def document():
    units = ["Bees fly", "Wax", "one two", "Wasps", "sting"]
    times = [(0, 8), (8, 9), (10, 17), (17, 18), (18, 19)]
    return replace(
        Document.from_units(units, "AABBA", times, [0, 3]),
        headings=(Heading(1, 1, "Wax"), Heading(3, 2, "Wasps")),
        blocks=(range(0, 1), range(2, 5)),
        date=datetime.date(2025, 3, 4),
    )


def test_units_are_slices_with_speakers_and_times(document):
    assert document.units[2] == Unit("one two", 13, 20, "B", 10, 17)
    assert document.units[-1].text == "sting"


def test_slice_units_reindexes_structure(document):
    part = document.slice_units(2, 4)
    assert list(part.units) == [
        Unit("one two", 0, 7, "B", 10, 17),
        Unit("Wasps", 8, 13, "B", 17, 18),
    ]
    assert (part.headings, part.blocks) == ((Heading(1, 2, "Wasps"),), (range(2),))
    assert (part.paragraphs.tolist(), part.date) == ([1], document.date)


def test_subdivide_units_interpolates_times_and_keeps_structure(document):
    spans = [(0, 4), (5, 8), (9, 12), (13, 16), (17, 20), (21, 26), (27, 32)]
    finer = document.subdivide_units(np.array(spans))
    assert finer.units[1] == Unit("fly", 5, 8, "A", 5, 8)
    assert [heading.unit for heading in finer.headings] == [2, 5]
    assert finer.blocks == (range(2), range(3, 7))
    assert (finer.paragraphs.tolist(), finer.date) == ([0, 5], document.date)


def test_page_numbers_survive_slicing_and_subdivision(document):
    assert document.units[0].page is None
    # Page 2 is blank, and page 4 starts inside "one two".
    paged = replace(document, page_offsets=np.array([0, 9, 9, 17]))
    assert [unit.page for unit in paged.units] == [1, 3, 3, 4, 4]
    assert [unit.page for unit in paged.slice_units(2, 4).units] == [3, 4]
    subdivided = paged.subdivide_units(np.array([(0, 8), (13, 16), (17, 20)]))
    assert [unit.page for unit in subdivided.units] == [1, 3, 4]


def test_a_sliced_table_keeps_its_header(document):
    table = Table(range(2, 5), 3, "one two")
    document = replace(document, tables=(table,))
    assert [document.get_table(unit) for unit in (1, 2, 4)] == [None, table, table]
    assert document.slice_units(4, 5).tables == (Table(range(1), 0, "one two"),)
    assert document.slice_units(0, 2).tables == ()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"speakers": ["A"]}, "2 units but 1 speakers"),
        ({"times": [1, 2]}, "pairs"),
        ({"times": [(0, 1), (3, 2)]}, "unit 1"),
        ({"paragraphs": [2]}, "paragraph start 2"),
    ],
)
def test_from_units_names_invalid_arguments(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        Document.from_units(["a", "b"], **arguments)
