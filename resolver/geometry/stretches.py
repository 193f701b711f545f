"""Stretches: intervals of a straight line.

Points here are in the line's own frame: a distance along the line, and a distance to its left.
"""

import math
from collections.abc import Iterable
from typing import NamedTuple

from resolver.geometry.shapes import TOLERANCE, Point


class Stretch(NamedTuple):
    """An interval, as distances along a line. A base that `grazes` touches, but never overlaps."""

    start: float
    end: float
    grazes: bool = False


def near_point(point: Point, distance: float) -> Stretch | None:
    """The stretch of the line that is within `distance` of a point."""
    along, aside = point
    if abs(aside) > distance + TOLERANCE:
        return None
    # The square root would turn an error of 1e-16 at a tangent into one of 1e-8.
    if abs(aside) >= distance - TOLERANCE:
        return Stretch(along, along, grazes=True)
    half_chord = math.sqrt((distance - aside) * (distance + aside))
    return Stretch(along - half_chord, along + half_chord)


def near_edge(start: Point, end: Point, distance: float) -> Stretch | None:
    """The stretch of the line that is within `distance` of the edge from `start` to `end`."""
    start_along, start_aside = start
    end_along, end_aside = end
    crosses_the_line = start_aside * end_aside <= 0
    closest = 0 if crosses_the_line else min(abs(start_aside), abs(end_aside))
    if closest > distance + TOLERANCE:
        return None
    grazes = closest >= distance - TOLERANCE

    # The points near an edge make a capsule. The line may enter or leave by a rounded end...
    crossings: list[float] = []
    for corner in (start, end):
        near_corner = near_point(corner, distance)
        if near_corner:
            crossings += (near_corner.start, near_corner.end)

    # ...or by one of the two straight sides.
    run = end_along - start_along
    rise = end_aside - start_aside
    if rise and not grazes:
        scale = distance / math.hypot(run, rise)
        for side in (scale, -scale):
            share = -(start_aside + side * run) / rise
            if 0 <= share <= 1:
                crossings.append(start_along + share * run - side * rise)
    return Stretch(min(crossings), max(crossings), grazes)


def merge(stretches: Iterable[Stretch], *, join_touching: bool = False) -> list[Stretch]:
    """Sorts stretches, and joins those that overlap."""
    least_overlap = -TOLERANCE if join_touching else TOLERANCE
    merged: list[Stretch] = []
    for stretch in sorted(stretches):
        if merged and stretch.start < merged[-1].end - least_overlap:
            previous = merged[-1]
            merged[-1] = Stretch(previous.start, max(previous.end, stretch.end))
        else:
            merged.append(stretch)
    return merged


def clip(stretch: Stretch | None, low: float, high: float) -> Stretch | None:
    """The part of a stretch between `low` and `high`, if there is one."""
    if stretch is None:
        return None
    start = max(stretch.start, low)
    end = min(stretch.end, high)
    if start > end + TOLERANCE:
        return None
    return Stretch(start, max(start, end))
