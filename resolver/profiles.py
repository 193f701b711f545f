"""Profiles: named models and units, and the facts that each fills in.

A profile is kept outside the rulebook. The rulebook says only which stat fills which fact.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from resolver.abilities import Role


@dataclass(frozen=True)
class Stat:
    """One figure on a game's profiles. `fills` has the paths of the facts that it gives."""

    name: str
    label: str
    fills: Mapping[Role, tuple[str, ...]]


@dataclass(frozen=True)
class ProfileAbility:
    """An ability as a profile names it.

    `may_bear_on_charge` counts only where the rulebook does not know the name. A name that may is
    then reported as not counted.
    """

    name: str
    may_bear_on_charge: bool = True


@dataclass(frozen=True)
class Variant:
    """One of a profile's stat lines, or one of its weapons. Its stats overrule the profile's."""

    name: str
    stats: Mapping[str, str] = field(default_factory=dict)
    abilities: tuple[ProfileAbility, ...] = ()


@dataclass(frozen=True)
class Profile:
    """A named model or unit. Stats are by name, and are text as a player could type it.

    `id` is unique in its game and permanent. `url` is blank for a profile that has no page.
    """

    id: str
    name: str
    faction: str = ""
    url: str = ""
    stats: Mapping[str, str] = field(default_factory=dict)
    abilities: tuple[ProfileAbility, ...] = ()
    stat_lines: tuple[Variant, ...] = ()
    weapons: tuple[Variant, ...] = ()
