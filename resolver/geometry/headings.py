"""Turning points: the headings at which the outcome of a straight move at a target can change.

Between two neighbours in the list nothing changes, so one try in each gap covers every direction,
however narrow the lane. A heading that comes twice makes a gap of no width, which tries it exactly.

A "turn" is a heading that is measured from the straight line to the target.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain, combinations
from typing import NamedTuple

from resolver.geometry import arcs
from resolver.geometry.outlines import Outline, outline_around
from resolver.geometry.roots import Curve, find_roots
from resolver.geometry.shapes import (
    TOLERANCE,
    Disc,
    Piece,
    Point,
    Polygon,
    bearing,
    distance_to,
    gap,
    measuring_cost,
)
from resolver.geometry.stretches import Stretch
from resolver.geometry.sweeps import Sweep

# Points are kept generously: one too many costs a try, and one too few could hide a lane.
_SLACK = 1e-6
_SLACK_ALONG_THE_LINE = 1000 * _SLACK


@dataclass(frozen=True)
class Approach:
    """A base that is about to move at a target, in a direction that is still to be chosen.

    `marks` are the distances moved that matter to the rules, besides `movement`. `arc` is the
    base's front arc, and `spend` charges the request's budget.
    """

    base: Disc
    target: Disc
    reach: float
    movement: float
    marks: Sequence[float]
    arc: float
    spend: Callable[[int], None]

    @cached_property
    def straight(self) -> float:
        """The heading straight at the target."""
        return bearing(self.base.centre, self.target.centre)

    @cached_property
    def distance(self) -> float:
        """The distance between the two centres."""
        return math.dist(self.base.centre, self.target.centre)

    @cached_property
    def widest_turn(self) -> float:
        """How far the base may turn either way and still bring the target into range."""
        if gap(self.base, self.target) <= self.reach + TOLERANCE:
            return arcs.widest_angle(self.distance, self.target.radius, self.arc)
        # The target must be in the arc when it first comes within reach. It is then at most 90°
        # to one side, so only a narrow arc rules out any direction.
        in_reach_at = self.base.radius + self.target.radius + self.reach
        angle = min(arcs.widest_angle(in_reach_at, self.target.radius, self.arc), 90)
        furthest_aside = in_reach_at * math.sin(math.radians(angle))
        return math.degrees(math.asin(furthest_aside / self.distance))

    def turn_to(self, point: Point) -> float:
        """The turn, between -180 and 180, that aims the base at a point."""
        return (bearing(self.base.centre, point) - self.straight + 180) % 360 - 180

    def sweep(self, turn: float) -> Sweep:
        return Sweep(self.base, self.straight + turn)

    def in_range(self, sweep: Sweep) -> Stretch:
        """The stretch of a legal move in which the target is in range."""
        stretch = sweep.in_range(self.target, self.reach, self.arc)
        if stretch:
            return stretch
        # At the widest turn the stretch is a single point, which rounding may lose.
        in_reach = sweep.near(self.target, self.reach)
        if in_reach:
            return Stretch(in_reach.start, in_reach.start)
        abreast, _ = sweep.local(self.target.x, self.target.y)
        return Stretch(abreast, abreast)

    def nearby(self, pieces: Sequence[Piece]) -> list[Piece]:
        """The pieces that a legal move might touch."""
        self.spend(len(pieces))
        return [piece for piece in pieces if self._might_touch(piece)]

    def _might_touch(self, piece: Piece) -> bool:
        distance = math.hypot(piece.x - self.base.x, piece.y - self.base.y)
        touching_at = piece.radius + self.base.radius + _SLACK
        if distance <= touching_at:
            return True
        if distance - touching_at > self.movement:
            return False
        half_its_width = math.degrees(math.asin(touching_at / distance))
        return abs(self.turn_to((piece.x, piece.y))) - half_its_width <= self.widest_turn

    def might_end_against(self, piece: Piece) -> bool:
        """Whether the base could touch the piece while it has the target within reach."""
        return gap(self.target, piece) <= self.reach + 2 * self.base.radius

    def legal_headings(self, turns: Iterable[float]) -> list[float]:
        """The turns that are legal, as headings in order."""
        widest = self.widest_turn
        headings = []
        for turn in turns:
            if abs(turn) <= widest + TOLERANCE:
                clamped = min(max(turn, -widest), widest)
                headings.append(self.straight + clamped)
        return sorted(headings)


class _Spot(NamedTuple):
    """A place for the base's centre where two limits meet, and the pieces that it touches there."""

    centre: Point
    touching: Sequence[Piece]


def turning_points(
    approach: Approach, stoppers: Sequence[Piece], solids: Sequence[Piece]
) -> list[float]:
    """The turning points of a move among pieces.

    `stoppers` end the move when they are touched. The base passes through `solids`, but cannot
    end on one.
    """
    stoppers = approach.nearby(stoppers)
    solids = approach.nearby(solids)
    # Straight ahead comes twice, so that it is tried exactly.
    turns = [-approach.widest_turn, 0, 0, approach.widest_turn]
    for distance in (approach.movement, *approach.marks):
        turns += _turns_that_leave_the_arc(approach, distance)
    for spot in _spots(approach, stoppers, solids):
        if _can_reach(approach, spot, stoppers):
            turns.append(approach.turn_to(spot.centre))
    for solid in solids:
        if approach.might_end_against(solid):
            clearance = partial(_clearance_at_the_end, approach, solid)
            turns += _zero_crossings(approach, clearance, [solid])
    return approach.legal_headings(turns)


def _turns_that_leave_the_arc(approach: Approach, moved: float) -> Iterator[float]:
    """The turns at which the target leaves the front arc just as the base has `moved` this far."""
    if approach.arc == arcs.ALL_ROUND:
        return
    # The target is then tangent to an edge of the arc, which gives
    # distance * sin(turn - half_arc) = target's radius - moved * sin(half_arc).
    half_arc = approach.arc / 2
    sine = (approach.target.radius - moved * math.sin(math.radians(half_arc))) / approach.distance
    if abs(sine) > 1:
        return
    angle = math.degrees(math.asin(sine))
    for turn in (half_arc + angle, half_arc - 180 - angle):
        if turn >= 0:
            yield turn
            yield -turn


def _spots(
    approach: Approach, stoppers: Sequence[Piece], solids: Sequence[Piece]
) -> Iterator[_Spot]:
    """Every spot at which two limits on the move meet, whether or not the base can get there."""
    base = approach.base
    in_reach = outline_around(approach.target, base.radius + approach.reach)
    at_a_mark = Outline([Disc(base.x, base.y, mark) for mark in approach.marks], [])
    out_of_movement = Outline([Disc(base.x, base.y, approach.movement)], [])

    for limit in (at_a_mark, out_of_movement):
        for point in limit.crossings(in_reach):
            yield _Spot(point, [])
    for stopper in stoppers:
        yield from _spots_against(stopper, base, [in_reach, at_a_mark])
    for solid in solids:
        yield from _spots_against(solid, base, [in_reach, at_a_mark, out_of_movement])
    if solids:
        yield from _spots_in_nooks(approach, [*solids, *stoppers])


def _spots_against(piece: Piece, base: Disc, limits: Sequence[Outline]) -> Iterator[_Spot]:
    """The spots at which the base brushes the piece, or touches it just as it reaches a limit."""
    outline = outline_around(piece, base.radius)
    for point in outline.tangents_from(base.centre):
        yield _Spot(point, [piece])
    for limit in limits:
        for point in outline.crossings(limit):
            yield _Spot(point, [piece])


def _spots_in_nooks(approach: Approach, pieces: Sequence[Piece]) -> Iterator[_Spot]:
    """The spots near the target at which the base touches two pieces, or two sides of a notch."""
    near_target = [piece for piece in pieces if approach.might_end_against(piece)]
    notched = []
    for piece in near_target:
        if isinstance(piece, Polygon) and not piece.is_convex:
            notched.append((piece, piece))

    radius = approach.base.radius
    for first, second in chain(combinations(near_target, 2), notched):
        approach.spend(4 * measuring_cost([first]) * measuring_cost([second]))
        for point in outline_around(first, radius).crossings(outline_around(second, radius)):
            yield _Spot(point, [first, second])


def _can_reach(approach: Approach, spot: _Spot, stoppers: Sequence[Piece]) -> bool:
    """Whether a legal move gets as far as the spot."""
    base = approach.base
    approach.spend(2)
    turn = approach.turn_to(spot.centre)
    distance = math.dist(base.centre, spot.centre)
    if abs(turn) > approach.widest_turn + TOLERANCE or distance > approach.movement + _SLACK:
        return False

    approach.spend(measuring_cost(spot.touching) + len(stoppers))
    for piece in spot.touching:
        # Parts of an `Outline` lie inside the true outline, where the base would overlap.
        if distance_to(piece, spot.centre) <= base.radius - _SLACK:
            return False

    sweep = approach.sweep(turn)
    furthest = min(approach.in_range(sweep).end, sweep.first_touch(stoppers).distance)
    return distance <= furthest + _SLACK_ALONG_THE_LINE


def _clearance_at_the_end(approach: Approach, piece: Piece, turn: float) -> float:
    """The gap to the piece at the last point where the target is in range."""
    sweep = approach.sweep(turn)
    centre = sweep.centre_at(approach.in_range(sweep).end)
    return distance_to(piece, centre) - approach.base.radius


def turning_points_through(approach: Approach, slow: Sequence[Piece], cost: float) -> list[float]:
    """The headings at which slow ground leaves just enough movement.

    That is, just enough to bring the target into range, or to reach one of the marks.
    """
    slow = approach.nearby(slow)
    if not slow:
        return []
    base = approach.base
    # The distance through a piece changes fastest at its corners, so each is sampled.
    corner_turns = []
    for piece in slow:
        for point in outline_around(piece, base.radius).tangents_from(base.centre):
            corner_turns.append(approach.turn_to(point))

    def spare_when_in_range(turn: float) -> float:
        sweep = approach.sweep(turn)
        return sweep.carried(approach.movement, slow, cost) - approach.in_range(sweep).start

    def spare_at_mark(mark: float, turn: float) -> float:
        return approach.sweep(turn).carried(approach.movement, slow, cost) - mark

    turns = _zero_crossings(approach, spare_when_in_range, slow, corner_turns)
    for mark in approach.marks:
        could_fall_short = mark * cost > approach.movement
        if could_fall_short:
            turns += _zero_crossings(approach, partial(spare_at_mark, mark), slow, corner_turns)
    return approach.legal_headings(turns)


def _zero_crossings(
    approach: Approach, margin: Curve, pieces: Sequence[Piece], extra_turns: Sequence[float] = ()
) -> list[float]:
    """The turns at which a margin, measured against these pieces, changes sign."""
    steps_per_sample = 10 + 2 * measuring_cost(pieces)

    def sample(turn: float) -> float:
        approach.spend(steps_per_sample)
        # A margin that would be rounded to zero is enough.
        return margin(turn) + TOLERANCE / 2

    return list(find_roots(sample, approach.widest_turn, extra_turns))
