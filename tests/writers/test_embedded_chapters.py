"""Chaptered copies of recordings, read back with ffprobe."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from mutagen import id3, mp4

from subtopic.cli import main

pytestmark = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg")

CHAPTERS = [(0, "Intro"), (12, "Café; a=b & 東京"), (25, "Wrap-up")]
AUDIO = "-f lavfi -t 40 -i sine=r=8000 -metadata title=Episode -metadata artist=Ann"
VIDEO = "-f lavfi -t 40 -i testsrc=s=32x32:r=2"
AUDIO_WITH_COVER = "-i audio.wav -i cover.png -map 0 -map 1 -c:v copy -disposition:v attached_pic"
RECORDINGS = {
    "a.mp3": AUDIO_WITH_COVER,
    "a.m4a": AUDIO_WITH_COVER,
    "a.mp4": f"-i audio.wav {VIDEO} -i cover.png -i captions.srt -map 0 -map 1 -map 2 -map 3 "
    "-c:s mov_text -c:v:1 copy -disposition:v:1 attached_pic -metadata:s:a language=fra",
    "a.mkv": f"-i audio.wav {VIDEO} -i captions.srt -c:a libopus -attach cover.png "
    "-metadata:s:t:0 mimetype=image/png -attach captions.srt -metadata:s:t:1 mimetype=text/plain",
}


def run_ffmpeg(arguments, directory="."):
    return subprocess.check_output(["ffmpeg", "-v", "error", *arguments.split()], cwd=directory)


def probe_file(name):
    options = "-v error -show_chapters -show_format -show_streams -of json"
    return json.loads(subprocess.check_output(["ffprobe", *options.split(), name]))


def list_chapters(name):
    return [(float(c["start_time"]), c["tags"]["title"]) for c in probe_file(name)["chapters"]]


def hash_streams(name):
    """Return the hash of each stream's packets, with the cover's."""
    lines = run_ffmpeg(f"-i {name} -map 0:a -map 0:v -map 0:s? -c copy -f streamhash -").split()
    return sorted(line.partition(b",")[2] for line in lines)


@pytest.fixture(scope="module")
def media_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("media")
    (directory / "captions.srt").write_text("1\n00:00:00,000 --> 00:00:02,000\nHello\n")
    (directory / "list.txt").write_text("".join(f"0:{t:02} {s}\n" for t, s in CHAPTERS), "utf-8")
    run_ffmpeg(f"{AUDIO} audio.wav", directory)
    run_ffmpeg(f"{VIDEO} -frames 1 cover.png", directory)
    for name, arguments in RECORDINGS.items():
        run_ffmpeg(f"{arguments} {name}", directory)
    return directory


@pytest.fixture(autouse=True)
def working_directory(media_directory, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(media_directory, tmp_path / "media"))


@pytest.mark.parametrize(
    ("source", "output"),
    [*((name, "b" + name[1:]) for name in RECORDINGS), ("a.m4a", "b.m4b"), ("a.m4a", "b.mkv")],
)
def test_a_copy_has_the_chapters_and_the_same_streams_and_tags(source, output):
    assert main(["split", "list.txt", "--media", source, "-o", output]) == 0
    assert list_chapters(output) == CHAPTERS
    assert hash_streams(output) == hash_streams(source)
    before, after = probe_file(source), probe_file(output)
    assert float(after["chapters"][-1]["end_time"]) == pytest.approx(40, abs=0.3)
    tags = {key.lower(): value for key, value in after["format"]["tags"].items()}
    assert (tags["title"], tags["artist"]) == ("Episode", "Ann")

    def describe_streams(probe):
        return sorted(
            (s["codec_type"], s["disposition"]["attached_pic"], s.get("codec_name", ""))
            for s in probe["streams"]
            if s["codec_type"] != "data"
        )

    assert describe_streams(after) == describe_streams(before)


@pytest.mark.parametrize("source", RECORDINGS)
def test_new_chapters_replace_existing_ones(source):
    first, second = "b" + source[1:], "c" + source[1:]
    Path("other.txt").write_text("0:00 One\n0:30 Two")
    assert main(["split", "list.txt", "--media", source, "-o", first]) == 0
    assert main(["split", "other.txt", "--media", first, "-o", second]) == 0
    assert list_chapters(second) == [(0, "One"), (30, "Two")]
    assert len(probe_file(second)["streams"]) == len(probe_file(first)["streams"])


def test_tags_that_ffmpeg_does_not_know_are_kept():
    frames, atoms = id3.ID3("a.mp3"), mp4.MP4("a.m4a")
    frames.add(id3.WOAR("https://example.org/"))
    atoms["----:com.example:Mood"] = [mp4.MP4FreeForm(b"calm")]
    frames.save()
    atoms.save()
    for name in ("mp3", "m4a"):
        assert main(["split", "list.txt", "--media", f"a.{name}", "-o", f"b.{name}"]) == 0
    copied = id3.ID3("b.mp3")
    assert all(copied[key] == frame for key, frame in frames.items())
    assert [copied[f"CHAP:{id}"].start_time for id in copied["CTOC:toc"].child_element_ids] == [
        0,
        12_000,
        25_000,
    ]
    assert dict(mp4.MP4("b.m4a")) == dict(atoms)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("list.txt -o b.mp3", "name the recording to copy, with --media FILE"),
        ("list.txt --media a.mp3 -o a.mp3", "this is the input"),
        ("list.txt --media a.m4a -o b.mp3", "is not re-encoded; choose from .m4a"),
        ("list.txt --media a.mp3 -o b.wav", "cannot write chapters to .wav"),
        ("list.txt --media a.mp3 -o b.mp3 --format vtt", "--format vtt is text"),
        ("list.txt --media cover.png -o b.mkv", "has no audio stream"),
        ("late.txt --media a.mp3 -o b.mp3", "chapter 2 starts at 300 s, but the recording ends"),
        ("prose.txt --media a.mp3 -o b.mp3", "needs times"),
    ],
)
def test_an_error_is_one_line_and_changes_no_file(arguments, message, capsys):
    Path("late.txt").write_text("0:00 One\n5:00 Two")
    Path("prose.txt").write_text("Bees make honey.")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert main(["split", *arguments.split()]) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
