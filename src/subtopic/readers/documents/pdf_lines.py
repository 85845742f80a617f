"""The lines of a PDF page, with their font and position, from PDFium's text layer."""

import ctypes
import math
import re
from collections.abc import Iterator
from statistics import median_low
from typing import NamedTuple

from pypdfium2 import PdfPage, PdfTextPage, raw

from subtopic.readers.documents.inline_text import decode_symbols, format_script

# PDFium joins the two lines of a hyphenated word, with U+0002 or U+FFFE for the hyphen.
LINE_END_HYPHEN = "\ufffe"

_NORMALIZATION = str.maketrans({"\x02": LINE_END_HYPHEN, "\xad": None})
_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")
_BREAK_BEFORE_PUNCTUATION = re.compile(r"\r\n(?=[.,;:)\]])")
_BOLD_FONT = re.compile(r"(?i)bold|-medi\b|cmbx")
_MONOSPACE_FONT = re.compile(r"(?i)mono(?!type)|monl|courier|consol|menlo|cm(?:sl)?tt|sftt")
_SYMBOL_FONT = re.compile(r"Symbol|Wingdings")
# Digits that may be a script, and private use codes that may be a symbol.
_SPECIAL_TEXT = re.compile(r"\s{0,3}[-−]?\d+(?:[-−]\d+)?|[\uf020-\uf0ff]")
# Distances are multiples of the font size.
_MIN_SCRIPT_SHIFT = 0.1
_MAX_SCRIPT_SHIFT = 0.7
# On a shorter line, the sampled font size may be that of a superscript.
_MAX_FORMULA_LENGTH = 20
_MIN_COLUMN_GAP = 2.0


class PdfLine(NamedTuple):
    """A line of text.

    Attributes:
        text: The text, in which `LINE_END_HYPHEN` may join several printed lines.
        page: The page number, from 1.
        size: The font size in points.
        top: The height of the first baseline in points, along the text's own upward direction.
        bottom: The height of the last baseline.
        angle: The rotation in quarter turns.
        is_bold: Whether the font is bold.
        is_monospace: Whether the font has a fixed width.
        detached_number: A number at either end that a wide gap separates from the other words.
    """

    text: str
    page: int
    size: float
    top: float
    bottom: float
    angle: int = 0
    is_bold: bool = False
    is_monospace: bool = False
    detached_number: str = ""


class _Glyph(NamedTuple):
    size: float
    x: float
    y: float
    angle: int
    font: str


def extract_lines(page: PdfPage, page_number: int) -> list[PdfLine]:
    """Return the lines of `page` in stored order, with its form values and text annotations."""
    lines = list(_LineReader(page.get_textpage(), page_number).iter_lines())
    size = median_low([line.size for line in lines] or [10.0])
    annotations: list[list[PdfLine]] = [[] for _ in range(len(lines) or 1)]
    for text, height in _iter_annotations(page):
        # A value follows its label, which is the line at the nearest height.
        index = min(range(len(lines)), key=lambda i: abs(lines[i].top - height), default=0)
        annotations[index].append(PdfLine(text, page_number, size, height, height))
    return [
        line for index, extra in enumerate(annotations) for line in lines[index : index + 1] + extra
    ]


class _LineReader:
    def __init__(self, text_page: PdfTextPage, page_number: int) -> None:
        self._text_page, self._handle, self._page_number = text_page, text_page.raw, page_number
        self._matrix, self._x, self._y = raw.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
        self._font = ctypes.create_string_buffer(128)
        self._glyphs: dict[int, _Glyph] = {}

    def iter_lines(self) -> Iterator[PdfLine]:
        text, offset, previous_end = self._text_page.get_text_range(errors="replace"), 0, 0
        # Each line's offsets in `text`, and in PDFium's UTF-16.
        spans: list[tuple[int, int, int, int]] = []
        for match in _LINE.finditer(text):
            start = offset + _count_code_units(text[previous_end : match.start()])
            offset, previous_end = start + _count_code_units(match[0]), match.end()
            if spans and self._continues_line(spans[-1][3] - 1, start):
                spans[-1] = spans[-1][0], match.end(), spans[-1][2], offset
            else:
                spans.append((*match.span(), start, offset))
        for first, stop, start, end in spans:
            if (line := self._read_line(text[first:stop], start, end)).text:
                yield line

    def _continues_line(self, previous_offset: int, offset: int) -> bool:
        """Return whether PDFium broke the line only because a script shifts the baseline."""
        left, right = self._read_glyph(previous_offset), self._read_glyph(offset)
        size = max(left.size, right.size)
        return (
            0 < right.x - left.x < _MIN_COLUMN_GAP * size
            and abs(right.y - left.y) < _MAX_SCRIPT_SHIFT * size
        )

    def _read_line(self, text: str, start: int, end: int) -> PdfLine:
        # A space that PDFium inserts has no font.
        middle = len(text) - len(text[len(text) // 2 :].lstrip())
        offsets = start, start + _count_code_units(text[:middle]), end - 1
        first, center, last = glyphs = [self._read_glyph(offset) for offset in offsets]
        size = median_low(glyph.size for glyph in glyphs)
        converted = _BREAK_BEFORE_PUNCTUATION.sub("", self._convert_special_text(text, start, size))
        return PdfLine(
            " ".join(converted.translate(_NORMALIZATION).splitlines()).strip(),
            self._page_number,
            size,
            # A footnote starts with a raised number.
            center.y if first.size < size and LINE_END_HYPHEN not in converted else first.y,
            last.y if last.size >= size else center.y,
            center.angle,
            all(_BOLD_FONT.search(glyph.font) for glyph in glyphs),
            all(_MONOSPACE_FONT.search(glyph.font) for glyph in glyphs),
            self._find_detached_number(text, start, size),
        )

    def _convert_special_text(self, text: str, start: int, size: float) -> str:
        if _count_code_units(text) != len(text):
            return text

        def convert_match(match: re.Match[str]) -> str:
            last = self._read_glyph(start + match.end() - 1)
            if not match[0][-1].isdigit():
                font = _SYMBOL_FONT.search(last.font)
                return decode_symbols(match[0], font[0]) if font else match[0]
            if last.size >= size and len(text) > _MAX_FORMULA_LENGTH:
                return match[0]
            # The match may include the base, as in 10 with the exponent 6.
            for index in range(match.end() - 2, max(match.start() - 2, -1), -1):
                if (
                    not text[index].isspace()
                    and (base := self._read_glyph(start + index)).size > last.size
                ):
                    shift = (last.y - base.y) / base.size
                    if not _MIN_SCRIPT_SHIFT < abs(shift) < _MAX_SCRIPT_SHIFT:
                        break
                    script = format_script(text[index + 1 : match.end()].strip(), shift > 0)
                    return text[match.start() : index + 1] + script
            return match[0]

        return _SPECIAL_TEXT.sub(convert_match, text)

    def _find_detached_number(self, text: str, start: int, size: float) -> str:
        first_word, last_word = text.partition(" ")[0], text.rpartition(" ")[2]
        for word, space in (
            (last_word, len(text) - len(last_word) - 1),
            (first_word, len(first_word)),
        ):
            if word.isdecimal() and word != text:
                offset = start + _count_code_units(text[:space])
                gap = self._read_glyph(offset + 1).x - self._read_glyph(offset - 1).x
                if gap > _MIN_COLUMN_GAP * size:
                    return word
        return ""

    def _read_glyph(self, offset: int) -> _Glyph:
        if offset not in self._glyphs:
            self._glyphs[offset] = self._load_glyph(offset)
        return self._glyphs[offset]

    def _load_glyph(self, offset: int) -> _Glyph:
        handle, matrix = self._handle, self._matrix
        index = raw.FPDFText_GetCharIndexFromTextIndex(handle, offset)
        raw.FPDFText_GetMatrix(handle, index, matrix)
        raw.FPDFText_GetCharOrigin(handle, index, self._x, self._y)
        self._font.value = b""
        raw.FPDFText_GetFontInfo(handle, index, self._font, len(self._font), None)
        size = abs(raw.FPDFText_GetFontSize(handle, index)) * math.hypot(matrix.c, matrix.d)
        angle = (
            round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
            if matrix.b or matrix.a < 0
            else 0
        )
        point = complex(self._x.value, self._y.value) * (-1j) ** angle
        return _Glyph(
            round(size, 1), point.real, point.imag, angle, self._font.value.decode("latin-1")
        )


def _count_code_units(text: str) -> int:
    """Return the length of `text` in UTF-16, in which PDFium counts."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le")) // 2


def _iter_annotations(page: PdfPage) -> Iterator[tuple[str, float]]:
    """Yield the text and height of each filled form field and each typed-on text box."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        text = _read_annotation(page, annotation)
        rectangle = raw.FS_RECTF()
        raw.FPDFAnnot_GetRect(annotation, rectangle)
        raw.FPDFPage_CloseAnnot(annotation)
        if text:
            yield text, rectangle.bottom


def _read_annotation(page: PdfPage, annotation: object) -> str:
    subtype, form = raw.FPDFAnnot_GetSubtype(annotation), page.formenv
    if raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
        return ""
    if subtype == raw.FPDF_ANNOT_WIDGET and form:
        field_type = raw.FPDFAnnot_GetFormFieldType(form, annotation)
        if field_type in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
            return "☒" if raw.FPDFAnnot_IsChecked(form, annotation) else "☐"
        function, arguments = raw.FPDFAnnot_GetFormFieldValue, (form, annotation)
    elif subtype in (raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_WIDGET):
        key = b"V" if subtype == raw.FPDF_ANNOT_WIDGET else b"Contents"
        function, arguments = raw.FPDFAnnot_GetStringValue, (annotation, key)
    else:
        return ""
    buffer = ctypes.create_string_buffer(function(*arguments, None, 0))
    function(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return " ".join(buffer.raw.decode("utf-16-le", "replace").rstrip("\0").split())
