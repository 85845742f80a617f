"""Choose each segment's keywords from its candidates."""

import numpy as np

from subtopic._utils.arrays import Floats32, Ints
from subtopic.titles.block_words import DescribedWords
from subtopic.titles.candidates import Candidates

_KEYWORD_COUNT = 5


def select_keywords(words: DescribedWords, candidates: Candidates, scores: Floats32) -> Ints:
    """Return each segment's best candidates by non-maximum suppression, padded with -1.

    A keyword suppresses a candidate that contains it, is contained in it, or shares two stems.

    Args:
        words: The words of the block.
        candidates: Its candidates.
        scores: A score for each cell of `candidates.table`, or `-inf` to exclude it.
    """
    # A phrase's stems are bits of a 64-bit set. A rare collision only drops a lower-ranked one.
    bits = words.is_content.astype(np.uint64) << (words.stems >> 26)
    prefixes = np.bitwise_xor.accumulate(np.append(np.uint64(0), bits))
    stem_sets = (prefixes[candidates.stops] ^ prefixes[candidates.firsts])[candidates.table]
    sizes = np.bitwise_count(stem_sets).clip(max=2)
    scores, segments = scores.copy(), np.arange(len(scores))
    keywords = np.empty((len(scores), _KEYWORD_COUNT), np.int64)
    for rank in range(_KEYWORD_COUNT):
        best = segments, scores.argmax(axis=1)
        keywords[:, rank] = np.where(scores[best] > -np.inf, candidates.table[best], -1)
        overlaps = np.bitwise_count(stem_sets & stem_sets[best][:, None])
        scores[overlaps >= np.minimum(sizes, sizes[best][:, None])] = -np.inf
    return keywords
