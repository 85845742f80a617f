"""The time and memory of every feature of the library, by the amount of text."""

from functools import partial
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from threadpoolctl import threadpool_limits

import subtopic
from benchmarks.chunking.speed import create_workloads
from benchmarks.harness import create_parser, pin_to_one_core
from benchmarks.speed.growth import Calls, print_growth_table
from benchmarks.speed.inputs import load_sentences
from benchmarks.speed.synthetic_exports import EXPORTS, create_cues
from subtopic.methods import METHODS
from subtopic.readers import read_bytes
from subtopic.report.page import write_report
from subtopic.segmentation.pipeline import segment_many
from subtopic.segmentation.stream import Stream

_CORPORA = {"English": "podcasts", "German": "engineering-kiosk-de", "Chinese": "vcsum-zh"}
_SHORT_TEXT_LENGTH = 2_000


def _title_segments(text: str) -> list[str]:
    return [topic.title for topic in subtopic.segment(text)]


def _run_stream(sentences: list[str]) -> None:
    stream = Stream()
    for sentence in sentences:
        stream.push(sentence)
    stream.close()


def _create_calls(corpora: Path, directory: Path, byte_count: int) -> Calls:
    for language, corpus in _CORPORA.items():
        text = " ".join(load_sentences(corpora, corpus, byte_count))
        starts = range(0, len(text), _SHORT_TEXT_LENGTH)
        texts = [text[start : start + _SHORT_TEXT_LENGTH] for start in starts]
        yield f"`segment`, {language}", partial(subtopic.segment, text)
        yield f"`segment` with titles, {language}", partial(_title_segments, text)
        yield f"`segment_many`, {language}", lambda texts=texts: list(segment_many(texts))
        yield f"`outline`, {language}", partial(subtopic.outline, text)
        yield f"`chunk`, {language}", partial(subtopic.chunk, text)

    sentences = load_sentences(corpora, _CORPORA["English"], byte_count)
    text = " ".join(sentences)
    for method in METHODS:
        yield f"`method={method}`", partial(subtopic.segment, text, method)
    yield "`Stream`", partial(_run_stream, sentences)
    for name, call in create_workloads([text]).items():
        yield f"Chunks through {name}", call

    cues = create_cues(load_sentences(corpora, "otel-meetings", byte_count))
    meeting = read_bytes(EXPORTS["zoom.vtt"](cues).encode(), "meeting.vtt")
    stores = (subtopic.Store(directory / f"{byte_count}-{number}.db") for number in count())
    yield "`minutes`", partial(subtopic.minutes, meeting)
    yield "`Store.add`", lambda: next(stores).add(meeting, name="meeting")
    yield "Report", partial(write_report, meeting, "Meeting")


def main() -> None:
    """Print the table."""
    corpora = create_parser(__doc__).parse_args().corpora
    pin_to_one_core()
    threadpool_limits(1)
    with TemporaryDirectory() as directory:
        print_growth_table("The library", partial(_create_calls, corpora, Path(directory)))
