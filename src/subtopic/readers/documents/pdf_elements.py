"""Group the lines of a PDF into headings, paragraphs, lists, code and rows, by font and spacing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median_low

from subtopic.readers.documents.elements import Element, ElementKind, sort_by_page
from subtopic.readers.documents.hyphenation import resolve_hyphens
from subtopic.readers.documents.page_margins import MarginText, classify_margins, is_page_label
from subtopic.readers.documents.pdf_lines import LINE_END_HYPHEN, PdfLine
from subtopic.readers.documents.pdf_pages import Page
from subtopic.text.punctuation import has_sentence_end

_LIST_ITEM = re.compile(r"[•◦▪●■\uf0b7*–-] |\d\d?[.)] ")
_TRAILING_AMOUNT = re.compile(r" [-−(]?[$€£]? ?\d(?:[\d,.]*\d)?[)%]?$")
_ARXIV_STAMP = re.compile(r"arXiv:\S+v\d+ ")
_MIN_HEADING_SIZE_RATIO = 1.12
_MIN_PARAGRAPH_GAP_RATIO = 1.25
_SHORT_LINE_RATIO = 0.8
_MIN_FULL_LINE_LENGTH = 35
_MAX_HEADING_LENGTH = 150
_MAX_HEADING_LEVEL = 6
_MAX_MARGIN_LINE_COUNT = 3
_MAX_SIZE_DIFFERENCE = 0.6


def extract_elements(pages: Sequence[Page]) -> tuple[list[Element], list[Element]]:
    """Return the document's elements, and its lines as elements for the transcript readers."""
    texts = iter(resolve_hyphens([x.text for page in pages for x in page.lines], LINE_END_HYPHEN))
    for page in pages:
        page.lines = [line._replace(text=next(texts)) for line in page.lines]
    body, detached = _separate_margins(pages)
    elements = list(_convert_groups(body)) if body else []
    headings = {element.text for element in elements if element.kind == "heading"}
    # Margin text inside a transcript would be taken for speech, so it precedes the first turn.
    lines = [
        Element(x.text, "heading" if x.text in headings else "prose", pages=((0, x.page),))
        for x in [line._replace(page=1) for line in detached] + body
    ]
    margins = [Element(line.text, pages=((0, line.page),)) for line in detached]
    is_header = [line.top > sum(pages[line.page - 1].box[1::2]) / 2 for line in detached]
    headers = [element for element, flag in zip(margins, is_header, strict=True) if flag]
    footers = [element for element, flag in zip(margins, is_header, strict=True) if not flag]
    return sort_by_page(headers + elements + footers), lines


def _separate_margins(pages: Sequence[Page]) -> tuple[list[PdfLine], list[PdfLine]]:
    """Return the body's lines, and the margin text that stays. Page numbers are in neither."""
    lines = [line for page in pages for line in page.lines]
    heading_size = _MIN_HEADING_SIZE_RATIO * _find_body_size(lines)
    edge_lines = (x for page in pages for x in _find_edge_lines(page) if x.size < heading_size)
    edge_keys = {(line.text, round(line.top)) for line in edge_lines}
    # On some pages, the body comes close to a running header.
    candidates = [line for line in lines if (line.text, round(line.top)) in edge_keys]
    headings = {line.text for line in lines if line.size >= heading_size}
    margins = [MarginText(x.text, x.page, round(x.top), x.detached_number) for x in candidates]
    actions = dict(zip(candidates, classify_margins(margins, len(pages), headings), strict=True))
    actions |= {line: "detach" for line in lines if line.angle and _ARXIV_STAMP.match(line.text)}
    body = [line for line in lines if actions.get(line, "keep") == "keep"]
    return body, [line for line in lines if actions.get(line) == "detach"]


def _find_edge_lines(page: Page) -> list[PdfLine]:
    """Return the few lines at the top and bottom of `page` that a gap separates from the body."""
    lines = sorted(page.lines, key=lambda line: -line.top)
    gaps = [gap for a, b in pairwise(lines) if (gap := a.top - b.top) > 1]
    edge_lines: list[PdfLine] = []
    for ordered in (lines, lines[::-1]):
        count = int(len(lines) == 1 and page.is_in_margin(lines[0]))
        for index, (line, inner) in enumerate(pairwise(ordered[: _MAX_MARGIN_LINE_COUNT + 1])):
            if not page.is_in_margin(line) and (index or not is_page_label(line.text)):
                break
            spacing = min(median_low(gaps or [0]), 2 * line.size)
            if abs(line.top - inner.top) > _MIN_PARAGRAPH_GAP_RATIO * spacing:
                count = index + 1
        edge_lines += ordered[:count]
    return list(dict.fromkeys(edge_lines))


def _find_body_size(lines: Sequence[PdfLine]) -> float:
    character_counts: Counter[float] = Counter()
    for line in lines:
        character_counts[line.size] += len(line.text)
    return max(character_counts, key=character_counts.__getitem__, default=0)


def _convert_groups(lines: Sequence[PdfLine]) -> Iterator[Element]:
    body_size = _find_body_size(lines)
    is_bold_rare = sum(line.is_bold for line in lines) * 2 < len(lines)
    groups = list(_group_lines(lines, body_size))

    def get_heading_size(group: list[PdfLine]) -> int:
        """Return the font size of a heading, or 0. Bold at the body's size is the lowest level."""
        text, size = " ".join(line.text for line in group), group[0].size
        is_bold = is_bold_rare and size >= body_size and all(line.is_bold for line in group)
        is_large = size >= _MIN_HEADING_SIZE_RATIO * body_size
        if len(text) > _MAX_HEADING_LENGTH or _ARXIV_STAMP.match(text):
            return 0
        # Dots lead to a page number in a table of contents.
        has_words = sum(map(str.isalpha, text)) > 2 and "...." not in text.replace(" ", "")
        is_prominent = is_large or (is_bold and not text.endswith((".", ",")))
        return round(size) if is_prominent and has_words else 0

    sizes = [get_heading_size(group) if kind == "prose" else 0 for kind, group in groups]
    levels = {size: level for level, size in enumerate(sorted(set(sizes), reverse=True), 1)}
    for (kind, group), size in zip(groups, sizes, strict=True):
        text = (" " if kind == "prose" else "\n").join(line.text for line in group)
        pages = _find_page_offsets(group)
        if size:
            yield Element(text, "heading", min(levels[size], _MAX_HEADING_LEVEL), pages=pages)
        else:
            is_item = kind == "prose" and _LIST_ITEM.match(text)
            yield Element(text, kind, list_id="list" if is_item else None, pages=pages)


def _find_page_offsets(lines: Sequence[PdfLine]) -> tuple[tuple[int, int], ...]:
    pages, offset = [], 0
    for page, page_lines in groupby(lines, key=lambda line: line.page):
        pages.append((offset, page))
        offset += sum(len(line.text) + 1 for line in page_lines)
    return tuple(pages)


def _group_lines(
    lines: Sequence[PdfLine], body_size: float
) -> Iterator[tuple[ElementKind, list[PdfLine]]]:
    body = [line for line in lines if line.size == body_size]
    width = sorted(len(line.text) for line in body)[len(body) * 2 // 3]
    steps = sorted(step for a, b in pairwise(body) if (step := a.bottom - b.top) > body_size / 2)
    spacing = min(steps[len(steps) // 4], 2.4 * body_size) if steps else body_size

    kinds = _classify_lines(lines, body_size)
    for kind, pairs in groupby(zip(kinds, lines, strict=True), key=lambda pair: pair[0]):
        first, *others = (line for _, line in pairs)
        group = [first]
        for line in others:
            if kind == "prose" and _starts_paragraph(group[-1], line, body_size, spacing, width):
                yield kind, group
                group = []
            group.append(line)
        yield kind, group


def _classify_lines(lines: Sequence[PdfLine], body_size: float) -> list[ElementKind]:
    """Find the runs of monospace lines, which are code, and of lines that end in a number."""
    is_monospace_rare = sum(len(x.text) * (1 if x.is_monospace else -2) for x in lines) < 0
    candidates: list[ElementKind] = [
        "prose"
        if line.size >= _MIN_HEADING_SIZE_RATIO * body_size
        else "code"
        if line.is_monospace and is_monospace_rare
        else "table"
        if _TRAILING_AMOUNT.search(line.text[-30:])
        else "prose"
        for line in lines
    ]
    kinds: list[ElementKind] = []
    for kind, run in groupby(candidates):
        count = len(list(run))
        kinds += [kind if count > (2 if kind == "table" else 1) else "prose"] * count
    return kinds


def _starts_paragraph(
    previous: PdfLine, line: PdfLine, body_size: float, spacing: float, width: int
) -> bool:
    """Return whether `line` follows a wide gap or a short line, or has a new font or a bullet."""
    line_spacing = spacing * max(line.size / (body_size or 1), 1)
    gap = previous.bottom - line.top if previous.page == line.page else 0
    if gap > _MIN_PARAGRAPH_GAP_RATIO * line_spacing or previous.angle != line.angle:
        return True
    has_ended = has_sentence_end(previous.text) or previous.text.endswith(":")
    is_short = len(previous.text) < _SHORT_LINE_RATIO * width
    if (
        previous.page != line.page
        and len(previous.text) < _MIN_FULL_LINE_LENGTH
        and line.text[0].isupper()
    ):
        return True
    if not (has_ended or is_short):
        # Small capitals change a line's size slightly.
        small, large = sorted((previous.size, line.size))
        return large > _MIN_HEADING_SIZE_RATIO * small and not line.text[0].islower()
    return (
        (has_ended and is_short)
        or abs(previous.size - line.size) > _MAX_SIZE_DIFFERENCE
        or previous.is_bold != line.is_bold
        or _LIST_ITEM.match(line.text) is not None
    )
