"""Transcribe a recording with Whisper, one window at a time."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from subtopic.exceptions import InputError, UnsupportedLanguageError
from subtopic.readers.audio.media_file import SAMPLE_RATE, iter_windows
from subtopic.readers.audio.whisper_models import load_whisper_model

type WhisperSegment = dict[str, Any]


class Transcriber:
    """A loaded Whisper model, and the language that it is to expect, if one is given."""

    def __init__(self, model_name: str, language: str | None = None) -> None:
        self._model = load_whisper_model(model_name)
        self._language = language
        if language is not None and language not in self._model.supported_languages:
            raise UnsupportedLanguageError(
                f"ASR model {model_name!r} does not support language {language!r}"
            )

    def iter_segments(
        self, path: Path, advance_progress: Callable[[float], None]
    ) -> Iterator[WhisperSegment]:
        """Yield the segments of Whisper's JSON, and advance the progress by their seconds."""
        has_speech = False
        for offset, samples in iter_windows(path):
            segments, _ = self._model.transcribe(
                samples,
                language=self._language,
                word_timestamps=True,
                # Whisper invents words in music and silence, and repeats them if it is
                # conditioned on its own output.
                vad_filter=True,
                condition_on_previous_text=False,
            )
            position = 0.0
            for segment in segments:
                words = [
                    _get_times(word, offset) | {"word": word.word} for word in segment.words or ()
                ]
                yield _get_times(segment, offset) | {"text": segment.text, "words": words}
                advance_progress(segment.end - position)
                position, has_speech = segment.end, True
            advance_progress(len(samples) / SAMPLE_RATE - position)
        if not has_speech:
            raise InputError(f"{path}: no speech was recognised")


def _get_times(span: Any, offset: float) -> dict[str, Any]:  # noqa: ANN401
    return {"start": round(offset + span.start, 2), "end": round(offset + span.end, 2)}
