"""What a search aims at, worked out from the rules: that a rule stands, or that a value counts."""

import ast
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from resolver.authoring.search.picker import Picker
from resolver.authoring.search.trees import Trees
from resolver.expressions.compiler import Expression
from resolver.rulebook import Rule, Rulebook


class Condition(NamedTuple):
    node: ast.expr
    wanted: bool


@dataclass(frozen=True)
class Goal:
    """Conditions to meet, and `pivots` to change if meeting them turns out not to be enough."""

    conditions: tuple[Condition, ...] = ()
    pivots: tuple[ast.expr, ...] = ()

    def __add__(self, other: "Goal") -> "Goal":
        return Goal(self.conditions + other.conditions, self.pivots + other.pivots)


class Goals:
    """Builds the goals for one rulebook, from the rules that are in force on one day."""

    def __init__(self, rulebook: Rulebook, day: date, trees: Trees, picker: Picker) -> None:
        self._rulebook = rulebook
        self._day = day
        self._trees = trees
        self._picker = picker

    def rules_of(self, finding_name: str) -> list[Rule]:
        rules = self._rulebook.findings[finding_name].rules
        return [rule for rule in rules if rule.in_force(self._day)]

    def holds(self, condition: Expression | None, *, wanted: bool = True) -> Goal:
        """That a condition is true, or false. One that this rulebook cannot read asks nothing."""
        if condition is None:
            return Goal()
        node = self._trees.tree_of(condition)
        if not self._trees.is_readable(node):
            return Goal()
        return Goal((Condition(node, wanted),), tuple(_comparisons_in(node)))

    def says(self, source: str) -> Goal:
        """That an expression which the search has written is true."""
        return Goal((Condition(self._trees.parse(source), wanted=True),))

    def varies(self, name: str) -> Goal:
        return Goal(pivots=(self._trees.parse(name),))

    def arises(self, finding_name: str) -> Goal:
        gate = self.holds(self._rulebook.findings[finding_name].gate)
        return Goal(gate.conditions) + self.varies(finding_name)

    def fire(self, *rules: Rule) -> Goal:
        """That some rules of one finding all fire."""
        goal = Goal()
        for rule in rules:
            goal += self.holds(rule.when)
            if rule.then and rule.then.names:
                goal += Goal(pivots=(self._trees.tree_of(rule.then),))
        return goal + self.arises(rules[0].finding)

    def silence(self, rules: list[Rule]) -> Goal:
        goal = Goal()
        for rule in rules:
            goal += self.holds(rule.when, wanted=False)
        return Goal(goal.conditions)

    def stand(self, *rules: Rule) -> Goal:
        """That some rules of one finding all fire, and that no other rule beats any of them."""
        beater_ids: set[str] = set()
        for rule in rules:
            beater_ids |= rule.beaten_by
        beater_ids -= {rule.id for rule in rules}
        beaters = [rule for rule in self.rules_of(rules[0].finding) if rule.id in beater_ids]
        return self.fire(*rules) + self.silence(beaters)

    def counts(self, name: str) -> Goal:
        """That a public finding turns on a fact or a finding, by a route that is picked anew."""
        finding = self._rulebook.findings.get(name)
        if finding and not finding.internal:
            return Goal()
        readers = [reader for reader, names in self._rulebook.reads.items() if name in names]
        if not readers:
            return Goal()
        reader = self._picker.pick(readers)
        return self._turns_on(reader, name) + self.counts(reader)

    def _turns_on(self, reader: str, name: str) -> Goal:
        if fact := self._rulebook.facts.get(reader):
            goal = self.varies(reader)
            if fact.assume_from and name in fact.assume_from.names:
                goal += self.says(f"assumed({reader})")
            elif fact.measure and self._rulebook.table:
                goal += self.says(f"given({self._rulebook.table})")
            return goal

        uses = []
        for rule in self.rules_of(reader):
            uses += [(rule, each) for each in rule.expressions if name in each.names]
        if not uses:
            gate = self._rulebook.findings[reader].gate
            return self._exposes(self._trees.tree_of(gate), name) if gate else Goal()

        rule, expression = self._picker.pick(uses)
        exposed = self._exposes(self._trees.tree_of(expression), name)
        if expression is rule.then:
            return self.stand(rule) + exposed
        beaters = [other for other in self.rules_of(reader) if other.id in rule.beaten_by]
        # A beater that reads the name too may have to fire on one side of the change.
        beaters = [other for other in beaters if other.when and name not in other.when.names]
        return exposed + self.arises(reader) + self.silence(beaters)

    def _exposes(self, node: ast.expr, name: str) -> Goal:
        """That the rest of an expression lets its value turn on one name."""
        match node:
            case ast.BoolOp(sign, operands):
                chosen = self._picker.pick([each for each in operands if _mentions(each, name)])
                others = [each for each in operands if not _mentions(each, name)]
                conditions = [Condition(other, isinstance(sign, ast.And)) for other in others]
                return Goal(tuple(conditions)) + self._exposes(chosen, name)
            case ast.UnaryOp(_, operand):
                return self._exposes(operand, name)
            case ast.IfExp(test, if_true, if_false) if not _mentions(test, name):
                takes_first = _mentions(if_true, name)
                branch = self._exposes(if_true if takes_first else if_false, name)
                return Goal((Condition(test, takes_first),)) + branch
        return Goal(pivots=(node, *_comparisons_in(node)))


def _mentions(node: ast.expr, name: str) -> bool:
    return any(isinstance(part, ast.Name) and part.id == name for part in ast.walk(node))


def _comparisons_in(node: ast.expr) -> list[ast.expr]:
    return [part for part in ast.walk(node) if isinstance(part, ast.Compare)]
