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
from wiki.articles.limits import ArticleError
from wiki.articles.markup.badges import ruling_badge
from wiki.articles.markup.syntax import Parsed
from wiki.articles.models import Article, Game, Ruling
from wiki.articles.titles import slug_of, title_key

# Text cannot forge this: `html` is off, and inside an attribute its quotes would be escaped.
_SLOT = '<div class="slot"></div>'
_HEADINGS = ["h2", "h3", "h4", "h5", "h6"]
_BLOCKS = "blockquote details div hr li ol p pre summary table tbody td th thead tr ul"
_INLINE = "a br code em img s span strong sub sup"
_CLEANER = nh3.Cleaner(
    tags={*_HEADINGS, *_BLOCKS.split(), *_INLINE.split()},
    attributes={
        **{tag: {"id"} for tag in _HEADINGS},
        **{tag: {"class", "colspan", "rowspan"} for tag in ("td", "th")},
        "span": {"class"},
        "details": {"class", "open"},
        "p": {"class", "id"},
        "a": {"class", "href", "title"},
        "div": {"class", "tabindex"},
        "img": {"alt", "src", "width"},
        "ol": {"start"},
        "pre": {"tabindex"},
    },
    url_schemes={"http", "https", "mailto"},
    link_rel=None,
)
_OPTIONS = MarkdownIt("commonmark").options

Env = MutableMapping[str, Any]
Tokens = Sequence[Token]


@dataclass(frozen=True)
class Targets:
    """What a page's links and citations lead to, by title key and by ruling id."""

    game: Game
    articles: Mapping[str, Article]
    rulings: Mapping[str, Ruling]

    def create_url(self, title: str) -> str:
        return f"{reverse('create', args=[self.game.slug])}?{urlencode({'title': title})}"


@dataclass(frozen=True)
class Heading:
    level: int
    text: str
    anchor: str
    edit_url: str = ""


@dataclass(frozen=True)
class Inclusion:
    """What an include asks of the article that it shows."""

    anchor: str = ""
    values: Mapping[str, str] = field(default_factory=dict)
    is_open: bool = False


def trusted_html(
    parsed: Parsed, targets: Targets, headings: Sequence[Heading], how: Inclusion | None = None
) -> list[SafeString]:
    """The HTML before, between and after the article's includes and widgets."""
    html = _Renderer(targets, headings, how or Inclusion()).render(parsed.tokens, _OPTIONS, {})
    return [SafeString(piece) for piece in _CLEANER.clean(html).split(_SLOT)]


def site_html(parsed: Parsed) -> SafeString:
    """Text that belongs to no game, and so has no links, citations, includes or widgets of one."""
    if parsed.targets or any(map(parsed.each, ("resolver", "wikilink", "category_link"))):
        raise ArticleError(
            "[[Links]] and {{directives}} belong to a game. Use a Markdown link here."
        )
    headings = [
        Heading(max(int(token.tag[1]), 2), inline.content, slug_of(inline.content, "section"))
        for token, inline in pairwise(parsed.tokens)
        if token.type == "heading_open"
    ]
    return trusted_html(parsed, Targets(Game(), {}, {}), headings)[0]


def problem_html(message: str) -> SafeString:
    return format_html('<span class="problem">{}</span>', message)


def missing_link(targets: Targets, title: str, label: str) -> SafeString:
    return format_html(
        '<a class="missing" href="{}" title="{}">{}'
        '<span class="unseen"> (not written yet)</span></a>',
        targets.create_url(title),
        f"Create “{title}”",
        label,
    )


def _cell_tag(cell: Token, inside: Token) -> str:
    """An empty corner heads nothing, and a screen reader would announce it as if it did."""
    return cell.tag if inside.content else "td"


class _Renderer(RendererHTML):
    """Each public method renders the tokens of its name."""

    def __init__(self, targets: Targets, headings: Sequence[Heading], how: Inclusion) -> None:
        super().__init__()
        self._how = how
        self._targets = targets
        self._headings = iter(headings)
        self._heading = Heading(2, "", "")

    def wikilink(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        title, meta = tokens[idx].content, tokens[idx].meta
        article = self._targets.articles.get(title_key(title))
        if title and article is None:
            return missing_link(self._targets, title, meta["label"])
        anchor = f"#{quote(slug_of(meta['section'], 'section'))}" if meta["section"] else ""
        url = article.get_absolute_url() if article else ""
        return format_html('<a href="{}{}">{}</a>', url, anchor, meta["label"])

    def cite(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        key = tokens[idx].content
        if ruling := self._targets.rulings.get(key):
            return ruling_badge(self._targets.game, ruling)
        return (
            ""
            if tokens[idx].info
            else problem_html(f"There is no ruling with the id {quoted(key)}.")
        )

    def misplaced(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return problem_html(f"{tokens[idx].content} must be on a line of its own.")

    def include(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return _SLOT

    resolver = include

    def heading_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        heading = self._heading = next(self._headings)
        return format_html('<div class="heading"><h{} id="{}">', heading.level, heading.anchor)

    def heading_close(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        level, text, url = self._heading.level, self._heading.text, self._heading.edit_url
        edit = format_html('<a href="{}">Edit<span class="unseen"> {}</span></a>', url, text)
        return f"</h{level}>{edit if url else ''}</div>\n"

    def category(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return ""

    def category_link(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        url, token = reverse("categories", args=[self._targets.game.slug]), tokens[idx]
        query = urlencode({"name": token.content})
        return format_html('<a href="{}?{}">{}</a>', url, query, token.meta["label"])

    def value(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return escape(self._how.values.get(tokens[idx].info, tokens[idx].content))

    def sup(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return format_html("<{0}>{1}</{0}>", tokens[idx].tag, tokens[idx].content)

    sub = sup

    def note_mark(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        link = '<sup><a href="#note--{0}-{1}">[{1}]</a></sup>'
        return format_html(link, self._how.anchor, tokens[idx].content)

    def note_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        start = '<p class="note" id="note--{0}-{1}">[{1}] '
        return format_html(start, self._how.anchor, tokens[idx].info)

    def container_box_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        is_open = tokens[idx].info == "open" or (idx == 0 and self._how.is_open)
        return f'<details class="include"{" open" * is_open}><summary>'

    def box_title_close(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return '</summary><div class="include-body">'

    def container_box_close(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return "</div></details>\n"

    def container_own_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return ""

    container_own_close = container_own_open

    def table_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return '<div class="scrolls" tabindex="0"><table>'

    def table_close(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return "</table></div>\n"

    def td_open(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        # The content security policy allows no style attribute.
        side = str(tokens[idx].attrGet("style") or "").removeprefix("text-align:")
        tag = _cell_tag(tokens[idx], tokens[idx + 1])
        given = {**tokens[idx].attrs, "class": side, "style": ""}
        return f"<{tag}{flatatt({name: text for name, text in given.items() if text})}>"

    th_open = td_open

    def th_close(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return f"</{_cell_tag(tokens[idx], tokens[idx - 1])}>"

    def code_block(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        return f'<pre tabindex="0"><code>{escape(tokens[idx].content)}</code></pre>\n'

    fence = code_block

    def image(self, tokens: Tokens, idx: int, options: OptionsDict, env: Env) -> str:
        """Another site's image becomes a link: the policy would block it, and it could track."""
        source = str(tokens[idx].attrGet("src"))
        alt = "".join(child.content for child in tokens[idx].children or [])
        if source.startswith("/") and not source.startswith("//"):
            width = re.fullmatch(r"(\d{1,4})px", str(tokens[idx].attrGet("title")))
            more = flatatt({"width": width[1]} if width else {})
            return format_html('<img src="{}" alt="{}"{}>', source, alt, more)
        return format_html('<a href="{}">{}</a>', source, alt or source)
