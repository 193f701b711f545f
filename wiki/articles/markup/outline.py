"""A text's outline: all that a page needs to know of it, other than its HTML.

An outline is small and is cached, so a text is parsed again only when its HTML would differ.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from markdown_it.token import Token

from wiki.articles.limits import ArticleError, ArticleLimits, size_text
from wiki.articles.markup.anchors import Anchors, SectionFinder
from wiki.articles.markup.layout import BOX_OPEN
from wiki.articles.markup.syntax import (
    ParsedArticle,
    heading_level,
    inline_text,
    nesting_message,
    parse,
    starts_section,
)
from wiki.caching.by_content import cached_by_content


class WrittenHeading(NamedTuple):
    """A heading as it was written, before a page gives it a level and an anchor."""

    level: int
    text: str
    starts_section: bool


# A heading, or the token of an include or an embed.
Landmark = WrittenHeading | Token


@dataclass(frozen=True)
class Outline:
    """The outline of a text. If the text breaks a limit, it has only the `problem`."""

    problem: str = ""
    # What its headings, tables and links add to a page's expanded size, beyond its text.
    extra_size: int = 0
    nesting: int = 0
    links: frozenset[str] = frozenset()
    # The title key and the section of each link to a section of another article.
    section_links: frozenset[tuple[str, str]] = frozenset()
    citations: frozenset[str] = frozenset()
    includes: frozenset[str] = frozenset()
    categories: tuple[str, ...] = ()
    # How many times each `{{value}}` is used, by name.
    value_uses: Counter[str] = field(default_factory=Counter)
    landmarks: tuple[Landmark, ...] = ()
    # These two describe the text as an include shows it.
    included_landmarks: tuple[Landmark, ...] = ()
    starts_with_box: bool = False


@cached_by_content
def outline_of(body: str, limits: ArticleLimits) -> Outline:
    try:
        parsed = parse(body, limits)
    except ArticleError as error:
        return Outline(problem=str(error))

    categories = [token.content for token in parsed.tokens_of_type("category")]
    included = parsed.as_included
    return Outline(
        extra_size=parsed.extra_size,
        nesting=parsed.nesting,
        links=frozenset(parsed.links),
        section_links=frozenset(parsed.section_links),
        citations=frozenset(parsed.citations),
        includes=frozenset(parsed.includes),
        categories=tuple(dict.fromkeys(categories)),
        value_uses=Counter(token.info for token in parsed.tokens_of_type("value")),
        landmarks=_find_landmarks(parsed),
        included_landmarks=_find_landmarks(included),
        starts_with_box=bool(included.tokens) and included.tokens[0].type == BOX_OPEN,
    )


def headings_with_anchors(body: str, limits: ArticleLimits) -> list[tuple[str, str]]:
    """The text of each of an article's headings, and the anchor that it has on its own page."""
    anchors = Anchors()
    landmarks = outline_of(body, limits).landmarks
    texts = [landmark.text for landmark in landmarks if isinstance(landmark, WrittenHeading)]
    return [(text, anchors.take(text)) for text in texts]


def sections_of(body: str, limits: ArticleLimits) -> SectionFinder:
    return SectionFinder(headings_with_anchors(body, limits))


def check_typed_size(body: str, saved_body: str, limits: ArticleLimits) -> None:
    """Raises `ArticleError` if a text is too long. An import may have saved one that is longer."""
    was_long = _size(saved_body) > limits.article_bytes
    if _size(body) > limits.article_bytes and not was_long:
        raise ArticleError(f"An article may be at most {size_text(limits.article_bytes)}.")


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def check_typed_text(body: str, saved_body: str, limits: ArticleLimits) -> None:
    """Raises `ArticleError` if a text that was typed to replace `saved_body` breaks a limit.

    A saved text may nest deeper than the limit. It can still be edited, but not made deeper.
    """
    check_typed_size(body, saved_body, limits)
    outline = outline_of(body, limits)
    if outline.problem:
        raise ArticleError(outline.problem)
    is_too_deep = outline.nesting > limits.list_nesting
    if is_too_deep and outline.nesting > outline_of(saved_body, limits).nesting:
        raise ArticleError(nesting_message(limits))


def _find_landmarks(parsed: ParsedArticle) -> tuple[Landmark, ...]:
    landmarks: list[Landmark] = []
    for index, token in enumerate(parsed.tokens):
        if token.type == "heading_open":
            text = inline_text(parsed.tokens[index + 1])
            landmarks.append(WrittenHeading(heading_level(token), text, starts_section(token)))
        elif token.type in ("include", "resolver"):
            landmarks.append(token)
    return tuple(landmarks)
