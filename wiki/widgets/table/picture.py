"""Lays a table out for its template. Numbers become text here, which is quicker than there."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from resolver.expressions.types import DISTANCE
from resolver.expressions.wording import value_text
from resolver.figures.declarations import OverlayKind
from resolver.figures.table import Band, Drawn, DrawnFan
from resolver.geometry import shapes
from resolver.geometry.shapes import Disc, Piece, Polygon
from resolver.values import Tone
from wiki.widgets.table.labels import Box, Label, Labels, around, beside, bounds
from wiki.widgets.table.paths import UNITS_PER_INCH, at, line, outline, sector, units
from wiki.widgets.table.pieces import Layout, Placed, Pointer

_ASPECT = 4 / 3
_LETTERS_ACROSS = 28
_MOST_NAMED = 12
_THINNEST_BAND = 0.3


@dataclass(frozen=True)
class Figure:
    classes: str
    d: str


@dataclass(frozen=True)
class DrawnPiece:
    """`geometry` is what the page's script needs to move it, in inches."""

    path: str
    classes: str
    geometry: str
    d: str
    facing: str
    label: Label | None


@dataclass(frozen=True)
class Handle:
    path: str
    owner: str
    angle: str
    aims: bool
    d: str
    x: str
    y: str


class Picture:
    """`in_hand` is the selected piece, and the one that the tape measure is held against."""

    def __init__(
        self,
        layout: Layout,
        overlays: Sequence[Drawn],
        fan: DrawnFan | None,
        in_hand: tuple[Placed | None, Placed | None],
        flawed: set[str],
    ) -> None:
        selected, other = in_hand
        left, bottom, right, top = frame = _frame(layout, overlays)
        self._letter = (right - left) / _LETTERS_ACROSS
        self._labels = Labels(
            self._letter, frame, (bounds(p.piece) for p in layout.pieces.values())
        )
        self.view = f"{at((left, top))} {units(right - left)} {units(top - bottom)}"
        self.font_size = units(self._letter)
        self.grid = 6 if right - left > 40 else 1
        self.grid_units = self.grid * UNITS_PER_INCH
        self.edges = (
            f"M0 0H{units(layout.edges[0])}V{units(-layout.edges[1])}H0Z" if layout.edges else ""
        )
        self.description = " ".join(_described(layout, overlays))
        self.under = [_band(fan, band) for band in fan.bands] if fan else []
        self.over: list[Figure] = []
        self.labels: list[Label] = []
        pointers = list(layout.pointers())
        self.handles = [
            self._handle(each) for each in pointers if each.aims or each.owner is selected
        ]
        facings = {each.owner: each.angle for each in pointers if not each.aims}
        few = len(layout.pieces) <= _MOST_NAMED
        self.pieces = []
        for placed in layout.pieces.values():
            marks = " selected" * (placed is selected) + " flawed" * (placed.path in flawed)
            self.pieces.append(
                self._piece(placed, marks, facings.get(placed), named=few or bool(marks))
            )
        for overlay in sorted(overlays, key=lambda each: list(_DRAWERS).index(each.kind)):
            _DRAWERS[overlay.kind](self, overlay)
        if selected and other:
            self._measure("held", *selected.taped_to(other), "")

    @property
    def layers(self) -> list[list[DrawnPiece]]:
        """Terrain, then bases. The fan and the rings go between them."""
        return [
            [p for p in self.pieces if (" " in p.geometry) is wanted] for wanted in (True, False)
        ]

    def _handle(self, pointer: Pointer) -> Handle:
        piece = pointer.owner.piece
        base = Disc(piece.x, piece.y, piece.radius)
        tip = base.moved(pointer.angle, base.radius + self._letter * (3 if pointer.aims else 2.2))
        self._labels.taken.append(bounds(Disc(tip.x, tip.y, self._letter * 0.6)))
        d = line(base.moved(pointer.angle, base.radius).centre, tip.centre)
        angle = f"{math.remainder(pointer.angle, 360):.4f}"
        return Handle(
            pointer.path, pointer.owner.path, angle, pointer.aims, d, units(tip.x), units(-tip.y)
        )

    def _piece(
        self, placed: Placed, marks: str, facing: float | None, *, named: bool
    ) -> DrawnPiece:
        piece, tick = placed.piece, ""
        if isinstance(piece, Polygon):
            geometry = " ".join(f"{x!r},{y!r}" for x, y in piece.corners)
        else:
            geometry = f"{piece.x!r},{piece.y!r},{piece.radius!r}"
            if facing is not None:
                (dx, dy), size = shapes.unit(facing), piece.radius
                corners = [(dy * 0.3, -dx * 0.3), (dx * 0.85, dy * 0.85), (-dy * 0.3, dx * 0.3)]
                tick = line(*((piece.x + x * size, piece.y + y * size) for x, y in corners))
        label = (
            self._labels.place("", placed.name, around(piece, above_first=False)) if named else None
        )
        return DrawnPiece(placed.path, placed.look + marks, geometry, outline(piece), tick, label)

    def _flag(self, overlay: Drawn) -> None:
        spots = around(overlay.piece, above_first=True)
        self.labels.append(self._labels.place(overlay.tone, overlay.label, spots))

    def _ring(self, overlay: Drawn) -> None:
        base, heading = _disc(overlay.piece), overlay.heading
        radius = base.radius + overlay.length
        if heading is None:
            self.under.append(Figure(f"ring whole {overlay.tone}", outline(base, overlay.length)))
        else:
            self.under.append(
                Figure(f"ring {overlay.tone}", sector(base, radius, heading - 90, heading + 90))
            )
        if overlay.label:
            spots = [(base.moved(turn, radius).centre, 0.0, 0.0) for turn in range(30, 390, 30)]
            self.labels.append(self._labels.place(overlay.tone, overlay.label, spots))

    def _path(self, overlay: Drawn) -> None:
        base, heading, tone = _disc(overlay.piece), overlay.heading or 0, overlay.tone
        end = base.moved(heading, overlay.length)
        sides = [(base, -90), (end, -90), (end, 90), (base, 90)]
        lane = line(*(each.moved(heading + turn, base.radius).centre for each, turn in sides))
        self.under.append(Figure(f"swept {tone}", f"{lane}Z"))
        self.over += [
            Figure(f"track {tone}", line(base.centre, end.centre)),
            Figure(f"ghost {tone}", outline(end)),
        ]
        self._labels.taken.append(bounds(end))
        if overlay.label:
            along = beside(base.moved(heading, overlay.length * s).centre for s in (0.5, 0.7, 0.3))
            spots = [*along * (tone is Tone.OPEN), *around(end, above_first=True)]
            self.labels.append(self._labels.place(tone, overlay.label, spots))

    def _tape(self, overlay: Drawn) -> None:
        if overlay.to:
            self._measure(overlay.tone, overlay.piece, overlay.to, overlay.label)

    def _measure(self, classes: str, one: Piece, other: Piece, label: str) -> None:
        base, piece = (one, other) if isinstance(one, Disc) else (_disc(other), one)
        far = shapes.nearest(piece, base.centre)
        near = shapes.nearest(base, far)
        text = label or value_text(max(shapes.rounded(shapes.gap(base, piece)), 0), DISTANCE)
        along = [
            (near[0] + (far[0] - near[0]) * s, near[1] + (far[1] - near[1]) * s)
            for s in (0.5, 0.7, 0.3)
        ]
        spots = [*beside(along), (along[0], 0, 2), (along[0], 0, -2)]
        self.over.append(Figure(f"measure {classes}", line(near, far)))
        self.labels.append(self._labels.place(classes, text, spots))


# In the order in which their labels choose a place.
_DRAWERS = {
    OverlayKind.PATH: Picture._path,
    OverlayKind.FLAG: Picture._flag,
    OverlayKind.TAPE: Picture._tape,
    OverlayKind.RING: Picture._ring,
}


def _disc(piece: Piece) -> Disc:
    assert isinstance(piece, Disc)
    return piece


def _band(fan: DrawnFan, band: Band) -> Figure:
    """One that is too thin to see is widened: it may be the only lane that works."""
    spare = max(_THINNEST_BAND - (band.end - band.start), 0) / 2
    d = sector(fan.base, fan.length + fan.base.radius, band.start - spare, band.end + spare)
    return Figure(f"band {band.shade.tone}", d)


def _frame(layout: Layout, overlays: Sequence[Drawn]) -> Box:
    boxes = [bounds(each.piece) for each in layout.pieces.values()] or [(0, 0, 1, 1)]
    if layout.edges:
        boxes.append((0, 0, *layout.edges))
    for each in overlays:
        if each.kind is OverlayKind.PATH:
            boxes.append(bounds(_disc(each.piece).moved(each.heading or 0, each.length)))
        elif each.kind is OverlayKind.RING and each.label and not layout.edges:
            boxes.append(bounds(Disc(each.piece.x, each.piece.y, each.piece.radius + each.length)))
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    x, y = (min(lefts) + max(rights)) / 2, (min(bottoms) + max(tops)) / 2
    wide = max(max(rights) - min(lefts), (max(tops) - min(bottoms)) * _ASPECT, 5)
    half = wide * (1.04 if layout.edges else 1.24) / 2
    return x - half, y - half / _ASPECT, x + half, y + half / _ASPECT


def _described(layout: Layout, overlays: Sequence[Drawn]) -> Iterator[str]:
    names = [each.name for each in layout.pieces.values()]
    more = f", and {len(names) - _MOST_NAMED} more" * (len(names) > _MOST_NAMED)
    yield f"A table, seen from above, with {', '.join(names[:_MOST_NAMED])}{more}."
    yield from (f"{o.piece.name}: {o.label}." for o in overlays if o.kind is OverlayKind.FLAG)
