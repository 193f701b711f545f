"""What a table's buttons do to the typed layout: add, remove, put at a distance, resize."""

import math
from collections.abc import Iterable
from fractions import Fraction

from resolver.expressions.wording import decimal_text
from resolver.geometry import shapes
from resolver.geometry.placing import shift_to_gap
from resolver.geometry.shapes import Disc, Point, Polygon
from resolver.limits import Limits
from resolver.situations.facts import FactType
from resolver.typed_input import SpellingError, read_number
from wiki.widgets.form.entries import Entries, Entry, add_row, remove_row
from wiki.widgets.form.state import State
from wiki.widgets.table.pieces import Layout, Placed

# One more than measurements are rounded to, so that a typed 3″ measures as exactly 3″.
_PLACES = 10
_NEW_BASE_MM = 30
_SPIRAL_STEPS = 600


class ToolError(Exception):
    pass


def use_tools(entries: Entries, table: str, state: State, limits: Limits) -> str:
    """Changes the entries, and returns the path of the piece that is in hand afterwards."""
    if not any(name in state.tools for name in ("add", "remove", "place", "resize")):
        return state.tool("selected")
    layout = Layout(entries[table], limits)
    if state.tool("add").startswith(f"{table}."):
        return _add(entries, layout, state.tool("add"))
    if (removed := layout.pieces.get(state.tool("remove"))) and removed.is_removable:
        _remove(entries, removed)
        return ""
    selected = layout.pieces.get(state.tool("selected"))
    if selected and "place" in state.tools:
        _place(selected, layout.pieces.get(state.tool("from")), _inches(state, "distance", limits))
    elif selected and "resize" in state.tools:
        _resize(selected, _inches(state, "length", limits), _inches(state, "breadth", limits))
    return state.tool("selected")


def _inches(state: State, name: str, limits: Limits) -> float:
    if not state.tool(name).strip():
        raise ToolError(f"Type the {name} first.")
    try:
        inches = read_number(state.tool(name), limits, distance=True)
    except SpellingError as error:
        raise ToolError(str(error)) from None
    if inches < 0:
        raise ToolError(f"The {name} cannot be negative.")
    return float(inches)


def _text(number: float) -> str:
    return decimal_text(Fraction(number), _PLACES)


def _put(fields: Entries, centre: Point, corners: Iterable[Point]) -> None:
    if "polygon" in fields:
        fields["polygon"].texts = [" ".join(f"{_text(x)},{_text(y)}" for x, y in corners)]
    else:
        fields["x"].texts, fields["y"].texts = ([_text(each)] for each in centre)


def _add(entries: Entries, layout: Layout, path: str) -> str:
    entry = layout.table.fields.get(path.partition(".")[2])
    if entry is None or entry.fact.placing is None or path in layout.pieces:
        return ""
    fields, rows = entry.fields, entry.rows
    if entry.fact.type is FactType.LIST:
        add_row(entries, path)
        fields, path = rows[-1], f"{path}.{len(rows) - 1}"
    for field in fields.values():
        if field.fact.choices and field.fact.assume is None:
            field.texts = [next(iter(field.fact.choices))]
    radius = 1.6
    if "base_mm" in fields:
        fields["base_mm"].texts = [_text(size := _likely_size(entry, layout))]
        radius = size / shapes.MM_PER_INCH / 2
    x, y = _free_spot(layout, radius)
    _put(
        fields,
        (x, y),
        [(x - 1.5, y - 0.5), (x + 1.5, y - 0.5), (x + 1.5, y + 0.5), (x - 1.5, y + 0.5)],
    )
    return path


def _likely_size(entry: Entry, layout: Layout) -> float:
    """That of the last piece of its kind, or else of the first base on the table."""
    bases = [each for each in layout.pieces.values() if isinstance(each.piece, Disc)]
    alike = [each for each in bases if each.fact is entry.fact][-1:] or bases[:1]
    return float(alike[0].value("base_mm") or _NEW_BASE_MM) if alike else _NEW_BASE_MM


def _free_spot(layout: Layout, radius: float) -> Point:
    pieces = [each.piece for each in layout.pieces.values()]
    centre = [sum(getattr(p, axis) for p in pieces) / (len(pieces) or 1) for axis in "xy"]
    for step in range(_SPIRAL_STEPS):
        spot = Disc(centre[0], centre[1], radius).moved(90 + 137.5 * step, 2 + math.sqrt(step))
        if not any(shapes.is_within(spot, piece, 0.5) for piece in pieces):
            break
    return round(spot.x, 1), round(spot.y, 1)


def _remove(entries: Entries, removed: Placed) -> None:
    if removed.fact.type is FactType.LIST:
        remove_row(entries, removed.path)
    else:
        for field in removed.fields.values():
            field.texts = []


def _place(moved: Placed, fixed: Placed | None, distance: float) -> None:
    if fixed is None or fixed is moved:
        raise ToolError("Choose another piece to measure from.")
    piece, other = moved.taped_to(fixed)
    if isinstance(piece, Disc):
        shift = shift_to_gap(piece, other, distance)
    elif isinstance(other, Disc):
        back = shift_to_gap(other, piece, distance)
        shift = back and (-back[0], -back[1])
    else:
        raise ToolError("Terrain is measured from a base, not from other terrain.")
    if shift is None:
        raise ToolError(f"There is no room for {moved.name} at that distance from {fixed.name}.")
    corners = piece.corners if isinstance(piece, Polygon) else ()
    dx, dy = shift
    _put(moved.fields, (piece.x + dx, piece.y + dy), [(x + dx, y + dy) for x, y in corners])


def _resize(placed: Placed, length: float, breadth: float) -> None:
    """Stretches it along and across its longest edge, about its middle."""
    piece = placed.piece
    if not isinstance(piece, Polygon) or not shapes.is_simple(piece) or not length * breadth:
        raise ToolError("Only a sound outline can be resized, and to more than 0″.")
    ux, uy = shapes.unit(shapes.bearing(*max(piece.edges, key=lambda edge: math.dist(*edge))))
    along = _stretched([x * ux + y * uy for x, y in piece.corners], length)
    across = _stretched([y * ux - x * uy for x, y in piece.corners], breadth)
    corners = [(u * ux - v * uy, u * uy + v * ux) for u, v in zip(along, across, strict=True)]
    _put(placed.fields, (0, 0), corners)


def _stretched(places: list[float], span: float) -> list[float]:
    middle, scale = (min(places) + max(places)) / 2, span / (max(places) - min(places))
    return [middle + (place - middle) * scale for place in places]
