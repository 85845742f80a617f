"""The file that a command reads, which may be standard input."""

import argparse
import sys
from typing import TYPE_CHECKING

from subtopic.exceptions import InputError
from subtopic.readers.formats import FORMATS, parse_source
from subtopic.readers.source import Source

if TYPE_CHECKING:
    from subtopic.document import Document


def add_source_arguments(parser: argparse.ArgumentParser) -> None:
    """Add FILE, which sets `args.file`, and `--from`."""
    parser.add_argument("file", metavar="FILE", help="a transcript or document, or - for stdin")
    add_from_option(parser)


def add_from_option(parser: argparse.ArgumentParser) -> None:
    """Add `--from`, which sets `args.source_format`."""
    parser.add_argument(
        "--from",
        dest="source_format",
        metavar="FORMAT",
        type=str.lower,
        choices=FORMATS,
        help=f"the input's format, if it is not recognised: {', '.join(FORMATS)}",
    )


def open_source(file: str) -> Source:
    """Load the file of that name, or standard input for `-`."""
    if file != "-":
        return Source.open(file)
    if sys.stdin is None:
        raise InputError("standard input is closed")
    return Source.load(sys.stdin.buffer, "standard input")


def load_source(args: argparse.Namespace) -> Source:
    """Return FILE's `data`, `text` and `name`. It is loaded once, as a pipe must be."""
    if "loaded_source" not in args:
        args.loaded_source = open_source(args.file)
    source: Source = args.loaded_source
    return source


def read_source(args: argparse.Namespace) -> Document:
    """Read FILE, as `subtopic.read` does."""
    return parse_source(load_source(args), args.source_format)
