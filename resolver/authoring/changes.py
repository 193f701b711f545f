"""Compares what two rulebooks have written, to tell where their verdicts might differ."""

import ast
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from typing import NamedTuple

from resolver.expressions.compiler import Expression
from resolver.rulebook import Finding, Rulebook, reachable
from resolver.situations.facts import Fact
from resolver.values import Number, Value

# A finding's gate is compared along with its rules, under an id that no rule can have.
_GATE_ID = ""
_ABILITIES_PER_KIND = 2


@dataclass(frozen=True)
class Changes:
    """What was changed between two rulebooks, and what the changes touch.

    `affected_findings` are the public findings of both rulebooks that could now differ.
    `mentioned_facts` were changed, or are named in a changed rule or a changed finding's gate, as
    the `constants` are. `underlying_facts` are all that those rules and findings rest on.
    `abilities` has the ids of those that are worth trying: their effects are read by those rules.
    """

    rule_ids: frozenset[str]
    affected_findings: list[str]
    constants: list[Number]
    mentioned_facts: list[Fact]
    underlying_facts: list[Fact]
    abilities: list[str]


class _RuleMeaning(NamedTuple):
    """The parts of a rule that could alter its finding's value."""

    sources: list[str]
    adds: bool
    beaten_by: frozenset[str]


class _FactMeaning(NamedTuple):
    """The parts of a fact that could alter its value."""

    assume: Value
    sources: list[str]
    fields: list["_FactMeaning"]


def find_changes(old: Rulebook, new: Rulebook, day: date) -> Changes:
    """Compares the facts of two rulebooks, and the rules that are in force on one day."""
    changed_names = _find_changed_facts(old, new)
    rule_ids: set[str] = set()
    expressions: list[Expression] = []
    for name, finding in new.findings.items():
        changed_ids = _find_changed_rules(old.findings.get(name), finding, day)
        if changed_ids:
            changed_names.add(name)
            rule_ids |= changed_ids
            if finding.gate:
                expressions.append(finding.gate)

    for rule in (*old.rules.values(), *new.rules.values()):
        if rule.id in rule_ids:
            expressions += rule.expressions

    mentioned = set(changed_names)
    for expression in expressions:
        mentioned |= expression.names
    for name in mentioned & new.effect_kinds.keys():
        mentioned |= new.reads[name]
    underlying = reachable(mentioned & new.reads.keys(), new.reads)

    return Changes(
        rule_ids=frozenset(rule_ids),
        affected_findings=_find_affected_findings(old, new, changed_names),
        constants=_find_constants(expressions),
        mentioned_facts=[fact for name, fact in new.facts.items() if name in mentioned],
        underlying_facts=[fact for name, fact in new.facts.items() if name in underlying],
        abilities=_sample_abilities(old, new, mentioned) or _sample_abilities(old, new, underlying),
    )


def _sample_abilities(old: Rulebook, new: Rulebook, names: Collection[str]) -> list[str]:
    """For each named kind of effect, a few unconditional abilities that both rulebooks have."""
    ids = []
    for name, finding in new.effect_kinds.items():
        if name not in names or finding.effect_kind is None:
            continue
        usable = []
        for id, effects in finding.effect_kind.by_ability.items():
            if id in old.abilities and not any(effect.conditions for effect in effects):
                usable.append(id)
        ids += usable[:_ABILITIES_PER_KIND]
    return ids


def _find_changed_facts(old: Rulebook, new: Rulebook) -> set[str]:
    names = set()
    for name, fact in new.facts.items():
        if fact.is_sparse:
            continue  # Its fields are abilities' conditions, which are tried with their abilities.
        if name in old.facts and _fact_meaning(fact) != _fact_meaning(old.facts[name]):
            names.add(name)
    return names


def _fact_meaning(fact: Fact) -> _FactMeaning:
    sources = [expression.source for expression in fact.expressions]
    fields = [_fact_meaning(field) for field in fact.fields.values()]
    return _FactMeaning(fact.assume, sources, fields)


def _find_changed_rules(old: Finding | None, new: Finding, day: date) -> set[str]:
    """Returns the ids of a finding's rules that were added, removed or altered."""
    before = _rule_meanings(old, day) if old else {}
    after = _rule_meanings(new, day)
    rule_ids = before.keys() | after.keys()
    return {rule_id for rule_id in rule_ids if before.get(rule_id) != after.get(rule_id)}


def _rule_meanings(finding: Finding, day: date) -> dict[str, object]:
    """Returns all that could alter a finding's value, by the id of the rule that it is in."""
    meanings: dict[str, object] = {}
    if finding.gate:
        meanings[_GATE_ID] = finding.gate.source
    for rule in finding.rules:
        if rule.in_force(day):
            sources = [expression.source for expression in rule.expressions]
            meanings[rule.id] = _RuleMeaning(sources, rule.adds, rule.beaten_by)
    return meanings


def _find_affected_findings(
    old: Rulebook, new: Rulebook, changed_names: Collection[str]
) -> list[str]:
    """Returns the findings to compare. Those that rest on the least come first."""
    affected: set[str] = set()
    for name in changed_names:
        affected |= new.dependents(name)
    names = [name for name in new.public_findings if name in affected and name in old.findings]
    return sorted(names, key=lambda name: len(reachable([name], new.reads)))


def _find_constants(expressions: Iterable[Expression]) -> list[Number]:
    """Returns zero and the numbers that are written in some expressions, in order."""
    constants: set[Number] = {0}
    for expression in expressions:
        for node in ast.walk(ast.parse(expression.source)):
            # `isinstance` would let True and False through, as ints.
            if isinstance(node, ast.Constant) and type(node.value) in (int, float):
                constants.add(Fraction(str(node.value)))
    return sorted(constants)
