"""The training mixture: whole documents, and recombinations that resemble other genres."""

from collections.abc import Callable
from random import Random

from training.boundaries.augmentation import merge_rows, split_sentences
from training.boundaries.corpora import Rows, split_segments

type Sampler = Callable[[list[Rows], Random], Rows]
# For each corpus, the share of the units that each sampler draws from it.
type Mixture = dict[str, dict[Sampler, float]]


def sample_whole(corpus: list[Rows], rng: Random) -> Rows:
    """Sample a document as it is."""
    return rng.choice(corpus)


def sample_coarse(corpus: list[Rows], rng: Random) -> Rows:
    """Sample a document whose segments are long for its corpus."""
    return max(rng.choices(corpus, k=6), key=lambda rows: len(rows) / len(split_segments(rows)))


def sample_merged(corpus: list[Rows], rng: Random) -> Rows:
    """Sample a document without some boundaries, as a writer of fewer headings would leave it."""
    keep_rate, rows = rng.uniform(0.3, 0.7), rng.choice(corpus)
    return [
        row._replace(starts_segment=row.starts_segment and rng.random() < keep_rate) for row in rows
    ]


def sample_interview(corpus: list[Rows], rng: Random) -> Rows:
    """Divide a talk between a guest and a host, who asks the questions and opens the topics."""
    interruption_rate, is_host, rows = rng.uniform(0.02, 0.12), True, []
    for row in split_sentences(rng.choice(corpus)):
        if row.starts_segment:
            is_host = rng.random() < 0.9
        elif is_host:
            is_host = not rows[-1].text.endswith("?") and rng.random() < 0.55
        else:
            is_host = rng.random() < (0.5 if row.text.endswith("?") else interruption_rate)
        rows.append(row._replace(speaker="host" if is_host else "guest"))
    return rows


def sample_speeches(corpus: list[Rows], rng: Random) -> Rows:
    """Sample a document in which a unit is either a whole speech or a brief remark."""
    mean_length, rows = rng.uniform(3, 15), []
    for segment in split_segments(rng.choice(corpus)):
        while segment:
            length = 1 + int(rng.expovariate(1 / mean_length) * rng.choice([0.1, 1.9]))
            rows.append(merge_rows(segment[:length]))
            segment = segment[length:]
    return rows


def sample_excerpt(corpus: list[Rows], rng: Random) -> Rows:
    """Sample one to three consecutive segments, so that a short text on one subject stays whole."""
    segments = split_segments(rng.choice(corpus))
    start = rng.randrange(len(segments))
    return [
        row for segment in segments[start : start + rng.choice([1, 1, 2, 3])] for row in segment
    ]


def sample_joined(corpus: list[Rows], rng: Random) -> Rows:
    """Concatenate documents, so that a long text is cut as finely as its parts."""
    count = rng.choice([2, 3, 4, 6, 12, 24])
    return [row._replace(time=None) for rows in rng.choices(corpus, k=count) for row in rows]


def sample_stitched(corpus: list[Rows], rng: Random) -> Rows:
    """Concatenate pieces of unrelated segments: a change of subject with no cue to announce it."""
    max_length, keeps_openings = rng.choice([6, 10, 14, 30]), rng.random() < 0.5
    rows: Rows = []
    for document in rng.choices(corpus, k=rng.randint(2, 14)):
        segment = rng.choice(split_segments(document))
        length = rng.randint(max(2, max_length // 4), max_length)
        start = 0 if keeps_openings else rng.randint(0, max(0, len(segment) - length))
        rows.append(segment[start]._replace(starts_segment=True, starts_paragraph=True, time=None))
        rows.extend(segment[start + 1 : start + length])
    return rows


ENGLISH_MIXTURE: Mixture = {
    "wiki-schools": {
        sample_whole: 9,
        sample_coarse: 4,
        sample_stitched: 3,
        sample_joined: 1.5,
        sample_excerpt: 0.7,
        sample_merged: 1,
    },
    "openstax": {sample_whole: 3, sample_coarse: 1, sample_stitched: 1, sample_excerpt: 0.3},
    "programming-historian-en": {sample_whole: 1.5, sample_stitched: 0.2},
    "wikivoyage": {sample_whole: 0.5},
    "bitcoin-talks": {
        sample_whole: 7,
        sample_coarse: 2,
        sample_interview: 2.5,
        sample_stitched: 1,
        sample_excerpt: 0.5,
        sample_speeches: 0.1,
    },
    "syntax-fm": {sample_whole: 6, sample_joined: 1},
    "devtools-fm": {sample_whole: 3.5, sample_joined: 0.8, sample_speeches: 0.1},
    "audrow-nash": {sample_whole: 0.9},
    "bitcoin-optech": {sample_whole: 2.5},
    "changelog-news": {sample_whole: 0.4},
    "hansard-questions": {sample_whole: 1.5, sample_stitched: 0.5},
    "ami": {sample_whole: 6.5},
    "qmsum-ami": {sample_whole: 1},
    "qmsum-icsi": {sample_whole: 3.5, sample_speeches: 0.1},
    "w3c-minutes": {sample_whole: 4, sample_stitched: 0.4, sample_excerpt: 0.3},
    "ethereum-acd": {sample_whole: 1.2},
    "w3c-ccg": {sample_whole: 0.2},
    "sgd": {sample_whole: 0.6, sample_stitched: 1.4},
    "otel-meetings": {sample_whole: 5.5, sample_excerpt: 1},
    "mixed-meetings": {sample_whole: 2, sample_excerpt: 0.4},
    "added-meetings": {sample_whole: 14, sample_excerpt: 2.5, sample_joined: 1},
    "written-meetings": {sample_whole: 0.4, sample_excerpt: 0.1, sample_joined: 0.1},
}
MULTILINGUAL_MIXTURE: Mixture = {
    name: {sample_whole: share, sample_stitched: share / 12, sample_excerpt: share / 30}
    for name, share in {
        "wiki-de": 6,
        "klexikon-de": 1.5,
        "wiki-kyoto-ja": 2.5,
        "wiki-ko": 2.5,
        "wiki-id": 1.5,
        "bitcoin-talks-es": 2,
        "open-source-guides": 2,
        "kubernetes-docs": 1.5,
        **dict.fromkeys(["wiki-bn", "wiki-el", "wiki-hy", "wiki-ja", "wiki-mr", "wiki-vi"], 0.7),
        **{f"programming-historian-{code}": 1 for code in ("es", "fr", "pt")},
        **dict.fromkeys(["openstax-es", "openstax-pl"], 0.6),
    }.items()
}
# `fast` is too small to memorize a corpus, and has no use for item labels.
_FAST_SCALES = {
    **{"openstax": 2.5, "sgd": 1.8, "ami": 1.7, "qmsum-icsi": 1.6, "w3c-minutes": 1.7},
    **{"bitcoin-talks": 1.3, "otel-meetings": 0.6, "mixed-meetings": 0.6, "added-meetings": 0.5},
}
FAST_MIXTURE: Mixture = {
    name: {sampler: share * _FAST_SCALES.get(name, 1) for sampler, share in shares.items()}
    for name, shares in ENGLISH_MIXTURE.items()
}
# The head has the most to learn from the meetings whose items are labelled.
HEAD_MIXTURE: Mixture = ENGLISH_MIXTURE | {
    "added-meetings": {sample_whole: 70, sample_excerpt: 2.5, sample_joined: 1},
    "written-meetings": {sample_whole: 2, sample_excerpt: 0.5, sample_joined: 0.5},
}
