def test_form_feeds_end_pages(files):
    document = files.read("Bees fly.\n\f\fWasps sting.\n\f", "a.txt")
    assert [unit.page for unit in document.units] == [1, 3]
    assert files.read("Bees fly.", "a.txt").units[0].page is None
