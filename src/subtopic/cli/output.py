"""A command's output: standard output, or a file that is replaced atomically."""

import argparse
import errno
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from subtopic._utils.atomic_write import replace_atomically
from subtopic.exceptions import ParameterError


def add_output_option(parser: argparse.ArgumentParser) -> None:
    """Add `-o`, which sets `args.output`."""
    parser.add_argument("-o", "--output", metavar="OUT", help="write to this file")


def write_output(text: str, output: str | None, inputs: Iterable[str | Path] = ()) -> None:
    """Write `text` as UTF-8 to the file `output`, which must be none of `inputs`, or print it."""
    data = text.encode(errors="replace")
    if output is None or output == "-":
        _write_stdout(data)
        return
    with open_output_path(output, inputs) as path:
        path.write_bytes(data)


@contextmanager
def open_output_path(output: str, inputs: Iterable[str | Path] = ()) -> Iterator[Path]:
    """Yield a path to write to, whose content replaces the file `output` on success."""
    try:
        validate_output(output, inputs)
        if Path(output).exists() and not Path(output).is_file():
            # A pipe or a device cannot be replaced.
            yield Path(output)
        else:
            with replace_atomically(Path(os.path.realpath(output))) as temporary_path:
                yield temporary_path
    except OSError as error:
        raise OSError(error.errno, error.strerror, output) from None


def validate_output(output: str | None, inputs: Iterable[str | Path] = ()) -> None:
    """Refuse an `output` that is a directory, is read-only, or would overwrite one of `inputs`."""
    if output is None or output == "-":
        return
    path = Path(os.path.realpath(output))
    if output.endswith(("/", os.sep)) or path.is_dir():
        raise OSError(errno.EISDIR, "this names a directory, not a file", output)
    if not path.is_file():
        return
    if any(_contains_file(source, path) for source in inputs):
        raise ParameterError(f"{output}: this is the input, or part of it; choose another name")
    # A rename would bypass the file's own permissions.
    if not os.access(path, os.W_OK):
        raise OSError(errno.EACCES, os.strerror(errno.EACCES), output)


def _write_stdout(data: bytes) -> None:
    sys.stdout.flush()
    # After a failed write, a buffer would still hold the data and fail again at exit.
    stream, remaining = getattr(sys.stdout.buffer, "raw", sys.stdout.buffer), memoryview(data)
    while remaining:
        remaining = remaining[stream.write(remaining) :]


def _contains_file(source: str | Path, path: Path) -> bool:
    """Return whether `source`, which may be a directory or standard input, is or holds `path`."""
    try:
        source_stat = os.fstat(sys.stdin.fileno()) if source == "-" else Path(source).stat()
    except OSError:
        return False
    return any(os.path.samestat(source_stat, each.stat()) for each in (path, *path.parents))
