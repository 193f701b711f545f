"""The sums of `#expr` and `#ifexpr`."""

import math
import operator
import re
from collections.abc import Callable
from decimal import ROUND_HALF_UP, Decimal

_TOKEN = re.compile(r"[\d.]+|[a-z]+|[<>!]=|<>|\S")
_LONGEST = 200


def _rounded(number: float, places: float) -> float:
    return float(Decimal(repr(number)).quantize(Decimal(10) ** -int(places), ROUND_HALF_UP))


_Binary = Callable[[float, float], float]
_LOOSEST_FIRST: list[dict[str, _Binary]] = [
    {"or": lambda a, b: bool(a or b)},
    {"and": lambda a, b: bool(a and b)},
    {"=": operator.eq, "!=": operator.ne, "<>": operator.ne, "<": operator.lt}
    | {">": operator.gt, "<=": operator.le, ">=": operator.ge},
    {"round": _rounded},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": operator.truediv, "div": operator.truediv}
    | {"mod": lambda a, b: math.fmod(int(a), int(b))},
    {"^": math.pow},
]
_UNARY: dict[str, Callable[[float], float]] = {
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
    """None where MediaWiki would give an error, or uses something that is not known here."""
    tokens = _TOKEN.findall(text.lower().replace("−", "-"))[::-1]
    if not tokens:
        return ""
    try:
        value = _sum(tokens, 0) if len(tokens) <= _LONGEST else None
    except (ArithmeticError, ValueError, IndexError, RecursionError):
        return None
    return None if tokens or value is None else f"{value + 0.0:.14G}"


def _sum(tokens: list[str], level: int) -> float:
    if level == len(_LOOSEST_FIRST):
        return _operand(tokens)
    value = _sum(tokens, level + 1)
    while tokens and tokens[-1] in _LOOSEST_FIRST[level]:
        value = float(_LOOSEST_FIRST[level][tokens.pop()](value, _sum(tokens, level + 1)))
    return value


def _operand(tokens: list[str]) -> float:
    token = tokens.pop()
    if token in _UNARY:
        return float(_UNARY[token](_operand(tokens)))
    if token == "(":
        value = _sum(tokens, 0)
        if tokens.pop() == ")":
            return value
    if token.isalpha():
        raise ValueError(token)
    return float(token)
