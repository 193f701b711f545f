"""Lays a table out as an SVG for its template.

Numbers become text here, because that is quicker in Python than in the template.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from resolver.figures.declarations import OverlayKind
from resolver.figures.table import DrawnFan, DrawnOverlay
from resolver.geometry import shapes
from resolver.geometry.shapes import Disc, Piece, Polygon
from wiki.widgets.table.labels import Box, Label, LabelPlacer, bounding_box, spots_around
from wiki.widgets.table.overlays import OverlayPainter, end_of_path
from wiki.widgets.table.paths import UNITS_PER_INCH, coordinates, line, outline, units
from wiki.widgets.table.pieces import Pointer, TypedPiece, TypedTable

_ASPECT_RATIO = 4 / 3
_EMS_ACROSS = 28
_MAX_NAMED_PIECES = 12

# The frame's width, as a multiple of what it must hold.
_ZOOM_OUT_WITH_EDGES = 1.04
_ZOOM_OUT_WITHOUT_EDGES = 1.24
# The same for its height alone, where a name and a flag stand one above the other.
_ROOM_FOR_LABELS = 1.12

# These are in inches.
_NARROWEST_VIEW = 5
_WIDEST_FINE_GRID = 40
_FINE_GRID = 1
_COARSE_GRID = 6

# These are in ems.
_AIMING_HANDLE_LENGTH = 3
_FACING_HANDLE_LENGTH = 2.2
_HANDLE_RADIUS = 0.6

# The chevron that shows a base's facing, as shares of its radius.
_CHEVRON_LENGTH = 0.85
_CHEVRON_HALF_WIDTH = 0.3


@dataclass(frozen=True)
class DrawnPiece:
    """A piece as the template draws it.

    `geometry` is what the page's script needs to move the piece, in inches. `d` and `facing` are
    the path data of its outline and of its chevron.
    """

    path: str
    classes: str
    geometry: str
    d: str
    facing: str
    label: Label | None
    is_terrain: bool


@dataclass(frozen=True)
class Handle:
    """A knob at `x`, `y` that is dragged to set the angle at `path`, around the piece `owner`."""

    path: str
    owner: str
    angle: str
    aims: bool
    d: str
    x: str
    y: str


class Picture:
    """Everything that the template needs to draw a table.

    `taped` is the selected piece, and the piece that the tape measure is held against.
    `flawed` holds the paths of the pieces that have an error.
    """

    def __init__(
        self,
        table: TypedTable,
        overlays: Sequence[DrawnOverlay],
        fan: DrawnFan | None,
        taped: tuple[TypedPiece | None, TypedPiece | None],
        flawed: set[str],
    ) -> None:
        selected, measured_from = taped
        frame = _choose_frame(table, overlays)
        width = frame.right - frame.left
        height = frame.top - frame.bottom
        self._em = width / _EMS_ACROSS
        self.view = f"{coordinates((frame.left, frame.top))} {units(width)} {units(height)}"
        self.font_size = units(self._em)
        self.grid = _COARSE_GRID if width > _WIDEST_FINE_GRID else _FINE_GRID
        self.grid_units = self.grid * UNITS_PER_INCH
        self.edges = _table_edges(table)
        self.description = _describe(table, overlays)

        # The order matters from here on: each label keeps clear of what was drawn before it.
        occupied = [bounding_box(typed.piece) for typed in table.pieces.values()]
        self._placer = LabelPlacer(self._em, frame, occupied)
        pointers = list(table.pointers())
        self.handles = []
        for pointer in pointers:
            if pointer.aims or pointer.owner is selected:
                self.handles.append(self._draw_handle(pointer))
        self.pieces = self._draw_pieces(table, pointers, selected, flawed)

        painter = OverlayPainter(self._placer)
        if fan:
            painter.draw_fan(fan)
        painter.draw_overlays(overlays)
        if selected and measured_from:
            painter.draw_tape("of-selected", *selected.tape_ends(measured_from))
        self.under = painter.under
        self.over = painter.over
        self.labels = painter.labels

    @property
    def layers(self) -> list[list[DrawnPiece]]:
        """The terrain, and then the bases. The fan and the rings are drawn between the two."""
        terrain = [piece for piece in self.pieces if piece.is_terrain]
        bases = [piece for piece in self.pieces if not piece.is_terrain]
        return [terrain, bases]

    def _draw_handle(self, pointer: Pointer) -> Handle:
        piece = pointer.owner.piece
        circle = Disc(piece.x, piece.y, piece.radius)
        length = _AIMING_HANDLE_LENGTH if pointer.aims else _FACING_HANDLE_LENGTH
        root = circle.moved(pointer.angle, circle.radius)
        tip = circle.moved(pointer.angle, circle.radius + self._em * length)
        self._placer.keep_clear(Disc(tip.x, tip.y, self._em * _HANDLE_RADIUS))
        return Handle(
            path=pointer.path,
            owner=pointer.owner.path,
            angle=f"{math.remainder(pointer.angle, 360):.4f}",
            aims=pointer.aims,
            d=line(root.centre, tip.centre),
            x=units(tip.x),
            y=units(-tip.y),
        )

    def _draw_pieces(
        self,
        table: TypedTable,
        pointers: list[Pointer],
        selected: TypedPiece | None,
        flawed: set[str],
    ) -> list[DrawnPiece]:
        facings = {pointer.owner: pointer.angle for pointer in pointers if not pointer.aims}
        has_room_for_names = len(table.pieces) <= _MAX_NAMED_PIECES
        drawn_pieces = []
        for typed in table.pieces.values():
            piece = typed.piece
            highlights = []
            if typed is selected:
                highlights.append("selected")
            if typed.path in flawed:
                highlights.append("flawed")
            label = None
            if has_room_for_names or highlights:
                label = self._placer.place("", typed.name, spots_around(piece, above_first=False))
            drawn_piece = DrawnPiece(
                path=typed.path,
                classes=" ".join([typed.look, *highlights]),
                geometry=_geometry_for_script(piece),
                d=outline(piece),
                facing=_chevron(piece, facings.get(typed)),
                label=label,
                is_terrain=isinstance(piece, Polygon),
            )
            drawn_pieces.append(drawn_piece)
        return drawn_pieces


def _geometry_for_script(piece: Piece) -> str:
    if isinstance(piece, Polygon):
        return " ".join(f"{x!r},{y!r}" for x, y in piece.corners)
    return f"{piece.x!r},{piece.y!r},{piece.radius!r}"


def _chevron(piece: Piece, facing: float | None) -> str:
    """The path that shows which way a base faces, or nothing for a piece with no facing."""
    if facing is None or isinstance(piece, Polygon):
        return ""
    dx, dy = shapes.unit_vector(facing)
    right = (dy * _CHEVRON_HALF_WIDTH, -dx * _CHEVRON_HALF_WIDTH)
    tip = (dx * _CHEVRON_LENGTH, dy * _CHEVRON_LENGTH)
    left = (-dy * _CHEVRON_HALF_WIDTH, dx * _CHEVRON_HALF_WIDTH)
    radius = piece.radius
    corners = [(piece.x + x * radius, piece.y + y * radius) for x, y in (right, tip, left)]
    return line(*corners)


def _table_edges(table: TypedTable) -> str:
    """The path around the table, or nothing for a table with no edges."""
    if not table.edges:
        return ""
    width, depth = table.edges
    return f"M0 0H{units(width)}V{units(-depth)}H0Z"


def _choose_frame(table: TypedTable, overlays: Sequence[DrawnOverlay]) -> Box:
    """The part of the table to show: all that must be seen, with a margin."""
    boxes = _boxes_to_show(table, overlays)
    left = min(box.left for box in boxes)
    bottom = min(box.bottom for box in boxes)
    right = max(box.right for box in boxes)
    top = max(box.top for box in boxes)

    height = top - bottom
    if not table.edges:
        height *= _ROOM_FOR_LABELS
    width = max(right - left, height * _ASPECT_RATIO, _NARROWEST_VIEW)
    zoom_out = _ZOOM_OUT_WITH_EDGES if table.edges else _ZOOM_OUT_WITHOUT_EDGES
    half_width = width * zoom_out / 2
    half_height = half_width / _ASPECT_RATIO
    x = (left + right) / 2
    y = (bottom + top) / 2
    return Box(x - half_width, y - half_height, x + half_width, y + half_height)


def _boxes_to_show(table: TypedTable, overlays: Sequence[DrawnOverlay]) -> list[Box]:
    boxes = [bounding_box(typed.piece) for typed in table.pieces.values()]
    if not boxes:
        boxes.append(Box(0, 0, 1, 1))
    if table.edges:
        boxes.append(Box(0, 0, *table.edges))
    for overlay in overlays:
        if overlay.kind is OverlayKind.PATH:
            boxes.append(bounding_box(end_of_path(overlay)))
        elif overlay.kind is OverlayKind.RING and overlay.label and not table.edges:
            base = overlay.piece
            boxes.append(bounding_box(Disc(base.x, base.y, base.radius + overlay.length)))
    return boxes


def _describe(table: TypedTable, overlays: Sequence[DrawnOverlay]) -> str:
    """The picture in words, for a screen reader."""
    names = [typed.name for typed in table.pieces.values()]
    contents = ", ".join(names[:_MAX_NAMED_PIECES])
    if len(names) > _MAX_NAMED_PIECES:
        contents += f", and {len(names) - _MAX_NAMED_PIECES} more"
    sentences = [f"A table, seen from above, with {contents}."]
    for overlay in overlays:
        if overlay.kind is OverlayKind.FLAG:
            sentences.append(f"{overlay.piece.name}: {overlay.label}.")
    return " ".join(sentences)
