"""Cuts a fan into the slices that are each tried once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from resolver.values import Number

# A rule may turn on something that its fan does not list, so no slice is wider than this share.
_FEWEST_SLICES = 8
# Rounding to this many places stops a float's error from adding a slice.
_PLACES = 6


@dataclass(frozen=True)
class Slice:
    """A part of a fan, tried at its `middle`, which is `off_centre` from the fan's own middle."""

    start: float
    end: float
    middle: Number
    off_centre: float


def cut_into_slices(breaks: Sequence[Number]) -> list[Slice]:
    """Returns the slices between a fan's breaks, in order.

    A lone break, or one that comes twice, makes a slice with no width.
    """
    points = sorted(float(point) for point in breaks)
    if not points:
        return []
    if len(points) == 1:
        points.append(points[0])
    fan_width = points[-1] - points[0]
    centre = (points[0] + points[-1]) / 2

    # Keyed by middle, so that a break that comes three times is still tried only once.
    slices: dict[float, Slice] = {}
    for low, high in pairwise(points):
        count = _count_slices(high - low, fan_width)
        width = (high - low) / count
        for index in range(count):
            start = low + index * width
            middle = start + width / 2
            slices[middle] = Slice(start, start + width, Fraction(middle), abs(middle - centre))
    return list(slices.values())


def _count_slices(width: float, fan_width: float) -> int:
    """Returns how many slices to cut the stretch between two neighbouring breaks into."""
    if not fan_width:
        return 1
    count = math.ceil(round(width / fan_width * _FEWEST_SLICES, _PLACES))
    return max(count, 1)
