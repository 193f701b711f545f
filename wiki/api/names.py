"""Fills a resolve request's situation in from the profiles and abilities that it names."""

from dataclasses import dataclass, field
from typing import Any

from resolver.abilities import Ability, AbilityStatus, Role
from resolver.errors import Problem
from resolver.rulebook import Rulebook
from resolver.situations.facts import Fact
from resolver.situations.filling import fill_from
from resolver.situations.read import EMPTY, UNKNOWN
from wiki.widgets.context import Catalogue
from wiki.widgets.picking.choosing import describe_bad_name


@dataclass
class NamedSituation:
    """A situation as JSON has it, not yet parsed."""

    situation: Any
    not_counted: list[str] = field(default_factory=list)
    # The facts that were filled in only because the charger was named.
    taken_for_granted: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


def fill_in_names(body: dict[str, Any], rulebook: Rulebook, catalogue: Catalogue) -> NamedSituation:
    named = NamedSituation(body.get("situation"))
    if not isinstance(named.situation, dict):
        return named
    for role in Role:
        if fact := rulebook.ability_facts.get(role):
            _set_aside_catalogue_abilities(named, fact, rulebook, catalogue)
        if body.get(role) not in (None, ""):
            _fill_in_model(named, role, body[role], rulebook, catalogue)
    return named


def _set_aside_catalogue_abilities(
    named: NamedSituation, fact: Fact, rulebook: Rulebook, catalogue: Catalogue
) -> None:
    """Takes out the names that the site knows and the rulebook does not. Others are errors."""
    given = named.situation.get(fact.name)
    if isinstance(given, str) and given.strip() == EMPTY:
        given = []
    elif isinstance(given, str) and given.strip() != UNKNOWN:
        given = [given] if catalogue.find_ability(given) else given.split(",")
    if not isinstance(given, list) or len(given) > rulebook.limits.list_items:
        return
    kept = []
    for name in given:
        known = None
        if isinstance(name, str) and rulebook.find_ability(name) is None:
            known = catalogue.find_ability(name)
        if known is None:
            kept.append(name)
        elif known.status is not AbilityStatus.IRRELEVANT:
            named.not_counted.append(known.name)
    named.situation[fact.name] = kept


def _fill_in_model(
    named: NamedSituation, role: Role, name: object, rulebook: Rulebook, catalogue: Catalogue
) -> None:
    if not isinstance(name, str):
        named.problems.append(Problem((role,), "This must be a profile’s id or name."))
        return
    profiles = catalogue.find_profiles(name)
    if len(profiles) != 1:
        named.problems.append(Problem((role,), describe_bad_name(name, catalogue)))
        return

    filling = fill_from(profiles[0], role, rulebook)
    for path, text in filling.facts.items():
        was_left_out = _fill_in_fact(named.situation, path, text, rulebook)
        if was_left_out and path in rulebook.assumed_if_named:
            named.taken_for_granted.append(path)

    given = _given_abilities(named.situation, role, rulebook)
    for name in filling.not_counted:
        # It may be on only one of the weapons, and the request may have said that it applies.
        ability = rulebook.find_ability(name)
        if ability is None or ability not in given:
            named.not_counted.append(name)
    if filling.abilities:
        names = named.situation.setdefault(rulebook.ability_facts[role].name, [])
        if isinstance(names, list):
            names += filling.abilities


def _given_abilities(situation: dict[str, Any], role: Role, rulebook: Rulebook) -> list[Ability]:
    fact = rulebook.ability_facts.get(role)
    names = situation.get(fact.name) if fact else None
    abilities = []
    for name in names if isinstance(names, list) else ():
        if isinstance(name, str) and (ability := rulebook.find_ability(name)):
            abilities.append(ability)
    return abilities


def _fill_in_fact(situation: dict[str, Any], path: str, text: str, rulebook: Rulebook) -> bool:
    """Gives a fact if it was left out, and says whether it was. A field needs its record."""
    *record_names, name = path.split(".")
    record: Any = situation
    facts = rulebook.facts
    for record_name in record_names:
        record = record.get(record_name) if isinstance(record, dict) else None
        facts = facts[record_name].fields
    if not isinstance(record, dict) or record.keys() & {name, *facts[name].aliases}:
        return False
    record[name] = text
    return True
