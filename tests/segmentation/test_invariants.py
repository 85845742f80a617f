"""The invariants of `segment`, for every registered method."""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import subtopic
from subtopic import Document
from subtopic.methods import METHODS

pytestmark = pytest.mark.parametrize("method", METHODS)

PHRASES = st.sampled_from(
    [
        "The river floods the valley each spring. ",
        "Dr. Hale tuned the violin! ",
        "Is the database on that disk? ",
        "so um next item is the budget ",
        "河水每年春天淹没山谷。",
        "x" * 90,
        "👩‍👩‍👧",
        "...",
        "\n",
        "\r\n\r\n",
        "\xa0\u2003",
        "\ud800",
        "\0",
    ]
)
TEXTS = st.lists(PHRASES | PHRASES | st.text(max_size=12), max_size=40).map("".join)
UNITS = st.lists(PHRASES | st.text(max_size=12), min_size=1, max_size=30)


@st.composite
def draw_recordings(draw):
    units = draw(UNITS)
    speakers = [draw(st.sampled_from(["Ann", "Bo", None])) for _ in units]
    times, clock = [], 0
    for _ in units:
        start = clock + draw(st.integers(-2, 5))
        clock = start + draw(st.integers(0, 30))
        times.append((start, clock))
    return Document.from_units(units, speakers, times)


DOCUMENTS = TEXTS.map(Document.from_text) | UNITS.map(Document.from_units) | draw_recordings()


def segment_document(document, method, **options):
    """`accurate` refuses other languages, which generated text may resemble."""
    language = "en" if method == "accurate" else None
    return subtopic.segment(document, method, language=language, **options)


def count_tokens(text):
    """A size that, like a tokenizer's, does not add up over parts."""
    return 2 + len(text.encode(errors="replace")) // 4


SIZES = {"chars": len, "words": lambda text: len(text.split()), count_tokens: count_tokens}


def assert_covers(topics, text):
    position = 0
    for topic in topics:
        assert position <= topic.start <= topic.end
        assert not text[position : topic.start].strip()
        assert topic.text == text[topic.start : topic.end]
        position = topic.end
    assert not text[position:].strip()
    assert topics.document.text == text
    assert len(topics.scores) == max(len(topics.document.units) - 1, 0)


@pytest.fixture(scope="module")
def meeting(expected):
    return " ".join(turn["text"] for turn in expected["turns"])


@given(DOCUMENTS, st.sampled_from(["coarse", "normal", "fine"]))
def test_segments_are_ordered_slices_that_cover_the_text(method, document, detail):
    assert_covers(segment_document(document, method, detail=detail), document.text)


@given(DOCUMENTS, st.sampled_from(list(SIZES)), st.integers(3, 200))
def test_max_size_is_never_exceeded(method, document, size, max_size):
    topics = segment_document(document, method, max_size=max_size, size=size)
    assert_covers(topics, document.text)
    assert all(SIZES[size](topic.text) <= max_size for topic in topics)


@given(draw_recordings(), st.integers(30, 90))
def test_max_size_holds_in_seconds(method, document, max_size):
    topics = segment_document(document, method, max_size=max_size, size="seconds")
    assert all(topic.end_time - topic.start_time <= max_size for topic in topics)


@given(DOCUMENTS, st.data())
def test_count_is_exact(method, document, data):
    assume(not document.is_blank)
    count = data.draw(st.integers(1, len(document.units)))
    topics = segment_document(document, method, count=count)
    assert len(topics) == count
    assert_covers(topics, document.text)


@given(TEXTS.filter(str.strip), st.data())
def test_limits_that_some_segmentation_meets_are_met(method, text, data):
    document = Document.from_text(text)
    units = document.units
    edges = sorted(data.draw(st.sets(st.integers(0, len(units)))) | {0, len(units)})
    sizes = [units[stop - 1].end - units[first].start for first, stop in pairwise(edges)]
    topics = segment_document(
        document, method, count=len(sizes), min_size=min(sizes), max_size=max(sizes)
    )
    assert len(topics) == len(sizes)
    assert all(min(sizes) <= len(topic.text) <= max(sizes) for topic in topics)


def test_limits_that_cannot_all_hold_are_named(method, meeting):
    with pytest.raises(ValueError, match=r"count 2 .* max_size 200"):
        segment_document(meeting, method, count=2, max_size=200)


@pytest.mark.parametrize("text", ["", " ", "\r\n\t\xa0\n"])
def test_blank_text_gives_no_segments(method, text):
    assert (
        list(segment_document(text, method))
        == list(segment_document(text, method, count=3, max_size=9))
        == []
    )


@pytest.mark.parametrize("text", ["Hi", "One sentence and no more.", "?"])
def test_text_too_short_to_divide_gives_one_segment(method, text):
    assert [topic.text for topic in segment_document(text, method, min_size=500)] == [text]
    assert [topic.text for topic in segment_document(text, method)] == [text]


def test_results_are_equal_across_threads(method, meeting):
    texts = [meeting[start:] for start in range(0, 800, 100)]

    def run_method(text):
        topics = segment_document(text, method)
        return topics.scores.tolist(), [topic.to_dict() for topic in topics]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(run_method, texts)) == list(map(run_method, texts))


OFFLINE_SCRIPT = """
import json, sys

def reject_network(event, arguments):
    if event.startswith("socket."):
        raise SystemExit(event)

sys.addaudithook(reject_network)
import subtopic
topics = subtopic.segment(json.load(sys.stdin), sys.argv[1])
assert "torch" not in sys.modules
assert ("onnxruntime" in sys.modules) == (sys.argv[1] == "accurate")
print(json.dumps([topics.scores.tolist(), [topic.to_dict() for topic in topics]]))
"""


def test_another_process_agrees_and_opens_no_socket(method, meeting):
    output = subprocess.check_output(
        [sys.executable, "-c", OFFLINE_SCRIPT, method],
        input=json.dumps(meeting),
        text=True,
        env=os.environ | {"PYTHONHASHSEED": "7"},
    )
    topics = segment_document(meeting, method)
    assert json.loads(output) == [topics.scores.tolist(), [topic.to_dict() for topic in topics]]
