"""Items that a note-taker has marked, as in `ACTION: …` or in a list under `Decisions`."""

import re
from typing import NamedTuple

from subtopic.meetings.extraction.sentences import Sentences
from subtopic.meetings.kinds import KINDS, Kind

# A proposal is recognized so that it is not taken for an item.
_KEYWORDS = {
    "decision": "decisions?|decided|resolved|resolutions?|agreed",
    "action": "actions?(?:[ -](?:items?|points?))?|to[ -]?dos?|next steps?|follow[ -]?ups?",
    "issue": "(?:open )?issues?|problems?|blockers?|risks?",
    "proposal": "proposals?|proposed",
}
_KEYWORD = "|".join(f"(?P<{name}>{keywords})" for name, keywords in _KEYWORDS.items())
_HEADING = re.compile(rf"[\s#*_]*(?:{_KEYWORD})[\s:*_]*", re.IGNORECASE)
_INLINE_MARKER = re.compile(
    rf"(?<![\w-])(?P<open>[#\[])?(?:{_KEYWORD})(?:[- ]#?\d+)?[*_]*(?P<owner> ?\([^()]{{1,40}}\))?"
    r"(?P<close>\]:?|\s?:|\s[-–—]|)[*_]*(?:\s+|$)",
    re.IGNORECASE,
)
_LIST_ITEM = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+(?P<checkbox>\[[ xX]\]\s)?")
_EMPTY_ENTRY = re.compile(
    r"\W*(?:none|nothing|n/a|tb[dc]|no \w+)?(?: (?:yet|today|so far))?\W*", re.IGNORECASE
)


class MarkedSentence(NamedTuple):
    """A sentence's text after its marker. `kind` is None for a heading, a proposal or "none"."""

    kind: Kind | None
    text: str


def find_marked_sentences(sentences: Sentences) -> dict[int, MarkedSentence]:
    """Return the marked sentences by index."""
    marked, section = {}, None
    in_block = {index for block in sentences.document.blocks for index in block}
    for index, text in enumerate(sentences.texts):
        if heading := _HEADING.fullmatch(text):
            if text.strip(" #*_").lower() != "agreed":
                section, marked[index] = _get_keyword(heading), MarkedSentence(None, text)
            continue
        bullet = _LIST_ITEM.match(text)
        if not bullet and index not in in_block:
            section = None
        content = text[bullet.end() :] if bullet else text
        keyword = section
        if inline_marker := _parse_inline_marker(content):
            keyword, content = inline_marker
        # A reader may have parsed the marker as a speaker label.
        elif label := _HEADING.fullmatch(sentences.speakers[index] or ""):
            keyword = _get_keyword(label)
        elif bullet and bullet["checkbox"]:
            keyword = "action"
        if keyword:
            kind = next((kind for kind in KINDS if kind == keyword), None)
            marked[index] = MarkedSentence(
                None if _EMPTY_ENTRY.fullmatch(content) else kind, content
            )
    return marked


def _parse_inline_marker(text: str) -> tuple[str, str] | None:
    for match in _INLINE_MARKER.finditer(text):
        keyword = _get_keyword(match)
        is_first, is_upper = not text[: match.start()].strip(" *_"), match[keyword].isupper()
        is_delimited = match["close"] or match["open"]
        # "Agreed - next item" is speech, not a marker.
        is_speech = (
            match[keyword].lower() == "agreed" and not is_upper and ":" not in match["close"]
        )
        if match[keyword] == "TODO" or (is_delimited and (is_first or is_upper) and not is_speech):
            owner = (match["owner"] or "").strip(" (@)") if keyword == "action" else ""
            return keyword, f"{owner and '@' + owner} {text[match.end() :]}".strip()
    return None


def _get_keyword(match: re.Match[str]) -> str:
    return next(name for name in _KEYWORDS if match[name])
