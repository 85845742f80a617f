"""`subtopic split`: a file becomes titled chapters."""

import argparse
import atexit
import gc
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from subtopic.cli.choices import METHODS, parse_detail
from subtopic.cli.llm_options import add_llm_options, create_llm
from subtopic.cli.output import add_output_option, open_output_path, validate_output, write_output
from subtopic.cli.recordings import add_recording_options, is_recording, load_input, read_input
from subtopic.cli.source import add_source_arguments
from subtopic.cli.title_options import select_titler
from subtopic.exceptions import InputError, ParameterError
from subtopic.readers.chapters import read_chapters
from subtopic.writers import FORMATS, infer_format

if TYPE_CHECKING:
    from subtopic.segmentation.results import Segmentation
    from subtopic.writers.chapters import Chapters

_CONSTRAINT_OPTIONS = ("count", "min_size", "max_size", "size")
_SEGMENTATION_OPTIONS = ("method", "detail", "outline", "language", *_CONSTRAINT_OPTIONS)


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add_source_arguments(parser)
    add = parser.add_argument
    add("--format", choices=FORMATS, type=str.lower, help="by default from OUT's name, else text")
    add_output_option(parser)
    add("--media", metavar="FILE", help="the recording, if FILE is not; OUT may be a copy of it")
    add_recording_options(parser)
    add = parser.add_argument_group("finding topics").add_argument
    add("--method", choices=METHODS, help="by default, fast")
    add("--count", type=int, metavar="N", help="the exact number of topics")
    add(
        "--detail",
        type=parse_detail,
        metavar="LEVEL",
        help="coarse, normal, fine, or a number that scales the topic count",
    )
    add("--min-size", type=float, metavar="N", help="no topic is smaller")
    add("--max-size", type=float, metavar="N", help="no topic is larger")
    add("--size", choices=("chars", "words", "seconds"), help="what those count; by default, chars")
    add("--language", metavar="CODE", help="such as es; by default, detected from the text")
    add("--outline", action="store_true", default=None, help="nest subtopics inside topics")
    add_llm_options(parser)


def run(args: argparse.Namespace) -> None:
    """Find the chapters, or read edited ones, and write them."""
    # Garbage collection at exit would take a tenth of a short run.
    atexit.register(gc.freeze)
    # Transcription takes minutes, so the options are validated before it.
    inputs = list(filter(None, [args.file, args.media]))
    validate_output(args.output, inputs)
    recording = _get_recording_to_copy(args)
    add_titles = select_titler(args.file, args.method, create_llm(args))
    format_name = args.format or infer_format(args.output or "")

    chapters = _read_edited_chapters(args) or _find_chapters(args, format_name, add_titles)
    if recording is None:
        _write_chapters(chapters, args, format_name, inputs)
        return
    from subtopic.writers.embedded_chapters import write_chaptered_copy

    with _prefix_errors(args), open_output_path(args.output, inputs) as path:
        write_chaptered_copy(chapters, recording, path)


def _get_recording_to_copy(args: argparse.Namespace) -> Path | None:
    """Return the recording if OUT names a chaptered copy of it, or None if OUT is text."""
    if args.output is None or not is_recording(args.output):
        return None
    if args.format:
        raise ParameterError(f"--format {args.format} is text, but {args.output} is a recording")
    if not (args.media or is_recording(args.file)):
        raise ParameterError(f"{args.output}: name the recording to copy, with --media FILE")
    from subtopic.writers.embedded_chapters import validate_container

    recording = Path(args.media or args.file)
    validate_container(recording, Path(args.output))
    return recording


def _read_edited_chapters(args: argparse.Namespace) -> Chapters | None:
    source = load_input(args)
    if args.source_format or is_recording(args.file):
        return None
    with _prefix_errors(args):
        if (tree := read_chapters(source)) is None:
            return None
        for name in [*_get_given_options(args, _SEGMENTATION_OPTIONS), *["llm"] * bool(args.llm)]:
            option = name.replace("_", "-")
            raise ParameterError(
                f"these are chapters already; give --{option} with the original file"
            )
        from subtopic.writers.chapters import Chapters

        return Chapters.from_edits(tree)


def _find_chapters(
    args: argparse.Namespace, format_name: str, add_titles: Callable[[Segmentation], Segmentation]
) -> Chapters:
    from subtopic.segmentation.constraints import Constraints
    from subtopic.segmentation.outlines import outline
    from subtopic.segmentation.pipeline import segment
    from subtopic.writers.chapters import Chapters

    document, source = read_input(args), load_input(args)
    options = _get_given_options(args, _SEGMENTATION_OPTIONS)
    find_topics = outline if options.pop("outline", False) else segment
    with _prefix_errors(args):
        topics = find_topics(document, **options)
        if format_name == "youtube":
            from subtopic.writers.youtube import apply_youtube_rules

            constraints = _get_given_options(args, _CONSTRAINT_OPTIONS)
            if topics.subtopics is not None:
                topics, constraints["count"] = topics.subtopics, None
            topics = apply_youtube_rules(topics, Constraints(**constraints), add_titles)
        else:
            topics = add_titles(topics)
    is_markdown = (args.source_format or infer_format(source.name)) == "markdown"
    return Chapters.of(topics, is_markdown=is_markdown and document.text == source.text)


def _write_chapters(
    chapters: Chapters, args: argparse.Namespace, format_name: str, inputs: list[str]
) -> None:
    if args.media:
        from subtopic.readers.audio.media_file import read_duration

        if duration := read_duration(Path(args.media)):
            with _prefix_errors(args):
                chapters = chapters.with_duration(duration)
    is_coloured = sys.stdout.isatty() and not os.environ.get("NO_COLOR")
    if format_name == "text" and args.output in (None, "-") and is_coloured:
        from subtopic.writers.overview import print_overview

        print_overview(chapters)
        return
    with _prefix_errors(args):
        text = FORMATS[format_name](chapters)
    write_output(text, args.output, inputs)


def _get_given_options(args: argparse.Namespace, names: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}


@contextmanager
def _prefix_errors(args: argparse.Namespace) -> Iterator[None]:
    """Prefix an error with the input's name, and spell parameters as options."""
    try:
        yield
    except ValueError as error:
        cause = re.sub(r"\b(min|max)_size\b", r"--\1-size", str(error))
        raise InputError(f"{load_input(args).name}: {cause}") from None
