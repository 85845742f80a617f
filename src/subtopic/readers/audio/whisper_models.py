"""Resolve the name or the directory of a Whisper model, and load it."""

import hashlib
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from subtopic._utils.optional_imports import require_extra
from subtopic.exceptions import ModelError

with require_extra("audio"):
    from faster_whisper import WhisperModel  # type: ignore[import-untyped]
    from huggingface_hub import cached_assets_path, snapshot_download

_CTRANSLATE2_WEIGHTS = "model.bin"
_TRANSFORMERS_WEIGHTS = "model.safetensors"
_MODEL_FILES = ["*config.json", "tokenizer.json", "vocabulary.*"]
_MODEL_FILES += [_CTRANSLATE2_WEIGHTS, _TRANSFORMERS_WEIGHTS]


def load_whisper_model(name: str) -> WhisperModel:
    """Load a size such as `small`, a Hugging Face repository, or a directory.

    A model in the Transformers layout is converted on first use.
    """
    directory = Path(name) if _has_weights(Path(name)) else _download_model(name)
    try:
        if not (directory / _CTRANSLATE2_WEIGHTS).exists():
            directory = _convert_model(directory)
        return WhisperModel(str(directory), device="cpu", compute_type="int8")
    except (KeyError, RuntimeError, TypeError) as error:
        raise ModelError(f"ASR model {name!r} is not a valid Whisper model: {error}") from None


def _has_weights(directory: Path) -> bool:
    return any((directory / f).exists() for f in (_CTRANSLATE2_WEIGHTS, _TRANSFORMERS_WEIGHTS))


def _download_model(name: str) -> Path:
    repository = name if "/" in name else f"openai/whisper-{name}"
    # The cache comes first, so that only the first run uses the network.
    with suppress(OSError, ValueError):
        cached = snapshot_download(repository, allow_patterns=_MODEL_FILES, local_files_only=True)
        if _has_weights(Path(cached)):
            return Path(cached)
    try:
        directory = Path(snapshot_download(repository, allow_patterns=_MODEL_FILES))
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"ASR model {name!r} is not a model directory, and cannot be downloaded: {cause}"
        ) from None
    if not _has_weights(directory):
        raise ModelError(
            f"ASR model {name!r} has no {_TRANSFORMERS_WEIGHTS} or {_CTRANSLATE2_WEIGHTS}"
        )
    return directory


def _convert_model(checkpoint_directory: Path) -> Path:
    weights = (checkpoint_directory / _TRANSFORMERS_WEIGHTS).resolve()
    key = hashlib.sha256(f"{weights!r} {weights.stat().st_mtime_ns}".encode()).hexdigest()
    directory = cached_assets_path("subtopic", "whisper", "converted") / key
    if not directory.exists():
        from subtopic.readers.audio.whisper_conversion import convert_checkpoint

        with TemporaryDirectory(dir=directory.parent, ignore_cleanup_errors=True) as temporary:
            convert_checkpoint(checkpoint_directory, Path(temporary))
            # Another process may have finished the same conversion first.
            with suppress(OSError):
                Path(temporary).rename(directory)
    return directory
