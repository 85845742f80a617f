"""Read WhatsApp's chat export, from Android or iPhone, or text copied from its web client."""

import re

import numpy as np

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.readers.source import Source
from subtopic.readers.timestamps import DATETIME, NUMERIC_DATE, TIME_OF_DAY, parse_datetimes
from subtopic.readers.transcripts.cues import CueTable
from subtopic.readers.transcripts.speaker_labels import LOG_ENTRY, is_name
from subtopic.readers.transcripts.speech import assemble_document, split_message_lines
from subtopic.text.words import split_words

_SENDER = r" (?:(?P<sender>[^:\n]{1,100}):(?: |$))?"
_ENTRY_PATTERNS = [
    re.compile(rf"^[\u200e\u200f]?{prefix}{_SENDER}", re.MULTILINE)
    for prefix in (
        rf"\[{DATETIME}\]",
        rf"{DATETIME}(?: [-–]|:)",
        rf"\[{TIME_OF_DAY}, {NUMERIC_DATE}\]",
    )
]
_DIRECTION_MARKS = dict.fromkeys([0x200E, 0x200F, *range(0x202A, 0x202F), *range(0x2066, 0x206A)])
_PHONE_NUMBER = re.compile(r"\+[\d\s()‑-]+")
# A colon inside a notice's quotation marks does not end a sender's name.
_OPEN_QUOTATION = re.compile(r'^[^"“„«]* ["“„«][^"“”»]*$')
_QUOTATION_END = re.compile(r'.*["“”»][^\w\n]*(?:\w+\.?)?$', re.MULTILINE)
_NOTICE_WORDS = re.compile(
    r"\b(?:end-to-end|security code|disappearing messages|group|business account|You)\b"
    r"|\+\d[\d ()-]{6}"
)
# Stems of "omitted", "attached" and "edited" in the commonest languages.
_PLACEHOLDER_STEMS = (
    r"omit|omis|omess|ocult|ausgeschlossen|weggela|pomini|utel[aä]|udelad|edilmedi|disertakan"
    r"|без медиа|省略|忽略|생략|attached:|anhang:|adjunto:|jointe|allegato:|anexado:"
    r"|edit(?:ed|[aoó])|bearbeitet|modifi[éc]|bewerkt"
)
# In any language, an iPhone starts a notice with U+200E, and Android puts one in angle brackets.
_NOTICE = re.compile(
    rf"\A(?:\u200e(?!@|POLL:|\+|.*http).*"
    r"|(?:This message was deleted|You deleted this message"
    r"|Missed (?:group )?(?:voice|video) call)\.?"
    r"|Messages (?:and calls|to this \w+) are .*end-to-end encrypt.*"
    r"|\S+ \(file attached\)|[A-Z]{3}-\d{8}-WA\d+\.\w+ \([^()\n]+\)"
    r"|(?:image|video|audio|sticker|GIF) omitted)$"
    r"|<(?![a-z]+ (?!omit))"
    rf"(?=[^<>\n]{{0,40}}(?i:{_PLACEHOLDER_STEMS}))[^<>\n]{{1,100}}>$"
    r"|\u200e<[^<>\n]{1,100}>$|\u200e\w+ omitted$",
    re.MULTILINE,
)
_MAX_PREAMBLE_LINES = 5
_MAX_NOTICE_LENGTH = 200


def recognises(source: Source) -> bool:
    """Whether the file starts with entries that people sent, and so is not a log."""
    entries = list(_select_pattern(source).finditer(source.head))
    senders = [sender for sender in map(_get_sender, entries) if sender]
    if not senders or source.head.count("\n", 0, entries[0].start()) > _MAX_PREAMBLE_LINES:
        return False
    return sum(map(_is_person, senders)) * 2 > len(senders)


def read(source: Source) -> Document:
    """Read the messages in the file's order. Times count from the first entry."""
    text = source.unix_text
    entries = list(_select_pattern(source).finditer(text))
    if not entries:
        raise InputError("no line starts like '3/4/25, 9:58 - Ann: ' or '[04/03/2025, 09:58:34] '")
    times, date = parse_datetimes(entries)
    senders = list(map(_get_sender, entries))
    sender_words = {word for sender in set(senders) for word in split_words(sender or "")[:1]}
    stops = [entry.start() for entry in entries[1:]] + [len(text)]
    # A notice is in order of time with the entries around it.
    is_in_order = (times >= np.append(0, times[:-1])) & (times <= np.append(times[1:], np.inf))
    messages = []
    for index, (entry, sender, stop) in enumerate(zip(entries, senders, stops, strict=True)):
        message = text[entry.end() : stop].strip()
        if not sender:
            first_line, _, rest = message.partition("\n")
            is_notice = entry is entries[0] or entry["sender"] or _NOTICE_WORDS.search(first_line)
            names_sender = not sender_words.isdisjoint(split_words(first_line))
            is_notice = is_notice or (names_sender and is_in_order[index])
            # Any other entry without a sender is a line of a message that starts with a date.
            message = rest if is_notice else entry[0] + message
            if not is_notice:
                senders[index], times[index] = senders[index - 1], times[index - 1]
        messages.append(_NOTICE.sub("", message).translate(_DIRECTION_MARKS))
    # The phone's clock may be set back, but the messages are in order.
    cues = CueTable.from_columns(messages, senders, np.maximum.accumulate(times))
    preamble = _NOTICE.sub("", text[: entries[0].start()].strip()).split("\n")
    return assemble_document(split_message_lines(cues), date, preamble)


def _select_pattern(source: Source) -> re.Pattern[str]:
    """Return the entry pattern that matches first. A message may quote a chat in another."""
    matches = filter(None, (pattern.search(source.head) for pattern in _ENTRY_PATTERNS))
    first = min(matches, key=re.Match.start, default=None)
    return first.re if first else _ENTRY_PATTERNS[0]


def _get_sender(entry: re.Match[str]) -> str | None:
    # A tilde marks a sender who is not among the contacts.
    sender = " ".join((entry["sender"] or "").translate(_DIRECTION_MARKS).lstrip("~").split())
    rest = entry.string[entry.end() : entry.end() + _MAX_NOTICE_LENGTH]
    is_notice = _OPEN_QUOTATION.match(sender) and _QUOTATION_END.match(rest)
    return None if is_notice else sender or None


def _is_person(sender: str) -> bool:
    is_contact = is_name(sender.replace('"', "")) or not sender.isascii()
    return (is_contact and not LOG_ENTRY.search(sender)) or bool(_PHONE_NUMBER.fullmatch(sender))
