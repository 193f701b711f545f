"""How articles lead to each other: by title, old or new, and through includes.

Titles here are keys, as `titles.title_key` makes them. A host is an article that includes another.
"""

from collections.abc import Collection, Iterable, Iterator

from django.conf import settings

from wiki.articles.models import Alias, Article, ArticleQuerySet, Game, Link


def find_by_title(
    game: Game, keys: Collection[str], articles: ArticleQuerySet
) -> dict[str, Article]:
    """For each title key that leads to one of `articles`, that article."""
    matching = articles.filter(game=game, title_key__in=keys)
    article_by_key = {article.title_key: article for article in matching}
    missing_keys = set(keys) - article_by_key.keys()
    if not missing_keys:
        return article_by_key

    aliases = game.aliases.filter(kind=Alias.Kind.TITLE, value__in=missing_keys)
    pk_by_old_key = dict(aliases.values_list("value", "article"))
    renamed = articles.in_bulk(pk_by_old_key.values())
    for key, pk in pk_by_old_key.items():
        if pk in renamed:
            article_by_key[key] = renamed[pk]
    return article_by_key


def find_ability_urls(game: Game, keys: Collection[str]) -> dict[str, str]:
    """For each title key that is an ability's name, the address of that ability's page."""
    abilities = game.listed_abilities.filter(title_key__in=keys)
    return {ability.title_key: ability.get_absolute_url() for ability in abilities}


def titles_of(articles: Collection[Article]) -> set[str]:
    """The title keys that lead to these articles, old ones too."""
    aliases = Alias.objects.filter(article__in=articles, kind=Alias.Kind.TITLE)
    old_keys = set(aliases.values_list("value", flat=True))
    return old_keys | {article.title_key for article in articles}


def every_title(game: Game) -> Iterator[str]:
    """The title keys that lead to any of the game's articles, old ones too."""
    yield from game.articles.published().values_list("title_key", flat=True).iterator()
    yield from game.aliases.filter(kind=Alias.Kind.TITLE).values_list("value", flat=True)


def find_hosts(game: Game, titles: Collection[str]) -> list[Article]:
    """Every article that includes one of these titles, however deep the include."""
    host_by_pk: dict[int, Article] = {}
    for _ in range(settings.ARTICLE_LIMITS.include_depth):
        including = game.articles.linking_to(Link.Kind.INCLUDE, titles)
        new_hosts = [host for host in including if host.pk not in host_by_pk]
        if not new_hosts:
            break
        host_by_pk |= {host.pk: host for host in new_hosts}
        titles = titles_of(new_hosts)
    return list(host_by_pk.values())


def find_referrers(article: Article, kind: Link.Kind) -> ArticleQuerySet:
    """The other articles whose own text links to, includes or cites an article."""
    targets = titles_of([article])
    if kind == Link.Kind.CITE:
        targets = set(article.game.rulings.filter(article=article).values_list("key", flat=True))
    return article.game.articles.linking_to(kind, targets).exclude(pk=article.pk)


def find_included(
    game: Game, articles: Iterable[Article], *, deleted_too: bool = False
) -> list[Article]:
    """Every article that these include, however deep the include."""
    included_by_pk: dict[int, Article] = {}
    for _ in range(settings.ARTICLE_LIMITS.include_depth):
        links = Link.objects.filter(article__in=articles, kind=Link.Kind.INCLUDE)
        keys = set(links.values_list("target", flat=True))
        targets = list(find_by_title(game, keys, Article.objects.published()).values())
        if deleted_too:
            targets += find_by_title(game, keys, Article.objects.filter(is_deleted=True)).values()
        articles = [target for target in targets if target.pk not in included_by_pk]
        if not articles:
            break
        included_by_pk |= {article.pk: article for article in articles}
    return list(included_by_pk.values())


def find_protected_host(game: Game, titles: Collection[str]) -> Article | None:
    """A protected article that includes one of these titles, whether or not that is written yet."""
    for host in find_hosts(game, titles):
        if host.is_protected:
            return host
    return None
