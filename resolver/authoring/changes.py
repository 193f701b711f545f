"""Compares what two rulebooks have written, to tell where their verdicts might differ."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from resolver.authoring.comparison import Comparison
from resolver.authoring.search.goals import Goal
from resolver.rulebook import Finding, Rule, Rulebook
from resolver.situations.facts import Fact, FactType
from resolver.situations.read import Situation


@dataclass(frozen=True)
class Change:
    """One change to the fact or finding `name`, and the goals at which it might show.

    If it is a change of one rule, `old_rule` and `new_rule` are that rule's versions.
    """

    name: str
    ways: list[Goal]
    old_rule: Rule | None = None
    new_rule: Rule | None = None


@dataclass(frozen=True)
class NewChoice:
    fact: Fact
    choice: str

    @property
    def condition(self) -> str:
        sign = "in" if self.fact.type is FactType.SET else "=="
        return f"{self.choice!r} {sign} {self.fact.name}"

    @property
    def situation(self) -> Situation:
        return {self.fact.name: (self.choice,) if self.fact.type is FactType.SET else self.choice}

    def is_mentioned_in(self, rulebook: Rulebook) -> bool:
        quoted_choice = re.compile(rf"""['"‘“]{re.escape(self.choice)}['"’”]""")
        for finding in rulebook.findings.values():
            for expression in finding.expressions:
                if self.fact.name in expression.names and quoted_choice.search(expression.source):
                    return True
        return False


def find_changes(comparison: Comparison) -> list[Change]:
    """Lists the changes to facts, gates and rules in force. Rewording and renaming are none."""
    changes: list[Change] = []
    for finding in comparison.new.findings.values():
        changes += find_rule_changes(comparison, finding)
        changes += _gate_changes(comparison, finding)
    for fact in comparison.new.facts.values():
        changes += _fact_changes(comparison, fact)
    return changes


def find_new_choices(comparison: Comparison) -> list[NewChoice]:
    """Lists the choices that were added to facts. The rules may not have allowed for them."""
    choices = []
    for fact in comparison.new.facts.values():
        old = _old_fact(comparison, fact)
        if old and not fact.abilities_of:
            choices += [NewChoice(fact, each) for each in fact.choices if each not in old.choices]
    return choices


def find_rule_changes(comparison: Comparison, finding: Finding) -> Iterator[Change]:
    goals = comparison.goals
    old_rules = comparison.old_rules(finding.name)
    new_rules = {rule.id: rule for rule in goals.rules_of(finding.name)}
    kept_ids = [id for id in new_rules if id in old_rules]
    for id in new_rules | old_rules:
        old = old_rules.get(id)
        new = new_rules.get(id)
        ways = comparison.ways_to_differ(old, new, finding.name)
        if old and new:
            for other_id in kept_ids:
                other = new_rules[other_id]
                did_beat = old.id in old_rules[other_id].beaten_by
                if did_beat != (new.id in other.beaten_by):
                    ways.append(goals.stand(new, other))
        if ways:
            yield Change(finding.name, ways, old, new)


def _gate_changes(comparison: Comparison, finding: Finding) -> Iterator[Change]:
    old = comparison.old_finding(finding.name)
    meaning = comparison.search.trees.meaning_of
    if old is None or meaning(old.gate) == meaning(finding.gate):
        return
    goals = comparison.goals
    decided = goals.varies(finding.name)
    ways = []
    if old.gate:
        ways.append(goals.holds(finding.gate) + goals.holds(old.gate, wanted=False) + decided)
    if finding.gate:
        ways.append(goals.holds(old.gate) + goals.holds(finding.gate, wanted=False) + decided)
    yield Change(finding.name, ways)


def _fact_changes(comparison: Comparison, fact: Fact) -> Iterator[Change]:
    old = _old_fact(comparison, fact)
    # A sparse record's fields are abilities' conditions, which are tried with their abilities.
    if old is None or fact.is_sparse:
        return
    if _fact_meaning(comparison, old) == _fact_meaning(comparison, fact):
        return
    goals = comparison.goals
    ways = [goals.varies(fact.name)]
    if fact.has_assumption:
        ways.append(goals.says(f"assumed({fact.name})") + goals.varies(fact.name))
    if fact.measure:
        ways.append(goals.says(f"given({comparison.new.table})") + goals.varies(fact.name))
    yield Change(fact.name, ways)


def _old_fact(comparison: Comparison, fact: Fact) -> Fact | None:
    old_facts = comparison.old.facts if comparison.old else {}
    for spelling in (fact.name, *fact.aliases):
        if spelling in old_facts:
            return old_facts[spelling]
    return None


def _fact_meaning(comparison: Comparison, fact: Fact) -> tuple[object, ...]:
    """The parts of a fact that could alter its value."""
    expressions = [comparison.search.trees.meaning_of(each) for each in fact.expressions]
    fields = [_fact_meaning(comparison, field) for field in fact.fields.values()]
    return fact.assume, expressions, fields
