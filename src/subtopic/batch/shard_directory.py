"""A directory of output shards, which an interrupted run can resume.

Each shard is written atomically, after a hidden manifest that records its inputs and failures.
Shards that replace those of another job are staged until the whole job has succeeded.
"""

import json
import posixpath
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple, Self
from uuid import uuid4

from fsspec import AbstractFileSystem
from fsspec.implementations.local import LocalFileSystem

from subtopic._utils.atomic_write import replace_atomically
from subtopic.batch.chunk_rows import DocumentFailure
from subtopic.batch.input_files import SUCCESS_MARKER
from subtopic.exceptions import ParameterError

SHARD_NAME = re.compile(r"part-\d+\.(?:jsonl|parquet)")
_TEMPORARY_NAME = re.compile(r"\.subtopic-[0-9a-f]{32}\.\w+")
_STAGING_NAME = ".staging"


class ShardManifest(NamedTuple):
    """The result of writing one shard. `digest` identifies its inputs and options."""

    digest: str
    document_count: int
    chunk_count: int
    failures: list[DocumentFailure]


@dataclass(frozen=True)
class ShardDirectory:
    """The directory, which any worker can write to."""

    file_system: AbstractFileSystem
    path: str

    def prepare_job(
        self, digests: dict[str, str], overwrite: bool
    ) -> tuple[Self, dict[str, ShardManifest]]:
        """Return the directory to write to, and the manifests of the shards that can be reused.

        Args:
            digests: The expected digest of each shard, by its name.
            overwrite: Whether shards with other digests may be replaced.
        """
        self.file_system.makedirs(self.path, exist_ok=True)
        reusable, stale_names = self._classify_shards(digests)
        if stale_names and not overwrite:
            raise ParameterError(
                f"output directory {self.path} has parts from other inputs or options; "
                "--overwrite replaces them"
            )
        if not stale_names and _STAGING_NAME not in self._list_names():
            if reusable.keys() != digests.keys():
                self._remove_files(SUCCESS_MARKER)
            return self, reusable
        staging = self._get_staging_directory()
        self.file_system.makedirs(staging.path, exist_ok=True)
        staged, abandoned_names = staging._classify_shards(digests)
        staging._remove_shards(abandoned_names)
        return staging, reusable | staged

    def commit_job(self, digests: dict[str, str]) -> None:
        """Replace stale shards with staged ones, and mark the directory as complete."""
        if _STAGING_NAME in self._list_names():
            staging = self._get_staging_directory()
            self._remove_files(SUCCESS_MARKER)
            self._remove_shards(self._classify_shards(digests)[1])
            for name in filter(SHARD_NAME.fullmatch, staging._list_names()):
                self.write_manifest(name, staging._read_manifest(name))
                self.file_system.mv(staging._get_path(name), self._get_path(name))
            staging.delete_directory()
        names = self._list_names()
        # Killed workers leave temporary files.
        self._remove_files(*filter(_TEMPORARY_NAME.fullmatch, names))
        if SUCCESS_MARKER not in names:
            self.file_system.touch(self._get_path(SUCCESS_MARKER))

    def discard_job(self, digests: dict[str, str]) -> None:
        """Remove the shards of this job and nothing else, then the directory if it is empty."""
        if _STAGING_NAME in self._list_names():
            self._get_staging_directory().delete_directory()
        else:
            self._remove_shards(list(digests))
        if not self._list_names():
            self.delete_directory()

    def delete_directory(self) -> None:
        """Remove the directory. A recursive `rm` would expand brackets in its path as a glob."""
        self._remove_files(*self._list_names())
        if self.file_system.exists(self.path):
            self.file_system.rmdir(self.path)

    def open_file(self, name: str) -> IO[bytes]:
        """Open a file in the directory for reading."""
        stream: IO[bytes] = self.file_system.open(self._get_path(name), "rb")
        return stream

    @contextmanager
    def write_file(self, name: str) -> Iterator[IO[bytes]]:
        """Yield a stream whose content appears as `name` only on success."""
        with open_atomically(self.file_system, self._get_path(name)) as stream:
            yield stream

    def write_manifest(self, shard_name: str, manifest: ShardManifest) -> None:
        """Write `manifest`. Call this before the shard appears, so that no shard lacks one."""
        with self.write_file(_get_manifest_name(shard_name)) as stream:
            stream.write(json.dumps(manifest._asdict()).encode())

    def _classify_shards(
        self, digests: dict[str, str]
    ) -> tuple[dict[str, ShardManifest], list[str]]:
        """Return the manifests of the reusable shards, and the names of other jobs' shards."""
        names = self._list_names()
        reusable, stale_names = {}, []
        for name in sorted(filter(SHARD_NAME.fullmatch, names)):
            if _get_manifest_name(name) not in names:
                raise ParameterError(
                    f"output directory {self.path} has {name}, which Subtopic did not write; "
                    "choose another directory"
                )
            manifest = self._read_manifest(name)
            if manifest.digest != digests.get(name):
                stale_names.append(name)
            elif all(failure.kind != "transient" for failure in manifest.failures):
                reusable[name] = manifest
        return reusable, stale_names

    def _read_manifest(self, shard_name: str) -> ShardManifest:
        """A manifest that is damaged, or from another version, matches no digest."""
        with self.open_file(_get_manifest_name(shard_name)) as stream:
            try:
                manifest = ShardManifest(**json.load(stream))
                return manifest._replace(failures=[DocumentFailure(*f) for f in manifest.failures])
            except TypeError, ValueError:
                return ShardManifest("", 0, 0, [])

    def _get_staging_directory(self) -> Self:
        return type(self)(self.file_system, self._get_path(_STAGING_NAME))

    def _list_names(self) -> set[str]:
        self.file_system.invalidate_cache()
        try:
            paths = self.file_system.ls(self.path, detail=False)
        except FileNotFoundError:
            # An object store has no empty directories.
            return set()
        return {posixpath.basename(path.rstrip("/")) for path in paths}

    def _get_path(self, name: str) -> str:
        return posixpath.join(self.path, name)

    def _remove_shards(self, names: list[str]) -> None:
        self._remove_files(*names, *map(_get_manifest_name, names))

    def _remove_files(self, *names: str) -> None:
        existing_names = self._list_names()
        for name in filter(existing_names.__contains__, names):
            self.file_system.rm_file(self._get_path(name))


@contextmanager
def open_atomically(file_system: AbstractFileSystem, path: str) -> Iterator[IO[bytes]]:
    """Yield a stream whose content replaces `path` only on success."""
    if isinstance(file_system, LocalFileSystem):
        with replace_atomically(Path(path)) as local_path, local_path.open("wb") as stream:
            yield stream
        return
    temporary_path = posixpath.join(posixpath.dirname(path), f".subtopic-{uuid4().hex}.tmp")
    try:
        with file_system.open(temporary_path, "wb") as stream:
            yield stream
        file_system.mv(temporary_path, path)
    finally:
        if file_system.exists(temporary_path):
            file_system.rm_file(temporary_path)


def _get_manifest_name(shard_name: str) -> str:
    return f".{shard_name}.receipt"
