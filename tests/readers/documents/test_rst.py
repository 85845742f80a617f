import pytest

SOURCE = """\
====
Bees
====

They fly. They
sting::

    x = 1. Y

    z

The :class:`~hive.Hive` and ``wax``
-----------------------------------

.. py:function:: smoke(hive)

   Calms them. Use it first.

   .. code-block:: python
      :caption: Use

      smoke(a)

      Title
      =====

1. Smoke it. Wait.
2. Open it.

.. _wasps: https://example.com
.. |x| replace:: y
.. [1] Note.

Wasps
-----

>>> 1
1
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_headings_and_blocks(line_end, files, structure):
    text = SOURCE.replace("\n", line_end)
    document = files.read(text, "a.rst")
    assert document.text == text
    assert structure.get_outline(document) == [
        (1, "Bees"),
        (2, "The hive.Hive and wax"),
        (2, "Wasps"),
    ]
    assert document.units[0].text.split() == ["====", "Bees", "===="]
    assert "Use it first." in [unit.text for unit in document.units]
    assert structure.get_blocks(document) == [
        ["x = 1. Y", "z"],
        [".. code-block:: python", ":caption: Use", "smoke(a)", "Title", "====="],
        ["1. Smoke it.", "Wait.", "2. Open it."],
        [">>> 1", "1"],
    ]


@pytest.mark.parametrize(
    "table",
    [
        "+---+---+\n| h | i |\n+===+===+\n| a | b |\n|   | c |\n+---+---+\n| d |   |\n+---+---+",
        "== ==\nh  i\n== ==\na  b\n   c\nd\n== ==",
        ".. list-table::\n   :header-rows: 1\n\n"
        "   * - h\n     - i\n   * - a\n     - b c\n   * - d\n     -",
        ".. csv-table::\n   :header: h, i\n\n   a, b c\n   d,",
    ],
)
def test_table_rows_are_units(table, files):
    document = files.read(f"{table}\n\nAfter.\n", "a.rst")
    [table] = document.tables
    rows = [document.units[index].text for index in range(table.body_start, table.units.stop)]
    assert ["".join(filter(str.isalpha, row)) for row in rows] == ["abc", "d"]
    assert "".join(filter(str.isalpha, table.header)).endswith("hi")


def test_include_directive_is_not_executed(files, tmp_path):
    (included := tmp_path / "other.rst").write_text("Other\n=====\n")
    assert files.read(f".. include:: {included}\n", "a.rst").headings == ()


def test_periods_in_markup_end_no_sentence(files):
    units = [".. _label:", "Use ``a``.", "Use :class:`flask.Flask` here.", "2.1. Scope"]
    assert [unit.text for unit in files.read("\n\n".join(units), "a.rst").units] == units


def test_heading_may_skip_a_level(files, structure):
    text = "".join(f"Title\n{mark * 5}\n\n" for mark in "=-~=~")
    assert [level for level, _ in structure.get_outline(files.read(text, "a.rst"))] == [
        1,
        2,
        3,
        1,
        3,
    ]
