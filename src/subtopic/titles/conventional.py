"""Recognize the parts of a recording that have a conventional title, such as "Intro"."""

from functools import cache
from itertools import compress

import numpy as np

from subtopic._utils.arrays import Bools, Floats32, normalize_rows
from subtopic.models.loader import Arrays, ModelSpec
from subtopic.titles.block_words import EnglishWords
from subtopic.titles.word_table import FIRST_WORD_ROW

CONVENTIONAL_MODEL = ModelSpec("title_conventions", version=1, requires=("title_words",))
# In order of precedence: an intro often names a sponsor.
CONVENTIONAL_TITLES = ("Intro", "Wrap-up", "Sponsor", "Q&A")
_FEATURE_WORD_COUNT = 6000
_MIN_SEGMENT_COUNT = 3
# About five minutes of speech. A longer segment has a subject, unless it is a Q&A.
_MAX_WORDS = 800
_PROBABILITY_THRESHOLD = 0.6


def predict_conventional_titles(words: EnglishWords) -> list[str]:
    """Return each segment's conventional title, or "". Only transcripts have them."""
    block = words.block
    documents = (window.document for window in block.windows)
    is_transcript = np.array([d.speakers is not None or d.times is not None for d in documents])
    if not is_transcript.any():
        return [""] * len(block.first_units)
    weights = _load_weights()
    logits = extract_segment_features(words) @ weights["weights"] + weights["bias"]
    is_predicted = logits > np.log(_PROBABILITY_THRESHOLD / (1 - _PROBABILITY_THRESHOLD))
    is_predicted &= find_eligible_titles(words) & is_transcript[block.segment_windows, None]
    return [next(compress(CONVENTIONAL_TITLES, row), "") for row in is_predicted.tolist()]


def find_eligible_titles(words: EnglishWords) -> Bools:
    """Return whether each segment's position allows each of the `CONVENTIONAL_TITLES`."""
    indexes, counts = words.block.segment_indexes, words.block.segment_counts
    is_short = words.segment_lengths <= _MAX_WORDS
    is_eligible = [
        is_short & (indexes == 0),
        is_short & (indexes == counts - 1),
        is_short,
        indexes > 0,
    ]
    return np.array([is_allowed & (counts >= _MIN_SEGMENT_COUNT) for is_allowed in is_eligible]).T


def extract_segment_features(words: EnglishWords) -> Floats32:
    """Return each segment's bag of frequent words, its length and its position."""
    block, lengths = words.block, words.segment_lengths + 1
    columns = words.rows - FIRST_WORD_ROW
    is_counted = (columns >= 0) & (columns < _FEATURE_WORD_COUNT)
    bags = np.zeros((len(lengths), _FEATURE_WORD_COUNT), np.float32)
    bags[words.segments[is_counted], columns[is_counted]] = 1
    bags *= words.table.inverse_frequencies[FIRST_WORD_ROW:][:_FEATURE_WORD_COUNT]
    windows = block.segment_windows
    mean_lengths = (np.bincount(windows, lengths) / np.bincount(windows))[windows]
    positions = (block.segment_indexes + 1) / block.segment_counts
    layout = np.array([np.log(lengths) - 5, np.log(lengths / mean_lengths), positions], np.float32)
    return np.hstack([normalize_rows(bags), layout.T / 4])


@cache
def _load_weights() -> Arrays:
    return CONVENTIONAL_MODEL.load()
