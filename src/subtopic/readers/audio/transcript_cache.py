"""Saved transcripts: Whisper JSON that names the recording and the settings that produced it."""

import glob
import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, Self

from subtopic._utils.atomic_write import replace_atomically
from subtopic.exceptions import InputError


@dataclass(frozen=True)
class TranscriptCache:
    """The saved transcripts of one recording, which the SHA-256 of its content identifies."""

    recording: Path
    digest: str

    @classmethod
    def for_recording(cls, recording: Path) -> Self:
        """Hash the file `recording`."""
        with recording.open("rb") as stream:
            return cls(recording, hashlib.file_digest(stream, "sha256").hexdigest())

    def find_transcript(
        self, directories: Iterable[Path], model: str | None, language: str | None
    ) -> Path | None:
        """Return the newest transcript with these settings, where None matches any."""
        pattern = f"{glob.escape(self.recording.stem)}.transcript*.json"
        paths = {path for directory in directories for path in directory.glob(pattern)}
        with suppress(OSError):
            paths.add(Path(os.fsdecode(self._index_path.read_bytes())))
        expected = {"sha256": self.digest, "model": model, "language": language}
        for path in sorted(filter(Path.is_file, paths), key=os.path.getmtime, reverse=True):
            settings = self._read_settings(path)
            if all(value in (None, settings.get(key)) for key, value in expected.items()):
                return path
        return None

    def save_transcript(
        self, segments: Iterable[dict[str, Any]], directory: Path, model: str, language: str | None
    ) -> Path:
        """Stream `segments` to a new file. No file is replaced, since it may hold corrections."""
        path = next(path for path in self._iter_paths(directory) if not path.exists())
        settings = json.dumps({"sha256": self.digest, "model": model, "language": language})
        with replace_atomically(path) as temporary, temporary.open("w", encoding="utf-8") as file:
            file.write(f'{{"transcription_settings": {settings},\n"segments": [')
            for index, segment in enumerate(segments):
                file.write(f"{',' if index else ''}\n{json.dumps(segment, ensure_ascii=False)}")
            file.write("\n]}\n")
        with suppress(OSError):
            self._index_path.parent.mkdir(parents=True, exist_ok=True)
            self._index_path.write_bytes(os.fsencode(path.absolute()))
        return path

    @property
    def _index_path(self) -> Path:
        """Holds the path of the last transcript, for a run with another output directory."""
        root = os.environ.get("XDG_CACHE_HOME") or Path("~/.cache").expanduser()
        return Path(root, "subtopic", "transcripts", self.digest)

    def _iter_paths(self, directory: Path) -> Iterator[Path]:
        for number in count(1):
            suffix = f"-{number}" if number > 1 else ""
            yield directory / f"{self.recording.stem}.transcript{suffix}.json"

    def _read_settings(self, path: Path) -> dict[str, Any]:
        data = path.read_bytes()
        try:
            content = json.loads(data)
        except ValueError as error:
            if self.digest.encode() not in data:
                return {}
            raise InputError(f"{path}: invalid JSON; correct or delete it: {error}") from None
        match content:
            case {"transcription_settings": dict(settings)}:
                return settings
        return {}
