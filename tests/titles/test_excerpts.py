from subtopic import Document
from subtopic.titles.excerpts import select_excerpts
from subtopic.titles.labels import LabelRequest


def test_a_short_segment_is_kept_whole():
    request = LabelRequest(Document.from_units(["It rains.", "Does it?", "?", "Yes!"]), [2, 3])
    assert list(select_excerpts(request, 100)) == ["It rains. Does it?", "", "Yes!"]


def test_a_long_segment_keeps_its_opening_and_its_salient_passages():
    filler = ["Well, you know, I think so too."] * 50
    units = ["First, the roof.", *filler, "The roof needs new slates.", *filler]
    (excerpt,) = select_excerpts(LabelRequest(Document.from_units(units), []), 30)
    assert excerpt.startswith("First, the roof. Well")
    assert excerpt.endswith("... The roof needs new slates.")
    assert len(excerpt.replace("...", "").split()) <= 30
