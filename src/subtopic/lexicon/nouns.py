"""The nouns and compound nouns of a document."""

from dataclasses import dataclass

import numpy as np

from subtopic._utils.arrays import Bools, Ints
from subtopic.document import Document
from subtopic.lexicon.pos_tagger import Tag, tag_words
from subtopic.text.language import ENGLISH
from subtopic.text.terms import are_content_words
from subtopic.text.words import Words, factorize_items, find_words, iter_substrings

_MAX_PHRASE_LENGTH = 4


@dataclass(frozen=True)
class Nouns:
    """The nouns among a document's words, and the phrases that they make.

    Attributes:
        words: All the words.
        is_noun: For each word, whether it is a noun or a name. A stop word never is.
        phrases: The first word of each phrase and the word after its last, one row each. A phrase
            is any adjectives and then one noun or more, as in "high voltage line".
    """

    words: Words
    is_noun: Bools
    phrases: Ints


def find_nouns(document: Document, words: Words | None = None) -> Nouns:
    """Find the nouns. Pass `words` to avoid tokenizing the document again."""
    if words is None:
        words = find_words(document)
    is_content = are_content_words(words.forms, document.language)[words.ids]
    if document.language != ENGLISH:
        # The tagger supports only English, so each content word is treated as a one-word noun.
        return Nouns(words, is_content, is_content.nonzero()[0][:, None] + np.arange(2))
    tags = tag_words(document.text, words) * is_content
    is_noun = tags == Tag.NOUN

    continues = np.zeros(len(tags) + 1, np.bool_)
    may_follow = is_noun[1:] | (tags[1:] == tags[:-1])
    continues[1:-1] = (
        (tags[:-1] != Tag.OTHER) & may_follow & _find_joined_words(document.text, words)
    )
    firsts, stops = (~continues[:-1]).nonzero()[0], (~continues[1:]).nonzero()[0] + 1
    phrases = np.column_stack([np.maximum(firsts, stops - _MAX_PHRASE_LENGTH), stops])
    return Nouns(words, is_noun, phrases[is_noun[stops - 1]])


def _find_joined_words(text: str, words: Words) -> Bools:
    """Return whether each word and the next are in one unit, with a space or a hyphen between."""
    ids, separators = factorize_items(iter_substrings(text, words.ends[:-1], words.starts[1:]))
    joins = [between.isspace() or between in {"-", "‐", "‑"} for between in separators]
    joined: Bools = np.array(joins, np.bool_)[ids] & (words.units[:-1] == words.units[1:])
    return joined
