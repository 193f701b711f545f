"""Evaluates the arithmetic of `#expr` and `#ifexpr`."""

import math
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal

_TOKEN = re.compile(r"[\d.]+|[a-z]+|[<>!]=|<>|\S")
_MAX_TOKENS = 200


def _round_half_up(number: float, places: float) -> float:
    unit = Decimal(10) ** -int(places)
    return float(Decimal(repr(number)).quantize(unit, ROUND_HALF_UP))


def _remainder(dividend: float, divisor: float) -> float:
    """The remainder as PHP computes it: of whole numbers, and with the dividend's sign."""
    return math.fmod(int(dividend), int(divisor))


# By precedence, loosest first.
_BINARY_OPERATORS: list[dict[str, Callable[[float, float], float]]] = [
    {"or": lambda left, right: bool(left or right)},
    {"and": lambda left, right: bool(left and right)},
    {
        "=": operator.eq,
        "!=": operator.ne,
        "<>": operator.ne,
        "<": operator.lt,
        ">": operator.gt,
        "<=": operator.le,
        ">=": operator.ge,
    },
    {"round": _round_half_up},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": operator.truediv, "div": operator.truediv, "mod": _remainder},
    {"^": math.pow},
]
_UNARY_OPERATORS: dict[str, Callable[[float], float]] = {
    "-": operator.neg,
    "+": operator.pos,
    "not": operator.not_,
    "abs": abs,
    "floor": math.floor,
    "ceil": math.ceil,
    "trunc": math.trunc,
    "sqrt": math.sqrt,
}


def calculate(text: str) -> str | None:
    """Evaluates an expression, and formats the result as MediaWiki does.

    Returns None where MediaWiki would give an error, or for an operator that is not known here.
    """
    tokens = _TOKEN.findall(text.lower().replace("−", "-"))
    if not tokens:
        return ""
    if len(tokens) > _MAX_TOKENS:
        return None
    tokens.reverse()  # So that `pop` takes the next token.
    try:
        value = _read_expression(tokens, 0)
    except (ArithmeticError, ValueError, IndexError, RecursionError):
        return None
    if tokens:
        return None
    return f"{value + 0.0:.14G}"  # Adding zero turns -0 into 0.


def _read_expression(tokens: list[str], precedence: int) -> float:
    """Consumes and evaluates tokens, up to an operator that is looser than `precedence`."""
    if precedence == len(_BINARY_OPERATORS):
        return _read_operand(tokens)
    operators = _BINARY_OPERATORS[precedence]
    value = _read_expression(tokens, precedence + 1)
    while tokens and tokens[-1] in operators:
        operation = operators[tokens.pop()]
        right = _read_expression(tokens, precedence + 1)
        value = float(operation(value, right))
    return value


def _read_operand(tokens: list[str]) -> float:
    token = tokens.pop()
    if token in _UNARY_OPERATORS:
        operation = _UNARY_OPERATORS[token]
        return float(operation(_read_operand(tokens)))
    if token == "(":
        value = _read_expression(tokens, 0)
        if tokens.pop() != ")":
            raise ValueError(token)
        return value
    if token.isalpha():  # `float` would accept "inf" and "nan".
        raise ValueError(token)
    return float(token)
