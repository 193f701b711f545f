"""Finds templates, their arguments and extension tags in wikitext, in one pass.

mwparserfromhell is not used: it keeps a bar inside a tag, italics or an external link, where
MediaWiki ends the argument, and its time grows with the square of unclosed braces.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

TAGS = "nowiki|pre|ref|references|gallery|syntaxhighlight|source|math|poem|templatestyles"
_TOKEN = re.compile(
    rf"\{{{{2,}}|\}}{{2,}}|\[\[|\]\]|\||^={{2,}}[^\n|{{}}<\[\]]*|=|<!--"
    rf"|<(?P<tag>{TAGS})(?P<attributes>[\s/][^<>]{{0,1000}})?>",
    re.IGNORECASE | re.MULTILINE,
)
_PARTIAL = re.compile(
    r"<!--.*?(?:-->|\Z)|<(nowiki|pre)>.*?(?:</\1>|\Z)"
    r"|<(?P<end>/?)(?P<name>noinclude|includeonly|onlyinclude)\s*(?P<empty>/?)>",
    re.IGNORECASE | re.DOTALL,
)
_LINE_END = re.compile(r"[ \t]*\n")
_DEEPEST = 60


class Tag(NamedTuple):
    """A comment is a tag with no name."""

    name: str
    attributes: str
    content: str


@dataclass
class Part:
    """What lies between two bars. `equals` is the place of the sign that ends its name."""

    nodes: list["Node"] = field(default_factory=list)
    equals: int | None = None

    @property
    def name(self) -> list["Node"]:
        return self.nodes[: self.equals or 0]

    @property
    def value(self) -> list["Node"]:
        return self.nodes if self.equals is None else self.nodes[self.equals + 1 :]


@dataclass
class Call:
    """`{{…}}`, or with three braces a parameter."""

    parts: list[Part]
    is_parameter: bool
    starts_line: bool


Node: TypeAlias = str | Tag | Call


@dataclass
class _Open:
    mark: str
    starts_line: bool = False
    parts: list[Part] = field(default_factory=lambda: [Part()])

    def as_text(self) -> list[Node]:
        return [self.mark, *[node for part in self.parts for node in ("|", *part.nodes)][1:]]


class Stretch(NamedTuple):
    text: str
    is_on_page: bool
    is_included: bool


def stretches(text: str) -> list[Stretch]:
    """The text, cut where noinclude, includeonly and onlyinclude change who sees it."""
    tags = [match for match in _PARTIAL.finditer(text) if match["name"]]
    is_chosen = any(match["name"] == "onlyinclude" and match["end"] for match in tags)
    found, inside, done = [], set[str](), 0
    for match in [*tags, None]:
        is_included = "onlyinclude" in inside if is_chosen else True
        piece = text[done : match.start() if match else None]
        found.append(
            Stretch(piece, "includeonly" not in inside, is_included and "noinclude" not in inside)
        )
        if match:
            done, name = match.end(), match["name"].lower()
            inside = inside - {name} if match["end"] or match["empty"] else inside | {name}
    return found


def parse(text: str) -> list[Node]:
    stack, done, unclosed = [_Open("")], 0, set[str]()
    while match := _TOKEN.search(text, done):
        top, token = stack[-1], match[0]
        part = top.parts[-1]
        before, done = text[done : match.start()], match.end()
        part.nodes.append(before)
        if token[0] in "{[" and len(stack) <= _DEEPEST:
            stack.append(_Open(token, match.start() == 0 or text[match.start() - 1] == "\n"))
        elif token[0] == "}":
            _close_braces(stack, len(token))
        elif token == "]]" and top.mark == "[[":
            stack.pop()
            stack[-1].parts[-1].nodes += [*top.as_text(), token]
        elif token == "|" and top.mark.startswith("{"):
            top.parts.append(Part())
        elif token == "<!--":
            done = _comment(text, done, part)
        elif match["tag"] and (tag := _tag(text, match, unclosed)):
            part.nodes.append(tag[0])
            done = tag[1]
        else:
            if token == "=" and part.equals is None and len(top.parts) > 1:
                part.equals = len(part.nodes)
            part.nodes.append(token)
    return [node for each in stack for node in each.as_text()] + [text[done:]]


def _close_braces(stack: list[_Open], count: int) -> None:
    while count >= 2 and (top := stack[-1]).mark.startswith("{"):
        taken = min(count, len(top.mark), 3)
        call, left = Call(top.parts, taken == 3, top.starts_line), top.mark[taken:]
        count -= taken
        if 2 <= len(left) <= _DEEPEST:
            stack[-1] = _Open(left, parts=[Part([call])])
        else:
            stack.pop()
            stack[-1].parts[-1].nodes += [left, call]
    stack[-1].parts[-1].nodes.append("}" * count)


def _comment(text: str, start: int, part: Part) -> int:
    """One that has a line to itself takes the line with it."""
    end = text.find("-->", start)
    end = len(text) if end < 0 else end
    before, rest = str(part.nodes[-1]).rstrip(" \t"), _LINE_END.match(text, end + 3)
    is_alone = rest and (
        before.endswith("\n") or (not before and text[start - 5 : start - 4] == "\n")
    )
    if is_alone:
        part.nodes[-1] = before
    part.nodes.append(Tag("", "", text[start:end]))
    return rest.end() if rest and is_alone else end + 3


def _tag(text: str, match: re.Match[str], unclosed: set[str]) -> tuple[Tag, int] | None:
    name, attributes = match["tag"].lower(), match["attributes"] or ""
    if attributes.endswith("/"):
        return Tag(name, attributes[:-1], ""), match.end()
    closing = re.compile(rf"</{name}\s*>", re.IGNORECASE)
    if name not in unclosed and (end := closing.search(text, match.end())):
        return Tag(name, attributes, text[match.end() : end.start()]), end.end()
    unclosed.add(name)
    return None


def calls(nodes: list[Node]) -> Iterator[Call]:
    """However deep."""
    for node in nodes:
        if isinstance(node, Call):
            yield node
            for part in node.parts:
                yield from calls(part.nodes)


def attributes(text: str) -> dict[str, str]:
    pairs = re.findall(r"""\b(\w{1,20})\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""", text[:1000])
    return {name.lower(): "".join(value).strip() for name, *value in pairs}
