"""Refuses the few kinds of text whose cost to parse or show is out of proportion to its size."""

import re
import unicodedata
from collections.abc import Iterable

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.token import Token

from wiki.articles.limits import ArticleError, ArticleLimits, size_text

_SYMBOLS = re.compile(r"(?:[^\w\s\x00-\x7f]|[\uff9e\uff9f])+")
_MOST_MARKS = 200  # Normalising a run of them takes time as its square.
# About what each comes to in HTML. Ordinary text stays within `_FREE` times its own size.
_EMPTY_CELL, _HEADING, _FREE = 15, 150, 3
_SPARE_LOOKS = 10_000


class Bounds:
    """One article's. `extra` is what it adds to a page's expanded size, beyond its own text."""

    def __init__(self, body: str, limits: ArticleLimits) -> None:
        self.limits = limits
        self.weight = -_FREE * len(body.encode(errors="replace"))
        self.looks_left = len(body) + _SPARE_LOOKS
        self.weighed = 0
        for run in () if body.isascii() else _SYMBOLS.findall(body):
            if sum(unicodedata.category(c) in ("Mn", "Mc", "Lm") for c in run) > _MOST_MARKS:
                raise ArticleError(f"At most {_MOST_MARKS} accents may follow one letter.")

    @property
    def extra(self) -> int:
        return max(self.weight, 0)

    def weigh_blocks(self, tokens: list[Token]) -> None:
        """A table's short rows are filled out with cells."""
        new, self.weighed = tokens[self.weighed :], len(tokens)
        for token in new:
            if token.type == "heading_open":
                self._add(_HEADING)
            elif token.type == "inline" and not token.content:
                self._add(_EMPTY_CELL)

    def weigh_links(self, tokens: Iterable[Token]) -> None:
        """A link that is defined once may be used thousands of times."""
        for token in tokens:
            if token.attrs:
                self._add(sum(len(str(each)) for each in token.attrs.values()))

    def _add(self, weight: int) -> None:
        self.weight += weight
        if self.weight > self.limits.expanded_bytes:
            raise ArticleError(
                f"A page may come to at most {size_text(self.limits.expanded_bytes)}, with its "
                "headings, tables and links written out."
            )


def add_bounds(parser: MarkdownIt) -> None:
    """`parse` must then be given an environment with the `bounds`."""
    alt = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before(parser.block.ruler.get_all_rules()[0], "look", _look, {"alt": alt})
    parser.core.ruler.after("block", "last", lambda s: s.env["bounds"].weigh_blocks(s.tokens))


def _look(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """Each quotation around a line that has no “>” of its own looks at that line again."""
    bounds: Bounds = state.env["bounds"]
    if not silent:
        bounds.weigh_blocks(state.tokens)
        return False
    bounds.looks_left -= 1
    if bounds.looks_left < 0:
        raise ArticleError("A quotation here runs on too far. Start each of its lines with “>”.")
    return False
