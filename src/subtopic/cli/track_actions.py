"""The actions of `subtopic track`. Each docstring is the action's help text."""

import sys
from argparse import Namespace
from collections.abc import Iterable
from itertools import batched
from typing import Any

from subtopic._utils.escaping import collapse_whitespace
from subtopic.cli import describe_error
from subtopic.cli.llm_options import create_llm
from subtopic.cli.meeting_options import get_export_format, write_export
from subtopic.cli.output import write_output
from subtopic.cli.recordings import open_input
from subtopic.exceptions import LLMError, ParameterError
from subtopic.meetings.store import Store
from subtopic.meetings.store.row_types import Changes, Filters, Quote, StoredItem, Thread
from subtopic.readers.formats import parse_source
from subtopic.writers import tracking_text

_LINES_PER_WRITE = 200


def add_meetings(store: Store, args: Namespace) -> int:
    """Add meetings, or update those that are stored already."""
    for option in ("name", "replace"):
        if len(args.files) > 1 and getattr(args, option):
            raise ParameterError(f"--{option} takes one file, not {len(args.files)}")
    llm = create_llm(args)
    # An error in the store would be the same for every file.
    if store.path.exists():
        store.items(ids=[])
    has_failed = False
    for file in args.files:
        try:
            meeting, outcome = store.add(
                parse_source(open_input(file, args), args.source_format),
                date=args.date,
                name=args.name,
                source=None if file == "-" else file,
                replace=args.replace,
                keep_both=args.keep_both,
                llm=llm,
            )
        except LLMError:
            raise
        except (OSError, ValueError) as error:
            print("subtopic:", collapse_whitespace(describe_error(error)), file=sys.stderr)
            has_failed = True
            continue
        date = meeting.date or "no date; give one with --date"
        summary = f"{meeting.name} ({date}), {meeting.items} items"
        _print_lines([f"{outcome} meeting {meeting.id}: {summary}"])
    return int(has_failed)


def list_rows(store: Store, args: Namespace) -> None:
    """List items, meetings, threads or suggestions."""
    filters = _get_filters(args)
    if args.table == "items":
        _print_lines(store.listing(**filters))
    elif filters:
        raise ParameterError(f"filters apply to items, not to {args.table}")
    elif args.table == "meetings":
        _print_lines(
            f"{each.id:>4}  {each.date or '':10}  {each.name}, {each.items} items"
            for each in store.meetings()
        )
    elif args.table == "threads":
        _print_lines(map(_format_thread, store.threads()))
    else:
        write_output(tracking_text.write_suggestions(store.list_suggestions()), None)


def search_store(store: Store, args: Namespace) -> None:
    """Find items and passages by their words or their meaning."""
    text = " ".join(args.words)
    items, quotes = store.search(text, args.limit, exact=True)
    _print_matches(store, items, quotes)
    if not args.exact:
        all_items, all_quotes = store.search(text, args.limit)
        related = all_items[len(items) :], all_quotes[len(quotes) :]
        if any(related):
            _print_lines([""] * bool(items or quotes) + ["Related in meaning:"])
            _print_matches(store, *related)


def show_details(store: Store, args: Namespace) -> None:
    """Show an item in its context, or a thread's history."""
    if args.thread is None:
        write_output(tracking_text.write_details(store.show(args.item)), None)
    else:
        write_output(tracking_text.write_history(store.history(args.thread)), None)


def print_digest(store: Store, args: Namespace) -> None:
    """Show what is new, reopened, probably done and overdue."""
    write_output(tracking_text.write_digest(store.build_digest(args.since)), None)


def edit_items(store: Store, args: Namespace) -> None:
    """Close, correct, dismiss or add an item, or name a speaker."""
    changes: Any = {name: getattr(args, name) for name in Changes.__annotations__ if name in args}
    if args.alias and not (args.items or args.new or changes or args.units):
        store.alias(*args.alias, meeting=args.meeting)
    elif args.new and args.meeting and not (args.items or args.alias):
        _print_items(store, [store.add_item(args.meeting, units=args.units, **changes)])
    elif args.items and changes and not (args.new or args.alias or args.meeting or args.units):
        _print_items(store, store.set(*args.items, **changes))
    else:
        raise ParameterError(
            "set takes ITEM and a field such as --status done, "
            "or --new --meeting M --kind K --text T, or --alias LABEL NAME"
        )


def confirm_suggestions(store: Store, args: Namespace) -> None:
    """Accept suggestions that a decision is reopened or an action is done."""
    _print_items(store, store.confirm_suggestions(*args.ids))


def dismiss_suggestions(store: Store, args: Namespace) -> None:
    """Reject suggestions."""
    _print_items(store, store.dismiss_suggestions(*args.ids))


def rename_thread(store: Store, args: Namespace) -> None:
    """Give a thread a title."""
    _print_lines([_format_thread(store.rename_thread(args.thread, args.title))])


def merge_threads(store: Store, args: Namespace) -> None:
    """Merge threads into the first."""
    _print_lines([_format_thread(store.merge_threads(args.thread, *args.others))])


def remove_meetings(store: Store, args: Namespace) -> None:
    """Delete meetings with their items."""
    removed = store.remove(*args.meetings, force=args.force)
    _print_lines(f"removed meeting {meeting.id}: {meeting.name}" for meeting in removed)


def export_items(store: Store, args: Namespace) -> None:
    """Write items with their evidence as CSV, JSON or Markdown."""
    write_export(store.export(get_export_format(args), **_get_filters(args)), args, store.path)


def write_report(store: Store, args: Namespace) -> None:
    """Write open actions, reopened decisions and threads as an interactive page."""
    from subtopic.cli.report import validate_page_output
    from subtopic.report.tracking_page import write_tracking_page

    validate_page_output(args.output)
    page = write_tracking_page(store, args.title or store.path.name)
    write_output(page, args.output, [store.path])


def _get_filters(args: Namespace) -> Any:  # noqa: ANN401
    if args.date and (args.since or args.until):
        raise ParameterError("--date cannot be combined with --since or --until")
    values = vars(args) | ({"since": args.date, "until": args.date} if args.date else {})
    return {name: values[name] for name in Filters.__annotations__ if values.get(name) is not None}


def _format_thread(thread: Thread) -> str:
    dates = f"{thread.first_date or '':10}  {thread.last_date or '':10}"
    return f"{thread.id:>4}  {dates}  {thread.title} ({thread.segments})"


def _print_matches(store: Store, items: list[StoredItem], quotes: list[Quote]) -> None:
    _print_items(store, items)
    _print_lines(
        f"{quote.meeting} [{quote.position}] {quote.speaker + ': ' if quote.speaker else ''}"
        + " ".join(quote.text.split())
        for quote in quotes
    )


def _print_items(store: Store, items: list[StoredItem]) -> None:
    _print_lines(store.listing(ids=[item.id for item in items], status="all"))


def _print_lines(lines: Iterable[str]) -> None:
    sanitized = (line if line.isprintable() else collapse_whitespace(line) for line in lines)
    for batch in batched(sanitized, _LINES_PER_WRITE, strict=False):
        write_output("\n".join([*batch, ""]), None)
    sys.stdout.flush()
