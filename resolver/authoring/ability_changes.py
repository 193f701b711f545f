"""Compares the abilities and kinds of effect of two rulebooks."""

from collections import defaultdict
from datetime import date
from typing import NamedTuple

from resolver.abilities import Ability
from resolver.rulebook import Finding, Rulebook
from resolver.values import Value


class _EffectMeaning(NamedTuple):
    """The parts of an effect that could alter a verdict."""

    amount: Value
    conditions: tuple[str, ...]


# By ability and then by kind: the effects that are in force, granted ones included.
_Meanings = dict[str, dict[str, list[_EffectMeaning]]]


def find_changed_abilities(old: Rulebook | None, new: Rulebook, day: date) -> dict[str, list[str]]:
    """By id, the abilities that are new or work differently, with the kinds of effect concerned.

    An ability changes when one that it grants does, or when its ruling lapses.
    """
    old_abilities = old.abilities if old else {}
    before = _find_meanings(old, day) if old else {}
    after = _find_meanings(new, day)
    changed = {}
    for id, ability in new.abilities.items():
        was = before.get(id, {})
        now = after.get(id, {})
        kinds = [kind for kind in now | was if was.get(kind) != now.get(kind)]
        if kinds or id not in old_abilities or _standing(old_abilities[id]) != _standing(ability):
            changed[id] = kinds
    return changed


def _standing(ability: Ability) -> tuple[object, ...]:
    """Whom an ability reaches, and what a verdict says of it besides its effects."""
    return ability.status, ability.not_counted_on, ability.affects, ability.note


def _find_meanings(rulebook: Rulebook, day: date) -> _Meanings:
    meanings: _Meanings = defaultdict(lambda: defaultdict(list))
    for name, finding in rulebook.effect_kinds.items():
        assert finding.effect_kind is not None
        for id, effects in finding.effect_kind.by_ability.items():
            for effect in effects:
                if effect.rule.in_force(day):
                    meanings[id][name].append(_EffectMeaning(effect.amount, effect.conditions))
    return meanings


def find_changed_kinds(old: Rulebook | None, new: Rulebook) -> list[str]:
    """The names of the kinds of effect that are new, or whose type, side or combining differs."""
    old_kinds = old.effect_kinds if old else {}
    changed = []
    for name, finding in new.effect_kinds.items():
        if name not in old_kinds or _kind_meaning(old_kinds[name]) != _kind_meaning(finding):
            changed.append(name)
    return changed


def _kind_meaning(finding: Finding) -> tuple[str, ...]:
    assert finding.effect_kind is not None
    return finding.type_name, finding.effect_kind.role, finding.effect_kind.combining
