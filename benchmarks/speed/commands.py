"""The time and the peak memory of every command, as a new process on one core (Linux only)."""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import create_parser, pin_to_one_core, print_table
from benchmarks.speed.inputs import load_sentences
from benchmarks.speed.synthetic_documents import DOCUMENTS, create_sections
from benchmarks.speed.synthetic_exports import EXPORTS, create_cues

# Bytes of text. The second is ten times the first.
_SIZES = (30_000, 300_000)
_COMMANDS = (
    "split meeting.vtt",
    "split meeting.vtt --outline",
    "split meeting.vtt -o chapters.json",
    "split chapters.json",
    "split excerpt.txt --method accurate",
    "split paper.docx",
    "split paper.pdf",
    "chunk notes.md",
    "evaluate corpus.jsonl",
    "report meeting.vtt -o report.html",
    "minutes meeting.vtt",
    "track add meeting.vtt",
    "track list",
    "track search release",
    "track digest",
    "track report -o tracker.html",
)
# getrusage would include the memory of the parent process, so the child reports its own.
_SCRIPT = """
import pathlib, sys
from subtopic.cli import main
status = main()
print(pathlib.Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0], file=sys.stderr)
sys.exit(status)
"""


def _write_inputs(corpora: Path, directory: Path, byte_count: int) -> None:
    sentences = load_sentences(corpora, "tc39", byte_count)
    (directory / "meeting.vtt").write_text(EXPORTS["zoom.vtt"](create_cues(sentences)), "utf-8")
    (directory / "excerpt.txt").write_text(" ".join(sentences)[: byte_count // 10], "utf-8")
    sections = create_sections(load_sentences(corpora, "clinical", byte_count))
    for name in ("paper.docx", "paper.pdf", "notes.md"):
        (directory / name).write_bytes(DOCUMENTS[name](sections))
    records = [{"units": section, "boundaries": [1]} for section in sections]
    (directory / "corpus.jsonl").write_text(json.dumps(records), "utf-8")


def _measure_command(command: str, directory: Path) -> tuple[float, float]:
    """Return the seconds and the peak resident megabytes."""
    started = time.perf_counter()
    arguments = [sys.executable, "-c", _SCRIPT, *command.split()]
    result = subprocess.run(arguments, cwd=directory, capture_output=True, text=True, check=False)
    if result.returncode:
        raise RuntimeError(f"subtopic {command} failed: {result.stderr}")
    return time.perf_counter() - started, int(result.stderr.split()[-1]) * 1024 / 1e6


def main() -> None:
    """Print the table. `excerpt.txt` has a tenth of the text of the other files."""
    corpora = create_parser(__doc__).parse_args().corpora
    pin_to_one_core()
    columns = []
    for size in _SIZES:
        with TemporaryDirectory() as directory:
            _write_inputs(corpora, Path(directory), size)
            columns.append([_measure_command(command, Path(directory)) for command in _COMMANDS])
    rows = (
        [
            f"`{command}`",
            *(f"{x:.2f}" for x in (t0, t1, t1 / t0)),
            *(f"{x:.1f}" for x in (m0, m1, m1 / m0)),
        ]
        for command, (t0, m0), (t1, m1) in zip(_COMMANDS, *columns, strict=True)
    )
    header = ["", "30 KB, s", "300 KB, s", "Growth", "30 KB, peak MB", "300 KB, peak MB", "Growth"]
    print_table("Commands", header, rows)
