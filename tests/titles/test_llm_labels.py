import pytest

from subtopic import Document, outline, read, segment
from subtopic.exceptions import LLMError
from subtopic.models.llm import estimate_token_count
from subtopic.readers import read_bytes
from subtopic.segmentation.titling import generate_titles


def is_title_request(request):
    return "chapter title" in request.instructions


def respond_by_number(request):
    template = "Chapter {}" if is_title_request(request) else "Summary of part {}."
    return {number: template.format(number) for number in request.schema["properties"]}


@pytest.fixture
def llm(llm_server):
    llm_server.set_responses(respond_by_number)
    return llm_server.create_llm()


def test_all_titles_are_written_in_one_request_from_the_summaries(meeting, llm, llm_server):
    topics = generate_titles(meeting, llm)
    assert [topic.title for topic in topics] == ["Chapter 1", "Chapter 2", "Chapter 3"]
    assert topics[1].summary == topics[1].to_dict()["summary"] == "Summary of part 2."
    assert topics[1].keywords == meeting[1].keywords
    (request,) = filter(is_title_request, llm_server.requests)
    assert request.data.splitlines() == [f"[{n}] Summary of part {n}." for n in (1, 2, 3)]
    assert "backup" in llm_server.requests[0].data
    assert not any("backup" in request.instructions for request in llm_server.requests)


def test_an_empty_or_repeated_title_falls_back_to_the_extractive_one(meeting, llm, llm_server):
    def build_response(request):
        titles = {"1": ' "Backups\x1b\nat night." ', "2": "backups at night", "3": " "}
        return titles if is_title_request(request) else respond_by_number(request)

    llm_server.set_responses(build_response)
    titles = [topic.title for topic in generate_titles(meeting, llm)]
    assert titles == ["Backups at night", meeting[1].title, meeting[2].title]


def test_headings_stay_and_gain_summaries(llm, llm_server):
    text = "## Bees\n\nThey swarm in May.\n\n## Pond\n\nIt leaks at the edge.\n"
    topics = generate_titles(segment(read_bytes(text.encode(), "a.md")), llm)
    assert [topic.title for topic in topics] == ["Bees", "Pond"]
    assert all(topic.summary for topic in topics)
    assert not any(map(is_title_request, llm_server.requests))


def test_the_language_is_named(llm, llm_server):
    generate_titles(segment("Der Garten ist offen, und die Rosen blühen.", language="de"), llm)
    assert ["code: de" in request.instructions for request in llm_server.requests] == [True, True]


def test_a_long_document_fits_the_context(split_at, llm, llm_server):
    units = ["The committee discussed the water bill again."] * 2000
    topics = generate_titles(split_at(Document.from_units(units), range(1300, 2000, 10)), llm)
    assert [topic.title for topic in topics] == [f"Chapter {n}" for n in range(1, 72)]
    assert max(estimate_token_count(r.data) for r in llm_server.requests) <= llm.window_size
    assert llm_server.requests[-1].data.startswith("Earlier titles: Chapter 60; Chapter 59")


def test_subtopics_are_summarized(inputs, llm):
    topics = generate_titles(outline(read(inputs / "zoom.vtt"), count=2), llm)
    children = [child for topic in topics for child in topic.children]
    assert children
    assert all(child.summary for child in children)


def test_a_blank_document_sends_no_request(llm, llm_server):
    assert len(generate_titles(segment(" "), llm)) == 0
    assert not llm_server.requests


def test_a_server_error_is_raised(meeting, llm, llm_server):
    llm_server.set_responses(404)
    with pytest.raises(LLMError, match="404"):
        generate_titles(meeting, llm)
