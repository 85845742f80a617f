"""How long the command takes on a small file, beside importing NumPy."""

import sys
from pathlib import Path

from benchmarks.harness import print_table, time_process

_INPUT_DIRECTORY = Path(__file__).parents[2] / "tests" / "inputs"
_REPEATS = 9


def main() -> None:
    """Print the best time of each command."""
    command = Path(sys.executable).with_name("subtopic")
    commands = {
        "import numpy": [sys.executable, "-c", "import numpy"],
        "subtopic --help": [command, "--help"],
        "subtopic split --help": [command, "split", "--help"],
    } | {
        f"subtopic split {name}": [command, "split", _INPUT_DIRECTORY / name]
        for name in ("zoom.vtt", "plain_speakers.txt", "whisper.json", "teams.docx")
    }
    times = {name: time_process(arguments, _REPEATS) for name, arguments in commands.items()}
    rows = [
        [f"`{name}`", f"{1000 * seconds:.0f}", f"{seconds / times['import numpy']:.1f}"]
        for name, seconds in times.items()
    ]
    print_table("Start-up", ["", "Milliseconds", "Ratio"], rows)
