"""An army as a browser keeps it, and the limits on what one is read from."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

from resolver.names import LONGEST_NAME, name_key, tidy_name
from resolver.profiles import Profile, ProfileAbility

MOST_UNITS = 200
# Of all the units together. It keeps an army well inside a browser's storage.
MOST_ABILITIES = 10_000
# A picked unit travels in the address of each of its widget's requests.
_MOST_PARTS_OF_A_UNIT = 100

# Each of these is named beside a verdict as left out, so that the verdict does not look certain.
UNKNOWN_ABILITIES = ProfileAbility("The unit’s own abilities")
UNKNOWN_ARMY_RULES = ProfileAbility("Its detachment’s or theme’s rules")
OTHER_EDITION = ProfileAbility("Differences between editions")
OTHER_FACTION = ProfileAbility("Differences between factions")

_DEFAULT_NAME = "My army"


class ArmyError(Exception):
    """No army can be read, and the message says why."""


@dataclass(frozen=True)
class Army:
    """`dataclasses.asdict` of this is what browsers keep, so its fields are permanent."""

    name: str
    units: tuple[Profile, ...]


@dataclass(frozen=True)
class Unmatched:
    """A unit's line or name, and why it has no profile."""

    line: str
    cause: str


@dataclass(frozen=True)
class ArmyReport:
    """An army, and what its list held that is not in it."""

    army: Army
    unmatched: tuple[Unmatched, ...] = ()
    unused_lines: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()


def once_each(abilities: Iterable[ProfileAbility]) -> tuple[ProfileAbility, ...]:
    """One ability for each name. It may bear on a charge if any of that name may."""
    by_key: dict[str, ProfileAbility] = {}
    for ability in abilities:
        key = name_key(ability.name)
        if key and (key not in by_key or ability.may_bear_on_charge):
            by_key[key] = ability
    return tuple(by_key.values())


def with_abilities(unit: Profile, abilities: Iterable[ProfileAbility]) -> Profile:
    return replace(unit, abilities=once_each([*unit.abilities, *abilities]))


def army_rule(name: str) -> ProfileAbility:
    """A rule of the whole army. Under its own name it would count for units that it misses."""
    return _never_counted(name, " (army rule)")


def attached_ability(name: str) -> ProfileAbility:
    """An ability of a unit that is joined to this one, which may or may not pass it on."""
    return _never_counted(name, " (attached unit)")


def namesake(name: str) -> ProfileAbility:
    """An ability whose text does not fit the effects that the rulebook has for its name."""
    return _never_counted(name, " (another text)")


def _never_counted(name: str, suffix: str) -> ProfileAbility:
    return ProfileAbility(name[: LONGEST_NAME - len(suffix)] + suffix)


def check_unit_count(count: int) -> None:
    if count > MOST_UNITS:
        raise ArmyError(f"This list has {count} units, and the limit is {MOST_UNITS}.")


def assemble_army(name: str, units: Iterable[Profile]) -> Army:
    """Merges units that are alike, numbers those that share only a name, and gives each an id."""
    distinct: dict[str, Profile] = {}
    ability_count = 0
    for unit in units:
        ability_count += len(unit.abilities)
        if ability_count > MOST_ABILITIES:
            raise ArmyError(f"This list’s units have over {MOST_ABILITIES:,} abilities in all.")
        if len(unit.abilities) + len(unit.stat_lines) + len(unit.weapons) > _MOST_PARTS_OF_A_UNIT:
            raise ArmyError(
                f"{unit.name} has over {_MOST_PARTS_OF_A_UNIT} abilities, stat lines and weapons."
            )
        distinct.setdefault(_id_from_content(unit), unit)

    name_counts = Counter(name_key(unit.name) for unit in distinct.values())
    seen: Counter[str] = Counter()
    named = []
    for id, unit in distinct.items():
        key = name_key(unit.name)
        seen[key] += 1
        unit_name = unit.name
        if name_counts[key] > 1:
            unit_name = f"{unit.name} ({seen[key]})"
        named.append(replace(unit, id=id, name=unit_name))
    return Army(tidy_name(name) or _DEFAULT_NAME, tuple(named))


def _id_from_content(unit: Profile) -> str:
    """An id that changes with the unit, so that a pick from an older army never finds another."""
    parts = (unit.abilities, unit.stat_lines, unit.weapons)
    content = [name_key(unit.name), unit.faction, sorted(unit.stats.items())]
    content += [sorted(map(repr, part)) for part in parts]
    return "army-" + hashlib.sha256(repr(content).encode()).hexdigest()[:12]
