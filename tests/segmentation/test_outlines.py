import pytest
from hypothesis import given
from hypothesis import strategies as st

from subtopic import Document, outline, read, segment
from subtopic.readers import read_bytes

SENTENCES = [
    "The river floods.",
    "Tune the violin!",
    "Is the disk full?",
    "河水淹没山谷。",
    "ok",
    "",
]


@given(st.lists(st.sampled_from(SENTENCES), max_size=40), st.none() | st.integers(20, 200))
def test_children_divide_their_parent_within_the_limits(units, max_size):
    document = Document.from_units(units)
    topics = outline(document, max_size=max_size)
    assert topics.boundaries == segment(document, max_size=max_size).boundaries
    for topic in topics:
        parts = topic.children or [topic]
        assert [unit for part in parts for unit in part.units] == list(topic.units)
        assert all(len(part.text) <= (max_size or len(document.text)) for part in parts)
        assert len(topic.children) != 1
        assert all(child.children == [] for child in topic.children)


def test_every_title_of_an_outline_differs(inputs):
    topics = outline(read(inputs / "zoom.vtt"), count=3)
    children = [child for topic in topics for child in topic.children]
    titles = [topic.title for topic in [*topics, *children]]
    assert len(topics) == 3
    assert len(children) >= 2
    assert len(set(titles)) == len(titles)
    assert set(topics.boundaries) < set(topics.subtopics.boundaries)


def test_min_size_holds_for_subtopics(inputs):
    topics = outline(read(inputs / "zoom.vtt"), min_size=25, size="seconds")
    assert all(part.end_time - part.start_time >= 25 for part in topics.subtopics)


@pytest.mark.parametrize("title", ["", "# Garden\n\n"])
def test_headings_nest_as_they_are_written(title):
    sections = ["## Bees", "### Hives", "Paint them.", "### Honey", "Jar it.", "## Pond", "Dig it."]
    topics = outline(read_bytes((title + "\n\n".join(sections)).encode(), "garden.md"))
    assert [(topic.title, [child.title for child in topic.children]) for topic in topics] == [
        ("Bees", ["Hives", "Honey"]),
        ("Pond", []),
    ]


def test_plain_segments_have_no_children(inputs):
    topic = segment(read(inputs / "zoom.vtt"))[0]
    assert topic.children == []
    assert "children" not in topic.to_dict()
