"""`subtopic track`: the options of each action on the store of meetings."""

import argparse
import os
import re
from collections.abc import Callable

from subtopic.cli import track_actions as actions
from subtopic.cli.llm_options import add_llm_options
from subtopic.cli.meeting_options import add_export_options, parse_iso_date
from subtopic.cli.output import add_output_option
from subtopic.cli.recordings import add_recording_options
from subtopic.cli.source import add_from_option
from subtopic.meetings.kinds import KINDS
from subtopic.meetings.store import Store
from subtopic.meetings.store.row_types import STATUSES

type Action = Callable[[Store, argparse.Namespace], int | None]

_DB_HELP = "the store; by default $SUBTOPIC_DB, else subtopic.db"


def configure(parser: argparse.ArgumentParser) -> None:
    """Add the actions and their options."""
    default_path = os.environ.get("SUBTOPIC_DB") or "subtopic.db"
    parser.add_argument("--db", metavar="FILE", default=default_path, help=_DB_HELP)
    subparsers = parser.add_subparsers(title="actions", metavar="ACTION", required=True)

    def add_action(name: str, action: Action) -> argparse.ArgumentParser:
        subparser = subparsers.add_parser(name, help=action.__doc__, description=action.__doc__)
        subparser.add_argument("--db", metavar="FILE", default=argparse.SUPPRESS, help=_DB_HELP)
        subparser.set_defaults(action=action)
        return subparser

    _add_meeting_options(add_action("add", actions.add_meetings))

    subparser = add_action("list", actions.list_rows)
    tables = ("items", "meetings", "threads", "suggestions")
    subparser.add_argument("table", nargs="?", choices=tables, default="items")
    _add_filter_options(subparser)

    add = add_action("search", actions.search_store).add_argument
    add("words", nargs="+", metavar="WORD", help='a word, a "phrase" or a prefix*')
    add("--limit", type=int, default=20, metavar="N", help="the most items, and units (20)")
    add("--exact", action="store_true", help="omit what is only related in meaning")

    group = add_action("show", actions.show_details).add_mutually_exclusive_group(required=True)
    group.add_argument("item", type=int, nargs="?", metavar="ITEM", help="an item's id")
    group.add_argument("--thread", type=int, metavar="ID", help="a thread's id")

    add = add_action("digest", actions.print_digest).add_argument
    add("--since", type=parse_iso_date, metavar="DATE", help="by default, the latest meeting's day")

    _add_change_options(add_action("set", actions.edit_items))

    for name, action in (
        ("confirm", actions.confirm_suggestions),
        ("dismiss", actions.dismiss_suggestions),
    ):
        add = add_action(name, action).add_argument
        add("ids", nargs="+", type=_parse_suggestion_id, metavar="SUGGESTION", help="such as S3")

    add = add_action("rename", actions.rename_thread).add_argument
    add("thread", type=int, metavar="THREAD", help="a thread's id")
    add("title", metavar="TITLE")

    add = add_action("merge", actions.merge_threads).add_argument
    add("thread", type=int, metavar="THREAD", help="the id of the thread that remains")
    add("others", type=int, nargs="+", metavar="OTHER", help="the id of a thread to move into it")

    add = add_action("remove", actions.remove_meetings).add_argument
    add("meetings", nargs="+", metavar="MEETING", help="a meeting's id, name or file")
    add("--force", action="store_true", help="even if people have edited its items")

    subparser = add_action("export", actions.export_items)
    add_export_options(subparser, "csv")
    _add_filter_options(subparser)

    subparser = add_action("report", actions.write_report)
    add_output_option(subparser)
    subparser.add_argument("--title", help="the page's heading; by default, the store's name")


def run(args: argparse.Namespace) -> int | None:
    """Run the action."""
    status: int | None = args.action(Store(args.db), args)
    return status


def _add_meeting_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="a transcript, a recording, or - for stdin")
    add("--date", type=parse_iso_date, help="the meeting's date; by default from the file")
    add("--name", help="what to call the meeting; by default, the file's name")
    add = parser.add_mutually_exclusive_group().add_argument
    add("--replace", metavar="MEETING", help="update the meeting with this id, name or file")
    add("--keep-both", action="store_true", help="add it even if it resembles a stored meeting")
    add_from_option(parser)
    add_recording_options(parser)
    add_llm_options(parser)


def _add_filter_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("filters").add_argument
    add("--kind", choices=KINDS, type=str.lower)
    add("--status", choices=(*STATUSES, "all"), type=_parse_status, help="by default, open or done")
    add("--owner", metavar="NAME", help="a whole name, or one word of it")
    add("--date", type=parse_iso_date, help="from meetings on this day")
    add("--since", type=parse_iso_date, metavar="DATE", help="from meetings on or after this day")
    add("--until", type=parse_iso_date, metavar="DATE", help="from meetings on or before this day")
    add("--due-by", type=parse_iso_date, metavar="DATE", help="due on or before this day")
    add("--meeting", type=int, metavar="ID")
    add("--thread", type=int, metavar="ID")
    add(
        "--reopened",
        action="store_true",
        default=None,
        help="in a confirmed or suggested reopening",
    )


def _add_change_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("items", type=int, nargs="*", metavar="ITEM", help="the ids of the items to change")
    add("--new", action="store_true", help="add an item to --meeting, with --kind and --text")
    add("--alias", nargs=2, metavar=("LABEL", "NAME"), help="this speaker is that person")
    add("--meeting", help="the id or name of the meeting, for --new or --alias")
    add("--units", type=int, nargs="+", default=(), metavar="N", help="the evidence, for --new")
    add = parser.add_argument_group("fields", argument_default=argparse.SUPPRESS).add_argument
    add("--status", choices=STATUSES, type=_parse_status, help="dismissed is for a false positive")
    add("--kind", choices=KINDS, type=str.lower)
    add("--text", help="the wording")
    add("--owner", metavar="NAME", help="'' clears it")
    add("--due", metavar="WHEN", help="a date, or words such as 'next Friday'; '' clears it")
    for field, kind in (("answers", "issue"), ("follows", "decision"), ("reopens", "decision")):
        description = f"the {kind} that it {field}; '' clears it"
        add(f"--{field}", type=_parse_item_id, metavar="ID", help=description)


def _parse_item_id(text: str) -> int | None:
    if text and not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not an item id")
    return int(text) if text else None


def _parse_suggestion_id(text: str) -> int:
    # The prefix is required, so that an item's id is never taken for a suggestion's.
    if not re.fullmatch(r"[Ss]\d+", text):
        raise argparse.ArgumentTypeError(
            f"{text!r} is not a suggestion id such as S3; to change an item, use set"
        )
    return int(text[1:])


def _parse_status(text: str) -> str:
    return "done" if text.lower() == "closed" else text.lower()
