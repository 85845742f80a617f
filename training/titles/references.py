"""Reference titles, cleaned of numbering, markup and variant spellings."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from subtopic.corpus import LabelledDocument
from subtopic.text.words import WORD_PATTERN, split_words
from subtopic.titles.labels import LabelRequest

# Each corpus's share of the examples.
MIXTURE = {
    "bitcoin-talks": 24,
    "otel-meetings": 13,
    "wiki-schools": 11,
    "syntax-fm": 8,
    "openstax": 8,
    "bitcoin-optech": 5,
    "hansard-questions": 5,
    "devtools-fm": 5,
    "w3c-minutes": 5,
    "programming-historian-en": 3,
    "mixed-meetings": 3,
    "ethereum-acd": 2,
    "audrow-nash": 2,
    "changelog-news": 2,
    "qmsum-icsi": 1,
    "qmsum-ami": 1,
    "w3c-ccg": 1,
}
MAX_DOCUMENTS = 1200
_WRITTEN_CORPORA = ("wiki-schools", "openstax", "programming-historian-en")
_MAX_TITLE_WORDS = 11
_MARKUP = re.compile(r"^\W*\d+[.):] +|\s*[(\[].*?[)\]]|[`*“”\"]|[\s.:]+$")
# Issue numbers, links, timestamps and slide series say nothing that the text can teach.
_UNUSABLE = re.compile(r"#|http|\d[:.]\d\d$|[^\x20-\x7e]|[<>{}|~^\\]|\bcont(inued|'d)?$", re.I)
_CONVENTIONAL = {
    "Intro": r"(episode )?intro(duction)?|start|welcome|opening( and small talk)?",
    "Sponsor": r"ads?|sponsors?(ed)?\b.*|brought to you.*",
    "Q&A": r"q ?(&|and) ?a( session)?|(audience )?questions( and answers)?",
    "Wrap-up": r"outro|wrap.?up|wrapping up|closing( .*)?|conclusions?|(final|concluding) \w+",
}
# These shows leave their opening chapter untitled.
_UNTITLED_INTROS = ("syntax-fm", "devtools-fm", "bitcoin-optech", "w3c-ccg")


class TitledCorpus(NamedTuple):
    """A corpus's reference segments, with one cleaned title for each."""

    requests: list[LabelRequest]
    titles: list[str]
    share: float
    is_spoken: bool


def prepare_corpora(sources: Mapping[str, Sequence[LabelledDocument]]) -> list[TitledCorpus]:
    """Return the corpora of the `MIXTURE`."""
    corpora = []
    for name, share in MIXTURE.items():
        documents = sources[name][:MAX_DOCUMENTS]
        requests = [LabelRequest(d.document().with_language("en"), d.boundaries) for d in documents]
        titles = [title for document in documents for title in clean_titles(document, name)]
        corpora.append(TitledCorpus(requests, titles, share, name not in _WRITTEN_CORPORA))
    return corpora


def clean_titles(document: LabelledDocument, corpus_name: str) -> list[str]:
    """Return each segment's title in sentence case, or "" where it is unusable."""
    spellings = Counter(word for unit in document.units for word in split_words(unit)[1:])
    usual_spellings = {word.lower(): word for word, _ in reversed(spellings.most_common())}
    titles = [_clean_title(title, usual_spellings) for title in document.titles or ()]
    if corpus_name in _UNTITLED_INTROS and document.titles and not document.titles[0]:
        titles[0] = "Intro"
    return titles


def is_conventional(title: str) -> bool:
    """Return whether a cleaned title names a part of any recording rather than a subject."""
    return title in _CONVENTIONAL


def _clean_title(title: str, usual_spellings: dict[str, str]) -> str:
    title = _MARKUP.sub("", title.replace("’", "'").replace("–", "-").replace("—", "-")).strip()
    for name, pattern in _CONVENTIONAL.items():
        if re.fullmatch(pattern, title, re.I):
            return name
    if _UNUSABLE.search(title) or len(title.split()) > _MAX_TITLE_WORDS:
        return ""
    title = title.replace(" & ", " and ").replace(" + ", " and ").replace(" - ", ": ")
    is_title_case = not any(word.islower() and len(word) > 4 for word in title.split())

    def respell_word(word: str) -> str:
        fallback = word.lower() if is_title_case and word.istitle() else word
        return usual_spellings.get(word.lower(), fallback) if word[1:].islower() else word

    title = WORD_PATTERN.sub(lambda match: respell_word(match[0]), title)
    return title[:1].upper() + title[1:]
