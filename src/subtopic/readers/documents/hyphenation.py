"""Decide whether a hyphen at the end of a printed line is part of the word."""

import re
from collections import Counter
from collections.abc import Sequence

_LETTERS = r"[^\W_]"
_TOKEN = re.compile(rf"{_LETTERS}+(?:-{_LETTERS}+)*")
# English words that form hyphenated compounds far more often than they are a first syllable.
_COMPOUND_PREFIXES = {
    "well",
    "self",
    "non",
    "half",
    "long",
    "short",
    "high",
    "low",
    "full",
    "third",
}
_COMPOUND_PREFIXES |= {"twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"}
_MIN_WORD_LENGTH = 3


def resolve_hyphens(lines: Sequence[str], marker: str) -> list[str]:
    """Replace each `marker` in `lines` with a hyphen or with nothing.

    The evidence is how the same document spells the word, or its two parts, elsewhere.
    """
    if not any(marker in line for line in lines):
        return list(lines)
    broken_word = re.compile(rf"(?<![\w-])([\w-]*+){marker}(?=({_LETTERS}*))")
    unbroken_text = re.sub(rf"(?<!\w)\w*+{marker}\w*", " ", "\n".join(lines)).lower()
    counts = Counter(_TOKEN.findall(unbroken_text))

    def resolve_hyphen(match: re.Match[str]) -> str:
        return match[1] + "-" * _is_compound(match[1], match[2], counts)

    return [
        broken_word.sub(resolve_hyphen, line).replace(marker, "") if marker in line else line
        for line in lines
    ]


def _is_compound(head: str, tail: str, counts: Counter[str]) -> bool:
    joined_count, hyphenated_count = (counts[f"{head}{h}{tail}".lower()] for h in ("", "-"))
    if joined_count or hyphenated_count:
        return hyphenated_count > joined_count
    if not (head[-1:].isalpha() and tail.isalpha()) or head[-1].isupper() != tail[0].isupper():
        return True
    parts = head.lower(), tail.lower()
    are_words = all(len(part) >= _MIN_WORD_LENGTH and counts[part] for part in parts)
    return are_words or "-" in head or len(head) == 1 or parts[0] in _COMPOUND_PREFIXES
