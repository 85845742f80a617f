"""Lone surrogates, which UTF-8 cannot encode, and grapheme clusters."""

import re

_SURROGATE = re.compile(r"[\ud800-\udfff]")


def replace_surrogates(text: str) -> str:
    """Return `text` with U+FFFD for each lone surrogate."""
    try:
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATE.sub("\ufffd", text)
    return text


def find_grapheme_start(text: str, start: int, offset: int) -> int:
    """Return the start of the grapheme cluster at `offset`, scanning from the boundary `start`.

    A cluster (Unicode Standard Annex 29) is one perceived character: a letter with its accents,
    an Indic conjunct, a flag, or an emoji sequence.
    """
    if text[offset - 1 : offset + 1].isascii():
        return offset
    import regex

    return offset + 1 - len(regex.findall(r"\X", text[start : offset + 1])[-1])
