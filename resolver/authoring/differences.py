"""Searches for small situations on which two rulebooks disagree.

It starts from the examples, and moves their facts to the boundaries that the changed rules mention.
The search is seeded, so the same two rulebooks always give the same situations.
"""

import ast
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from fractions import Fraction
from itertools import count

from resolver.errors import SituationError
from resolver.evaluation.engine import Evaluation
from resolver.limits import Budget, OutOfStepsError
from resolver.rulebook import Finding, Rulebook, reachable
from resolver.situations.facts import NUMERIC, Fact, FactType
from resolver.situations.read import Situation, read_situation
from resolver.values import Number, Status, Undecided, Value
from resolver.verdicts.verdict import Conclusion, Verdict

_TRIES = 600
_SHARES_OF_BUDGET = 4
_MOST_SHOWN = 6
_NEARBY = (0, Fraction(1, 10), Fraction(-1, 10), Fraction(1, 2), 1, -1)
_WORST_FIRST = {Status.DISPUTED: 0, Status.NOT_COVERED: 1}


@dataclass(frozen=True)
class Difference:
    """`rules` are the ids of those that stand on one side only, or that were changed."""

    situation: Situation
    before: Conclusion
    after: Conclusion
    rules: tuple[str, ...]


def fitted(situation: Mapping[str, object], source: Rulebook, target: Rulebook) -> Situation:
    """Under the other rulebook's names, without the facts that it lacks."""
    names = {
        name: fact.name for fact in target.facts.values() for name in (fact.name, *fact.aliases)
    }
    raw = {}
    for name, value in situation.items():
        spellings = (name, *(source.facts[name].aliases if name in source.facts else ()))
        if known := next((names[each] for each in spellings if each in names), None):
            raw[known] = value
    return read_situation(raw, target.facts, target.limits)


def _written(finding: Finding | None, day: date) -> dict[str, object]:
    """All that could alter its value, by rule."""
    if finding is None:
        return {}
    return {"": finding.gate and finding.gate.source} | {
        rule.id: ([e.source for e in rule.expressions], rule.adds, rule.beaten_by)
        for rule in finding.rules
        if rule.in_force(day)
    }


def _constants(sources: list[str]) -> list[Number]:
    nodes = (node for source in sources for node in ast.walk(ast.parse(source)))
    numbers = (
        n.value for n in nodes if isinstance(n, ast.Constant) and type(n.value) in (int, float)
    )
    return sorted({0, *(Fraction(str(each)) for each in numbers)})


class _Search:
    def __init__(self, old: Rulebook, new: Rulebook, day: date) -> None:
        self.old, self.new, self.day = old, new, day
        self.budget = Budget(new.limits.steps * _SHARES_OF_BUDGET)
        self.draws = count()
        self.changed_rules: set[str] = set()
        changed = [
            n
            for n, fact in new.facts.items()
            if n in old.facts and _meaning(fact) != _meaning(old.facts[n])
        ]
        for name, finding in new.findings.items():
            before, after = _written(old.findings.get(name), day), _written(finding, day)
            if ids := {
                id for id in before.keys() | after.keys() if before.get(id) != after.get(id)
            }:
                changed.append(name)
                self.changed_rules |= ids
        affected = frozenset().union(*map(new.dependents, changed))
        shared = [name for name in new.public_findings if name in affected and name in old.findings]
        self.findings = sorted(shared, key=lambda name: len(reachable([name], new.reads)))
        rules = [
            r for book in (old, new) for id, r in book.rules.items() if id in self.changed_rules
        ]
        gates = [gate for n in changed if n in new.findings and (gate := new.findings[n].gate)]
        written = [*gates, *(each for rule in rules for each in rule.expressions)]
        self.constants = _constants([each.source for each in written])
        direct = {*changed, *(name for each in written for name in each.names)}
        behind = reachable(direct & new.reads.keys(), new.reads)
        self.near = [fact for name, fact in new.facts.items() if name in direct]
        self.far = [fact for name, fact in new.facts.items() if name in behind]

    def pick(self, options: list[Value]) -> Value:
        return options[zlib.crc32(str(next(self.draws)).encode()) % len(options)]

    def seeds(self) -> list[Situation]:
        given = [(e.given, book) for book in (self.new, self.old) for e in book.examples]
        given += [(each.opens_with, self.new) for each in self.new.questions.values()]
        found: list[Situation] = [{}]
        for situation, book in given:
            try:
                found.append(fitted(situation, book, self.new))
            except SituationError:
                continue
        return [each for each in found if self.new.table not in each]

    def moved(self, situation: Situation) -> Situation:
        numbers = [
            v
            for v in situation.values()
            if isinstance(v, int | Fraction) and not isinstance(v, bool)
        ]
        facts = [f for f in self.near if self.pick([True, True, False])]
        facts += [self.pick(self.far) for _ in range(self.pick([0, 1, 2]) if self.far else 0)]
        facts += [
            f
            for f in self.far
            if f.name not in situation and not f.has_assumption and self.pick([0, 1])
        ]
        values = {fact.name: self.value(fact, situation.get(fact.name), numbers) for fact in facts}
        return {**situation, **{name: value for name, value in values.items() if value is not None}}

    def value(self, fact: Fact, now: Value, numbers: list[Number]) -> Value:
        if fact.type in NUMERIC:
            boundary = (
                self.pick(self.constants) + self.pick([0, 0, *numbers]) + self.pick(list(_NEARBY))
            )
            if fact.minimum is not None and fact.maximum is not None and self.pick([True, False]):
                boundary = fact.minimum + (fact.maximum - fact.minimum) * Fraction(
                    self.pick(list(range(21))), 20
                )
            return round(boundary) if fact.type in (FactType.WHOLE, FactType.ROLL) else boundary
        if fact.type is FactType.SET:
            return tuple(sorted({*(now or ())} ^ {self.pick(list(fact.choices))}))
        if (
            fact.type is FactType.LIST
            and now
            and (fields := [f for f in fact.fields.values() if f.name != fact.key])
        ):
            row, field = self.pick(list(range(len(now)))), self.pick(fields)
            value = self.value(field, now[row].get(field.name), numbers)
            return (
                now
                if value is None
                else (*now[:row], {**now[row], field.name: value}, *now[row + 1 :])
            )
        return (
            self.pick([True, False])
            if fact.type is FactType.YES_NO
            else self.pick([*fact.choices] or [None])
        )

    def verdicts(self, situation: Situation) -> tuple[Verdict, Verdict]:
        before, after = (
            Verdict(Evaluation(book, fitted(situation, self.new, book), self.day, self.budget))
            for book in (self.old, self.new)
        )
        return before, after

    def flip(self, situation: Situation, names: list[str]) -> tuple[str, Value, Value] | None:
        """The first finding that differs, other than by wanting more facts or fewer."""
        try:
            verdicts = self.verdicts(situation)
        except SituationError:
            return None
        for name in names:
            values = (each.decision(name).value for each in verdicts)
            before, after = (v.status if isinstance(v, Undecided) else v for v in values)
            if before != after and Status.NEEDS_FACTS not in (before, after):
                return name, before, after
        return None

    def shrunk(self, situation: Situation, flip: tuple[str, Value, Value]) -> Situation:
        for name in list(situation):
            smaller = {key: value for key, value in situation.items() if key != name}
            if self.flip(smaller, [flip[0]]) == flip:
                situation = smaller
        return situation

    def differences(self) -> Iterator[Difference]:
        seeds, seen = self.seeds(), set()
        for attempt in range(len(seeds) + _TRIES if self.findings else 0):
            situation = seeds[attempt] if attempt < len(seeds) else self.moved(self.pick(seeds))
            if flip := self.flip(situation, self.findings):
                kinds = tuple(
                    each if isinstance(each, bool | str) else "some value" for each in flip
                )
                if kinds not in seen:
                    seen.add(kinds)
                    yield self.described(self.shrunk(situation, flip), flip[0])

    def described(self, situation: Situation, name: str) -> Difference:
        before, after = self.verdicts(situation)
        was, now = (
            {rule.id for rule in v.support(v.decision(name)).rules} for v in (before, after)
        )
        own = {each.rule.id for v in (before, after) for each in v.decision(name).standing}
        rules = sorted(((was | now) & self.changed_rules) | own)
        return Difference(after.evaluation.situation, before[name], after[name], tuple(rules))


def _meaning(fact: Fact) -> object:
    return (
        fact.assume,
        [each.source for each in fact.expressions],
        [*map(_meaning, fact.fields.values())],
    )


def explore(old: Rulebook, new: Rulebook, day: date) -> list[Difference]:
    """Disputes and gaps come first. Finding none does not prove that there is none."""
    found = []
    try:
        for difference in _Search(old, new, day).differences():
            found.append(difference)
    except OutOfStepsError:
        pass
    return sorted(found, key=lambda each: _WORST_FIRST.get(each.after.status, 2))[:_MOST_SHOWN]
