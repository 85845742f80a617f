import subtopic


def test_chunk_offsets(document, snapshot):
    chunks = subtopic.chunk(document, max_size=600)
    assert [f"{chunk.start}-{chunk.end}" for chunk in chunks] == snapshot
