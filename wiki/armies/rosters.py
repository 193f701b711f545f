"""Reads the units of a roster, which carries its own profiles and rule texts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from resolver.catalogue import CatalogueMapping
from resolver.names import name_key, tidy_name
from resolver.profiles import Profile, ProfileAbility, Variant
from resolver.rulebook import Rulebook
from wiki.armies.army import check_unit_count, namesake, once_each
from wiki.catalogues.battlescribe.meaning import (
    WrittenAbility,
    find_foreign_characteristic,
    held_by_a_weapon,
    keywords_as_abilities,
    keywords_as_stats,
    profile_as_ability,
    read_stats,
    rule_as_ability,
    type_of,
)
from wiki.catalogues.battlescribe.tree import Node
from wiki.catalogues.patterns import PatternReader

_UNIT_TYPES = ("unit", "model")


@dataclass(frozen=True)
class UnitSelection:
    """A unit's part of a roster, and the name of the catalogue that its force was built from."""

    node: Node
    faction: str


@dataclass(frozen=True)
class RosterParts:
    """`others` is all that is in no unit: the roster, its forces, a detachment, a lore."""

    units: list[UnitSelection]
    others: list[Node]


def split_roster(roster: Node, stat_line_types: frozenset[str]) -> RosterParts:
    parts = RosterParts([], [])

    def visit(node: Node, faction: str) -> None:
        parts.others.append(node)
        for selection in node.children("selections"):
            if _is_unit(selection, stat_line_types):
                parts.units.append(UnitSelection(selection, faction))
            else:
                visit(selection, faction)
        for force in node.children("forces"):
            visit(force, tidy_name(force.get("catalogueName")) or faction)

    visit(roster, "")
    check_unit_count(len(parts.units))
    return parts


def _is_unit(selection: Node, stat_line_types: frozenset[str]) -> bool:
    """Some catalogues type a unit as an upgrade. So do those that sell several units as one."""
    if not name_key(selection.name):
        return False
    if selection.get("type") in _UNIT_TYPES or _profiles(selection, stat_line_types):
        return True
    below = list(_selections_in(selection))
    if any(each.get("type") == "unit" for each in below):
        return False
    return any(_profiles(each, stat_line_types) for each in below)


def _selections_in(selection: Node) -> Iterator[Node]:
    """The selection and all below it, in the roster's order."""
    waiting = [selection]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.children("selections"))


def _shown(node: Node, plural: str) -> list[Node]:
    return [each for each in node.children(plural) if not each.is_set("hidden")]


def _profiles(node: Node, types: frozenset[str]) -> list[Node]:
    return [each for each in _shown(node, "profiles") if type_of(each) in types]


def has_foreign_stat_line(unit: UnitSelection, mapping: CatalogueMapping) -> bool:
    """Whether a unit's characteristics show that it is another edition's."""
    selections = _selections_in(unit.node)
    profiles = [profile for each in selections for profile in each.children("profiles")]
    return bool(find_foreign_characteristic(profiles, mapping))


def read_unit(unit: UnitSelection, rulebook: Rulebook, reader: PatternReader) -> Profile:
    """The unit with all that was picked for it. It has no id yet."""
    mapping = reader.mapping
    selections = list(_selections_in(unit.node))
    weapons = []
    other_profiles = []
    rules: list[Node] = []
    for selection in selections:
        rules += selection.children("rules")  # A hidden one may hold a stat.
        for profile in _shown(selection, "profiles"):
            if type_of(profile) in mapping.weapon_types:
                weapons.append(profile)
            elif type_of(profile) not in mapping.stat_line_types:
                other_profiles.append(profile)

    stats = read_stats(other_profiles, rules, mapping)
    stat_lines = _read_stat_lines(selections, mapping)
    if stat_lines:
        stats |= stat_lines[0].stats
    categories = [each for selection in selections for each in selection.children("categories")]
    stats |= keywords_as_stats(categories, mapping)
    written = [*read_abilities(selections, mapping), *keywords_as_abilities(categories, mapping)]
    abilities = [_as_held(each, rulebook, reader) for each in written]
    name = unit.node.name
    if custom_name := tidy_name(unit.node.get("customName")):
        name = f"{name} “{custom_name}”"
    return Profile(
        id="",
        name=tidy_name(name),
        faction=unit.faction,
        stats=stats,
        abilities=once_each(abilities),
        stat_lines=tuple(stat_lines) if len(stat_lines) > 1 else (),
        weapons=_read_weapons(weapons, mapping),
    )


def _as_held(written: WrittenAbility, rulebook: Rulebook, reader: PatternReader) -> ProfileAbility:
    """The ability without its text. No moderator has compared that text with the rulebook."""
    known = rulebook.find_ability(written.name)
    if known and reader.find_mismatch(known, written.text):
        return namesake(written.name)
    return written.without_text()


def read_abilities(nodes: list[Node], mapping: CatalogueMapping) -> Iterator[WrittenAbility]:
    """The abilities that are written on these nodes."""
    for node in nodes:
        written = [profile_as_ability(profile, mapping) for profile in _shown(node, "profiles")]
        weapons = _profiles(node, mapping.weapon_types)
        is_weapon = bool(weapons) and not _is_unit(node, mapping.stat_line_types)
        if is_weapon:
            written = [held_by_a_weapon(each, mapping) for each in written if each]
        keywords = _keywords_of(weapons)
        for rule in _shown(node, "rules"):
            ability = rule_as_ability(rule, mapping)
            if ability is None:
                continue
            if not is_weapon and name_key(ability.name) not in keywords:
                written.append(ability)
            elif ability.is_known_to_bear:
                written.append(held_by_a_weapon(ability, mapping))
        for ability in filter(None, written):
            yield replace(ability, name=tidy_name(ability.name))


def _keywords_of(weapons: list[Node]) -> set[str]:
    keywords: set[str] = set()
    for weapon in weapons:
        for characteristic in weapon.children("characteristics"):
            keywords.update(name_key(part) for part in characteristic.text.split(","))
    return keywords


def _read_stat_lines(selections: list[Node], mapping: CatalogueMapping) -> list[Variant]:
    """The lines that differ in some stat, with that of the most models first."""
    lines = []
    for selection in sorted(selections, key=_model_count, reverse=True):
        lines += _profiles(selection, mapping.stat_line_types)
    by_stats: dict[tuple[tuple[str, str], ...], Variant] = {}
    for variant in _as_variants(lines, mapping):
        by_stats.setdefault(tuple(variant.stats.items()), variant)
    return _named_apart(list(by_stats.values()))


def _model_count(selection: Node) -> int:
    number = selection.get("number")[:6].partition(".")[0]
    return int(number) if number.isdecimal() else 1


def _read_weapons(weapons: list[Node], mapping: CatalogueMapping) -> tuple[Variant, ...]:
    """The weapons that give a stat. In a game where none does, there is nothing to choose."""
    by_name = {name_key(each.name): each for each in _as_variants(weapons, mapping)}
    return tuple(by_name.values())


def _as_variants(profiles: list[Node], mapping: CatalogueMapping) -> Iterator[Variant]:
    for profile in profiles:
        # A rider has a dash for its move, and so gives way to its mount.
        if stats := read_stats([profile], [], mapping):
            yield Variant(tidy_name(profile.name), stats)


def _named_apart(variants: list[Variant]) -> list[Variant]:
    """A player picks a line by its name, so a repeated name gets its figures."""
    names = {""}
    named = []
    for variant in variants:
        if name_key(variant.name) in names:
            figures = ", ".join(variant.stats.values())
            variant = replace(variant, name=tidy_name(f"{variant.name} ({figures})"))
        names.add(name_key(variant.name))
        named.append(variant)
    return named
