"""Expands an article with all that it includes, within the limits of one page."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import TypeAlias

from django.conf import settings
from django.utils.html import format_html
from django.utils.safestring import SafeString
from markdown_it.token import Token

from wiki.articles.graph import by_title
from wiki.articles.limits import ArticleError, ArticleLimits, size_text
from wiki.articles.markup.html import (
    Heading,
    Inclusion,
    Targets,
    missing_link,
    problem_html,
    trusted_html,
)
from wiki.articles.markup.layout import BOX
from wiki.articles.markup.syntax import Parsed, inline_text, parse, starts_section
from wiki.articles.models import Article, Game
from wiki.articles.titles import slug_of, title_key

_TOP_LEVEL, _LOWEST_LEVEL = 2, 6


@dataclass(frozen=True)
class Embed:
    """A `{{resolver …}}`, as it was written."""

    source: str


@dataclass(frozen=True)
class Included:
    """One that starts with a box of its own is not put in another."""

    article: Article
    how: Inclusion
    has_own_box: bool
    parts: list["Part"]


Part: TypeAlias = SafeString | Embed | Included


@dataclass
class ExpandedArticle:
    """`problems` are broken limits and include loops. Each is also shown where it arises."""

    parts: list[Part] = field(default_factory=list)
    contents: list[Heading] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


def expand(
    game: Game, title: str, body: str, own: Article | None = None, edit_url: str = ""
) -> ExpandedArticle:
    """`own` is the article that the text is for. With `edit_url`, each section links to it."""
    expander = _Expander(game, settings.ARTICLE_LIMITS, own, edit_url)
    expander.fetch(body)
    expander.page.parts = expander.parts(body, (title,), _TOP_LEVEL)
    return expander.page


def embeds(parts: list[Part]) -> Iterator[Embed]:
    for part in parts:
        if isinstance(part, Included):
            yield from embeds(part.parts)
        elif isinstance(part, Embed):
            yield part


class _Expander:
    def __init__(
        self, game: Game, limits: ArticleLimits, own: Article | None, edit_url: str
    ) -> None:
        self.game = game
        self.own = own
        self.edit_url = edit_url
        self.limits = limits
        self.page = ExpandedArticle()
        self.included: dict[str, Article] = {}
        self.targets = Targets(game, {}, {})
        self.anchors: dict[str, int] = {}
        self.size = self.includes = self.widgets = 0

    def fetch(self, body: str) -> None:
        """One query for each level of includes, then one for links and one for citations."""
        links: set[str] = set()
        citations: set[str] = set()
        bodies, size = [body], 0
        for depth in range(self.limits.include_depth + 1):
            wanted: set[str] = set()
            for text in bodies:
                size += len(text)
                if size <= 2 * self.limits.expanded_bytes and (parsed := self.parsed(text)):
                    size += parsed.extra
                    links |= parsed.links | parsed.includes
                    citations |= parsed.citations
                    wanted |= parsed.includes - self.included.keys()
            if not wanted or depth == self.limits.include_depth:
                break
            first = sorted(wanted)[: self.limits.includes + 1]
            new = by_title(self.game, first, Article.objects.with_text())
            self.included |= new
            bodies = [article.body for article in new.values()]
        articles = by_title(self.game, links, Article.objects.published())
        rulings = self.game.rulings.live().filter(key__in=citations)
        self.targets = Targets(self.game, articles, {each.key: each for each in rulings})

    def parsed(self, body: str) -> Parsed | None:
        try:
            return parse(body, self.limits)
        except ArticleError:
            return None

    def refuse(self, message: str) -> SafeString:
        if message not in self.page.problems:
            self.page.problems.append(message)
        return format_html("<p>{}</p>", problem_html(message))

    def anchor(self, text: str) -> str:
        slug = base = slug_of(text, "section")
        while slug in self.anchors:
            self.anchors[base] += 1
            slug = f"{base}-{self.anchors[base]}"
        self.anchors[slug] = 1
        return slug

    def parts(
        self, body: str, within: tuple[str, ...], top_level: int, how: Inclusion | None = None
    ) -> list[Part]:
        self.size += len(body.encode(errors="replace"))
        try:
            parsed = parse(body, self.limits)
        except ArticleError as error:
            return [self.refuse(str(error))]
        parsed = parsed.as_included if how else parsed
        # All of this article's anchors are taken first, so that no include can move one.
        headings = self.headings(parsed, top_level, self.edit_url if len(within) == 1 else "")
        if len(within) == 1:
            self.page.categories = list(dict.fromkeys(t.content for t in parsed.each("category")))
        pieces = iter(trusted_html(parsed, self.targets, headings, how))
        upcoming, level = iter(headings), top_level - 1
        parts: list[Part] = [next(pieces)]
        for token in parsed.tokens:
            if token.type == "heading_open":
                heading = next(upcoming)
                level = heading.level
                if len(within) == 1:
                    self.page.contents.append(heading)
            elif token.type == "resolver":
                parts += [self.embed(token), next(pieces)]
            elif token.type == "include":
                parts += [self.include(token, within, level + 1), next(pieces)]
        return parts

    def headings(self, parsed: Parsed, top_level: int, edit_url: str) -> list[Heading]:
        """The page's title is its one h1, so the article's highest heading moves to `top_level`."""
        found = [
            (int(token.tag[1]), inline_text(parsed.tokens[index + 1]), starts_section(token))
            for index, token in enumerate(parsed.tokens)
            if token.type == "heading_open"
        ]
        shift, numbers = top_level - min((level for level, *_ in found), default=0), count(1)
        return [
            Heading(
                min(level + shift, _LOWEST_LEVEL),
                text,
                self.anchor(text),
                f"{edit_url}?section={next(numbers)}" if edit_url and is_section else "",
            )
            for level, text, is_section in found
        ]

    def embed(self, token: Token) -> Part:
        self.widgets += 1
        if self.widgets > self.limits.widgets:
            return self.refuse(f"A page may have at most {self.limits.widgets} widgets.")
        return Embed(token.content)

    def include(self, token: Token, within: tuple[str, ...], level: int) -> Part:
        title, key, limits = token.content, title_key(token.content), self.limits
        self.includes += 1
        article = self.included.get(key)
        is_own = article is not None and article == self.own
        if is_own or (article.title_key if article else key) in map(title_key, within):
            return self.refuse(
                f"These include each other in a loop: {' → '.join([*within, title])}."
            )
        if len(within) > limits.include_depth:
            return self.refuse(f"Includes may nest at most {limits.include_depth} deep.")
        if self.includes > limits.includes or (article is None and key in self.targets.articles):
            return self.refuse(f"A page may have at most {limits.includes} includes.")
        if article is None:
            return format_html("<p>{}</p>", missing_link(self.targets, title, title))
        anchor = self.anchor(article.title)
        how = Inclusion(anchor, token.meta, bool(token.info))
        parsed = self.parsed(article.body) if self.size <= limits.expanded_bytes else None
        if parsed:
            self.size += parsed.extra
            self.size += sum(len(how.values.get(each.info, "")) for each in parsed.each("value"))
        if self.size + len(article.body.encode()) > limits.expanded_bytes:
            most = size_text(limits.expanded_bytes)
            return self.refuse(f"A page with all that it includes may be at most {most}.")
        if len(within) == 1:
            self.page.contents.append(Heading(level, article.title, anchor))
        parts = self.parts(article.body, (*within, article.title), level, how)
        first = parsed.as_included.tokens[:1] if parsed else []
        return Included(article, how, any(each.type == BOX for each in first), parts)
