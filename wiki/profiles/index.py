"""All the profiles of one game, indexed in memory. It uses no Django, so a phone has one too."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from resolver.names import name_key
from resolver.profiles import Profile
from wiki.articles.profile_details import every_ability, profile_of
from wiki.profiles.name_index import Named, NameIndex

# "Commander Ash (Ash 1)" is also known by either part.
_WITH_SHORT_NAME = re.compile(r"([^()]+)\(([^()]+)\)")


class ProfileRow(NamedTuple):
    """A profile as its article stores it."""

    slug: str
    title: str
    details: Mapping[str, str]
    old_titles: Sequence[str]


class AbilityUse(NamedTuple):
    """An ability's name as profiles spell it, and the ids of those that have it."""

    name: str
    may_bear_on_charge: bool
    holders: list[str]


class ProfileIndex:
    """A game's live profiles by id, in order of title. Each index is built when first wanted."""

    def __init__(self, rows: Iterable[ProfileRow], url_of_slug: Callable[[str], str]) -> None:
        self._rows = {row.details["id"]: row for row in rows}
        self._url_of_slug = url_of_slug

    @property
    def ids(self) -> list[str]:
        return list(self._rows)

    def profile(self, profile_id: str) -> Profile:
        row = self._rows[profile_id]
        return profile_of(row.details, self._url_of_slug(row.slug))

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
            other_names += row.old_titles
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
