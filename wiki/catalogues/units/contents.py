"""Walks one unit's entry, and keeps what the unit always has apart from its options."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from resolver.catalogue import CatalogueMapping
from resolver.names import name_key
from wiki.catalogues.battlescribe.meaning import (
    WrittenAbility,
    held_by_a_weapon,
    keywords_as_abilities,
    profile_as_ability,
    rule_as_ability,
    type_of,
)
from wiki.catalogues.battlescribe.tree import Node
from wiki.catalogues.units.library import Library, Target
from wiki.catalogues.units.modifiers import Setting, is_hidden, least_required, modified

_MAX_LINK_DEPTH = 40
_MAX_STEPS = 20_000
_ENTRY_TYPES = ("selectionEntry", "selectionEntryGroup")
_FIGURE_AT_END = re.compile(r" [+-]?d?\d.*")


class TangledUnitError(Exception):
    """A unit's links go deeper or wider than any real unit's."""


@dataclass(frozen=True)
class Item:
    """An entry, group, profile or rule, and the link that led to it if one did."""

    target: Target
    link: Node | None = None

    @property
    def nodes(self) -> tuple[Node, ...]:
        return (self.target.node, self.link) if self.link else (self.target.node,)

    @property
    def ids(self) -> frozenset[str]:
        """All that a condition may know it by."""
        ids = {self.target.node.get("type")}
        for node in self.nodes:
            ids.add(node.get("id"))
            ids.update(link.get("targetId") for link in node.children("categoryLinks"))
        return frozenset(ids - {""})


@dataclass(frozen=True)
class StatLine:
    """A stat line's profile. `models` is how many must have it, and is 0 for an option.

    `abilities` come with picking the option that has this line, as a mount's do.
    """

    profile: Node
    models: float
    abilities: tuple[WrittenAbility, ...] = ()


@dataclass
class Contents:
    """What an entry always has, and every stat line that it may have.

    `profiles` and `rules` are all that could hold a stat, such as a weapon or the size of a base.
    """

    abilities: dict[str, WrittenAbility] = field(default_factory=dict)
    stat_lines: list[StatLine] = field(default_factory=list)
    profiles: list[Node] = field(default_factory=list)
    rules: list[Node] = field(default_factory=list)
    categories: list[Node] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def add_ability(self, ability: WrittenAbility) -> None:
        # A unit often has both a profile and a rule of one name.
        key = name_key(ability.name)
        known = self.abilities.get(key)
        if known is None or not known.text or ability.is_known_to_bear:
            self.abilities[key] = ability

    def add_required(self, part: "Contents", times: float = 1) -> None:
        for ability in part.abilities.values():
            self.add_ability(ability)
        self.stat_lines += [replace(line, models=line.models * times) for line in part.stat_lines]
        self.profiles += part.profiles
        self.rules += part.rules
        self.categories += part.categories
        for id, count in part.counts.items():
            self.counts[id] += int(min(count * times, _MAX_STEPS))

    def add_optional(self, part: "Contents") -> None:
        self.stat_lines += [replace(line, models=0) for line in part.lines_with_abilities()]

    def lines_with_abilities(self) -> list[StatLine]:
        """The stat lines, each with the abilities that picking this entry would bring."""
        own = tuple(self.abilities.values())
        return [replace(line, abilities=line.abilities + own) for line in self.stat_lines]


def rule_key(name: str) -> str:
    """A rule's name without the figure after it, as in "Rapid Fire 2"."""
    return _FIGURE_AT_END.sub("", name_key(name))


def _common_to(choices: list[Contents]) -> Contents:
    """What a unit has whichever of these it picks. The first stands for the usual pick."""
    if not choices:
        return Contents()
    common = replace(choices[0], stat_lines=choices[0].lines_with_abilities())
    for choice in choices[1:]:
        shared = [key for key in common.abilities if key in choice.abilities]
        common.abilities = {key: common.abilities[key] for key in shared}
        names = {category.name for category in choice.categories}
        common.categories = [each for each in common.categories if each.name in names]
        common.counts = common.counts & choice.counts
        common.add_optional(choice)
    return common


class UnitWalk:
    """One walk of one unit.

    `with_stat_lines` has the nodes that lead to a stat line, and `weapon_rules` has the
    `rule_key` of each rule that belongs to weapons.
    """

    def __init__(
        self,
        library: Library,
        mapping: CatalogueMapping,
        with_stat_lines: set[Node],
        weapon_rules: set[str],
    ) -> None:
        self.weapon_rules = weapon_rules
        self.library = library
        self.mapping = mapping
        self.with_stat_lines = with_stat_lines
        self.open_nodes: list[Node] = []
        self.steps = 0

    def contents(self, item: Item, setting: Setting) -> Contents:
        """The contents of an entry or a group. Raises `TangledUnitError`."""
        is_group = item.target.type == "selectionEntryGroup"
        if not is_group:
            setting = setting.within(item.ids)
        self.open_nodes.append(item.target.node)
        contents = self._own_contents(item, setting)
        must_choose = is_group and least_required(item.nodes, setting) >= 1

        options = []
        has_required_part = False
        for child in self._children(item, setting):
            least = least_required(child.nodes, setting)
            if child.target.type == "selectionEntryGroup":
                # A group is only a heading: what it requires, its parent requires.
                contents.add_required(self.contents(child, setting))
                if must_choose:
                    options += self._choices_in(child, setting)
            elif least >= 1:
                has_required_part = True
                contents.add_required(self.contents(child, setting), least)
            elif must_choose or self.with_stat_lines.intersection(child.nodes):
                options.append(self.contents(child, setting))

        # Some units leave every model optional, and count them in another way.
        needs_a_model = len(self.open_nodes) == 1 and not contents.stat_lines
        if (must_choose and not has_required_part) or needs_a_model:
            contents.add_required(_common_to(options))
        else:
            for option in options:
                contents.add_optional(option)
        self.open_nodes.pop()
        return contents

    def _choices_in(self, group: Item, setting: Setting) -> list[Contents]:
        """The entries of a group within a group, any of which would do for the outer one."""
        self.open_nodes.append(group.target.node)
        choices = []
        for child in self._children(group, setting):
            if child.target.type == "selectionEntryGroup":
                choices += self._choices_in(child, setting)
            else:
                choices.append(self.contents(child, setting))
        self.open_nodes.pop()
        return choices

    def _children(self, item: Item, setting: Setting) -> list[Item]:
        """The entries and groups that are shown, with the default choice first."""
        children = []
        for child in self._items(item, "entryLinks", "selectionEntries", "selectionEntryGroups"):
            if child.target.type in _ENTRY_TYPES and not is_hidden(child.nodes, setting):
                children.append(child)
        default = item.target.node.get("defaultSelectionEntryId")
        return sorted(children, key=lambda child: child.nodes[-1].get("id") != default)

    def _items(self, parent: Item, links: str, *plurals: str) -> Iterator[Item]:
        """What the parent holds and links to."""
        for node in parent.nodes:
            self.steps += 1 + sum(len(node.children(plural)) for plural in (links, *plurals))
            if self.steps > _MAX_STEPS or len(self.open_nodes) > _MAX_LINK_DEPTH:
                raise TangledUnitError
            for child in self.library.children(node, parent.target.document, *plurals):
                yield Item(child)
            for link in node.children(links):
                target = self.library.targets.get(link)
                if target is None and links == "infoLinks":
                    # Its name is still known, so a verdict can say that it was not counted.
                    yield Item(Target("rule", link, parent.target.document))
                elif target:
                    yield Item(target, link)

    def _own_contents(self, item: Item, setting: Setting) -> Contents:
        contents = Contents()
        if item.target.type == "selectionEntry":
            contents.counts.update(item.ids)
            categories = [link for node in item.nodes for link in node.children("categoryLinks")]
            contents.categories += categories
            for keyword in keywords_as_abilities(categories, self.mapping):
                contents.add_ability(keyword)
        written = list(self._written_on(item, setting))
        types = {type_of(each.target.node) for each, is_shown in written if is_shown}
        is_model = item.target.node.get("type") in ("unit", "model")
        is_model = is_model or bool(types & self.mapping.stat_line_types)
        is_weapon = not is_model and bool(types & self.mapping.weapon_types)

        for each, is_shown in written:
            if each.target.type == "rule":
                rule = self._modified_rule(each, setting)
                contents.rules.append(rule)
                ability = rule_as_ability(rule, self.mapping)
                if ability and is_shown:
                    self._add_rule(contents, ability, is_weapon)
            elif each.target.type == "profile" and is_shown:
                self._add_profile(contents, self._modified_profile(each, setting), is_weapon)
        return contents

    def _add_rule(self, contents: Contents, rule: WrittenAbility, is_on_weapon: bool) -> None:
        # A unit links a weapon's rule where one of its abilities mentions that rule.
        if not is_on_weapon and rule_key(rule.name) not in self.weapon_rules:
            contents.add_ability(rule)
        elif rule.is_known_to_bear and (is_on_weapon or self.mapping.weapons_give_stats):
            contents.add_ability(held_by_a_weapon(rule, self.mapping))

    def _add_profile(self, contents: Contents, profile: Node, is_on_weapon: bool) -> None:
        if type_of(profile) in self.mapping.stat_line_types:
            contents.stat_lines.append(StatLine(profile, 1))
            return
        contents.profiles.append(profile)
        ability = profile_as_ability(profile, self.mapping)
        if ability and not is_on_weapon:
            contents.add_ability(ability)
        elif ability and ability.bears_on_charge:
            # A weapon's own ability is kept only where leaving it out could change a verdict.
            contents.add_ability(held_by_a_weapon(ability, self.mapping))

    def _written_on(self, item: Item, setting: Setting) -> Iterator[tuple[Item, bool]]:
        """An entry's profiles and rules, and whether each is shown."""
        for each in self._items(item, "infoLinks", "profiles", "rules", "infoGroups"):
            is_shown = not is_hidden(each.nodes, setting)
            if each.target.type != "infoGroup":
                yield each, is_shown
            elif is_shown:
                self.open_nodes.append(each.target.node)
                yield from self._written_on(each, setting)
                self.open_nodes.pop()

    def _modified_rule(self, item: Item, setting: Setting) -> Node:
        attributes = {}
        for name in ("name", "description"):
            attributes[name] = modified(item.target.node.get(name), name, item.nodes, setting)
        return Node(attributes)

    def _modified_profile(self, item: Item, setting: Setting) -> Node:
        profile = item.target.node
        # A conditional change to a stat belongs to some option, whichever way it is worded.
        is_stat_line = type_of(profile) in self.mapping.stat_line_types
        judged_in = None if is_stat_line else setting
        characteristics = []
        for each in profile.children("characteristics"):
            text = modified(each.text, each.get("typeId"), item.nodes, judged_in)
            characteristics.append(Node(each.attributes, text=text))
        name = modified(profile.get("name"), "name", item.nodes, setting)
        attributes = {"name": name, "typeName": profile.get("typeName")}
        return Node(attributes, {"characteristics": characteristics})
