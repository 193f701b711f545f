"""Reads the units that a set of catalogues offers, each as a profile."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from resolver.catalogue import CatalogueMapping
from resolver.names import name_key
from resolver.profiles import Profile, Variant
from wiki.catalogues.battlescribe.meaning import (
    WrittenAbility,
    keywords_as_stats,
    profile_as_ability,
    read_stats,
    rule_as_ability,
    type_of,
)
from wiki.catalogues.battlescribe.tree import Document, Node, plain_text
from wiki.catalogues.units.contents import Contents, StatLine, UnitWalk, rule_key
from wiki.catalogues.units.library import Library
from wiki.catalogues.units.modifiers import Setting, modified, picks_that_show
from wiki.catalogues.units.offers import Offer, find_offers

_PROFILE_LISTS = ("profiles", "sharedProfiles")
_RULE_LISTS = ("rules", "sharedRules")
# As in the profile form, which could not otherwise save the profile.
_LONGEST_NAME = 200


@dataclass(frozen=True)
class Unit:
    """A unit as it was read. Its profile's id is the catalogue's own, which outlasts a rename."""

    profile: Profile
    abilities: tuple[WrittenAbility, ...]


def id_prefix(document: Document) -> str:
    """How the ids of a file's units begin. Entries' own ids repeat across files."""
    return id_prefix_of(document.root.get("id") or document.root.name)


def id_prefix_of(file_id: str) -> str:
    return f"{file_id}-"


class UnitFinder:
    def __init__(self, library: Library, mapping: CatalogueMapping) -> None:
        self.library = library
        self.mapping = mapping
        stat_lines = []
        weapon_keywords: set[str] = set()
        for profile in every_profile(library):
            if type_of(profile) in mapping.stat_line_types:
                stat_lines.append(profile)
            elif type_of(profile) in mapping.weapon_types:
                for characteristic in profile.children("characteristics"):
                    weapon_keywords.update(characteristic.text.split(","))
        self.with_stat_lines = library.leading_to(stat_lines)
        self.weapon_rules = set(map(rule_key, weapon_keywords))

    def offers(self) -> list[Offer]:
        return find_offers(self.library, self.with_stat_lines)

    def read(self, offer: Offer) -> Unit | None:
        """The unit, unless it has no stat line after all. Raises `TangledUnitError`."""
        # Whatever shows a hidden unit is picked in every army that has it.
        picks = picks_that_show(offer.item.nodes, offer.setting.within(offer.item.ids))
        # Conditions count the unit's own models, so a first walk finds which it must have.
        counts = self._walk(offer, replace(offer.setting, counts=picks)).counts
        contents = self._walk(offer, replace(offer.setting, counts={**picks, **counts}))
        entry = offer.item.target.node
        name = plain_text(modified(entry.get("name"), "name", offer.item.nodes, None))
        if not contents.stat_lines or not name_key(name):
            return None

        weapons = []
        other_profiles = []
        for each in contents.profiles:
            if type_of(each) in self.mapping.weapon_types:
                weapons.append(each)
            else:
                other_profiles.append(each)
        # The line that most of its models have is the usual one.
        by_models = sorted(contents.stat_lines, key=lambda line: -line.models)
        by_models = [_with_own_abilities(line, contents) for line in by_models]
        stat_lines = self._variants(by_models)
        stats = read_stats(other_profiles, contents.rules, self.mapping)
        stats |= keywords_as_stats(contents.categories, self.mapping)
        if stat_lines:
            stats |= stat_lines[0].stats

        abilities = tuple(contents.abilities.values())
        profile = Profile(
            id=id_prefix(offer.item.target.document) + (entry.get("id") or name),
            name=name[:_LONGEST_NAME],
            faction=offer.faction.root.name[:_LONGEST_NAME],
            stats=stats,
            abilities=tuple(ability.without_text() for ability in abilities),
            stat_lines=tuple(stat_lines) if len(stat_lines) > 1 else (),
            weapons=tuple(self._variants([StatLine(weapon, 1) for weapon in weapons])),
        )
        of_lines = [ability for line in by_models for ability in line.abilities]
        return Unit(profile, tuple(dict.fromkeys([*abilities, *of_lines])))

    def abilities_in(self, document: Document) -> Iterator[WrittenAbility]:
        """Every ability that a file has, whether of a unit, an option or an army."""
        for plural, node in document.root.descendants():
            ability = None
            if plural in _PROFILE_LISTS:
                ability = profile_as_ability(node, self.mapping)
            elif plural in _RULE_LISTS:
                ability = rule_as_ability(node, self.mapping)
            if ability:
                yield ability

    def _walk(self, offer: Offer, setting: Setting) -> Contents:
        walk = UnitWalk(self.library, self.mapping, self.with_stat_lines, self.weapon_rules)
        return walk.contents(offer.item, setting)

    def _variants(self, lines: list[StatLine]) -> list[Variant]:
        """Those of the stat lines, or of the weapons, that differ in some stat or ability."""
        variants: dict[object, Variant] = {}
        names = set()
        for line in lines:
            stats = read_stats([line.profile], [], self.mapping)
            abilities = tuple(ability.without_text() for ability in line.abilities)
            contents = (tuple(stats.items()), frozenset(abilities))
            # A rider has a dash for its move, and so gives way to its mount.
            if not stats or contents in variants:
                continue
            name = line.profile.name
            if name_key(name) in names or not name_key(name):
                differences = [*stats.values(), *(ability.name for ability in abilities)]
                name = f"{name} ({', '.join(differences)})".strip()[:_LONGEST_NAME]
            names.add(name_key(name))
            variants[contents] = Variant(name, stats, abilities)
        return list(variants.values())


def _with_own_abilities(line: StatLine, unit: Contents) -> StatLine:
    """A line with only those of its abilities that bear on a charge, and that its unit lacks."""
    own = {}
    for ability in line.abilities:
        key = name_key(ability.name)
        if ability.bears_on_charge and key not in unit.abilities:
            own[key] = ability
    return replace(line, abilities=tuple(own.values()))


def every_profile(library: Library) -> Iterator[Node]:
    for document in library.documents:
        for plural, node in document.root.descendants():
            if plural in _PROFILE_LISTS:
                yield node
