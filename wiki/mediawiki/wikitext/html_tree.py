"""HTML as a tree. nh3 first balances it as a browser would, which is what MediaWiki does too."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape

import nh3

_BLOCKS = (
    "blockquote caption center dd div dl dt h1 h2 h3 h4 h5 h6 hr li ol p pre table td th tr ul"
)
_INLINE = """abbr b bdi bdo big br cite code data del dfn em font i ins kbd mark q rb rp rt ruby s
samp small span strike strong sub sup time tt u var wbr"""
BLOCKS = frozenset(_BLOCKS.split())
TAGS = BLOCKS | frozenset(_INLINE.split())

_CLEANER = nh3.Cleaner(
    tags=set(TAGS), attributes={"*": {"class", "colspan", "rowspan", "start", "value"}}
)
_TAG = re.compile(r"<(/?)(\w+)([^>]*)>")
_EMPTY = {"br", "hr", "wbr"}
_DEEPEST = 100


@dataclass
class Element:
    tag: str
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element | str"] = field(default_factory=list)
    has_blocks: bool = False

    @property
    def role(self) -> str:
        return self.attributes.get("class", "")

    def number(self, name: str) -> int:
        return int(self.attributes.get(name, 1))

    def within(self, *tags: str) -> list["Element"]:
        return [each for each in self.children if isinstance(each, Element) and each.tag in tags]

    def walk(self) -> Iterator["Element | str"]:
        for child in self.children:
            yield child
            if isinstance(child, Element):
                yield from child.walk()


def tree(html: str) -> Element:
    """Tags deeper than any real page has are dropped, and their text is kept."""
    pieces, stack, skipped = _TAG.split(_CLEANER.clean(html)), [Element("div")], 0
    for place in range(0, len(pieces), 4):
        if text := pieces[place]:
            stack[-1].children.append(unescape(text))
        if place + 1 == len(pieces):
            break
        is_end, tag, given = pieces[place + 1 : place + 4]
        if tag not in _EMPTY and (skipped if is_end else len(stack) > _DEEPEST):
            skipped += -1 if is_end else 1
            stack[-1].children.append(" ")
        elif is_end:
            ended = stack.pop()
            stack[-1].has_blocks |= ended.has_blocks
        else:
            element = Element(tag, dict(re.findall(r'(\w+)="(\w*)"', given)) if given else {})
            stack[-1].children.append(element)
            stack[-1].has_blocks |= tag in BLOCKS
            stack += [element] * (tag not in _EMPTY)
    return stack[0]
