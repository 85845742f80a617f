from pathlib import Path

import pytest

import subtopic

# Written by docling-core 2.110's `save_as_json`, so it follows that library's schema.
SAMPLE = Path(__file__).with_name("docling.json")


def test_headings_tables_and_pages(structure):
    document = subtopic.read(SAMPLE)
    assert [(unit.page, unit.text) for unit in document.units] == [
        (1, "Hive Ltd"),
        (1, "Bees"),
        (1, "A footnote."),
        (1, "They fly from flower to flower."),
        (2, "Hives"),
        (2, "1. Smoke it."),
        (2, "2. Open it slowly"),
        (3, "Yield by year"),
        (3, "| Hive | 2024 | 2025 |"),
        (3, "| North |  | 12 |"),
        (3, "| South | new queen |  |"),
        (3, "Text in a picture"),
    ]
    assert structure.get_outline(document) == [(1, "Bees"), (2, "Hives")]
    assert document.tables[0].header == "| Hive | 2024 | 2025 |"
    assert document.get_page(document.text.index("to flower")) == 2


def test_dangling_reference_is_rejected(files):
    content = {"schema_name": "DoclingDocument", "body": {"children": [{"$ref": "#/texts/0"}]}}
    with pytest.raises(ValueError, match="DoclingDocument schema"):
        files.read(content, "a.json")
