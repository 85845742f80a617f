import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from subtopic import Document, read
from subtopic.exceptions import ParameterError
from subtopic.segmentation import stream as stream_module
from subtopic.segmentation.stream import Stream

UNITS = ["The river floods.", "NEW topic here.", "河水淹没山谷。", "", " ", "a\nb", "x" * 150]


class MarkerMethod:
    """Starts a segment at each unit that starts with NEW, and records the size of each window."""

    def __init__(self):
        self.window_sizes = []

    def score(self, document, count):
        self.window_sizes.append((len(document.spans), len(document.text)))
        return [1 if unit.text.startswith("NEW") else -1 for unit in document.units[1:]]


def run_stream(stream, units):
    return [segment for unit in units for segment in stream.push(unit)] + stream.close()


@given(st.lists(st.sampled_from(UNITS), max_size=60), st.sampled_from(["fast", MarkerMethod()]))
def test_segments_are_ordered_slices_that_cover_the_stream(units, method):
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.setattr(stream_module, "_MAX_WINDOW_UNITS", 12)
        monkeypatch.setattr(stream_module, "_MAX_WINDOW_LENGTH", 140)
        segments = run_stream(Stream(method), units)
    text, offset = Document.from_units(units).text, 0
    for segment in segments:
        assert offset <= segment.start < segment.end
        assert not text[offset : segment.start].strip()
        assert segment.text == text[segment.start : segment.end]
        assert segment.text == "\n".join(units[index] for index in segment.units)
        assert segment.title
        offset = segment.end
    assert not text[offset:].strip()


def test_a_segment_is_returned_before_the_stream_ends():
    stream = Stream(MarkerMethod())
    units = (["NEW topic."] + ["More."] * 7) * 3
    returned = [(index, s.units) for index, unit in enumerate(units) for s in stream.push(unit)]
    assert [units for _, units in returned] == [range(8), range(8, 16)]
    assert all(index - units.stop < 8 for index, units in returned)
    assert [segment.units for segment in stream.close()] == [range(16, 24)]
    assert stream.close() == []


@pytest.mark.parametrize("period", [10, 10_000])
@pytest.mark.parametrize("unit", ["ok", "word " * 20])
def test_the_window_is_bounded(monkeypatch, period, unit):
    monkeypatch.setattr(stream_module, "_MAX_WINDOW_UNITS", 50)
    monkeypatch.setattr(stream_module, "_MAX_WINDOW_LENGTH", 2_000)
    method = MarkerMethod()
    segments = run_stream(Stream(method), [unit if i % period else "NEW" for i in range(400)])
    assert (np.max(method.window_sizes, axis=0) <= [51, 2_001 + len(unit)]).all()
    assert [index for segment in segments for index in segment.units] == list(range(400))


def test_a_recording_keeps_its_speakers_and_times(inputs):
    stream, units = Stream(), read(inputs / "zoom.vtt").units
    segments = [s for u in units for s in stream.push(u.text, u.speaker, u.start_time, u.end_time)]
    segments += stream.close()
    assert len(segments) > 1
    for segment in segments:
        members = [units[index] for index in segment.units]
        assert segment.start_time == members[0].start_time
        assert segment.end_time == members[-1].end_time
        assert set(segment.speakers) == {unit.speaker for unit in members}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((b"Two.", None, 2), "text must be a str"),
        (("Two.", 7, 2), "speaker must be a str"),
        (("Two.",), "for every unit or for none"),
        (("Two.", None, 3, 2), "not 3 and 2"),
        (("Two.", None, np.nan), "finite seconds"),
        (("Two.", None, "00:02"), "finite seconds"),
    ],
)
def test_an_invalid_unit_is_rejected_and_the_stream_continues(arguments, message):
    stream = Stream()
    stream.push("One.", start_time=1)
    with pytest.raises((TypeError, ParameterError), match=message):
        stream.push(*arguments)
    stream.push("Three.", start_time=3)
    assert [segment.text for segment in stream.close()] == ["One.\nThree."]


def test_invalid_options_and_a_closed_stream_raise_parameter_error():
    with pytest.raises(ParameterError, match="detail"):
        Stream(detail=0)
    stream = Stream()
    assert stream.close() == []
    with pytest.raises(ParameterError, match="closed"):
        stream.push("Late.")
