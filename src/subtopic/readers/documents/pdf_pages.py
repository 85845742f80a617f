"""Load the pages of a PDF file, and detect those whose content is not in the text layer."""

import re
import threading
from collections import Counter
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pypdfium2
from pypdfium2 import PdfPage, raw

from subtopic._utils.arrays import Bools
from subtopic.exceptions import InputError, InputTooLargeError
from subtopic.readers.documents.pdf_lines import PdfLine, extract_lines

type PageStatus = Literal["text", "blank", "picture", "figure", "unreadable"]

MAX_PAGE_COUNT = 10_000

# PDFium is not thread-safe.
_LOCK = threading.Lock()
# The fraction of the page's height, at the top and at the bottom, that may hold running text.
_MARGIN_RATIO = 0.12
# From this length on, an image on the first page is a cover.
_MIN_BOOK_PAGE_COUNT = 20
_MIN_SCAN_COVERAGE = 0.1
_MIN_FULL_PAGE_COVERAGE = 0.6
_MAX_STAMP_LENGTH = 100
_MIN_OUTLINE_PATH_COUNT = 5
_MIN_COLOR_SATURATION = 60
_MIN_COLOR_RATIO = 0.25
_THUMBNAIL_SIZE = 64
_MAX_FIGURE_RATIO = 0.25
# In pixels, about one to a point.
_RENDER_SIZE, _MIN_LINE_HEIGHT, _MAX_LINE_HEIGHT = 800, 3, 24
_STRIP_COUNT = 8
_MIN_LINE_COUNT = 5
_MIN_PAPER_BRIGHTNESS, _MIN_INK_CONTRAST = 150, 40
_MIN_INK_RATIO = 0.1
_STAMP = re.compile(r"(?i)\bscann|camscanner|\b(?:received|filed|exhibit|case \d)")
_CAPTION = re.compile(r"(?i)(?:fig\w*|plate|abb\w*|chart|map|photo|图|図)\.? ?\d")
# What PDFium returns for the glyphs of a font that has no Unicode mapping.
_UNMAPPED_CHARACTER = re.compile(r"[\0-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_MAX_UNMAPPED_RATIO = 0.3


@dataclass
class Page:
    """A page's number, lines, crop box (left, bottom, right, top) and readability."""

    number: int
    lines: list[PdfLine]
    box: tuple[float, float, float, float]
    status: PageStatus = "text"

    def is_in_margin(self, line: PdfLine) -> bool:
        """Return whether `line` is near the top or bottom edge, as seen in its own direction."""
        left, bottom, right, top = self.box
        low, high = [(bottom, top), (-right, -left), (-top, -bottom), (left, right)][line.angle]
        return min(line.top - low, high - line.top) < _MARGIN_RATIO * (high - low)


def load_pages(data: bytes) -> list[Page]:
    """Return the pages of the PDF file `data`."""
    try:
        with _LOCK, pypdfium2.PdfDocument(data) as pdf:
            if len(pdf) > MAX_PAGE_COUNT:
                raise InputTooLargeError(
                    f"the PDF has {len(pdf)} pages, and the limit is {MAX_PAGE_COUNT}"
                )
            if pdf.get_formtype() == raw.FORMTYPE_ACRO_FORM:
                pdf.init_forms()
            pages = []
            for number, pdf_page in enumerate(pdf, 1):
                pages.append(Page(number, extract_lines(pdf_page, number), pdf_page.get_bbox()))
                pdf_page.close()
            page_counts = Counter(text for page in pages for text in {x.text for x in page.lines})
            for page in pages:
                page.status = _classify_page(pdf, page, page_counts)
            if len(pages) >= _MIN_BOOK_PAGE_COUNT and pages[0].status in ("figure", "unreadable"):
                pages[0].status = "picture"
            _resolve_figures(pages)
            return pages
    except pypdfium2.PdfiumError as error:
        cause = "protected by a password" if "password" in str(error) else "damaged or cut off"
        raise InputError(f"the PDF is {cause}") from None


def _resolve_figures(pages: list[Page]) -> None:
    """Take a few gray pages without lines of print for pictures, and many for a scan."""
    figures = [page for page in pages if page.status == "figure"]
    are_few = len(figures) <= max(_MAX_FIGURE_RATIO * len(pages), 1)
    for page in figures:
        is_stamped = any(_STAMP.search(line.text) for line in page.lines)
        page.status = "picture" if are_few and not is_stamped else "unreadable"


def _classify_page(pdf: pypdfium2.PdfDocument, page: Page, page_counts: Counter[str]) -> PageStatus:
    text = "".join(line.text for line in page.lines)
    if len(_UNMAPPED_CHARACTER.findall(text)) > max(_MAX_UNMAPPED_RATIO * len(text), 10):
        page.lines.clear()
        return "unreadable"
    # Scanners and court systems add a text stamp in the margin, or the same one to every page.
    body = [line.text for line in page.lines if not page.is_in_margin(line)]
    if sum(map(len, body)) <= 3 * _MAX_STAMP_LENGTH:
        body = [line for line in body if page_counts[line] == 1]
    if sum(map(len, body)) > _MAX_STAMP_LENGTH or any(map(_CAPTION.match, body)):
        return "text"
    pdf_page = pdf[page.number - 1]
    try:
        return _classify_graphics(pdf_page, has_text=bool(text), has_body_text=bool(body))
    finally:
        pdf_page.close()


def _classify_graphics(page: PdfPage, has_text: bool, has_body_text: bool) -> PageStatus:
    """Classify a page with little or no text by its images and paths."""
    image_area, path_count, has_ocr_layer = 0.0, 0, False
    for item in page.get_objects():
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            image_area += _compute_area(item)
        elif item.type == raw.FPDF_PAGEOBJ_TEXT:
            mode = raw.FPDFTextObj_GetTextRenderMode(item)
            has_ocr_layer = has_ocr_layer or mode == raw.FPDF_TEXTRENDERMODE_INVISIBLE
        path_count += item.type == raw.FPDF_PAGEOBJ_PATH
    width, height = page.get_size()
    coverage = image_area / max(width * height, 1)
    is_slide = has_body_text and width > height
    is_scan = coverage >= (_MIN_FULL_PAGE_COVERAGE if has_body_text else _MIN_SCAN_COVERAGE)
    if has_text and (has_ocr_layer or is_slide or not is_scan):
        return "text"
    if not is_scan and path_count < _MIN_OUTLINE_PATH_COUNT:
        return "picture" if image_area else "blank"
    if _is_color_picture(page):
        return "text" if has_body_text else "picture"
    return "unreadable" if _shows_text_lines(page) else "figure"


def _compute_area(image: pypdfium2.PdfObject) -> float:
    """Return the area of `image` on the page: the determinant of its matrices."""
    area, item = 1.0, image
    while item is not None:
        matrix = item.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        item = item.container
    return area


def _shows_text_lines(page: PdfPage) -> bool:
    """Whether the rendered page has bands of ink as high as lines of print, on light paper."""
    bitmap = page.render(scale=_RENDER_SIZE / max(*page.get_size(), 1), grayscale=True)
    pixels = bitmap.to_numpy().reshape(bitmap.height, bitmap.width)
    paper = np.median(pixels)
    if paper < _MIN_PAPER_BRIGHTNESS or min(pixels.shape) < _STRIP_COUNT:
        return False
    is_ink = pixels < paper - _MIN_INK_CONTRAST
    # A scan may be rotated. In narrow strips, its lines stay apart even if it is skewed.
    strips = (np.array_split(mask, _STRIP_COUNT, axis=1) for mask in (is_ink, is_ink.T))
    return any(sum(_count_bands(strip) >= _MIN_LINE_COUNT for strip in row) > 1 for row in strips)


def _count_bands(is_ink: Bools) -> int:
    has_ink = is_ink.mean(axis=1) > _MIN_INK_RATIO
    edges = np.flatnonzero(np.diff(has_ink, prepend=False, append=False))
    heights = edges[1::2] - edges[::2]
    return int(((heights >= _MIN_LINE_HEIGHT) & (heights <= _MAX_LINE_HEIGHT)).sum())


def _is_color_picture(page: PdfPage) -> bool:
    """Tell a cover or photograph from scanned paper, which is nearly gray."""
    bitmap = page.render(scale=_THUMBNAIL_SIZE / max(*page.get_size(), 1))
    saturation = np.ptp(bitmap.to_numpy()[..., :3], axis=2)
    return bool((saturation > _MIN_COLOR_SATURATION).mean() > _MIN_COLOR_RATIO)
