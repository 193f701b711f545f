"""Reads a rule back in plain English."""

import ast
from collections.abc import Mapping

from resolver.expressions.compiler import TRUTH_WORDS, Expression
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
_OPERATORS: dict[type, str] = {
    ast.Add: "plus",
    ast.Sub: "minus",
    ast.Mult: "times",
    ast.Div: "divided by",
}
# Each `{}` takes one argument. Any that are left over follow in brackets.
_FUNCTIONS = {
    "min": "the least of",
    "max": "the greatest of",
    "sum": "the total of",
    "count": "the number of",
    "abs": "the size of {}",
    "diagonal": "the diagonal of {} and {}",
    "floor": "{}, rounded down",
    "ceil": "{}, rounded up",
    "mean": "the average of {}",
    "dice": "the total of {} dice of {} sides",
    "highest": "the highest of {} dice of {} sides",
    "lowest": "the lowest of {} dice of {} sides",
    "reroll_all": "{}, re-rolled if under {},",
    "reroll_one": "{}, with one die re-rolled if under {},",
    "at_least": "the chance that {} is at least {}",
    "chance": "the chance that {}, over every {}",
    "lowest_roll": "the lowest result for which {}, over every {}",
    "some": "{} for one of {}",
    "applies": "{} applies",
    "assumed": "{} was left as assumed",
    "given": "{} is given",
    "any": "any of",
    "all": "all of",
    "distinct": "{}, without repeats",
    "linked": "every name that is connected to {} through {}",
    "gap": "the gap between {} and {}",
    "overlaps": "{} overlaps {}",
    "displacement": "the distance from the centre of {} to that of {}",
    "bearing": "the angle from {} to {}",
    "gap_to_edge": "the gap from {} to the edge of a table of {} by {}",
    "within": "those of {1} that are within {2} of {0}",
    "in_front": "{2} is in front of {0}, which faces {1}",
    "sees": "{} sees {} past {}",
    "advanced_by": "{0} after going {2} along {1}",
    "until_touch": "how far {} goes along {} before it touches one of {}",
    "first_touched": "the first of {2} that {0} touches along {1}",
    "last_clear": "the furthest that {0} can go along {1}, up to {3}, and stand clear of {2}",
    "kept_out_by": "the one of {2} that keeps {0} short of {3} along {1}",
    "carried": "how far {2} takes {0} along {1}, when each inch in {3} costs {4}",
    "comes_in_range": "{0}, going along {1}, would have {2} within {3}",
    "first_in_range": "how far {0} goes along {1} until it has {2} within {3}",
    "last_in_range": "how far {0} can go along {1} and still have {2} within {3}",
    "leaves_range": "{0}, going {2} along {1}, leaves the {5} range of {3}, which faces {4}",
    "turning_points": "the headings at which the move of {} at {} may change its outcome",
    "turning_points_through": "the headings at which slow ground may change the move of {} at {}",
}
# For `highest` and `lowest`, when they are told how many dice to keep.
_KEEPING = {
    "highest": "the highest {2} of {0} dice of {1} sides",
    "lowest": "the lowest {2} of {0} dice of {1} sides",
}
_QUANTIFIERS = {
    "any": "for some",
    "all": "for every",
    "run_at_end": "counting back from the last, the number of",
}
_INDEXES = {
    "0": "the first",
    "-1": "the last",
    "1:": "all but the first",
    ":-1": "all but the last",
}
# The functions whose first argument is a condition.
_WHAT_IFS = ("chance", "lowest_roll", "some")


def rule_text(rule: Rule, rulebook: Rulebook) -> str:
    """Puts a rule into one sentence: its condition, and then its effect."""
    effect = _describe_effect(rule, rulebook)
    if rule.when:
        return f"When {condition_text(rule.when, rulebook)}: {effect}."
    if rule.is_otherwise:
        return f"Unless another rule says otherwise: {effect}."
    return f"Always: {effect}."


def condition_text(expression: Expression, rulebook: Rulebook) -> str:
    """Puts a condition into a clause that can follow "when"."""
    return _Translator(rulebook).describe_condition(_parse(expression))


def _describe_effect(rule: Rule, rulebook: Rulebook) -> str:
    finding = rulebook.findings[rule.finding]
    if rule.then is None:
        return f"the rulings do not settle “{finding.label}”"
    if rule.adds:
        return f"add {_describe_value(rule.then, rulebook)} to “{finding.label}”"
    choices = finding.type.choices or {}
    choice_label = choices.get(rule.then.source.strip(" '"))
    if choice_label:
        return f"“{finding.label}” is {choice_label}"
    return f"“{finding.label}” is {_describe_value(rule.then, rulebook)}"


def _describe_value(expression: Expression, rulebook: Rulebook) -> str:
    node = _parse(expression)
    words = _Translator(rulebook).describe(node)
    if isinstance(node, ast.Compare | ast.BoolOp):
        return f"whether {words}"
    return words


def _parse(expression: Expression) -> ast.expr:
    return ast.parse(expression.source, mode="eval").body


class _Translator:
    """Puts an expression's syntax tree into words, using a rulebook's labels."""

    def __init__(self, rulebook: Rulebook) -> None:
        self.rulebook = rulebook
        self.fields = _index_fields(rulebook.facts)

    def describe(self, node: ast.expr) -> str:
        """Describes any expression. One that has no wording here is shown as it is written."""
        match node:
            case ast.Name(name):
                return self.describe_name(name)
            case ast.Constant(value):
                return _describe_constant(value)
            case ast.Attribute(record, name):
                return self.describe_field(record, name)
            case ast.BoolOp(ast.Or(), operands):
                return self.join_conditions(", or ", operands)
            case ast.BoolOp(ast.And(), operands):
                return self.join_conditions(" and ", operands)
            case ast.UnaryOp(ast.Not(), operand):
                return self.describe_negation(operand)
            case ast.UnaryOp(ast.USub(), operand):
                return f"−{self.describe_operand(operand)}"
            case ast.UnaryOp(_, operand):
                return self.describe_operand(operand)
            case ast.BinOp(left, operator, right):
                verb = _OPERATORS[type(operator)]
                return f"{self.describe_operand(left)} {verb} {self.describe_operand(right)}"
            case ast.Compare():
                return self.describe_chain(node)
            case ast.IfExp():
                return self.describe_conditional(node)
            case ast.List([]) | ast.Tuple([]):
                return "none"
            case ast.List(items) | ast.Tuple(items):
                return ", ".join(self.describe_operand(item) for item in items)
            case ast.ListComp(element, loops) | ast.GeneratorExp(element, loops):
                return self.describe_comprehension(element, loops)
            case ast.Subscript(rows, index):
                return f"{self.describe_index(index)} of {self.describe_operand(rows)}"
            case ast.Call(ast.Name(name), arguments):
                return self.describe_call(name, arguments)
        return ast.unparse(node)

    def describe_operand(self, node: ast.expr) -> str:
        """Describes a part of a larger expression, in brackets if it has parts of its own."""
        is_long_call = isinstance(node, ast.Call) and len(node.args) > 2
        if is_long_call or isinstance(node, ast.BoolOp | ast.IfExp | ast.BinOp | ast.ListComp):
            return f"({self.describe(node)})"
        return self.describe(node)

    def describe_condition(self, node: ast.expr) -> str:
        """Describes an expression as a test, so that a bare name reads "… is yes"."""
        if self.is_effect(node):
            return f"an ability has {self.describe(node)}"
        if _is_bare_name(node):
            return f"{self.describe(node)} is yes"
        return self.describe(node)

    def describe_negation(self, node: ast.expr) -> str:
        if self.is_effect(node):
            return f"no ability has {self.describe(node)}"
        if _is_bare_name(node):
            return f"{self.describe(node)} is no"
        return f"it is not so that {self.describe_operand(node)}"

    def is_effect(self, node: ast.expr) -> bool:
        return isinstance(node, ast.Name) and node.id in self.rulebook.effect_kinds

    def join_conditions(self, conjunction: str, operands: list[ast.expr]) -> str:
        clauses = []
        for operand in operands:
            if isinstance(operand, ast.BoolOp):
                clauses.append(self.describe_operand(operand))
            else:
                clauses.append(self.describe_condition(operand))
        return conjunction.join(clauses)

    def describe_name(self, name: str) -> str:
        """Describes a fact or a finding by its label. A loop's variable keeps its name."""
        declared = self.rulebook.facts.get(name) or self.rulebook.findings.get(name)
        if declared and name in self.rulebook.effect_kinds:
            return f"the effect “{declared.label}”"
        if declared:
            return f"“{declared.label}”"
        return name

    def field_label(self, name: str) -> str:
        return self.fields[name].label if name in self.fields else name

    def describe_field(self, record: ast.expr, name: str) -> str:
        label = self.field_label(name)
        if isinstance(record, ast.Name) and record.id == self.rulebook.table:
            return f"“{label}”"
        return f"“{label}” of {self.describe(record)}"

    def describe_conditional(self, node: ast.IfExp) -> str:
        condition = self.describe_condition(node.test)
        if_true = self.describe_operand(node.body)
        if_false = self.describe_operand(node.orelse)
        return f"{if_true} if {condition}, and else {if_false}"

    def describe_chain(self, node: ast.Compare) -> str:
        """Describes a comparison, or a chain of them such as `a < b < c`."""
        clauses = []
        left = node.left
        for operator, right in zip(node.ops, node.comparators, strict=True):
            clauses.append(self.describe_comparison(left, operator, right))
            left = right
        return " and ".join(clauses)

    def describe_comparison(self, left: ast.expr, operator: ast.cmpop, right: ast.expr) -> str:
        left_words = self.describe_side(left, other_side=right)
        is_membership = isinstance(operator, ast.In | ast.NotIn)
        if is_membership and not isinstance(right, ast.List | ast.Tuple):
            verb = "includes" if isinstance(operator, ast.In) else "does not include"
            return f"{self.describe_operand(right)} {verb} {left_words}"
        right_words = self.describe_side(right, other_side=left)
        return f"{left_words} {_COMPARISONS[type(operator)]} {right_words}"

    def describe_side(self, node: ast.expr, other_side: ast.expr) -> str:
        """Describes one side of a comparison. A choice of the other side's goes by its label."""
        if isinstance(node, ast.List | ast.Tuple):
            return ", ".join(self.describe_side(item, other_side) for item in node.elts)
        if isinstance(node, ast.Constant):
            label = self.find_choices(other_side).get(str(node.value))
            if label:
                return label
        return self.describe_operand(node)

    def find_choices(self, node: ast.expr) -> Mapping[str, str]:
        """Returns the choices of the fact, field or finding that a node names, if it names one."""
        if isinstance(node, ast.Name):
            name = node.id
        elif isinstance(node, ast.Attribute):
            name = node.attr
        else:
            return {}
        fact = self.rulebook.facts.get(name) or self.fields.get(name)
        if fact:
            return fact.choices
        finding = self.rulebook.findings.get(name)
        if finding and finding.type.choices:
            return finding.type.choices
        return {}

    def describe_index(self, index: ast.expr) -> str:
        """Describes what is in square brackets, as words that can come before "of"."""
        if usual := _INDEXES.get(ast.unparse(index)):
            return usual
        if isinstance(index, ast.Slice):
            return f"the part [{ast.unparse(index)}]"
        return f"the row {self.describe_operand(index)}"

    def describe_comprehension(self, element: ast.expr, loops: list[ast.comprehension]) -> str:
        each = f"each {self.describe_loops(loops)}"
        variable = ast.unparse(loops[0].target) if len(loops) == 1 else None
        match element:
            case ast.Name(name) if name == variable:
                return each
            case ast.Attribute(ast.Name(name), field) if name == variable:
                return f"the “{self.field_label(field)}” of {each}"
        return f"{self.describe_operand(element)}, for {each}"

    def describe_loops(self, loops: list[ast.comprehension]) -> str:
        clauses = []
        for loop in loops:
            clause = f"{self.describe(loop.target)} in {self.describe_operand(loop.iter)}"
            for condition in loop.ifs:
                clause += f" where {self.describe_condition(condition)}"
            clauses.append(clause)
        return " and each ".join(clauses)

    def describe_call(self, name: str, arguments: list[ast.expr]) -> str:
        if name in _QUANTIFIERS and isinstance(arguments[0], ast.GeneratorExp | ast.ListComp):
            loops = self.describe_loops(arguments[0].generators)
            condition = self.describe_condition(arguments[0].elt)
            joint = " for which" if name == "run_at_end" else ","
            return f"({_QUANTIFIERS[name]} {loops}{joint} {condition})"

        phrases = []
        for position, argument in enumerate(arguments):
            if name in _WHAT_IFS and position == 0:
                phrases.append(self.describe_condition(argument))
            else:
                phrases.append(self.describe_operand(argument))

        wording = _FUNCTIONS.get(name, f"{name.replace('_', ' ')}:")
        if name in _KEEPING and len(phrases) == _KEEPING[name].count("{"):
            wording = _KEEPING[name]
        placed = wording.count("{")
        words = wording.format(*phrases)
        if not phrases[placed:]:
            return words
        return f"{words} ({'with ' if placed else ''}{', '.join(phrases[placed:])})"


def _index_fields(facts: Mapping[str, Fact]) -> dict[str, Fact]:
    """Returns the fields of all records, at any depth, by name. Of two namesakes, one is lost."""
    fields: dict[str, Fact] = {}
    for fact in facts.values():
        fields.update(_index_fields(fact.fields))
        fields.update(fact.fields)
    return fields


def _is_bare_name(node: ast.expr) -> bool:
    """Whether a node just names a fact, a finding or a field."""
    if isinstance(node, ast.Name):
        return node.id not in TRUTH_WORDS
    return isinstance(node, ast.Attribute)


def _describe_constant(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value == "":
        return "nothing"
    return str(value)
