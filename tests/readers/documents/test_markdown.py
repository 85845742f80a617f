import pytest

from subtopic.document import Table
from subtopic.readers.documents.markdown import read_markdown


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_headings_and_blocks(line_end, structure):
    text = (
        "---\nauthor: Zoë\n---\n# On *bees* {#top}\nThey fly. They\nsting.\n\n"
        "```sh\n# no heading. At all\n```\n\n[Hives](a.md) &amp; `wax`\n---\n\n"
        "1. Smoke it. Wait.\n2. Open it.\n\n| a | b |\n|---|---|\n| 1. X | |\n\n> # quoted\n"
    ).replace("\n", line_end)
    document = read_markdown(text)
    assert document.text == text
    assert structure.get_outline(document) == [(1, "On bees"), (2, "Hives & wax")]
    assert document.units[document.headings[0].unit].text == "# On *bees* {#top}"
    assert f"They{line_end}sting." in [unit.text for unit in document.units]
    assert structure.get_blocks(document) == [
        ["---", "author: Zoë", "---"],
        ["```sh", "# no heading. At all", "```"],
        ["1. Smoke it.", "Wait.", "2. Open it."],
        ["| a | b |", "|---|---|", "| 1. X | |"],
    ]
    rows = document.blocks[-1]
    assert document.tables == (Table(rows, rows.start + 2, f"| a | b |{line_end}|---|---|"),)


@pytest.mark.parametrize(
    ("front_matter", "body", "expected"),
    [
        ("---\ntitle: 'Bées: a guide'\n---", "## Hives", [(1, "Bées: a guide"), (2, "Hives")]),
        ("---\ntitle: Bees: a guide\n---", "", [(1, "Bees: a guide")]),
        ("---\nid: 1\ntitle: >\n  Bees and\n  wasps\n---", "", [(1, "Bees and wasps")]),
        ('+++\ntitle = "Bees"\n+++', "# Hives", [(1, "Bees"), (2, "Hives")]),
        ("---\ntitle: Bees\n---", "# Bees\n\n## Hives", [(1, "Bees"), (2, "Hives")]),
        ("---\nseo:\n  title: Bees\n---", "# Hives", [(1, "Hives")]),
    ],
)
def test_front_matter_title_is_the_root_heading(front_matter, body, expected, structure):
    assert structure.get_outline(read_markdown(f"{front_matter}\n\n{body}\n")) == expected


@pytest.mark.parametrize("anchor", ["{/*usage*/}", "{/* #usage */}", "{#usage}", "\\{#usage}"])
def test_anchors_are_not_part_of_titles(anchor, structure):
    assert structure.get_outline(read_markdown(f"## Use `{{a}}` {anchor}\n")) == [(2, "Use {a}")]


def test_markdown_inside_mdx_components(files, structure):
    text = (
        "import Tabs from '@theme/Tabs';\n\n<Note>\n## Care\nWear gloves. Move slowly.\n</Note>\n\n"
        "<Tabs>\n  <TabItem>\n    ```sh\n    a\n\n    # b\n    ```\n  </TabItem>\n</Tabs>\n"
    )
    document = files.read(text, "a.mdx")
    assert structure.get_outline(document) == [(2, "Care")]
    assert structure.get_blocks(document) == [["```sh", "a", "# b", "```"]]
    assert "Move slowly." in [unit.text for unit in document.units]


def test_rows_of_an_html_table_are_units(structure):
    document = read_markdown("<table>\n<tr><th>A</th></tr>\n<tr>\n<td>1</td>\n</tr>\n</table>\n")
    assert len(document.units) == 2
    assert document.tables[0].header == "<table>\n<tr><th>A</th></tr>"
