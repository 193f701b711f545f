"""Keeps the search index in step with what a reader can see."""

from collections.abc import Collection, Iterable
from contextlib import suppress

from django.conf import settings
from django.utils.text import Truncator

from wiki.articles import graph
from wiki.articles.limits import ArticleError, ArticleLimits
from wiki.articles.markup.outline import headings_with_anchors, outline_of
from wiki.articles.markup.syntax import ParsedArticle, inline_text, parse
from wiki.articles.models import ABILITY_KIND, Article, Kind, ListedAbility, Revision
from wiki.articles.profile_details import searchable_text
from wiki.caching.by_content import cached_by_content
from wiki.locking import write_lock
from wiki.search import index
from wiki.search.models import Entry

_ARTICLES_A_QUERY = 50
_DESCRIPTION_CHARACTERS = 280


def reindex(article: Article, titles: Collection[str]) -> None:
    """Updates the index for an article, and for all that include it under any of `titles`."""
    hosts = graph.find_hosts(article.game, titles)
    if article.is_live:
        index_articles([article, *hosts])
    else:
        index.remove([article.pk])
        index_articles(hosts)


def index_articles(articles: Iterable[Article]) -> None:
    """Adds live articles to the index, in place of what it had for them."""
    article_by_pk = {article.pk: article for article in articles}
    index.put([indexed_article(article) for article in article_by_pk.values()])


def index_abilities(abilities: Iterable[ListedAbility]) -> None:
    if indexed := [indexed_ability(ability) for ability in abilities]:
        index.put(indexed)


def indexed_ability(ability: ListedAbility) -> index.IndexedArticle:
    entry = Entry(
        id=ability.entry_id,
        game=ability.game.slug,
        kind=ABILITY_KIND,
        title=ability.name,
        url=ability.get_absolute_url(),
    )
    # Its effects rank low, so that they do not outrank the articles on those subjects.
    return index.IndexedArticle(entry, ability.spellings, "", ability.text)


def rebuild() -> None:
    index.clear()
    index_abilities(ListedAbility.objects.select_related("game"))
    articles = Article.objects.with_text().order_by("pk")
    chunk = list(articles[:_ARTICLES_A_QUERY])
    while chunk:
        index_articles(chunk)
        chunk = list(articles.filter(pk__gt=chunk[-1].pk)[:_ARTICLES_A_QUERY])


def renew_old_entries() -> None:
    """Indexes again what an earlier release indexed, a few articles to a transaction."""
    old_ids = list(Entry.objects.filter(version__lt=index.VERSION).values_list("pk", flat=True))
    for start in range(0, len(old_ids), _ARTICLES_A_QUERY):
        ids = old_ids[start : start + _ARTICLES_A_QUERY]
        with write_lock():
            index_articles(Article.objects.with_text().filter(pk__in=ids))
            abilities = ListedAbility.objects.filter(pk__in=[-entry_id for entry_id in ids])
            index_abilities(abilities.select_related("game"))


def parse_or_empty(body: str) -> ParsedArticle:
    """The parsed text. A text past a limit shows only an error, so it has no words or links."""
    try:
        return parse(body, settings.ARTICLE_LIMITS)
    except ArticleError:
        return ParsedArticle([], 0)


def opening_words(article: Article) -> str:
    """An article's first paragraph, for link previews. A ruling's starts with its authority."""
    assert article.current is not None
    first_paragraph = _plain_text(article.current).partition("\n")[0]
    words = Truncator(first_paragraph).chars(_DESCRIPTION_CHARACTERS)
    if article.kind == Kind.PROFILE:
        return Truncator(searchable_text(article.current.details)).chars(_DESCRIPTION_CHARACTERS)
    if article.kind != Kind.RULING:
        return words
    label = article.game.authority_label(article.ruling.authority)
    if article.ruling.is_superseded:
        label += ", superseded"
    return f"{label}: {words}"


def indexed_article(article: Article) -> index.IndexedArticle:
    assert article.current is not None
    entry = Entry(
        id=article.pk,
        game=article.game.slug,
        kind=article.kind,
        title=article.title,
        url=article.get_absolute_url(),
        authority="",
        is_superseded=False,
    )
    other_names = ""
    if article.kind == Kind.RULING:
        entry.authority = article.ruling.authority
        entry.is_superseded = article.ruling.superseded_by_id is not None
        about = article.current.details.get("about", "")
        asked_as = article.current.details.get("asked_as", "")
        other_names = "\n".join(
            filter(None, [article.ruling.key.replace("-", " "), about, asked_as])
        )

    text = _plain_text(article.current)
    included_text = _included_text(article)
    if article.kind in (Kind.GUIDE, Kind.CLARIFICATION):
        entry.sections = _find_sections(article.body, text)
    if article.kind == Kind.ARCHIVE:
        # Included text ranks lower, and old talk must not outrank the rules that it is about.
        included_text = f"{text}\n{included_text}"
        text = ""
    if article.kind == Kind.PROFILE:
        # Nor must the models that have an ability outrank the pages about it.
        details = article.current.details
        other_names = details.get("name", "")
        included_text = f"{searchable_text(details)}\n{text}\n{included_text}"
        text = ""
    included_text = included_text[: settings.ARTICLE_LIMITS.expanded_bytes]
    return index.IndexedArticle(entry, other_names, text, included_text)


def _find_sections(body: str, text: str) -> list[tuple[int, str]]:
    """The line of the plain text at which each heading stands, and the heading's anchor."""
    lines = text.split("\n")
    sections = []
    line = -1
    for heading, anchor in headings_with_anchors(body, settings.ARTICLE_LIMITS):
        with suppress(ValueError):  # A heading with no words has no line.
            line = lines.index(" ".join(heading.split()), line + 1)
            sections.append((line, anchor))
    return sections


def _included_text(host: Article) -> str:
    """The titles and the texts of the articles that a host includes."""
    if not outline_of(host.body, settings.ARTICLE_LIMITS).includes:
        return ""
    lines = []
    for article in graph.find_included(host.game, [host])[: settings.ARTICLE_LIMITS.includes]:
        if article.current:
            lines += [article.title, _plain_text(article.current, as_included=True)]
    return "\n".join(lines)


def _plain_text(revision: Revision, *, as_included: bool = False) -> str:
    """A revision's words with no markup, a paragraph to a line."""
    paragraphs = [
        revision.lead,
        *_paragraphs(revision.body, settings.ARTICLE_LIMITS, as_included=as_included),
        revision.details.get("quotation", ""),
    ]
    return "\n".join(" ".join(text.split()) for text in paragraphs if text.strip())


@cached_by_content
def _paragraphs(body: str, limits: ArticleLimits, *, as_included: bool) -> list[str]:
    try:
        parsed = parse(body, limits)
    except ArticleError:
        return []
    if as_included:
        parsed = parsed.as_included
    paragraphs = []
    for token in parsed.tokens:
        if token.type == "inline":
            paragraphs.append(inline_text(token))
        elif token.type in ("fence", "code_block"):
            paragraphs.append(token.content)
    return paragraphs
