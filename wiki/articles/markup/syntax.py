"""Parses an article: Markdown, plus `[[links]]` and `{{directives}}`. No database here."""

import re
from dataclasses import dataclass
from functools import cache, cached_property
from threading import Lock

from cachetools import LRUCache, cached
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from wiki.articles.limits import ArticleError, ArticleLimits, size_text
from wiki.articles.markup.cost_limits import Bounds, add_bounds
from wiki.articles.markup.layout import BOX, OWN_PAGE, OWN_PAGE_END, add_layout
from wiki.articles.titles import title_key

_LINK = re.compile(r"\[\[([^\[\]|#{}]{0,300})(?:#([^\[\]|]{0,300}))?(?:\|([^\[\]]{0,500}))?\]\]")
_INLINE_DIRECTIVE = re.compile(
    r"\{\{\s*(cite|include|resolver)\s([^{}]{0,2000})\}\}", re.IGNORECASE
)
_BLOCK_START = re.compile(r"\{\{\s*(include|resolver)\s", re.IGNORECASE)
_BLOCK_DIRECTIVE = re.compile(r"\{\{\s*(\w+)\s([^{}]*)\}\}\s*")
_TABLE_ROW = re.compile(r"^ {0,3}\|.*", re.MULTILINE)
_CATEGORY = re.compile(r"(: ?)?category ?: ?(.+)", re.IGNORECASE)
_TIMES = re.compile(r"(?<=[A-Za-z0-9])\*(?=[A-Za-z0-9])")
_WORDS = {"text", "text_special", "code_inline", "softbreak", "hardbreak", "image"}
_WORDS |= {"wikilink", "category_link", "value", "sup", "sub"}
_DIRECTIVE_LINES = 250
_CACHED_CHARACTERS = 300_000
# Links inside images are the deepest real text; the parser's time grows steeply with this.
_INLINE_NESTING = 4


@dataclass(frozen=True)
class Parsed:
    tokens: list[Token]
    size: int
    extra: int = 0

    @cached_property
    def _by_type(self) -> dict[str, list[Token]]:
        found: dict[str, list[Token]] = {}
        for token in self.tokens:
            for each in (token, *(token.children or ())):
                found.setdefault(each.type, []).append(each)
        return found

    def each(self, token_type: str) -> list[Token]:
        return self._by_type.get(token_type, [])

    @cached_property
    def as_included(self) -> "Parsed":
        """Without what is for its own page alone."""
        if not self.each(OWN_PAGE):
            return self
        kept, depth = [], 0
        for token in self.tokens:
            depth += token.type == OWN_PAGE
            kept += [] if depth else [token]
            depth -= token.type == OWN_PAGE_END
        return Parsed(kept, self.size, self.extra)

    @property
    def links(self) -> set[str]:
        return {title_key(token.content) for token in self.each("wikilink")} - {""}

    @property
    def citations(self) -> set[str]:
        return {token.content for token in self.each("cite")}

    @property
    def includes(self) -> set[str]:
        return {title_key(token.content) for token in self.each("include")}

    @property
    def targets(self) -> dict[tuple[str, str], str]:
        """All that it points at: by kind and key, as it was written."""
        kinds = {"wikilink": "link", "cite": "cite", "include": "include", "category": "category"}
        return {
            (kind, token.content if kind == "cite" else title_key(token.content)): token.content
            for token_type, kind in kinds.items()
            for token in self.each(token_type)
            if token.content
        }

    def section(self, number: int) -> tuple[int, int | None] | None:
        """The lines under the nth heading, counting from 1, up to the next that is as high."""
        headings = [(t.tag, t.map[0]) for t in self.tokens if starts_section(t) and t.map]
        if not 1 <= number <= len(headings):
            return None
        tag, start = headings[number - 1]
        return start, next((line for other, line in headings[number:] if other <= tag), None)


def starts_section(token: Token) -> bool:
    return token.type == "heading_open" and token.level == 0


def inline_text(inline: Token) -> str:
    words = (
        child.meta.get("label") or child.content or " "
        for child in inline.children or []
        if child.type in _WORDS
        if child.content or child.type != "text"
    )
    return "".join(words).strip()


@cached(LRUCache(_CACHED_CHARACTERS, lambda each: each.size + each.extra + 500), lock=Lock())
def parse(body: str, limits: ArticleLimits) -> Parsed:
    if len(body.encode(errors="replace")) > limits.article_bytes:
        raise ArticleError(f"An article may be at most {size_text(limits.article_bytes)}.")
    # A list takes two levels. Past `maxNesting` the parser drops the rest of the page in silence.
    deepest = 2 * limits.list_nesting
    bounds = Bounds(body, limits)
    text = _TABLE_ROW.sub(_guard_labels, body)
    tokens = _block_parser(deepest + 10).parse(text, {"bounds": bounds})
    if any(token.level >= deepest for token in tokens if token.type in _CONTAINERS):
        raise ArticleError(
            f"Lists, quotations and boxes may nest at most {limits.list_nesting} deep."
        )
    return Parsed(tokens, len(body), bounds.extra)


def _guard_labels(row: re.Match[str]) -> str:
    """In a table, the bar in `[[Title|label]]` would end the cell."""
    return _LINK.sub(lambda link: re.sub(r"(?<!\\)\|", r"\\|", link[0]), row[0])


_CONTAINERS = {"bullet_list_open", "ordered_list_open", "blockquote_open", BOX, OWN_PAGE}


def _markdown(nesting: int) -> MarkdownIt:
    options = {"html": False, "maxNesting": nesting}
    return MarkdownIt("commonmark", options).enable(["table", "strikethrough"])


@cache
def _block_parser(nesting: int) -> MarkdownIt:
    inline = _markdown(_INLINE_NESTING)
    inline.inline.ruler.before("link", "wikilink", _link)
    inline.inline.ruler.before("link", "directive", _inline_directive)
    inline.inline.ruler.before("emphasis", "times", _times)

    def parse_inline(state: StateCore) -> None:
        for token in state.tokens:
            if token.type == "inline":
                token.children = inline.inline.parse(token.content, inline, state.env, [])
                state.env["bounds"].weigh_links(token.children)

    parser = _markdown(nesting)
    parser.core.ruler.at("inline", parse_inline)
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("table", "directive", _block_directive, {"alt": interrupts})
    add_layout(parser, inline)
    add_bounds(parser)
    return parser


def _link(state: StateInline, silent: bool) -> bool:
    match = _LINK.match(state.src, state.pos, state.posMax)
    if match is None or not (match[1] + (match[2] or "")).strip():
        return False
    if not silent:
        title, section, label = (
            " ".join((part or "").rstrip("\\").split()) for part in match.groups()
        )
        category = _CATEGORY.fullmatch(title)
        kind = ("category_link" if category[1] else "category") if category else "wikilink"
        token = state.push(kind, "", 0)
        token.content = category[2] if category else title
        shown = label or " § ".join(filter(None, [title.removeprefix(":"), section]))
        token.meta = {"section": section, "label": shown}
    state.pos = match.end()
    return True


def _inline_directive(state: StateInline, silent: bool) -> bool:
    match = _INLINE_DIRECTIVE.match(state.src, state.pos, state.posMax)
    if match is None:
        return False
    if not silent:
        cites = match[1].lower() == "cite"
        token = state.push("cite" if cites else "misplaced", "", 0)
        token.content = match[2].strip().lower() if cites else match[0]
        if cites and token.content.endswith(" if-published"):
            token.content, _, token.info = token.content.rpartition(" ")
    state.pos = match.end()
    return True


def _times(state: StateInline, silent: bool) -> bool:
    """In `2*D6 + 3*X` the stars multiply."""
    if not _TIMES.match(state.src, state.pos, state.posMax):
        return False
    if not silent:
        state.pending += "*"
    state.pos += 1
    return True


def _block_directive(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    def line(number: int) -> str:
        return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]]

    if state.is_code_block(start) or not _BLOCK_START.match(line(start) + "\n"):
        return False
    last = start
    while "}" not in line(last) and last + 1 < min(end, start + _DIRECTIVE_LINES):
        if state.isEmpty(last + 1) or "{" in line(last + 1):
            return False
        last += 1
    match = _BLOCK_DIRECTIVE.fullmatch(" ".join(map(line, range(start, last + 1))))
    if match and not silent:
        token = state.push(match[1].lower(), "", 0)
        token.content, token.map = match[2].strip(), [start, last + 1]
        if token.type == "include":
            token.content, *options = (each.strip() for each in token.content.split("|"))
            pairs = (each.partition("=") for each in options if "=" in each)
            token.meta = {name.strip(): text.strip() for name, _, text in pairs}
            token.info = "open" if "open" in options else ""
        state.line = last + 1
    return match is not None
