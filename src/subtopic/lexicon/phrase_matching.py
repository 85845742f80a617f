"""Find listed phrases, such as cue phrases and glossary terms, among the words of a document."""

from collections.abc import Collection, Iterator, Sequence

from subtopic.document import Document
from subtopic.exceptions import ParameterError
from subtopic.text.words import Words, find_words

type Phrase = tuple[str, ...]


def validate_phrases(name: str, texts: object) -> None:
    """Raise an error unless `texts` is a collection of strings that each contain a word."""
    if isinstance(texts, str) or not isinstance(texts, Collection):
        raise TypeError(f"{name} must be a list of strings, not {texts!r}")
    for text in texts:
        if not isinstance(text, str) or not parse_phrase(text):
            raise ParameterError(f"{name} must contain words, but has {text!r}")


def parse_phrase(text: str) -> Phrase:
    """Return the words of `text`, as they would be found in a document."""
    words = find_words(Document.from_units([text]))
    return tuple(words.forms[form] for form in words.ids.tolist())


def find_phrases(
    words: Words, forms: Sequence[str], phrases: Collection[Phrase]
) -> Iterator[tuple[int, Phrase]]:
    """Yield each occurrence of one of `phrases` within a unit, with the index of its first word.

    `forms` replaces `words.forms`, so that a caller can match base forms instead.
    """
    prefixes = {phrase[:stop] for phrase in phrases for stop in range(1, len(phrase) + 1)}
    may_start = [(form,) in prefixes for form in forms]
    ids, units = words.ids.tolist(), words.units.tolist()
    for first in (index for index, form in enumerate(ids) if may_start[form]):
        candidate: Phrase = ()
        for index in range(first, len(ids)):
            candidate += (forms[ids[index]],)
            if candidate not in prefixes or units[index] != units[first]:
                break
            if candidate in phrases:
                yield first, candidate
