import asyncio
import pickle
import subprocess
import sys
from itertools import pairwise

import haystack
import langchain_core.documents as langchain
import llama_index.core as llamaindex
import pytest
from haystack.components.retrievers import SentenceWindowRetriever
from haystack.document_stores.in_memory import InMemoryDocumentStore
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.node_parser import SentenceSplitter
from llama_index.core.schema import MetadataMode
from rich.cells import cell_len

from subtopic import chunk
from subtopic.integrations.haystack import SubtopicDocumentSplitter
from subtopic.integrations.langchain import SubtopicTextSplitter
from subtopic.integrations.llamaindex import SubtopicNodeParser

REPEATED = "The same 👩‍👩‍👧 line again.\r\n" * 40


def split_with_langchain(text, metadata, **options):
    source = langchain.Document(text, metadata=metadata)
    parts = SubtopicTextSplitter(**options).transform_documents([source])
    return [(part.page_content, part.metadata["start_index"], part.metadata) for part in parts]


def split_with_llamaindex(text, metadata, **options):
    nodes = SubtopicNodeParser(**options)([llamaindex.Document(text=text, metadata=metadata)])
    assert all(node.end_char_idx == node.start_char_idx + len(node.text) for node in nodes)
    return [(node.text, node.start_char_idx, node.metadata) for node in nodes]


def split_with_haystack(text, metadata, **options):
    source = haystack.Document(content=text, meta=metadata)
    parts = SubtopicDocumentSplitter(**options).run([source])["documents"]
    return [(part.content, part.meta["split_idx_start"], part.meta) for part in parts]


every_adapter = pytest.mark.parametrize(
    "split", [split_with_langchain, split_with_llamaindex, split_with_haystack]
)


@every_adapter
@pytest.mark.parametrize(
    "options",
    [
        {"max_size": 90},
        {"max_size": 20, "size": "words", "overlap": 6},
        {"max_size": 300, "min_size": 200},
    ],
)
@pytest.mark.parametrize("text", [REPEATED, " ", ""])
def test_text_and_offsets_are_those_of_chunk(split, text, options):
    expected = [(part.text, part.start) for part in chunk(text, **options)]
    parts = split(text, {}, **options)
    assert all(text.startswith(part_text, start) for part_text, start, _ in parts)
    assert [(part_text.rstrip(), start) for part_text, start, _ in parts] == expected


@every_adapter
def test_each_chunk_has_its_own_copy_of_the_metadata(split, manual):
    metadata = {"tags": ["a"], "topic": "mine"}
    first, _, last = (part[2] for part in split(manual, metadata, max_size=600, context=True))
    first["tags"].append("b")
    assert last["tags"] == ["a"]
    assert metadata == {"tags": ["a"], "topic": "mine"}
    assert last["topic"] == "mine"
    assert last["headings"] == last["context"] == "Manual > Data"


@every_adapter
def test_chunk_ids_and_pages_are_those_of_chunk(split, passages):
    text = "\f".join(passages * 2)
    parts = split(text, {"source": "a.pdf", "file_path": "a.pdf"}, max_size=500)
    assert [(m["chunk_id"], m["page_start"], m["page_end"]) for *_, m in parts] == [
        (part.id, page, page) for page, part in enumerate(chunk(text, 500, document_id="a.pdf"), 1)
    ]


def test_chunk_ids_are_unique_across_the_pages_of_one_source():
    pages = [langchain.Document("Draft.", metadata={"source": "a.pdf"})] * 2
    parts = SubtopicTextSplitter().split_documents(pages)
    assert len({part.metadata["chunk_id"] for part in parts}) == 2


@every_adapter
def test_a_second_pass_updates_headings_context_pages_and_ids(split, manual):
    text = ("Cover.\f\n\n" + manual).replace("\n\n## Data", "\f\n\n## Data")
    parents = split(text, {}, max_size=950, min_size=300, context=True)
    children = [
        (start + child_start, metadata)
        for parent_text, start, inherited in parents
        for _, child_start, metadata in split(parent_text, inherited, max_size=300)
    ]
    assert len({metadata["chunk_id"] for _, metadata in children}) == len(children) > len(parents)
    sections = {"Manual > Rivers": "Levees", "Manual > Rivers > Music": "Chamber"}
    for path, word in (sections | {"Manual > Data": "Backups"}).items():
        metadata = [m for start, m in children if start <= text.index(word)][-1]
        assert metadata["context"].startswith(path)
        assert metadata["page_end"] == 2 + (word == "Backups")
        assert metadata["headings"] == path


@pytest.mark.parametrize(
    "adapter", [SubtopicTextSplitter, SubtopicNodeParser, SubtopicDocumentSplitter]
)
def test_invalid_options_are_rejected_on_creation(adapter):
    with pytest.raises(ValueError, match="overlap must be"):
        adapter(max_size=10, overlap=10)
    with pytest.raises((TypeError, ValueError), match="max_length"):
        adapter(max_length=10)


def test_a_missing_framework_gives_the_install_command():
    script = "import sys; sys.modules['haystack'] = None; import subtopic.integrations.haystack"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, check=False)
    assert b'pip install ".[haystack]"' in result.stderr


def test_langchain_takes_its_own_names_for_the_options(prose):
    def count_words(text):
        return len(text.split())

    splitter = SubtopicTextSplitter(chunk_size=50, chunk_overlap=10, length_function=count_words)
    assert splitter.split_text(prose) == [
        p.text for p in chunk(prose, 50, size=count_words, overlap=10)
    ]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"keep_separator": True}, ["Rain fell.", "Sun shone."]),
        ({"strip_whitespace": False}, ["Rain fell.", "\n\nSun shone."]),
        ({"strip_whitespace": False, "keep_separator": "end"}, ["Rain fell.\n\n", "Sun shone."]),
        ({"strip_whitespace": False, "keep_separator": False}, ["Rain fell.", "Sun shone."]),
    ],
)
def test_langchain_takes_the_whitespace_options_of_its_base_class(options, expected):
    assert SubtopicTextSplitter(15, **options).split_text("Rain fell.\n\nSun shone.") == expected


def test_llamaindex_nodes_are_linked_within_their_document(prose):
    documents = [llamaindex.Document(text=prose, id_=name) for name in "ab"]
    nodes = asyncio.run(SubtopicNodeParser(max_size=600).aget_nodes_from_documents(documents))
    assert [node.ref_doc_id for node in nodes] == list("aaabbb")
    assert nodes[1].prev_node == nodes[0].as_related_node_info()
    assert nodes[1].next_node == nodes[2].as_related_node_info()
    assert nodes[2].next_node is nodes[3].prev_node is None
    assert len({node.node_id for node in nodes}) == 6


def test_llamaindex_offsets_stay_exact_through_two_parsers():
    parsers = [SubtopicNodeParser(max_size=300), SubtopicNodeParser(max_size=90)]
    source = llamaindex.Document(text=REPEATED, id_="source")
    nodes = IngestionPipeline(transformations=parsers).run(documents=[source])
    assert {node.ref_doc_id for node in nodes} == {"source"}
    assert all(REPEATED[node.start_char_idx : node.end_char_idx] == node.text for node in nodes)
    assert nodes[-1].end_char_idx == len(REPEATED.rstrip())


def test_llamaindex_embeds_only_the_context_and_what_the_document_allows(manual):
    source = llamaindex.Document(
        text=manual, metadata={"key": "secret"}, excluded_embed_metadata_keys=["key"]
    )
    node = SubtopicNodeParser(max_size=600)([source])[-1]
    assert node.get_content(MetadataMode.EMBED) == node.text
    node = SubtopicNodeParser(max_size=600, context=True)([source])[-1]
    assert node.get_content(MetadataMode.EMBED) == f"context: Manual > Data\n\n{node.text}"
    assert SubtopicNodeParser(include_metadata=False)([source])[0].metadata == {}


def test_llamaindex_parser_survives_serialization(prose):
    parser = SubtopicNodeParser(max_size=70, size="words")
    source = [llamaindex.Document(text=prose)]
    for copy in (
        SubtopicNodeParser.from_dict(parser.to_dict()),
        pickle.loads(pickle.dumps(parser)),
    ):
        assert [node.text for node in copy(source)] == [node.text for node in parser(source)]


def test_llamaindex_parser_is_not_sent_to_a_worker_without_its_size_function():
    with pytest.raises((pickle.PicklingError, AttributeError), match="lambda"):
        pickle.dumps(SubtopicNodeParser(size=lambda text: len(text.split())))


def test_llamaindex_cache_distinguishes_size_functions_with_one_name(prose):
    pipeline, documents = IngestionPipeline(transformations=[]), [llamaindex.Document(text=prose)]
    counts = []
    for divisor in (1, 10):
        parser = SubtopicNodeParser(max_size=600, size=lambda text, d=divisor: len(text) / d)
        pipeline.transformations = [parser]
        nodes = pipeline.run(documents=documents)
        assert pipeline.run(documents=documents)[0].node_id == nodes[0].node_id
        counts.append(len(nodes))
    assert counts == [3, 1]


def test_llamaindex_nodes_are_linked_across_the_nodes_of_another_parser(prose):
    parsers = [SentenceSplitter(chunk_size=90, chunk_overlap=0), SubtopicNodeParser(max_size=200)]
    nodes = IngestionPipeline(transformations=parsers).run(
        documents=[llamaindex.Document(text=prose)]
    )
    for previous, node in pairwise(nodes):
        assert (previous.next_node.node_id, node.prev_node.node_id) == (node.id_, previous.id_)


def test_llamaindex_counts_the_context_as_it_is_embedded(manual):
    parser = SubtopicNodeParser(max_size=200, count_context=True)
    texts = [n.get_content(MetadataMode.EMBED) for n in parser([llamaindex.Document(text=manual)])]
    assert all(text.startswith("context: Manual") and len(text) <= 200 for text in texts)


@pytest.mark.parametrize("max_size", [9, 10, 25, 60])
@pytest.mark.parametrize("separator", [" ", "\n\n"])
def test_haystack_window_retriever_keeps_words_apart(max_size, separator):
    text = separator.join(["We sleep.", "We awake.", "We drive.", "We dance."] * 3)
    parts = SubtopicDocumentSplitter(max_size).run([haystack.Document(content=text)])["documents"]
    assert max(len(part.content) for part in parts) <= max_size
    assert SentenceWindowRetriever.merge_documents_text(parts).split() == text.split()


def test_haystack_chunks_name_their_source_and_page(passages):
    source = haystack.Document(content="\f".join(passages))
    parts = SubtopicDocumentSplitter(600).run([source])["documents"]
    found = [[p.meta[key] for key in ("source_id", "split_id", "page_number")] for p in parts]
    assert found == [[source.id, 0, 1], [source.id, 1, 2], [source.id, 2, 3]]
    with pytest.raises(ValueError, match="document scan has no text"):
        SubtopicDocumentSplitter().run([haystack.Document(id="scan")])


def test_haystacks_window_retriever_puts_overlapping_chunks_together_again(prose):
    splitter = SubtopicDocumentSplitter(400, overlap=100)
    parts = splitter.run([haystack.Document(content=prose)])["documents"]
    store = InMemoryDocumentStore()
    store.write_documents(parts)
    assert SentenceWindowRetriever(store, 9).run(parts[:1])["context_windows"] == [prose]
    shared = parts[1].meta["_split_overlap"][0]
    assert shared["doc_id"] == parts[0].id
    assert parts[1].content.startswith(parts[0].content[slice(*shared["range"])])


@pytest.mark.parametrize("size", ["words", len, cell_len])
def test_haystack_pipeline_survives_serialization(size):
    pipeline = haystack.Pipeline()
    pipeline.add_component("split", SubtopicDocumentSplitter(90, size=size, context=True))
    copy = haystack.Pipeline.loads(pipeline.dumps(), allowed_modules=["subtopic.*", "rich.*"])
    inputs = {"documents": [haystack.Document(content=REPEATED)]}
    assert copy.run(inputs) == pipeline.run(inputs)
