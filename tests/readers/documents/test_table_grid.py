import pytest

BALANCE_SHEET = """
<tr><td><td><td><td><td><td><td>
<tr><td><td colspan=6><p>As of December 31,
<tr><td><p>(In millions)<td colspan=2><p>2024<td><td colspan=2><p>2023<td>
<tr><td><p>Current assets:<td colspan=6>
<tr><td><p>Cash</p><p>and equivalents<td><p>$<td><p>29,965<td>&nbsp;<td><p>$<td><p>23,646<td>
<tr><td><p>Allowance<td><td><p>(12<td><p>)<td><td><td>
<tr><td><p>Total assets<td colspan=2><p>352,583<td><td colspan=2><p>352,755<td>
"""


@pytest.mark.parametrize(
    ("rows", "expected", "header_row_count"),
    [
        (
            BALANCE_SHEET,
            [
                "|  | As of December 31, |  |",
                "| (In millions) | 2024 | 2023 |",
                "| Current assets: |  |  |",
                "| Cash and equivalents | $29,965 | $23,646 |",
                "| Allowance | (12) |  |",
                "| Total assets | 352,583 | 352,755 |",
            ],
            2,
        ),
        (
            "<tr><th>Plan<th>Backup<th>SSO<tr><td>Basic<td><td>Yes. Soon<tr><td>Pro<td>a | b",
            ["| Plan | Backup | SSO |", "| Basic |  | Yes. Soon |", r"| Pro | a \| b |  |"],
            1,
        ),
        (
            "<tfoot><tr><td>Sum<td>3</tfoot><tr><td rowspan=2>Bee<td>1<tr><td>2",
            ["| Bee | 1 |", "|  | 2 |", "| Sum | 3 |"],
            0,
        ),
        (
            "<tr><th>Item<th>Unit<th>Value<tr><td>Tax<td>%<td>5<tr><td>Fee<td>$<td>9",
            ["| Item | Unit | Value |", "| Tax | % | 5 |", "| Fee | $ | 9 |"],
            1,
        ),
        ("<tr><th>Name<td>Ann<tr><th>Town<td>York", ["| Name | Ann |", "| Town | York |"], 0),
    ],
)
def test_rows_are_units_with_aligned_columns(rows, expected, header_row_count, files):
    document = files.read(f"<table>{rows}</table>", "a.html")
    assert [unit.text for unit in document.units] == expected
    [table] = document.tables
    assert (table.body_start, table.header) == (
        header_row_count,
        "\n".join(expected[:header_row_count]),
    )


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("<tr><td>One.<tr><td>Two.", "One.\n\nTwo."),
        ("<tr><td>•<td>One.", "• One."),
        ("<tr><td>Side<td><h2>Title</h2><p>One.", "Side\n\nTitle\n\nOne."),
    ],
)
def test_layout_tables_are_read_as_prose(rows, expected, files):
    document = files.read(f"<table>{rows}</table>", "a.html")
    assert (document.text, document.tables) == (expected, ())
