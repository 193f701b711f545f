"""A base that moves in a straight line: what it touches, and when."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from resolver.geometry import arcs
from resolver.geometry.shapes import (
    TOLERANCE,
    Disc,
    Piece,
    Point,
    Polygon,
    edges_of,
    gap,
    unit_vector,
)
from resolver.geometry.stretches import Stretch, clip, merge, near_edge, near_point


class Stop(NamedTuple):
    """How far a base gets, and the piece that it is then up against, if any."""

    distance: float
    piece: Piece | None


class Sweep:
    """A base's move along one heading. Distances are along the line, from where the base starts."""

    __slots__ = ("base", "dx", "dy")

    def __init__(self, base: Disc, heading: float) -> None:
        self.base = base
        self.dx, self.dy = unit_vector(heading)

    def local(self, x: float, y: float) -> Point:
        """A point in the line's own frame: how far along the line, and how far to its left."""
        x -= self.base.x
        y -= self.base.y
        return x * self.dx + y * self.dy, y * self.dx - x * self.dy

    def centre_at(self, distance: float) -> Point:
        return self.base.x + self.dx * distance, self.base.y + self.dy * distance

    def contacts(self, piece: Piece) -> list[Stretch]:
        """The stretches of the whole line in which the base meets the piece's outline, in order."""
        radius = self.base.radius
        near_circle = near_point(self.local(piece.x, piece.y), piece.radius + radius)
        if near_circle is None:
            return []
        if isinstance(piece, Disc):
            return [near_circle]
        corners = [self.local(x, y) for x, y in piece.corners]
        contacts = []
        for start, end in edges_of(corners):
            contact = near_edge(start, end, radius)
            if contact:
                contacts.append(contact)
        return sorted(contacts)

    def overlaps(self, piece: Piece) -> list[Stretch]:
        """The stretches in which part of the base is in the piece, and not merely against it."""
        stretches = merge(contact for contact in self.contacts(piece) if not contact.grazes)
        if isinstance(piece, Polygon):
            return self._join_across_inside(stretches, piece)
        return stretches

    def _join_across_inside(self, stretches: list[Stretch], piece: Polygon) -> list[Stretch]:
        """Joins stretches between which the base is wholly inside the polygon, on no edge."""
        joined = stretches[:1]
        for stretch in stretches[1:]:
            previous = joined[-1]
            halfway = self.centre_at((previous.end + stretch.start) / 2)
            if piece.contains(halfway):
                joined[-1] = Stretch(previous.start, stretch.end)
            else:
                joined.append(stretch)
        return joined

    def first_touch(self, pieces: Sequence[Piece]) -> Stop:
        """Where the base first touches a piece, which is infinitely far if it never does.

        Of two pieces that are touched together, the one that is listed first counts.
        """
        soonest = math.inf
        touched = None
        for piece in pieces:
            along, aside = self.local(piece.x, piece.y)
            margin = piece.radius + self.base.radius + TOLERANCE
            could_be_first = abs(aside) <= margin and -margin <= along <= soonest + margin
            if not could_be_first:
                continue
            distance = _stopping_distance(self.contacts(piece))
            if distance < soonest - TOLERANCE:
                soonest = distance
                touched = piece
        return Stop(soonest, touched)

    def last_clear(self, pieces: Sequence[Piece], limit: float) -> Stop:
        """The furthest point, up to `limit`, at which the base overlaps none of the pieces."""
        overlaps: list[tuple[Stretch, Piece]] = []
        for piece in pieces:
            overlaps += [(stretch, piece) for stretch in self.overlaps(piece)]
        # The furthest comes first, because backing out of one piece may land the base in another.
        overlaps.sort(key=lambda overlap: -overlap[0].end)

        distance = limit
        against = None
        for stretch, piece in overlaps:
            if stretch.start + TOLERANCE < distance < stretch.end - TOLERANCE:
                distance = stretch.start
                against = piece
        return Stop(max(distance, 0), against)

    def carried(self, movement: float, slow: Sequence[Piece], cost: float) -> float:
        """How far `movement` carries the base, when each inch in a `slow` piece uses up `cost`."""
        slow_stretches: list[Stretch] = []
        for piece in slow:
            slow_stretches += self.overlaps(piece)

        position = 0.0
        remaining = movement
        for stretch in merge(slow_stretches):
            start = max(stretch.start, 0)
            is_behind = stretch.end <= start
            if is_behind or start - position >= remaining:
                continue
            remaining -= start - position
            cost_to_cross = (stretch.end - start) * cost
            if cost_to_cross >= remaining:
                return start + remaining / cost
            remaining -= cost_to_cross
            position = stretch.end
        return position + remaining

    def near(self, other: Disc, reach: float) -> Stretch | None:
        """The stretch, from the start onwards, in which the gap to `other` is at most `reach`."""
        between_centres = self.base.radius + other.radius + reach
        stretch = near_point(self.local(other.x, other.y), between_centres)
        if stretch is None:
            return None
        if gap(self.base, other) <= reach + TOLERANCE:
            return Stretch(0, max(stretch.end, 0))
        if stretch.start < 0:
            return None
        return stretch

    def in_range(self, other: Disc, reach: float, arc: float) -> Stretch | None:
        """The stretch in which the base, facing the way it moves, has `other` in reach and arc."""
        along, aside = self.local(other.x, other.y)
        # Moving forward can take something out of the front arc, but never brings it in.
        leaves_the_arc = along - arcs.least_ahead(aside, other.radius, arc)
        return clip(self.near(other, reach), -math.inf, leaves_the_arc)

    def in_range_of(self, other: Disc, facing: float, reach: float, arc: float) -> list[Stretch]:
        """The stretches in which `other` has the moving base within its reach and its arc.

        There are two where the base cuts across the back of an arc that is wider than 180°.
        """
        in_reach = self.near(other, reach)
        if in_reach is None:
            return []
        if arc == arcs.ALL_ROUND:
            return [in_reach]

        planes = arcs.half_planes(facing, self.base.radius, arc)
        if arc >= 180:
            parts = [self._clip_to_plane(in_reach, other, plane) for plane in planes]
        else:
            in_wedge: Stretch | None = in_reach
            for plane in planes:
                in_wedge = self._clip_to_plane(in_wedge, other, plane)
            over_its_centre = near_point(self.local(other.x, other.y), self.base.radius)
            parts = [in_wedge, clip(over_its_centre, in_reach.start, in_reach.end)]
        return merge((part for part in parts if part), join_touching=True)

    def _clip_to_plane(
        self, stretch: Stretch | None, viewer: Disc, plane: arcs.HalfPlane
    ) -> Stretch | None:
        """The part of a stretch in which the base's centre is in a half-plane of the viewer's."""
        dx, dy = unit_vector(plane.heading)
        depth = (self.base.x - viewer.x) * dx + (self.base.y - viewer.y) * dy + plane.allowance
        depth_per_inch = self.dx * dx + self.dy * dy
        if abs(depth_per_inch) <= TOLERANCE / 10:  # The base moves along the boundary.
            return stretch if depth >= -TOLERANCE else None

        starts_on_boundary = abs(depth) <= TOLERANCE
        crossing = 0 if starts_on_boundary else -depth / depth_per_inch
        if depth_per_inch > 0:
            return clip(stretch, crossing, math.inf)
        return clip(stretch, -math.inf, crossing)


def _stopping_distance(contacts: Iterable[Stretch]) -> float:
    """The distance to the first contact that stops a base.

    Moving along or away from what the base already touches does not stop it.
    """
    touching_until = 0.0
    for contact in contacts:
        if contact.end <= TOLERANCE:
            continue
        is_new_contact = contact.start > touching_until + TOLERANCE
        if is_new_contact or not contact.grazes:
            return max(contact.start, 0)
        touching_until = max(touching_until, contact.end)
    return math.inf
