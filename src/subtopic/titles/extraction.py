"""The extractive titler: from blocks of text to ranked titles and keywords for each segment."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from subtopic._utils.arrays import Bools, Floats32
from subtopic.models.embeddings import load_embeddings
from subtopic.models.loader import Arrays
from subtopic.text.language import ENGLISH
from subtopic.text.words import UNSPACED_PATTERN
from subtopic.titles.block_words import EnglishWords, NonEnglishWords
from subtopic.titles.candidates import Candidates, compute_word_statistics, select_candidates
from subtopic.titles.conventional import predict_conventional_titles
from subtopic.titles.keywords import select_keywords
from subtopic.titles.labels import LabelRequest
from subtopic.titles.openings import follows_announcement
from subtopic.titles.phrase_formatting import PhraseFormatter
from subtopic.titles.phrases import PhraseKind, find_phrases
from subtopic.titles.ranker import (
    RANKER_MODEL,
    RankerInput,
    build_ranker_input,
    compute_logits,
)
from subtopic.titles.text_blocks import TextBlock, iter_blocks
from subtopic.titles.word_table import load_word_table

# Readability, in the units of the logit. A lone word is penalized, more if it is common,
# and more if its first use has a modifier ("rota" in "on-call rota").
_SINGLE_WORD_PENALTY, _COMMON_WORD_PENALTY, _BARE_HEAD_PENALTY = 0.3, 0.8, 0.7
# These decay with the distance from the start of the segment.
_QUESTION_BONUS, _ANNOUNCEMENT_BONUS, _BONUS_DECAY_WORDS = 2.0, 2.0, 40
# Two words make the best keyword. Each word more or fewer costs this much.
_KEYWORD_LENGTH_PENALTY = 0.8
_KEYWORD_SALIENCE_WEIGHT = 2
# Outside English, this scales the salience of a single word as a title.
_SINGLE_WORD_WEIGHT = 0.6
# In a script without spaces, a shorter phrase is probably one word.
_MIN_UNSPACED_TITLE_LENGTH = 4


class LabelSuggestion(NamedTuple):
    """A segment's possible titles, best first and formatted on demand, and its keywords."""

    titles: Iterable[str]
    keywords: tuple[str, ...]


def iter_suggestions(requests: Iterable[LabelRequest]) -> Iterator[LabelSuggestion]:
    """Yield a suggestion for each segment of each request."""
    for block in iter_blocks(requests):
        yield from _suggest_for_block(block)


def _suggest_for_block(block: TextBlock) -> list[LabelSuggestion]:
    is_english = block.language == ENGLISH
    words = EnglishWords(block, load_word_table()) if is_english else NonEnglishWords(block)
    phrases, statistics = find_phrases(words), compute_word_statistics(words)
    candidates = select_candidates(words, phrases, statistics)
    if not len(candidates.runs):
        return [LabelSuggestion((), ())] * len(block.first_units)
    if isinstance(words, EnglishWords):
        inputs = build_ranker_input(
            words, phrases.continues, statistics, candidates, load_embeddings()
        )
        scores = _score_candidates(words, phrases.continues, candidates, inputs)
        conventional_titles = predict_conventional_titles(words)
    else:
        is_single = candidates.stops - candidates.firsts == 1
        weights = np.where(is_single, np.float32(_SINGLE_WORD_WEIGHT), np.float32(1))
        scores = weights * candidates.salience, candidates.salience
        conventional_titles = [""] * len(block.first_units)

    title_scores, keyword_scores = (
        np.where(candidates.is_valid, column[candidates.table], -np.inf) for column in scores
    )
    order = (-title_scores).argsort(axis=1, kind="stable")
    rankings = np.take_along_axis(np.where(candidates.is_valid, candidates.table, -1), order, 1)
    keyword_rows = select_keywords(words, candidates, keyword_scores).tolist()
    formatter = PhraseFormatter(words, candidates)
    suggestions = []
    for ranking, row, conventional in zip(rankings, keyword_rows, conventional_titles, strict=True):
        keywords = tuple([formatter.format_phrase(index) for index in row if index >= 0])
        titles = formatter.iter_phrases(ranking)
        if conventional:
            titles = _iter_conventional_titles(conventional, titles)
        elif not is_english:
            titles = _iter_keyword_titles(keywords, titles)
        suggestions.append(LabelSuggestion(titles, keywords))
    return suggestions


def _score_candidates(
    words: EnglishWords, continues: Bools, candidates: Candidates, inputs: RankerInput
) -> tuple[Floats32, Floats32]:
    """Return each candidate's score as a title and as a keyword."""
    logits = compute_logits(_load_ranker_weights(), inputs)
    lengths = candidates.stops - candidates.firsts
    penalties = _COMMON_WORD_PENALTY * (1 - words.inverse_frequencies[candidates.firsts])
    penalties += _SINGLE_WORD_PENALTY + _BARE_HEAD_PENALTY * continues[candidates.firsts]
    title_scores = logits - penalties * (lengths == 1)
    is_announced = follows_announcement(words, candidates.firsts) & (lengths > 1)
    is_announced &= ~continues[candidates.stops]
    is_question = candidates.kinds == PhraseKind.QUESTION
    depths = candidates.firsts - words.segment_edges[candidates.segments]
    bonuses = _QUESTION_BONUS * is_question + _ANNOUNCEMENT_BONUS * is_announced
    title_scores += bonuses * np.exp(-depths / _BONUS_DECAY_WORDS)
    keyword_scores = logits + _KEYWORD_SALIENCE_WEIGHT * np.log(candidates.salience)
    keyword_scores -= _KEYWORD_LENGTH_PENALTY * np.abs(lengths - 2)
    keyword_scores[candidates.kinds >= PhraseKind.GERUND] = -np.inf
    return title_scores, keyword_scores


def _iter_conventional_titles(conventional: str, titles: Iterable[str]) -> Iterator[str]:
    """A repeated conventional title is told apart by its subject, as in "Sponsor: Acme Cloud"."""
    yield conventional
    yield from (f"{conventional}: {title}" for title in titles)


def _iter_keyword_titles(keywords: tuple[str, ...], titles: Iterable[str]) -> Iterator[str]:
    """Without a tagger, a single word may be a verb, so it is listed with the next keyword."""
    for title in titles:
        is_unspaced = UNSPACED_PATTERN.match(title)
        if len(title) < _MIN_UNSPACED_TITLE_LENGTH if is_unspaced else " " not in title:
            separator = "、" if is_unspaced else ", "
            yield from (
                title + separator + other
                for other in keywords
                if other not in title and title not in other
            )
        yield title


@cache
def _load_ranker_weights() -> Arrays:
    return RANKER_MODEL.load()
