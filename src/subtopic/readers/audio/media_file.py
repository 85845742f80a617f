"""Open an audio or video file, and decode its audio in windows of bounded length."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from subtopic._utils.arrays import Floats32
from subtopic._utils.optional_imports import require_extra
from subtopic.exceptions import InputError

with require_extra("audio"):
    import av
    from av.container import InputContainer

SAMPLE_RATE = 16_000
_WINDOW_SECONDS = 300
# A window ends at the lowest-energy frame in its last tenth, so that no word is cut.
_SEARCH_FRACTION = 0.1
_ENERGY_FRAME_SAMPLES = SAMPLE_RATE // 5


@contextmanager
def open_media(path: Path) -> Iterator[InputContainer]:
    """Yield the container of a file that has an audio stream."""
    try:
        # FFmpeg would take the start of a relative name such as `part:1.mp3` for a protocol.
        container = av.open(path.absolute(), "r")
    except av.FFmpegError as error:
        raise InputError(f"{path}: cannot read it as audio or video: {error.strerror}") from None
    with container:
        if not container.streams.audio:
            raise InputError(f"{path}: the file has no audio stream")
        yield container


def read_duration(path: Path) -> float | None:
    """Return the duration in seconds, if the container states it."""
    with open_media(path) as container:
        return container.duration / av.time_base if container.duration else None


def iter_windows(path: Path) -> Iterator[tuple[float, Floats32]]:
    """Yield the start time and the mono samples of consecutive windows of the audio."""
    window_length = _WINDOW_SECONDS * SAMPLE_RATE
    with open_media(path) as container:
        start_time, buffer = _get_audio_delay(container), bytearray()
        for block in _iter_samples(container):
            buffer += block.tobytes()
            if len(buffer) >= window_length * block.itemsize:
                samples = np.frombuffer(buffer, np.float32)
                length = _find_pause(samples)
                yield start_time, samples[:length]
                start_time, buffer = start_time + length / SAMPLE_RATE, bytearray(samples[length:])
        if buffer:
            yield start_time, np.frombuffer(buffer, np.float32)


def _get_audio_delay(container: InputContainer) -> float:
    """Return the seconds by which the audio starts later than the video."""
    stream = container.streams.audio[0]
    if stream.start_time is None or stream.time_base is None or container.start_time is None:
        return 0
    return max(float(stream.start_time * stream.time_base) - container.start_time / av.time_base, 0)


def _iter_samples(container: InputContainer) -> Iterator[Floats32]:
    resamplers: dict[tuple[str, str, int], av.AudioResampler] = {}
    for packet in container.demux(container.streams.audio[0]):
        # Players skip a damaged frame, and so does this.
        with suppress(av.InvalidDataError):
            for frame in packet.decode():
                # An inserted advertisement may have another sample rate or channel layout.
                key = frame.format.name, frame.layout.name, frame.rate
                if key not in resamplers:
                    resamplers[key] = av.AudioResampler("flt", "mono", SAMPLE_RATE)
                for resampled in resamplers[key].resample(frame):
                    yield np.asarray(resampled.to_ndarray()[0], np.float32)


def _find_pause(samples: Floats32) -> int:
    frame_count = int(len(samples) * _SEARCH_FRACTION) // _ENERGY_FRAME_SAMPLES
    start = len(samples) - frame_count * _ENERGY_FRAME_SAMPLES
    energies = np.square(samples[start:]).reshape(frame_count, -1).sum(axis=1)
    return start + int((energies.argmin() + 0.5) * _ENERGY_FRAME_SAMPLES)
