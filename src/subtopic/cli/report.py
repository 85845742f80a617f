"""`subtopic report`: a file becomes one interactive page."""

import argparse
import os
import sys
from pathlib import Path
from urllib.parse import quote

from subtopic.cli.choices import parse_detail
from subtopic.cli.llm_options import add_llm_options, create_llm
from subtopic.cli.output import add_output_option, validate_output, write_output
from subtopic.cli.recordings import add_recording_options, load_input, read_input
from subtopic.cli.source import add_source_arguments, open_source
from subtopic.cli.title_options import select_titler
from subtopic.corpus import prefix_errors
from subtopic.exceptions import ParameterError
from subtopic.meetings.dates import apply_meeting_date
from subtopic.methods import METHODS
from subtopic.readers.audio import VIDEO_SUFFIXES, is_recording
from subtopic.report.page import MediaLink, write_report
from subtopic.report.reference import read_reference


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add_source_arguments(parser)
    add_output_option(parser)
    add = parser.add_argument
    add("--method", action="append", choices=METHODS, help="by default, fast; repeat it to compare")
    add("--count", type=int, metavar="N", help="the number of topics at the normal level")
    add(
        "--detail",
        type=parse_detail,
        default="normal",
        metavar="LEVEL",
        help="the initial level: coarse, normal, fine, or a number that scales the topic count",
    )
    add("--language", metavar="CODE", help="such as es; by default, detected from the text")
    add("--reference", metavar="FILE", help="boundaries to compare with, such as edited chapters")
    add("--media", metavar="FILE", help="the recording, if FILE is not; the page links to it")
    add("--title", help="the page's heading; by default, the file's name")
    add_recording_options(parser)
    add_llm_options(parser)


def run(args: argparse.Namespace) -> None:
    """Read every file, then write the page."""
    inputs = list(filter(None, [args.file, args.reference, args.media]))
    validate_page_output(args.output)
    validate_output(args.output, inputs)
    methods, llm = args.method or ["fast"], create_llm(args)
    recording = args.media or (args.file if is_recording(args.file) else None)
    media = None if recording is None else _link_media(Path(recording), args.output)
    reference_source = None if args.reference is None else open_source(args.reference)

    document, name = apply_meeting_date(read_input(args), args.file), load_input(args).name
    if args.language is not None:
        document = document.with_language(args.language)
    reference = None if reference_source is None else read_reference(reference_source, document)
    with prefix_errors(name):
        page = write_report(
            document,
            args.title or Path(name).name or name,
            methods,
            count=args.count,
            detail=args.detail,
            reference=reference,
            media=media,
            add_titles=select_titler(args.file, methods[0], llm),
            llm=llm,
        )
    write_output(page, args.output, inputs)


def validate_page_output(output: str | None) -> None:
    """Refuse to print HTML on a terminal."""
    if output is None and sys.stdout.isatty():
        raise ParameterError("name a file for the page, as in -o report.html")


def _link_media(path: Path, output: str | None) -> MediaLink:
    """Use a relative URL, so that the page and the recording can be moved together."""
    path.open("rb").close()
    output_directory = Path() if output in (None, "-") else Path(output).parent
    url = quote(os.fsencode(Path(os.path.relpath(path, output_directory)).as_posix()))
    return MediaLink(url, path.suffix.lower() in VIDEO_SUFFIXES)
