"""The concepts that a document mentions: its nouns and compound nouns, in their base forms."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache

from subtopic._utils.arrays import Ints
from subtopic.document import Document
from subtopic.lexicon.nouns import find_nouns
from subtopic.lexicon.phrase_matching import Phrase, find_phrases, parse_phrase
from subtopic.lexicon.wordnet import load_wordnet
from subtopic.text.words import Words, factorize_items

# The brackets of a transcriber's annotation, such as "[laughter]".
_NOTE_BRACKETS = ("[]", "{}")
# These nouns occur in any topic, and would form the longest chains.
_STOP_NOUNS = """
    bit case course example fact guy idea kind lot minute part people point problem question sense
    sort stuff thing time type way
"""


@dataclass(frozen=True)
class Mentions:
    """Each mention of a concept, in order.

    Attributes:
        ids: The index in `names` of each mention.
        units: The index of its unit.
        names: Each concept once, such as "battery" or "high voltage line".
    """

    ids: Ints
    units: Ints
    names: list[str]


def find_mentions(document: Document, words: Words, known: Collection[str] = ()) -> Mentions:
    """Find the concepts. The `known` terms are concepts in any part of speech."""
    mentions = sorted({*_iter_noun_mentions(document, words), *_iter_known_mentions(words, known)})
    ids, names = factorize_items(name for _, name in mentions)
    return Mentions(ids, words.units[[first for first, _ in mentions]], names)


def normalize_concept(term: str) -> str:
    """Return the concept name of `term`: its words in lower case, the last in the singular."""
    return _lemmatize_phrase(parse_phrase(term))


def _iter_noun_mentions(document: Document, words: Words) -> Iterator[tuple[int, str]]:
    nouns, text = find_nouns(document, words), document.text
    forms = [words.forms[form] for form in words.ids.tolist()]
    is_noun, extract_concepts = nouns.is_noun.tolist(), cache(_extract_concepts)
    firsts, stops = nouns.phrases.T
    columns = (firsts, stops, words.starts[firsts], words.ends[stops - 1])
    for first, stop, start, end in zip(*(column.tolist() for column in columns), strict=True):
        if text[start - 1 : start] + text[end : end + 1] not in _NOTE_BRACKETS:
            adjective_count = is_noun.index(True, first) - first
            for offset, name in extract_concepts(tuple(forms[first:stop]), adjective_count):
                yield first + offset, name


def _extract_concepts(phrase: Phrase, adjective_count: int) -> list[tuple[int, str]]:
    """Return the concepts of a noun phrase, each with the index of its first word.

    They are its longest parts that WordNet has. If those are several, the whole is one too, with
    its nearest adjective: "high voltage line", but of "cheap battery" only "battery".
    """
    entries, concepts, stop = load_wordnet().entries, [], len(phrase)
    while stop > adjective_count:
        first = next(
            (i for i in range(stop) if _lemmatize_phrase(phrase[i:stop]) in entries), stop - 1
        )
        concepts.append((first, _lemmatize_phrase(phrase[first:stop])))
        stop = first
    if len(concepts) > 1:
        first = min(stop, max(adjective_count - 1, 0))
        concepts.append((first, _lemmatize_phrase(phrase[first:])))
    return [(first, name) for first, name in concepts if name not in _STOP_NOUNS.split()]


def _iter_known_mentions(words: Words, known: Collection[str]) -> Iterator[tuple[int, str]]:
    def singularize_form(form: str) -> str:
        # WordNet cannot lemmatize a word that it does not list.
        return _lemmatize_phrase((form,)).removesuffix("s")

    if known:
        names = {
            tuple(map(singularize_form, parse_phrase(term))): normalize_concept(term)
            for term in known
        }
        for first, phrase in find_phrases(
            words, [singularize_form(form) for form in words.forms], names
        ):
            yield first, names[phrase]


def _lemmatize_phrase(phrase: Phrase) -> str:
    *modifiers, head = phrase
    get_base_form = load_wordnet().get_base_form
    whole = get_base_form(" ".join(phrase))
    return whole or " ".join([*modifiers, get_base_form(head) or head.removesuffix("'s")])
