import pytest

CHAPTERS = "CHAPTER I. Bees\n\nThey fly.\n\nCHAPTER II. Wasps\n\nThey sting."


def wrap_gutenberg(text):
    marker = "OF THE PROJECT GUTENBERG EBOOK INSECTS ***"
    return f"Title: Insects\n\n*** START {marker}\n\n{text}\n\n*** END {marker}\n\nLicense.\n"


def test_contents_entries_are_not_headings(files, structure):
    text = (
        "Contents\n\nChapter 1. Bees\n\nChapter 2. Wasps\n\nI wrote this at home.\n\nPART ONE\n\n"
        "Chapter 1\n\nBees\n\nThey fly.\n\nChapter 2 tells of wasps.\n\n"
        "Chapter 2: Wasps\n\nThey sting.\n"
    )
    document = files.read(text, "a.txt")
    assert document.text == text
    assert structure.get_outline(document) == [(1, "PART ONE"), (2, "Bees"), (2, "Wasps")]


@pytest.mark.parametrize("front", ["To my mother", "Hope is the thing\nWith feathers", "Введение."])
def test_front_matter_with_words_of_its_own_is_kept(front, files):
    text = f"INSECTS\n\n{front}\n\n{CHAPTERS}"
    assert files.read(wrap_gutenberg(text), "a.txt").text == text


def test_redundant_title_page_is_removed(files):
    assert files.read(wrap_gutenberg(f"INSECTS\n\n{CHAPTERS}"), "a.txt").text == CHAPTERS


def test_concatenated_books_are_all_read(files):
    text = wrap_gutenberg(CHAPTERS) + wrap_gutenberg("Ants march.")
    assert files.read(text, "a.txt").text == f"{CHAPTERS}\n\nAnts march."
