"""What is set aside while a page is converted. A numbered marker holds each one's place."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

from wiki.mediawiki.dump.names import Title
from wiki.mediawiki.wikitext.braces import Tag

MARKER = re.compile("\x7f([0-9]{1,9})\x7f")
_SPECIAL = re.compile(r"""[<>\[\]{}|'"=*:_~-]|&(?!#?\w+;)|(?<!&)#""")


@dataclass(frozen=True)
class Done:
    """Finished Markdown, and what it says in plain text."""

    markdown: str
    plain: str = ""
    is_block: bool = False


@dataclass(frozen=True)
class Transcluded:
    """A content template's text, which becomes an include if that would say the same."""

    title: Title
    arguments: Mapping[str, str]
    text: str
    names_its_host: bool


@dataclass(frozen=True)
class Cited:
    """Follows the text of a ruling template."""

    key: str
    template: Title
    arguments: Mapping[str, str]
    text: str


Piece: TypeAlias = Done | Transcluded | Cited | Tag


@dataclass
class Pieces:
    held: list[Piece] = field(default_factory=list)

    def hold(self, piece: Piece) -> str:
        self.held.append(piece)
        return f"\x7f{len(self.held) - 1}\x7f"

    def at(self, number: str) -> Piece:
        return self.held[int(number)] if int(number) < len(self.held) else Done("")

    def done(self, number: str) -> Done:
        piece = self.at(number)
        return piece if isinstance(piece, Done) else Done("")


def literal(text: str) -> str:
    """Wikitext that shows this text, and in which nothing is markup."""
    return _SPECIAL.sub(lambda mark: f"&#{ord(mark[0])};", text).replace("\n", "&#10;")
