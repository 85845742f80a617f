"""The time and memory of every reader and writer, by the amount of text in the file."""

from functools import partial
from pathlib import Path

import subtopic
from benchmarks.harness import create_parser, pin_to_one_core
from benchmarks.speed.growth import Calls, print_growth_table
from benchmarks.speed.inputs import load_sentences
from benchmarks.speed.synthetic_documents import DOCUMENTS, create_sections
from benchmarks.speed.synthetic_exports import EXPORTS, create_cues
from subtopic.readers import read_bytes
from subtopic.writers import FORMATS
from subtopic.writers.chapters import Chapters

# YouTube requires three chapters.
_MIN_SEGMENT_COUNT = 3


def _create_calls(corpora: Path, byte_count: int) -> Calls:
    cues = create_cues(load_sentences(corpora, "podcasts", byte_count))
    for name, export in EXPORTS.items():
        yield f"Read `{name}`", partial(read_bytes, export(cues).encode(), name)
    sections = create_sections(load_sentences(corpora, "clinical", byte_count))
    for name, write_document in DOCUMENTS.items():
        yield f"Read `{name}`", partial(read_bytes, write_document(sections), name)

    transcript = read_bytes(EXPORTS["zoom.vtt"](cues).encode(), "talk.vtt")
    count = max(byte_count // 5_000, _MIN_SEGMENT_COUNT)
    chapters = Chapters.of(subtopic.segment(transcript, count=count, min_size=15, size="seconds"))
    for name, write_chapters in FORMATS.items():
        yield f"Write `{name}`", partial(write_chapters, chapters)


def main() -> None:
    """Print the table."""
    corpora = create_parser(__doc__).parse_args().corpora
    pin_to_one_core()
    print_growth_table("Readers and writers", partial(_create_calls, corpora))
