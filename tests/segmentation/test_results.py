import pickle
from dataclasses import replace

import numpy as np
import pytest

from subtopic import Document, Segmentation, outline, read, segment
from subtopic.exceptions import ParameterError


@pytest.fixture
def topics(inputs):
    return segment(read(inputs / "zoom.vtt"), count=3)


def test_a_titler_is_called_once_for_each_segment_when_a_title_is_read(topics):
    starts = []

    def write_title(topic):
        starts.append(topic.start)
        return f" On\n{topic.title} " if topic.start else ""

    retitled = topics.retitled(write_title)
    assert not starts
    first, *others = (topic.title for topic in topics)
    assert [topic.title for topic in retitled] == [first, *(f"On {title}" for title in others)]
    assert starts == [topic.start for topic in topics]
    assert retitled[1].keywords == topics[1].keywords


def test_a_batched_titler_gets_all_segments_in_one_call(topics):
    retitled = topics.retitled(lambda batch: [f"{n} of {len(batch)}" for n in "123"], batched=True)
    assert [topic.title for topic in retitled] == ["1 of 3", "2 of 3", "3 of 3"]


@pytest.mark.parametrize(
    ("result", "batched", "error", "message"),
    [
        (None, False, TypeError, "must return a str, not NoneType"),
        ("abc", True, TypeError, "must return a list, not str"),
        (["a"], True, ParameterError, "1 titles for 3 segments"),
    ],
)
def test_an_invalid_titler_result_is_refused(topics, result, batched, error, message):
    with pytest.raises(error, match=message):
        _ = topics.retitled(lambda _: result, batched=batched)[0].title


def test_a_titler_reaches_the_subtopics_of_an_unpickled_outline(inputs):
    topics = pickle.loads(pickle.dumps(outline(read(inputs / "zoom.vtt"), count=2)))
    topics = topics.retitled(lambda topic: str(topic.start))
    children = [child for topic in topics for child in topic.children]
    assert children
    assert all(child.title == str(child.start) for child in children)


def test_a_segment_has_pages_only_if_its_document_does(topics):
    document = Document.from_units(["First page.", "Runs on to the second.", "Third page."])
    document = replace(document, page_offsets=np.array([0, 20, 35]))
    fields = [topic.to_dict() for topic in Segmentation(document, [2], np.zeros(2))]
    assert [(row["page_start"], row["page_end"]) for row in fields] == [(1, 2), (3, 3)]
    assert topics[0].page_start is topics[0].page_end is None
