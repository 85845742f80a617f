"""Keep words that were deleted from the text out of keywords and generated titles and summaries."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace

from subtopic.readers.chapters.tree import Chapter
from subtopic.text.words import normalize_text, split_words


def count_words(text: str) -> Counter[str]:
    """Count words regardless of case, and of an English plural or possessive ending."""
    words = split_words(normalize_text(text))
    return Counter(word.removesuffix("'s").removesuffix("s") or word for word in words)


def redact_labels(
    chapter: Chapter, deleted_words: Collection[str], generated_labels: Collection[str]
) -> Chapter:
    """Return `chapter` without the labels that quote a deleted word. Such a title becomes empty.

    A word that still occurs in the chapter's own text does not count as deleted.
    """
    remaining_words = count_words(chapter.text)

    def has_deleted_word(label: str) -> bool:
        return any(w in deleted_words and w not in remaining_words for w in count_words(label))

    def redact_label(label: str) -> str:
        return "" if label in generated_labels and has_deleted_word(label) else label

    return replace(
        chapter,
        title=redact_label(chapter.title),
        summary=redact_label(chapter.summary or "") or None,
        keywords=[keyword for keyword in chapter.keywords if not has_deleted_word(keyword)],
        children=[redact_labels(c, deleted_words, generated_labels) for c in chapter.children],
    )


def is_extracted_title(title: str, normalized_text: str) -> bool:
    """Return whether `title` is made of phrases of the text, as those of release 0.1.0 are."""
    phrases = normalize_text(title).split(" and ")
    return all(phrase in normalized_text for phrase in phrases)
