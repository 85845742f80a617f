import subtopic


def test_titles_and_keywords(document, snapshot):
    segments = subtopic.segment(document)
    assert [f"{segment.title}: {', '.join(segment.keywords)}" for segment in segments] == snapshot
