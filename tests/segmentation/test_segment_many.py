from itertools import count, islice

import numpy as np
import pytest

from subtopic import Document, read, segment
from subtopic.exceptions import ConstraintError, ParameterError
from subtopic.segmentation import pipeline
from subtopic.segmentation.pipeline import segment_many


class BatchRecorder:
    def __init__(self):
        self.batch_sizes = []

    def score(self, document, count):
        raise AssertionError("score_many takes precedence")

    def score_many(self, documents, counts):
        self.batch_sizes.append(len(documents))
        return [np.ones(len(document.spans) - 1) for document in documents]


@pytest.fixture(scope="module")
def documents(inputs):
    meeting = read(inputs / "zoom.vtt")
    chinese = "蜜蜂住在蜂巢里。蜂王在蜂巢里产卵。火车八点离开车站。乘客在车站购买车票。"
    book = read(inputs / "gutenberg_style.txt")
    return [meeting, "", meeting.text, "One.", chinese, Document.from_units(["", " "]), book]


@pytest.mark.parametrize("method", ["fast", "texttiling"])
@pytest.mark.parametrize("options", [{}, {"detail": 1.5}, {"max_size": 300}, {"language": "en"}])
def test_results_equal_those_of_segment(documents, method, options):
    results = segment_many(iter(documents), method, **options)
    for document, actual in zip(documents, results, strict=True):
        expected = segment(document, method, **options)
        assert actual.scores == pytest.approx(expected.scores, abs=1e-4)
        assert [topic.to_dict() for topic in actual] == [topic.to_dict() for topic in expected]


def test_batches_are_bounded_in_length_and_count(monkeypatch):
    monkeypatch.setattr(pipeline, "_BATCH_LENGTH", 100)
    monkeypatch.setattr(pipeline, "_MAX_BATCH_DOCUMENTS", 4)
    method = BatchRecorder()
    list(segment_many(["Rain fell. " * 5] * 4 + ["Rain fell. It rose."] * 5, method))
    assert method.batch_sizes == [2, 2, 4, 1]


def test_an_endless_input_is_consumed_lazily():
    numbers = count()
    results = segment_many(f"Text {number} starts. It ends." for number in numbers)
    assert [topics[0].text[:6] for topics in islice(results, 2)] == ["Text 0", "Text 1"]
    assert next(numbers) == pipeline._MAX_BATCH_DOCUMENTS


@pytest.mark.parametrize(
    ("invalid", "error"),
    [(None, TypeError), ("One unit.", ConstraintError), ("Go on. Do it.", ConstraintError)],
)
def test_results_before_an_error_are_yielded(invalid, error):
    results = segment_many(["Rain fell today. The river rose.", invalid], count=2, min_size=10)
    assert len(next(results)) == 2
    with pytest.raises(error):
        next(results)


def test_arguments_are_validated_before_iteration():
    with pytest.raises(TypeError, match="not one str"):
        segment_many("One text.")
    with pytest.raises(ParameterError, match="detail"):
        segment_many([], detail=0)
