"""All that a widget needs from the site that shows it, as plain data and protocols.

The site builds a context in `wiki.rulebooks.widget_context`.
"""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from resolver.abilities import AbilityStatus
from resolver.profiles import Profile
from resolver.rulebook import Authority, DatedRulebook


class WidgetError(Exception):
    """No widget can be shown: its embed cannot be read, or its question does not exist."""


@dataclass(frozen=True)
class Edition:
    """One game of a family, with its newest rulebook."""

    slug: str
    name: str
    dated: DatedRulebook


class RulebookSource(Protocol):
    """A game's rulebooks, and the state of the rulings that they cite."""

    @property
    def newest(self) -> DatedRulebook | None:
        """The newest rulebook as of today, or None if the game has none yet."""

    @property
    def superseded(self) -> Set[str]:
        """The keys of the rulings that have been superseded."""

    @property
    def unpublished(self) -> Set[str]:
        """The keys of rulings whose dates or authority differ from the newest rulebook's copy."""

    @property
    def editions(self) -> Sequence[Edition] | None:
        """The games of this game's family, itself included. Reading this compiles them.

        It is None on a phone, which has only the one game.
        """

    @property
    def asked_in_other_editions(self) -> Set[str]:
        """The ids and aliases of the questions that the rest of the family has."""

    def pin(self, as_of: str, number: str) -> DatedRulebook:
        """The rulebook with this number, on this day. Blank means the newest, and today.

        Both are as typed. Raises `SituationError` if either is refused.
        """


class KnownAbility(NamedTuple):
    """An ability of the rulebook, or one that only the game's profiles name. That has no `id`."""

    id: str
    name: str
    status: AbilityStatus


class Catalogue(Protocol):
    """A game's profiles, and all the abilities that can be named."""

    def find_profiles(self, name: str) -> Sequence[Profile]:
        """The profile with this id, or else those with this name by `resolver.names.name_key`."""

    def search_profiles(self, text: str, limit: int) -> Sequence[Profile]:
        """The best matches for part of a name, whatever its case and accents, and with a typo."""

    def find_ability(self, name: str) -> KnownAbility | None:
        """The ability with this id, name or other spelling."""

    def search_abilities(self, text: str, limit: int) -> Sequence[KnownAbility]:
        """As `search_profiles`. Other spellings count, and counted abilities win a tie."""

    @property
    def has_profiles(self) -> bool: ...


class Addresses(Protocol):
    """The addresses of the pages that a widget links to, without their query strings."""

    def question(self, question_id: str) -> str:
        """The question's own page, which also answers the widget's htmx requests."""

    def question_in_edition(self, slug: str, question_id: str) -> str: ...

    def share(self, question_id: str) -> str: ...

    def report(self, question_id: str) -> str: ...

    def left_out_names(self) -> str:
        """Where the page's script reports the name of something that the rulebook lacks."""

    def army(self) -> str: ...

    def ability(self, ability_id: str) -> str: ...

    def rule(self, rule_id: str) -> str: ...

    def ruling(self, key: str) -> str: ...


@dataclass(frozen=True)
class DraftLinks:
    """The addresses of a draft that is being tried."""

    overview: str
    save_example: str


@dataclass(frozen=True)
class WidgetContext:
    """The game that a widget belongs to. `draft` is set while a draft's rules are tried."""

    game_slug: str
    game_name: str
    authority_labels: Mapping[Authority, str]
    addresses: Addresses
    rulebooks: RulebookSource
    catalogue: Catalogue
    draft: DraftLinks | None = None

    def require_newest(self) -> DatedRulebook:
        """The newest rulebook. Raises `WidgetError` if the game has none."""
        newest = self.rulebooks.newest
        if newest is None:
            raise WidgetError(f"{self.game_name} has no published rulebook yet.")
        return newest
