"""Plain text with chapters, such as a Project Gutenberg book."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from subtopic.document import Document
from subtopic.readers.documents.builder import DocumentBuilder
from subtopic.readers.source import Source
from subtopic.text.paragraphs import find_passages
from subtopic.text.spans import Span
from subtopic.text.words import split_words

_GUTENBERG_START = re.compile(r"\*\*\* ?START OF TH(?:E|IS) PROJECT GUTENBERG[^*]{0,300}\*\*\*")
_GUTENBERG_END = re.compile(
    r"\n(?:\*\*\* ?END OF TH(?:E|IS) |End of (?:the )?)(?:PROJECT GUTENBERG|Project Gutenberg)"
)
_PART_WORDS = "BOOK|PART|VOLUME|ACT|Book|Part|Volume|Act"
_CHAPTER_WORDS = "CHAPTER|LETTER|STAVE|CANTO|SCENE|Chapter|Letter|Stave|Canto|Scene"
_NUMBER = (
    r"\d+|[IVXLC]+|(?i:(?:the )?(?:one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
    r"|first|second|third|last|[a-z]+(?:teen|ty|th))(?:-[a-z]+)?)"
)
_NUMBERED_HEADING = re.compile(
    rf"(?P<number>(?P<kind>{_PART_WORDS}|{_CHAPTER_WORDS}) (?:{_NUMBER})\b"
    r"|[IVXLC]+(?=\.?\s*$|\.\s))"
    r"(?:[.:—–-]+\s*|\s+(?:[—–-]+ )?(?![a-z\s])|$)"
)
_CHAPTER_LINE = re.compile(rf"\n\r?\n *(?:{_CHAPTER_WORDS}) (?:{_NUMBER})\b(?![ ,]+[a-z])")
_LONE_RETURN = re.compile(r"\r(?!\r?\n)")
_PARAGRAPH = re.compile(r"\S[^\r\n]*(?:\r?\n[ \t]*\S[^\r\n]*)*")
_MAX_TITLE_PAGE_LENGTH = 20_000
_MAX_HEADING_LENGTH = 150
# Project Gutenberg puts four blank lines before a chapter.
_CHAPTER_GAP_LINE_COUNT = 4


class _Chapter(NamedTuple):
    start: int
    end: int
    level: int
    title: str


def recognises(source: Source) -> bool:
    """Return whether `source` has Project Gutenberg's marker, or two chapter headings."""
    if _GUTENBERG_START.search(source.head):
        return True
    return len(_CHAPTER_LINE.findall("\n\n" + _normalize_line_ends(source))) > 1


def read(source: Source) -> Document:
    """Read the book, without Project Gutenberg's header and license."""
    text = _normalize_line_ends(source)
    header, *books = _GUTENBERG_START.split(text)
    if books:
        text = "\n\n".join(_GUTENBERG_END.split(book, maxsplit=1)[0].strip() for book in books)
        first = next(_find_chapters(text, include_unnumbered=False), None)
        if first and _is_redundant_title_page(text, first.start, header):
            text = text[first.start :]

    builder, previous_end = DocumentBuilder(text), 0
    for chapter in _find_chapters(text, include_unnumbered=bool(books)):
        _add_prose(builder, previous_end, chapter.start)
        builder.add_heading(*chapter)
        previous_end = chapter.end
    _add_prose(builder, previous_end, len(text))
    return builder.build_document()


def _is_redundant_title_page(text: str, end: int, header: str) -> bool:
    """Return whether `text[:end]` only repeats the metadata in `header` and the chapter titles."""
    if end > _MAX_TITLE_PAGE_LENGTH:
        return False
    headings = (
        text[chapter.start : chapter.end]
        for chapter in _find_chapters(text, include_unnumbered=False)
    )
    known_words = split_words(" ".join([header, "by table of contents", *headings]).lower())
    return set(split_words(text[:end].lower())) <= set(known_words)


def _normalize_line_ends(source: Source) -> str:
    """Replace lone carriage returns with line feeds, which preserves offsets."""
    return _LONE_RETURN.sub("\n", source.text)


def _add_prose(builder: DocumentBuilder, start: int, end: int) -> None:
    passages, paragraphs = find_passages(builder.text[start:end])
    paragraph_starts = set(paragraphs)
    for index, (first, last) in enumerate(passages):
        builder.add_prose(start + first, start + last, index in paragraph_starts)


def _find_chapters(text: str, include_unnumbered: bool) -> Iterator[_Chapter]:
    """Yield the numbered headings, and optionally the short lines that follow a wide gap."""
    spans = [paragraph.span() for paragraph in _PARAGRAPH.finditer(text)]
    numbers = [_match_number(text, span) for span in spans]
    remaining_counts = Counter(number["number"].lower() for number in numbers if number)
    kinds = [
        "",
        *((number["kind"] or "numeral").lower() if number else "" for number in numbers),
        "",
    ]
    previous_end = 0
    for index, ((start, end), number) in enumerate(zip(spans, numbers, strict=True)):
        if start < previous_end:
            continue
        if number is None:
            gap = text.count("\n", spans[index - 1][1], start) if index else 0
            if include_unnumbered and gap > _CHAPTER_GAP_LINE_COUNT and _is_title(text[start:end]):
                yield _Chapter(start, end, 2, _clean_title(text[start:end]))
            continue
        remaining_counts[number["number"].lower()] -= 1
        # A table of contents has no text between its entries, and each entry occurs again.
        if (
            kinds[index + 1] in (kinds[index], kinds[index + 2])
            and remaining_counts[number["number"].lower()]
        ):
            continue
        title = text[number.end() : end].strip()
        if not title and spans[index + 1 : index + 2] and not kinds[index + 2]:
            following = text[slice(*spans[index + 1])]
            if _is_title(following):
                title, end = following, spans[index + 1][1]
        previous_end = end
        level = 1 if number["kind"] in _PART_WORDS.split("|") else 2
        yield _Chapter(start, end, level, _clean_title(title or number["number"]))


def _match_number(text: str, span: Span) -> re.Match[str] | None:
    """Match the number of a paragraph that is one heading, and so neither prose nor contents."""
    start, end = span
    number = (
        _NUMBERED_HEADING.match(text, start, end) if end - start <= _MAX_HEADING_LENGTH else None
    )
    if number is None:
        return None
    title = text[number.end() : end].strip()
    is_list = any(
        _NUMBERED_HEADING.match(line.strip()) for line in text[start:end].splitlines()[1:]
    )
    return None if is_list or (title and not number["kind"] and not _is_title(title)) else number


def _is_title(text: str) -> bool:
    if len(text) > _MAX_HEADING_LENGTH or not text.lstrip("_")[:1].isupper():
        return False
    return (
        text.isupper() or text.istitle() or (text.rstrip("_ ")[-1].isalnum() and "\n" not in text)
    )


def _clean_title(title: str) -> str:
    return title.replace("_", "").strip().removesuffix(".")
