"""Counts the names that players give under "Something else applies"."""

from collections.abc import Iterable
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Max, Min
from django.utils import timezone

from wiki.accounts.throttle import throttle
from wiki.articles.models import Game
from wiki.community.models import LeftOutName

DAYS_KEPT = 90
_MOST_LISTED = 200


class NameCount(NamedTuple):
    key: str
    name: str
    askers: int


@transaction.atomic
def record_names(game: Game, asker: str, names: Iterable[str], address: str) -> None:
    """Stores an asker's names in place of their earlier ones, which may have been half typed.

    Raises `ThrottledError`.
    """
    earlier_count, _ = game.left_out_names.filter(asker=asker).delete()
    names_by_key = {name.casefold(): name for name in names}
    if names_by_key and not earlier_count:
        throttle("names", address)
    LeftOutName.objects.bulk_create(
        LeftOutName(game=game, asker=asker, name=name, key=key)
        for key, name in names_by_key.items()
    )


def most_asked(game: Game) -> list[NameCount]:
    """The names, by how many askers gave them and then by how lately."""
    counts = game.left_out_names.values("key").annotate(
        spelling=Min("name"), askers=Count("pk"), latest=Max("asked_at")
    )
    rows = counts.order_by("-askers", "-latest").values_list("key", "spelling", "askers")
    return [NameCount(*row) for row in rows[:_MOST_LISTED]]


def forget_old_names() -> None:
    old = LeftOutName.objects.filter(asked_at__lt=timezone.now() - timedelta(days=DAYS_KEPT))
    if old.exists():  # On SQLite even a delete of nothing waits for the writers.
        old.delete()
