import subtopic


def test_items(meeting, snapshot):
    items = subtopic.minutes(meeting).items
    assert [f"{item.kind} | {item.owner} | {item.due} | {item.text}" for item in items] == snapshot
