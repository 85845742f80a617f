"""The score of a cut at each gap, from the layout of the text.

The scale is that of `coherence.py`, on which a full chunk of unrelated sentences scores 1.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from subtopic._utils.arrays import Floats
from subtopic.document import Document
from subtopic.text.punctuation import CLAUSE_SEPARATORS, CLOSING_MARKS, SENTENCE_TERMINATORS

# Each gap gets one of these base scores.
_LINE_END_SCORE = -0.2
_SENTENCE_END_SCORE = -0.3
_CLAUSE_END_SCORE = -0.6
_WORD_END_SCORE = -1.8
_INSIDE_WORD_SCORE = -9.0
# These adjust the base score.
_PARAGRAPH_BONUS = 0.02
_LEAD_IN_BONUS = 0.3
_TOPIC_BONUS = 0.3
_HEADING_BONUS = 1.0
_AFTER_HEADING_PENALTY = 12.0
_AFTER_TABLE_HEADER_PENALTY = 6.0

_MAX_LEAD_IN_LENGTH = 100
_SENTENCE_FINAL_CHARACTERS = frozenset(SENTENCE_TERMINATORS + CLOSING_MARKS)


def score_cuts(document: Document, topic_boundaries: Sequence[int]) -> Floats:
    """Return the score of each gap. The units in `topic_boundaries` start a new topic."""
    # `scores[i]` is for the gap before unit `i`, so both ends of the text have an entry.
    scores = np.array([0.0, *_score_punctuation(document), 0.0])
    scores[document.paragraphs] += _PARAGRAPH_BONUS
    if topic_boundaries:
        scores[topic_boundaries] += _TOPIC_BONUS
    for unit, level, _ in document.headings:
        scores[unit] += _HEADING_BONUS * (1 + 1 / level) / 2
        scores[unit + 1] -= _AFTER_HEADING_PENALTY
    for table in document.tables:
        scores[table.units.start + 1 : table.body_start + 1] -= _AFTER_TABLE_HEADER_PENALTY
    return scores[1:-1]


def _score_punctuation(document: Document) -> list[float]:
    text = document.text
    scores: list[float] = []
    starts_line, follows_lead_in = True, False
    for (start, end), (next_start, _) in pairwise(document.spans.tolist()):
        last_character, ends_line = text[end - 1], text.find("\n", end, next_start) >= 0
        has_space = end < next_start
        ends_sentence = last_character in _SENTENCE_FINAL_CHARACTERS
        if ends_line:
            score = _LINE_END_SCORE
        elif ends_sentence and (has_space or not last_character.isascii()):
            score = _SENTENCE_END_SCORE
        elif last_character in CLAUSE_SEPARATORS and (has_space or not last_character.isascii()):
            score = _CLAUSE_END_SCORE
        else:
            score = _WORD_END_SCORE if has_space else _INSIDE_WORD_SCORE
        # A lead-in is a short line that is not a sentence, such as an unmarked title. It belongs
        # with the text after it.
        is_lead_in = (
            starts_line and ends_line and not ends_sentence and end - start <= _MAX_LEAD_IN_LENGTH
        )
        if is_lead_in and not follows_lead_in and scores:
            scores[-1] += _LEAD_IN_BONUS
        scores.append(score - _LEAD_IN_BONUS * is_lead_in)
        starts_line, follows_lead_in = ends_line, is_lead_in
    return scores
