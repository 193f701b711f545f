"""The operators and pure functions that rules may call. None of them knows a game.

`FUNCTIONS`, near the end, lists them all. Each takes the context first, and spends steps from its
budget in proportion to the work that it does.
"""

import math
import operator
from collections import defaultdict
from collections.abc import Callable, Sequence
from fractions import Fraction

from resolver.errors import quoted
from resolver.expressions import dice
from resolver.expressions.measuring import MEASUREMENTS
from resolver.expressions.runtime import Context, Term, strict
from resolver.expressions.signatures import Signature
from resolver.expressions.types import (
    ANY_LIST,
    CHANCE,
    DICE,
    NUMBER,
    TEXT,
    ExpressionError,
    common_type,
    list_of,
)
from resolver.values import Number, Record, UnanswerableError, Value, simplify_number

_DIAGONAL_PRECISION = 10**9
_MAX_BITS = 512
_STEPS_PER_ADDITION = 5
_ITEMS_PER_STEP = 8

_Arithmetic = Callable[[Number, Number], Number]


def _bounded(operation: _Arithmetic) -> _Arithmetic:
    """Wraps an operation so that it refuses a result with too many digits.

    Exact numbers double in length when squared, so a short rulebook could fill the memory.
    """

    def bounded(left: Number, right: Number) -> Number:
        result = operation(left, right)
        if max(result.numerator.bit_length(), result.denominator.bit_length()) > _MAX_BITS:
            raise UnanswerableError("A number in this calculation grows too long to work out.")
        return simplify_number(result)

    return bounded


_add = _bounded(operator.add)
_subtract = _bounded(operator.sub)
_multiply = _bounded(operator.mul)


@_bounded
def _divide(left: Number, right: Number) -> Number:
    if not right:
        raise UnanswerableError("A rule divides by zero here.")
    return Fraction(left) / right


def _on_numbers(operation: _Arithmetic) -> Signature:
    return Signature((NUMBER, NUMBER), lambda _, left, right: operation(left, right))


def _on_dice(operation: _Arithmetic) -> Callable[[Context, Value, Value], dice.Dice]:
    return lambda context, left, right: dice.combine(context, operation, left, right)


def _dice_plus_bonus(context: Context, roll: dice.Dice, bonus: Number) -> dice.Dice:
    return dice.add_bonus(context, _add, roll, bonus)


def _bonus_plus_dice(context: Context, bonus: Number, roll: dice.Dice) -> dice.Dice:
    return _dice_plus_bonus(context, roll, bonus)


def _dice_minus_penalty(context: Context, roll: dice.Dice, penalty: Number) -> dice.Dice:
    return _dice_plus_bonus(context, roll, -penalty)


def _diagonal(_: Context, across: Number, up: Number) -> Number:
    """The long side of a right-angled triangle.

    It is rounded up, so "within" gives the exact answer for any limit that a rule could write.
    """
    square = math.ceil((across**2 + up**2) * _DIAGONAL_PRECISION**2)
    root = math.isqrt(square)
    if root**2 < square:
        root += 1
    return simplify_number(Fraction(root, _DIAGONAL_PRECISION))


def _keeping(roll: Callable[..., dice.Dice]) -> list[Signature]:
    """The ways to call `highest` or `lowest`: to keep one die, or a given number."""
    return [Signature((NUMBER, NUMBER), roll, DICE), Signature((NUMBER,) * 3, roll, DICE)]


def _min_or_max(pick: Callable[..., Number]) -> list[Signature]:
    """The ways to call `min` or `max`: on two numbers or rolls, on more numbers, or on a list."""

    def on_list(context: Context, numbers: Sequence[Number]) -> Number:
        context.budget.spend(len(numbers))
        if not numbers:
            raise UnanswerableError(f"A rule takes the {pick.__name__} of an empty list.")
        return pick(numbers)

    return [
        _on_numbers(pick),
        Signature((DICE, NUMBER), _on_dice(pick), DICE),
        Signature((NUMBER, DICE), _on_dice(pick), DICE),
        Signature((DICE, DICE), _on_dice(pick), DICE),
        Signature((NUMBER, NUMBER, NUMBER), lambda _, *numbers: pick(numbers), repeats=True),
        Signature((list_of(NUMBER),), on_list),
    ]


def _sum(context: Context, numbers: Sequence[Number]) -> Number:
    context.budget.spend(_STEPS_PER_ADDITION * len(numbers))
    total: Number = 0
    for number in numbers:
        total = _add(total, number)
    return total


def _join_lists(context: Context, first: Sequence[Value], second: Sequence[Value]) -> Value:
    context.budget.spend(len(first) + len(second))
    return (*first, *second)


def _distinct(context: Context, names: Sequence[str]) -> tuple[str, ...]:
    context.budget.spend(len(names))
    return tuple(dict.fromkeys(names))


def _linked(context: Context, start: str, groups: Sequence[Sequence[str]]) -> tuple[str, ...]:
    """Every name that a chain of groups joins to `start`; nothing if no group holds it."""
    groups_by_name = defaultdict(list)
    for index, group in enumerate(groups):
        context.budget.spend(1 + len(group))
        for name in group:
            groups_by_name[name].append(index)

    joined_groups: set[int] = set()
    names_to_visit = [start]
    while names_to_visit:
        name = names_to_visit.pop()
        for index in groups_by_name.pop(name, []):
            if index not in joined_groups:
                joined_groups.add(index)
                names_to_visit.extend(groups[index])

    names: list[str] = []
    for index in sorted(joined_groups):
        names.extend(groups[index])
    return tuple(dict.fromkeys(names))


def item_at(_: Context, items: Sequence[Value], position: Number) -> Value:
    """Runs `rows[0]`."""
    if position.denominator != 1 or not -len(items) <= position < len(items):
        raise UnanswerableError("A rule looks at an entry that the list does not have.")
    return items[int(position)]


def item_named(context: Context, records: Sequence[Record], name: str) -> Record:
    """Runs `rows['key']`."""
    context.budget.spend(len(records) // _ITEMS_PER_STEP)
    for record in records:
        if record.key == name:
            return record
    raise UnanswerableError("A rule looks for a name that is not in the list.")


def items_between(
    context: Context, items: Sequence[Value], start: Number | None, stop: Number | None
) -> Sequence[Value]:
    """Runs `rows[1:3]`. An end that is not a whole number is rounded down."""
    context.budget.spend(len(items) // _ITEMS_PER_STEP)
    if start is not None:
        start = math.floor(start)
    if stop is not None:
        stop = math.floor(stop)
    return items[start:stop]


# A call uses the first signature that accepts its arguments.
FUNCTIONS: dict[str, list[Signature]] = {
    "+": [
        _on_numbers(_add),
        Signature((DICE, NUMBER), _dice_plus_bonus, DICE),
        Signature((NUMBER, DICE), _bonus_plus_dice, DICE),
        Signature((DICE, DICE), _on_dice(_add), DICE),
        Signature((ANY_LIST, ANY_LIST), _join_lists, common_type),
    ],
    "-": [
        _on_numbers(_subtract),
        Signature((DICE, NUMBER), _dice_minus_penalty, DICE),
        Signature((NUMBER, DICE), _on_dice(_subtract), DICE),
        Signature((DICE, DICE), _on_dice(_subtract), DICE),
    ],
    "*": [_on_numbers(_multiply)],
    "/": [_on_numbers(_divide)],
    "min": _min_or_max(min),
    "max": _min_or_max(max),
    "abs": [Signature((NUMBER,), lambda _, number: abs(number))],
    "diagonal": [Signature((NUMBER, NUMBER), _diagonal)],
    "floor": [Signature((NUMBER,), lambda _, number: math.floor(number))],
    "ceil": [Signature((NUMBER,), lambda _, number: math.ceil(number))],
    "sum": [Signature((list_of(NUMBER),), _sum)],
    "count": [Signature((ANY_LIST,), lambda _, items: len(items), NUMBER)],
    "distinct": [Signature((list_of(TEXT),), _distinct, list_of(TEXT))],
    "linked": [Signature((TEXT, list_of(list_of(TEXT))), _linked, list_of(TEXT))],
    "dice": [Signature((NUMBER, NUMBER), dice.total, DICE)],
    "highest": _keeping(dice.highest),
    "lowest": _keeping(dice.lowest),
    "reroll_all": [Signature((DICE, NUMBER), dice.reroll_all, DICE)],
    "reroll_one": [Signature((DICE, NUMBER), dice.reroll_one, DICE)],
    "at_least": [Signature((DICE, NUMBER), dice.at_least, CHANCE)],
    "mean": [Signature((DICE,), dice.mean, NUMBER)],
    **MEASUREMENTS,
}


def compile_call(name: str, arguments: Sequence[Term]) -> Term:
    """Compiles a call of a function or an operator, if some signature accepts the arguments."""
    types = [argument.type for argument in arguments]
    for signature in FUNCTIONS[name]:
        if signature.accepts(types):
            run = strict(signature.call, [argument.run for argument in arguments])
            return Term(signature.result_type(types), run)
    wanted = ", ".join(map(str, FUNCTIONS[name][0].parameters))
    actual = ", ".join(map(str, types)) or "nothing"
    raise ExpressionError(f"{quoted(name)} takes {wanted}; here it is given {actual}.")
