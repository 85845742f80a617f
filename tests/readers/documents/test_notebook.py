import pytest


def test_cells_and_text_outputs_are_read(files, structure):
    outputs = [
        {"output_type": "stream", "name": "stdout", "text": ["\x1b[1m3\x1b[0m\n"]},
        {"output_type": "display_data", "data": {"image/png": "AA", "text/plain": "<Figure>"}},
        {"output_type": "error", "ename": "KeyError", "evalue": "'a'", "traceback": []},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Bees\n", "```\n", "unclosed"]},
        {"cell_type": "code", "source": "# comment\n'```'", "outputs": outputs},
        {"cell_type": "markdown", "source": "## Wasps"},
    ]
    notebook = {
        "cells": [cell | {"metadata": {}} for cell in cells],
        "metadata": {"language_info": {"name": "python"}},
        "nbformat": 4,
    }
    document = files.read(notebook, "a")
    assert structure.get_outline(document) == [(1, "Bees"), (2, "Wasps")]
    assert structure.get_blocks(document)[1:] == [
        ["````python", "# comment", "'```'", "````"],
        ["```output", "3", "```"],
        ["```output", "KeyError: 'a'", "```"],
    ]


def test_version_3_is_converted(files, structure):
    cells = [{"cell_type": "heading", "level": 2, "source": ["Bees"], "metadata": {}}]
    notebook = {
        "nbformat": 3,
        "nbformat_minor": 0,
        "metadata": {},
        "worksheets": [{"cells": cells}],
    }
    assert structure.get_outline(files.read(notebook, "a.ipynb")) == [(2, "Bees")]


@pytest.mark.parametrize("content", ['{"cells": [', '{"nbformat": 4}', '{"nbformat": 9}', "[]"])
def test_damaged_notebook_is_rejected(content, files):
    with pytest.raises(ValueError, match="the notebook is damaged"):
        files.read(content, "a.ipynb")
