"""Exact distributions of dice."""

from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

import icepool

from resolver.expressions.runtime import Context
from resolver.values import Number, UnanswerableError, simplify_number

Dice: TypeAlias = icepool.Die[Any]

MAX_SIDES = 100
# The number of ways to roll multiplies each time that two rolls are combined.
_MAX_BITS_OF_WAYS = 1024
_STEPS_PER_PAIR_OF_OUTCOMES = 10


def total(context: Context, count: Number, sides: Number) -> Dice:
    """The distribution of the sum of some dice."""
    _check_and_charge(context, count, sides)
    return _cached_total(int(count), int(sides))


def highest(context: Context, count: Number, sides: Number) -> Dice:
    """The distribution of the highest of some dice."""
    _check_and_charge(context, count, sides)
    return _cached_highest(int(count), int(sides))


def _check_and_charge(context: Context, count: Number, sides: Number) -> None:
    if count.denominator != 1 or not 1 <= count <= context.limits.dice:
        raise UnanswerableError(f"A roll must have from 1 to {context.limits.dice} dice.")
    if sides.denominator != 1 or not 1 <= sides <= MAX_SIDES:
        raise UnanswerableError(f"A die must have from 1 to {MAX_SIDES} sides.")
    context.budget.spend(int(count * sides) ** 2)


@lru_cache(maxsize=256)
def _cached_total(count: int, sides: int) -> Dice:
    return count @ icepool.d(sides)


@lru_cache(maxsize=256)
def _cached_highest(count: int, sides: int) -> Dice:
    return icepool.d(sides).highest(count)


def combine(
    context: Context,
    operation: Callable[[Number, Number], Number],
    left: Dice | Number,
    right: Dice | Number,
) -> Dice:
    """Applies an operation to every pair of outcomes. Two rolls are taken to be independent."""
    left_outcomes = _ways_to_roll(left)
    right_outcomes = _ways_to_roll(right)
    context.budget.spend(_STEPS_PER_PAIR_OF_OUTCOMES * len(left_outcomes) * len(right_outcomes))
    ways: Counter[Number] = Counter()
    for left_outcome, left_ways in left_outcomes:
        for right_outcome, right_ways in right_outcomes:
            ways[operation(left_outcome, right_outcome)] += left_ways * right_ways
    if ways.total().bit_length() > _MAX_BITS_OF_WAYS:
        raise UnanswerableError("This combines too many dice to work out.")
    return icepool.Die(dict(ways))


def _ways_to_roll(operand: Dice | Number) -> list[tuple[Number, int]]:
    """Each outcome, with the number of ways to roll it. A plain number has one outcome."""
    if isinstance(operand, icepool.Die):
        return list(operand.items())
    return [(operand, 1)]


def outcomes(dice: Dice) -> list[tuple[Number, Number]]:
    """Each outcome with its chance, lowest first."""
    all_ways = dice.denominator()
    return [(outcome, simplify_number(Fraction(ways, all_ways))) for outcome, ways in dice.items()]


def at_least(context: Context, dice: Dice, needed: Number) -> Number:
    """The chance that the dice reach a number."""
    context.budget.spend(len(dice))
    return simplify_number(dice.probability(">=", needed))


def mean(context: Context, dice: Dice) -> Number:
    context.budget.spend(len(dice))
    return simplify_number(dice.mean())
