"""Remove fillers, repetitions and false starts from transcribed English speech."""

import re

from subtopic.text.language import get_stop_words
from subtopic.text.words import normalize_text, split_words

_MAX_FALSE_START_WORDS = 6
_MAX_REPEATED_WORDS = 5

_DISCOURSE_MARKER = (
    r"(?:(?:all ?right|right|well|like|look|see|now|cool|great|perfect|awesome|good|sure|yes|sorry"
    r"|anyways?|basically|actually|you know|i mean|thanks|thank you)\s?[,.…]"
    r"|(?:yeah|yep|okay|ok|oh|and|but|so(?! (?:far|many|much|long|that (?:we|it|they))\b)),?)"
)
_LEADING_MARKERS = re.compile(rf"^(?:{_DISCOURSE_MARKER}[.…]? )+(?=\S)", re.IGNORECASE)
_HESITATION = re.compile(r"(?:, )?(?<![\w-])(?:[Uu](?:m+|h+m?)|[Ee]rm|[Hh]mm+)(?![\w'’-])[,…]?")
_FILLER = r"(?:like|you know|i mean|yeah|okay|kind of|sort of|basically|let's say|i don't know)"
_PARENTHETICAL = re.compile(
    rf"(?:,|(?P<pause>[….])) {_FILLER}(?:, {_FILLER}){{0,4}}(?:,|(?=…)|\.(?= (?-i:[a-z])))",
    re.IGNORECASE,
)
# "Kind of" is a hedge after these words, and a noun phrase in "this kind of".
_HEDGE = re.compile(r"\b(to|can|just|we|i|is|it's|should|will|and) (?:kind|sort) of ", re.I)
_TRAILING_MARKERS = re.compile(
    r"(?:,(?: (?:so|but|and|yeah|right|okay|you know|i guess|like),?){1,3}[.…?]*| (?:and|but)…)$",
    re.IGNORECASE,
)
_REPETITION = re.compile(
    rf"(?<![\w'’/.-])((?:[a-z'’]+ ){{0,{_MAX_REPEATED_WORDS - 1}}}[a-z'’]+)"
    r"(?P<separator>[,…]?) \1(?![\w'’/-])",
    re.IGNORECASE,
)
_PAUSE = re.compile(r"\s?(?:…|\.\.\.)[.,]*(?:\s|$)")
# Speech recognition ends a sentence at a pause, but continues in lower case.
_SPURIOUS_PERIOD = re.compile(r"(?<![\w.])(?!etc\b|vs\b|approx\b)([\w'’]{2,})\. (?=[a-z]+\b)")
_SPURIOUS_COMMA = re.compile(
    r"\b((?-i:to|the|an?|of|for|with|my|our|some|if|and|but|just)"
    r"|i['’]ll|we['’]ll|(?:i|we) (?:can|will))"
    r", (?!(?:and|but|so|or|then)\b)",
    re.IGNORECASE,
)
_NEGATION = re.compile(r"n['’]t\b|\b(?:no|not|never|cannot)\b", re.IGNORECASE)
_CLAUSE_START = re.compile(
    r"(?:i|we|you|it|they|let's|that's|there's|this is|so|yeah|maybe)\b", re.I
)


def remove_disfluencies(text: str) -> str:
    """Return `text` without its disfluencies. No word is added, replaced or reordered."""
    cleaned = " ".join(_HESITATION.sub("", text).split())
    cleaned = _PARENTHETICAL.sub(_replace_parenthetical, cleaned)
    cleaned = _TRAILING_MARKERS.sub(".", _HEDGE.sub(r"\1 ", cleaned))
    cleaned = _SPURIOUS_PERIOD.sub(_replace_period, _remove_false_starts(cleaned))
    # A word may be repeated more than once.
    for _ in range(3):
        cleaned = _REPETITION.sub(_replace_repetition, cleaned)
    cleaned = _SPURIOUS_COMMA.sub(r"\1 ", _LEADING_MARKERS.sub("", cleaned.strip(" ,")))
    if not split_words(cleaned):
        return text
    first_word = cleaned.partition(" ")[0]
    if text[0].isupper() and first_word.islower():
        return cleaned[0].upper() + cleaned[1:]
    return cleaned


def _remove_false_starts(text: str) -> str:
    """Join the fragments between pauses, without the clauses that the speaker abandons."""
    fragments = [fragment.strip() for fragment in _PAUSE.split(text) if fragment.strip()]
    joined: list[str] = []
    for fragment, following in zip(fragments, [*fragments[1:], ""], strict=False):
        head, comma, last_clause = fragment.rpartition(", ")
        if _is_false_start(last_clause, following):
            fragment = head + comma.strip()
        elif _CLAUSE_START.match(following) and fragment[-1].isalnum():
            fragment += " —"
        word = re.split(r"[ ,]", fragment, maxsplit=1)[0]
        if joined and word.istitle() and _is_function_word(word) and word != "I":
            fragment = fragment[0].lower() + fragment[1:]
        joined += [fragment] * bool(fragment)
    return " ".join(joined)


def _is_false_start(fragment: str, following: str) -> bool:
    words = split_words(normalize_text(_LEADING_MARKERS.sub("", fragment)))
    if not following or len(words) > _MAX_FALSE_START_WORDS or _NEGATION.search(fragment):
        return False
    repeated = split_words(normalize_text(following))[: 2 * _MAX_FALSE_START_WORDS]
    is_empty = all(_is_function_word(word) or word in {"think", *repeated} for word in words)
    return is_empty and (words[:1] == repeated[:1] or bool(_CLAUSE_START.match(following)))


def _is_function_word(word: str) -> bool:
    return normalize_text(word) in get_stop_words()


def _replace_parenthetical(match: re.Match[str]) -> str:
    if match["pause"]:
        return "…"
    return "," if _CLAUSE_START.match(match.string, match.end() + 1) else ""


def _replace_period(match: re.Match[str]) -> str:
    return f"{match[1]} " if _is_function_word(match[1]) else f"{match[1]}, "


def _replace_repetition(match: re.Match[str]) -> str:
    # A name such as "Walla Walla" is no stutter.
    is_stutter = " " in match[1] or match["separator"] or _is_function_word(match[1])
    return match[1] if is_stutter else match[0]
