"""Puts a base at a measured distance from another piece."""

import math

from resolver.geometry.shapes import (
    TOLERANCE,
    Disc,
    Piece,
    Point,
    bearing,
    distance_to,
    gap,
    nearest_point,
)

_MAX_TRIES = 200


def shift_to_gap(base: Disc, piece: Piece, wanted: float) -> Point | None:
    """The shift in x and y that leaves the base with the `wanted` gap to the piece.

    The base moves straight towards or away from the piece. None means that there is no room.
    """
    moved = base
    # One move may not be enough: backing away from one wall of a courtyard nears another.
    for _ in range(_MAX_TRIES):
        shortfall = wanted - gap(moved, piece)
        if abs(shortfall) <= TOLERANCE / 10:
            return moved.x - base.x, moved.y - base.y
        moved = moved.moved(_heading_away(piece, moved.centre), shortfall)
    return None


def _heading_away(piece: Piece, point: Point) -> float:
    """The heading that takes a point out of the piece, or further from it."""
    on_outline = nearest_point(piece, point)
    if math.dist(on_outline, point) <= TOLERANCE:
        return bearing((piece.x, piece.y), point)
    if distance_to(piece, point) < 0:
        return bearing(on_outline, point) + 180
    return bearing(on_outline, point)
