"""A rulebook's `catalogue` section: what the parts of a list builder's files mean in one game."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from math import prod

from resolver.abilities import Affects, Effect
from resolver.names import name_key

AMOUNT = "{amount}"
_CHOICE = re.compile(r"\(([^()]*)\)")


@dataclass(frozen=True)
class StatSource:
    """Where a stat is written: in a characteristic of some type of profile, or else in a rule.

    A characteristic with no `profile_type` is read from every type of stat line.
    With a `keyword`, the stat is "yes" for a unit in that category. `kinds` gives its value for
    each category of unit, or type of stat line.
    `number` picks one of several numbers, counting from 1: the second of "30x60" is 60.
    """

    profile_type: str
    characteristic: str
    rule: str
    keyword: str
    number: int | None
    kinds: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class TextPattern:
    """A common wording of abilities, and the effects that it means.

    In `says`, `(a|b)` is a choice of words, and `{amount}` is a number. That number multiplies
    the amount of each effect.
    """

    says: str
    effects: tuple[Effect, ...]
    affects: Affects
    condition: str

    @property
    def wording_count(self) -> int:
        return prod(len(choices) for choices in self._parts())

    @cached_property
    def wordings(self) -> list[str]:
        """Every way to make the choices."""
        return ["".join(parts) for parts in product(*self._parts())]

    def _parts(self) -> list[list[str]]:
        return [part.split("|") for part in _CHOICE.split(self.says)]


@dataclass(frozen=True, eq=False)
class CatalogueMapping:
    """The whole section. Types of profile are held as `name_key` gives them, and so are phrases."""

    stat_line_types: frozenset[str]
    ability_types: frozenset[str]
    weapon_types: frozenset[str]
    # Types of profile, and names of rules.
    ignored: frozenset[str]
    # The categories of unit that bear on a charge, and so are read as abilities.
    keywords: frozenset[str]
    # The ids or names of the game systems whose files are this game's.
    systems: frozenset[str]
    # Characteristics that only another edition's stat lines have.
    not_in_this_edition: frozenset[str]
    stats: Mapping[str, StatSource]
    charge_words: tuple[str, ...]
    unrelated_phrases: tuple[str, ...]
    reversing_words: tuple[str, ...]
    patterns: tuple[TextPattern, ...]

    @property
    def weapons_give_stats(self) -> bool:
        """Whether a player chooses which weapon a model charges with."""
        return any(source.profile_type in self.weapon_types for source in self.stats.values())

    def types_with(self, source: StatSource) -> frozenset[str]:
        """The types of profile in which a stat's characteristic is looked for."""
        if source.profile_type:
            return frozenset([source.profile_type])
        return self.stat_line_types if source.characteristic else frozenset()

    def bears_on_charge(self, text: str) -> bool:
        """Whether a rule's text has one of the charge words, outside the unrelated phrases."""
        words = f" {name_key(text)} "
        for phrase in self.unrelated_phrases:
            words = words.replace(f" {phrase} ", " . ")
        return any(f" {word} " in words for word in self.charge_words)
