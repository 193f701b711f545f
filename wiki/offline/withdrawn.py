"""What has been hidden or deleted, so that a phone can drop its copies before anything else.

Each record of a pack lists its `sources`. A phone drops a record when one of them has a withdrawal
that it did not have before. Sources are named by number, since a title may be what was hidden.
"""

from collections import defaultdict

from django.db.models import Q

from wiki.articles.models import Game, Revision

# The source of the rules, which have their own copies of the rulings' titles.
RULING_TITLES = "ruling titles"

Withdrawals = dict[str, list[str]]


def article_source(pk: int) -> str:
    return f"article {pk}"


def image_source(pk: int) -> str:
    return f"image {pk}"


def list_withdrawals(game: Game) -> Withdrawals:
    withdrawals: Withdrawals = defaultdict(list)
    deleted = game.articles.filter(is_deleted=True, current__isnull=False)
    for pk in deleted.order_by("pk").values_list("pk", flat=True):
        withdrawals[article_source(pk)].append("deleted")

    published = Revision.objects.filter(article__game=game, number__isnull=False).order_by("pk")
    hidden = published.filter(Q(is_hidden=True) | Q(is_title_hidden=True))
    for pk, article_pk, is_whole in hidden.values_list("pk", "article", "is_hidden"):
        withdrawals[article_source(article_pk)].append(f"{pk} {'text' if is_whole else 'title'}")

    masked = published.filter(article__ruling__isnull=False).under_withheld_titles()
    for pk in masked.values_list("pk", flat=True):
        withdrawals[RULING_TITLES].append(str(pk))

    for pk in game.uploads.filter(is_removed=True).values_list("pk", flat=True):
        withdrawals[image_source(pk)].append("removed")
    return dict(withdrawals)
