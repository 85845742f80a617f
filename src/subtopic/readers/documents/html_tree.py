"""Parse HTML into a tree whose text nodes are the text that a reader of the page can see."""

import html
import re
from collections import Counter

from selectolax.lexbor import LexborHTMLParser
from selectolax.lexbor import LexborNode as Node

from subtopic.exceptions import InputError, InputTooLargeError
from subtopic.readers.documents.inline_text import (
    STRIKETHROUGH_DELIMITER,
    format_script,
    parenthesize_operand,
)

MAX_NESTING_DEPTH = 1_000

_DEPTH_MESSAGE = f"elements are nested more than {MAX_NESTING_DEPTH} deep"
_TOO_DEEP = "body" + " > *" * (MAX_NESTING_DEPTH + 1)
_NESTING_TAG = re.compile(
    r"(?i)<(/?)(div|section|article|main|aside|nav|header|footer|blockquote|[oud]l|table|center"
    r"|figure|figcaption|details|summary|fieldset|address|menu|dialog|hgroup|pre|h[1-6]|su[bp]|del"
    r"|(?P<style>font|[bisu]|em|strong|small|big|code|tt|strike))(?=[\s>])[^<>]*"
)
# An HTML parser takes XHTML's `<title/>` for a start tag, and the rest of the page for its text.
_SELF_CLOSING_TAG = re.compile(r"(?i)<(?!br\b)([a-z][\w:-]*+)((?:\s[^<>]*)?(?<![^\s\"'])|)/>")
_CDATA = re.compile(r"<!\[CDATA\[((?:(?!<!\[CDATA\[).)*?)\]\]>", re.DOTALL)
_MARKUP = (
    "script, style, template, iframe, title, datalist, rt, rp, option:not([selected]), "
    "svg :is(desc, defs, metadata), annotation, annotation-xml, .katex-html, "
    ".headerlink, .mw-editsection, sup.reference, .linenos, .material-icons, "
    "a :is(.sr-only, .visually-hidden, .screen-reader-text)"
)
_HIDDEN = "[hidden], [style*='display:none' i], [style*='display: none' i]"
_COLLAPSIBLE_NAME = re.compile(
    r"(?i)accordion|collaps|answer|faq|panel|pane\b|\btab|spoiler|toggle|expand|more|transcript"
)
_CONTROL_ATTRIBUTES = ("aria-controls", "data-target", "data-bs-target", "href")
_TOGGLE_TAGS = {"button", "dt", "summary", "label", "h2", "h3", "h4", "h5", "h6"}
_BUTTON_LABEL = re.compile(r"(?i)(?:copy|share|close|menu|search|toggle|print|back to)\b.{0,20}")
_INLINE_FORMATS = (
    "sup, sub, msup, msub, msubsup, mfrac, msqrt, del, s, strike, q, "
    "span:is([style*=vertical-align], [style*=line-through])"
)
_INLINE_STYLE = re.compile(r"vertical-align: ?(su[pb])|(line-through)")
_IMAGE_FILE_NAME = re.compile(r"(?i)\S+\.(?:png|jpe?g|gif|svg|webp)")


def parse_body(page: str) -> Node:
    """Return the body of `page`, without markup and hidden content, and with inline text forms."""
    page = _SELF_CLOSING_TAG.sub(r"<\1\2></\1>", page)
    page = _CDATA.sub(lambda match: html.escape(match[1]), page)
    _check_nesting_depth(page)
    body = LexborHTMLParser(page).body
    if body is None:
        raise InputError("the page is a frameset with no text; read the pages of its frames")
    # Inline tags are often left unclosed, so only the tree shows their depth.
    if body.css_first(_TOO_DEEP):
        raise InputTooLargeError(_DEPTH_MESSAGE)
    _remove_hidden_nodes(body)
    for node in body.css("math"):
        tex = node.css_first("annotation[encoding='application/x-tex']")
        if source := node.attrs.get("alttext") or (tex and tex.text()):
            node.replace_with(source)
    _remove_nodes(body.css(_MARKUP))
    _remove_nodes([node for node in body.css("a, button, noscript") if _is_control(node)])
    _convert_inline_nodes(body)
    return body


def _check_nesting_depth(page: str) -> None:
    """Check before parsing, since the parser's time and memory are quadratic in the depth."""
    unclosed_counts: Counter[str] = Counter()
    style_tags, depth = set(), 0
    for tag in _NESTING_TAG.finditer(page):
        name = tag[2].lower()
        # Legacy pages repeat one unclosed style tag, which is cheap for the parser.
        step = -bool(unclosed_counts[name]) if tag[1] else int(tag[0] not in style_tags)
        if tag["style"]:
            style_tags.add(tag[0])
        unclosed_counts[name] += step
        depth += step
        if depth > MAX_NESTING_DEPTH:
            raise InputTooLargeError(_DEPTH_MESSAGE)


def _remove_hidden_nodes(body: Node) -> None:
    """Remove hidden elements, except the panels that a tab, accordion or script reveals."""
    if not (hidden := body.css(_HIDDEN)):
        return
    target_ids = {
        target.lstrip("#")
        for name in _CONTROL_ATTRIBUTES
        for node in body.css(f"[{name}]")
        for target in (node.attrs.get(name) or "").split()
    }
    _remove_nodes(
        [
            node
            for node in hidden
            if node.tag != "body" and node.id not in target_ids and not _is_collapsed_panel(node)
        ]
    )


def _is_collapsed_panel(node: Node) -> bool:
    attributes = node.attributes
    if attributes.get("hidden") == "until-found" or attributes.get("role") in (
        "tabpanel",
        "region",
    ):
        return True
    if "aria-labelledby" in attributes or "x-show" in attributes or node.css_first("main, h1"):
        return True
    previous = node.prev
    while previous is not None and not previous.is_element_node:
        previous = previous.prev
    if previous is not None and previous.tag in _TOGGLE_TAGS and node.tag != "span":
        return True
    names = (f"{n.attrs.get('class')} {n.id}" for n in (node, node.parent) if n is not None)
    return any(map(_COLLAPSIBLE_NAME.search, names))


def _is_control(node: Node) -> bool:
    if node.tag == "a":
        is_local = (node.attrs.get("href") or "").startswith("#")
        return is_local and node.text(strip=True) in ("#", "¶", "§", "↩", "🔗")
    text = node.text(strip=True)
    if node.tag == "noscript":
        return "javascript" in text.lower() and len(text) < 200
    is_content = "aria-expanded" in node.attributes or _is_in_running_text(node)
    return not is_content and _BUTTON_LABEL.fullmatch(text) is not None


def _is_in_running_text(node: Node) -> bool:
    return node.parent is not None and node.parent.tag in {"p", "li", "td", *_TOGGLE_TAGS}


def _convert_inline_nodes(body: Node) -> None:
    for node in body.css("img[alt]"):
        text = node.attrs.get("alt") or ""
        if text and not _IMAGE_FILE_NAME.fullmatch(text):
            node.replace_with(f" {text} " if len(text) > 2 else text)
    for node in body.css(":is(li, td, label) input[type=checkbox]"):
        node.replace_with("☒ " if "checked" in node.attributes else "☐ ")
    for node in body.css("input[value]:is([type=text], [type=number], :not([type]))"):
        node.replace_with(f" {node.attrs.get('value') or ''} ")
    # Reversed document order converts inner nodes first.
    for node in reversed(body.css(_INLINE_FORMATS)):
        # An unclosed tag can contain the rest of the page.
        if node.css_first("p, div, li, table") or not node.text(strip=True):
            continue
        style = _INLINE_STYLE.search(node.attrs.get("style") or "") if node.tag == "span" else None
        match style[style.lastindex or 0] if style else node.tag:
            case "sup" | "sub" as position:
                node.replace_with(format_script(node.text(), position == "sup"))
            case "q":
                _surround_node(node, "“", "”")
            case "del" | "s" | "strike" | "line-through":
                _surround_node(node, STRIKETHROUGH_DELIMITER, STRIKETHROUGH_DELIMITER)
            case "msup" | "msub" | "msubsup" | "mfrac" | "msqrt":
                node.replace_with(_format_mathml(node))


def _format_mathml(node: Node) -> str:
    operands = [text for child in node.iter(include_text=True) if (text := child.text().strip())]
    if node.tag == "mfrac":
        return "/".join(map(parenthesize_operand, operands))
    if node.tag == "msqrt":
        return "√" + parenthesize_operand("".join(operands))
    return "".join(
        format_script(operand, node.tag == "msup" or index == 2) if index else operand
        for index, operand in enumerate(operands)
    )


def _surround_node(node: Node, prefix: str, suffix: str) -> None:
    node.insert_before(prefix)
    node.insert_after(suffix)


def _remove_nodes(nodes: list[Node]) -> None:
    for node in nodes:
        # Only unlink it, since other nodes in the list may be its descendants.
        node.decompose(recursive=False)
