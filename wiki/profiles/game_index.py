"""All the profiles of one game, indexed in a worker's memory."""

import re
from collections.abc import Mapping
from functools import cached_property
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache

from resolver.names import name_key
from resolver.profiles import Profile
from wiki.articles.models import Alias, Game, Kind
from wiki.articles.profile_details import every_ability, profile_of
from wiki.caching.stamps import game_scope, read_stamp
from wiki.profiles.name_index import Named, NameIndex
from wiki.templating.urls import url_of

_GAMES_KEPT = 6
# "Commander Ash (Ash 1)" is also known by either part.
_WITH_SHORT_NAME = re.compile(r"([^()]+)\(([^()]+)\)")


class _Row(NamedTuple):
    slug: str
    title: str
    details: Mapping[str, str]


class AbilityUse(NamedTuple):
    """An ability's name as profiles spell it, and the ids of those that have it."""

    name: str
    may_bear_on_charge: bool
    holders: list[str]


class ProfileIndex:
    """A game's live profiles by id, in order of title. Each index is built when first wanted."""

    def __init__(self, game: Game) -> None:
        self._game_slug = game.slug
        articles = game.articles.published().filter(kind=Kind.PROFILE)
        rows = map(_Row._make, articles.values_list("slug", "title", "current__details"))
        self._rows = {row.details["id"]: row for row in rows}
        aliases = game.aliases.filter(kind=Alias.Kind.TITLE, article__in=articles)
        self._old_titles: dict[str, list[str]] = {}
        for slug, title in aliases.values_list("article__slug", "value"):
            self._old_titles.setdefault(slug, []).append(title)

    @property
    def ids(self) -> list[str]:
        return list(self._rows)

    def profile(self, profile_id: str) -> Profile:
        row = self._rows[profile_id]
        return profile_of(row.details, url_of("article", self._game_slug, row.slug))

    def faction(self, profile_id: str) -> str:
        return self._rows[profile_id].details.get("faction", "")

    def find(self, name: str) -> list[str]:
        """The ids of the profiles with this id, or else this name, or else this other name."""
        if name in self._rows:
            return [name]
        by_name, by_other_name = self._ids_by_key
        key = name_key(name)
        return by_name.get(key) or by_other_name.get(key, [])

    def find_by_ending(self, key: str) -> list[str]:
        """The ids of the profiles whose name ends in these words, as a `name_key`."""
        return self._ids_by_ending.get(key, [])

    @cached_property
    def _ids_by_ending(self) -> dict[str, list[str]]:
        ids: dict[str, list[str]] = {}
        for name, profile_ids in self._ids_by_key[0].items():
            words = name.split()
            for start in range(1, len(words)):
                ids.setdefault(" ".join(words[start:]), []).extend(profile_ids)
        return ids

    @cached_property
    def _ids_by_key(self) -> tuple[dict[str, list[str]], dict[str, list[str]]]:
        by_name: dict[str, list[str]] = {}
        by_other_name: dict[str, list[str]] = {}
        for profile_id, row in self._rows.items():
            name = row.details.get("name", "")
            by_name.setdefault(name_key(name), []).append(profile_id)
            other_names = [row.title, f"{name} {self.faction(profile_id)}"]
            other_names += self._old_titles.get(row.slug, [])
            if parts := _WITH_SHORT_NAME.fullmatch(name):
                other_names += parts.groups()
            for key in set(map(name_key, other_names)):
                by_other_name.setdefault(key, []).append(profile_id)
        return by_name, by_other_name

    @cached_property
    def names(self) -> NameIndex[str]:
        """The ids, by name. A faction's words narrow a search."""
        return NameIndex(
            Named(profile_id, row.details.get("name", ""), self.faction(profile_id))
            for profile_id, row in self._rows.items()
        )

    @cached_property
    def abilities(self) -> dict[str, AbilityUse]:
        """The abilities that the profiles name, by `name_key`."""
        uses: dict[str, AbilityUse] = {}
        keys: dict[str, str] = {}
        for profile_id, row in self._rows.items():
            for ability in every_ability(profile_of(row.details)):
                if ability.name not in keys:
                    keys[ability.name] = name_key(ability.name)
                key = keys[ability.name]
                use = uses.setdefault(key, AbilityUse(ability.name, False, []))
                use.holders.append(profile_id)
                if ability.may_bear_on_charge and not use.may_bear_on_charge:
                    uses[key] = use._replace(may_bear_on_charge=True)
        return uses


# An index is too large for the cache that pages share.
_indexes: LRUCache[str, tuple[frozenset[str], ProfileIndex]] = LRUCache(_GAMES_KEPT)
_lock = Lock()


def cached_profile_index(game: Game) -> ProfileIndex:
    """The game's index from this worker's cache. Any change to the game's pages renews it."""
    stamp = read_stamp(game_scope(game.slug))
    with _lock:
        entry = _indexes.get(game.slug)
        if entry is None or entry[0] != stamp:
            entry = _indexes[game.slug] = (stamp, ProfileIndex(game))
    return entry[1]
