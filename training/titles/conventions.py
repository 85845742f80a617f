"""Fit one logistic regression for each conventional title."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from subtopic.titles.block_words import EnglishWords
from subtopic.titles.conventional import (
    CONVENTIONAL_MODEL,
    CONVENTIONAL_TITLES,
    extract_segment_features,
    find_eligible_titles,
)
from subtopic.titles.labels import LabelRequest
from subtopic.titles.text_blocks import iter_blocks
from subtopic.titles.word_table import load_word_table
from training.titles.references import TitledCorpus

# Few creators mark their advertisements, so the units from such a phrase on are labelled by rule.
_ADVERTISEMENT = re.compile(
    r"sponsored by|brought to you by|(our|today's) sponsors?\b|sponsored news", re.I
)
_ADVERTISEMENT_UNITS = 9
# The L2 penalty, and the weight of a positive example, for each title.
_SETTINGS = {"Intro": (0.1, 1), "Wrap-up": (0.1, 1), "Sponsor": (0.03, 3), "Q&A": (0.1, 3)}


def write_conventions(corpora: Sequence[TitledCorpus], directory: Path) -> None:
    """Write `title_conventions.npz`, from the spoken corpora."""
    spoken = [corpus for corpus in corpora if corpus.is_spoken]
    requests = [request for corpus in spoken for request in corpus.requests]
    titles = [title for corpus in spoken for title in corpus.titles]
    for request, own_titles in [*_isolate_advertisements(requests)]:
        requests.append(request)
        titles += own_titles
    table, labels, features, eligibility = load_word_table(directory), np.array(titles), [], []
    for block in iter_blocks(requests):
        words = EnglishWords(block, table)
        features.append(sparse.csr_array(extract_segment_features(words)))
        eligibility.append(find_eligible_titles(words))
    matrix, models = sparse.vstack(features).tocsr(), []
    for title, is_eligible in zip(CONVENTIONAL_TITLES, np.concatenate(eligibility).T, strict=True):
        rows = (is_eligible & (labels != "")).nonzero()[0]
        penalty, weight = _SETTINGS[title]
        model = LogisticRegression(alpha=penalty, class_weight={True: weight}, max_iter=300)
        models.append(model.fit(matrix[rows], labels[rows] == title))
        print(f"{title}: {np.sum(labels[rows] == title)} of {len(rows)} examples")
    arrays = {
        "weights": np.column_stack([model.coef_[0] for model in models]).astype(np.float32),
        "bias": np.array([model.intercept_[0] for model in models], np.float32),
    }
    CONVENTIONAL_MODEL.save(arrays, directory)


def _isolate_advertisements(
    requests: Sequence[LabelRequest],
) -> Iterator[tuple[LabelRequest, list[str]]]:
    """Yield documents with each advertisement as a segment. Other segments are unlabelled."""
    for request in requests:
        document, starts = request.document, []
        offsets = [match.start() for match in _ADVERTISEMENT.finditer(document.text)]
        for unit in (document.spans[:, 0].searchsorted(offsets, side="right") - 1).tolist():
            if not starts or unit >= starts[-1] + _ADVERTISEMENT_UNITS:
                starts.append(unit)
        if starts:
            inner = {start + step for start in starts for step in range(_ADVERTISEMENT_UNITS)}
            stops = [start + _ADVERTISEMENT_UNITS for start in starts]
            edges = {0, *starts, *stops, *(set(request.boundaries) - inner)}
            firsts = sorted(edge for edge in edges if edge < len(document.spans))
            yield LabelRequest(document, firsts[1:]), ["Sponsor" * (f in starts) for f in firsts]
