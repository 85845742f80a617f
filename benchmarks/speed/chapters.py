"""From a three-hour export to titled chapters, beside Chonkie on the plain text. One core each."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from threadpoolctl import threadpool_limits

from benchmarks.harness import create_parser, pin_to_one_core, print_table, time_process
from benchmarks.speed.inputs import load_sentences
from benchmarks.speed.synthetic_exports import EXPORTS, create_cues, format_plain_text

# In bytes.
_THREE_HOURS_OF_SPEECH = 165_000
_FILE_NAMES = ("zoom.vtt", "youtube.vtt", "subtitles.srt", "whisper.json", "whisperx.json")
_CHONKIE_SCRIPT = """
import pathlib, sys
from chonkie import Model2VecEmbeddings, SemanticChunker
chunker = SemanticChunker(Model2VecEmbeddings(sys.argv[1]))
chunker.chunk(pathlib.Path(sys.argv[2]).read_text("utf-8"))
"""


def main() -> None:
    """Print the time for each format."""
    corpora = create_parser(__doc__).parse_args().corpora
    pin_to_one_core()
    from benchmarks import peers

    threadpool_limits(1)
    cues = create_cues(load_sentences(corpora, "lex-fridman", _THREE_HOURS_OF_SPEECH))
    chonkie = peers.create_chonkie_chunker()
    with TemporaryDirectory() as directory:
        model, text = Path(directory, "model"), Path(directory, "talk.txt")
        chonkie.__self__.embedding_model.model.save_pretrained(model)
        text.write_text(format_plain_text(cues), "utf-8")
        chonkie_seconds = time_process([sys.executable, "-c", _CHONKIE_SCRIPT, model, text])
        rows = [
            [
                "Chonkie, on the plain text",
                f"{text.stat().st_size / 1e6:.1f}",
                f"{chonkie_seconds:.2f}",
                "1",
            ]
        ]
        for name in _FILE_NAMES:
            path = Path(directory, name)
            megabytes = path.write_bytes(EXPORTS[name](cues).encode()) / 1e6
            seconds = time_process(
                [sys.executable, "-m", "subtopic", "split", path, "--format=youtube"]
            )
            rows.append(
                [
                    f"`{name}`",
                    f"{megabytes:.1f}",
                    f"{seconds:.2f}",
                    f"{seconds / chonkie_seconds:.2f}",
                ]
            )
    print_table("A three-hour interview", ["", "MB", "Seconds", "Ratio to Chonkie"], rows)
