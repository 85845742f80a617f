"""Map the nodes that Docutils finds in reStructuredText back to the lines of the source."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any, Literal, NamedTuple

from docutils import frontend, nodes, utils
from docutils.parsers.rst import Parser, states

from subtopic.document import Document
from subtopic.exceptions import InputError
from subtopic.readers.documents.builder import DocumentBuilder

_MAX_SECTION_LINE_COUNT = 500
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_DIRECTIVE = re.compile(r"\.\. +(?:\|[^|]{1,100}\| +)?(\w[\w:.+-]{0,100}?) ?::(?!\S)")
_CODE_DIRECTIVES = {"code", "code-block", "sourcecode", "literalinclude", "parsed-literal", "math"}
_CODE_DIRECTIVES |= {"doctest", "testcode", "testoutput", "testsetup", "ipython", "plot", "raw"}
_CODE_DIRECTIVES |= {"toctree", "autosummary", "productionlist", "graphviz", "mermaid"}
_ITEM_START = re.compile(r"\s*(?:[-*+•]|\(?(?:\d+|[a-zA-Z#]|[ivx]+)[.)])(?:\s|$)")
_PASSAGE_START = re.compile(rf"{_ITEM_START.pattern}|\s*(?:\.\. |:[^:`]+:(?:\s|$))")
_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1+")
_SIMPLE_TABLE_BORDER = re.compile(r"\s*=+(?: +=+)+\s*")
_HEADER_ROWS_OPTION = re.compile(r"\s*:header-rows: *(\d{1,3})\s*")
_INLINE_MARKUP = re.compile(
    r"(?::[\w:-]+:)?`{1,2}[~!]?([^`]+?)(?: <[^`<>]*>)?`{1,2}_{0,2}|\*{1,2}([^*]+)\*{1,2}|\\(.)"
)


class _Region(NamedTuple):
    """The lines of a node. A table also has the first line of each row."""

    kind: Literal["heading", "code", "table", "list"]
    start: int
    stop: int
    style: str = ""
    title: str = ""
    row_starts: Sequence[int] = ()
    header_row_count: int = 0


class _PlainInliner(states.Inliner):
    """Skips inline markup, which takes most of the parser's time and does not affect blocks."""

    def init_customizations(self, settings: object) -> None:
        pass

    def adjust_uri(self, uri: str) -> str:
        return uri

    def parse(self, text: str, *_: object) -> tuple[list[Any], list[Any]]:
        return [nodes.Text(text)], []


def read_rst(text: str) -> Document:
    """Find the headings, blocks and sentences of `text`. Every character stays in some unit."""
    lines = _LINE.findall(text)
    offsets = list(accumulate(map(len, lines), initial=0))
    lines = [" ".join(line.splitlines()).expandtabs().rstrip() for line in lines]
    builder = DocumentBuilder(text)
    levels: dict[str, int] = {}
    next_line = block_stop = 0
    for region in _parse_regions(lines):
        if region.start < next_line:
            continue
        _add_prose(builder, lines, offsets, range(next_line, region.start), block_stop)
        start, end = offsets[region.start], offsets[region.stop]
        is_outermost = region.start >= block_stop
        if region.kind == "heading":
            # Adornment styles rank in the order of their first use.
            level = levels.setdefault(region.style, len(levels) + 1)
            builder.add_heading(start, end, level, region.title)
        elif region.kind == "code":
            builder.add_lines(start, end, is_outermost)
        elif region.kind == "table":
            row_starts = [offsets[line] for line in region.row_starts]
            builder.add_table(row_starts, end, region.header_row_count, is_outermost)
        if region.kind != "heading" and is_outermost:
            builder.mark_block(start, end)
            block_stop = region.stop
        next_line = region.start if region.kind == "list" else region.stop
    _add_prose(builder, lines, offsets, range(next_line, len(lines)), block_stop)
    return builder.build_document()


def _parse_regions(lines: Sequence[str]) -> Iterator[_Region]:
    """Parse one section at a time, since Docutils takes quadratic time in the number of lines."""
    settings = frontend.get_default_settings(Parser)
    settings.report_level = settings.halt_level = utils.Reporter.SEVERE_LEVEL + 1
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.line_length_limit = max(map(len, lines), default=0)
    parser = Parser(inliner=_PlainInliner())
    for start, stop in pairwise([0, *_find_section_starts(lines), len(lines)]):
        document = utils.new_document("", settings)
        try:
            parser.parse(_DIRECTIVE.sub(_mask_directive, "\n".join(lines[start:stop])), document)
            yield from _find_regions(document, lines, range(start, stop))
        except RecursionError:
            raise InputError("the reStructuredText is nested too deeply") from None


def _find_section_starts(lines: Sequence[str]) -> Iterator[int]:
    """Yield the first line of each title, and of some top-level nodes in long sections."""
    start = 0
    for index in range(1, len(lines) - 1):
        if lines[index - 1] or not lines[index][:1].strip():
            continue
        is_title = any(map(_ADORNMENT.fullmatch, lines[index : index + 2]))
        if is_title or (
            index - start > _MAX_SECTION_LINE_COUNT and _PASSAGE_START.match(lines[index])
        ):
            yield (start := index)


def _mask_directive(directive: re.Match[str]) -> str:
    """Rewrite a directive as a field, whose body is ordinary nested markup.

    Docutils then neither runs its own directives nor rejects those of Sphinx.
    """
    return f":{directive[1].replace(':', '-')}:".ljust(len(directive[0]))


def _find_regions(parent: nodes.Element, lines: Sequence[str], section: range) -> Iterator[_Region]:
    """Yield the regions below `parent`, which was parsed from the lines `section`, in preorder."""
    for node in parent.children:
        if not isinstance(node, nodes.Element) or isinstance(node, nodes.system_message):
            continue
        start = min(section.start + (node.line or 0), section.stop) - 1
        region = _convert_node(node, lines, start) if node.line else None
        if region is not None:
            yield region
        if region is None or region.kind == "list":
            yield from _find_regions(node, lines, section)


def _convert_node(node: nodes.Element, lines: Sequence[str], start: int) -> _Region | None:
    match node:
        case nodes.title():
            # The node's line is that of the underline.
            has_overline = start > 1 and lines[start - 2] == lines[start]
            has_overline = has_overline and (start < 3 or not _is_underline(lines, start - 2))
            title = _INLINE_MARKUP.sub(lambda match: match[match.lastindex or 0], node.astext())
            style = lines[start][:1] * (1 + has_overline)
            return _Region("heading", max(start - 1 - has_overline, 0), start + 1, style, title)
        case nodes.literal_block() | nodes.doctest_block():
            return _Region("code", start, min(start + node.rawsource.count("\n") + 1, len(lines)))
        case nodes.bullet_list() | nodes.enumerated_list():
            return _Region("list", start, _find_block_stop(lines, start, is_list=True))
        case nodes.table():
            return _find_drawn_table(lines, start)
        case nodes.field() if _DIRECTIVE.search(lines[start]):
            name, stop = node[0].astext(), _find_block_stop(lines, start)
            if name in _CODE_DIRECTIVES:
                return _Region("code", start, stop)
            if name in ("list-table", "csv-table"):
                return _find_directive_table(lines, range(start, stop), name == "list-table")
    return None


def _is_underline(lines: Sequence[str], index: int) -> bool:
    """Return whether the adornment at `index` underlines a title directly above it."""
    is_after_blank = index < 2 or not lines[index - 2] or _ADORNMENT.fullmatch(lines[index - 2])
    return bool(is_after_blank and lines[index - 1][:1].isalnum())


def _measure_indentation(line: str) -> int:
    return len(line) - len(line.lstrip())


def _find_block_stop(lines: Sequence[str], start: int, is_list: bool = False) -> int:
    """Return the index after the lines indented under `start`, and under a list's later items."""
    indentation, stop = _measure_indentation(lines[start]), start + 1
    for index in range(start + 1, len(lines)):
        if line := lines[index]:
            depth = _measure_indentation(line) - indentation
            if depth < 0 or (depth == 0 and not (is_list and _ITEM_START.match(line))):
                break
            stop = index + 1
    return stop


def _find_drawn_table(lines: Sequence[str], start: int) -> _Region:
    """Find the rows of a grid table or a simple table. A border belongs to the row above it."""
    is_grid = not _SIMPLE_TABLE_BORDER.fullmatch(lines[start])
    indentation = _measure_indentation(lines[start])
    row_starts, header_row_count, stop = [start], 0, start + 1
    while stop < len(lines):
        previous, line = lines[stop - 1].lstrip(), lines[stop]
        is_after_rule = stop > start + 1 and previous.startswith("+=" if is_grid else "==")
        if not line and (is_grid or is_after_rule):
            break
        if is_after_rule and not header_row_count:
            header_row_count = len(row_starts)
        if is_grid:
            is_row_start = previous.startswith("+")
        else:
            is_row_start = _measure_indentation(line) == indentation and bool(line.strip("=- "))
        if stop > start + 1 and (is_row_start or is_after_rule):
            row_starts.append(stop)
        stop += 1
    return _Region("table", start, stop, row_starts=row_starts, header_row_count=header_row_count)


def _find_directive_table(lines: Sequence[str], indexes: range, is_list: bool) -> _Region:
    """Find the rows of a `list-table` or `csv-table`. The directive is its first header row."""
    body_start = next((index for index in indexes if not lines[index]), indexes.stop)
    body = [index for index in range(body_start, indexes.stop) if lines[index]]
    indentation = min((_measure_indentation(lines[index]) for index in body), default=0)
    rows = [i for i in body if not is_list or _measure_indentation(lines[i]) == indentation]
    options = map(_HEADER_ROWS_OPTION.fullmatch, lines[indexes.start : body_start])
    header_row_count = 1 + sum(int(option[1]) for option in options if option)
    row_starts = [indexes.start, *rows]
    return _Region("table", indexes.start, indexes.stop, "", "", row_starts, header_row_count)


def _add_prose(
    builder: DocumentBuilder,
    lines: Sequence[str],
    offsets: Sequence[int],
    indexes: range,
    block_stop: int,
) -> None:
    """Add lines as passages that end at blank lines, list items, fields and directives."""
    starts = [
        index
        for index in indexes
        if lines[index]
        and (index == indexes.start or not lines[index - 1] or _PASSAGE_START.match(lines[index]))
    ]
    for start, stop in zip(starts, [*starts[1:], indexes.stop], strict=False):
        is_after_blank = start == indexes.start or not lines[start - 1]
        is_in_block = start < block_stop and start != indexes.start
        builder.add_prose(offsets[start], offsets[stop], is_after_blank and not is_in_block)
