"""Markdown and MDX, as CommonMark with tables and front matter. The text is the source itself."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from subtopic.document import Document
from subtopic.readers.documents.builder import DocumentBuilder
from subtopic.readers.source import Source
from subtopic.text.sentences import normalize_whitespace

_SUFFIXES = (".md", ".markdown", ".mdx", ".mdown", ".mkd", ".qmd", ".rmd")
_HEADING_LINE = re.compile(r"(?:\A|\n\n)#{1,6} \S[^\n]*\n\n|\n#{2,6} \w")
_FRONT_MATTER = re.compile(
    r" ?(---|\+\+\+) *\n(?=[\w-]+ ?[:=])(?:.*\n){1,500}?(?:\1|\.\.\.) *(?:\n|\Z)"
)
_TITLE_FIELD = re.compile(r"(?<=[\r\n])title ?([:=])[^\r\n]*(?:[\r\n]+[ \t][^\r\n]*)*")
_REFERENCE_LINK = re.compile(r"\[([^\[\]]+)\]\[[^\[\]]*\]")
# `{#id}`, kramdown's `{: #id}`, and MDX's `{/*id*/}`.
_HEADING_ANCHOR = re.compile(r"\{ ?(?:[#:][^{}]*|/\*[^{}]*\*/ ?)\}")
# CommonMark would take the Markdown after a JSX tag, up to a blank line, for raw HTML.
_JSX_TAG_LINE = re.compile(r"^( *)(</?[A-Z][a-z][^\n]*>|</?[A-Z][a-z][\w.]*) *$", re.MULTILINE)
_DEEP_INDENTATION = re.compile(r"^   ( +)(.*)", re.MULTILINE)
_LINE = re.compile(r"[^\r\n]+")
_HTML_TABLE_ROW = re.compile(r"(?i)<tr[\s>]")
_LINE_KINDS = {"CodeBlock", "Table", "FrontMatter", "HtmlBlock", "Rule"}
_BLOCK_KINDS = {"CodeBlock", "Table", "HtmlTable", "FrontMatter", "List"}
_KINDS = {"Heading", "Paragraph", "Item", "BlockQuote"} | _LINE_KINDS | _BLOCK_KINDS
# The parser reads a copy with one byte for each character, so that its offsets are character
# offsets. Without links and escapes it also reports far fewer events.
_MASKED_CHARACTERS = bytes.maketrans(b"[]\\&\0\r", b"?????\n")


class _MarkdownNode(NamedTuple):
    kind: str
    start: int
    end: int
    level: int = 0


def recognises(source: Source) -> bool:
    """Return whether `source` has a Markdown extension, or two headings."""
    return source.suffix in _SUFFIXES or len(_HEADING_LINE.findall(source.head)) > 1


def read(source: Source) -> Document:
    """Read the decoded file."""
    return read_markdown(source.text, is_mdx=source.suffix == ".mdx")


def read_markdown(text: str, is_mdx: bool = False) -> Document:
    """Find the headings, blocks and sentences of `text`. Every character stays in some unit."""
    builder = DocumentBuilder(text)
    add_markdown(builder, 0, len(text), is_mdx)
    return builder.build_document()


def add_markdown(builder: DocumentBuilder, start: int, end: int, is_mdx: bool = False) -> None:
    """Add the structure of the Markdown in `builder.text[start:end]`."""
    text = builder.text
    nodes = list(_parse_nodes(text[start:end], start, is_mdx))
    sections = _mark_blocks(builder, nodes, start)
    level_offset = 0
    if nodes and nodes[0].kind == "FrontMatter":
        level_offset = _mark_front_matter_title(
            builder, nodes[0], [n for n, _ in sections.values()]
        )
    for section_start, section_end in pairwise([*sections, end]):
        node, starts_paragraph = sections[section_start]
        node_end = min(node.end, section_end)
        if node.kind == "Heading":
            title = _extract_title(text[section_start:node_end])
            builder.add_heading(section_start, node_end, node.level + level_offset, title)
        elif node.kind in ("Table", "HtmlTable"):
            row_starts, header_row_count = _find_rows(
                text, node._replace(start=section_start, end=node_end)
            )
            builder.add_table(row_starts, node_end, header_row_count, starts_paragraph)
        elif node.kind in _LINE_KINDS:
            builder.add_lines(section_start, node_end, starts_paragraph)
        else:
            builder.add_prose(section_start, node_end := section_end, starts_paragraph)
        if node_end < section_end and not text[node_end:section_end].isspace():
            builder.add_prose(node_end, section_end, starts_paragraph=False)


def _mark_blocks(
    builder: DocumentBuilder, nodes: list[_MarkdownNode], start: int
) -> dict[int, tuple[_MarkdownNode, bool]]:
    """Mark the outermost blocks, and return the innermost node that starts on each line.

    Each key is the offset of a line, and each value also says whether it starts a paragraph.
    """
    text = builder.text
    sections = {start: (_MarkdownNode("Paragraph", start, start), True)}
    previous_start = block_end = container_end = start
    for node in nodes:
        # Searching back only to the previous node keeps deep nesting on one line cheap.
        line_end = max(text.rfind(mark, previous_start, node.start) for mark in "\r\n")
        start, previous_start = max(start, line_end + 1), node.start
        if node.kind == "Heading" and start < container_end:
            node = node._replace(kind="Paragraph")
        sections[start] = node, start >= block_end or (start in sections and sections[start][1])
        if node.kind in _BLOCK_KINDS and start >= block_end:
            block_end = node.end
            builder.mark_block(start, start + len(text[start:block_end].rstrip()))
        if node.kind in ("List", "BlockQuote"):
            container_end = max(container_end, node.end)
    return sections


def _parse_nodes(text: str, offset: int, is_mdx: bool) -> Iterator[_MarkdownNode]:
    """Yield the block nodes in preorder, with `offset` added to their positions."""
    import pyromark

    source = (
        text.encode("ascii", "replace")
        .replace(b"\r\n", b" \n")
        .translate(_MASKED_CHARACTERS)
        .decode()
    )
    if text.startswith("\ufeff"):
        source = " " + source[1:]
    # The parser's own front matter option would also match later text between two rules.
    if front_matter := _FRONT_MATTER.match(source):
        yield _MarkdownNode("FrontMatter", offset, offset := offset + front_matter.end())
        source = source[front_matter.end() :]
    source = _JSX_TAG_LINE.sub(lambda tag: (tag[1] + "_" * len(tag[2])).ljust(len(tag[0])), source)
    if is_mdx:
        # MDX has no indented code, and the children of components are indented.
        source = _DEEP_INDENTATION.sub(r"   \2\1", source)
    event: Any
    for event, span in pyromark.events_with_range(source, options=pyromark.Options.ENABLE_TABLES):
        tag = event.get("Start") if type(event) is dict else event
        if tag is None:
            continue
        kind = tag if type(tag) is str else next(iter(tag))
        if kind in _KINDS:
            start, end = span["start"], span["end"]
            level = int(tag[kind]["level"][1]) if kind == "Heading" else 0
            if kind == "HtmlBlock" and source.startswith("<table", start):
                kind = "HtmlTable"
            yield _MarkdownNode(kind, start + offset, end + offset, level)


def _find_rows(text: str, table: _MarkdownNode) -> tuple[list[int], int]:
    """Return the offset of each row of `table`, and the number of header rows."""
    if table.kind == "Table":
        # The delimiter row counts as part of the header.
        return [line.start() for line in _LINE.finditer(text, table.start, table.end)], 2
    later_rows = [row.start() for row in _HTML_TABLE_ROW.finditer(text, table.start, table.end)][1:]
    has_header = bool(later_rows) and "<th" in text[table.start : later_rows[0]]
    return [table.start, *later_rows], int(has_header)


def _mark_front_matter_title(
    builder: DocumentBuilder, front_matter: _MarkdownNode, nodes: list[_MarkdownNode]
) -> int:
    """Mark the `title` field as the root heading. Return how far that lowers the other headings."""
    text = builder.text
    field = _TITLE_FIELD.search(text, front_matter.start, front_matter.end)
    if field is None or not (title := _parse_title_field(field[0], is_toml=field[1] == "=")):
        return 0
    top_headings = [node for node in nodes if node.kind == "Heading" and node.level == 1]
    if any(_extract_title(text[n.start : n.end]).strip() == title for n in top_headings[:1]):
        return 0
    builder.mark_heading(field.start(), 1, title)
    return int(bool(top_headings))


def _parse_title_field(field: str, is_toml: bool) -> str:
    import tomllib

    import yaml

    try:
        fields = tomllib.loads(field.strip()) if is_toml else yaml.load(field, yaml.BaseLoader)
    except ValueError, RecursionError, yaml.YAMLError:
        # Site generators tolerate an unquoted title with a colon.
        return field[len("title") :].lstrip(" :=").strip()
    title = fields.get("title") if isinstance(fields, dict) else None
    return title.strip() if isinstance(title, str) else ""


def _extract_title(heading: str) -> str:
    """Return a heading's text without its anchor and the markup of emphasis, code and links."""
    import pyromark

    line = normalize_whitespace(heading.lstrip("\ufeff")).strip()
    if len(heading.splitlines()) > 1 and not line.startswith("#"):
        line = "# " + line.rstrip("=-").rstrip()
    anchor_start = line.rfind("{")
    if _HEADING_ANCHOR.fullmatch(line, max(anchor_start, 0)):
        line = line[:anchor_start].removesuffix("\\")
    events: Any = pyromark.events(_REFERENCE_LINK.sub(r"\1", line))
    parts = (event.get("Text") or event.get("Code") for event in events if type(event) is dict)
    return "".join(filter(None, parts))
