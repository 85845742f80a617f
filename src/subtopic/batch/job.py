"""Chunk a corpus into a directory of shards, reusing those that an earlier run finished."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from importlib.metadata import version
from typing import Any, NamedTuple

from subtopic.batch.chunk_rows import DocumentFailure, Row, generate_rows
from subtopic.batch.input_splits import InputSplit, ReadOptions, read_split
from subtopic.batch.output_formats import OutputFormat
from subtopic.batch.shard_directory import ShardDirectory, ShardManifest
from subtopic.batch.workers import TaskMapper
from subtopic.chunking import Chunker
from subtopic.exceptions import InputError


class ShardTask(NamedTuple):
    """One shard: its file name, its input, and a digest of all that determines its content."""

    name: str
    splits: list[InputSplit]
    digest: str

    @property
    def size(self) -> int:
        """The size of its input in bytes."""
        return sum(split.size for split in self.splits)


@dataclass(frozen=True)
class ChunkingJob:
    """The settings that every shard is written with, on whichever worker."""

    chunker: Chunker
    read_options: ReadOptions
    output_format: OutputFormat

    def create_tasks(self, shards: list[list[InputSplit]], suffix: str) -> list[ShardTask]:
        """Return a task for each shard, with names that sort in input order."""
        settings = ascii((version("subtopic"), self))
        digit_count = max(5, len(str(len(shards) - 1)))
        return [
            ShardTask(
                f"part-{index:0{digit_count}}.{suffix}",
                splits,
                hashlib.sha256(f"{settings}{splits!a}".encode()).hexdigest(),
            )
            for index, splits in enumerate(shards)
        ]

    def run_tasks(
        self,
        tasks: list[ShardTask],
        directory: ShardDirectory,
        overwrite: bool,
        map_tasks: TaskMapper[Any],
    ) -> Iterator[tuple[ShardTask, ShardManifest]]:
        """Write the missing shards, yield every manifest in order, then commit the directory.

        Raises:
            InputError: No input could be read. Earlier output is unchanged.
        """
        digests = {task.name: task.digest for task in tasks}
        target, reusable = directory.prepare_job(digests, overwrite)
        missing_tasks = [task for task in tasks if task.name not in reusable]
        new_manifests = map_tasks(partial(self.write_shard, target), missing_tasks)
        has_documents = has_failures = False
        for task in tasks:
            manifest = reusable.get(task.name) or next(new_manifests)
            has_documents |= manifest.document_count > 0
            has_failures |= bool(manifest.failures)
            yield task, manifest
        if has_failures and not has_documents:
            directory.discard_job(digests)
            raise InputError("no document could be read, so nothing was written")
        directory.commit_job(digests)

    def write_shard(self, directory: ShardDirectory, task: ShardTask) -> ShardManifest:
        """Read, chunk and write one shard, one batch of documents at a time."""
        failures: list[DocumentFailure] = []
        chunk_counts: list[int] = []

        def generate_document_rows() -> Iterator[list[Row]]:
            inputs = (
                item for split in task.splits for item in read_split(split, self.read_options)
            )
            for result in generate_rows(inputs, self.chunker):
                if isinstance(result, DocumentFailure):
                    failures.append(result)
                else:
                    chunk_counts.append(len(result))
                    yield result

        with directory.write_file(task.name) as stream:
            self.output_format.write_rows(generate_document_rows(), stream)
            manifest = ShardManifest(task.digest, len(chunk_counts), sum(chunk_counts), failures)
            directory.write_manifest(task.name, manifest)
        return manifest
