"""Draws what the rules worked out onto a table's picture: the fan, rings, paths, tapes, flags."""

from collections.abc import Sequence
from dataclasses import dataclass

from resolver.expressions.types import DISTANCE
from resolver.expressions.wording import value_text
from resolver.figures.declarations import OverlayKind
from resolver.figures.table import DrawnFan, DrawnOverlay
from resolver.geometry import shapes
from resolver.geometry.arcs import ALL_ROUND
from resolver.geometry.shapes import Disc, Piece, Point
from resolver.values import Tone
from wiki.widgets.table.labels import Label, LabelPlacer, Spot, spots_around, spots_beside
from wiki.widgets.table.paths import line, outline, sector

_THINNEST_BAND_DEGREES = 0.3
# How far along a line its label may go, best first.
_LABEL_SHARES = (0.5, 0.7, 0.3)
_RING_LABEL_HEADINGS = range(30, 390, 30)
# The earlier a kind is drawn, the better the choice of places for its labels.
_DRAWING_ORDER = [OverlayKind.PATH, OverlayKind.FLAG, OverlayKind.TAPE, OverlayKind.RING]


@dataclass(frozen=True)
class Figure:
    """The attributes of an SVG `<path>`."""

    classes: str
    d: str


class OverlayPainter:
    """Collects the figures that go `under` and `over` the bases, and their labels."""

    def __init__(self, placer: LabelPlacer) -> None:
        self._placer = placer
        self.under: list[Figure] = []
        self.over: list[Figure] = []
        self.labels: list[Label] = []

    def draw_fan(self, fan: DrawnFan) -> None:
        radius = fan.length + fan.base.radius
        for band in fan.bands:
            # A band that is too thin to see is widened: it may be the only lane that works.
            widening = max(_THINNEST_BAND_DEGREES - (band.end - band.start), 0) / 2
            wedge = sector(fan.base, radius, band.start - widening, band.end + widening)
            self.under.append(Figure(f"band {band.shade.tone}", wedge))

    def draw_overlays(self, overlays: Sequence[DrawnOverlay]) -> None:
        for overlay in sorted(overlays, key=lambda overlay: _DRAWING_ORDER.index(overlay.kind)):
            match overlay.kind:
                case OverlayKind.PATH:
                    self._draw_path(overlay)
                case OverlayKind.FLAG:
                    self._label(overlay, spots_around(overlay.piece, above_first=True))
                case OverlayKind.TAPE if overlay.to:
                    self.draw_tape(overlay.tone, overlay.piece, overlay.to, overlay.label)
                case OverlayKind.RING:
                    self._draw_ring(overlay)

    def draw_tape(self, classes: str, first: Piece, second: Piece, label: str = "") -> None:
        """Draws the gap between two pieces, one of which is a base. The label defaults to it."""
        if not isinstance(first, Disc):
            first, second = second, first
        base = as_base(first)
        end = shapes.nearest_point(second, base.centre)
        start = shapes.nearest_point(base, end)
        self.over.append(Figure(f"measure {classes}", line(start, end)))

        if not label:
            gap = max(shapes.round_to_tolerance(shapes.gap(base, second)), 0)
            label = value_text(gap, DISTANCE)
        points = [_point_between(start, end, share) for share in _LABEL_SHARES]
        spots = [*spots_beside(points), Spot(points[0], up=2), Spot(points[0], up=-2)]
        self.labels.append(self._placer.place(classes, label, spots))

    def _draw_ring(self, overlay: DrawnOverlay) -> None:
        base = as_base(overlay.piece)
        radius = base.radius + overlay.length
        if overlay.heading is None or overlay.arc == ALL_ROUND:
            self.under.append(Figure(f"ring whole {overlay.tone}", outline(base, overlay.length)))
        else:
            half_arc = overlay.arc / 2
            wedge = sector(base, radius, overlay.heading - half_arc, overlay.heading + half_arc)
            self.under.append(Figure(f"ring {overlay.tone}", wedge))
        if overlay.label:
            spots = [Spot(base.moved(heading, radius).centre) for heading in _RING_LABEL_HEADINGS]
            self._label(overlay, spots)

    def _draw_path(self, overlay: DrawnOverlay) -> None:
        start = as_base(overlay.piece)
        heading = overlay.heading or 0
        end = end_of_path(overlay)
        swept = line(
            start.moved(heading - 90, start.radius).centre,
            end.moved(heading - 90, start.radius).centre,
            end.moved(heading + 90, start.radius).centre,
            start.moved(heading + 90, start.radius).centre,
        )
        self.under.append(Figure(f"swept {overlay.tone}", f"{swept}Z"))
        self.over.append(Figure(f"track {overlay.tone}", line(start.centre, end.centre)))
        self.over.append(Figure(f"ghost {overlay.tone}", outline(end)))
        self._placer.keep_clear(end)
        if not overlay.label:
            return

        spots = spots_around(end, above_first=True)
        # A neutral label describes the move, so it goes along the way. Others judge where it ends.
        if overlay.tone is Tone.OPEN:
            on_the_way = [start.moved(heading, overlay.length * share) for share in _LABEL_SHARES]
            spots = spots_beside(base.centre for base in on_the_way) + spots
        self._label(overlay, spots)

    def _label(self, overlay: DrawnOverlay, spots: list[Spot]) -> None:
        self.labels.append(self._placer.place(overlay.tone, overlay.label, spots))


def as_base(piece: Piece) -> Disc:
    """Narrows the type of a piece that the rulebook's checks have shown to be a base."""
    assert isinstance(piece, Disc)
    return piece


def end_of_path(path: DrawnOverlay) -> Disc:
    return as_base(path.piece).moved(path.heading or 0, path.length)


def _point_between(start: Point, end: Point, share: float) -> Point:
    x1, y1 = start
    x2, y2 = end
    return x1 + (x2 - x1) * share, y1 + (y2 - y1) * share
