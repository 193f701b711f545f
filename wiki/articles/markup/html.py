"""The one place where an article's text becomes trusted HTML. It is the same for every reader."""

import re
from collections.abc import Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any
from urllib.parse import quote, urlencode

import nh3
from django.forms.utils import flatatt
from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markdown_it.utils import OptionsDict

from resolver.errors import quoted
from wiki.articles.limits import ArticleError, ArticleLimits
from wiki.articles.markup.anchors import SectionFinder, plain_anchor
from wiki.articles.markup.syntax import ParsedArticle, heading_level, parse
from wiki.articles.titles import title_key
from wiki.caching.by_content import cached_by_content

# The page's title is its only h1, so an article's headings start below that.
TOP_HEADING_LEVEL = 2

# Marks the place of an include or an embed, where the HTML is split once it has been sanitised.
# Text cannot forge this: `html` is off, and inside an attribute its quotes would be escaped.
_SLOT = '<div class="slot"></div>'
_HEADING_TAGS = ["h2", "h3", "h4", "h5", "h6"]
_BLOCK_TAGS = "blockquote details div hr li ol p pre summary table tbody td th thead tr ul"
_INLINE_TAGS = "a br code em img s span strong sub sup"
_SANITISER = nh3.Cleaner(
    tags={*_HEADING_TAGS, *_BLOCK_TAGS.split(), *_INLINE_TAGS.split()},
    attributes={
        **{tag: {"id"} for tag in _HEADING_TAGS},
        "a": {"class", "href", "title"},
        "details": {"class", "open"},
        "div": {"class", "tabindex"},
        "img": {"alt", "src", "width"},
        "ol": {"start"},
        "p": {"class", "id"},
        "pre": {"tabindex"},
        "span": {"class", "id"},
        "td": {"class", "colspan", "rowspan"},
        "th": {"class", "colspan", "rowspan"},
    },
    url_schemes={"http", "https", "mailto"},
    link_rel=None,
)
_RENDER_OPTIONS = MarkdownIt("commonmark").options
# An image's title gives its width, as in ![words](/uploads/a.png "240px").
_IMAGE_WIDTH = re.compile(r"(\d{1,4})px")
# The tokens that need a game, apart from those that `Parsed.targets` lists.
_GAME_TOKENS = ("resolver", "wikilink", "category_link")

Env = MutableMapping[str, Any]
Tokens = Sequence[Token]


@dataclass(frozen=True)
class LinkTargets:
    """What a text's links and citations lead to. One that leads nowhere is left out."""

    game_slug: str
    urls_by_title_key: Mapping[str, str]
    badges_by_ruling_id: Mapping[str, str]
    # For links to other articles' sections, by title key and section.
    anchors: Mapping[tuple[str, str], str] = field(default_factory=dict)


@dataclass(frozen=True)
class Heading:
    """A heading as the page shows it. With an `edit_url`, it has an Edit link beside it."""

    level: int
    text: str
    anchor: str
    edit_url: str = ""


@dataclass(frozen=True)
class Inclusion:
    """How an include shows its article. The defaults suit an article on its own page."""

    # The include's id in the page. It also keeps the notes of different includes apart.
    anchor: str = ""
    # What replaces each `{{value name=default}}`, by name.
    values: Mapping[str, str] = field(default_factory=dict)
    is_open: bool = False


@cached_by_content
def trusted_html(
    body: str,
    limits: ArticleLimits,
    targets: LinkTargets,
    headings: Sequence[Heading],
    inclusion: Inclusion,
) -> list[SafeString]:
    """Renders and sanitises an article: the HTML before, between and after its includes and embeds.

    `headings` must hold one entry for each heading that is shown, in order. The HTML depends on
    nothing but the arguments, so it stays cached while the rest of the game is edited.
    """
    parsed = parse(body, limits)
    if inclusion.anchor:
        parsed = parsed.as_included
    return _render(parsed, targets, headings, inclusion)


def _render(
    parsed: ParsedArticle, targets: LinkTargets, headings: Sequence[Heading], inclusion: Inclusion
) -> list[SafeString]:
    renderer = _ArticleRenderer(targets, headings, inclusion)
    html = renderer.render(parsed.tokens, _RENDER_OPTIONS, {})
    sanitised = _SANITISER.clean(html)
    return [SafeString(piece) for piece in sanitised.split(_SLOT)]


def site_html(parsed: ParsedArticle) -> SafeString:
    """Renders text that belongs to no game, such as the home page's or the manual's.

    Raises `ArticleError` if the text has wiki links, citations, includes or embeds.
    """
    if parsed.targets or any(parsed.tokens_of_type(token_type) for token_type in _GAME_TOKENS):
        raise ArticleError(
            "[[Links]] and {{directives}} belong to a game. Use a Markdown link here."
        )
    headings = []
    for token, inline in pairwise(parsed.tokens):
        if token.type == "heading_open":
            level = max(heading_level(token), TOP_HEADING_LEVEL)
            headings.append(Heading(level, inline.content, plain_anchor(inline.content)))
    no_targets = LinkTargets("", {}, {})
    return _render(parsed, no_targets, headings, Inclusion())[0]


def problem_html(message: str) -> SafeString:
    """An error message, to be shown at the place in an article that causes it."""
    return format_html('<span class="problem">{}</span>', message)


def missing_article_link(game_slug: str, title: str, label: str) -> SafeString:
    """A link that offers to create an article which does not exist yet."""
    create_url = reverse("create", args=[game_slug])
    query = urlencode({"title": title})
    return format_html(
        '<a class="missing" href="{}" title="{}">{}'
        '<span class="unseen"> (not written yet)</span></a>',
        f"{create_url}?{query}",
        f"Create “{title}”",
        label,
    )


def _cell_tag(cell: Token, text: Token) -> str:
    """A cell's tag. An empty header cell is a "td", or a screen reader would announce a header."""
    if not text.content:
        return "td"
    return cell.tag


class _ArticleRenderer(RendererHTML):
    """Renders one article's tokens, once.

    markdown-it calls the public method that is named after a token's type, with the token at
    `tokens[idx]`. `directives.py` and `layout.py` make the types that Markdown itself lacks.
    """

    def __init__(
        self, targets: LinkTargets, headings: Sequence[Heading], inclusion: Inclusion
    ) -> None:
        super().__init__()
        self._targets = targets
        self._inclusion = inclusion
        self._headings = iter(headings)
        self._own_sections = SectionFinder((heading.text, heading.anchor) for heading in headings)
        self._open_heading = Heading(TOP_HEADING_LEVEL, "", "")

    # Links and directives

    def wikilink(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        token = tokens[idx]
        title = token.content
        label = token.meta["label"]
        # Without a title, the link is to a section of the same page.
        url = self._targets.urls_by_title_key.get(title_key(title), "")
        if title and not url:
            return missing_article_link(self._targets.game_slug, title, label)

        if section := token.meta["section"]:
            if title:
                anchor = self._targets.anchors[title_key(title), section]
            else:
                anchor = self._own_sections.anchor(section)
            url += f"#{quote(anchor)}"
        return format_html('<a href="{}">{}</a>', url, label)

    def category(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        # The page lists its categories after the article.
        return ""

    def category_link(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        token = tokens[idx]
        url = reverse("categories", args=[self._targets.game_slug])
        query = urlencode({"name": token.content})
        return format_html('<a href="{}?{}">{}</a>', url, query, token.meta["label"])

    def cite(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        token = tokens[idx]
        badge = self._targets.badges_by_ruling_id.get(token.content)
        if badge is not None:
            return badge
        if token.info == "if-published":
            return ""
        return problem_html(f"There is no ruling with the id {quoted(token.content)}.")

    def misplaced(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return problem_html(f"{tokens[idx].content} must be on a line of its own.")

    def include(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return _SLOT

    resolver = include

    # Headings

    def heading_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        heading = next(self._headings)
        self._open_heading = heading
        return format_html('<div class="heading"><h{} id="{}">', heading.level, heading.anchor)

    def heading_close(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        heading = self._open_heading
        edit_link = ""
        if heading.edit_url:
            edit_link = format_html(
                '<a href="{}">Edit<span class="unseen"> {}</span></a>',
                heading.edit_url,
                heading.text,
            )
        return f"</h{heading.level}>{edit_link}</div>\n"

    # Small marks and notes

    def value(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        name = tokens[idx].info
        default = tokens[idx].content
        return escape(self._inclusion.values.get(name, default))

    def anchor(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return format_html('<span id="{}"></span>', plain_anchor(tokens[idx].content))

    def sup(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return format_html("<sup>{}</sup>", tokens[idx].content)

    def sub(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return format_html("<sub>{}</sub>", tokens[idx].content)

    def note_mark(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        name = tokens[idx].content
        return format_html('<sup><a href="#{}">[{}]</a></sup>', self._note_id(name), name)

    def note_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        name = tokens[idx].info
        return format_html('<p class="note" id="{}">[{}] ', self._note_id(name), name)

    def _note_id(self, name: str) -> str:
        return f"note--{self._inclusion.anchor}-{name}"

    # Boxes

    def container_box_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        # A box at the very start of an included article serves as the include's box.
        is_opened_by_include = idx == 0 and self._inclusion.is_open
        if tokens[idx].info == "open" or is_opened_by_include:
            return '<details class="include" open><summary>'
        return '<details class="include"><summary>'

    def box_title_close(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return '</summary><div class="include-body">'

    def container_box_close(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return "</div></details>\n"

    def container_own_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        # On the article's own page, an own-page block looks like any other text.
        return ""

    container_own_close = container_own_open

    # Tables and code. Both can scroll sideways, so `tabindex` lets a keyboard reach them.

    def table_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return '<div class="scrolls" tabindex="0"><table>'

    def table_close(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return "</table></div>\n"

    def td_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        cell = tokens[idx]
        attributes = dict(cell.attrs)
        # The content security policy allows no style attribute, so alignment becomes a class.
        style = attributes.pop("style", "")
        if style:
            attributes["class"] = str(style).removeprefix("text-align:")
        return f"<{_cell_tag(cell, tokens[idx + 1])}{flatatt(attributes)}>"

    th_open = td_open

    def th_close(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return f"</{_cell_tag(tokens[idx], tokens[idx - 1])}>"

    def code_block(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return f'<pre tabindex="0"><code>{escape(tokens[idx].content)}</code></pre>\n'

    fence = code_block

    # Images

    def image(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        token = tokens[idx]
        source = str(token.attrGet("src"))
        alt = "".join(child.content for child in token.children or [])
        is_on_this_site = source.startswith("/") and not source.startswith("//")
        if not is_on_this_site:
            # The content security policy would block the image, and it could track readers.
            return format_html('<a href="{}">{}</a>', source, alt or source)

        width = _IMAGE_WIDTH.fullmatch(str(token.attrGet("title")))
        if width is None:
            return format_html('<img src="{}" alt="{}">', source, alt)
        return format_html('<img src="{}" alt="{}" width="{}">', source, alt, width[1])
