"""Moves one measurement in one direction, to find the boundary at which an answer flips."""

from collections.abc import Callable
from fractions import Fraction
from math import floor
from typing import NamedTuple

from resolver.situations.facts import WHOLE_NUMBERS, Fact
from resolver.values import Number, Reading, Value, simplify_number

_TICKS_PER_UNIT = 100
# Far less than a tick. If so small a move flips the answer, the boundary is where it began.
_HAIR = Fraction(1, 10**6)

# Whether the answer changes when the fact at a path is given a value.
FlipTest = Callable[[str, Value], bool]


class Boundary(NamedTuple):
    """Where an answer flips, `distance` away from what was entered.

    With `must_pass`, the old answer still holds at the boundary itself. Either way, the new answer
    holds at `flipping_value`.
    """

    flipping_value: Number
    distance: Number
    must_pass: bool


class BoundarySearch:
    """The search along one measurement, upwards if `sign` is 1 and downwards if it is -1.

    It counts in *ticks*: hundredths, or ones for a whole number. Ticks are counted from zero and
    not from the entered value, so that a boundary at 3 is met exactly. They are multiplied by
    `sign`, so that a higher tick is always further away.
    """

    def __init__(self, reading: Reading, fact: Fact, sign: int, flips: FlipTest) -> None:
        self.path = reading.name
        self.fact = fact
        self.sign = sign
        self._flips = flips
        self._entered_value = reading.value
        self._ticks_per_unit = 1 if fact.type in WHOLE_NUMBERS else _TICKS_PER_UNIT
        self._first_tick = self._tick_at(reading.value)
        # The furthest tick that is known to give the old answer.
        self._unchanged_tick = self._first_tick

    def find_within(self, reach: float) -> Boundary | None:
        """Looks for a boundary up to `reach` away, carrying on from where the last call ended."""
        far_tick = self._first_tick + int(reach * self._ticks_per_unit)
        bound = self.fact.maximum if self.sign > 0 else self.fact.minimum
        if bound is not None:
            far_tick = min(far_tick, self._tick_at(bound))

        if far_tick <= self._unchanged_tick:
            return None
        if not self._flips_at(far_tick):
            self._unchanged_tick = far_tick
            return None
        return self._bisect(self._unchanged_tick, far_tick)

    def _bisect(self, unchanged_tick: int, flipped_tick: int) -> Boundary:
        """Narrows down a boundary that lies between two ticks."""
        half_unit = max(self._ticks_per_unit // 2, 1)
        while flipped_tick - unchanged_tick > 1:
            tick = _choose_cut(unchanged_tick, flipped_tick, half_unit)
            if self._flips_at(tick):
                flipped_tick = tick
            else:
                unchanged_tick = tick

        flipping_value = self._value_at(flipped_tick)
        unchanged_value = self._value_at(unchanged_tick)
        if unchanged_tick == self._first_tick:
            # The entered value may lie between two ticks.
            unchanged_value = self._entered_value

        must_pass = self._flips_just_past(unchanged_value)
        boundary_value = unchanged_value if must_pass else flipping_value
        return Boundary(flipping_value, abs(boundary_value - self._entered_value), must_pass)

    def _flips_at(self, tick: int) -> bool:
        return self._flips(self.path, self._value_at(tick))

    def _flips_just_past(self, value: Number) -> bool:
        if self.fact.type in WHOLE_NUMBERS:
            return False
        return self._flips(self.path, value + self.sign * _HAIR)

    def _tick_at(self, value: Number) -> int:
        return floor(self.sign * value * self._ticks_per_unit)

    def _value_at(self, tick: int) -> Number:
        return simplify_number(Fraction(self.sign * tick, self._ticks_per_unit))


def _choose_cut(low: int, high: int, half_unit: int) -> int:
    """Picks the next tick to try between two others.

    Most boundaries are at a half or a whole, so those are tried first, and then the ticks beside
    them.
    """
    first_half = low - low % half_unit + half_unit
    halves = range(first_half, high, half_unit)
    if halves:
        return halves[(len(halves) - 1) // 2]
    if low % half_unit == 0:
        return low + 1
    if high % half_unit == 0:
        return high - 1
    return (low + high) // 2
