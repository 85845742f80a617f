"""Build the word table: frequencies from the corpora, and a linear tagger from the full one."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch.nn.functional import cross_entropy, pad

from subtopic._utils.arrays import Bools, Ints
from subtopic.document import Document
from subtopic.lexicon.pos_tagger import tag_words
from subtopic.models.embeddings import StaticEmbeddings, load_embeddings
from subtopic.models.loader import Arrays, pack_strings
from subtopic.text.terms import are_content_words, stem_words
from subtopic.text.words import find_words
from subtopic.titles.block_words import EnglishWords
from subtopic.titles.english import WORD_LISTS, WordClass
from subtopic.titles.labels import LabelRequest
from subtopic.titles.span_hashing import hash_strings
from subtopic.titles.text_blocks import iter_blocks
from subtopic.titles.word_table import (
    FIRST_WORD_ROW,
    WORD_TABLE_MODEL,
    WordTable,
)

_WORD_COUNT = 40_000
_MIN_DOCUMENT_COUNT = 2
_MIN_PROPER_RATIO = 0.7
_TAGGED_DOCUMENT_STEP = 2
_STEP_COUNT, _BATCH_SIZE, _LEARNING_RATE, _WEIGHT_DECAY = 600, 16_384, 0.15, 0.002
# Logits are stored in 8 bits.
_WEIGHT_SCALE = 12


def write_word_table(requests: Sequence[LabelRequest], directory: Path) -> None:
    """Write `title_words.npz`."""
    documents = [request.document for request in requests]
    arrays = _describe_words(documents, load_embeddings(directory))
    arrays |= _fit_tagger(documents[::_TAGGED_DOCUMENT_STEP], arrays, directory)
    WORD_TABLE_MODEL.save(arrays, directory, compress=True)


def _describe_words(documents: Sequence[Document], embeddings: StaticEmbeddings) -> Arrays:
    document_counts, inner_counts, capital_counts = Counter(), Counter(), Counter()
    for document in documents:
        words = find_words(document)
        document_counts.update(set(words.forms))
        inner = np.diff(words.units, prepend=-1) == 0
        counts = np.bincount(words.ids, inner).tolist()
        starts = words.starts[np.unique(words.ids, return_index=True)[1]].tolist()
        for form, count, start in zip(words.forms, counts, starts, strict=True):
            inner_counts[form] += count
            capital_counts[form] += count * document.text[start].isupper()
    listed = " ".join(WORD_LISTS.values()).split()
    ranked = sorted(document_counts, key=lambda form: (-document_counts[form], form))
    frequent = [form for form in ranked if document_counts[form] >= _MIN_DOCUMENT_COUNT]
    forms = list(dict.fromkeys([*listed, *frequent]))[:_WORD_COUNT]

    is_content = are_content_words(forms)
    is_proper = [capital_counts[f] > _MIN_PROPER_RATIO * inner_counts[f] for f in forms]
    is_gerund = is_content & [form.endswith("ing") and len(form) > 5 for form in forms]
    classes = WordClass.CONTENT * is_content + WordClass.PROPER * np.array(is_proper)
    counts = np.array([document_counts[form] + 1 for form in forms])
    stems = stem_words(forms, "en")
    columns = {
        "hashes": (hash_strings(forms), 0),
        "stems": (hash_strings(stems), 0),
        "tokens": (_find_tokens(forms, stems, embeddings).astype(np.uint16), 0),
        "classes": ((classes + WordClass.GERUND * is_gerund).astype(np.uint8), WordClass.CONTENT),
        "inverse_frequencies": ((1 - np.log(counts) / np.log(2 * len(documents))).astype("f2"), 1),
    }
    return _find_gerunds(forms, is_content) | {
        name: np.pad(values, (FIRST_WORD_ROW, 0), constant_values=default)
        for name, (values, default) in columns.items()
    }


def _find_gerunds(forms: list[str], is_content: Bools) -> Arrays:
    """Pair each base form with a known gerund that has its stem: hire, hiring; plan, planning."""
    stems, gerunds = dict(zip(forms, stem_words(forms, "en"), strict=True)), {}
    for index in is_content.nonzero()[0].tolist():
        form = forms[index]
        for gerund in (f"{form}ing", f"{form}{form[-1]}ing", f"{form.removesuffix('e')}ing"):
            if stems.get(gerund) == stems[form]:
                gerunds.setdefault(FIRST_WORD_ROW + index, gerund)
    return {"verb_rows": np.array([*gerunds], np.uint16), "gerunds": pack_strings(gerunds.values())}


def _find_tokens(forms: list[str], stems: list[str], embeddings: StaticEmbeddings) -> Ints:
    """Return the token of each word, or else of a word with its stem, or else 0."""
    tokens = embeddings.tokenize(forms)
    ids = np.where(tokens.counts == 1, tokens.ids[tokens.starts], 0).tolist()
    by_stem = {stem: token for stem, token in zip(stems[::-1], ids[::-1], strict=True) if token}
    return np.array([token or by_stem.get(stem, 0) for token, stem in zip(ids, stems, strict=True)])


def _fit_tagger(documents: Sequence[Document], arrays: Arrays, directory: Path) -> Arrays:
    """Fit a multinomial logistic regression to the tags of `subtopic.lexicon.pos_tagger`."""
    row_count = len(arrays["hashes"])
    weights, capital_weights = torch.zeros(3, row_count, 2), torch.zeros(3, 2)
    table = WordTable(
        arrays | {"tag_weights": weights.numpy(), "capital_weights": capital_weights.numpy()}
    )
    columns = []
    for block in iter_blocks(LabelRequest(document, []) for document in documents):
        words = EnglishWords(block, table)
        whole = Document(block.text, block.spans, np.zeros(0, np.int64))
        tags = tag_words(block.text, find_words(whole), directory)
        columns.append(np.column_stack([*words.contexts, words.capitals, tags]))
    examples = torch.from_numpy(np.concatenate(columns))

    parameters = [weights.requires_grad_(), capital_weights.requires_grad_()]
    optimizer = torch.optim.AdamW(parameters, eps=1e-5, weight_decay=_WEIGHT_DECAY)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, _STEP_COUNT)
    for _ in range(_STEP_COUNT):
        *contexts, capitals, tags = examples[torch.randint(len(examples), (_BATCH_SIZE,))].T
        logits = capital_weights.index_select(0, capitals)
        for matrix, rows in zip(weights, contexts, strict=True):
            logits = logits + matrix.index_select(0, rows)
        optimizer.zero_grad()
        cross_entropy(pad(logits, (1, 0)), tags).backward()
        optimizer.step()
        schedule.step()
    print(f"Tagger agreement: {(pad(logits, (1, 0)).argmax(1) == tags).float().mean():.3f}")
    return {
        "tag_weights": (weights.detach() * _WEIGHT_SCALE).round().clip(-127, 127).char().numpy(),
        "capital_weights": capital_weights.detach().numpy() * _WEIGHT_SCALE,
    }
