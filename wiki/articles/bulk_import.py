"""Saves many articles' revisions at once, as they were written elsewhere. Nothing is refused."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from django.db.models import OuterRef, Subquery

from wiki.articles import graph
from wiki.articles.changes import Action, record_change
from wiki.articles.models import Alias, Article, Game, Revision
from wiki.articles.operations import relink
from wiki.articles.search import indexing
from wiki.articles.titles import slug_of, title_key, unused_name
from wiki.caching.stamps import invalidate_games

_REVISIONS_A_QUERY = 50

# An article, new or saved, with the revisions to add to it, oldest first.
History = tuple[Article, Iterable[Revision]]


def add_histories(game: Game, histories: Sequence[History]) -> None:
    """Adds revisions to articles, and creates those that are new. Hold the write lock.

    A new article whose title is taken gets a number after it.
    """
    if not histories:
        return
    articles = [article for article, _ in histories]
    old_articles = [article for article in articles if article.pk is not None]
    _create_articles(game, [article for article in articles if article.pk is None])

    revisions = _number_revisions(histories)
    while chunk := list(islice(revisions, _REVISIONS_A_QUERY)):
        Revision.objects.bulk_create(chunk)
        for revision in chunk:
            revision.article.current = revision
    newest = Revision.objects.filter(article=OuterRef("pk"), number__gt=0).values("pk")[:1]
    saved = Article.objects.filter(pk__in=[article.pk for article in articles])
    saved.update(current=Subquery(newest))

    relink(articles)
    live = [article for article in articles if article.is_live]
    indexing.index_articles(live + graph.find_hosts(game, graph.titles_of(live)))
    invalidate_games(game.slug)
    for article in old_articles:
        assert article.current is not None
        record_change(Action.EDIT, article.current.author, article, revision=article.current)


def _number_revisions(histories: Sequence[History]) -> Iterator[Revision]:
    """Yields each revision, tied to its article. A long history is never all in memory."""
    for article, revisions in histories:
        for number, revision in enumerate(revisions, article.next_revision_number):
            revision.article = article
            revision.number = number
            revision.title = article.title
            yield revision


def _create_articles(game: Game, articles: list[Article]) -> None:
    likely_titles = [title_key(article.title) for article in articles]
    likely_slugs = [slug_of(article.title, "article") for article in articles]
    titles = _NameRegistry(game, "title_key", Alias.Kind.TITLE, likely_titles)
    slugs = _NameRegistry(game, "slug", Alias.Kind.SLUG, likely_slugs)
    for article in articles:
        if not article.is_deleted:
            article.title = unused_name(article.title, lambda title: titles.claim(title_key(title)))
        article.title_key = title_key(article.title)
        article.slug = unused_name(slug_of(article.title, "article"), slugs.claim)
    Article.objects.bulk_create(articles)


class _NameRegistry:
    """The title keys, or the slugs, that are taken in a game.

    The names that are likely to be wanted are looked up together, and others as they come.
    """

    def __init__(self, game: Game, field: str, kind: Alias.Kind, likely: list[str]) -> None:
        self.game = game
        self.field = field
        self.kind = kind
        self.is_taken = self._look_up(likely)

    def claim(self, name: str) -> bool:
        """Takes a name, and returns whether it was taken already."""
        if name not in self.is_taken:
            self.is_taken |= self._look_up([name])
        was_taken = self.is_taken[name]
        self.is_taken[name] = True
        return was_taken

    def _look_up(self, names: list[str]) -> dict[str, bool]:
        live = self.game.articles.published().filter(**{f"{self.field}__in": names}).order_by()
        aliases = self.game.aliases.filter(kind=self.kind, value__in=names)
        taken = set(live.values_list(self.field, flat=True))
        taken.update(aliases.values_list("value", flat=True))
        return {name: name in taken for name in names}
