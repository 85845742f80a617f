"""Speech recognition for audio and video files. It needs the extra `audio`."""

import os
from pathlib import PurePath

DEFAULT_ASR_MODEL = "small"
VIDEO_SUFFIXES = frozenset(
    {".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpg", ".ogv", ".webm", ".wmv"}
)
_AUDIO_SUFFIXES = frozenset(
    {".aac", ".aif", ".aiff", ".flac", ".m4a", ".m4b", ".mka", ".mp3", ".oga", ".ogg", ".opus"}
    | {".wav", ".wma"}
)


def is_recording(path: str | os.PathLike[str]) -> bool:
    """Return whether `path` has the extension of an audio or video file."""
    return PurePath(path).suffix.lower() in _AUDIO_SUFFIXES | VIDEO_SUFFIXES
