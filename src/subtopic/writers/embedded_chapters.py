"""Copy a recording, such as an MP3 or MP4, with chapters embedded. Nothing is re-encoded."""

# Mutagen is only partly annotated.
# mypy: allow-untyped-calls

import shutil
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from subtopic._utils.optional_imports import require_extra
from subtopic.exceptions import InputError, ParameterError
from subtopic.readers.audio.media_file import open_media, read_duration
from subtopic.writers.chapters import Chapters
from subtopic.writers.player_formats import ChapterCue, build_cues

with require_extra("audio"):
    import av
    from av.stream import Disposition, Stream
    from mutagen import MutagenError, id3, mp4

if TYPE_CHECKING:
    from av.container import InputContainer, OutputContainer

# FFmpeg's muxer for each extension.
_MUXERS = {
    ".mp3": "mp3",
    ".m4a": "mp4",
    ".m4b": "mp4",
    ".mp4": "mp4",
    ".m4v": "mp4",
    ".mkv": "matroska",
    ".mka": "matroska",
}
# A CTOC frame counts its entries in one byte.
_MAX_ID3_CHAPTERS = 255
# Players, Apple's among them, recognise audio and audiobooks by the major brand.
_MP4_BRANDS = {".m4a": "M4A ", ".m4b": "M4B "}
_COVER_TYPES = {"png": ("cover.png", "image/png"), "mjpeg": ("cover.jpg", "image/jpeg")}


def validate_container(recording: Path, output_path: Path) -> None:
    """Raise a ParameterError unless the streams of `recording` can be copied to `output_path`."""
    suffix = output_path.suffix.lower()
    if suffix not in _MUXERS:
        raise ParameterError(
            f"{output_path}: cannot write chapters to {suffix}; choose from {', '.join(_MUXERS)}"
        )
    with open_media(recording) as source:
        source_muxers = source.format.name.split(",")
        if _MUXERS[suffix] not in (*source_muxers, "matroska"):
            suffixes = [s for s, muxer in _MUXERS.items() if muxer in (*source_muxers, "matroska")]
            raise ParameterError(
                f"{output_path}: {recording} is {source.format.long_name}, and is not re-encoded; "
                f"choose from {', '.join(suffixes)}"
            )


def write_chaptered_copy(chapters: Chapters, recording: Path, output_path: Path) -> None:
    """Copy `recording` to `output_path`, with `chapters` in place of any that it has."""
    validate_container(recording, output_path)
    if duration := read_duration(recording):
        chapters = chapters.with_duration(duration)
    suffix = output_path.suffix.lower()
    if not (cues := build_cues(chapters, suffix.removeprefix("."))):
        raise InputError("there is no speech or text to make chapters of")
    try:
        if _MUXERS[suffix] == "mp3":
            shutil.copyfile(recording, output_path)
            _write_id3_chapters(cues, output_path)
        else:
            _remux_streams(cues, recording, output_path)
            if _MUXERS[suffix] == "mp4":
                _copy_mp4_tags(recording, output_path)
    except (av.FFmpegError, MutagenError) as error:
        raise InputError(f"cannot copy {recording} to a {suffix} file: {error}") from None


def _write_id3_chapters(cues: list[ChapterCue], path: Path) -> None:
    if len(cues) > _MAX_ID3_CHAPTERS:
        raise ParameterError(f"an MP3 holds at most {_MAX_ID3_CHAPTERS} chapters, not {len(cues)}")
    try:
        # Translation to ID3v2.4 would drop the frames that exist only in v2.3.
        tags = id3.ID3(path, translate=False)
        version = 4 if tags.version >= (2, 4) else 3
        if tags.version < (2, 3):
            tags.update_to_v23()
    except id3.ID3NoHeaderError:
        tags, version = id3.ID3(), 3
    # Mutagen sorts frames by size and then by id, and FFmpeg lists chapters in the file's order.
    # Padding the ids makes the sizes equal.
    sizes = [len(cue.title.encode("utf-16")) for cue in cues]
    element_ids = [f"chp{index:03}" + "_" * (max(sizes) - size) for index, size in enumerate(sizes)]
    frames = [
        id3.CHAP(element_id, start, end, sub_frames=[id3.TIT2(id3.Encoding.UTF16, title)])
        for element_id, (start, end, title) in zip(element_ids, cues, strict=True)
    ]
    flags = id3.CTOCFlags.TOP_LEVEL | id3.CTOCFlags.ORDERED
    tags.setall("CHAP", frames)
    tags.setall("CTOC", [id3.CTOC("toc", flags, element_ids)])
    tags.save(path, v2_version=version, v23_sep=None)


def _remux_streams(cues: list[ChapterCue], recording: Path, output_path: Path) -> None:
    suffix = output_path.suffix.lower()
    options = {"movflags": "+faststart"} if _MUXERS[suffix] == "mp4" else {}
    if suffix in _MP4_BRANDS:
        options["brand"] = _MP4_BRANDS[suffix]
    with (
        open_media(recording) as source,
        av.open(output_path.absolute(), "w", _MUXERS[suffix], container_options=options) as output,
    ):
        output.metadata.update(source.metadata)
        output.set_chapters(
            [
                {
                    "id": number,
                    "start": start,
                    "end": end,
                    "time_base": Fraction(1, 1000),
                    "metadata": {"title": title},
                }
                for number, (start, end, title) in enumerate(cues, 1)
            ]
        )
        copies = {
            stream.index: _copy_stream(stream, output)
            for stream in source.streams
            if stream.type != "data" and not _is_cover(stream)
        }
        if _MUXERS[suffix] == "matroska":
            _attach_covers(recording, output)
        _copy_packets(source, output, copies)


def _is_cover(stream: Stream) -> bool:
    return bool(stream.disposition & Disposition.attached_pic)


def _copy_stream(stream: Stream, output: OutputContainer) -> Stream:
    # `opaque` copies the codec parameters without looking for an encoder.
    copy = output.add_stream_from_template(stream, opaque=True)
    copy.metadata.update(stream.metadata)
    copy.disposition = stream.disposition
    return copy


def _attach_covers(recording: Path, output: OutputContainer) -> None:
    """FFmpeg reads a cover as a video stream of one packet, but Matroska stores an attachment."""
    with open_media(recording) as source:
        covers = list(filter(_is_cover, source.streams))
        # Covers are demuxed before any other packet.
        for cover, packet in zip(covers, source.demux(tuple(covers)), strict=False):
            codec = cover.codec_context.name if cover.codec_context else "bin"
            name, mime_type = _COVER_TYPES.get(codec, (f"cover.{codec}", f"image/{codec}"))
            output.add_attachment(cover.metadata.get("filename", name), mime_type, bytes(packet))


def _copy_packets(
    source: InputContainer, output: OutputContainer, copies: dict[int, Stream]
) -> None:
    for packet in source.demux():
        # The demuxer ends each stream with an empty packet.
        if packet.size and packet.stream_index in copies:
            packet.stream = copies[packet.stream_index]
            output.mux(packet)


def _copy_mp4_tags(recording: Path, output_path: Path) -> None:
    """Copy the whole tag list with its covers. FFmpeg writes only the tags that it knows."""
    if tags := mp4.MP4(recording).tags:
        tags.save(output_path)
