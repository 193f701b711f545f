"""Reads stats and abilities from the `profiles` and `rules` of a catalogue or a roster."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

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
    profiles: Iterable[Node], rules: Iterable[Node], mapping: CatalogueMapping
) -> dict[str, str]:
    """The stats that these give. `6"` becomes `6`, and a dash is left out.

    A figure that is no plain number, such as `20+"` or `2D6"`, is kept as it is written.
    """
    written = {}
    for profile in profiles:
        for characteristic in profile.children("characteristics"):
            written[type_of(profile), name_key(characteristic.name), ""] = characteristic.text
    for rule in rules:
        written["", "", name_key(rule.name)] = rule.get("description")

    stats = {}
    for name, source in mapping.stats.items():
        text = written.get((source.profile_type, source.characteristic, source.rule), "")
        if figure := _figure(plain_text(text), source):
            stats[name] = figure
    return stats


def keywords_as_stats(categories: Iterable[Node], mapping: CatalogueMapping) -> dict[str, str]:
    """A yes for each stat that is read from one of a unit's categories."""
    keywords = {name_key(category.name) for category in categories} - {""}
    return {name: "yes" for name, source in mapping.stats.items() if source.keyword in keywords}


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
