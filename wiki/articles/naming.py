"""Gives articles their titles and addresses, and keeps the old ones leading to them.

These are steps of an operation. The caller holds the write lock, and refreshes the search index
and the cache.
"""

import re
from collections.abc import Collection, Mapping

from django.db.models import F

from wiki.articles import graph
from wiki.articles.models import Alias, Article, Game, Revision
from wiki.articles.titles import TitleError, slug_of, title_key, unused_name

# What `unused_name` adds to a slug that is taken.
_SLUG_NUMBER = re.compile(r"-\d+$")


def require_free(article: Article, title: str) -> None:
    holders = article.game.articles.published().filter(title_key=title_key(title))
    if holders.exclude(pk=article.pk).exists():
        raise TitleError(f"This game already has an article called “{title}”.")


def take_title(article: Article, title: str) -> None:
    """Gives the article a title, and a slug to match. The caller saves it.

    Another article's old title may be taken over. Its old slug never is, so that it goes on
    redirecting.
    """
    require_free(article, title)
    game = article.game
    others = game.articles.published().exclude(pk=article.pk)
    old_slugs = game.aliases.filter(kind=Alias.Kind.SLUG)

    def is_taken(slug: str) -> bool:
        redirects = old_slugs.filter(value=slug).exclude(article=article)
        return others.filter(slug=slug).exists() or redirects.exists()

    can_keep_slug = article.slug and title == article.title and not is_taken(article.slug)
    if not can_keep_slug:
        article.slug = unused_name(slug_of(title, "article"), is_taken)
    article.title = title
    article.title_key = title_key(title)
    old_slugs.filter(value=article.slug).delete()
    game.aliases.filter(kind=Alias.Kind.TITLE, value=article.title_key).delete()


def keep_old_names(article: Article) -> None:
    """Makes the article's title and slug go on leading to it after they change.

    A deleted article's may have been taken by another article, which then keeps them.
    """
    game = article.game
    names = [
        (Alias.Kind.TITLE, "title_key", article.title_key),
        (Alias.Kind.SLUG, "slug", article.slug),
    ]
    for kind, field, value in names:
        holders = game.articles.published().filter(**{field: value})
        former_holders = game.aliases.filter(kind=kind, value=value, article__is_deleted=False)
        if article.is_deleted and (holders.exists() or former_holders.exists()):
            continue
        game.aliases.update_or_create(kind=kind, value=value, defaults={"article": article})


def exchange_titles(titles: Mapping[Article, str]) -> None:
    """Changes several titles at once, so that they can be swapped. Makes no revisions."""
    for article in titles:
        keep_old_names(article)
        # No title can hold "#", so this frees the article's own and is nobody else's.
        Article.objects.filter(pk=article.pk).update(title_key=f"#{article.pk}")
    for article, title in titles.items():
        take_title(article, title)
        article.save()


def forget_titles(article: Article, unwanted: Collection[str], wanted: Collection[str]) -> bool:
    """Stops old titles and their addresses from leading to an article. Returns whether any did.

    Different titles can share a key or a slug, so those of the `wanted` titles are kept.
    """
    keys = set(map(title_key, unwanted)) - set(map(title_key, wanted))
    wanted_slugs = {slug_of(title, "article") for title in wanted}
    slugs = {slug_of(title, "article") for title in unwanted} - wanted_slugs

    forgotten = []
    for alias in article.aliases.all():
        if alias.kind == Alias.Kind.TITLE:
            is_unwanted = alias.value in keys
        else:
            is_unwanted = alias.value not in wanted_slugs and _is_one_of(alias.value, slugs)
        if is_unwanted:
            forgotten.append(alias.pk)
    article.aliases.filter(pk__in=forgotten).delete()
    return bool(forgotten)


def find_former_holders(game: Game, keys: Collection[str]) -> list[tuple[str, Article]]:
    """Pairs each title key that leads nowhere with the articles that once had it, latest first."""
    articles = game.articles.published()
    free_keys = set(keys) - graph.find_by_title(game, keys, articles).keys()
    revisions = Revision.objects.filter(article__in=articles, number__gt=0, is_hidden=False)
    under_old_titles = revisions.exclude(title=F("article__title")).order_by("-pk")

    holders = []
    for title, pk in dict.fromkeys(under_old_titles.values_list("title", "article")):
        if title_key(title) not in free_keys:
            continue
        article = articles.get(pk=pk)
        # An old address is never taken over. If it has gone, the title was forgotten on purpose.
        old_slugs = article.aliases.filter(kind=Alias.Kind.SLUG).values_list("value", flat=True)
        slugs = {slug_of(title, "article")}
        if any(_is_one_of(slug, slugs) for slug in [article.slug, *old_slugs]):
            holders.append((title_key(title), article))
    return holders


def _is_one_of(slug: str, slugs: Collection[str]) -> bool:
    """Whether a slug is one of these, or was made from one by adding a number."""
    return slug in slugs or _SLUG_NUMBER.sub("", slug) in slugs
