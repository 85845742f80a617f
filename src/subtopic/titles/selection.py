"""Choose one title for each segment, so that no two are alike."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, pairwise

from subtopic.document import Document
from subtopic.text.punctuation import CLAUSE_SEPARATORS, SENTENCE_END_PATTERN
from subtopic.text.words import normalize_text, split_words
from subtopic.titles.headings import find_heading_title
from subtopic.titles.labels import LabelRequest

_FALLBACK_WORDS, _FALLBACK_LENGTH = 6, 40
_IGNORED_WORDS = frozenset(["the", "a", "an", "of", "and", "for"])


def select_titles(request: LabelRequest, options: Sequence[Iterable[str]]) -> list[str]:
    """Return each segment's fixed title, or else the first of its `options` that is unused."""
    titles = find_fixed_titles(request)
    used = {_get_title_key(title) for title in (*titles, *request.parent_titles) if title}
    names = set(map(normalize_text, request.list_speaker_names()))
    for index, units in enumerate(pairwise(request.edges)):
        if titles[index]:
            continue
        fallbacks = _generate_fallback_titles(request.document, range(*units), names, index + 1)
        for title in chain(options[index], fallbacks):
            if (key := _get_title_key(title)) not in used:
                used.add(key)
                titles[index] = _capitalize_title(title)
                break
    return titles


def find_fixed_titles(request: LabelRequest) -> list[str]:
    """Return each segment's heading, or its parent's title if it is all of its parent, or ""."""
    document, edges = request.document, request.edges
    if not document.headings and not request.parent_titles:
        return [""] * (len(edges) - 1)
    parent_edges = [0, *request.parent_boundaries, edges[-1]]
    titles = []
    for first, stop in pairwise(edges):
        parent = bisect_right(request.parent_boundaries, first)
        parent_title = request.parent_titles[parent] if request.parent_titles else ""
        if parent_title and parent_edges[parent : parent + 2] == [first, stop]:
            titles.append(parent_title)
        else:
            titles.append(find_heading_title(document, range(first, stop), parent_title))
    return titles


def _generate_fallback_titles(
    document: Document, units: range, names: set[str], number: int
) -> Iterator[str]:
    """Yield the opening words that are not `names`, then those with `number` or a later one."""
    text = document.text[document.spans[units[0], 0] : document.spans[units[-1], 1]]
    words = text.lstrip()[:_FALLBACK_LENGTH].split()[:_FALLBACK_WORDS]
    opening = " ".join(w for w in words if names.isdisjoint(split_words(normalize_text(w))))
    opening = SENTENCE_END_PATTERN.split(opening)[0].rstrip(f" {CLAUSE_SEPARATORS}")
    if opening:
        yield opening
    for suffix in count(number):
        yield f"{opening} ({suffix})".lstrip()


def _capitalize_title(title: str) -> str:
    """Capitalize the first word, unless it is a name such as "iPhone"."""
    return (
        title[:1].title() + title[1:]
        if title.replace("-", " ").partition(" ")[0].islower()
        else title
    )


def _get_title_key(title: str) -> frozenset[str]:
    """Titles with the same words in another order, case or number have the same key."""
    words = set(split_words(title.casefold())) - _IGNORED_WORDS
    return frozenset([word.removesuffix("s") for word in words])
