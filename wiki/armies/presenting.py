"""Lays out an army that a browser has kept, with its abilities' statuses as they are today."""

from collections.abc import Mapping
from typing import NamedTuple

from pydantic import TypeAdapter, ValidationError

from resolver.abilities import AbilityStatus, Affects
from resolver.profiles import Profile, ProfileAbility
from resolver.rulebook import Rulebook
from wiki.armies.army import Army, ArmyError, check_unit_count

_ARMY = TypeAdapter(Army)
_WHEN_ADDED = "Counted when you add it"
_LABELS = {
    AbilityStatus.COUNTED: "Counted",
    AbilityStatus.NOT_COUNTED: "Not counted",
    AbilityStatus.IRRELEVANT: "Irrelevant to a charge",
}


class ShownUnit(NamedTuple):
    """`abilities` pairs the label of each status with the names that have it."""

    name: str
    stat_lines: list[str]
    abilities: list[tuple[str, list[str]]]


def parse_kept_army(content: bytes) -> Army:
    try:
        army = _ARMY.validate_json(content)
    except ValidationError:
        raise ArmyError("The army in this browser is damaged. Replace it, or forget it.") from None
    check_unit_count(len(army.units))
    return army


def present_unit(unit: Profile, rulebook: Rulebook | None) -> ShownUnit:
    stat_lines = []
    if unit.stats:
        stat_lines.append(_describe_stats(unit.stats, rulebook))
    for line in unit.stat_lines:
        stat_lines.append(f"{line.name}: {_describe_stats(line.stats, rulebook) or 'no stats'}")

    names: dict[str, list[str]] = {label: [] for label in (*_LABELS.values(), _WHEN_ADDED)}
    for ability in unit.abilities:
        names[_status_label(ability, rulebook)].append(ability.name)
    for variant in (*unit.stat_lines, *unit.weapons):
        for ability in variant.abilities:
            names[_status_label(ability, rulebook)].append(f"{ability.name} ({variant.name})")
    abilities = [(label, listed) for label, listed in names.items() if listed]
    return ShownUnit(unit.name, stat_lines, abilities)


def _describe_stats(stats: Mapping[str, str], rulebook: Rulebook | None) -> str:
    parts = []
    for name, value in stats.items():
        stat = rulebook.stats.get(name) if rulebook else None
        parts.append(f"{stat.label if stat else name} {value}")
    return ", ".join(parts)


def _status_label(ability: ProfileAbility, rulebook: Rulebook | None) -> str:
    known = rulebook.find_ability(ability.name) if rulebook else None
    if known is None:
        matters = ability.may_bear_on_charge
        return _LABELS[AbilityStatus.NOT_COUNTED if matters else AbilityStatus.IRRELEVANT]
    if known.status is AbilityStatus.COUNTED and known.affects is Affects.OTHERS:
        return _WHEN_ADDED
    return _LABELS[known.status]
