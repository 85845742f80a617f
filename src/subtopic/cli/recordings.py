"""Recordings as the input of a command: each is transcribed once, and read from its transcript."""

import argparse
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from subtopic.cli.source import open_source, read_source
from subtopic.exceptions import ParameterError
from subtopic.readers.audio import DEFAULT_ASR_MODEL, is_recording
from subtopic.readers.source import Source

if TYPE_CHECKING:
    from subtopic.document import Document
    from subtopic.readers.audio.transcript_cache import TranscriptCache

__all__ = ["add_recording_options", "is_recording", "load_input", "open_input", "read_input"]


def add_recording_options(parser: argparse.ArgumentParser) -> None:
    """Add `--asr-model`, which sets `args.asr_model`."""
    parser.add_argument(
        "--asr-model",
        metavar="MODEL",
        help="the Whisper model for a recording: a size, a Hugging Face repository or a "
        f"directory; by default, {DEFAULT_ASR_MODEL}",
    )


def open_input(file: str, args: argparse.Namespace) -> Source:
    """Load `file` or, if it is a recording, its transcript under the recording's name."""
    if not is_recording(file) or Path(file).is_dir():
        return open_source(file)
    return Source(_ensure_transcript(Path(file), args).read_bytes(), file, Path(file))


def load_input(args: argparse.Namespace) -> Source:
    """Load `args.file` as `open_input` does, at most once."""
    if "loaded_source" not in args:
        args.loaded_source = open_input(args.file, args)
    source: Source = args.loaded_source
    return source


def read_input(args: argparse.Namespace) -> Document:
    """Read `args.file`, which may be a recording."""
    load_input(args)
    return read_source(args)


def _ensure_transcript(recording: Path, args: argparse.Namespace) -> Path:
    from subtopic.readers.audio.transcript_cache import TranscriptCache

    cache, language = TranscriptCache.for_recording(recording), getattr(args, "language", None)
    directories = [recording.parent, Path()]
    if (output := getattr(args, "output", None)) not in (None, "-"):
        output_directory = Path(output).parent
        if not output_directory.is_dir():
            raise ParameterError(f"output directory {output_directory} does not exist")
        # A device such as /dev/stdout has no directory to keep a transcript in.
        if Path(output).is_file() or not Path(output).exists():
            directories.insert(0, output_directory)
    if path := cache.find_transcript(directories, args.asr_model, language):
        return path
    directory = next((each for each in directories if os.access(each, os.W_OK)), directories[0])
    path = _transcribe_recording(cache, directory, args.asr_model or DEFAULT_ASR_MODEL, language)
    print(f"subtopic: saved the transcript as {path}", file=sys.stderr)
    return path


def _transcribe_recording(
    cache: TranscriptCache, directory: Path, model: str, language: str | None
) -> Path:
    from subtopic._utils.progress import show_progress
    from subtopic.readers.audio.media_file import read_duration
    from subtopic.readers.audio.transcription import Transcriber

    # This also rejects an unreadable file before a model is downloaded.
    duration = read_duration(cache.recording)
    transcriber = Transcriber(model, language)
    with show_progress("Transcribing", duration) as advance_progress:
        segments = transcriber.iter_segments(cache.recording, advance_progress)
        return cache.save_transcript(segments, directory, model, language)
