"""Parses an article: Markdown, plus `[[links]]` and `{{directives}}`. It uses no database."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from threading import Lock

from cachetools import LRUCache, cached
from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from wiki.articles.limits import ArticleError, ArticleLimits, size_text
from wiki.articles.markup.cost_limits import COST_METER, CostMeter, add_cost_limits, check_accents
from wiki.articles.markup.directives import add_directives, escape_link_bars
from wiki.articles.markup.layout import BOX_OPEN, OWN_PAGE_CLOSE, OWN_PAGE_OPEN, add_layout
from wiki.articles.titles import title_key

# The types of the inline tokens that a reader sees as words, or as space between words.
_TEXT_TOKENS = {
    "category_link",
    "code_inline",
    "hardbreak",
    "image",
    "softbreak",
    "sub",
    "sup",
    "text",
    "text_special",
    "value",
    "wikilink",
}
_CONTAINER_TOKENS = {
    "bullet_list_open",
    "ordered_list_open",
    "blockquote_open",
    BOX_OPEN,
    OWN_PAGE_OPEN,
}
# The kind of target that each type of token points at.
_TARGET_KINDS = {"wikilink": "link", "cite": "cite", "include": "include", "category": "category"}
_MULTIPLICATION_STAR = re.compile(r"(?<=[A-Za-z0-9])\*(?=[A-Za-z0-9])")

_CACHE_CHARACTERS = 300_000
_CACHE_OVERHEAD_PER_ARTICLE = 500
# A list nests two token levels: the list and its item.
_LEVELS_PER_LIST = 2
# Past its `maxNesting` the parser silently drops the rest of the page. With levels to spare, it
# instead produces the tokens that are too deep, and the article is refused with a message.
_SPARE_LEVELS = 10
# Links inside images are the deepest real text. The parser's time grows steeply with this.
_INLINE_NESTING = 4


@dataclass(frozen=True)
class ParsedArticle:
    """An article's markdown-it tokens. They are cached and shared, so never change them."""

    tokens: list[Token]
    # The length of the article's text.
    size: int
    # What its headings, tables and links add to a page's expanded size, beyond that text.
    extra_size: int = 0

    @cached_property
    def _tokens_by_type(self) -> dict[str, list[Token]]:
        by_type: dict[str, list[Token]] = {}
        for block in self.tokens:
            by_type.setdefault(block.type, []).append(block)
            for child in block.children or ():
                by_type.setdefault(child.type, []).append(child)
        return by_type

    @property
    def nesting(self) -> int:
        """How deep its lists, quotations and boxes go, each counting as one level."""
        deepest = 0
        open_containers: list[Token] = []
        for token in self.tokens:
            if token.type in _CONTAINER_TOKENS:
                open_containers.append(token)
                deepest = max(deepest, len(open_containers))
            elif open_containers and token.level == open_containers[-1].level:
                open_containers.pop()  # The next token at a container's own level closes it.
        return deepest

    def tokens_of_type(self, token_type: str) -> list[Token]:
        """All the tokens of one type, block or inline, in order."""
        return self._tokens_by_type.get(token_type, [])

    @cached_property
    def as_included(self) -> "ParsedArticle":
        """The article as an include shows it: without its `::: own-page` blocks."""
        if not self.tokens_of_type(OWN_PAGE_OPEN):
            return self
        tokens = []
        depth = 0
        for token in self.tokens:
            if token.type == OWN_PAGE_OPEN:
                depth += 1
            elif token.type == OWN_PAGE_CLOSE:
                depth -= 1
            elif depth == 0:
                tokens.append(token)
        return ParsedArticle(tokens, self.size, self.extra_size)

    @property
    def links(self) -> set[str]:
        """The title keys of the articles that are linked to."""
        keys = {title_key(token.content) for token in self.tokens_of_type("wikilink")}
        keys.discard("")  # A link to a section of the same article has no title.
        return keys

    @property
    def section_links(self) -> set[tuple[str, str]]:
        """The title key and the section of each link to a section of another article."""
        links = [token for token in self.tokens_of_type("wikilink") if token.meta["section"]]
        return {(title_key(link.content), link.meta["section"]) for link in links if link.content}

    @property
    def citations(self) -> set[str]:
        """The ids of the rulings that are cited."""
        return {token.content for token in self.tokens_of_type("cite")}

    @property
    def includes(self) -> set[str]:
        """The title keys of the articles that are included."""
        return {title_key(token.content) for token in self.tokens_of_type("include")}

    @property
    def targets(self) -> dict[tuple[str, str], str]:
        """Everything that the article points at: the name as written, by its kind and key."""
        targets = {}
        for token_type, kind in _TARGET_KINDS.items():
            for token in self.tokens_of_type(token_type):
                if not token.content:
                    continue
                key = token.content if kind == "cite" else title_key(token.content)
                targets[kind, key] = token.content
        return targets

    def section(self, number: int) -> tuple[int, int | None] | None:
        """The start and end lines of a section, counting sections from 1. None if there is none.

        A section runs up to the next heading of its level or higher. Its end is None if it runs
        to the end of the article.
        """
        headings = []
        for token in self.tokens:
            if starts_section(token) and token.map:
                headings.append((heading_level(token), token.map[0]))
        if not 1 <= number <= len(headings):
            return None

        level, start = headings[number - 1]
        for later_level, later_start in headings[number:]:
            if later_level <= level:
                return start, later_start
        return start, None


def starts_section(token: Token) -> bool:
    """Whether a token opens a heading that is not inside a list, a quotation or a box."""
    return token.type == "heading_open" and token.level == 0


def heading_level(heading: Token) -> int:
    """The level of a heading as it was written: 2 for `##`."""
    return int(heading.tag.removeprefix("h"))


def inline_text(inline: Token) -> str:
    """The plain text of an inline token, with each link as its label."""
    pieces = []
    for child in inline.children or []:
        if child.type not in _TEXT_TOKENS:
            continue
        text = child.meta.get("label") or child.content
        if text:
            pieces.append(text)
        elif child.type != "text":
            pieces.append(" ")  # A line break, say, still separates two words.
    return "".join(pieces).strip()


def _size_in_cache(parsed: ParsedArticle) -> int:
    return parsed.size + parsed.extra_size + _CACHE_OVERHEAD_PER_ARTICLE


@cached(LRUCache(_CACHE_CHARACTERS, _size_in_cache), lock=Lock())
def parse(body: str, limits: ArticleLimits) -> ParsedArticle:
    """Parses an article's text. Raises `ArticleError` if it is too long, deep or costly.

    A stored article may be as long as a whole page, and its quotations and boxes may nest to twice
    the limit. `check_typed_text` holds new text to the limits themselves.
    """
    if len(body.encode(errors="replace")) > limits.stored_bytes:
        raise ArticleError(f"A page may be at most {size_text(limits.stored_bytes)}.")
    check_accents(body)

    too_deep = _LEVELS_PER_LIST * limits.list_nesting
    parser = _build_parser(too_deep + _SPARE_LEVELS)
    meter = CostMeter(body, limits)
    tokens = parser.parse(escape_link_bars(body), {COST_METER: meter})
    if any(token.level >= too_deep for token in tokens if token.type in _CONTAINER_TOKENS):
        raise ArticleError(nesting_message(limits))
    return ParsedArticle(tokens, len(body), meter.extra_size)


def nesting_message(limits: ArticleLimits) -> str:
    return f"Lists, quotations and boxes may nest at most {limits.list_nesting} deep."


@cache
def _build_parser(block_nesting: int) -> MarkdownIt:
    # markdown-it has one nesting limit for blocks and inline text. Inline text needs a much lower
    # limit, so it gets a parser of its own.
    block_parser = _plain_markdown(block_nesting)
    inline_parser = _plain_markdown(_INLINE_NESTING)

    def parse_inline_tokens(state: StateCore) -> None:
        meter: CostMeter = state.env[COST_METER]
        for token in state.tokens:
            if token.type == "inline":
                children = inline_parser.inline.parse(token.content, inline_parser, state.env, [])
                meter.count_links(children)
                token.children = children

    block_parser.core.ruler.at("inline", parse_inline_tokens)
    inline_parser.inline.ruler.before("emphasis", "times", _parse_multiplication_star)
    add_directives(block_parser, inline_parser)
    add_layout(block_parser, inline_parser)
    add_cost_limits(block_parser)
    return block_parser


def _plain_markdown(nesting: int) -> MarkdownIt:
    options = {"html": False, "maxNesting": nesting}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"])


def _parse_multiplication_star(state: StateInline, silent: bool) -> bool:
    """The inline rule that keeps the stars in `2*D6 + 3*X` from being read as emphasis."""
    if not _MULTIPLICATION_STAR.match(state.src, state.pos, state.posMax):
        return False
    if not silent:
        state.pending += "*"
    state.pos += 1
    return True
