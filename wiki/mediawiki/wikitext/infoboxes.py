"""Lays out Fandom's portable `<infobox>` as a table of two columns."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from wiki.mediawiki.wikitext.braces import parse_attributes

_FIELDS = ("title", "data", "image")
_PARTS = "header navigation group panel section label default format caption alt"
# Its content is XML with wikitext in it, which an XML parser would refuse for a bare "&" or <br>.
_TAG = re.compile(
    r"<!--.*?(?:-->|\Z)"
    rf"|<(?P<end>/?)(?P<name>{'|'.join([*_FIELDS, *_PARTS.split()])})"
    r"(?P<attributes>[\s/][^<>]{0,1000})?>",
    re.DOTALL,
)
_MARKUP = re.compile(r"\[\[|[<\x7f]")


@dataclass
class _Part:
    name: str
    source: str = ""
    text: str = ""
    parts: list["_Part"] = field(default_factory=list)

    def part(self, name: str) -> "_Part":
        return next((part for part in self.parts if part.name == name), _Part(name))


@dataclass(frozen=True)
class Infobox:
    """`argument` gives the template's argument of a name, and `expand` expands wikitext in it."""

    argument: Callable[[str], str]
    expand: Callable[[str], str]

    def to_table(self, content: str) -> str:
        rows = "".join(self._rows(_parse(content)))
        return f"<table>{rows}</table>" if rows else ""

    def _rows(self, group: _Part) -> Iterator[str]:
        """A row for each field that has a value. A heading is shown only above such a row."""
        heading = ""
        for part in group.parts:
            if part.name in ("header", "label"):
                heading = self._text(part)
            elif rows := "".join(self._part_rows(part)):
                if heading:
                    yield _wide_row("th", heading)
                heading = ""
                yield rows

    def _part_rows(self, part: _Part) -> Iterator[str]:
        if part.name not in (*_FIELDS, "navigation"):
            yield from self._rows(part)
            return
        value = self._text(part) if part.name == "navigation" else self._value(part)
        if not value:
            return
        if part.name == "image":
            value = self._image(value, part)
        if label := self._text(part.part("label")):
            yield f"<tr><th>{label}</th><td>\n{value}\n</td></tr>"
        else:
            yield _wide_row("th" if part.name == "title" else "td", value)

    def _value(self, part: _Part) -> str:
        given = self.argument(part.source).strip()
        if not given:
            return self._text(part.part("default"))
        return self._text(part.part("format")) or given

    def _image(self, value: str, part: _Part) -> str:
        """The value may be a file's name, a whole image, or a gallery."""
        if not _MARKUP.search(value):
            name = value.partition("|")[0].rpartition(":")[2]
            value = f"[[File:{name}|270px|alt={self._value(part.part('alt'))}]]"
        return f"{value}<br>{self._value(part.part('caption'))}"

    def _text(self, part: _Part) -> str:
        return self.expand(part.text).strip()


def _wide_row(tag: str, content: str) -> str:
    return f"<tr><{tag} colspan=2>\n{content}\n</{tag}></tr>"


def _parse(content: str) -> _Part:
    stack = [_Part("infobox")]
    position = 0
    for tag in _TAG.finditer(content):
        stack[-1].text += content[position : tag.start()]
        position = tag.end()
        if tag["end"]:
            if tag["name"] == stack[-1].name:
                stack.pop()
        elif tag["name"]:
            attributes = tag["attributes"] or ""
            source = parse_attributes(attributes.removesuffix("/")).get("source", "")
            stack[-1].parts.append(_Part(tag["name"], source))
            if not attributes.endswith("/"):
                stack.append(stack[-1].parts[-1])
    return stack[0]
