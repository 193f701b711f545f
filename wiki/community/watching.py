"""Watchlists: the articles that a person watches, and the changes to them."""

from django.db import transaction
from django.db.models import QuerySet

from wiki.accounts.models import User
from wiki.articles import graph
from wiki.articles.changes import recent_changes
from wiki.articles.models import Article, Change, Game


@transaction.atomic
def set_watching(article: Article, user: User, *, is_watching: bool) -> None:
    if is_watching:
        article.watches.get_or_create(user=user)
    else:
        article.watches.filter(user=user).delete()


def watched_changes(user: User) -> QuerySet[Change]:
    """The changes to the articles that a user watches, and to all that those articles include."""
    watched = list(Article.objects.filter(watches__user=user))
    game_ids = {article.game_id for article in watched}
    included: list[Article] = []
    for game in Game.objects.filter(pk__in=game_ids):
        watched_in_game = [article for article in watched if article.game_id == game.pk]
        # Deleted articles count, since the deletion of an included page is news.
        included.extend(graph.find_included(game, watched_in_game, deleted_too=True))
    return recent_changes().filter(article__in=watched + included)
