"""Refuses the few kinds of text whose cost to parse or show is out of proportion to its size."""

import re
import unicodedata
from collections.abc import Iterable

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.token import Token

from wiki.articles.limits import ArticleError, ArticleLimits, size_text

# The key under which the parser's environment holds the article's `CostMeter`.
COST_METER = "cost_meter"
# The blocks whose parsers try other rules on each of their lines, to see whether the block ends.
INTERRUPTIBLE_BLOCKS = ["paragraph", "reference", "blockquote", "list"]

# A run of characters that may be combining accents. U+FF9E and U+FF9F count as letters, but
# normalise to accents.
_SYMBOL_RUN = re.compile(r"(?:[^\w\s\x00-\x7f]|[\uff9e\uff9f])+")
_ACCENT_CATEGORIES = ("Mn", "Mc", "Lm")
# The time to normalise a run of accents grows as the square of its length.
_MOST_ACCENTS = 200

# About how much HTML each of these becomes.
_EMPTY_CELL_BYTES = 15
_HEADING_BYTES = 150
# Ordinary text makes less markup than this many times its own size, and is not charged for it.
_FREE_MARKUP_RATIO = 3
# An article may use one look-ahead for each of its characters, and this many more.
_SPARE_LOOK_AHEADS = 10_000


def check_accents(body: str) -> None:
    """Refuses text that piles so many accents on a letter that normalising it would be slow."""
    if body.isascii():
        return
    for run in _SYMBOL_RUN.findall(body):
        accents = sum(unicodedata.category(character) in _ACCENT_CATEGORIES for character in run)
        if accents > _MOST_ACCENTS:
            raise ArticleError(f"At most {_MOST_ACCENTS} accents may follow one letter.")


class CostMeter:
    """Counts the cost of one article while it is parsed, and raises `ArticleError` at a limit."""

    def __init__(self, body: str, limits: ArticleLimits) -> None:
        self._limits = limits
        # Starts below zero, by the free allowance.
        self._markup_bytes = -_FREE_MARKUP_RATIO * len(body.encode(errors="replace"))
        self._look_aheads_left = len(body) + _SPARE_LOOK_AHEADS
        self._tokens_counted = 0

    @property
    def extra_size(self) -> int:
        """What the article adds to a page's expanded size, beyond its own text."""
        return max(self._markup_bytes, 0)

    def count_blocks(self, tokens: list[Token]) -> None:
        """Counts the headings and empty cells among the tokens added since the last call.

        Empty cells take no text to write, because the parser pads a table's short rows.
        """
        new_tokens = tokens[self._tokens_counted :]
        self._tokens_counted = len(tokens)
        for token in new_tokens:
            if token.type == "heading_open":
                self._add_markup(_HEADING_BYTES)
            elif token.type == "inline" and not token.content:
                self._add_markup(_EMPTY_CELL_BYTES)

    def count_links(self, tokens: Iterable[Token]) -> None:
        """Counts links' addresses and titles. A link defined once may be used many times."""
        for token in tokens:
            if token.attrs:
                self._add_markup(sum(len(str(value)) for value in token.attrs.values()))

    def count_look_ahead(self) -> None:
        """Counts one check of whether a line ends the block above it.

        A line with no ">" of its own is checked again by every quotation that it is nested in.
        """
        self._look_aheads_left -= 1
        if self._look_aheads_left < 0:
            raise ArticleError(
                "A quotation here runs on too far. Start each of its lines with “>”."
            )

    def _add_markup(self, size: int) -> None:
        self._markup_bytes += size
        if self._markup_bytes > self._limits.expanded_bytes:
            most = size_text(self._limits.expanded_bytes)
            raise ArticleError(
                f"A page may come to at most {most}, with its "
                "headings, tables and links written out."
            )


def add_cost_limits(parser: MarkdownIt) -> None:
    """Makes a parser report to a `CostMeter`, which its environment must hold as `COST_METER`."""
    first_rule = parser.block.ruler.get_all_rules()[0]
    parser.block.ruler.before(first_rule, "meter", _meter_line, {"alt": INTERRUPTIBLE_BLOCKS})
    parser.core.ruler.after("block", "meter", _meter_last_block)


def _meter_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    """A block rule that never matches. Being first, it runs whenever the parser tries a line."""
    meter: CostMeter = state.env[COST_METER]
    if silent:
        meter.count_look_ahead()
    else:
        meter.count_blocks(state.tokens)
    return False


def _meter_last_block(state: StateCore) -> None:
    """Counts the last block. `_meter_line` counts a block only when the next block starts."""
    state.env[COST_METER].count_blocks(state.tokens)
