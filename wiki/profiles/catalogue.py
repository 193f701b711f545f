"""A game's profiles and abilities, as widgets, pages and the API look them up."""

from functools import cached_property
from typing import Protocol

from resolver.abilities import Ability, AbilityStatus
from resolver.names import name_key
from resolver.profiles import Profile, ProfileAbility
from resolver.rulebook import Rulebook
from wiki.profiles.index import AbilityUse, ProfileIndex
from wiki.profiles.name_index import Named, NameIndex
from wiki.widgets.context import KnownAbility, RulebookSource

_RANKS = {AbilityStatus.COUNTED: 0, AbilityStatus.NOT_COUNTED: 1, AbilityStatus.IRRELEVANT: 2}


class ProfileSource(Protocol):
    """Where a game's profiles are: in the site's database, or on a phone."""

    def exist(self) -> bool: ...

    def read_index(self) -> ProfileIndex: ...


class GameCatalogue:
    """The implementation of a widget's `Catalogue`. Nothing is read until it is wanted."""

    def __init__(self, profiles: ProfileSource, rulebooks: RulebookSource) -> None:
        self._profiles = profiles
        self._rulebooks = rulebooks

    @cached_property
    def has_profiles(self) -> bool:
        return self._profiles.exist()

    @cached_property
    def index(self) -> ProfileIndex:
        return self._profiles.read_index()

    @property
    def rulebook(self) -> Rulebook | None:
        newest = self._rulebooks.newest
        return newest.rulebook if newest else None

    def find_profiles(self, name: str) -> list[Profile]:
        return [self.index.profile(profile_id) for profile_id in self.index.find(name)]

    def search_profiles(self, text: str, limit: int) -> list[Profile]:
        return [self.index.profile(found) for found in self.index.names.search(text, limit)]

    def list_profile_ids(self, text: str) -> list[str]:
        """The ids of all that match, best first. A blank text lists every profile."""
        if text.strip():
            return self.index.names.search(text)
        return self.index.ids

    def find_ability(self, name: str) -> KnownAbility | None:
        if ability := self._in_rulebook(name):
            return _known(ability)
        if use := self.index.abilities.get(name_key(name)):
            return _known_to_profiles(use)
        return None

    def search_abilities(self, text: str, limit: int) -> list[KnownAbility]:
        return self._ability_names.search(text, limit)

    def list_abilities(self, text: str) -> list[KnownAbility]:
        """All that match, best first. A blank text lists every ability, by name."""
        if text.strip():
            return self._ability_names.search(text)
        return self._abilities

    def identify(self, held: ProfileAbility) -> KnownAbility:
        """One profile's ability, under the name that the profile gives it."""
        if ability := self._in_rulebook(held.name):
            return KnownAbility(ability.id, held.name, ability.status)
        return _known_to_profiles(held)

    def holder_ids(self, ability: KnownAbility) -> list[str]:
        """The ids of the profiles that have an ability, under any of its spellings."""
        names = [ability.name]
        if declared := self._in_rulebook(ability.id):
            names += [declared.id, *declared.spellings]
        holders: set[str] = set()
        for key in map(name_key, names):
            if key in self.index.abilities:
                holders.update(self.index.abilities[key].holders)
        return [profile_id for profile_id in self.index.ids if profile_id in holders]

    def _in_rulebook(self, name: str) -> Ability | None:
        rulebook = self.rulebook
        if rulebook is None:
            return None
        return rulebook.abilities.get(name) or rulebook.find_ability(name)

    @cached_property
    def _abilities(self) -> list[KnownAbility]:
        abilities: list[KnownAbility] = []
        if self.rulebook:
            abilities += map(_known, self.rulebook.abilities.values())
        for key, use in self.index.abilities.items():
            if key and self._in_rulebook(use.name) is None:
                abilities.append(_known_to_profiles(use))
        return sorted(abilities, key=lambda ability: ability.name.casefold())

    @cached_property
    def _ability_names(self) -> NameIndex[KnownAbility]:
        names = []
        for ability in self._abilities:
            spellings = [ability.name]
            if ability.id and self.rulebook:
                spellings += self.rulebook.abilities[ability.id].spellings
            names += [Named(ability, name, rank=_RANKS[ability.status]) for name in spellings]
        return NameIndex(names)


def ability_page_id(ability: KnownAbility) -> str:
    """An ability's id or, for one that only profiles name, its name in the form of an id."""
    return ability.id or name_key(ability.name).replace(" ", "_")


def _known(ability: Ability) -> KnownAbility:
    return KnownAbility(ability.id, ability.name, ability.status)


def _known_to_profiles(ability: AbilityUse | ProfileAbility) -> KnownAbility:
    if ability.may_bear_on_charge:
        return KnownAbility("", ability.name, AbilityStatus.NOT_COUNTED)
    return KnownAbility("", ability.name, AbilityStatus.IRRELEVANT)
