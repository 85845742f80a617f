import pytest


def test_chapters_are_read_in_spine_order(files, structure):
    data = files.write_epub(
        "<nav><a href='a'>Bees</a></nav><header><h1>Bees</h1></header><p><a id='a'/>They fly.</p>",
        "<p class='title'>WASPS</p><p>They <![CDATA[<sting>]]>.</p>",
        labels=["Bees", "Wasps"],
    )
    document = files.read(data, "book")
    assert document.text == "Bees\n\nThey fly.\n\nWASPS\n\nThey <sting>."
    assert structure.get_outline(document) == [(1, "Bees"), (2, "WASPS")]


def test_unreadable_files_are_rejected(files):
    encryption = {"META-INF/encryption.xml": '<CipherReference URI="book/part%200.xhtml"/>'}
    with pytest.raises(ValueError, match="DRM"):
        files.read(files.write_epub("x", extra_members=encryption), "a.epub")
    with pytest.raises(ValueError, match="cut off"):
        files.read(files.write_epub("x")[:200], "a.epub")
    with pytest.raises(ValueError, match="no text"):
        files.read(files.write_epub("<img src='a.png'/>"), "a.epub")
