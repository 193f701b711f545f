"""Bases and polygons at rest, and the one tolerance by which they are measured."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from typing import TypeAlias

_TOLERANCES_PER_INCH = 10**9
TOLERANCE = 1 / _TOLERANCES_PER_INCH
MM_PER_INCH = 25.4

Point: TypeAlias = tuple[float, float]
Segment: TypeAlias = tuple[Point, Point]


@dataclass(frozen=True, slots=True)
class Disc:
    """A round base, or any other circle."""

    x: float
    y: float
    radius: float
    name: str = ""

    @property
    def centre(self) -> Point:
        return self.x, self.y

    def moved(self, heading: float, distance: float) -> "Disc":
        dx, dy = unit_vector(heading)
        return Disc(self.x + dx * distance, self.y + dy * distance, self.radius, self.name)


@dataclass(frozen=True, slots=True)
class Polygon:
    """A piece of terrain, whose `corners` run anticlockwise.

    `x`, `y` and `radius` are a circle that holds every corner, so that a distant polygon can be
    ruled out as cheaply as a disc.
    """

    corners: tuple[Point, ...]
    x: float
    y: float
    radius: float
    name: str = ""

    @property
    def edges(self) -> Iterator[Segment]:
        return edges_of(self.corners)

    @property
    def is_convex(self) -> bool:
        corners = self.corners
        for index, corner in enumerate(corners):
            turns_right = _cross(corners[index - 2], corners[index - 1], corner) < 0
            if turns_right:
                return False
        return True

    def contains(self, point: Point) -> bool:
        """Whether the point is inside: a ray from it crosses an odd number of edges."""
        x, y = point
        inside = False
        for (x1, y1), (x2, y2) in self.edges:
            spans_the_ray = (y1 > y) != (y2 > y)
            if spans_the_ray and x < x1 + (y - y1) / (y2 - y1) * (x2 - x1):
                inside = not inside
        return inside


Piece: TypeAlias = Disc | Polygon


def edges_of(corners: Sequence[Point]) -> Iterator[Segment]:
    """The segments that join the corners in order, and the last corner to the first."""
    following = (*corners[1:], corners[0])
    return zip(corners, following, strict=True)


def make_polygon(points: Sequence[Point], name: str = "") -> Polygon:
    """Builds a polygon from corners that may be wound either way.

    A corner that repeats the one before it, or closes the ring, is dropped.
    """
    corners = []
    previous = points[-1]
    for point in points:
        if math.dist(point, previous) > TOLERANCE:
            corners.append(point)
        previous = point
    if not corners:
        corners = [points[0]]
    if _signed_area(corners) < 0:
        corners.reverse()

    xs, ys = zip(*corners, strict=True)
    x = (min(xs) + max(xs)) / 2
    y = (min(ys) + max(ys)) / 2
    radius = max(math.dist((x, y), corner) for corner in corners)
    return Polygon(tuple(corners), x, y, radius, name)


def _signed_area(corners: Sequence[Point]) -> float:
    """The enclosed area, which is negative if the corners run clockwise."""
    first = corners[0]
    return sum(_cross(first, start, end) for start, end in pairwise(corners[1:])) / 2


def _cross(start: Point, end: Point, point: Point) -> float:
    """The cross product: positive if `point` is left of the line from `start` to `end`."""
    dx = end[0] - start[0]
    dy = end[1] - start[1]
    return dx * (point[1] - start[1]) - dy * (point[0] - start[0])


def is_simple(shape: Polygon) -> bool:
    """Whether the polygon encloses something, with an outline that never meets itself."""
    edges = list(shape.edges)
    if len(edges) < 3 or _signed_area(shape.corners) <= TOLERANCE:
        return False
    for index, edge in enumerate(edges):
        # Neighbouring edges share a corner, and the last edge is a neighbour of the first.
        later_edges = edges[index + 2 :]
        if index == 0:
            later_edges.pop()
        if any(_segments_meet(edge, other) for other in later_edges):
            return False
    return True


def _segments_meet(first: Segment, second: Segment) -> bool:
    """Whether two segments cross or touch."""
    start1, end1 = first
    start2, end2 = second
    # Most pairs are far apart, which their bounding boxes show cheaply.
    for axis in (0, 1):
        if min(start1[axis], end1[axis]) > max(start2[axis], end2[axis]) + TOLERANCE:
            return False
        if max(start1[axis], end1[axis]) < min(start2[axis], end2[axis]) - TOLERANCE:
            return False
    if _straddles(first, second) and _straddles(second, first):
        return True
    return _ends_on(first, second) or _ends_on(second, first)


def _straddles(segment: Segment, line: Segment) -> bool:
    """Whether the segment has an end on each side of the line."""
    return _cross(*line, segment[0]) * _cross(*line, segment[1]) < 0


def _ends_on(segment: Segment, other: Segment) -> bool:
    return any(math.dist(end, _nearest_on(other, end)) <= TOLERANCE for end in segment)


def round_to_tolerance(measurement: float) -> int | Fraction:
    """A measurement as an exact number, rounded to the tolerance.

    A rule that compares three measured inches with 3 then finds exactly 3.
    """
    billionths = round(measurement * _TOLERANCES_PER_INCH)
    whole, remainder = divmod(billionths, _TOLERANCES_PER_INCH)
    if remainder:
        return Fraction(billionths, _TOLERANCES_PER_INCH)
    return whole


def unit_vector(heading: float) -> Point:
    """The vector of length 1 that points along a heading."""
    angle = math.radians(heading % 360)
    return math.cos(angle), math.sin(angle)


def bearing(start: Point, end: Point) -> float:
    """The heading from `start` to `end`, between -180 and 180."""
    return math.degrees(math.atan2(end[1] - start[1], end[0] - start[0]))


def _nearest_on(edge: Segment, point: Point) -> Point:
    (x1, y1), (x2, y2) = edge
    dx = x2 - x1
    dy = y2 - y1
    length_squared = dx * dx + dy * dy
    if not length_squared:
        return x1, y1
    share = ((point[0] - x1) * dx + (point[1] - y1) * dy) / length_squared
    share = min(max(share, 0), 1)
    return x1 + share * dx, y1 + share * dy


def nearest_point(piece: Piece, point: Point) -> Point:
    """The point of the piece's outline that is nearest to `point`."""
    if isinstance(piece, Disc):
        return piece.moved(bearing(piece.centre, point), piece.radius).centre
    candidates = (_nearest_on(edge, point) for edge in piece.edges)
    return min(candidates, key=lambda candidate: math.dist(candidate, point))


def distance_to(piece: Piece, point: Point) -> float:
    """The distance from a point to the piece's outline. It is negative inside the piece."""
    if isinstance(piece, Disc):
        return math.hypot(point[0] - piece.x, point[1] - piece.y) - piece.radius
    distance = math.dist(point, nearest_point(piece, point))
    if piece.contains(point):
        return -distance
    return distance


def gap(base: Disc, piece: Piece) -> float:
    """The distance between the nearest edges. It is negative where the two overlap."""
    return distance_to(piece, (base.x, base.y)) - base.radius


def is_within(base: Disc, piece: Piece, distance: float) -> bool:
    """Whether the gap is at most `distance`."""
    gap_to_circle = math.hypot(piece.x - base.x, piece.y - base.y) - piece.radius - base.radius
    if gap_to_circle > distance + TOLERANCE:
        return False
    # Half the tolerance, to agree with a rule that compares the rounded gap.
    return gap(base, piece) <= distance + TOLERANCE / 2


def overlapping(bases: Sequence[Disc]) -> Iterator[tuple[Disc, Disc]]:
    """Each pair of bases that overlap. Touching does not count."""
    left_to_right = sorted(bases, key=lambda base: base.x - base.radius)
    for index, base in enumerate(left_to_right):
        for other in left_to_right[index + 1 :]:
            if other.x - other.radius > base.x + base.radius:
                break
            if gap(base, other) < -TOLERANCE:
                yield base, other


def measuring_cost(pieces: Sequence[Piece]) -> int:
    """The steps of budget that it takes to measure the pieces: one for each disc or corner."""
    cost = 0
    for piece in pieces:
        if isinstance(piece, Disc):
            cost += 1
        else:
            cost += len(piece.corners)
    return cost
