"""Puts each label of a picture where it covers least."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from resolver.geometry.shapes import Piece, Point, Polygon
from wiki.widgets.table.paths import units

# These are in ems.
_LETTER_WIDTH = 0.66
_LINE_HEIGHT = 1.2
_MIDDLE_TO_BASELINE = 0.35
_JUST_CLEAR = 0.75
_WELL_CLEAR = 2

# A crowded table would be slow if each label were checked against everything on it.
_NEIGHBOURS_CHECKED = 20
# Running off the picture is this many times as bad as covering something.
_OFF_PICTURE_PENALTY = 2


class Box(NamedTuple):
    """An upright rectangle, in inches."""

    left: float
    bottom: float
    right: float
    top: float


class Spot(NamedTuple):
    """A place for a label, by how far the label's middle is from a point.

    `across` is in half-widths of the label, to the right. `up` is in lines.
    """

    point: Point
    across: float = 0
    up: float = 0


@dataclass(frozen=True)
class Label:
    """The attributes of an SVG `<text>`.

    `dy` is in ems, so that the label keeps its distance when the picture is zoomed.
    """

    classes: str
    text: str
    x: str
    y: str
    dy: str
    anchor: str


def bounding_box(piece: Piece) -> Box:
    if isinstance(piece, Polygon):
        xs, ys = zip(*piece.corners, strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))
    radius = piece.radius
    return Box(piece.x - radius, piece.y - radius, piece.x + radius, piece.y + radius)


def spots_around(piece: Piece, *, above_first: bool) -> list[Spot]:
    """The places for a piece's label, best first."""
    left, bottom, right, top = bounding_box(piece)
    x = (left + right) / 2
    y = (bottom + top) / 2
    above = Spot((x, top), up=_JUST_CLEAR)
    below = Spot((x, bottom), up=-_JUST_CLEAR)
    fallbacks = [
        Spot((right, y), across=1),
        Spot((left, y), across=-1),
        Spot((x, top), across=1, up=_JUST_CLEAR),
        Spot((x, top), across=-1, up=_JUST_CLEAR),
        Spot((x, bottom), across=1, up=-_JUST_CLEAR),
        Spot((x, bottom), across=-1, up=-_JUST_CLEAR),
    ]
    well_clear = [Spot((x, top), up=_WELL_CLEAR), Spot((x, bottom), up=-_WELL_CLEAR)]
    if above_first:
        # A flag goes over its piece's name, sooner than beside some other piece.
        return [above, below, *well_clear, *fallbacks]
    return [below, above, *fallbacks, *well_clear]


def spots_beside(points: Iterable[Point]) -> list[Spot]:
    """The places just above and just below each point."""
    spots = []
    for point in points:
        spots.append(Spot(point, up=_JUST_CLEAR))
        spots.append(Spot(point, up=-_JUST_CLEAR))
    return spots


class LabelPlacer:
    """Places labels one at a time, each clear of the pieces and the labels before it."""

    def __init__(self, em: float, frame: Box, occupied: Iterable[Box]) -> None:
        self._em = em  # The font size, in inches.
        self._frame = frame
        self._occupied = list(occupied)

    def keep_clear(self, piece: Piece) -> None:
        self._occupied.append(bounding_box(piece))

    def place(self, classes: str, text: str, spots: list[Spot]) -> Label:
        """Puts a label at the spot where it covers least, or at the first of equally good spots."""
        text = text.removeprefix("about ")
        neighbours = self._occupied_near(spots[0].point)
        best = min(spots, key=lambda spot: self._cost(self._box_of(text, spot), neighbours))
        self._occupied.append(self._box_of(text, best))

        x, y = best.point
        padding = best.across * self._em / 4
        return Label(
            classes=classes,
            text=text,
            x=units(x + padding),
            y=units(-y),
            dy=f"{_MIDDLE_TO_BASELINE - best.up:g}em",
            anchor=_text_anchor(best),
        )

    def _occupied_near(self, point: Point) -> list[Box]:
        x, y = point
        nearest_first = sorted(
            self._occupied, key=lambda box: abs(box.left - x) + abs(box.bottom - y)
        )
        return nearest_first[:_NEIGHBOURS_CHECKED]

    def _box_of(self, text: str, spot: Spot) -> Box:
        half_width = len(text) * self._em * _LETTER_WIDTH / 2
        half_height = self._em * _LINE_HEIGHT / 2
        x, y = spot.point
        x += spot.across * half_width
        y += spot.up * self._em
        return Box(x - half_width, y - half_height, x + half_width, y + half_height)

    def _cost(self, box: Box, neighbours: list[Box]) -> float:
        area = (box.right - box.left) * (box.top - box.bottom)
        off_picture = area - _shared_area(box, self._frame)
        covered = sum(_shared_area(box, neighbour) for neighbour in neighbours)
        # Rounded, so that noise does not choose between equally good spots.
        return round(_OFF_PICTURE_PENALTY * off_picture + covered, 6)


def _text_anchor(spot: Spot) -> str:
    if spot.across > 0:
        return "start"
    if spot.across < 0:
        return "end"
    return "middle"


def _shared_area(first: Box, second: Box) -> float:
    width = min(first.right, second.right) - max(first.left, second.left)
    if width <= 0:
        return 0
    height = min(first.top, second.top) - max(first.bottom, second.bottom)
    return width * max(height, 0)
