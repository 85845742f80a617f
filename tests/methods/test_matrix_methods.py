"""Dotplotting, C99 and MMD against their formulas, in naive reference implementations."""

import math
import random
from itertools import combinations, pairwise

import numpy as np
import pytest

from subtopic import Document, segment
from subtopic.methods.c99 import C99
from subtopic.methods.dotplot import Dotplot
from subtopic.methods.mmd import MMD

TOPICS = [
    ["river", "flood", "valley", "rain", "bridge", "shore"],
    ["violin", "piano", "concert", "song", "chord", "choir"],
    ["disk", "server", "network", "file", "cache", "printer"],
    ["bread", "butter", "soup", "onion", "oven", "salad"],
]
WORDS = [word for topic in TOPICS for word in topic]
VARIANTS = [
    C99(),
    C99(vectors=True),
    Dotplot(),
    Dotplot(maximise=True),
    Dotplot(pooled=True),
    Dotplot(maximise=True, pooled=True),
    MMD(),
    MMD(within=False),
    MMD(search="dynamic"),
    MMD(search="dynamic", vectors=True, longest=1),
]


def build_document(sizes, noise=0, seed=0):
    """Return a document with segments of those sizes, and each unit's count of each word."""
    rng = random.Random(seed)
    units = [
        rng.choices(TOPICS[number % 4], k=rng.randint(3, 6)) + rng.choices(WORDS, k=noise)
        for number, size in enumerate(sizes)
        for _ in range(size)
    ]
    counts = np.array([[unit.count(word) for word in WORDS] for unit in units])
    return Document.from_units("The " + " and ".join(unit) for unit in units), counts


def assert_greedy(document, method, count, compute_criterion):
    """Each boundary, in the order of the scores, is the best one to add to those before it."""
    length = len(document.units)
    chosen = {0, length}
    for gap in np.argsort(-segment(document, method, count=count).scores)[: count - 1]:
        values = {
            index: compute_criterion(sorted({index, *chosen}))
            for index in set(range(length)) - chosen
        }
        assert values[gap + 1] == pytest.approx(max(values.values()), rel=1e-6)
        chosen.add(gap + 1)


@pytest.mark.parametrize("maximise", [False, True])
@pytest.mark.parametrize("pooled", [False, True])
def test_dotplot_follows_its_formula(maximise, pooled):
    document, counts = build_document([7, 5, 9, 6], noise=2)

    def compute_criterion(edges):
        inside = [(counts[a:b].sum(0),) * 2 for a, b in pairwise(edges)]
        outside = [(counts[a:b].sum(0), counts[b:].sum(0)) for a, b in pairwise(edges[:-1])]
        pairs = inside if maximise else outside
        dots, areas = np.array([(u @ v, u.sum() * v.sum()) for u, v in pairs]).T
        density = dots.sum() / areas.sum() if pooled else (dots / areas).sum()
        return density if maximise else -density

    assert_greedy(document, Dotplot(maximise, pooled), 6, compute_criterion)


@pytest.mark.parametrize("mask", [3, 11, 17])
def test_c99_follows_its_formula_across_blocks_of_rows(mask):
    document, counts = build_document([20, 25, 18, 12], noise=2)
    dots, reach = counts @ counts.T, mask // 2
    cosines = np.round(dots / np.sqrt(np.outer(dots.diagonal(), dots.diagonal())), 9)
    ranks = np.zeros(cosines.shape)
    for m, n in np.ndindex(ranks.shape):
        near = cosines[max(m - reach, 0) : m + reach + 1, max(n - reach, 0) : n + reach + 1]
        ranks[m, n] = (near < cosines[m, n]).sum() / (near.size - 1)

    def compute_density(edges):
        return sum(ranks[a:b, a:b].sum() for a, b in pairwise(edges)) / sum(np.diff(edges) ** 2)

    assert_greedy(document, C99(mask), 9, compute_density)


def build_mmd_matrix(counts, distance_weights=True):
    matrix = np.zeros((len(counts),) * 2)
    for m, n in combinations(range(len(counts)), 2):
        weight = 1 / math.sqrt(n - m - 1) if distance_weights and n - m > 2 else 1
        matrix[m, n] = matrix[n, m] = weight * (counts[m] @ counts[n] > 0)
    return matrix


def score_between(matrix, a, b, c):
    return matrix[a:b, b:c].sum() / math.sqrt((b - a) * (c - b))


@pytest.mark.parametrize("count", [5, 14])
@pytest.mark.parametrize("without", [None, "within", "length_penalty", "distance_weights"])
def test_mmd_follows_its_formula(without, count):
    document, counts = build_document([9, 5, 12, 6], noise=1)
    method = MMD(alpha=0.3, **{without: False} if without else {})
    matrix = build_mmd_matrix(counts, method.distance_weights)

    def compute_criterion(edges):
        within = sum(matrix[a:b, a:b].sum() / (b - a) for a, b in pairwise(edges))
        total = 0.7 * within * method.within - 0.3 * sum(
            score_between(matrix, *edges[i : i + 3]) for i in range(len(edges) - 2)
        )
        factor = np.prod(np.diff(edges) / len(counts)) ** min(0.1, 1 / count)
        return total * factor ** (method.length_penalty * np.sign(total))

    assert_greedy(document, method, count, compute_criterion)


@pytest.mark.parametrize("longest", [1.25, 4])
@pytest.mark.parametrize("seed", range(3))
def test_the_dynamic_search_finds_the_best_of_all_segmentations(seed, longest):
    document, counts = build_document([2, 8, 3, 3], noise=1, seed=seed)
    matrix = build_mmd_matrix(counts)
    gamma = 0.1 * 0.7 * sum(matrix[a : a + 4, a : a + 4].sum() / 4 for a in range(0, 16, 4))

    def compute_criterion(cuts):
        segments = list(pairwise([0, *cuts, 16]))
        if any(b - a > 4 * longest for a, b in segments):
            return -math.inf
        return sum(
            0.7 * matrix[a:b, a:b].sum() / (b - a) + gamma * math.log(b - a) for a, b in segments
        ) - 0.3 * sum(
            score_between(matrix, max(index - 4, 0), index, min(index + 4, 16)) for index in cuts
        )

    found = segment(document, MMD(0.3, search="dynamic", longest=longest), count=4).boundaries
    assert compute_criterion(found) == pytest.approx(
        max(map(compute_criterion, combinations(range(1, 16), 3)))
    )


@pytest.mark.parametrize("method", [MMD(), MMD(search="dynamic"), MMD(vectors=True)], ids=repr)
def test_mmd_finds_the_count_of_plain_topics(method):
    document, _ = build_document([8, 6, 9, 7])
    assert segment(document, method).boundaries == [8, 14, 23]
    assert len(segment(document, method, detail="fine")) == 8


def test_c99_finds_plain_topics_without_the_count():
    sizes = [6, 7, 6, 8, 6, 7, 6, 6]
    found = segment(build_document(sizes)[0], C99()).boundaries
    assert set(np.cumsum(sizes[:-1])) <= set(found)
    assert len(found) < 10


def test_dotplot_stops_when_the_outside_density_would_rise():
    assert segment(build_document([8, 6])[0], Dotplot()).boundaries == [8]


@pytest.mark.parametrize("method", [C99(vectors=True), MMD(vectors=True)], ids=repr)
def test_vectors_find_a_change_where_no_word_repeats(method):
    fruit = ["apples", "pears", "plums", "cherries", "peaches", "grapes", "lemons"]
    music = ["violins", "cellos", "flutes", "trumpets", "pianos"]
    assert segment(Document.from_units(fruit + music), method, count=2).boundaries == [7]


def test_mmd_is_symmetric_under_reversal():
    document, _ = build_document([9, 5, 12, 6], noise=1)
    backwards = Document.from_units(unit.text for unit in document.units[::-1])
    ahead, back = (segment(text, MMD(), count=6).boundaries for text in (document, backwards))
    assert ahead == [32 - index for index in reversed(back)]


@pytest.mark.parametrize("method", VARIANTS, ids=repr)
@pytest.mark.parametrize("units", [["a", ""], ["The same river."] * 9, ["", "of the", "..."] * 3])
def test_degenerate_texts_give_any_count(method, units):
    document = Document.from_units(units)
    for count in range(1, len(units) + 1):
        topics = segment(document, method, count=count)
        assert len(topics) == count == 1 + (topics.scores > 0).sum()


@pytest.mark.parametrize("method", VARIANTS, ids=repr)
@pytest.mark.parametrize("unit", ["The same river.", "of the"])
def test_constant_text_has_no_boundaries(method, unit):
    assert len(segment(Document.from_units([unit] * 30), method)) == 1


@pytest.mark.parametrize("method", [C99(), Dotplot(), MMD()], ids=repr)
def test_too_many_units_are_rejected_and_fast_is_suggested(method):
    with pytest.raises(ValueError, match=r"at most 10,000, but the text has 10,001; use .* fast"):
        segment(Document.from_units(["river"] * 10_001), method)


@pytest.mark.parametrize(
    ("method", "options", "message"),
    [
        (C99, {"mask": 4}, "mask must be an odd number"),
        (MMD, {"alpha": 1.5}, "alpha must be from 0 to 1"),
        (MMD, {"search": "dp"}, "'greedy' or 'dynamic'"),
        (MMD, {"longest": 0.5}, "longest must be 1 or more"),
    ],
)
def test_invalid_parameters_are_rejected(method, options, message):
    with pytest.raises(ValueError, match=message):
        method(**options)
