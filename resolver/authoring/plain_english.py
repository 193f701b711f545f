"""Reads a rule back in plain English."""

import ast
from collections.abc import Mapping

from resolver.expressions.compiler import TRUTHS, Expression
from resolver.rulebook import Rule, Rulebook
from resolver.situations.facts import Fact

_COMPARISONS: dict[type, str] = {
    ast.Eq: "is",
    ast.NotEq: "is not",
    ast.Lt: "is less than",
    ast.LtE: "is at most",
    ast.Gt: "is more than",
    ast.GtE: "is at least",
    ast.In: "is one of",
    ast.NotIn: "is not one of",
}
_SIGNS: dict[type, str] = {
    ast.Add: "plus",
    ast.Sub: "minus",
    ast.Mult: "times",
    ast.Div: "divided by",
}
_CALLS = {
    "min": "the least of",
    "max": "the greatest of",
    "sum": "the total of",
    "count": "the number of",
    "abs": "the size of {}",
    "floor": "{}, rounded down",
    "ceil": "{}, rounded up",
    "mean": "the average of {}",
    "dice": "the total of {} dice of {} sides",
    "highest": "the highest of {} dice of {} sides",
    "at_least": "the chance that {} is at least {}",
    "chance": "the chance that {}, over every {}",
    "some": "{} for one of {}",
    "applies": "{} applies",
    "assumed": "{} was left as assumed",
    "given": "{} is given",
    "gap": "the gap between {} and {}",
}
_QUANTIFIERS = {"any": "for some", "all": "for every"}


def rule_text(rule: Rule, rulebook: Rulebook) -> str:
    finding = rulebook.findings[rule.finding]
    if rule.then is None:
        effect = f"the rulings do not settle “{finding.label}”"
    elif rule.adds:
        effect = f"add {expression_text(rule.then, rulebook)} to “{finding.label}”"
    else:
        named = (finding.type.choices or {}).get(rule.then.source.strip(" '"))
        effect = f"“{finding.label}” is {named or expression_text(rule.then, rulebook)}"
    if rule.when:
        return f"When {condition_text(rule.when, rulebook)}: {effect}."
    return f"{'Unless another rule says otherwise' if rule.is_otherwise else 'Always'}: {effect}."


def condition_text(expression: Expression, rulebook: Rulebook) -> str:
    return _Reader(rulebook).condition(ast.parse(expression.source, mode="eval").body)


def expression_text(expression: Expression, rulebook: Rulebook) -> str:
    tree = ast.parse(expression.source, mode="eval").body
    is_test = isinstance(tree, ast.Compare | ast.BoolOp)
    return "whether " * is_test + _Reader(rulebook).words(tree)


def _fields(facts: Mapping[str, Fact]) -> dict[str, Fact]:
    return {
        n: f for fact in facts.values() for n, f in {**_fields(fact.fields), **fact.fields}.items()
    }


class _Reader:
    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self.fields = _fields(rulebook.facts)

    def condition(self, node: ast.expr, truth: str = "yes") -> str:
        """A bare name is a test too."""
        if isinstance(node, ast.Attribute) or (
            isinstance(node, ast.Name) and node.id not in TRUTHS
        ):
            return f"{self.words(node)} is {truth}"
        return self.words(node) if truth == "yes" else f"it is not so that {self.part(node)}"

    def part(self, node: ast.expr) -> str:
        compound = isinstance(node, ast.BoolOp | ast.IfExp | ast.BinOp | ast.ListComp)
        return f"({self.words(node)})" if compound else self.words(node)

    def words(self, node: ast.expr) -> str:
        match node:
            case ast.Name(name):
                named = self.rulebook.facts.get(name) or self.rulebook.findings.get(name)
                return f"“{named.label}”" if named else name
            case ast.Constant(value):
                return (
                    ("yes" if value else "no")
                    if isinstance(value, bool)
                    else str(value) or "nothing"
                )
            case ast.Attribute(owner, name):
                label = self.fields[name].label if name in self.fields else name
                is_table = isinstance(owner, ast.Name) and owner.id == self.rulebook.table
                return f"“{label}”" if is_table else f"“{label}” of {self.words(owner)}"
            case ast.BoolOp(sign, operands):
                parts = (
                    self.part(o) if isinstance(o, ast.BoolOp) else self.condition(o)
                    for o in operands
                )
                return (", or " if isinstance(sign, ast.Or) else " and ").join(parts)
            case ast.UnaryOp(ast.Not(), operand):
                return self.condition(operand, "no")
            case ast.UnaryOp(sign, operand):
                return "−" * isinstance(sign, ast.USub) + self.part(operand)
            case ast.BinOp(left, sign, right):
                return f"{self.part(left)} {_SIGNS[type(sign)]} {self.part(right)}"
            case ast.Compare(first, signs, rest):
                return " and ".join(map(self.comparison, [first, *rest], signs, rest))
            case ast.IfExp(test, body, orelse):
                return f"{self.part(body)} if {self.condition(test)}, and else {self.part(orelse)}"
            case ast.List(items) | ast.Tuple(items):
                return ", ".join(map(self.part, items)) or "none"
            case ast.ListComp(element, loops) | ast.GeneratorExp(element, loops):
                return f"{self.part(element)}, for each {self.loops(loops)}"
            case ast.Call(ast.Name(name), arguments):
                return self.call(name, arguments)
        return ast.unparse(node)

    def comparison(self, left: ast.expr, sign: ast.cmpop, right: ast.expr) -> str:
        if isinstance(sign, ast.In | ast.NotIn) and not isinstance(right, ast.List | ast.Tuple):
            verb = "includes" if isinstance(sign, ast.In) else "does not include"
            return f"{self.part(right)} {verb} {self.choice(left, right)}"
        return f"{self.choice(left, right)} {_COMPARISONS[type(sign)]} {self.choice(right, left)}"

    def choice(self, node: ast.expr, of: ast.expr) -> str:
        """A choice by its label, where the other side of the comparison has one."""
        if isinstance(node, ast.List | ast.Tuple):
            return ", ".join(self.choice(item, of) for item in node.elts)
        name = str(getattr(of, "id", "") or getattr(of, "attr", ""))
        fact, finding = (
            self.rulebook.facts.get(name) or self.fields.get(name),
            self.rulebook.findings.get(name),
        )
        choices = fact.choices if fact else (finding.type.choices or {}) if finding else {}
        return choices.get(str(getattr(node, "value", ""))) or self.part(node)

    def loops(self, loops: list[ast.comprehension]) -> str:
        return " and each ".join(
            f"{self.words(loop.target)} in {self.part(loop.iter)}"
            + "".join(f" where {self.condition(test)}" for test in loop.ifs)
            for loop in loops
        )

    def call(self, name: str, arguments: list[ast.expr]) -> str:
        if name in _QUANTIFIERS and isinstance(
            loop := arguments[0], ast.GeneratorExp | ast.ListComp
        ):
            return (
                f"({_QUANTIFIERS[name]} {self.loops(loop.generators)}, {self.condition(loop.elt)})"
            )
        parts = [
            self.condition(a) if name in ("chance", "some") and not i else self.part(a)
            for i, a in enumerate(arguments)
        ]
        shape = _CALLS.get(name, f"{name.replace('_', ' ')}:")
        return shape.format(*parts) if "{}" in shape else f"{shape} ({', '.join(parts)})"
