"""Turn candidates into strings."""

from collections.abc import Iterator

import numpy as np

from subtopic._utils.arrays import Bools, Ints
from subtopic.titles.block_words import DescribedWords, EnglishWords
from subtopic.titles.candidates import Candidates
from subtopic.titles.english import WordClass
from subtopic.titles.openings import has_question_mark
from subtopic.titles.phrases import PhraseKind


class PhraseFormatter:
    """Writes a block's candidates as they would appear inside a sentence."""

    def __init__(self, words: DescribedWords, candidates: Candidates) -> None:
        firsts, stops = candidates.firsts, candidates.stops
        starts, ends = words.starts[firsts], words.ends[stops - 1]
        verb_rows = np.zeros_like(firsts)
        if isinstance(words, EnglishWords):
            is_question = candidates.kinds == PhraseKind.QUESTION
            ends += is_question & has_question_mark(words, firsts, stops)
            is_infinitive = words.has_class(WordClass.VERB)[firsts]
            verb_rows = words.rows[firsts] * (
                is_infinitive & (candidates.kinds == PhraseKind.GERUND)
            )
        self._words, self._text = words, words.block.text
        # A memoryview yields Python numbers, several times as fast as an array does.
        self._starts, self._ends, self._verb_rows = starts.data, ends.data, verb_rows.data
        self._has_sentence_capital = _find_sentence_capitals(words, firsts, stops).data

    def format_phrase(self, index: int) -> str:
        """Return the text of the candidate at `index`."""
        tokens = self._text[self._starts[index] : self._ends[index]].split()
        if self._verb_rows[index] and isinstance(self._words, EnglishWords):
            tokens[0] = self._words.table.get_gerund(self._verb_rows[index])
        elif self._has_sentence_capital[index] and tokens[0][1:].islower():
            tokens[0] = tokens[0].lower()
        return " ".join(tokens)

    def iter_phrases(self, indexes: Ints) -> Iterator[str]:
        """Yield the text of each candidate. A negative index is padding."""
        return (self.format_phrase(index) for index in indexes.data if index >= 0)


def _find_sentence_capitals(words: DescribedWords, firsts: Ints, stops: Ints) -> Bools:
    """Return whether each phrase has a capital only because it starts a sentence."""
    is_incidental = words.starts_unit[firsts] & words.is_capitalized[firsts]
    is_incidental &= words.block.language != "de"
    is_incidental &= ~(words.is_name.take(firsts + 1, mode="clip") & (stops - firsts > 1))
    if isinstance(words, EnglishWords):
        is_incidental &= ~words.has_class(WordClass.PROPER)[firsts]
    indexes, names = firsts[is_incidental], words.is_name.nonzero()[0]
    keys, name_keys = ((words.windows[i] << 32) | words.hashes[i] for i in (indexes, names))
    name_keys = np.sort(np.append(name_keys, -1))
    is_incidental[is_incidental] = name_keys.take(name_keys.searchsorted(keys), mode="clip") != keys
    result: Bools = is_incidental
    return result
