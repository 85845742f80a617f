"""The questions and announcements that open a segment and name its subject."""

import numpy as np

from subtopic._utils.arrays import Bools, Ints
from subtopic.titles.block_words import EnglishWords
from subtopic.titles.english import WordClass

_OPENING_WORDS = 200
_AGENDA_CUE_DISTANCE = 4
_MIN_WORDS, _MAX_WORDS = 3, 11


def find_questions(words: EnglishWords, is_subject: Bools, is_speaker: Bools) -> tuple[Ints, Ints]:
    """Return the first and stop indexes of direct questions and of announced ones.

    "So, what is a monad?" is direct, and "let me explain how the scheduler works" is announced.

    Args:
        words: The words of the block.
        is_subject: Whether each word is a noun that could name a subject.
        is_speaker: Whether each word is a speaker's name.
    """
    firsts = words.has_class(WordClass.INTERROGATIVE | WordClass.AUXILIARY).nonzero()[0]
    firsts = firsts[firsts - words.segment_edges[words.segments[firsts]] < _OPENING_WORDS]
    clause_starts = (~(words.is_spaced | words.is_connected)).nonzero()[0]
    stops = clause_starts[clause_starts.searchsorted(firsts, side="right")]
    is_fitting = (stops - firsts >= _MIN_WORDS) & (stops - firsts <= _MAX_WORDS)
    firsts, stops = firsts[is_fitting], stops[is_fitting]

    is_announced = words.is_spaced[firsts] & words.has_class(WordClass.ANNOUNCER)[firsts - 1]
    is_announced &= words.has_class(WordClass.EMBEDDED_INTERROGATIVE)[firsts]
    is_announced &= np.isin(words.codes[words.ends[stops - 1]], [ord("."), ord("?")])
    is_direct = has_question_mark(words, firsts, stops)

    # One row for each question, padded by repeating its last word.
    indexes = np.minimum(firsts[:, None] + np.arange(_MAX_WORDS), stops[:, None] - 1)
    is_dependent = words.has_class(WordClass.DEICTIC | WordClass.FILLER) | is_speaker
    is_kept = (is_direct | is_announced) & is_subject[indexes].any(axis=1)
    is_kept &= ~is_dependent[indexes].any(axis=1) & words.is_content[stops - 1]
    return firsts[is_kept], stops[is_kept]


def has_question_mark(words: EnglishWords, firsts: Ints, stops: Ints) -> Bools:
    """Return whether each range starts a clause and is followed by a question mark."""
    starts_clause = (
        ~words.is_spaced[firsts] | words.has_class(WordClass.DISCOURSE_MARKER)[firsts - 1]
    )
    is_direct: Bools = starts_clause & (words.codes[words.ends[stops - 1]] == ord("?"))
    return is_direct


def follows_announcement(words: EnglishWords, firsts: Ints) -> Bools:
    """Return whether each phrase follows words such as "the next item is" or "let's talk about"."""
    starts = skip_articles(words, firsts)
    is_announced = words.is_spaced[starts] & words.has_class(WordClass.ANNOUNCER)[starts - 1]
    indexes = is_announced.nonzero()[0]
    preceding = starts[indexes, None] - np.arange(1, _AGENDA_CUE_DISTANCE + 1)
    is_cue = words.has_class(WordClass.AGENDA).take(preceding, mode="clip")
    is_cue &= np.logical_and.accumulate(words.is_spaced.take(preceding + 1, mode="clip"), axis=1)
    is_announced[indexes] = is_cue.any(axis=1)
    result: Bools = is_announced
    return result


def skip_articles(words: EnglishWords, firsts: Ints) -> Ints:
    """Return the index of the article before each phrase, or else of its first word."""
    starts: Ints = firsts - (
        words.has_class(WordClass.ARTICLE)[firsts - 1] & words.is_spaced[firsts]
    )
    return starts
