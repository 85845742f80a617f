"""Find a web page's navigation, banners and footers.

A tag or class name only nominates an element. It is boilerplate if its content agrees.
"""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborNode as Node

from subtopic.text.punctuation import SENTENCE_END_PATTERN

_MAIN = "main, [role=main]"
_HEADINGS = "h1, h2, h3, h4, h5, h6"
_NAVIGATION = "nav, [role=navigation], [role=search], .navheader, .navfooter, .sphinxsidebar"
_LANDMARKS = "header, footer, aside, [role=banner], [role=contentinfo], [role=complementary]"
_CONTENT_LANDMARKS = f":is(article, section, blockquote, figure, {_MAIN}) :is({_LANDMARKS})"
_NAMED_CONTAINERS = ":is(div, aside, dialog, ul, ol, table, form, a):is([class], [id])"
_NAME_PATTERN = "(?i)(?:^| )(?:(?:site|main|top|page|post|social)[-_])?(?:{})(?: |$)"
_WIDGET_NAME = re.compile(
    _NAME_PATTERN.format(
        r"nav(?:bar|box|igation)?|breadcrumbs?|share|sharing|advert\w*|skip-link|pagination"
    )
)
# Inside the main content, these are as likely to be the subject of the page.
_FRAME_NAME = re.compile(_NAME_PATTERN.format("menu|sidebar|footer|toc|related(?:-posts)?|ads?"))
_REFERENCES_NAME = re.compile(r"(?i)footnote|endnote|references|biblio|citation|sources")
_CONSENT_NAME = re.compile(r"(?i)cookie|consent|gdpr")
_CONSENT_TEXT = re.compile(r"(?i)\buses? cookies\b|\baccept (?:all )?cookies\b")
_LEGAL_NOTICE = re.compile(r"(?i)©|\bcopyright\b|all rights reserved")
_MAX_NOTICE_LENGTH = 400
_MAX_LABEL_LENGTH = 15
_MIN_SENTENCE_LENGTH = 15
_MIN_MENU_LINK_COUNT = 3
_MENU_LINK_DENSITY = 0.85
_WIDGET_LINK_DENSITY = 0.5


def find_boilerplate(body: Node) -> set[int]:
    """Return the `mem_id` of each element in `body` that is not part of the page's content."""
    titles = body.css("h1")
    main = next((node for node in body.css(_MAIN) if node.text(strip=True)), None)
    nodes = [node for node in body.css(_NAVIGATION) if not _has_prose(node)]
    nodes += (node for node in _find_periphery(body, main) if _is_page_frame(node, len(titles)))
    nodes += _find_widgets(body)
    nodes += _find_menus(body, titles[0] if titles and main is None else None)
    nodes = [node for node in nodes if not _REFERENCES_NAME.search(_get_names(node))]
    # An unclosed tag makes the content a descendant of the navigation.
    anchor = main or (titles[0] if len(titles) == 1 else None)
    return {node.mem_id for node in nodes} - {node.mem_id for node in _iter_ancestors(anchor)}


def _find_periphery(body: Node, main: Node | None) -> Iterator[Node]:
    """Yield the page's own landmarks, and the elements outside `main`."""
    content_ids = {node.mem_id for node in body.css(_CONTENT_LANDMARKS)}
    yield from (node for node in body.css(_LANDMARKS) if node.mem_id not in content_ids)
    for ancestor in _iter_ancestors(main):
        if ancestor.parent is not None:
            yield from (node for node in ancestor.parent.iter() if not node.css_first(_MAIN))


def _is_page_frame(node: Node, title_count: int) -> bool:
    length = _count_characters(node)
    is_footer = node.tag == "footer" or node.attrs.get("role") == "contentinfo"
    is_footer = is_footer or "footer" in _get_names(node)
    if is_footer and length < _MAX_NOTICE_LENGTH and _is_legal_notice(node):
        return True
    if _has_prose(node):
        return False
    is_site_name = node.tag == "header" and title_count > 1 and length <= _MAX_LABEL_LENGTH
    return is_site_name or _compute_link_density(node) > _WIDGET_LINK_DENSITY


def _is_legal_notice(node: Node) -> bool:
    """Return whether `node` has a copyright line, and no sentence in another paragraph."""
    paragraphs = (p for p in node.css("p, li") if not _LEGAL_NOTICE.search(p.text()))
    return _LEGAL_NOTICE.search(node.text()) is not None and not any(map(_has_prose, paragraphs))


def _find_widgets(body: Node) -> Iterator[Node]:
    content_ids = {node.mem_id for node in body.css(f":is(article, {_MAIN}) {_NAMED_CONTAINERS}")}
    for node in body.css(_NAMED_CONTAINERS):
        names = _get_names(node)
        # Documentation tools name a section after its heading, which may be "Navigation".
        if "section" in names.split():
            continue
        if _WIDGET_NAME.search(names) or (
            _FRAME_NAME.search(names) and node.mem_id not in content_ids
        ):
            is_links = _compute_link_density(node) > _WIDGET_LINK_DENSITY
            if (is_links and not _has_prose(node)) or node.text(strip=True) == "Advertisement":
                yield node
        elif (
            _CONSENT_NAME.search(names)
            and _count_characters(node) < _MAX_NOTICE_LENGTH
            and _CONSENT_TEXT.search(node.text())
            and (node.css_first("a, button") or re.search("banner|notice|popup|bar", names))
        ):
            yield node


def _find_menus(body: Node, title: Node | None) -> Iterator[Node]:
    """Yield the rows of short links above `title`, and the lists that repeat the headings."""
    for ancestor in _iter_ancestors(title):
        node = ancestor
        while (previous := node.prev) is not None:
            node = previous
            links = _get_menu_links(node, "a[href]") if node.is_element_node else []
            if links and _count_characters(node) <= _MAX_LABEL_LENGTH * len(links):
                yield node
    headings = {node.text(strip=True) for node in body.css(_HEADINGS)}
    for node in body.css("ul, ol") if len(headings) >= _MIN_MENU_LINK_COUNT else ():
        links = _get_menu_links(node, "a[href^='#']")
        repeats_headings = links and all(link.text(strip=True) in headings for link in links)
        if repeats_headings and _compute_link_density(node) == 1:
            yield node


def _get_menu_links(node: Node, selector: str) -> list[Node]:
    links = node.css(selector)
    is_menu = (
        len(links) >= _MIN_MENU_LINK_COUNT and _compute_link_density(node) > _MENU_LINK_DENSITY
    )
    return links if is_menu else []


def _has_prose(node: Node) -> bool:
    """Return whether `node` has code, or a sentence end after words that are not a link."""
    if node.css_first("pre"):
        return True
    link_text_ids = {
        child.mem_id for link in node.css("a[href]") for child in link.traverse(include_text=True)
    }
    text = "".join(
        child.text_content or ""
        for child in node.traverse(include_text=True)
        if child.is_text_node and child.mem_id not in link_text_ids
    )
    text = " ".join(text.split())
    return SENTENCE_END_PATTERN.search(text, _MIN_SENTENCE_LENGTH) is not None


def _compute_link_density(node: Node) -> float:
    return sum(map(_count_characters, node.css("a[href]"))) / max(_count_characters(node), 1)


def _get_names(node: Node) -> str:
    return " ".join(node.attrs.get(name) or "" for name in ("class", "id", "role"))


def _count_characters(node: Node) -> int:
    return len(node.text(strip=True))


def _iter_ancestors(node: Node | None) -> Iterator[Node]:
    """Yield `node` and its ancestors below the body."""
    while node is not None and node.tag != "body":
        yield node
        node = node.parent
