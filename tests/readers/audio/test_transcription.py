"""Recordings through the commands, with the smallest Whisper model and synthesised speech."""

import json
import os
import shutil
import subprocess
import sys
import tracemalloc
import wave

import numpy as np
import pytest

from subtopic.cli import main
from subtopic.readers.audio import media_file
from subtopic.readers.audio.transcript_cache import TranscriptCache
from subtopic.readers.audio.transcription import Transcriber

SPEECH = (
    "Thanks for coming. The first thing tonight is the water."
    '<break time="3s"/>Now for the second thing. We need more money for the garden.'
)


@pytest.fixture(autouse=True)
def working_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture(scope="module")
def speech(tmp_path_factory):
    if not (shutil.which("espeak-ng") and shutil.which("ffmpeg")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs espeak-ng and ffmpeg")
    path = tmp_path_factory.mktemp("speech") / "episode.mp3"
    samples = subprocess.check_output(["espeak-ng", "-m", "-ven-us", "-s150", "--stdout", SPEECH])
    subprocess.run(["ffmpeg", "-v", "error", "-i", "-", path], input=samples, check=True)
    return path


@pytest.fixture
def transcribed_recording(inputs, tmp_path):
    """A file whose saved transcript is the sample meeting. It cannot be decoded."""
    path = tmp_path / "2025-03-04 sync.mp3"
    path.write_bytes(b"audio")
    segments = json.loads((inputs / "whisper.json").read_bytes())["segments"]
    TranscriptCache.for_recording(path).save_transcript(segments, tmp_path, "tiny", None)
    return path


def write_wav(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, media_file.SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes(samples.astype("<i2").tobytes())
    return path


def test_split_transcribes_once_and_embeds_the_chapters(speech, tmp_path, capsys, monkeypatch):
    (tmp_path / "out").mkdir()
    # A short window makes the second half depend on its window's start time.
    monkeypatch.setattr(media_file, "_WINDOW_SECONDS", 6)
    options = ["--asr-model", "tiny", "--language", "en", "--count", "2"]
    assert main(["split", str(speech), *options, "-o", "out/chaptered.mp3"]) == 0
    segments = json.loads((tmp_path / "out/episode.transcript.json").read_bytes())["segments"]
    times = {w["word"].strip(" .,").lower(): w["start"] for s in segments for w in s["words"]}
    assert 2 < times["water"] < 4.5
    assert 7.5 < times["money"] < 11
    with media_file.open_media(tmp_path / "out/chaptered.mp3") as container:
        assert len(container.chapters()) == 2

    monkeypatch.delattr(Transcriber, "__init__")
    assert main(["split", str(speech), "--format", "markdown"]) == 0
    assert "money for the garden" in capsys.readouterr().out


@pytest.mark.parametrize("arguments", [["split"], ["report", "-o", "-"]])
def test_commands_read_the_saved_transcript(transcribed_recording, arguments, capsys):
    assert main([arguments[0], str(transcribed_recording), *arguments[1:]]) == 0
    assert "backup" in capsys.readouterr().out


def test_a_transcript_is_reused_only_for_the_same_content_and_settings(transcribed_recording):
    directory = transcribed_recording.parent
    cache = TranscriptCache.for_recording(transcribed_recording)
    path = cache.find_transcript([directory], "tiny", None)
    assert path.name == "2025-03-04 sync.transcript.json"
    assert cache.find_transcript([directory], "small", None) is None
    assert cache.find_transcript([directory], None, "es") is None

    content = path.read_bytes()
    transcribed_recording.write_bytes(b"AUDIO")
    cache = TranscriptCache.for_recording(transcribed_recording)
    assert cache.find_transcript([directory], None, None) is None
    assert cache.save_transcript([], directory, "tiny", None).name.endswith("transcript-2.json")
    assert path.read_bytes() == content


def test_corrections_to_the_transcript_are_used(transcribed_recording, capsys):
    path = transcribed_recording.with_suffix(".transcript.json")
    path.write_text(path.read_text("utf-8").replace("Postgres", "Oracle"), "utf-8")
    assert main(["split", str(transcribed_recording), "--format", "markdown"]) == 0
    assert "Oracle" in capsys.readouterr().out
    path.write_bytes(path.read_bytes()[:-5])
    assert main(["split", str(transcribed_recording)]) == 1
    assert "transcript.json: invalid JSON" in capsys.readouterr().err


def test_windows_cover_the_audio_and_end_in_pauses(tmp_path, monkeypatch):
    monkeypatch.setattr(media_file, "_WINDOW_SECONDS", 10)
    rate = media_file.SAMPLE_RATE
    samples = np.random.default_rng(0).integers(-9000, 9000, 15 * rate)
    samples[int(9.2 * rate) : int(9.7 * rate)] = 0
    (start, first), (cut, second) = media_file.iter_windows(write_wav(tmp_path / "a.wav", samples))
    assert (start, cut) == (0, len(first) / rate)
    assert 9.2 < cut < 9.7
    assert np.array_equal(np.concat([first, second]) * 2**15, samples)


def test_decoding_memory_does_not_grow_with_duration(tmp_path, monkeypatch):
    monkeypatch.setattr(media_file, "_WINDOW_SECONDS", 10)
    peaks = []
    for seconds in (40, 400):
        path = write_wav(tmp_path / "a.wav", np.zeros(seconds * media_file.SAMPLE_RATE))
        tracemalloc.start()
        total = sum(len(samples) for _, samples in media_file.iter_windows(path))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert total == seconds * media_file.SAMPLE_RATE
    assert peaks[1] < 1.5 * peaks[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.mp3", "missing.mp3: No such file"),
        ("text.mp3", "text.mp3: cannot read it as audio or video"),
        ("silence.wav --asr-model tiny", "silence.wav: no speech was recognised"),
        ("silence.wav --asr-model tiny --language xx", "does not support language 'xx'"),
        ("silence.wav --asr-model ./a/b", "ASR model './a/b' is not a model directory"),
        ("silence.wav -o a.mp3", "is not re-encoded; choose from .mkv, .mka"),
        ("silence.wav -o missing/a.md", "output directory missing does not exist"),
    ],
)
def test_bad_input_is_reported(arguments, message, tmp_path, capsys):
    (tmp_path / "text.mp3").write_text("Not audio.")
    write_wav(tmp_path / "silence.wav", np.zeros(media_file.SAMPLE_RATE))
    assert main(["split", *arguments.split()]) == 1
    assert message in capsys.readouterr().err.splitlines()[-1]


def test_without_the_extra_one_line_gives_the_install_command(tmp_path, monkeypatch, capsys):
    (tmp_path / "a.mp3").write_bytes(b"audio")
    monkeypatch.setitem(sys.modules, "av", None)
    monkeypatch.delitem(sys.modules, media_file.__name__)
    assert main(["split", "a.mp3"]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert 'pip install ".[audio]"' in line
