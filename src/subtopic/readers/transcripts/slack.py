"""Read a Slack export: its directory, one channel's directory, or one day's file."""

import re
from pathlib import Path

from subtopic.document import Document
from subtopic.exceptions import InputError, InputTooLargeError
from subtopic.readers.source import MAX_FILE_SIZE, Json, Source
from subtopic.readers.timestamps import MAX_TIME, get_utc_date
from subtopic.readers.transcripts.columns import parse_offsets, parse_speakers
from subtopic.readers.transcripts.cues import CueTable
from subtopic.readers.transcripts.json_paths import iter_texts, select_objects, select_value
from subtopic.readers.transcripts.ordering import sort_by_time
from subtopic.readers.transcripts.speech import assemble_document, split_message_lines

_DAY_FILE = "????-??-??.json"
_MESSAGES = "messages.*|*"
_NOTICE_SUBTYPE = re.compile(
    r"(?:channel|group|bot|app|reminder)_(?!message)\w+|\w*pinned_item|tombstone|huddle_thread"
    r"|message_(?:changed|deleted|replied)|sh_room_\w+|joiner_notification\w*"
)
_REFERENCE = re.compile(r"<([@#!]?)([^<>|\s]+)(?:\|([^<>]*))?>")
_TEXT_KEYS = ("pretext", "title", "text", "value", "fields", "elements", "blocks", "footer")

type Profiles = dict[str, Json]


def recognises(source: Source) -> bool:
    """Whether this is a directory with day files, or a list of messages."""
    if source.path and source.is_directory:
        return bool(_find_day_files(source.path))
    first = select_value(source.json, "messages.0|0")
    if type(first) is not dict or "ts" not in first or first.keys() & {"speaker", "end_ts"}:
        return False
    # Slack's `ts` is a Unix time, and never a formatted one.
    return ":" not in str(first["ts"])


def read(source: Source) -> Document:
    """Read one channel, with its threads in order of time. Times count from the first entry."""
    if source.path and source.is_directory:
        files = _find_channel_files(source.path)
        entries = [entry for file in files for entry in select_objects(_load_json(file), _MESSAGES)]
    else:
        files, entries = (
            [source.path] if source.path else [],
            select_objects(source.json, _MESSAGES),
        )
    if not entries:
        raise InputError("there are no Slack messages")
    try:
        profiles = {e["user"]: e["user_profile"] for e in entries if e.get("user_profile")}
        profiles |= _load_profiles(files[0]) if files else {}
        texts = [_extract_text(entry, profiles) for entry in entries]
        senders = parse_speakers([_find_sender(entry, profiles) for entry in entries])
        times = parse_offsets([entry["ts"] for entry in entries])
    except KeyError as error:
        raise InputError(f"a Slack message or user lacks the key {error}") from None
    except TypeError, AttributeError:
        raise InputError("a field of a Slack message or user has the wrong type") from None
    if not (is_valid := (times >= 0) & (times < MAX_TIME)).all():
        raise InputError(f"the ts {times[~is_valid][0]} of a Slack message is not a Unix time")
    messages = sort_by_time(CueTable.from_columns(texts, senders, times - times.min()))
    return assemble_document(split_message_lines(messages), get_utc_date(times.min()))


def _find_day_files(directory: Path) -> list[Path]:
    return sorted(directory.glob(_DAY_FILE)) or sorted(directory.glob(f"*/{_DAY_FILE}"))


def _find_channel_files(directory: Path) -> list[Path]:
    files = _find_day_files(directory)
    channels = sorted({file.parent for file in files})
    if len(channels) > 1:
        raise InputError(
            f"this Slack export has {len(channels)} channels; name one, such as {channels[0]}"
        )
    if sum(file.stat().st_size for file in files) > MAX_FILE_SIZE:
        raise InputTooLargeError(
            f"the channel is larger than the limit of {MAX_FILE_SIZE >> 20} MB"
        )
    return files


def _load_json(file: Path) -> Json:
    try:
        source = Source.open(file)
        source.check_size()
        return source.json
    except InputError as error:
        raise type(error)(f"{file.name}: {error}") from None


def _load_profiles(day_file: Path) -> Profiles:
    """Load `users.json`, which is beside the channels' directories."""
    users_file = day_file.resolve().parent.parent / "users.json"
    if not (day_file.match(_DAY_FILE) and users_file.is_file()):
        return {}
    return {user["id"]: user | (user.get("profile") or {}) for user in _load_json(users_file)}


def _get_name(profiles: Profiles, user: str, *keys: str) -> str | None:
    return next(filter(None, map(profiles.get(user, {}).get, (*keys, "name"))), None)


def _find_sender(entry: Json, profiles: Profiles) -> str:
    user = entry.get("user") or entry.get("bot_id") or ""
    bot_name = entry.get("username") or (entry.get("bot_profile") or {}).get("name")
    return _get_name(profiles, user, "real_name", "display_name") or bot_name or user


def _extract_text(entry: Json, profiles: Profiles) -> str:
    """Return the message's text, then what its blocks and attachments add to it."""

    def resolve_reference(reference: re.Match[str]) -> str:
        sign, target, label = reference.groups()
        if sign == "@":
            return _get_name(profiles, target, "display_name", "real_name") or label or f"@{target}"
        return f"#{label or target}" if sign == "#" else label or sign.replace("!", "@") + target

    if _NOTICE_SUBTYPE.fullmatch(entry.get("subtype") or ""):
        return ""
    text = entry.get("text") or ""
    parts: list[str] = []
    for block in entry.get("blocks") or ():
        if block.get("type") != "rich_text":
            parts += iter_texts(block, _TEXT_KEYS) if block.get("type") != "actions" else ()
        elif not text:
            # Otherwise `text` has the same words.
            parts += map(_join_rich_text, block.get("elements") or ())
    for attachment in entry.get("attachments") or ():
        parts += _extract_attachment_texts(attachment)
    for file in entry.get("files") or ():
        parts += iter_texts(file, ("preview", "initial_comment", "comment"))
    # With blocks, `text` is the summary for notifications, and often repeats them.
    lines = set(text.split("\n")) | {text}
    text = "\n".join([text, *(part for part in parts if part not in lines)])
    # Slack escapes only these three characters.
    text = _REFERENCE.sub(resolve_reference, text)
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _extract_attachment_texts(attachment: Json) -> list[str]:
    """Return the fields of `attachment`, or else the message that it shares, or its summary."""
    shared = select_objects(attachment, "message_blocks.*.message.blocks.*.elements.*")
    texts = [] if attachment.get("text") else list(map(_join_rich_text, shared))
    texts += filter(None, iter_texts(attachment, _TEXT_KEYS))
    has_only_footer = texts in ([], [attachment.get("footer")])
    return [attachment.get("fallback") or "", *texts] if has_only_footer else texts


def _join_rich_text(element: Json) -> str:
    items = element["elements"] if element.get("type") == "rich_text_list" else [element]
    return "\n".join("".join(iter_texts(item, ("text", "elements"))) for item in items)
