"""Decide which text in the top and bottom margins of pages is a page number or a repetition."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from typing import Literal, NamedTuple

from subtopic.readers.documents.inline_text import format_list_number

# Remove the text; keep it apart from the body, as a running header's first copy; or keep it.
type MarginAction = Literal["remove", "detach", "keep"]

_PAGE_WORD = r"(?:page|p\.|seite|página|pagina)"
_TOTAL = r"(?: ?(?:of|von|de|sur|di|/) ?\d{1,5})"
_PAGE_LABEL = re.compile(rf"(?i)[-–— ]*(?:{_PAGE_WORD} ?)?(\d{{1,4}}|[ivx]{{1,6}}){_TOTAL}?[-–— ]*")
_EMBEDDED_LABEL = re.compile(
    rf"(?i)\b{_PAGE_WORD} ?(\d{{1,4}})\b{_TOTAL}?|^(\d{{1,4}}) [|·•–—] | [|·•–—] (\d{{1,4}})$"
    r"| (\d{1,4}) ?/ ?\d{1,4}$"
)
_ROMAN_VALUES = {format_list_number(number, "i"): number for number in range(1, 40)}
_AMOUNT = re.compile(r"[$€£¥₹] ?\d|(?<![\d.])\d+[.,]\d\d(?![.\d])")
_SECTION_NUMBER = re.compile(r"^(?:chapter |appendix |part )?(?:[\d.]+|[a-z](?=[.: ]))[.:]? *")
_YEARS = range(1900, 2100)
_MIN_PAGE_RATIO = 1 / 3


class MarginText(NamedTuple):
    """A line in a margin.

    Attributes:
        text: The line's text.
        page: The page number, from 1.
        position: A value shared by the lines at the same height on their pages.
        detached_number: A number at either end that a wide gap separates from the other words.
    """

    text: str
    page: int
    position: int = 0
    detached_number: str = ""


def is_page_label(text: str) -> bool:
    """Return whether `text` has the form of a page number, such as `7` or `Page 7 of 9`."""
    return _PAGE_LABEL.fullmatch(text) is not None


def classify_margins(
    lines: Sequence[MarginText], page_count: int, headings: Set[str]
) -> Iterator[MarginAction]:
    """Yield the action for each of `lines`. No words are removed unless a copy of them stays.

    Args:
        lines: The lines in the margins, in page order.
        page_count: The number of pages in the document.
        headings: The document's headings, which running headers repeat.
    """
    splits = [_split_page_number(line) for line in lines]
    offset_counts = Counter(
        offset
        for offset, _ in {
            (n - x.page, x.page) for x, (n, _) in zip(lines, splits, strict=True) if n
        }
    )
    has_page_number = [
        number > 0
        and _follows_pages(number, line.page, offset_counts[number - line.page], page_count)
        for line, (number, _) in zip(lines, splits, strict=True)
    ]
    texts = [
        rest if is_numbered else line.text
        for line, (_, rest), is_numbered in zip(lines, splits, has_page_number, strict=True)
    ]
    repeat_counts = Counter(zip(texts, (line.position for line in lines), strict=True))
    titles, seen = set(map(_normalize_title, headings)) - {""}, set()
    for line, text, is_numbered in zip(lines, texts, has_page_number, strict=True):
        count = repeat_counts[text, line.position]
        is_title = _normalize_title(text) in titles
        is_running = count > 1 and (is_title or count > _MIN_PAGE_RATIO * page_count)
        if _AMOUNT.search(text) and not is_title:
            yield "detach" if is_numbered else "keep"
        elif is_numbered or is_running:
            yield "remove" if not text or is_title or text in seen else "detach"
            seen.add(text)
        else:
            yield "keep"


def _split_page_number(line: MarginText) -> tuple[int, str]:
    """Return the number that may be the page's, or 0, and the rest of the text."""
    text = line.text
    if label := _PAGE_LABEL.fullmatch(text):
        return int(label[1]) if label[1].isdecimal() else _ROMAN_VALUES.get(label[1].lower(), 0), ""
    if label := _EMBEDDED_LABEL.search(text):
        return int(label[label.lastindex or 0]), text.replace(label[0], "", 1).strip(" |·•–—-,")
    if 0 < len(number := line.detached_number) < 5:
        rest = text.removesuffix(number) if text.endswith(number) else text.removeprefix(number)
        return int(number), rest.strip()
    return 0, text


def _follows_pages(number: int, page: int, match_count: int, page_count: int) -> bool:
    """Return whether `number` counts pages, given `match_count` pages with the same offset."""
    if number <= page:
        return number == page or match_count > 1
    # An offprint starts at a later page. So do consecutive years and invoice numbers.
    return number not in _YEARS and match_count > max(page_count / 2, 2)


def _normalize_title(text: str) -> str:
    return _SECTION_NUMBER.sub("", text.lower()).strip()
