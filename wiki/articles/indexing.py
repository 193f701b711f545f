"""Keeps the search index in step with what a reader can see."""

from collections.abc import Collection, Iterable

from django.conf import settings
from django.utils.text import Truncator

from wiki.articles import graph
from wiki.articles.limits import ArticleError
from wiki.articles.markup.syntax import Parsed, inline_text, parse
from wiki.articles.models import Article, Kind, Revision
from wiki.search import index
from wiki.search.models import Entry


def reindex(article: Article, titles: Collection[str]) -> None:
    """The article, and all that include it under any of `titles`."""
    if not article.is_live:
        index.remove([article.pk])
    put([article] * article.is_live + graph.hosts(article.game, titles))


def put(articles: Iterable[Article]) -> None:
    index.put(list({each.pk: _page(each) for each in articles}.values()))


def rebuild() -> None:
    index.clear()
    articles = Article.objects.with_text().order_by("pk")
    chunk = list(articles[:50])
    while chunk:
        put(chunk)
        chunk = list(articles.filter(pk__gt=chunk[-1].pk)[:50])


def _page(article: Article) -> index.IndexedArticle:
    assert article.current is not None
    ruling = article.ruling if article.kind == Kind.RULING else None
    entry = Entry(
        id=article.pk,
        game=article.game.slug,
        kind=article.kind,
        authority=ruling.authority if ruling else "",
        is_superseded=bool(ruling and ruling.superseded_by_id),
        title=article.title,
        url=article.get_absolute_url(),
    )
    own, limits = _plain(article.current), settings.ARTICLE_LIMITS
    inside = (
        graph.included(article.game, [article]) if parse_or_empty(article.body).includes else []
    )
    included = "\n".join(
        f"{each.title}\n{_plain(each.current, as_included=True)}"
        for each in inside[: limits.includes]
        if each.current
    )
    if article.kind == Kind.ARCHIVE:  # Old talk must not outrank the rules that it is about.
        own, included = "", f"{own}\n{included}"
    names = ruling.key.replace("-", " ") if ruling else ""
    return index.IndexedArticle(entry, names, own, included[: limits.expanded_bytes])


def parse_or_empty(body: str) -> Parsed:
    """One that is past a limit shows only that, and so has nothing to find and no links."""
    try:
        return parse(body, settings.ARTICLE_LIMITS)
    except ArticleError:
        return Parsed([], 0)


def opening_words(article: Article) -> str:
    """What a link to it is described by. A ruling's start with how far it can be trusted."""
    assert article.current is not None
    words = Truncator(_plain(article.current).partition("\n")[0]).chars(280)
    if article.kind != Kind.RULING:
        return words
    state = ", superseded" if article.ruling.superseded_by_id else ""
    return f"{article.game.authority_label(article.ruling.authority)}{state}: {words}"


def _plain(revision: Revision, *, as_included: bool = False) -> str:
    """A paragraph to a line."""
    parsed = parse_or_empty(revision.body)
    tokens = (parsed.as_included if as_included else parsed).tokens
    blocks = (
        inline_text(token) if token.type == "inline" else token.content
        for token in tokens
        if token.type in ("inline", "fence", "code_block")
    )
    lines = [revision.lead, *blocks, revision.details.get("quotation", "")]
    return "\n".join(" ".join(line.split()) for line in lines if line.strip())
