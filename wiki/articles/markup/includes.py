"""Expands an article with all that it includes, within the limits of one page."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from django.conf import settings
from django.utils.html import format_html
from django.utils.safestring import SafeString
from markdown_it.token import Token

from wiki.articles.graph import find_by_title
from wiki.articles.limits import ArticleError, ArticleLimits, size_text
from wiki.articles.markup.html import (
    TOP_HEADING_LEVEL,
    Heading,
    Inclusion,
    LinkTargets,
    missing_article_link,
    problem_html,
    trusted_html,
)
from wiki.articles.markup.layout import BOX_OPEN
from wiki.articles.markup.syntax import (
    ParsedArticle,
    heading_level,
    inline_text,
    parse,
    starts_section,
)
from wiki.articles.models import Article, Game
from wiki.articles.titles import slug_of, title_key

_DEEPEST_HEADING_LEVEL = 6


@dataclass(frozen=True)
class Embed:
    """A `{{resolver …}}`, as it was written. The view replaces it with a widget."""

    source: str


@dataclass(frozen=True)
class IncludedArticle:
    """An included article, expanded into its parts."""

    article: Article
    inclusion: Inclusion
    # The article starts with a box, so the page does not put another box around it.
    has_own_box: bool
    parts: list["ArticlePart"]


ArticlePart: TypeAlias = SafeString | Embed | IncludedArticle


@dataclass
class ExpandedArticle:
    """An article as a sequence of HTML, embeds and included articles."""

    parts: list[ArticlePart] = field(default_factory=list)
    # The table of contents: the article's own headings, and the titles that it includes.
    contents: list[Heading] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    # Broken limits and include loops. Each is also shown in `parts`, where it arises.
    problems: list[str] = field(default_factory=list)


def expand_article(
    game: Game, title: str, body: str, own: Article | None = None, edit_url: str = ""
) -> ExpandedArticle:
    """Renders an article's text, with everything that it includes.

    `own` is the saved article that the text is for, if there is one: including it is a loop under
    any of its titles. With an `edit_url`, each section's heading has a link to edit that section.
    """
    limits = settings.ARTICLE_LIMITS
    references = _fetch_references(game, body, limits)
    expander = _IncludeExpander(references, limits, own, edit_url)
    return expander.expand_page(title, body)


def find_embeds(parts: list[ArticlePart]) -> Iterator[Embed]:
    """Yields all the embeds among these parts in order, with those inside includes."""
    for part in parts:
        if isinstance(part, IncludedArticle):
            yield from find_embeds(part.parts)
        elif isinstance(part, Embed):
            yield part


class _PageReferences(NamedTuple):
    """All that expanding a page needs from the database."""

    # The included articles, with their text, by title key.
    included: dict[str, Article]
    targets: LinkTargets


def _fetch_references(game: Game, body: str, limits: ArticleLimits) -> _PageReferences:
    """Fetches each level of includes together, then all the links, then all the citations."""
    included: dict[str, Article] = {}
    links: set[str] = set()
    citations: set[str] = set()
    # Text far past the page's limit will be refused, so it is not worth parsing.
    most_to_parse = 2 * limits.expanded_bytes
    size = 0

    bodies = [body]
    for depth in range(limits.include_depth + 1):
        unfetched: set[str] = set()
        for text in bodies:
            size += len(text)
            if size > most_to_parse:
                break
            parsed = _try_parse(text, limits)
            if parsed is None:
                continue
            size += parsed.extra_size
            links |= parsed.links | parsed.includes
            citations |= parsed.citations
            unfetched |= parsed.includes - included.keys()
        if not unfetched or depth == limits.include_depth:
            break
        # One more than the limit is enough to break it.
        keys = sorted(unfetched)[: limits.includes + 1]
        fetched = find_by_title(game, keys, Article.objects.with_text())
        included |= fetched
        bodies = [article.body for article in fetched.values()]

    articles = find_by_title(game, links, Article.objects.published())
    rulings = {ruling.key: ruling for ruling in game.rulings.live().filter(key__in=citations)}
    return _PageReferences(included, LinkTargets(game, articles, rulings))


def _try_parse(body: str, limits: ArticleLimits) -> ParsedArticle | None:
    """Parses text, or returns None if it breaks a limit. Expanding the text reports why."""
    try:
        return parse(body, limits)
    except ArticleError:
        return None


class _IncludeExpander:
    """Expands one page, and counts its size, includes and embeds against the limits.

    A `chain` is the titles from the page's article down to the article being expanded.
    """

    def __init__(
        self, references: _PageReferences, limits: ArticleLimits, own: Article | None, edit_url: str
    ) -> None:
        self.included = references.included
        self.targets = references.targets
        self.limits = limits
        self.own = own
        self.edit_url = edit_url
        self.page = ExpandedArticle()
        # Each anchor in use, with the last number that was added to it to make another.
        self.anchors: dict[str, int] = {}
        self.size = 0
        self.include_count = 0
        self.embed_count = 0

    def expand_page(self, title: str, body: str) -> ExpandedArticle:
        self.page.parts = self._expand_text(body, (title,), TOP_HEADING_LEVEL, Inclusion())
        return self.page

    def _expand_text(
        self, body: str, chain: tuple[str, ...], top_level: int, inclusion: Inclusion
    ) -> list[ArticlePart]:
        """Expands the page's article or an included article, with headings from `top_level`."""
        self.size += len(body.encode(errors="replace"))
        try:
            parsed = parse(body, self.limits)
        except ArticleError as error:
            return [self._refuse(str(error))]

        is_page_article = len(chain) == 1
        if is_page_article:
            categories = [token.content for token in parsed.tokens_of_type("category")]
            self.page.categories = list(dict.fromkeys(categories))
            edit_url = self.edit_url
        else:
            parsed = parsed.as_included
            edit_url = ""

        # All of this article's anchors are taken first, so that no include can change one.
        headings = self._build_headings(parsed, top_level, edit_url)
        html_pieces = iter(trusted_html(parsed, self.targets, headings, inclusion))
        remaining_headings = iter(headings)

        # An include sits one level below the heading that comes before it.
        include_level = top_level
        parts: list[ArticlePart] = [next(html_pieces)]
        for token in parsed.tokens:
            if token.type == "heading_open":
                heading = next(remaining_headings)
                include_level = heading.level + 1
                if is_page_article:
                    self.page.contents.append(heading)
            elif token.type == "resolver":
                parts.append(self._expand_embed(token))
                parts.append(next(html_pieces))
            elif token.type == "include":
                parts.append(self._expand_include(token, chain, include_level))
                parts.append(next(html_pieces))
        return parts

    def _build_headings(
        self, parsed: ParsedArticle, top_level: int, edit_url: str
    ) -> list[Heading]:
        """Lists an article's headings, shifted so that the highest is at `top_level`."""
        written_levels = [heading_level(token) for token in parsed.tokens_of_type("heading_open")]
        shift = top_level - min(written_levels, default=0)

        headings = []
        section_number = 0
        for index, token in enumerate(parsed.tokens):
            if token.type != "heading_open":
                continue
            level = min(heading_level(token) + shift, _DEEPEST_HEADING_LEVEL)
            text = inline_text(parsed.tokens[index + 1])
            section_url = ""
            if edit_url and starts_section(token):
                section_number += 1
                section_url = f"{edit_url}?section={section_number}"
            headings.append(Heading(level, text, self._take_anchor(text), section_url))
        return headings

    def _take_anchor(self, text: str) -> str:
        """Makes an anchor that is unique in the page: "moving", then "moving-2", and so on."""
        base = slug_of(text, "section")
        anchor = base
        while anchor in self.anchors:
            self.anchors[base] += 1
            anchor = f"{base}-{self.anchors[base]}"
        self.anchors[anchor] = 1
        return anchor

    def _expand_embed(self, token: Token) -> ArticlePart:
        self.embed_count += 1
        if self.embed_count > self.limits.widgets:
            return self._refuse(f"A page may have at most {self.limits.widgets} widgets.")
        return Embed(token.content)

    def _expand_include(self, token: Token, chain: tuple[str, ...], level: int) -> ArticlePart:
        title = token.content
        self.include_count += 1
        article = self.included.get(title_key(title))
        problem = self._include_problem(title, article, chain)
        if problem:
            return self._refuse(problem)
        if article is None:
            return format_html("<p>{}</p>", missing_article_link(self.targets.game, title, title))

        anchor = self._take_anchor(article.title)
        inclusion = Inclusion(anchor, values=token.meta, is_open=token.info == "open")
        parsed = None
        if self.size <= self.limits.expanded_bytes:
            parsed = _try_parse(article.body, self.limits)
        if parsed is not None:
            self.size += parsed.extra_size + _size_of_values(parsed, inclusion)
        if self.size + len(article.body.encode()) > self.limits.expanded_bytes:
            most = size_text(self.limits.expanded_bytes)
            return self._refuse(f"A page with all that it includes may be at most {most}.")

        if len(chain) == 1:
            self.page.contents.append(Heading(level, article.title, anchor))
        parts = self._expand_text(article.body, (*chain, article.title), level, inclusion)
        has_own_box = parsed is not None and _starts_with_box(parsed.as_included)
        return IncludedArticle(article, inclusion, has_own_box, parts)

    def _include_problem(
        self, title: str, article: Article | None, chain: tuple[str, ...]
    ) -> str | None:
        """The reason to refuse an include, if it makes a loop, nests too deep or is too many."""
        if self._is_loop(title, article, chain):
            loop = " → ".join([*chain, title])
            return f"These include each other in a loop: {loop}."
        if len(chain) > self.limits.include_depth:
            return f"Includes may nest at most {self.limits.include_depth} deep."
        # If an article exists but its text was not fetched, fetching stopped at the limit.
        was_not_fetched = article is None and title_key(title) in self.targets.articles
        if self.include_count > self.limits.includes or was_not_fetched:
            return f"A page may have at most {self.limits.includes} includes."
        return None

    def _is_loop(self, title: str, article: Article | None, chain: tuple[str, ...]) -> bool:
        chain_keys = [title_key(outer_title) for outer_title in chain]
        if article is None:
            return title_key(title) in chain_keys
        # The include may use a former title, so the article's current title is what counts.
        return article == self.own or article.title_key in chain_keys

    def _refuse(self, message: str) -> SafeString:
        """Records a problem with the page, and returns the HTML that shows it."""
        if message not in self.page.problems:
            self.page.problems.append(message)
        return format_html("<p>{}</p>", problem_html(message))


def _size_of_values(parsed: ParsedArticle, inclusion: Inclusion) -> int:
    """The length of the text that an include's values add. A value may be used many times."""
    return sum(
        len(inclusion.values.get(token.info, "")) for token in parsed.tokens_of_type("value")
    )


def _starts_with_box(parsed: ParsedArticle) -> bool:
    return bool(parsed.tokens) and parsed.tokens[0].type == BOX_OPEN
