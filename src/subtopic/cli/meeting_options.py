"""The options that `subtopic minutes` and `subtopic track` share."""

import argparse
import datetime
from pathlib import Path

from subtopic.cli.output import add_output_option, write_output

_FORMAT_BY_SUFFIX = {".md": "markdown", ".json": "json", ".csv": "csv"}


def parse_iso_date(text: str) -> datetime.date:
    """Parse a date option."""
    try:
        return datetime.date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a date of the form YYYY-MM-DD") from None


def add_export_options(parser: argparse.ArgumentParser, default: str) -> None:
    """Add `--format` and `-o`."""
    parser.add_argument(
        "--format",
        choices=_FORMAT_BY_SUFFIX.values(),
        type=str.lower,
        help=f"by default from OUT's name, else {default}",
    )
    add_output_option(parser)
    parser.set_defaults(default_format=default)


def get_export_format(args: argparse.Namespace) -> str:
    """Return the format from `--format`, else from the suffix of `--output`, else the default."""
    export_format: str = args.format or _FORMAT_BY_SUFFIX.get(
        Path(args.output or "").suffix.lower(), args.default_format
    )
    return export_format


def write_export(text: str, args: argparse.Namespace, source: str | Path) -> None:
    """Write the result, but never over `source`."""
    # Without a byte order mark, Excel garbles the accents in a CSV file.
    is_spreadsheet = get_export_format(args) == "csv" and args.output not in (None, "-")
    write_output("\ufeff" * (is_spreadsheet and not text.isascii()) + text, args.output, [source])
