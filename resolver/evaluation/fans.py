"""Cuts a fan into the slices that are each tried once."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from resolver.values import Number

# A rule may turn on something that its fan does not list, so no slice is wider than this share.
_FEWEST_SLICES = 8


@dataclass(frozen=True)
class Slice:
    start: float
    end: float
    middle: Number
    off_centre: float


def slices(breaks: Sequence[Number]) -> list[Slice]:
    """In order. A break that comes twice makes a slice with no width."""
    points = sorted(map(float, breaks))
    if len(points) < 2:
        points *= 2
    found: dict[float, Slice] = {}
    for low, high in pairwise(points):
        span, centre = points[-1] - points[0], (points[0] + points[-1]) / 2
        parts = math.ceil(round((high - low) / span * _FEWEST_SLICES, 6)) if span else 1
        step = (high - low) / max(parts, 1)
        for index in range(max(parts, 1)):
            start = low + index * step
            middle = start + step / 2
            found[middle] = Slice(start, start + step, Fraction(middle), abs(middle - centre))
    return list(found.values())
