"""Content that is set aside while a page is converted. A numbered marker holds its place."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TypeAlias

from wiki.mediawiki.dump.names import PageTitle
from wiki.mediawiki.wikitext.braces import ExtensionTag

# A marker is a number between two DEL characters, which the dump's reader removes from wikitext.
DELIMITER = "\x7f"
MARKER = re.compile(f"{DELIMITER}([0-9]{{1,9}}){DELIMITER}")

_WIKITEXT_SYNTAX = re.compile(r"""[<>\[\]{}|'"=*:_~-]|&(?!#?\w+;)|(?<!&)#""")


@dataclass(frozen=True)
class FinishedMarkdown:
    """Markdown that needs no more conversion, and what it says in plain text."""

    markdown: str
    plain: str = ""
    is_block: bool = False


@dataclass(frozen=True)
class Transclusion:
    """A use of a content template, which becomes an include if an include would show the same.

    `text` is the expanded wikitext. `depends_on_host` says that it used the host page's title
    or variables.
    """

    title: PageTitle
    arguments: Mapping[str, str]
    text: str
    depends_on_host: bool


@dataclass(frozen=True)
class RulingTemplateUse:
    """A use of a ruling template. Its marker follows the template's expanded `text`."""

    key: str
    template: PageTitle
    arguments: Mapping[str, str]
    text: str


HeldContent: TypeAlias = FinishedMarkdown | Transclusion | RulingTemplateUse | ExtensionTag

_NOTHING = FinishedMarkdown("")


class Placeholders:
    """The content that has been set aside from one text, by its markers' numbers."""

    def __init__(self) -> None:
        self._contents: list[HeldContent] = []

    def add(self, content: HeldContent) -> str:
        """Sets content aside, and returns the marker to put in its place."""
        number = len(self._contents)
        self._contents.append(content)
        return f"{DELIMITER}{number}{DELIMITER}"

    def get(self, number: str) -> HeldContent:
        """The content that a marker stands for. An unknown number stands for nothing."""
        index = int(number)
        if index < len(self._contents):
            return self._contents[index]
        return _NOTHING

    def get_finished(self, number: str) -> FinishedMarkdown:
        """The Markdown that a marker stands for. Unconverted content counts as nothing."""
        content = self.get(number)
        if isinstance(content, FinishedMarkdown):
            return content
        return _NOTHING


def escape_wikitext(text: str) -> str:
    """Writes text as wikitext in which nothing is markup. Entities are left as they are."""
    return _WIKITEXT_SYNTAX.sub(as_entity, text).replace("\n", "&#10;")


def as_entity(character: re.Match[str]) -> str:
    """A replacement for `re.sub` that writes the matched character as a numeric entity."""
    return f"&#{ord(character[0])};"
