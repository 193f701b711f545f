"""Writes inches as the numbers and path data of an SVG, whose y axis runs downwards."""

from resolver.geometry.shapes import Disc, Piece, Point, Polygon

UNITS_PER_INCH = 20


def units(inches: float) -> str:
    """A length in the SVG's units, with no trailing zeros."""
    return f"{inches * UNITS_PER_INCH:.2f}".rstrip("0").rstrip(".")


def coordinates(point: Point) -> str:
    x, y = point
    return f"{units(x)} {units(-y)}"


def line(*points: Point) -> str:
    """The path that joins the points in order."""
    return "M" + "L".join(map(coordinates, points))


def outline(piece: Piece, margin: float = 0) -> str:
    """The closed path around a piece. A base's path runs `margin` outside it."""
    if isinstance(piece, Polygon):
        return f"{line(*piece.corners)}Z"
    radius = piece.radius + margin
    start = line((piece.x + radius, piece.y))
    half_circle = f"a{units(radius)} {units(radius)} 0 0 0"
    return f"{start}{half_circle} {units(-2 * radius)} 0{half_circle} {units(2 * radius)} 0Z"


def sector(base: Disc, radius: float, start: float, end: float) -> str:
    """The closed path of a wedge from the base's centre, between two headings."""
    first = base.moved(start, radius).centre
    middle = base.moved((start + end) / 2, radius).centre
    last = base.moved(end, radius).centre
    # The rim is drawn as two arcs, so that neither is more than half a turn.
    arc_to = f"A{units(radius)} {units(radius)} 0 0 0"
    rim = f"{arc_to} {coordinates(middle)}{arc_to} {coordinates(last)}"
    return f"{line(base.centre, first)}{rim}Z"
