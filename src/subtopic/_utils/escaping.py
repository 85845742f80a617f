"""Escape users' text, so that a terminal or a Markdown renderer treats it as plain text."""

import re

# Controls other than whitespace, surrogates, and bidirectional overrides.
_CONTROL = re.compile("[\0-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")
# What is markup anywhere in a line, in CommonMark or on GitHub, and what is so only at its start.
_INLINE_MARKUP = re.compile(r"[\\`*_\[\]<>|~$#]|&(?=#?\w+;)")
_BLOCK_MARKUP = re.compile(r"^(\d*)((?<!\d)[-+=]|(?<=\d)[.)](?= |$))")


def sanitize_text(text: str) -> str:
    """Return `text` with U+FFFD for each character that could control a terminal."""
    return _CONTROL.sub("\ufffd", text)


def escape_controls(json_text: str) -> str:
    """Return the same JSON with those characters escaped."""
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", json_text)


def collapse_whitespace(text: str) -> str:
    """Return `text` sanitized, with single spaces and no line breaks."""
    return sanitize_text(" ".join(text.split()))


def escape_markdown(text: str) -> str:
    """Return `text` on one line, such that Markdown renders it literally."""
    return _BLOCK_MARKUP.sub(r"\1\\\2", _INLINE_MARKUP.sub(r"\\\g<0>", collapse_whitespace(text)))
