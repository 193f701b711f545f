"""Reads stats and abilities from the `profiles` and `rules` of a catalogue or a roster."""

import re
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace

from resolver.catalogue import CatalogueMapping, StatSource
from resolver.names import name_key
from resolver.profiles import ProfileAbility
from wiki.catalogues.battlescribe.tree import Node, plain_text

_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_PLAIN_FIGURE = re.compile(r"(\d{1,6}(?:\.\d{1,6})?) ?(?:\"|”|″|''|mm)?")


@dataclass(frozen=True)
class WrittenAbility:
    """An ability with its rule text, which is the publisher's."""

    name: str
    text: str
    bears_on_charge: bool

    @property
    def is_known_to_bear(self) -> bool:
        """Whether its text says so. One with no text is only taken to bear on a charge."""
        return bool(self.text) and self.bears_on_charge

    def without_text(self) -> ProfileAbility:
        return ProfileAbility(self.name, self.bears_on_charge)


def type_of(profile: Node) -> str:
    return name_key(profile.get("typeName"))


def read_stats(
    profiles: Sequence[Node], rules: Iterable[Node], mapping: CatalogueMapping
) -> dict[str, str]:
    """The stats that these give. `6"` becomes `6`, and a dash is left out.

    A figure that is no plain number, such as `20+"` or `2D6"`, is kept as it is written.
    """
    rule_texts = {name_key(rule.name): rule.get("description") for rule in rules}
    stats = {}
    for name, source in mapping.stats.items():
        text = rule_texts.get(source.rule, "") if source.rule else ""
        for profile in profiles:
            if type_of(profile) in mapping.types_with(source):
                text = _characteristics(profile).get(source.characteristic, text)
        if figure := _figure(plain_text(text), source):
            stats[name] = figure
    if stats:  # A rider's line of dashes gives way to its mount's, whatever its type.
        stats |= _kinds_as_stats({type_of(profile) for profile in profiles}, mapping)
    return stats


def _characteristics(profile: Node) -> dict[str, str]:
    return {name_key(each.name): each.text for each in profile.children("characteristics")}


def find_foreign_characteristic(profiles: Iterable[Node], mapping: CatalogueMapping) -> str:
    """A characteristic which shows that a stat line is another edition's, or else ""."""
    for profile in profiles:
        if type_of(profile) in mapping.stat_line_types:
            for characteristic in profile.children("characteristics"):
                if name_key(characteristic.name) in mapping.not_in_this_edition:
                    return characteristic.name
    return ""


def keywords_as_stats(categories: Iterable[Node], mapping: CatalogueMapping) -> dict[str, str]:
    """The stats that are read from a unit's categories."""
    keywords = {name_key(category.name) for category in categories} - {""}
    stats = {name: "yes" for name, source in mapping.stats.items() if source.keyword in keywords}
    return stats | _kinds_as_stats(keywords, mapping)


def _kinds_as_stats(kinds: Set[str], mapping: CatalogueMapping) -> dict[str, str]:
    """Where several of a stat's kinds fit, the one that the rulebook lists first is taken."""
    stats: dict[str, str] = {}
    for name, source in mapping.stats.items():
        for kind, value in source.kinds.items():
            if kind in kinds:
                stats.setdefault(name, value)
    return stats


def _figure(text: str, source: StatSource) -> str:
    numbers: list[str] = _NUMBER.findall(text)
    if not numbers:
        return ""
    if source.number:
        # A round base gives one number for both its width and its depth.
        return numbers[min(source.number, len(numbers)) - 1]
    if plain := _PLAIN_FIGURE.fullmatch(text):
        return plain[1]
    return text


def profile_as_ability(profile: Node, mapping: CatalogueMapping) -> WrittenAbility | None:
    """The ability that a profile is, if it is one.

    Factions add types of their own. One that the mapping does not list counts as an ability if
    its text bears on a charge, so that it is not dropped in silence.
    """
    profile_type = type_of(profile)
    if profile_type in mapping.stat_line_types | mapping.weapon_types | mapping.ignored:
        return None
    filled = [each for each in profile.children("characteristics") if each.text]
    if len(filled) == 1:
        text = filled[0].text
    else:
        text = "\n".join(f"{each.name}: {each.text}" for each in filled)
    ability = _written(profile.name, text, mapping)
    if ability and (profile_type in mapping.ability_types or mapping.bears_on_charge(text)):
        return ability
    return None


def rule_as_ability(rule: Node, mapping: CatalogueMapping) -> WrittenAbility | None:
    """The ability that a rule is, unless it is ignored or holds a stat."""
    key = name_key(rule.name)
    if key in mapping.ignored or any(source.rule == key for source in mapping.stats.values()):
        return None
    return _written(rule.name, rule.get("description"), mapping)


def held_by_a_weapon(ability: WrittenAbility, mapping: CatalogueMapping) -> WrittenAbility:
    """A weapon's ability, as its unit holds it.

    Where a player chooses the weapon, under its own name it would count for the others too.
    """
    if not mapping.weapons_give_stats:
        return ability
    return replace(ability, name=f"{ability.name} (of a weapon)")


def keywords_as_abilities(
    categories: Iterable[Node], mapping: CatalogueMapping
) -> list[WrittenAbility]:
    """Those of a unit's categories that bear on a charge."""
    names = [each.name for each in categories if name_key(each.name) in mapping.keywords]
    return [WrittenAbility(name, "", bears_on_charge=True) for name in names]


def _written(name: str, text: str, mapping: CatalogueMapping) -> WrittenAbility | None:
    if not name_key(name):
        return None
    lines = [plain_text(line) for line in text.splitlines()]
    text = "\n".join(line for line in lines if line)
    # With no text to go by, it cannot be ruled out.
    return WrittenAbility(name, text, not text or mapping.bears_on_charge(text))
