"""A number as rows: a first value, and then steps that each work on the result so far.

"Move, divided by 2, rounded up, plus Roll" is `ceil(move / 2) + roll`.
"""

import ast
import re
from decimal import Decimal

from django.conf import settings

from resolver.expressions.wording import decimal_text
from resolver.typed_input import TypedInputError, parse_number
from wiki.drafts.rows.controls import AN_EXPRESSION, EXPRESSION, MISSING, Options, Rows, Values
from wiki.drafts.rows.subjects import NUMBER_TYPES, Subjects

_DICE = re.compile(r"\+?\d*[dD]\d+")
_MOST_STEPS = 12
_EXACT_PLACES = 12
_OPERATORS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_STEP_LABELS = {
    "": "…",
    "+": "plus",
    "-": "minus",
    "*": "times",
    "/": "divided by",
    "ceil": "rounded up",
    "floor": "rounded down",
    "max": "but at least",
    "min": "but at most",
}


def fill_amount(node: ast.expr, name: str, subjects: Subjects) -> Values:
    first, steps = _split_into_steps(node)
    values = fill_number(first, name, subjects)
    for index, (step, operand) in enumerate(steps):
        values[f"{name}:{index}:step"] = step
        if operand:
            values |= fill_number(operand, f"{name}:{index}", subjects)
    return values


def _split_into_steps(node: ast.expr) -> tuple[ast.expr, list[tuple[str, ast.expr | None]]]:
    steps: list[tuple[str, ast.expr | None]] = []
    while len(steps) < _MOST_STEPS:
        match node:
            case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
                steps.insert(0, (_OPERATORS[type(sign)], right))
            case ast.Call(ast.Name("ceil" | "floor" as function), [left], []):
                steps.insert(0, (function, None))
            case ast.Call(ast.Name("min" | "max" as function), [left, right], []):
                if isinstance(left, ast.Constant):
                    left, right = right, left
                steps.insert(0, (function, right))
            case _:
                break
        node = left
    return node, steps


def fill_number(node: ast.expr, name: str, subjects: Subjects) -> Values:
    """Fills in one value: a plain number, a subject, or else an expression."""
    if isinstance(node, ast.Name) and subjects.get(node.id).type in NUMBER_TYPES:
        return {f"{name}:of": node.id}
    unsigned = node.operand if isinstance(node, ast.UnaryOp) else node
    is_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
    if (
        isinstance(unsigned, ast.Constant)
        and type(unsigned.value) in (int, float)
        and not is_negation
    ):
        return {f"{name}:number": ast.unparse(node)}
    return {f"{name}:of": EXPRESSION, f"{name}:expression": ast.unparse(node)}


def read_amount(rows: Rows, name: str, label: str, subjects: Subjects) -> str:
    text = read_number(rows, name, label, subjects)
    is_a_sum = False
    for index in range(_MOST_STEPS):
        step_name = f"{name}:{index}"
        if not rows.values.get(f"{step_name}:step") and _has_step_after(rows, name, index):
            continue  # It has been taken out.
        step_label = f"{label}, step {index + 1}"
        step = rows.menu(f"{step_name}:step", step_label, [Options("", _STEP_LABELS)], "slim")
        if not step:
            break
        if step in ("ceil", "floor"):
            text = f"{step}({text})"
        else:
            operand = read_number(rows, step_name, f"{step_label}, value", subjects)
            text = _apply(step, text, operand, is_a_sum=is_a_sum)
        is_a_sum = step in ("+", "-")
    return text


def _has_step_after(rows: Rows, name: str, index: int) -> bool:
    return any(rows.values.get(f"{name}:{later}:step") for later in range(index, _MOST_STEPS))


def _apply(step: str, text: str, operand: str, *, is_a_sum: bool) -> str:
    if step in ("min", "max"):
        return f"{step}({text}, {operand})"
    if is_a_sum and step in ("*", "/"):
        text = f"({text})"
    return f"{text} {step} {operand}"


def read_number(rows: Rows, name: str, label: str, subjects: Subjects) -> str:
    """Reads one value, with no steps."""
    numbers = subjects.menu(subjects.of_type(*NUMBER_TYPES))
    menu = [Options("", {"": "the number"}), *numbers, AN_EXPRESSION]
    chosen = rows.menu(f"{name}:of", f"{label}, from", menu)
    if chosen == EXPRESSION:
        return f"({rows.expression_box(f'{name}:expression', label)})"
    if chosen:
        return chosen

    typed = rows.box(f"{name}:number", label, "slim")
    if typed == MISSING:
        return MISSING
    if _DICE.fullmatch(typed.strip()):
        return rows.refuse(
            "This takes a number. To add dice, change the finding that holds the dice."
        )
    try:
        number = parse_number(typed, settings.RESOLVER_LIMITS, distance=True)
    except TypedInputError as error:
        return rows.refuse(str(error))
    as_decimal = decimal_text(number, _EXACT_PLACES)
    if Decimal(as_decimal) == number:
        return as_decimal
    return f"({number.numerator} / {number.denominator})"
