"""Carries a situation from one rulebook to another."""

from collections.abc import Mapping

from resolver.errors import SituationError
from resolver.rulebook import Rulebook
from resolver.situations.facts import FactType
from resolver.situations.read import Situation, parse_situation


def convert_situation(
    situation: Mapping[str, object], source: Rulebook, target: Rulebook
) -> Situation:
    """Parses one rulebook's situation for another, following renames and dropping removed facts."""
    return parse_situation(_rename_facts(situation, source, target), target.facts, target.limits)


def as_entered_before(situation: Situation, new: Rulebook, old: Rulebook) -> Situation | None:
    """A situation as a player would have entered it under an earlier rulebook.

    New facts, abilities and members of sets are left out. The result is None if the situation
    could not be entered at all, as when it has a new choice.
    """
    raw = _rename_facts(situation, new, old)
    for name, value in raw.items():
        fact = old.facts[name]
        if fact.type is FactType.SET and isinstance(value, tuple):
            known = [each for each in value if each in fact.choices or old.find_ability(each)]
            raw[name] = known
        elif fact.is_sparse and isinstance(value, Mapping):
            raw[name] = {field: answer for field, answer in value.items() if field in fact.fields}
    try:
        return parse_situation(raw, old.facts, old.limits)
    except SituationError:
        return None


def _rename_facts(
    situation: Mapping[str, object], source: Rulebook, target: Rulebook
) -> dict[str, object]:
    target_names = {}
    for fact in target.facts.values():
        for spelling in (fact.name, *fact.aliases):
            target_names[spelling] = fact.name

    raw = {}
    for name, value in situation.items():
        spellings = [name]
        if name in source.facts:
            spellings += source.facts[name].aliases
        for spelling in spellings:
            if spelling in target_names:
                raw[target_names[spelling]] = value
                break
    return raw
