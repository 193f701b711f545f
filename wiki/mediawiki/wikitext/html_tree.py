"""Parses HTML into a tree. nh3 first balances it as a browser would, as MediaWiki does too."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from html import unescape
from typing import TypeAlias

import nh3

_BLOCK_NAMES = (
    "blockquote caption center dd div dl dt h1 h2 h3 h4 h5 h6 hr li ol p pre table td th tr ul"
)
_INLINE_NAMES = """abbr b bdi bdo big br cite code data del dfn em font i ins kbd mark q rb rp rt
ruby s samp small span strike strong sub sup time tt u var wbr"""
BLOCK_TAGS = frozenset(_BLOCK_NAMES.split())
ALLOWED_TAGS = BLOCK_TAGS | frozenset(_INLINE_NAMES.split())
_VOID_TAGS = {"br", "hr", "wbr"}

_CLEANER = nh3.Cleaner(
    tags=set(ALLOWED_TAGS),
    attributes={"*": {"class", "data", "colspan", "rowspan", "start", "value"}},
)
# These need only read what nh3 writes, which is regular.
_TAG = re.compile(r"<(/?)(\w+)([^>]*)>")
_ATTRIBUTE = re.compile(r'(\w+)="(\w*)"')
_MAX_DEPTH = 100


@dataclass
class Element:
    """An HTML element. `has_blocks` says that there is a block element somewhere inside it."""

    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["HtmlNode"] = field(default_factory=list)
    has_blocks: bool = False

    @property
    def box_role(self) -> str:
        """The element's part in a collapsible box: "open", "closed", "content" or blank."""
        return self.attributes.get("class", "")

    @property
    def is_box(self) -> bool:
        return self.box_role in ("open", "closed")

    @property
    def is_inline(self) -> bool:
        return not self.has_blocks and self.tag not in BLOCK_TAGS

    def int_attribute(self, name: str) -> int:
        """A numeric attribute such as `colspan`, which is 1 if it is absent."""
        return int(self.attributes.get(name, 1))

    def child_elements(self, *tags: str) -> list["Element"]:
        return [node for node in self.children if isinstance(node, Element) and node.tag in tags]


HtmlNode: TypeAlias = Element | str


def walk(nodes: Iterable[HtmlNode]) -> Iterator[HtmlNode]:
    """Yields the nodes and all their descendants, in reading order."""
    for node in nodes:
        yield node
        if isinstance(node, Element):
            yield from walk(node.children)


def _text_node(text: str, ancestors: list[Element]) -> HtmlNode:
    """Text, which is struck through if the style of any element around it says so."""
    if text.strip() and any(each.attributes.get("data") == "struck" for each in ancestors):
        return Element("s", children=[text])
    return text


def parse_html(html: str) -> list[HtmlNode]:
    """Parses a fragment. Tags deeper than any real page has are dropped, and their text is kept."""
    html = _CLEANER.clean(html)
    root = Element("div")
    stack = [root]
    dropped_depth = 0
    position = 0
    for match in _TAG.finditer(html):
        parent = stack[-1]
        if text := html[position : match.start()]:
            parent.children.append(_text_node(unescape(text), stack))
        position = match.end()

        is_end_tag, tag, attributes = match.groups()
        if is_end_tag and dropped_depth:
            dropped_depth -= 1
            parent.children.append(" ")
        elif is_end_tag:
            closed = stack.pop()
            stack[-1].has_blocks |= closed.has_blocks
        elif len(stack) > _MAX_DEPTH and tag not in _VOID_TAGS:
            dropped_depth += 1
            parent.children.append(" ")
        else:
            element = Element(tag)
            if attributes:
                element.attributes = dict(_ATTRIBUTE.findall(attributes))
            parent.children.append(element)
            parent.has_blocks |= tag in BLOCK_TAGS
            if tag not in _VOID_TAGS:
                stack.append(element)
    if text := html[position:]:
        stack[-1].children.append(unescape(text))
    return root.children
