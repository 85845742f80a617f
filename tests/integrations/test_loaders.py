import haystack
import pytest
from haystack.dataclasses import ByteStream
from llama_index.core import SimpleDirectoryReader
from llama_index.core.schema import MetadataMode

from subtopic import chunk, read
from subtopic.integrations.haystack import SubtopicConverter
from subtopic.integrations.langchain import SubtopicLoader
from subtopic.integrations.llamaindex import SubtopicReader


def load_with_langchain(path):
    return [
        (part.id, part.page_content, part.metadata) for part in SubtopicLoader(path, 600).load()
    ]


def load_with_llamaindex(path):
    extractors = {path.suffix: SubtopicReader(600)}
    parts = SimpleDirectoryReader(input_files=[path], file_extractor=extractors).load_data()
    assert "chunk_id" not in parts[0].get_content(MetadataMode.EMBED)
    return [(part.id_, part.text, part.metadata) for part in parts]


def load_with_haystack(path):
    pipeline = haystack.Pipeline()
    pipeline.add_component("load", SubtopicConverter(600))
    copy = haystack.Pipeline.loads(pipeline.dumps(), allowed_modules=["subtopic.*"])
    parts = copy.run({"sources": [path]})["load"]["documents"]
    return [(part.id, part.content.strip(), part.meta) for part in parts]


every_loader = pytest.mark.parametrize(
    "load", [load_with_langchain, load_with_llamaindex, load_with_haystack]
)


@every_loader
def test_a_transcript_keeps_its_times_and_speakers(load, inputs):
    path = inputs / "teams.vtt"
    assert [(id, text, m["start_time"], m["speakers"]) for id, text, m in load(path)] == [
        (part.id, part.text, part.start_time, ", ".join(part.speakers))
        for part in chunk(read(path), 600, document_id=str(path))
    ]


@every_loader
def test_a_document_keeps_headings_that_its_plain_text_lacks(load, tmp_path, passages):
    path = tmp_path / "guide.html"
    path.write_text(f"<h1>Rivers</h1><p>{passages[0]}</p><h1>Music</h1><p>{passages[1]}</p>")
    assert [metadata["headings"] for *_, metadata in load(path)] == ["Rivers", "Music"]


def test_haystack_converts_a_byte_stream_and_adds_metadata(manual):
    stream = ByteStream(manual.encode(), meta={"file_path": "guide.md"})
    meta = SubtopicConverter(600).run([stream], meta={"team": "docs"})["documents"][-1].meta
    assert (meta["headings"], meta["team"], meta["source_id"]) == (
        "Manual > Data",
        "docs",
        "guide.md",
    )
