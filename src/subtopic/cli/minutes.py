"""`subtopic minutes`: list the topics, decisions, actions and issues of a meeting."""

import argparse

from subtopic.cli.llm_options import add_llm_options, create_llm
from subtopic.cli.meeting_options import (
    add_export_options,
    get_export_format,
    parse_iso_date,
    write_export,
)
from subtopic.cli.recordings import add_recording_options, read_input
from subtopic.cli.source import add_source_arguments, load_source
from subtopic.exceptions import InputError
from subtopic.meetings.dates import apply_meeting_date
from subtopic.meetings.extraction.pipeline import minutes
from subtopic.writers.minutes import FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the options."""
    add_source_arguments(parser)
    add_export_options(parser, "markdown")
    parser.add_argument(
        "--date", type=parse_iso_date, help="the meeting's date; by default from the file"
    )
    add_recording_options(parser)
    add_llm_options(parser)


def run(args: argparse.Namespace) -> None:
    """Extract the minutes and write them."""
    llm = create_llm(args)
    document = apply_meeting_date(read_input(args), args.file)
    try:
        result = minutes(document, date=args.date, llm=llm)
    except InputError as error:
        raise type(error)(f"{load_source(args).name}: {error}") from None
    write_export(FORMATS[get_export_format(args)](result), args, args.file)
