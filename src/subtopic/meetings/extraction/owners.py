"""Resolve the owner of an action: the speaker, a person who is named, or the one addressed."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from subtopic.meetings.extraction import rules
from subtopic.meetings.extraction.due_dates import remove_deadlines
from subtopic.meetings.extraction.sentences import Sentences
from subtopic.meetings.names import split_name
from subtopic.text.language import get_stop_words
from subtopic.text.words import split_words

# Speech recognition writes "Lauren" for Laurent.
_MIN_NAME_SIMILARITY = 0.82
_MIN_FUZZY_NAME_LENGTH = 4

_NAME = r"@?[^\W\d_][\w-]{0,40}(?:\.\w+)?(?: (?-i:[A-Z])[\w-]{1,40})?"
_NAMES = rf"({_NAME})(?: and ({_NAME}))?"
_NAMED_SUBJECT = re.compile(
    rf"(?<![\w'-])(?={_NAMES}(?:'ll|'s go(?:ing|nna)| (?:will|shall|to|can|should|needs to|owns"
    r"|takes|(?:is|are) (?:going|gonna|to|taking|doing)|(?:has )?(?:agreed|offered|volunteered)"
    r"|said s?he))\b)",
    re.IGNORECASE,
)
_VOCATIVE = re.compile(
    rf"(?:^|[,.;:…] |\b(?:and|so|okay|ok|then|also|maybe|um|uh|hey|for) )(?!will you)"
    rf"(?={_NAMES}(?: ?[,:–—]| -|[.?!]*$| (?:can|could|would|will|please|you|if you)\b))"
    rf"|(?<!\w)(?=@)(?=({_NAME}))",
    re.IGNORECASE,
)
# As in the note "Ana books the room", where only a speaker's name can be told from a verb.
_FIRST_WORD = re.compile(r"^(?!will )(\w+) ", re.IGNORECASE)
_PREPOSITION = re.compile(r"\b(?:to|with|about|from|in|on|of|the|an?|my|our|this|another) $")
_EVERYONE = re.compile(r"\b(?:every(?:one|body)|(?:all|each) of you)\b,? (?:please|to|should|need)")
# Words that start a sentence with a capital, as a name does.
_COMMON_WORDS = frozenset(
    """
    absolutely action actually add agree agreed aim apply ask attend awesome basically brilliant
    certainly change convert cool decide definitely deploy done escalate excellent finally fine
    first folks forward get go going good great guys happy hello hey hi honestly hopefully ideally
    lastly later like link listen look lovely meanwhile migrate move need needs next nice noted
    offer otherwise people perfect plan please plus prepare probably promise push remember reply
    report respond return right second send sorry speak sure switch talk team thank thanks time try
    understood upgrade volunteer want well write
    """.split()  # noqa: SIM905
)


class OwnerResolver:
    """Resolves names and personal pronouns to the speakers of one meeting."""

    def __init__(self, sentences: Sentences) -> None:
        self._sentences = sentences
        self._labels: dict[str, list[str]] = {}
        for label in filter(None, dict.fromkeys(sentences.speakers)):
            parts = split_name(label)
            for key in {*parts, " ".join(parts)}:
                self._labels.setdefault(key, []).append(label)
        self._lower_case_words = set(filter(str.islower, split_words(sentences.document.text)))

    def find_owner(self, index: int, text: str) -> str | None:
        """Return who is to do the action in `text`, the wording of sentence `index`."""
        text, speaker = text.replace("’", "'"), self._sentences.speakers[index]
        if rules.SELF_ASSIGNMENT.search(text):
            return speaker
        commitment, request = rules.COMMITMENT.search(text), rules.REQUEST.search(text)
        cue_offset = min((cue.start() for cue in (commitment, request) if cue), default=len(text))
        for name, offset in self._iter_names(_NAMED_SUBJECT, text, speaker):
            if offset <= cue_offset:
                return name
        if commitment and (not request or commitment.start() < request.start()):
            return speaker
        if _EVERYONE.search(text.lower()):
            return "Everyone"
        if request or not rules.FIRST_PERSON.search(text):
            if addressee := self._find_addressee(index, text, allow_unknown=bool(request)):
                return addressee
            for name, _ in self._iter_names(_FIRST_WORD, text, allow_unknown=False):
                return name
        return self._find_volunteer(index, is_request=bool(request), text=text)

    def _find_addressee(self, index: int, text: str, *, allow_unknown: bool) -> str | None:
        speakers, texts = self._sentences.speakers, [text]
        # As in "Ben?" "Could you send it?"
        if allow_unknown and index and speakers[index - 1] == speakers[index]:
            previous = self._sentences.texts[index - 1]
            texts += [previous] * (len(split_words(previous)) <= 3)
        for candidate in texts:
            for name, _ in self._iter_names(_VOCATIVE, candidate, allow_unknown=allow_unknown):
                if name != speakers[index]:
                    return name
        return None

    def _find_volunteer(self, index: int, *, is_request: bool, text: str) -> str | None:
        """Return the person who accepts the action in the next turn, or else its speaker."""
        sentences = self._sentences
        reply = sentences.find_reply(index)
        if reply is not None:
            reply_text = sentences.texts[reply]
            is_direct = is_request and not rules.GROUP_REQUEST.search(text)
            if rules.VOLUNTEERING.search(reply_text) or (
                is_direct and (rules.ACCEPTANCE.search(reply_text) or rules.QUESTION.search(text))
            ):
                return sentences.speakers[reply]
        if not is_request and rules.FIRST_PERSON.search(text):
            return sentences.speakers[index]
        return None

    def _iter_names(
        self,
        pattern: re.Pattern[str],
        text: str,
        speaker: str | None = None,
        *,
        allow_unknown: bool = True,
    ) -> Iterator[tuple[str, int]]:
        """Yield the people that `pattern` matches, with their offsets. Speakers come first."""
        for is_unknown_pass in (False, True):
            for match in pattern.finditer(text):
                said = list(filter(None, match.groups()))
                people = [
                    speaker
                    if name == "I"
                    else self._resolve_name(name, is_unknown_pass and allow_unknown)
                    for name in said
                ]
                # In "the link to Ana to check", Ana is an object.
                is_object = _PREPOSITION.search(text, max(match.start() - 8, 0), match.start())
                if said != ["I"] and all(people) and not (is_object and "@" not in said[0]):
                    yield " and ".join(filter(None, people)), match.start()

    def _resolve_name(self, said: str, allow_unknown: bool) -> str | None:
        parts = split_name(said)
        key, is_mention = " ".join(parts), said.startswith("@")
        if not parts or (said.islower() and not is_mention and parts[0] in get_stop_words()):
            return None
        is_proper = is_mention or not (
            said[0].islower()
            or said.isupper()
            or key in self._lower_case_words
            or any(part in get_stop_words() or part in _COMMON_WORDS for part in parts)
            or remove_deadlines(said) != said
        )
        if key not in self._labels and is_proper and len(key) >= _MIN_FUZZY_NAME_LENGTH:
            key = next(iter(get_close_matches(key, self._labels, 1, _MIN_NAME_SIMILARITY)), key)
        labels = self._labels.get(key, [])
        # One person may have joined twice, as "Ana" and as "Ana Ruiz (Acme)".
        longest = max(labels, key=lambda label: len(split_name(label)), default=None)
        if longest and all(set(split_name(label)) <= set(split_name(longest)) for label in labels):
            return longest
        return said.lstrip("@") if labels or (is_proper and allow_unknown) or is_mention else None
