"""The part of a form that names things: the type-aheads, and what has been picked with them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from resolver.abilities import Role
from resolver.rulebook import Question, Rulebook
from resolver.situations.filling import Filling
from resolver.situations.read import EMPTY, UNKNOWN
from resolver.situations.url import QueryPairs
from wiki.widgets.form.entries import Entries
from wiki.widgets.picking.choosing import Chosen, Unmatched
from wiki.widgets.picking.picks import ARMY, Pick, fillable_entries, stand_in_paths
from wiki.widgets.picking.suggestions import ABILITY, Suggestion

_LABELS = {Role.CHARGER: "Charger", Role.TARGET: "Target", ABILITY: "Add an ability"}


class HeldAbility(NamedTuple):
    """A checkbox for an ability that is in the set `path`."""

    path: str
    value: str
    label: str
    is_on_target: bool


class VariantButton(NamedTuple):
    label: str
    value: str
    is_chosen: bool


class FilledStat(NamedTuple):
    """A stat that a model gave. `path` is where a player would overrule it."""

    label: str
    text: str
    path: str


@dataclass(frozen=True)
class PickedModel:
    role: Role
    name: str
    url: str
    # A row of buttons for its stat lines, and one for its weapons, where it has several.
    choices: list[tuple[str, list[VariantButton]]]
    stats: list[FilledStat]
    # The labels of the stats that the game has and the model's profile lacks.
    missing: list[str]
    # Those of them for which its piece on the table has kept a value that was not the model's.
    stand_ins: list[str]
    abilities: list[HeldAbility]
    # The names of its spells and auras, which count only once the player puts them on a side.
    offers: list[str]


@dataclass(frozen=True)
class Pickers:
    # The name and the label of each type-ahead.
    boxes: list[tuple[str, str]]
    models: list[PickedModel]
    # The abilities that no picked model accounts for.
    abilities: list[HeldAbility]
    unmatched: list[Unmatched]
    irrelevant: list[str]
    errors: list[str]
    to_remember: list[tuple[str, Suggestion]]
    hidden_fields: QueryPairs


def build_pickers(
    rulebook: Rulebook, question: Question, entries: Entries, chosen: Chosen, errors: dict[str, str]
) -> Pickers:
    models = []
    added = []
    for role in Role:
        held = _held_abilities(role, rulebook, entries)
        filled = chosen.fillings[role].abilities if role in chosen.picks else ()
        added += [each for each in held if each.value not in filled]
        if role in chosen.picks:
            own = [each for each in held if each.value in filled]
            models.append(_describe_model(role, chosen, own, rulebook, entries))

    hidden_fields = chosen.picked_pairs + [("_unit", unit) for unit in chosen.units]
    hidden_fields += [(f"_unmatched.{each.picker}", each.text) for each in chosen.unmatched]
    ability_names = [fact.name for fact in rulebook.ability_facts.values()]
    return Pickers(
        boxes=[(name, _LABELS[name]) for name in _pickers_for(question, rulebook)],
        models=models,
        abilities=added,
        unmatched=chosen.unmatched,
        irrelevant=chosen.irrelevant,
        errors=[errors[name] for name in ability_names if name in errors],
        to_remember=chosen.to_remember,
        hidden_fields=hidden_fields,
    )


def _pickers_for(question: Question, rulebook: Rulebook) -> list[str]:
    """The type-aheads that could change this question's verdict."""
    names: list[str] = []
    has_abilities = False
    for role in Role:
        fact = rulebook.ability_facts.get(role)
        reads_abilities = fact is not None and fact.name in question.rests_on
        paths = [path for stat in rulebook.stats.values() for path in stat.fills[role]]
        reads_stats = any(path in question.facts for path in paths)
        if rulebook.stats and (reads_abilities or reads_stats):
            names.append(role)
        has_abilities = has_abilities or reads_abilities
    if has_abilities:
        names.append(ABILITY)
    return names


def _held_abilities(role: Role, rulebook: Rulebook, entries: Entries) -> list[HeldAbility]:
    fact = rulebook.ability_facts.get(role)
    if fact is None:
        return []
    held = []
    for text in entries[fact.name].texts:
        label = "Abilities not known" if text == UNKNOWN else fact.choices.get(text, text)
        if text != EMPTY:
            held.append(HeldAbility(fact.name, text, label, role is Role.TARGET))
    return held


def _describe_model(
    role: Role, chosen: Chosen, abilities: list[HeldAbility], rulebook: Rulebook, entries: Entries
) -> PickedModel:
    pick = chosen.picks[role]
    filling = chosen.fillings[role]
    fillable = fillable_entries(entries, role, rulebook)
    not_given_on_table = stand_in_paths(filling, entries, role, rulebook)
    stats = []
    missing = []
    stand_ins = []
    for stat in rulebook.stats.values():
        paths = [path for path in stat.fills[role] if path in fillable]
        if not paths:
            continue
        path = paths[-1]
        if path in chosen.filled_facts:
            stats.append(FilledStat(stat.label, filling.facts[path], path))
        elif path not in filling.facts and pick.profile:
            missing.append(stat.label)
            if path in not_given_on_table:
                stand_ins.append(stat.label)
    url = ""
    if pick.profile and not pick.id.startswith(ARMY):
        url = pick.profile.url
    choices = _variant_choices(pick, role, rulebook)
    offers = _offers(filling, rulebook, entries)
    return PickedModel(role, pick.name, url, choices, stats, missing, stand_ins, abilities, offers)


def _offers(filling: Filling, rulebook: Rulebook, entries: Entries) -> list[str]:
    added = {id for fact in rulebook.ability_facts.values() for id in entries[fact.name].texts}
    return [rulebook.abilities[id].name for id in filling.for_others if id not in added]


def _variant_choices(
    pick: Pick, role: Role, rulebook: Rulebook
) -> list[tuple[str, list[VariantButton]]]:
    """The stat lines and the weapons, where it matters which is chosen."""
    if pick.profile is None:
        return []
    stat_lines = {each.name: replace(pick, stat_line=each.name) for each in pick.profile.stat_lines}
    weapons = {each.name: replace(pick, weapon=each.name) for each in pick.profile.weapons}
    rows = []
    for label, picks in (("Which stat line?", stat_lines), ("Which weapon?", weapons)):
        if len(picks) > 1 and _fillings_differ(picks.values(), role, rulebook):
            buttons = []
            for name, other in picks.items():
                buttons.append(VariantButton(name, other.text, other.text == pick.text))
            rows.append((label, buttons))
    return rows


def _fillings_differ(picks: Iterable[Pick], role: Role, rulebook: Rulebook) -> bool:
    fillings = (pick.filling(role, rulebook) for pick in picks)
    first = next(fillings)
    return any(filling != first for filling in fillings)
