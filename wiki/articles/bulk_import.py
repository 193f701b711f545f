"""Saves many articles' revisions at once, as they were written elsewhere. Nothing is refused."""

from collections.abc import Iterable, Sequence
from itertools import islice

from django.db.models import OuterRef, Subquery

from wiki.articles import graph, indexing
from wiki.articles.models import Alias, Article, Game, Revision
from wiki.articles.operations import relink
from wiki.articles.titles import slug_of, title_key, unused_name
from wiki.caching.stamps import invalidate_games

_ROWS = 50


def add_histories(game: Game, histories: Sequence[tuple[Article, Iterable[Revision]]]) -> None:
    """The caller holds the lock. A new article whose title is taken gets a number after it."""
    articles = [article for article, _ in histories]
    _place(game, [each for each in articles if each.pk is None])
    rows = (row for history in histories for row in _numbered(*history))
    while chunk := list(islice(rows, _ROWS)):
        Revision.objects.bulk_create(chunk)
        for revision in chunk:
            revision.article.current = revision
    last = Revision.objects.filter(article=OuterRef("pk"), number__gt=0).values("pk")[:1]
    Article.objects.filter(pk__in=[each.pk for each in articles]).update(current=Subquery(last))
    relink(articles)
    live = [each for each in articles if each.is_live]
    indexing.put(live + graph.hosts(game, graph.titles_of(live)))
    if articles:
        invalidate_games(game.slug)


def _numbered(article: Article, revisions: Iterable[Revision]) -> Iterable[Revision]:
    first = (article.current.number or 0) + 1 if article.current else 1
    for number, revision in enumerate(revisions, first):
        revision.article, revision.number, revision.title = article, number, article.title
        yield revision


def _place(game: Game, articles: list[Article]) -> None:
    titles = _Taken(game, "title_key", Alias.Kind.TITLE, [title_key(a.title) for a in articles])
    slugs = _Taken(game, "slug", Alias.Kind.SLUG, [slug_of(a.title, "article") for a in articles])
    for article in articles:
        if not article.is_deleted:
            article.title = unused_name(article.title, lambda title: titles.claim(title_key(title)))
        article.title_key = title_key(article.title)
        article.slug = unused_name(slug_of(article.title, "article"), slugs.claim)
    Article.objects.bulk_create(articles)


class _Taken:
    """Asks at once about the names that are likely to be wanted, and about others as they come."""

    def __init__(self, game: Game, field: str, kind: Alias.Kind, likely: list[str]) -> None:
        self.game, self.field, self.kind = game, field, kind
        self.known = self._ask(likely)

    def _ask(self, names: list[str]) -> dict[str, bool]:
        live = self.game.articles.published().filter(**{f"{self.field}__in": names}).order_by()
        old = self.game.aliases.filter(kind=self.kind, value__in=names)
        taken = {*live.values_list(self.field, flat=True), *old.values_list("value", flat=True)}
        return {name: name in taken for name in names}

    def claim(self, name: str) -> bool:
        """Whether it was taken. From now on it is."""
        was = self.known[name] if name in self.known else self._ask([name])[name]
        self.known[name] = True
        return was
