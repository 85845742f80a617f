"""The destination of the chunks. They are always written to a directory of shards first."""

import os
import posixpath
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Literal, Self

from fsspec.implementations.local import LocalFileSystem

from subtopic.batch.input_files import InputFile, resolve_url
from subtopic.batch.output_formats import OUTPUT_FORMAT_NAMES, OutputFormat
from subtopic.batch.shard_directory import SHARD_NAME, ShardDirectory, open_atomically
from subtopic.exceptions import ParameterError


@dataclass(frozen=True)
class Destination:
    """A directory of shards, one file that concatenates them, or standard output.

    Attributes:
        path: The path of the file, if `kind` is `file`.
    """

    kind: Literal["directory", "file", "stream"]
    format_name: str
    directory: ShardDirectory
    path: str = ""

    @classmethod
    def parse_output(cls, output: str, format_name: str | None, temporary_directory: Path) -> Self:
        """Interpret `output`. For `-`, shards are written under `temporary_directory`."""
        if output == "-":
            directory = ShardDirectory(*resolve_url(str(temporary_directory / "parts")))
            return cls("stream", format_name or "jsonl", directory)
        file_system, path = resolve_url(output)
        suffix = posixpath.splitext(path)[1].lower().removeprefix(".")
        if (
            output.endswith(("/", "\\"))
            or file_system.isdir(path)
            or not (suffix or file_system.exists(path))
        ):
            return cls("directory", format_name or "jsonl", ShardDirectory(file_system, path))
        names = [format_name] if format_name else OUTPUT_FORMAT_NAMES
        if suffix not in names:
            suffixes = " or ".join(f".{name}" for name in names)
            raise ParameterError(
                f"output {output} must end with {suffixes}, or with / for a directory of parts"
            )
        if isinstance(file_system, LocalFileSystem):
            path = Path(path).resolve().as_posix()
        parent, name = posixpath.split(path)
        return cls("file", suffix, ShardDirectory(file_system, f"{parent}/.{name}.parts"), path)

    def exclude_output_files(self, files: list[InputFile]) -> list[InputFile]:
        """Remove the shards of an earlier run from `files`, and refuse to overwrite an input."""
        file_system = self.directory.file_system
        resolve = os.path.realpath if isinstance(file_system, LocalFileSystem) else str
        candidates = [file for file in files if file.file_system == file_system]
        if self.kind == "file" and any(resolve(file.path) == self.path for file in candidates):
            raise ParameterError(f"output {self.path} is one of the input files")
        shards = {
            file
            for file in candidates
            if SHARD_NAME.fullmatch(posixpath.basename(file.path))
            and resolve(posixpath.dirname(file.path)) == resolve(self.directory.path)
        }
        if shards and len(shards) == len(files):
            raise ParameterError(f"output directory {self.directory.path} contains the input files")
        return [file for file in files if file not in shards]

    def collect_shards(self, shard_names: Iterable[str], output_format: OutputFormat) -> None:
        """Consume `shard_names` as the shards finish, and concatenate them if `kind` needs it."""
        if self.kind == "stream":
            output_format.concatenate_shards(self._open_shards(shard_names), sys.stdout.buffer)
            return
        shard_names = list(shard_names)
        if self.kind == "file":
            with open_atomically(self.directory.file_system, self.path) as stream:
                output_format.concatenate_shards(self._open_shards(shard_names), stream)
            self.directory.delete_directory()

    def _open_shards(self, shard_names: Iterable[str]) -> Iterator[IO[bytes]]:
        for name in shard_names:
            with self.directory.open_file(name) as stream:
                yield stream
