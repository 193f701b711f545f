"""Outlines: the places where a base's centre can be while the base touches a piece."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from resolver.geometry.shapes import TOLERANCE, Disc, Piece, Point, Segment, bearing

_SHORT_STEP = 1e-4


@dataclass(frozen=True)
class Outline:
    """An outline as whole circles and edges, parts of which may lie inside the true outline."""

    circles: list[Disc]
    edges: list[Segment]

    def tangents_from(self, point: Point) -> Iterator[Point]:
        """The points at which a line from `point` brushes one of the circles."""
        for circle in self.circles:
            yield from _tangent_points(circle, point)

    def crossings(self, other: "Outline") -> Iterator[Point]:
        """The points at which two outlines cross. A point where they only touch comes twice."""
        for circle, other_circle in product(self.circles, other.circles):
            yield from _cross_circles(circle, other_circle)
        for circle, edge in product(self.circles, other.edges):
            yield from _cross_circle_and_edge(circle, edge)
        for circle, edge in product(other.circles, self.edges):
            yield from _cross_circle_and_edge(circle, edge)
        for edge, other_edge in product(self.edges, other.edges):
            yield from _cross_edges(edge, other_edge)


def outline_around(piece: Piece, distance: float) -> Outline:
    """The outline that runs `distance` outside the piece."""
    if isinstance(piece, Disc):
        return Outline([Disc(piece.x, piece.y, piece.radius + distance)], [])
    edges = []
    for (x1, y1), (x2, y2) in piece.edges:
        # The corners run anticlockwise, so the outside is on the right of each edge.
        scale = distance / math.hypot(x2 - x1, y2 - y1)
        dx = (y2 - y1) * scale
        dy = (x1 - x2) * scale
        edges.append(((x1 + dx, y1 + dy), (x2 + dx, y2 + dy)))
    circles = [Disc(x, y, distance) for x, y in piece.corners]
    return Outline(circles, edges)


def _tangent_points(circle: Disc, point: Point) -> Iterator[Point]:
    distance = math.dist(point, circle.centre)
    if not distance or distance < circle.radius - TOLERANCE:
        return
    to_point = bearing(circle.centre, point)
    if distance > circle.radius + TOLERANCE:
        turn = math.degrees(math.acos(circle.radius / distance))
        yield circle.moved(to_point + turn, circle.radius).centre
        yield circle.moved(to_point - turn, circle.radius).centre
    else:
        # From on the circle itself, a point just along the tangent gives its direction.
        start = Disc(*point, 0)
        yield start.moved(to_point + 90, _SHORT_STEP).centre
        yield start.moved(to_point - 90, _SHORT_STEP).centre


def _cross_circles(first: Disc, second: Disc) -> Iterator[Point]:
    distance = math.dist(first.centre, second.centre)
    if not distance or not first.radius:
        return
    too_far_apart = distance > first.radius + second.radius + TOLERANCE
    one_holds_the_other = distance < abs(first.radius - second.radius) - TOLERANCE
    if too_far_apart or one_holds_the_other:
        return
    # The law of cosines, in the triangle of the two centres and a crossing.
    cosine = (first.radius**2 + distance**2 - second.radius**2) / (2 * first.radius * distance)
    turn = math.degrees(math.acos(min(max(cosine, -1), 1)))
    to_second = bearing(first.centre, second.centre)
    yield first.moved(to_second + turn, first.radius).centre
    yield first.moved(to_second - turn, first.radius).centre


def _cross_circle_and_edge(circle: Disc, edge: Segment) -> Iterator[Point]:
    (x1, y1), (x2, y2) = edge
    length = math.hypot(x2 - x1, y2 - y1)
    dx = (x2 - x1) / length
    dy = (y2 - y1) / length
    along = (circle.x - x1) * dx + (circle.y - y1) * dy
    aside = abs((circle.y - y1) * dx - (circle.x - x1) * dy)
    if aside > circle.radius + TOLERANCE:
        return
    half_chord = math.sqrt(max(circle.radius**2 - aside**2, 0))
    for distance in (along - half_chord, along + half_chord):
        if 0 <= distance <= length:
            yield x1 + dx * distance, y1 + dy * distance


def _cross_edges(first: Segment, second: Segment) -> Iterator[Point]:
    (x1, y1), (x2, y2) = first
    (x3, y3), (x4, y4) = second
    determinant = (x2 - x1) * (y4 - y3) - (y2 - y1) * (x4 - x3)
    if not determinant:  # The edges are parallel.
        return
    share_of_first = ((x3 - x1) * (y4 - y3) - (y3 - y1) * (x4 - x3)) / determinant
    share_of_second = ((x3 - x1) * (y2 - y1) - (y3 - y1) * (x2 - x1)) / determinant
    if 0 <= share_of_first <= 1 and 0 <= share_of_second <= 1:
        yield x1 + share_of_first * (x2 - x1), y1 + share_of_first * (y2 - y1)
