"""TextTiling (Hearst 1993): cut at the valleys in the similarity of adjacent blocks."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from subtopic._utils.arrays import Floats, Ints
from subtopic.document import Document
from subtopic.exceptions import ParameterError
from subtopic.lexicon.nouns import find_nouns
from subtopic.lexicon.thesaurus import NO_CATEGORY, categorize_nouns
from subtopic.lexicon.wordnet import load_wordnet
from subtopic.methods.parameters import validate_integer
from subtopic.methods.valleys import find_valleys
from subtopic.text.language import ENGLISH, require_english
from subtopic.text.terms import Terms, find_terms

_DEFAULT_BLOCK_SIZE = 4
# With any other mean length, in sentences, the breaks mark lines or chapters, not paragraphs.
_PARAGRAPH_LENGTHS = range(2, 21)


class Curves(NamedTuple):
    """What the paper plots. Gap `i` lies between units `i` and `i + 1`.

    Attributes:
        block: The paper's k, in units.
        raw: The similarity of the two blocks at each gap.
        smoothed: The same after both smoothers.
        valleys: The gap at the bottom of each valley of `smoothed`.
        depths: How far each valley lies below the peak on its left, plus that on its right.
    """

    block: int
    raw: Floats
    smoothed: Floats
    valleys: Ints
    depths: Floats


class TileLabel(NamedTuple):
    """The thesaurus categories and the words of a tile, in descending order of weight."""

    categories: list[str]
    terms: list[str]


@dataclass(frozen=True)
class TextTiling:
    """Hearst's 1993 algorithm, for expository text.

    Attributes:
        block: The sentences in a block. By default the mean paragraph length, or else 4.
        block_words: Use blocks of this many words instead, without regard for sentences.
        thesaurus: Replace each noun with its WordNet category. English only.
        snap: Move each boundary to the nearest paragraph break, if there are paragraphs.
        depth_cutoff: Keep only the valleys that are deeper than the mean less half a standard
            deviation, as Hearst did in 1997.
    """

    block: int | None = None
    block_words: int | None = None
    thesaurus: bool = False
    snap: bool = True
    depth_cutoff: bool = False

    def __post_init__(self) -> None:
        for name, size in (("block", self.block), ("block_words", self.block_words)):
            if size is not None:
                validate_integer(name, size)
        if self.block is not None and self.block_words is not None:
            raise ParameterError(
                "block and block_words both set the size of a block; give only one"
            )

    def score(self, document: Document, count: int | None = None) -> Floats:
        """Return the depth of each valley. Other gaps have negative scores."""
        curves = self.curves(document)
        gaps, depths = curves.valleys, curves.depths
        if self.depth_cutoff and len(depths):
            depths = depths - np.nextafter(depths.mean() - depths.std() / 2, 0)
        # No depth is above 2. A count may ask for more cuts than there are valleys.
        scores: Floats = -5 - curves.raw
        raw_valleys, raw_depths = find_valleys(curves.raw)
        scores[raw_valleys] += raw_depths
        if self.snap and _estimate_paragraph_length(document):
            breaks = document.paragraphs[document.paragraphs > 0] - 1
            scores[breaks] = -2 - curves.smoothed[breaks]
            gaps = breaks[((breaks[1:] + breaks[:-1]) / 2).searchsorted(gaps)]
        np.maximum.at(scores, gaps, depths)
        return scores

    def curves(self, document: Document) -> Curves:
        """Return the similarity at each gap, before and after smoothing, and its valleys."""
        terms, length = find_terms(document), len(document.spans)
        ids = terms.ids
        if self.thesaurus:
            require_english(document.language, "thesaurus=True")
            categories = _categorize_terms(document, terms)
            ids = np.where(categories == NO_CATEGORY, ids, len(terms.stems) + categories)
        if self.block_words is None:
            k = self.block or _estimate_paragraph_length(document) or _DEFAULT_BLOCK_SIZE
            raw = _compute_block_similarity(ids, terms.units, length, k)[1:length]
        else:
            words = len(terms.words.ids)
            k = max(1, round(self.block_words * length / max(words, 1)))
            unit_starts = terms.words.units.searchsorted(np.arange(1, length))
            raw = _compute_block_similarity(ids, terms.positions, words, self.block_words)[
                unit_starts
            ]
        convolved = _smooth_triangular(raw, k)
        smoothed = _smooth_median(convolved)
        return Curves(k, raw, smoothed, *find_valleys(smoothed, convolved))

    def label(self, document: Document, boundaries: Sequence[int], top: int = 3) -> list[TileLabel]:
        """Label each tile with `top` categories and terms. Categories are for English only."""
        validate_integer("top", top)
        if list(boundaries) != sorted(set(boundaries).intersection(range(1, len(document.spans)))):
            raise ParameterError(
                f"boundaries must be ascending unit indexes above 0, not {boundaries!r}"
            )
        terms = find_terms(document)
        is_english = document.language == ENGLISH
        categories = (
            _categorize_terms(document, terms)
            if is_english
            else np.full_like(terms.ids, NO_CATEGORY)
        )
        edges = terms.units.searchsorted([0, *boundaries, len(document.spans)])
        tiles = np.arange(len(edges) - 1).repeat(np.diff(edges))
        weights = _compute_idf(terms.ids, tiles, len(edges) - 1)[terms.ids]
        forms = terms.words.ids[terms.positions]
        labels = []
        for tile in (np.arange(start, stop) for start, stop in pairwise(edges)):
            nouns = tile[categories[tile] != NO_CATEGORY]
            best_nouns = nouns[_rank_by_weight(categories[nouns], weights[nouns])]
            names = (load_wordnet().category_names[number] for number in categories[best_nouns])
            best = tile[_rank_by_weight(terms.ids[tile], weights[tile])[:top]]
            words = [terms.words.forms[form] for form in forms[best]]
            labels.append(TileLabel(list(dict.fromkeys(names))[:top], words))
        return labels


def _categorize_terms(document: Document, terms: Terms) -> Ints:
    return categorize_nouns(terms, find_nouns(document, terms.words).is_noun)


def _estimate_paragraph_length(document: Document) -> int | None:
    if not document.paragraphs.any():
        return None
    mean = round(len(document.spans) / (np.count_nonzero(document.paragraphs) + 1))
    return mean if mean in _PARAGRAPH_LENGTHS else None


def _compute_idf(ids: Ints, blocks: Ints, block_count: int) -> Floats:
    """Return the inverse document frequency of each term, with blocks as documents."""
    pairs = np.sort(ids * block_count + blocks)
    block_frequencies = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] // block_count)
    return np.log(1 + block_count / np.maximum(block_frequencies, 1))


def _compute_block_similarity(ids: Ints, positions: Ints, length: int, k: int) -> Floats:
    """Return, at each position up to `length`, the cosine of the previous and the next `k`.

    As the gap moves on, a word enters the right block, passes to the left, and leaves. Only these
    three events change the sums of the cosine, so the time does not depend on `k`.
    """
    k = min(k, length) or 1
    gaps = np.concatenate([np.maximum(positions + 1 - k, 0), positions + 1, positions + 1 + k])
    terms = np.tile(ids, 3)
    order = (terms * (length + k + 1) + gaps).argsort()
    gaps, events = gaps[order], order // max(len(ids), 1)
    left, right = np.array([0, 1, -1])[events].cumsum(), np.array([1, -1, 0])[events].cumsum()
    # Integers sum exactly, so blocks with nothing in common get exactly 0.
    squared_idf = np.ceil(1024 * _compute_idf(ids, positions // k, -(-length // k) or 1) ** 2)[
        terms[order]
    ]

    def accumulate_products(products: Ints) -> Floats:
        changes = np.diff(squared_idf * products, prepend=0)
        return np.bincount(gaps, changes, length + 1)[: length + 1].cumsum()

    return accumulate_products(left * right) / np.maximum(
        np.sqrt(accumulate_products(left**2) * accumulate_products(right**2)), 1
    )


def _smooth_triangular(values: Floats, k: int) -> Floats:
    """Smooth with h(i) = (k - |i|) / k², rescaled where it overhangs an end."""
    if not len(values):
        return values
    k = min(k, len(values))
    kernel = k - np.abs(np.arange(1 - k, k))
    sums, weights = (np.convolve(series, kernel) for series in (values, np.ones_like(values)))
    # Without rounding, floating-point error would create valleys in a plateau.
    means: Floats = np.round(sums / weights, 12)
    return means[k - 1 : k - 1 + len(values)]


def _smooth_median(values: Floats) -> Floats:
    before, after, smoothed = values[:-2], values[2:], values.copy()
    smoothed[1:-1] = values[1:-1].clip(np.minimum(before, after), np.maximum(before, after))
    return smoothed


def _rank_by_weight(ids: Ints, weights: Floats) -> Ints:
    """Return the index of the first occurrence of each id, by descending total weight."""
    _, firsts, inverse = np.unique(ids, return_index=True, return_inverse=True)
    return firsts[(-np.bincount(inverse, weights)).argsort(kind="stable")]
