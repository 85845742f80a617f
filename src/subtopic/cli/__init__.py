"""The `subtopic` command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

import argparse
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

_COMMANDS = {
    "split": "find the topics of a file",
    "report": "draw a file's topics as an interactive page",
    "chunk": "cut a corpus into chunks for retrieval",
    "evaluate": "measure methods against reference boundaries",
    "minutes": "list a meeting's topics, decisions, actions and issues",
    "track": "follow decisions, actions and issues across meetings",
}
_SIGNAL_EXIT_BASE = 128
_SIGPIPE = 13


class Parser(argparse.ArgumentParser):
    """Reports an invalid option in one line, like any other input error."""

    def error(self, message: str) -> NoReturn:
        """Print `message` and exit."""
        self.exit(2, f"{self.prog}: {message}\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command line, and return its exit status."""
    arguments = sys.argv[1:] if argv is None else argv
    try:
        args = _build_parser(arguments).parse_args(arguments)
        if sys.stdout is None:
            raise ValueError("standard output is closed")
        status: int | None = args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:
        # Python flushes once more as it exits, and would report the same error there.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _SIGNAL_EXIT_BASE + _SIGPIPE
    except KeyboardInterrupt:
        return _SIGNAL_EXIT_BASE + signal.SIGINT
    except (OSError, ValueError, ImportError, MemoryError) as error:
        print("subtopic:", *describe_error(error).splitlines(), file=sys.stderr)
        return 1
    return status or 0


def _build_parser(arguments: Sequence[str]) -> Parser:
    parser = Parser(prog="subtopic", description="Find where the topic changes.")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary.capitalize()}.")
        # Only the command that runs is imported, to keep start-up short.
        if name in arguments[:1]:
            module = import_module(f"subtopic.cli.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser


def describe_error(error: Exception) -> str:
    """Return the message that the command line prints for `error`."""
    if isinstance(error, MemoryError):
        return "there is not enough memory for this input"
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}"
    return str(error)
