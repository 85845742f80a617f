"""Remove descriptions of sounds, such as `[Music]`. Other text in brackets stays."""

import re
from functools import lru_cache

# These are descriptions wherever they stand.
_VOCALIZATIONS = r"""applau(?:se|ds|ding)|laugh(?:s|ing|ter)?|chuckl(?:es?|ing)|giggl(?:es|ing)
    |cough(?:s|ing)|sigh(?:s|ing)|gasp(?:s|ing)|groan(?:s|ing)|snort(?:s|ing)|sniff(?:s|les)
    |grunt(?:s|ing)|scoffs|sobbing|exhales|inhales|cheering|clapping|clears|inaudible|indistinct
    |unintelligible|crosstalk|blank_audio|__"""
# These are also ordinary words, so within a line they need square brackets.
_SOUNDS = r"""music|silence|noises?|cheers|cough|sigh|static|footsteps|chatter|beep(?:s|ing)?
    |clos(?:es|ing)|opens|slams|rings|ringing|knock(?:s|ing)|barking|buzz(?:es|ing)|scream(?:s|ing)
    |musik|applaus|gelächter|musique|rires|applaudissements|m[uú]sica|aplausos|ris[ao]s|applausi
    |muziek|muzyka|музыка|аплодисменты|смех|音楽|拍手|音乐|音樂|掌声|음악|박수|웃음"""
_MODIFIERS = r"""upbeat|gentle|soft|softly|loud|loudly|dramatic|tense|light|instrumental|theme|intro
    |outro|background|audience|crowd|all|both|and|play(?:s|ing)|continues|fades|ends|stops|door
    |phone|bell|dog|throat|nervously|deeply"""
_FLAGS = re.IGNORECASE | re.VERBOSE
_VOCALIZATION = re.compile(_VOCALIZATIONS, _FLAGS)
_SOUND = re.compile(f"{_VOCALIZATIONS}|{_SOUNDS}", _FLAGS)
# Without a subject, these are as likely an editor's insertion, unless alone on a line.
_AMBIGUOUS_SOUND = re.compile(r"clos(?:es|ing)|opens|slams|rings|static", _FLAGS)
_MODIFIER = re.compile(_MODIFIERS, _FLAGS)
# Each pattern starts with a literal, which `re` searches for quickly.
_BRACKETED = {
    "[": re.compile(r"\[([^\[\]\n\0]{1,40})\]"),
    "(": re.compile(r"\(([^()\n\0]{1,40})\)"),
    "<": re.compile(r"<(inaudible|crosstalk|laugh|silence)>"),
}


def remove_sounds(text: str) -> str:
    """Remove `[Music]`, `(laughs)`, `♪` and the like from `text`, whose lines end in LF or NUL."""
    text = text.replace("♪", "").replace("♫", "")
    for bracket, pattern in _BRACKETED.items():
        if bracket in text:
            text = pattern.sub(lambda match: "" if _is_sound(match) else match[0], text)
    return text


def _is_sound(match: re.Match[str]) -> bool:
    if not (words := _find_sound_words(match[1])):
        return False
    is_marked = not (match[0].startswith("(") or _AMBIGUOUS_SOUND.fullmatch(match[1]))
    if is_marked or match[1].isupper() or any(map(_VOCALIZATION.match, words)):
        return True
    before = match.string[max(match.start() - 4, 0) : match.start()].rstrip(" -")
    after = match.string[match.end() : match.end() + 4].lstrip(" ")
    return before[-1:] in "\n\0" and after[:1] in "\n\0"


@lru_cache(maxsize=256)
def _find_sound_words(description: str) -> tuple[str, ...]:
    """Return the words of `description` that are sounds, if all the others are modifiers."""
    words = (
        word for word in description.replace(",", " ").split() if not _MODIFIER.fullmatch(word)
    )
    sounds = tuple(words)
    return sounds if all(map(_SOUND.fullmatch, sounds)) else ()
