"""Expands an article with all that it includes, within the limits of one page."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, TypeAlias

from django.conf import settings
from django.utils.html import format_html
from django.utils.safestring import SafeString
from markdown_it.token import Token

from wiki.articles.graph import find_ability_urls, find_by_title
from wiki.articles.limits import ArticleLimits, size_text
from wiki.articles.markup.anchors import Anchors, SectionFinder
from wiki.articles.markup.badges import ruling_badge
from wiki.articles.markup.html import (
    TOP_HEADING_LEVEL,
    Heading,
    Inclusion,
    LinkTargets,
    missing_article_link,
    problem_html,
    trusted_html,
)
from wiki.articles.markup.outline import (
    Landmark,
    Outline,
    WrittenHeading,
    outline_of,
    sections_of,
)
from wiki.articles.markup.syntax import nesting_message
from wiki.articles.models import Article, Game, Revision, Ruling
from wiki.articles.titles import title_key

_DEEPEST_HEADING_LEVEL = 6
_BODIES_A_FETCH = 20
_NO_SECTIONS = SectionFinder([])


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
    game: Game
    # The articles that are linked to or included, by title key, and the cited rulings, by id.
    linked: dict[str, Article]
    cited: dict[str, Ruling]
    # The pages of the abilities that are linked to and have no article, by title key.
    ability_urls: dict[str, str]
    # The sections of the articles whose sections are linked to, by title key.
    sections: dict[str, SectionFinder]

    def targets_of(self, outline: Outline) -> LinkTargets:
        """What one text points at. It is in order, because it is part of a cache's key."""
        urls = {}
        for key in sorted(outline.links & self.linked.keys()):
            urls[key] = self.linked[key].get_absolute_url()
        for key in sorted(outline.links & self.ability_urls.keys()):
            urls[key] = self.ability_urls[key]
        badges = {}
        for key in sorted(outline.citations & self.cited.keys()):
            badges[key] = ruling_badge(self.game, self.cited[key])
        anchors = {}
        for key, section in sorted(outline.section_links):
            anchors[key, section] = self.sections.get(key, _NO_SECTIONS).anchor(section)
        return LinkTargets(self.game.slug, urls, badges, anchors)


def _fetch_references(game: Game, body: str, limits: ArticleLimits) -> _PageReferences:
    """Fetches each level of includes together, then all the links, then all the citations."""
    included: dict[str, Article] = {}
    links: set[str] = set()
    section_links: set[str] = set()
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
            if "[[" not in text and "{{" not in text:
                continue  # It points at nothing, so it need not be parsed until it is rendered.
            outline = outline_of(text, limits)
            size += outline.extra_size
            links |= outline.links | outline.includes
            section_links |= {key for key, _ in outline.section_links}
            citations |= outline.citations
            unfetched |= outline.includes - included.keys()
        if not unfetched or depth == limits.include_depth:
            break
        # One more than the limit is enough to break it.
        keys = sorted(unfetched)[: limits.includes + 1]
        fetched = find_by_title(game, keys, Article.objects.with_text())
        included |= fetched
        bodies = [article.body for article in fetched.values()]

    articles = find_by_title(game, links, Article.objects.published())
    rulings = {ruling.key: ruling for ruling in game.rulings.live().filter(key__in=citations)}
    ability_urls = find_ability_urls(game, links - articles.keys())
    sections = _fetch_sections(
        {key: articles[key] for key in section_links & articles.keys()}, limits
    )
    return _PageReferences(included, game, articles, rulings, ability_urls, sections)


def _fetch_sections(
    articles: dict[str, Article], limits: ArticleLimits
) -> dict[str, SectionFinder]:
    """Reads the articles' headings, up to a page's worth of text. Other links get plain anchors."""
    revisions = Revision.objects.filter(pk__in=[each.current_id for each in articles.values()])
    sections = {}
    size = 0
    for pk, body in revisions.order_by("pk").values_list("pk", "body").iterator(_BODIES_A_FETCH):
        size += len(body)
        if size > limits.expanded_bytes:
            break
        sections[pk] = sections_of(body, limits)
    return {key: sections.get(each.current_id or 0, _NO_SECTIONS) for key, each in articles.items()}


class _IncludeExpander:
    """Expands one page, and counts its size, includes and embeds against the limits.

    A `chain` is the titles from the page's article down to the article being expanded.
    """

    def __init__(
        self, references: _PageReferences, limits: ArticleLimits, own: Article | None, edit_url: str
    ) -> None:
        self.references = references
        self.limits = limits
        self.own = own
        self.edit_url = edit_url
        self.page = ExpandedArticle()
        self.anchors = Anchors()
        self.size = 0
        self.include_count = 0
        self.embed_count = 0

    def expand_page(self, title: str, body: str) -> ExpandedArticle:
        self.page.parts = self._expand_text(body, (title,), TOP_HEADING_LEVEL, Inclusion())
        is_too_deep = outline_of(body, self.limits).nesting > self.limits.list_nesting
        if is_too_deep and self.own is None:  # A preview warns of what saving would refuse.
            self.page.parts.insert(0, self._refuse(nesting_message(self.limits)))
        return self.page

    def _expand_text(
        self, body: str, chain: tuple[str, ...], top_level: int, inclusion: Inclusion
    ) -> list[ArticlePart]:
        """Expands the page's article or an included article, with headings from `top_level`."""
        self.size += len(body.encode(errors="replace"))
        outline = outline_of(body, self.limits)
        if outline.problem:
            return [self._refuse(outline.problem)]

        is_page_article = len(chain) == 1
        if is_page_article:
            self.page.categories = list(outline.categories)
            landmarks = outline.landmarks
            edit_url = self.edit_url
        else:
            landmarks = outline.included_landmarks
            edit_url = ""

        # All of this article's anchors are taken first, so that no include can change one.
        headings = self._build_headings(landmarks, top_level, edit_url)
        targets = self.references.targets_of(outline)
        html_pieces = iter(trusted_html(body, self.limits, targets, headings, inclusion))
        remaining_headings = iter(headings)

        # An include sits one level below the heading that comes before it.
        include_level = top_level
        parts: list[ArticlePart] = [next(html_pieces)]
        for landmark in landmarks:
            if isinstance(landmark, WrittenHeading):
                heading = next(remaining_headings)
                include_level = heading.level + 1
                if is_page_article:
                    self.page.contents.append(heading)
            elif landmark.type == "resolver":
                parts.append(self._expand_embed(landmark))
                parts.append(next(html_pieces))
            else:
                parts.append(self._expand_include(landmark, chain, include_level))
                parts.append(next(html_pieces))
        return parts

    def _build_headings(
        self, landmarks: Sequence[Landmark], top_level: int, edit_url: str
    ) -> list[Heading]:
        """Lists an article's headings, shifted so that the highest is at `top_level`."""
        written_headings = [each for each in landmarks if isinstance(each, WrittenHeading)]
        shift = top_level - min((written.level for written in written_headings), default=0)

        headings = []
        section_number = 0
        for written in written_headings:
            level = min(written.level + shift, _DEEPEST_HEADING_LEVEL)
            section_url = ""
            if edit_url and written.starts_section:
                section_number += 1
                section_url = f"{edit_url}?section={section_number}"
            anchor = self.anchors.take(written.text)
            headings.append(Heading(level, written.text, anchor, section_url))
        return headings

    def _expand_embed(self, token: Token) -> ArticlePart:
        self.embed_count += 1
        if self.embed_count > self.limits.widgets:
            return self._refuse(f"A page may have at most {self.limits.widgets} widgets.")
        return Embed(token.content)

    def _expand_include(self, token: Token, chain: tuple[str, ...], level: int) -> ArticlePart:
        title = token.content
        self.include_count += 1
        article = self.references.included.get(title_key(title))
        problem = self._include_problem(title, article, chain)
        if problem:
            return self._refuse(problem)
        if article is None:
            link = missing_article_link(self.references.game.slug, title, title)
            return format_html("<p>{}</p>", link)

        anchor = self.anchors.take(article.title)
        inclusion = Inclusion(anchor, values=token.meta, is_open=token.info == "open")
        outline = Outline()
        if self.size <= self.limits.expanded_bytes:
            outline = outline_of(article.body, self.limits)
        self.size += outline.extra_size + _size_of_values(outline, inclusion)
        if self.size + len(article.body.encode()) > self.limits.expanded_bytes:
            most = size_text(self.limits.expanded_bytes)
            return self._refuse(f"A page with all that it includes may be at most {most}.")

        if len(chain) == 1:
            self.page.contents.append(Heading(level, article.title, anchor))
        parts = self._expand_text(article.body, (*chain, article.title), level, inclusion)
        return IncludedArticle(article, inclusion, outline.starts_with_box, parts)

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
        was_not_fetched = article is None and title_key(title) in self.references.linked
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


def _size_of_values(outline: Outline, inclusion: Inclusion) -> int:
    """The length of the text that an include's values add. A value may be used many times."""
    return sum(len(text) * outline.value_uses[name] for name, text in inclusion.values.items())
