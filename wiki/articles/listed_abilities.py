"""Copies the names of a game's abilities to where links and search can find them."""

from collections.abc import Sequence

from wiki.articles.models import Game, ListedAbility
from wiki.articles.search.indexing import index_abilities
from wiki.articles.titles import title_key
from wiki.search import index


def replace_listed_abilities(game: Game, abilities: Sequence[ListedAbility]) -> None:
    """Makes these unsaved rows the game's list, and writes only those that have changed.

    The caller holds the write lock, and invalidates the game's pages.
    """
    stored = {_content(row): row for row in game.listed_abilities.all()}
    added = []
    for ability in abilities:
        if stored.pop(_content(ability), None) is None:
            ability.game = game
            ability.title_key = title_key(ability.name)
            added.append(ability)
    index.remove([row.entry_id for row in stored.values()])
    ListedAbility.objects.filter(pk__in=[row.pk for row in stored.values()]).delete()
    index_abilities(ListedAbility.objects.bulk_create(added))


def _content(ability: ListedAbility) -> tuple[str, ...]:
    return ability.key, ability.name, ability.spellings, ability.text
