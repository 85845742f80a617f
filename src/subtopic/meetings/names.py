"""People's names, as speaker labels and as users type them."""

import re
import unicodedata

# Unlike a word, a part of a name keeps its hyphens.
_NAME_PART = re.compile(r"[^\W_]+(?:['’-][^\W_]+)*")
_PARENTHETICAL = re.compile(r"\(.*?\)")
_ANONYMOUS_LABEL = re.compile(
    r"(?:speaker|spk|participant|guest|unknown)(?:\b.*|\d+)|\w+_\d+|s?\d+|[a-z]", re.IGNORECASE
)


def split_name(label: str) -> list[str]:
    """Return the parts of a name in lower case, without accents or a remark in parentheses."""
    return _NAME_PART.findall(fold_text(_PARENTHETICAL.sub("", label)))


def fold_text(text: str) -> str:
    """Return `text` in lower case and without the accents of Latin, Greek or Cyrillic letters."""
    if text.isascii():
        return text.lower()
    decomposed = unicodedata.normalize("NFKD", text.lower().replace("’", "'"))
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", decomposed))


def is_anonymous(label: str) -> bool:
    """Whether `label` is one such as `Speaker 2`, which is assigned afresh in each recording."""
    return bool(_ANONYMOUS_LABEL.fullmatch(label))


def normalize_name(label: str) -> str:
    """Return a key that is equal for spellings that differ in case, accents or separators."""
    return " ".join(_NAME_PART.findall(fold_text(label))) or label


def are_different_people(old: str | None, new: str | None) -> bool:
    """Whether two labels in versions of one transcript cannot be the same person."""
    if not (old and new) or is_anonymous(old) != is_anonymous(new):
        return False
    return not (_is_abbreviation(old, new) or _is_abbreviation(new, old))


def _is_abbreviation(label: str, name: str) -> bool:
    """Whether each part of `label` is in `name` or is an initial of it, as `ana.r` for Ana Ruiz."""
    parts = split_name(name)
    return {*parts, *(part[0] for part in parts)}.issuperset(split_name(label))
