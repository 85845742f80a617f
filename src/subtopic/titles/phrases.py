"""Find the word ranges that could be a title: noun phrases, gerund phrases and questions."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from subtopic._utils.arrays import Bools, Ints
from subtopic.titles.block_words import DescribedWords, EnglishWords, NonEnglishWords
from subtopic.titles.english import WordClass
from subtopic.titles.openings import find_questions

_MAX_PHRASE_WORDS = 7
_MAX_COMPOUND_WORDS = 4
# In a script without spaces, a word is a character and the next.
_MAX_UNSPACED_WORDS = 9
# Outside English, a stop word of up to this many letters may link two compounds.
_MAX_LINK_LENGTH = 3
_APOSTROPHES = [ord("'"), ord("’")]

type Ranges = tuple[Ints, Ints]


class PhraseKind(IntEnum):
    """The pattern that a phrase matches."""

    COMPOUND = 0  # nightly database backup
    LINKED = 1  # design of the signup page
    GERUND = 2  # hiring the summer intern, or "hire" in place of "hiring"
    QUESTION = 3  # how the scheduler works


class Phrases(NamedTuple):
    """Each occurrence of a phrase, as the words from `firsts` up to `stops`.

    Attributes:
        continues: Whether each word extends the compound before it, then one `False`.
    """

    firsts: Ints
    stops: Ints
    kinds: Ints
    continues: Bools


def find_phrases(words: DescribedWords) -> Phrases:
    """Match part-of-speech patterns in English, and runs of content words in other languages."""
    if isinstance(words, EnglishWords):
        continues, groups = _find_english_phrases(words)
    else:
        continues, groups = _find_content_runs(words)
    firsts, stops = (np.concatenate(side) for side in zip(*groups, strict=True))
    kinds = np.arange(len(groups)).repeat([len(group[0]) for group in groups])
    return Phrases(firsts, stops, kinds, continues)


def _find_english_phrases(words: EnglishWords) -> tuple[Bools, list[Ranges]]:
    is_speaker = words.find_speaker_names()
    is_part, is_head = _assign_english_roles(words)
    continues, compounds = _find_compounds(words, is_part, is_head, is_speaker, _MAX_COMPOUND_WORDS)
    # An article after "and" usually starts a new clause.
    is_article = words.has_class(WordClass.ARTICLE) & ~_shift_flags(
        words.has_class(WordClass.AND), 1
    )
    is_link = words.has_class(WordClass.LINK) & words.is_spaced[:-1] & words.is_spaced[1:]
    object_stops = _find_object_stops(words, compounds, continues, is_article)
    # In "the list of names of tenants", "the list of names" is incomplete.
    is_incomplete = np.append(is_link & words.has_class(WordClass.OF), False)
    object_stops[is_incomplete.take(object_stops)] = 0

    firsts, stops = compounds
    is_whole = ~continues.take(firsts)
    linked = _link_compounds((firsts[is_whole], stops[is_whole]), is_link, object_stops)
    verbs = (_find_verbs(words) & ~continues[1:]).nonzero()[0]
    has_particle = (words.has_class(WordClass.PARTICLE) & words.is_spaced[1:])[verbs + 1]
    gerund_phrases = verbs, object_stops[verbs + 1 + has_particle]

    is_vague = words.has_class(WordClass.VAGUE)
    groups = [
        _drop_uninformative(words, ranges, is_vague)
        for ranges in (compounds, linked, gerund_phrases)
    ]
    return continues, [*groups, find_questions(words, is_head & ~is_vague, is_speaker)]


def _find_content_runs(words: NonEnglishWords) -> tuple[Bools, list[Ranges]]:
    is_head = words.is_content
    if words.block.language == "de":
        # German capitalizes its nouns, unless the transcript has no capitals at all.
        has_capitals = np.bincount(words.windows, words.is_name)[words.windows] > 0
        is_head = is_head & (words.is_capitalized | ~has_capitals)
    max_words = np.where(words.is_unspaced, _MAX_UNSPACED_WORDS, _MAX_COMPOUND_WORDS)
    continues, compounds = _find_compounds(
        words, words.is_content, is_head, words.find_speaker_names(), max_words
    )
    is_link = ~words.is_content & (words.ends - words.starts <= _MAX_LINK_LENGTH)
    is_link &= words.is_spaced[:-1] & words.is_spaced[1:] & ~words.is_unspaced
    object_stops = _find_object_stops(words, compounds, continues, is_link)
    linked = _link_compounds(compounds, is_link, object_stops)
    return continues, [compounds, _drop_uninformative(words, linked, np.zeros_like(is_link))]


def _assign_english_roles(words: EnglishWords) -> tuple[Bools, Bools]:
    """Return whether each word may be in a compound, and whether it may end one."""
    is_noun, is_nominal = words.table.tag_nouns_and_adjectives(words.contexts, words.capitals)
    is_article = words.has_class(WordClass.ARTICLE)
    ends_clause = ~(words.is_spaced | words.is_connected)[1:]
    is_eligible = words.is_content & ~words.has_class(WordClass.FILLER)
    is_eligible &= words.is_name | ~words.has_class(WordClass.WEAK_ADJECTIVE)
    is_part = is_eligible & is_nominal
    # A word between an article and a noun is a modifier, as in "the waiting list".
    is_part |= (
        is_eligible & _shift_flags(is_article, 1) & _shift_flags(is_part, -1) & words.is_spaced[1:]
    )
    # An article, a noun and a supposed adjective that ends a clause is a compound: "the book fair".
    is_noun |= (
        _shift_flags(is_noun & _shift_flags(is_article, 1), 1) & words.is_spaced[:-1] & ends_clause
    )
    # A supposed noun with an object is a verb, and a possessive needs a noun after it.
    is_head = is_part & is_noun & ~(_shift_flags(is_article, -1) & words.is_spaced[1:])
    penultimate = words.codes.take(words.ends - 2)
    is_head &= (penultimate != _APOSTROPHES[0]) & (penultimate != _APOSTROPHES[1])
    # A number or a letter may end a name, as in "EPUB 3.3" and "Q&A".
    ends_name = words.is_number & words.is_spaced[:-1] & _shift_flags(words.is_name & is_head, 1)
    ends_name |= words.is_connected[:-1] & (words.is_number | words.is_name)
    return is_part | ends_name, is_head | ends_name


def _find_verbs(words: EnglishWords) -> Bools:
    """Return whether each word is a gerund, or a verb that a title can turn into one."""
    follows_word = words.is_spaced[:-1]
    is_gerund = words.has_class(WordClass.GERUND)
    # After a noun, as in "a file containing the key", it is a participle.
    is_gerund &= ~follows_word | ~_shift_flags(
        words.is_content | words.has_class(WordClass.ARTICLE), 1
    )
    is_infinitive = words.has_class(WordClass.VERB) & follows_word & ~words.is_capitalized
    is_infinitive &= _shift_flags(words.has_class(WordClass.BEFORE_VERB), 1)
    is_weak = words.has_class(WordClass.WEAK_VERB | WordClass.FILLER | WordClass.VAGUE)
    return (is_gerund | is_infinitive) & ~is_weak & words.is_spaced[1:] & ~words.is_connected[:-1]


def _find_compounds(
    words: DescribedWords, is_part: Bools, is_head: Bools, is_speaker: Bools, max_words: Ints | int
) -> tuple[Bools, Ranges]:
    """Return `Phrases.continues`, and every run of parts that ends with a head."""
    follows_connector, precedes_connector = words.is_connected[:-1], words.is_connected[1:]
    is_part = (is_part | follows_connector | precedes_connector) & ~is_speaker
    # An adjective after a noun starts another compound, and so does a repeated word.
    extends = words.is_spaced[:-1] & (is_head | precedes_connector | ~_shift_flags(is_head, 1))
    extends[1:] &= words.hashes[1:] != words.hashes[:-1]
    extends = (extends | follows_connector) & is_part & _shift_flags(is_part, 1)
    is_inseparable = follows_connector | (
        extends & words.is_capitalized & _shift_flags(words.is_name, 1)
    )
    may_start = is_part & ~is_inseparable & (words.is_content | precedes_connector)
    may_end = is_part & is_head & ~_shift_flags(is_inseparable, -1)

    continues = np.append(extends, False)
    limits = np.broadcast_to(max_words, len(words))
    groups: list[Ranges] = []
    firsts, length = may_start.nonzero()[0], 0
    while len(firsts) or not groups:
        length += 1
        complete = firsts.compress(may_end.take(firsts + (length - 1)))
        groups.append((complete, complete + length))
        firsts = firsts.compress(continues.take(firsts + length))
        firsts = firsts.compress(limits[firsts] > length)
    firsts, stops = (np.concatenate(side) for side in zip(*groups, strict=True))
    return continues, (firsts, stops)


def _find_object_stops(
    words: DescribedWords, compounds: Ranges, continues: Bools, is_article: Bools
) -> Ints:
    """For each word, return the end of the whole compound, with any article, that starts there."""
    firsts, stops = compounds
    is_whole = ~(continues.take(firsts) | continues.take(stops))
    object_stops = np.zeros(len(words) + 2, np.int64)
    object_stops[firsts.compress(is_whole)] = stops.compress(is_whole)
    articles = (is_article & words.is_spaced[1:]).nonzero()[0]
    object_stops[articles] = object_stops[articles + 1]
    return object_stops


def _link_compounds(compounds: Ranges, is_link: Bools, object_stops: Ints) -> Ranges:
    firsts, stops = compounds
    has_link = np.append(is_link, False).take(stops)
    return firsts.compress(has_link), object_stops[stops.compress(has_link) + 1]


def _drop_uninformative(words: DescribedWords, ranges: Ranges, is_vague: Bools) -> Ranges:
    """Drop ranges that are empty or too long, or whose first and last words are equal or vague."""
    firsts, stops = ranges
    lengths, lasts = stops - firsts, stops - 1
    is_kept = (lengths > 0) & (lengths <= _MAX_PHRASE_WORDS)
    is_kept &= (lengths == 1) | (words.stems.take(firsts) != words.stems.take(lasts))
    is_kept &= ~(is_vague.take(firsts) & is_vague.take(lasts))
    return firsts.compress(is_kept), stops.compress(is_kept)


def _shift_flags(flags: Bools, offset: int) -> Bools:
    """Give each word the flag of the previous word (`offset` 1) or of the next (`offset` -1)."""
    shifted = np.zeros_like(flags)
    if offset > 0:
        shifted[1:] = flags[:-1]
    else:
        shifted[:-1] = flags[1:]
    return shifted
