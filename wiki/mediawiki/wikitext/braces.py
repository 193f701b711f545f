"""Finds templates, their arguments and extension tags in wikitext, in one pass.

mwparserfromhell is not used: it keeps a bar inside a tag, italics or an external link, where
MediaWiki ends the argument, and its time grows with the square of unclosed braces.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

# Tags of well-known extensions that have no form here, so that only their words are shown.
_PLAIN_TAG_NAMES = """categorytree ce charinsert chem choose createbox discord dpl dynamicpagelist
embedvideo forum graph hiero imagemap indicator inputbox mapframe maplink poll rss score spoiler
templatedata timeline twitter verbatim youtube"""
PLAIN_TAGS = tuple(_PLAIN_TAG_NAMES.split())
EXTENSION_TAGS = (
    "nowiki",
    "pre",
    "ref",
    "references",
    "gallery",
    "syntaxhighlight",
    "source",
    "math",
    "poem",
    "templatestyles",
    "infobox",
    "tabber",
    "tabs",
    "tab",
    "tabview",
    "ac_metadata",
    *PLAIN_TAGS,
)
# Marks that hold no words: those for translators, for columns, and for naming sections.
_WORDLESS = (
    r"<translate(?: nowrap)?>\n?|\n?</translate>|<tvar[ |][^<>]{0,100}>|</tvar>|</>"
    r"|(?<!=)(?<!= )<!--T:[^<>]{1,30}-->[ \n]?|<!--T:[^<>]{1,30}-->"
    r"|</?(?:languages|mainpage-[a-z-]{1,30}|section (?:begin|end)\b)[^<>]{0,200}>"
)
_TOKEN = re.compile(
    r"\{{2,}|\}{2,}|\[\[|\]\]|\|"
    r"|^={2,}[^\n|{}<\[\]]*"  # A heading, whose equals signs do not end an argument's name.
    rf"|(?P<wordless>{_WORDLESS})"
    r"|=|<!--"
    rf"|<(?P<tag>{'|'.join(EXTENSION_TAGS)})(?P<attributes>[\s/][^<>]{{0,1000}})?>",
    re.IGNORECASE | re.MULTILINE,
)
_ATTRIBUTE = re.compile(r"""\b(\w{1,20})\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_LINE_END = re.compile(r"[ \t]*\n")
_MAX_ATTRIBUTES_LENGTH = 1000
_MAX_DEPTH = 60
_TEMPLATE_BRACES = 2
_PARAMETER_BRACES = 3


class ExtensionTag(NamedTuple):
    """A tag such as `<ref>`, with its unparsed content. A comment is a tag with no name."""

    name: str
    attributes: str
    content: str


@dataclass
class CallPart:
    """The nodes between two bars of a call: the call's name, or an argument.

    In a named argument, `equals_index` is the index of the "=" node that ends the name.
    """

    nodes: list["Node"] = field(default_factory=list)
    equals_index: int | None = None

    @property
    def is_named(self) -> bool:
        return self.equals_index is not None

    @property
    def name(self) -> list["Node"]:
        if self.equals_index is None:
            return []
        return self.nodes[: self.equals_index]

    @property
    def value(self) -> list["Node"]:
        if self.equals_index is None:
            return self.nodes
        return self.nodes[self.equals_index + 1 :]


@dataclass
class Call:
    """A `{{template}}` or `{{function:}}`, or with three braces a `{{{parameter}}}`."""

    parts: list[CallPart]
    is_parameter: bool
    starts_line: bool


Node: TypeAlias = str | ExtensionTag | Call


@dataclass
class _OpenBracket:
    """A run of `{`, or a `[[`, that has not been closed yet, and what has followed it."""

    opening: str
    starts_line: bool = False
    parts: list[CallPart] = field(default_factory=lambda: [CallPart()])

    @property
    def is_braces(self) -> bool:
        return self.opening.startswith("{")

    def as_text(self) -> list[Node]:
        """The nodes as they were written, for a bracket that turns out not to start a call."""
        nodes: list[Node] = [self.opening, *self.parts[0].nodes]
        for part in self.parts[1:]:
            nodes += ["|", *part.nodes]
        return nodes


def parse(text: str) -> list[Node]:
    """Parses wikitext into text, tags and calls. Brackets that are never closed stay as text."""
    return _Parser(text).parse()


class _Parser:
    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.stack = [_OpenBracket("")]  # The first entry holds the top level.
        self.unclosed_tags: set[str] = set()

    def parse(self) -> list[Node]:
        while match := _TOKEN.search(self.text, self.position):
            self._add(self.text[self.position : match.start()])
            self.position = match.end()
            self._read_token(match)
        nodes = []
        for bracket in self.stack:
            nodes += bracket.as_text()
        nodes.append(self.text[self.position :])
        return nodes

    def _add(self, *nodes: Node) -> None:
        self.stack[-1].parts[-1].nodes += nodes

    def _starts_line(self, position: int) -> bool:
        return position == 0 or self.text[position - 1] == "\n"

    def _read_token(self, match: re.Match[str]) -> None:
        token = match[0]
        bracket = self.stack[-1]
        if match["wordless"]:
            return
        if token[0] in "{[" and len(self.stack) <= _MAX_DEPTH:
            self.stack.append(_OpenBracket(token, self._starts_line(match.start())))
        elif token[0] == "}":
            self._close_braces(len(token))
        elif token == "]]" and bracket.opening == "[[":
            # A link is tracked only so that its bars do not split the call around it.
            self.stack.pop()
            self._add(*bracket.as_text(), token)
        elif token == "|" and bracket.is_braces:
            bracket.parts.append(CallPart())
        elif token == "=":
            part = bracket.parts[-1]
            is_argument = len(bracket.parts) > 1
            if is_argument and not part.is_named:
                part.equals_index = len(part.nodes)
            self._add(token)
        elif token == "<!--":
            self._read_comment(match)
        elif match["tag"]:
            self._read_tag(match)
        else:
            self._add(token)

    def _close_braces(self, count: int) -> None:
        """Closes as many calls as a run of `}` can, innermost first."""
        while count >= _TEMPLATE_BRACES and self.stack[-1].is_braces:
            bracket = self.stack.pop()
            matched = min(count, len(bracket.opening), _PARAMETER_BRACES)
            count -= matched
            call = Call(bracket.parts, matched == _PARAMETER_BRACES, bracket.starts_line)
            still_open = bracket.opening[matched:]
            if _TEMPLATE_BRACES <= len(still_open) <= _MAX_DEPTH:
                self.stack.append(_OpenBracket(still_open, parts=[CallPart([call])]))
            else:
                self._add(still_open, call)
        self._add("}" * count)

    def _read_comment(self, opening: re.Match[str]) -> None:
        """Reads a comment. A comment that has a line to itself takes the line with it."""
        end = self.text.find("-->", opening.end())
        if end < 0:
            end = len(self.text)
        self.position = end + len("-->")

        nodes = self.stack[-1].parts[-1].nodes
        before = str(nodes[-1]).rstrip(" \t")
        if before:
            follows_newline = before.endswith("\n")
        else:
            follows_newline = self.text.endswith("\n", 0, opening.start())
        line_end = _LINE_END.match(self.text, self.position)
        if follows_newline and line_end:
            nodes[-1] = before
            self.position = line_end.end()
        nodes.append(ExtensionTag("", "", self.text[opening.end() : end]))

    def _read_tag(self, opening: re.Match[str]) -> None:
        """Reads an extension tag up to its end tag. Without an end tag, it is text."""
        name = opening["tag"].lower()
        attributes = opening["attributes"] or ""
        if attributes.endswith("/"):
            self._add(ExtensionTag(name, attributes[:-1], ""))
            return

        closing = None
        if name not in self.unclosed_tags:  # Repeating a failed search would take quadratic time.
            closing = re.compile(rf"</{name}\s*>", re.IGNORECASE).search(self.text, opening.end())
        if closing is None:
            self.unclosed_tags.add(name)
            self._add(opening[0])
            return
        self._add(ExtensionTag(name, attributes, self.text[opening.end() : closing.start()]))
        self.position = closing.end()


def as_written(nodes: list[Node]) -> str:
    """The nodes as wikitext again, without comments."""
    texts = []
    for node in nodes:
        if isinstance(node, str):
            texts.append(node)
        elif isinstance(node, Call):
            count = _PARAMETER_BRACES if node.is_parameter else _TEMPLATE_BRACES
            inside = "|".join(as_written(part.nodes) for part in node.parts)
            texts.append("{" * count + inside + "}" * count)
        elif node.name:
            texts.append(f"<{node.name}{node.attributes}>{node.content}</{node.name}>")
    return "".join(texts)


def walk_calls(nodes: list[Node]) -> Iterator[Call]:
    """Yields every call among the nodes, however deeply it is nested."""
    for node in nodes:
        if isinstance(node, Call):
            yield node
            for part in node.parts:
                yield from walk_calls(part.nodes)


def parse_attributes(text: str) -> dict[str, str]:
    """Parses a tag's attributes, whose values may be in either kind of quotes or in none."""
    attributes = {}
    for name, *alternatives in _ATTRIBUTE.findall(text[:_MAX_ATTRIBUTES_LENGTH]):
        attributes[name.lower()] = "".join(alternatives).strip()
    return attributes
