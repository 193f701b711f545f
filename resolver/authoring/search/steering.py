"""Follows an expression down to a fact, to find an edit that moves it towards a wanted value.

An edit is only a guess, and makes one step: of two false conditions in an `and`, it mends one.
"""

import ast
from collections.abc import Mapping
from fractions import Fraction
from typing import TypeAlias

from resolver.abilities import CONDITIONS
from resolver.authoring.search.picker import Picker
from resolver.authoring.search.trees import Trees
from resolver.authoring.search.variations import Hints, Variations, fit_number, is_number
from resolver.evaluation.decisions import Decision
from resolver.evaluation.engine import Evaluation
from resolver.expressions.compiler import Expression
from resolver.rulebook import EffectKind, Finding, Rule
from resolver.situations.facts import NUMERIC_TYPES, Fact, fact_at
from resolver.values import Number, Status, Undecided, Value

# New values by the paths of their facts. None leaves a fact out.
Edit: TypeAlias = Mapping[str, Value]

# As a wanted value: any but the present one.
ANOTHER = object()

# How far past a boundary to aim. Most faults are at the boundary, so small steps come oftenest.
_PAST: tuple[Number, ...] = (Fraction(1, 10), Fraction(1, 2), Fraction(1, 2), 1, 1, 1, 2, 4)
_BELOW = tuple(-step for step in _PAST)
_AT = (0,) * len(_PAST)
# What the left side of a comparison may be, less the right side, for it to hold and to fail.
_MARGINS: Mapping[type[ast.cmpop], Mapping[bool, tuple[Number, ...]]] = {
    ast.Lt: {True: _BELOW, False: _AT + _PAST},
    ast.LtE: {True: _AT + _BELOW, False: _PAST},
    ast.Gt: {True: _PAST, False: _AT + _BELOW},
    ast.GtE: {True: _AT + _PAST, False: _BELOW},
    ast.Eq: {True: _AT, False: _BELOW + _PAST},
    ast.NotEq: {True: _BELOW + _PAST, False: _AT},
}


class Steering:
    """One descent from an expression to a fact, in one situation."""

    def __init__(
        self, evaluation: Evaluation, trees: Trees, variations: Variations, picker: Picker
    ) -> None:
        self.evaluation = evaluation
        self.rulebook = evaluation.rulebook
        self.trees = trees
        self.variations = variations
        self.picker = picker
        self.hints = Hints()

    def towards(self, node: ast.expr, wanted: Value) -> Edit:
        """An edit that may bring a node nearer to a value. It is empty if none comes to mind."""
        if not self.trees.names_in(node):
            return {}
        value = self.value_of(node)
        if wanted is ANOTHER and isinstance(value, bool):
            wanted = not value

        match node:
            case ast.Name(name) if name in self.rulebook.facts:
                return self.steer_fact(self.rulebook.facts[name], value, wanted)
            case ast.UnaryOp(ast.Not(), operand) if isinstance(wanted, bool):
                return self.towards(operand, not wanted)
            case ast.BoolOp(sign, operands) if isinstance(wanted, bool):
                return self.steer_connective(node, sign, operands, wanted)
        if isinstance(value, Undecided):
            return self.settle(value)

        match node:
            case ast.Name(name):
                return self.steer_finding(self.rulebook.findings[name], value, wanted)
            case ast.Compare(left, [relation], [right]):
                return self.steer_comparison(left, relation, right, wanted)
            case ast.IfExp(test, if_true, if_false):
                branch = if_true if self.value_of(test) else if_false
                if self.picker.one_in(4):
                    return self.towards(test, ANOTHER)
                return self.towards(branch, wanted) or self.towards(test, ANOTHER)
            case ast.UnaryOp(ast.USub(), operand) if is_number(wanted):
                return self.towards(operand, -wanted)
            case ast.BinOp(left, operator, right) if is_number(wanted):
                return self.steer_arithmetic(left, operator, right, wanted)
            case ast.Call(ast.Name("given" | "assumed" as test), [ast.Name(name)]):
                return self.give_or_leave_out(name, give=wanted == (test == "given"))
            case ast.Call(ast.Name("applies"), [ast.Name(name)]) if name in self.rulebook.findings:
                return self.steer_applying(self.rulebook.findings[name], wanted)
            case ast.Call(_, arguments):
                return self.steer_call(arguments, value, wanted)
        return self.stir(node, wanted)

    def value_of(self, node: ast.expr) -> Value:
        return self.trees.value_of(node, self.evaluation)

    def settle(self, undecided: Undecided) -> Edit:
        """An edit towards a value's being decided at all."""
        if undecided.status is Status.NEEDS_FACTS:
            edit = {}
            for path in sorted(undecided.needs):
                edit[path] = self.variations.invent(fact_at(self.rulebook.facts, path), self.hints)
            return edit
        origin = self.rulebook.findings.get(undecided.origin)
        if origin is None:
            return {}
        if undecided.status is Status.NOT_APPLICABLE:
            return self.steer_applying(origin, True)
        return self.steer_finding(origin, undecided, ANOTHER)

    def steer_connective(
        self, node: ast.expr, sign: ast.boolop, operands: list[ast.expr], wanted: bool
    ) -> Edit:
        needs_every_operand = isinstance(sign, ast.And) == wanted
        if not needs_every_operand:
            return self.towards(self.picker.stick_to(node, operands), wanted)
        unmet = [operand for operand in operands if self.value_of(operand) is not wanted]
        return self.towards(self.picker.pick(unmet or operands), wanted)

    def steer_comparison(
        self, left: ast.expr, sign: ast.cmpop, right: ast.expr, wanted: bool
    ) -> Edit:
        moved = self.pick_variable([left, right])
        fixed_value = self.value_of(right if moved is left else left)
        if isinstance(sign, ast.In | ast.NotIn):
            must_belong = wanted == isinstance(sign, ast.In)
            if moved is left:
                has_choice = must_belong and fixed_value
                return self.towards(left, self.picker.pick(fixed_value) if has_choice else ANOTHER)
            others = tuple(member for member in self.value_of(right) if member != fixed_value)
            return self.towards(right, (*others, fixed_value) if must_belong else others)
        if is_number(fixed_value):
            margin = self.picker.pick(_MARGINS[type(sign)][wanted])
            return self.towards(moved, fixed_value + (margin if moved is left else -margin))
        must_equal = wanted == isinstance(sign, ast.Eq)
        return self.towards(moved, fixed_value if must_equal else ANOTHER)

    def steer_arithmetic(
        self, left: ast.expr, sign: ast.operator, right: ast.expr, wanted: Number
    ) -> Edit:
        moved = self.pick_variable([left, right])
        fixed = self.value_of(right if moved is left else left)
        match sign:
            case ast.Add():
                return self.towards(moved, wanted - fixed)
            case ast.Sub():
                return self.towards(moved, wanted + fixed if moved is left else fixed - wanted)
            case ast.Mult() if fixed != 0:
                return self.towards(moved, Fraction(wanted) / fixed)
            case ast.Div() if moved is left:
                return self.towards(moved, wanted * fixed)
        return self.towards(moved, ANOTHER)

    def steer_call(self, arguments: list[ast.expr], value: Value, wanted: Value) -> Edit:
        """Steers any function, on the guess that its result follows its arguments."""
        argument = self.pick_variable(arguments)
        argument_value = self.value_of(argument)
        if is_number(wanted) and is_number(argument_value) and not self.picker.one_in(4):
            shifted = argument_value + wanted - value
            return self.towards(argument, self.picker.pick([wanted, shifted]))
        self.hints.values.append(wanted)
        return self.towards(argument, ANOTHER)

    def stir(self, node: ast.expr, wanted: Value) -> Edit:
        """Changes something that a node reads. This serves for loops, records and the like."""
        self.hints.values.append(wanted)
        for part in ast.walk(node):
            if isinstance(part, ast.Attribute):
                self.hints.fields.add(part.attr)
            elif isinstance(part, ast.Constant):
                is_decimal = isinstance(part.value, float)
                self.hints.values.append(Fraction(str(part.value)) if is_decimal else part.value)
        name = self.picker.pick(self.trees.names_in(node))
        return self.towards(self.trees.parse(name), ANOTHER)

    def pick_variable(self, nodes: list[ast.expr]) -> ast.expr:
        return self.picker.pick([node for node in nodes if self.trees.names_in(node)] or nodes)

    def steer_finding(self, finding: Finding, value: Value, wanted: Value) -> Edit:
        """Changes the value that a standing rule gives, or else which rules stand."""
        if finding.effect_kind:
            return self.steer_effect(finding.effect_kind, value, wanted)
        decision = self.evaluation.read_quietly(finding.name)
        assert isinstance(decision, Decision)
        standing = {contender.rule: contender.value for contender in decision.standing}

        formulas = [(rule, rule.then) for rule in standing if rule.then and rule.then.names]
        if formulas and not self.picker.one_in(4):
            rule, formula = self.picker.pick(formulas)
            if is_number(wanted) and is_number(value):
                wanted = standing[rule] + wanted - value
            return self.towards(self.trees.tree_of(formula), wanted)

        rules = [rule for rule in finding.rules if rule.id not in self.evaluation.lapsed]
        if wanted is not ANOTHER and not is_number(wanted):
            rules = [rule for rule in rules if self.could_give(rule, wanted)]
        if not rules:
            return {}
        rule = self.picker.stick_to(finding, rules)
        if rule.when:
            condition = self.trees.tree_of(rule.when)
            if rule in standing or self.value_of(condition) is not True:
                return self.towards(condition, rule not in standing)
        rivals = [rival.when for rival in standing if rival.when and rival is not rule]
        if not rivals:
            return {}
        return self.towards(self.trees.tree_of(self.picker.pick(rivals)), False)

    def could_give(self, rule: Rule, wanted: Value) -> bool:
        if rule.then is None:
            return False
        return bool(rule.then.names or rule.then.run(self.evaluation) == wanted)

    def steer_applying(self, finding: Finding, wanted: bool) -> Edit:
        if finding.effect_kind:
            return self.steer_effect(finding.effect_kind, None, wanted)
        if finding.gate is None:
            return {}
        return self.towards(self.trees.tree_of(finding.gate), wanted)

    def steer_effect(self, kind: EffectKind, value: Value, wanted: Value) -> Edit:
        """Adds an ability that has a kind of effect, or takes those that have it away."""
        held = self.evaluation.situation.get(kind.fact) or ()
        others = tuple(id for id in held if id not in kind.by_ability)
        wants_none = wanted is False or (is_number(wanted) and wanted == 0)
        if others != held and (wants_none or self.picker.one_in(3)):
            return {kind.fact: others}
        if wanted is False or not kind.by_ability:
            return {}
        ids = list(kind.by_ability)
        if is_number(wanted) and is_number(value):
            must_rise = wanted > value
            ids = [id for id in ids if (kind.by_ability[id][0].amount > 0) == must_rise] or ids
        id = self.picker.pick(ids)
        edit: dict[str, Value] = {kind.fact: (*held, id)}
        for effect in kind.by_ability[id]:
            edit |= {f"{CONDITIONS}.{condition}": True for condition in effect.conditions}
        return edit

    def steer_fact(self, fact: Fact, value: Value, wanted: Value) -> Edit:
        formula = self.formula_of(fact)
        if formula and not self.picker.one_in(4):
            return self.towards(self.trees.tree_of(formula), wanted)

        if is_number(wanted) and fact.type in NUMERIC_TYPES:
            return {fact.name: fit_number(wanted, fact, value)}
        if wanted is not ANOTHER and not fact.fields:
            return {fact.name: wanted}
        present = self.evaluation.situation.get(fact.name, fact.assume)
        if present is None and is_number(value):
            present = value
        return {fact.name: self.variations.vary(fact, present, self.hints)}

    def formula_of(self, fact: Fact) -> Expression | None:
        """The expression that measures or assumes a fact in this situation, if any does."""
        situation = self.evaluation.situation
        if fact.measure and self.rulebook.table in situation:
            return fact.measure.value
        return None if fact.name in situation else fact.assume_from

    def give_or_leave_out(self, name: str, *, give: bool) -> Edit:
        if not give:
            return {name: None}
        fact = self.rulebook.facts[name]
        assumed = self.evaluation.read_quietly(name).value
        if is_number(assumed):
            return {name: fit_number(assumed, fact)}
        return {name: self.variations.invent(fact, self.hints)}
