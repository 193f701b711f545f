"""Exact distributions of dice."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import lru_cache
from typing import Any

import icepool

from resolver.expressions.runtime import Context
from resolver.values import Number, UnanswerableError, simplify_number

MAX_SIDES = 100
# The number of ways to roll multiplies each time that two rolls are combined.
_MAX_BITS_OF_WAYS = 1024
_STEPS_PER_PAIR_OF_OUTCOMES = 10


@dataclass(frozen=True)
class Pool:
    """Some like dice, of which the highest or the lowest are added up, with a bonus."""

    count: int
    sides: int
    kept: int
    keeps_highest: bool = True
    bonus: Number = 0

    def total(self, faces: Sequence[int]) -> Number:
        best_first = sorted(faces, reverse=self.keeps_highest)
        return sum(best_first[: self.kept]) + self.bonus


@dataclass(frozen=True)
class Dice:
    """A roll that has not been made yet. It has no `pool` once it is mixed with another roll."""

    ways: icepool.Die[Any]
    pool: Pool | None = None


def total(context: Context, count: Number, sides: Number) -> Dice:
    """The sum of some dice."""
    return highest(context, count, sides, count)


def highest(context: Context, count: Number, sides: Number, kept: Number = 1) -> Dice:
    """The sum of the highest of some dice."""
    return _roll(_checked_pool(context, count, sides, kept))


def lowest(context: Context, count: Number, sides: Number, kept: Number = 1) -> Dice:
    """The sum of the lowest of some dice."""
    return _roll(replace(_checked_pool(context, count, sides, kept), keeps_highest=False))


def _checked_pool(context: Context, count: Number, sides: Number, kept: Number) -> Pool:
    if count.denominator != 1 or not 1 <= count <= context.limits.dice:
        raise UnanswerableError(f"A roll must have from 1 to {context.limits.dice} dice.")
    if sides.denominator != 1 or not 1 <= sides <= MAX_SIDES:
        raise UnanswerableError(f"A die must have from 1 to {MAX_SIDES} sides.")
    if kept.denominator != 1 or not 1 <= kept <= count:
        raise UnanswerableError("A roll must keep at least one die, and no more than it rolls.")
    steps = int(count * sides) ** 2
    if kept < count:
        steps *= int(kept)
    context.budget.spend(steps)
    return Pool(int(count), int(sides), int(kept))


@lru_cache(maxsize=256)
def _roll(pool: Pool) -> Dice:
    die = icepool.d(pool.sides)
    if pool.kept == pool.count:
        return Dice(pool.count @ die, pool)
    if pool.keeps_highest:
        return Dice(die.highest(pool.count, pool.kept), pool)
    return Dice(die.lowest(pool.count, pool.kept), pool)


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
    return _from_ways(ways)


def add_bonus(
    context: Context, add: Callable[[Number, Number], Number], dice: Dice, bonus: Number
) -> Dice:
    """Adds a number to a roll, whose dice can still be told apart afterwards."""
    moved = combine(context, add, dice, bonus)
    if dice.pool is None:
        return moved
    return replace(moved, pool=replace(dice.pool, bonus=dice.pool.bonus + bonus))


def reroll_all(context: Context, dice: Dice, needed: Number) -> Dice:
    """The result when a roll that falls short of `needed` is made again, once."""

    def last_result(first: Number, second: Number) -> Number:
        return first if first >= needed else second

    return combine(context, last_result, dice, dice)


def reroll_one(context: Context, dice: Dice, needed: Number) -> Dice:
    """The result when a roll that falls short of `needed` has one die rolled again.

    That is the lowest die, which is always the best one to pick.
    """
    pool = dice.pool
    if pool is None:
        raise UnanswerableError("One die can be re-rolled only from dice that are all alike.")
    different_rolls = math.comb(pool.count + pool.sides - 1, pool.count)
    context.budget.spend(different_rolls * pool.sides * pool.count)

    ways: Counter[Number] = Counter()
    for faces, ways_to_roll in _sorted_faces(pool.count, pool.sides):
        if pool.total(faces) >= needed:
            ways[pool.total(faces)] += ways_to_roll * pool.sides
            continue
        for new_face in range(1, pool.sides + 1):
            ways[pool.total([new_face, *faces[1:]])] += ways_to_roll
    return _from_ways(ways)


@lru_cache(maxsize=16)
def _sorted_faces(count: int, sides: int) -> list[tuple[tuple[int, ...], int]]:
    """Each set of faces that some dice can show, lowest first, with the ways to roll it."""
    return list(icepool.d(sides).pool(count).expand().items())


def _from_ways(ways: Counter[Number]) -> Dice:
    if ways.total().bit_length() > _MAX_BITS_OF_WAYS:
        raise UnanswerableError("This combines too many dice to work out.")
    return Dice(icepool.Die(dict(ways)))


def _ways_to_roll(operand: Dice | Number) -> list[tuple[Number, int]]:
    """Each outcome, with the number of ways to roll it. A plain number has one outcome."""
    if isinstance(operand, Dice):
        return list(operand.ways.items())
    return [(operand, 1)]


def outcomes(dice: Dice) -> list[tuple[Number, Number]]:
    """Each outcome with its chance, lowest first."""
    all_ways = dice.ways.denominator()
    return [
        (outcome, simplify_number(Fraction(ways, all_ways))) for outcome, ways in dice.ways.items()
    ]


def at_least(context: Context, dice: Dice, needed: Number) -> Number:
    """The chance that the dice reach a number."""
    context.budget.spend(len(dice.ways))
    return simplify_number(dice.ways.probability(">=", needed))


def mean(context: Context, dice: Dice) -> Number:
    context.budget.spend(len(dice.ways))
    return simplify_number(dice.ways.mean())
