"""Counts the names that verdicts leave out, and lists them with the abilities not counted."""

from collections.abc import Iterable
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, Min
from django.utils import timezone

from resolver.abilities import AbilityStatus
from resolver.names import name_key
from wiki.accounts.throttle import throttle
from wiki.articles.models import Game
from wiki.community.models import LeftOutName
from wiki.profiles.catalogue import GameCatalogue

DAYS_KEPT = 90
_MOST_NAMES = 1000


class LeftOut(NamedTuple):
    """A name, with how many players asked for it and how many profiles have it."""

    key: str
    name: str
    askers: int
    holders: int
    is_decided: bool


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


def most_asked(game: Game, catalogue: GameCatalogue) -> list[LeftOut]:
    """The names that were asked for, and every ability that is not counted.

    They are in order of askers, and then of the profiles that have them. Any that the rulebook
    has since decided come last.
    """
    rows: dict[str, LeftOut] = {}
    for ability in catalogue.list_abilities(""):
        if ability.status is AbilityStatus.NOT_COUNTED:
            row = _describe(ability.name, catalogue)
            rows[row.key] = row

    counts = game.left_out_names.values("key").annotate(spelling=Min("name"), askers=Count("pk"))
    most = counts.order_by("-askers", "key")[:_MOST_NAMES]
    for name, askers in most.values_list("spelling", "askers"):
        row = _describe(name, catalogue)
        row = rows.get(row.key, row)
        rows[row.key] = row._replace(askers=row.askers + askers)
    return sorted(rows.values(), key=lambda row: (row.is_decided, -row.askers, -row.holders))


def _describe(name: str, catalogue: GameCatalogue) -> LeftOut:
    """A row with no askers. The spellings of an ability all give the same row."""
    known = catalogue.find_ability(name)
    if known is None:
        return LeftOut(_row_key(name, catalogue), name, 0, 0, is_decided=False)
    is_decided = bool(known.id) and known.status is not AbilityStatus.NOT_COUNTED
    holders = len(catalogue.holder_ids(known))
    return LeftOut(_row_key(name, catalogue), known.name, 0, holders, is_decided)


def _row_key(name: str, catalogue: GameCatalogue) -> str:
    known = catalogue.find_ability(name)
    return name_key(known.name if known else name) or name.casefold()


@transaction.atomic
def forget_name(game: Game, key: str, catalogue: GameCatalogue) -> None:
    """Forgets the askers of one row of `most_asked`, however they spelt its name."""
    names = game.left_out_names.values_list("name", flat=True).distinct()
    spellings = [name for name in names if _row_key(name, catalogue) == key]
    game.left_out_names.filter(name__in=spellings).delete()


def forget_old_names() -> None:
    old = LeftOutName.objects.filter(asked_at__lt=timezone.now() - timedelta(days=DAYS_KEPT))
    if old.exists():  # On SQLite even a delete of nothing waits for the writers.
        old.delete()
