"""Expand paths, directories, globs and URLs to a list of input files."""

import errno
import glob
import hashlib
import mimetypes
import os
import posixpath
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from operator import itemgetter
from pathlib import Path, PurePath
from typing import Any, BinaryIO

import fsspec
from fsspec.implementations.local import LocalFileSystem, make_path_posix

from subtopic.batch.chunk_rows import DocumentFailure

SUCCESS_MARKER = "_SUCCESS"
NOT_A_DOCUMENT = "not a document"
_COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "xz", ".zst": "zstd", ".zstd": "zstd"}
# The keys under which object stores report a checksum of the content.
_CHECKSUM_KEYS = ("ETag", "etag", "md5Hash")
_MEDIA_TYPES = ("image/", "audio/", "video/", "font/")
# These subtitles share their suffix with an audio format.
_SUBTITLE_SUFFIX = ".ass"

# What `AbstractFileSystem.info` returns.
type _FileInfo = dict[str, Any]


@dataclass(frozen=True)
class InputFile:
    """An input, which any worker can open. Its `repr` identifies its content.

    Attributes:
        name: How ids and error messages refer to it.
        checksum: Changes whenever the content does.
        is_explicit: Whether the user named it, and not a directory or glob that contains it.
    """

    file_system: fsspec.AbstractFileSystem = field(repr=False, compare=False)
    path: str = field(repr=False)
    name: str
    size: int
    checksum: str
    is_explicit: bool

    @property
    def compression(self) -> str | None:
        """The compression that its suffix indicates."""
        return _COMPRESSIONS.get(PurePath(self.path).suffix.lower())

    @property
    def uncompressed_path(self) -> str:
        """Its path without any compression suffix."""
        return self.path.rpartition(".")[0] if self.compression else self.path

    @property
    def local_path(self) -> Path | None:
        """Its path if it is local, so that a reader can find related files, as Slack's does."""
        is_local = isinstance(self.file_system, LocalFileSystem) and not self.compression
        return Path(self.path) if is_local else None

    def open_stream(self) -> BinaryIO:
        """Open it for reading, decompressed."""
        stream: BinaryIO = self.file_system.open(self.path, "rb", compression=self.compression)
        return stream


def resolve_url(url: str) -> tuple[fsspec.AbstractFileSystem, str]:
    """Return the file system of a path or URL, and the absolute path in it."""
    if "://" not in url:
        return LocalFileSystem(), Path(make_path_posix(url)).as_posix()
    file_system, path = fsspec.url_to_fs(url)
    return file_system, path


def find_input_files(patterns: Iterable[str]) -> tuple[list[InputFile], list[DocumentFailure]]:
    """Return the files, each once, and the directory entries that are skipped.

    The order is that of `patterns`, and by path within a directory or glob.
    """
    files: dict[str, InputFile] = {}
    skipped: dict[str, DocumentFailure] = {}
    for pattern in patterns:
        file_system, path = resolve_url(pattern)
        matches = sorted(_expand_path(file_system, path), key=itemgetter("name"))
        if not matches:
            is_directory = file_system.isdir(path)
            cause = "the directory has no files" if is_directory else os.strerror(errno.ENOENT)
            raise FileNotFoundError(errno.ENOENT, cause, pattern)
        for info in matches:
            url, is_explicit = file_system.unstrip_protocol(info["name"]), info["name"] == path
            name = _format_name(pattern, info["name"], url)
            if not is_explicit and (reason := _get_skip_reason(info)):
                skipped[url] = DocumentFailure(name, reason, "skipped")
            elif url not in files:
                size, checksum = info["size"] or 0, _compute_checksum(file_system, info)
                files[url] = InputFile(file_system, info["name"], name, size, checksum, is_explicit)
    return list(files.values()), [skipped[url] for url in skipped if url not in files]


def guess_media_type(path: str) -> str:
    """Return the MIME type that the suffix of `path` indicates, or an empty string."""
    return _load_mime_types().guess_file_type(path)[0] or ""


def _format_name(pattern: str, path: str, url: str) -> str:
    """Name a file in the style of `pattern`. Bytes that are not UTF-8 are escaped."""
    if "://" in pattern:
        return url
    name = path if Path(pattern).is_absolute() else os.path.relpath(path)
    return os.fsencode(name).decode(errors="backslashreplace")


def _expand_path(file_system: fsspec.AbstractFileSystem, path: str) -> Iterator[_FileInfo]:
    # A path with brackets may be a literal name, and not a glob.
    if file_system.exists(path):
        return _list_files(file_system, path)
    root = re.split(r"[^/]*[*?\[]", path, maxsplit=1)[0]
    include_hidden = "/." in path[len(root) - 1 :]
    if "**" in path:
        is_match = re.compile(glob.translate(path, recursive=True, include_hidden=True)).match
        infos = _list_files(file_system, root, include_hidden) if file_system.exists(root) else ()
        return (info for info in infos if is_match(info["name"]) or info["type"] == "directory")
    if isinstance(file_system, LocalFileSystem):
        # Unlike fsspec's glob, this follows symbolic links to directories.
        matches = map(make_path_posix, glob.iglob(path, include_hidden=True))  # noqa: PTH207
    else:
        matches = file_system.glob(path)
    visible = (match for match in matches if include_hidden or not _is_hidden(match, root))
    return (info for match in visible for info in _list_files(file_system, match))


def _list_files(
    file_system: fsspec.AbstractFileSystem, path: str, include_hidden: bool = False
) -> Iterator[_FileInfo]:
    """Yield `path` if it is a file, and else everything below it."""
    if isinstance(file_system, LocalFileSystem):
        return _walk_local_tree(Path(path), {Path(path).resolve()}, include_hidden)
    if not file_system.isdir(path):
        return iter([file_system.info(path)])
    infos = file_system.find(path, detail=True)
    return (infos[name] for name in infos if include_hidden or not _is_hidden(name, path))


def _walk_local_tree(path: Path, roots: set[Path], include_hidden: bool) -> Iterator[_FileInfo]:
    """Follow symbolic links, except to a directory that overlaps one of the `roots` being read.

    Such a link would repeat files, or loop. It is yielded with the type `directory`.
    """
    if not path.is_dir():
        # A broken link counts as a file, so that opening it reports the error.
        is_file = path.is_file()
        kind = "file" if is_file or not path.exists() else "other"
        yield {"name": path.as_posix(), "type": kind, "size": path.stat().st_size if is_file else 0}
        return
    for child in sorted(path.iterdir()):
        if not include_hidden and _is_hidden(child.as_posix(), path.as_posix()):
            continue
        if child.is_symlink() and child.is_dir():
            target = child.resolve()
            if any(target.is_relative_to(root) or root.is_relative_to(target) for root in roots):
                yield {"name": child.as_posix(), "type": "directory", "size": 0}
                continue
            roots.add(target)
        yield from _walk_local_tree(child, roots, include_hidden)


def _is_hidden(path: str, directory: str) -> bool:
    return "/." in path[len(directory.rstrip("/")) :] or posixpath.basename(path) == SUCCESS_MARKER


def _get_skip_reason(info: _FileInfo) -> str | None:
    if info["type"] == "directory":
        return "a link to a directory that overlaps the input"
    if info["type"] != "file":
        return "a pipe, socket or device"
    name = info["name"].lower()
    if guess_media_type(name).startswith(_MEDIA_TYPES) and not name.endswith(_SUBTITLE_SUFFIX):
        return NOT_A_DOCUMENT
    return None


@cache
def _load_mime_types() -> mimetypes.MimeTypes:
    """Return Python's own table, which is the same on every machine."""
    return mimetypes.MimeTypes()


def _compute_checksum(file_system: fsspec.AbstractFileSystem, info: _FileInfo) -> str:
    """An edit can preserve both size and modification time, so only the content is reliable."""
    for key in _CHECKSUM_KEYS:
        if info.get(key):
            return str(info[key])
    digest = hashlib.sha256()
    try:
        with file_system.open(info["name"], "rb") as stream:
            while block := stream.read(2**20):
                digest.update(block)
    except OSError:
        # The worker that opens the file reports the error.
        return ""
    return digest.hexdigest()
