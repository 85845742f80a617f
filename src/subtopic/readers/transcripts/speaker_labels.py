"""Decide which prefixes before a colon are speaker labels. Any other stays in the text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache

from subtopic.readers.transcripts.label_words import (
    has_given_name,
    is_common_phrase,
    is_plausible_person,
)
from subtopic.text.words import normalize_text, split_words

# The labels of notes, forms, mail, logs, manuals and comparisons.
_FIELD = re.compile(
    r"""(?:notes?|nb|n\.b\.|ps|p\.s\.|tips?|hint|warn|warning|caution|important|remember|reminder
    |update|edit|todo|fixme|examples?|definition|theorem|lemma|proof|remark|exercise|solution
    |step|figure|fig\.|table|chapter|section|part|day|week|phase|option|item|rule|test|case|version
    |first|second|third|finally|next|also|however|again|before|after|pros?|cons?|see\ also|source
    |from|to|cc|bcc|subject|sent|received|reply-to|re|fwd|content-\w+|message-id|date|time|when
    |where|why|what|who|how|title|name|author|type|id|url|link|e-?mail|phone|address|location|price
    |status|priority|owner|due|deadline|tags?|category|description|summary|abstract|keywords|topic
    |agenda|attendees|participants|speakers|present|absent|apologies|duration|meeting|language
    |actions?|action\ items?|decisions?|issues?|resolution|resolved|problem|cause|fix|impact|risk
    |goal|objective|background|context|reason|results?|outcome|conclusion|next\ steps|comments?
    |info|debug|error|fatal|critical|trace|notice|exception|input|output|usage|syntax|default
    |args|arguments|parameters|returns|raises|ingredients|method|instructions|directions|serves
    |files?|copyright|licen[cs]e|uses|run|meaning|synonyms?|origin|term|added|changed|fixed|removed
    |symptoms?|treatment|diagnosis|dos?|don['’]?ts?|do\ not|always|never|avoid|prefer|use|try|say
    |instead(?:\ of)?|good|bad|better|best|right|wrong|(?:in)?correct|true|false|yes|no|old|new
    |myths?|facts?|fiction|truth|reality|claim|verdict|misconception|expected|actual|given|then
    |question|answer|objection|response|original|translation|english|french|german|spanish
    |allowed|forbidden|prohibited|permitted|required|recommended|optional|(?:un)?safe|(?:in)?valid
    |\w+\ says?|mythos|fakt|mythe|réalité|mito|realidad|hinweis|achtung|nota|remarque
    |(?:mon|tues|wednes|thurs|fri|satur|sun)day)(?:\ \#?[\d.]+|\ [a-z])?""",
    re.IGNORECASE | re.VERBOSE,
)
_ROLE = re.compile(
    r"""(?:speaker|spk|person|participant|interviewe[er]|respondent|moderator|facilitator|chair
    |(?:co-?)?host|guest|narrator|announcer|reporter|caller|operator|agent|customer|client|user
    |assistant|human|ai|bot|doctor|patient|therapist|teacher|student|professor|instructor|audience
    |man|woman|the\ (?:court|witness)|[abq])(?:[\ _-]?(?:\d+|\?)|\ [a-z])?|(?:mrs?|ms|dr)\.?\ .+""",
    re.IGNORECASE | re.VERBOSE,
)
LOG_ENTRY = re.compile(r"\b(?:DEBUG|INFO|WARN|WARNING|ERROR|FATAL)\b|\d{4}-\d\d|\[\d+\]")
_ANNOTATION = re.compile(r"\s*\([^()]*\)|\s*\[[^\[\]]*\]$|\s[\"“][^\"”]*[\"”](?=\s)")
_NAME_WORD = re.compile(r"(?:[\w'.,&@/|#+-]|[^\0-\x7f“”«»，。])+")
_PARTICLE = re.compile(r"[a-z]{2,3}|[^\w]|(?:al|el|d)[-'’]\w+|della|\d+")
_MAX_NAME_WORDS = 6
# Greetings, thanks and assent, which address another person.
_REPLY = (
    r"はい|ですか|ましょう|ありがとう|你|您|好的|谢谢|謝謝|안녕|감사|\b(?i:yes|yeah|ok|okay|hi|hello|bye"
    r"|thanks|thank you|good morning|welcome|sure|ja|hallo|danke|guten|oui|bonjour|merci|sí|hola"
    r"|gracias|buenos|vamos|sim|olá|ciao|grazie|да|привет|спасибо)\b"
)
_REPLY_PATTERN = re.compile(_REPLY)
_CONVERSATION_MARKER = re.compile(
    rf"{_REPLY}|[?？؟我私]|\bI\b|\b(?i:we|my|our|let['’]s|ich|wir|je|nous|yo|eu|ik|я|мы)\b"
)
_WORD_SAMPLE_SIZE = 200
_MIN_ENGLISH_RATIO = 0.7
_MIN_REPLY_RATIO = 0.1
_MIN_CONVERSATION_RATIO = 0.2
_MIN_LONG_CONVERSATION_TURNS = 20

type TextsByLabel = Mapping[str, Sequence[str]]


def select_speakers(texts_by_label: TextsByLabel, is_dense: bool, is_timed: bool) -> set[str]:
    """Return the labels that are speakers.

    Args:
        texts_by_label: For each label, the texts that follow it.
        is_dense: Nearly every line or cue has a label. With times, one occurrence is then enough.
        is_timed: The labels have times beside them, which is evidence of a transcript.
    """
    names = {label for label, texts in texts_by_label.items() if is_name(label, len(texts) > 1)}
    recurring = {name for name in names if len(texts_by_label[name]) > 1}
    anchors = recurring | set(filter(is_role, names)) or (names if is_dense else set())
    if not (is_timed and is_dense and recurring) and not _are_people(anchors, texts_by_label):
        return set()
    # A speaker's turn starts like a sentence, unless the whole transcript is in lower case.
    is_cased = any(not _is_lower_case(texts_by_label[name]) for name in anchors)
    speakers = {
        name
        for name in names
        if is_role(name)
        or (is_dense and (name in recurring or " " in name))
        or not ((is_cased or not is_dense) and _is_lower_case(texts_by_label[name]))
    }
    if is_dense and is_timed:
        return speakers
    return {name for name in speakers if name in anchors or is_plausible_person(name)}


@lru_cache(maxsize=1024)
def is_name(label: str, recurs: bool = True) -> bool:
    """Whether `label` has the form of a name. One without capitals must recur."""
    if is_role(label):
        return True
    words = _ANNOTATION.sub("", label).split()
    if not 0 < len(words) <= _MAX_NAME_WORDS or is_field(label) or LOG_ENTRY.search(label):
        return False
    if not all(map(_NAME_WORD.fullmatch, words)) or not any(map(str.isalpha, label)):
        return False
    first, last = words[0], words[-1]
    if first[0].isupper() and (last[0].isupper() or last[-1].isdigit()):
        return all(word[0].isupper() or _PARTICLE.fullmatch(word) for word in words)
    is_handle = len(words) == 1 and not first.isalpha()
    return is_handle or (recurs and len(words) <= 3)


def is_field(label: str) -> bool:
    """Whether `label` is a field name such as `Note` or `Subject`, with or without an emoji."""
    return _FIELD.fullmatch(re.sub(r"^\W+", "", label)) is not None


def is_role(label: str) -> bool:
    """Whether `label` is a generic speaker, such as `Host` or `SPEAKER_01`."""
    return _ROLE.fullmatch(label) is not None


def is_conversation(texts: Iterable[str]) -> bool:
    """Whether enough of `texts` have a question, the first person or a greeting."""
    has_marker = [_CONVERSATION_MARKER.search(text) is not None for text in texts]
    return sum(has_marker) > _MIN_CONVERSATION_RATIO * len(has_marker)


def _are_people(labels: set[str], texts_by_label: TextsByLabel) -> bool:
    """Tell `Ann` and `Mark` from `Symptom` and `Cure`."""
    if not labels:
        return False
    if any(map(is_role, labels)):
        return True
    texts = [text for label in labels for text in texts_by_label[label][:100]]
    counts = [len(texts_by_label[label]) for label in labels]
    is_balanced = max(counts) - min(counts) <= 1
    is_long, is_spoken = len(texts) >= _MIN_LONG_CONVERSATION_TURNS, is_conversation(texts)
    reply_count = sum(_REPLY_PATTERN.search(text) is not None for text in texts)
    is_pair = len(labels) == 2 and is_balanced
    if is_long and is_spoken and (not is_pair or reply_count > _MIN_REPLY_RATIO * len(texts)):
        return True
    if len(labels) <= 2 and not is_long and not _is_english(texts):
        # WordNet cannot tell a name from a word here, and examples use the first person too.
        return reply_count > 0 or any(map(has_given_name, labels))
    if is_spoken:
        return any(map(is_plausible_person, labels))
    # The labels of paired statements are single words, each as frequent as the others.
    if is_balanced and all(label.isalpha() for label in labels):
        return all(map(is_plausible_person, labels)) and any(map(has_given_name, labels))
    return not all(map(is_common_phrase, labels))


def _is_english(texts: Sequence[str]) -> bool:
    words = split_words(normalize_text(" ".join(texts)))[:_WORD_SAMPLE_SIZE]
    return sum(map(is_common_phrase, words)) >= _MIN_ENGLISH_RATIO * len(words)


def _is_lower_case(texts: Sequence[str]) -> bool:
    """Whether all of `texts` start with a lower-case letter."""
    return all(text.lstrip()[:1].islower() for text in texts)
