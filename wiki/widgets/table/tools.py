"""What a table's buttons do to the typed entries: add, remove, put at a distance, and resize."""

import math
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from resolver.expressions.wording import decimal_text
from resolver.geometry import shapes
from resolver.geometry.placing import shift_to_gap
from resolver.geometry.shapes import Disc, Piece, Point, Polygon
from resolver.limits import Limits
from resolver.rulebook import Rulebook
from resolver.situations.facts import FactType
from resolver.typed_input import TypedInputError, parse_number
from wiki.widgets.form.entries import Entries, FactEntry, add_row, remove_rows
from wiki.widgets.form.state import WidgetState
from wiki.widgets.table.pieces import TypedPiece, TypedTable, find_table

# One more than measurements are rounded to, so that a typed 3″ measures as exactly 3″.
_DECIMAL_PLACES = 10

_MOST_ADDED_AT_ONCE = 20
_NEW_BASE_MM = 30
# New terrain is 3″ by 2″: its corners from its middle, and a radius that covers it.
_NEW_TERRAIN_CORNERS = ((-1.5, -1), (1.5, -1), (1.5, 1), (-1.5, 1))
_NEW_TERRAIN_RADIUS = 1.9
# On a wider table it is scaled up, so that a finger can take its middle and not a corner.
_WIDTH_FOR_PLAIN_SIZE = 16
_CLEARANCE_INCHES = 0.5

# Turning by the golden angle at each step spreads a spiral's spots evenly.
_GOLDEN_ANGLE = 137.5
_SPIRAL_FIRST_HEADING = 90
_SPIRAL_FIRST_INCHES = 2
_SPIRAL_STEPS = 600


class _ToolError(Exception):
    """A button could not do its work. The message is for the player."""


class ToolResult(NamedTuple):
    """The piece that is selected after a button was pressed, and why it failed if it did."""

    selected_path: str
    error: str = ""


def use_tools(entries: Entries, rulebook: Rulebook, state: WidgetState) -> ToolResult:
    """Changes the entries as the table's buttons ask.

    The paths are those of the table that the player saw, so pieces are added last.
    """
    selected_path = state.tool("selected")
    table_entry = find_table(entries, rulebook)
    if table_entry is None:
        return ToolResult(selected_path)

    error = ""
    if state.has_tool("place") or state.has_tool("resize"):
        try:
            _change_selected(TypedTable(table_entry, rulebook.limits), state)
        except _ToolError as tool_error:
            error = str(tool_error)

    if removed_paths := state.tool_values("remove"):
        table = TypedTable(table_entry, rulebook.limits)
        if _remove_pieces(entries, table, removed_paths):
            selected_path = ""

    for path in state.tool_values("add")[:_MOST_ADDED_AT_ONCE]:
        if path.startswith(f"{rulebook.table}."):
            selected_path = _add_piece(entries, TypedTable(table_entry, rulebook.limits), path)
    return ToolResult(selected_path, error)


def _change_selected(table: TypedTable, state: WidgetState) -> None:
    selected = table.pieces.get(state.tool("selected"))
    if selected is None:
        return
    if state.has_tool("resize"):
        length = _read_inches(state, "length", table.limits)
        breadth = _read_inches(state, "breadth", table.limits)
        _resize_piece(selected, length, breadth)
        selected = TypedTable(table.entry, table.limits).pieces[selected.path]
    if state.has_tool("place"):
        distance = _read_inches(state, "distance", table.limits)
        _place_piece(selected, table.pieces.get(state.tool("from")), distance)


def _read_inches(state: WidgetState, name: str, limits: Limits) -> float:
    text = state.tool(name)
    if not text.strip():
        raise _ToolError(f"Type the {name} first.")
    try:
        inches = parse_number(text, limits, distance=True)
    except TypedInputError as error:
        raise _ToolError(str(error)) from None
    if inches < 0:
        raise _ToolError(f"The {name} cannot be negative.")
    return float(inches)


def _as_text(number: float) -> str:
    return decimal_text(Fraction(number), _DECIMAL_PLACES)


def _write_corners(fields: Entries, corners: Iterable[Point]) -> None:
    texts = [f"{_as_text(x)},{_as_text(y)}" for x, y in corners]
    fields["polygon"].texts = [" ".join(texts)]


def _write_centre(fields: Entries, x: float, y: float) -> None:
    fields["x"].texts = [_as_text(x)]
    fields["y"].texts = [_as_text(y)]


def _add_piece(entries: Entries, table: TypedTable, path: str) -> str:
    """Puts a new piece on a free spot. Returns its path, or blank if none can be added there."""
    entry = table.fields.get(path.partition(".")[2])
    if entry is None or entry.fact.placing is None or path in table.pieces:
        return ""

    fields = entry.fields
    if entry.fact.type is FactType.LIST:
        add_row(entries, path)
        fields = entry.rows[-1]
        path = f"{path}.{len(entry.rows) - 1}"

    # A choice that assumes nothing starts at its first value, so that there is still a verdict.
    for field in fields.values():
        if field.fact.choices and field.fact.assume is None:
            field.texts = [next(iter(field.fact.choices))]

    scale = max(round(_width_in_view(table) / _WIDTH_FOR_PLAIN_SIZE), 1)
    radius = _NEW_TERRAIN_RADIUS * scale
    if "base_mm" in fields:
        base_mm = _likely_base_size(entry, table)
        fields["base_mm"].texts = [_as_text(base_mm)]
        radius = base_mm / shapes.MM_PER_INCH / 2

    x, y = _find_free_spot(table, radius)
    if "polygon" in fields:
        _write_corners(
            fields, [(x + dx * scale, y + dy * scale) for dx, dy in _NEW_TERRAIN_CORNERS]
        )
    else:
        _write_centre(fields, x, y)
    return path


def _width_in_view(table: TypedTable) -> float:
    """About how many inches the picture shows from side to side."""
    if table.edges:
        return max(table.edges)
    xs = [placed.piece.x for placed in table.pieces.values()] or [0]
    return max(xs) - min(xs)


def _likely_base_size(entry: FactEntry, table: TypedTable) -> float:
    """The size of the last base of the same kind, or else of the first base on the table."""
    bases = [placed for placed in table.pieces.values() if isinstance(placed.piece, Disc)]
    if not bases:
        return _NEW_BASE_MM
    same_kind = [base for base in bases if base.fact is entry.fact]
    example = same_kind[-1] if same_kind else bases[0]
    return float(example.value("base_mm") or _NEW_BASE_MM)


def _find_free_spot(table: TypedTable, radius: float) -> Point:
    """The first clear spot on a spiral from the middle of the pieces, or else its last spot."""
    obstacles = [placed.piece for placed in table.pieces.values()]
    count = max(len(obstacles), 1)
    x = sum(shape.x for shape in obstacles) / count
    y = sum(shape.y for shape in obstacles) / count
    middle = Disc(x, y, radius)

    for step in range(_SPIRAL_STEPS):
        heading = _SPIRAL_FIRST_HEADING + _GOLDEN_ANGLE * step
        spot = middle.moved(heading, _SPIRAL_FIRST_INCHES + math.sqrt(step))
        if not any(shapes.is_within(spot, shape, _CLEARANCE_INCHES) for shape in obstacles):
            break
    return round(spot.x, 1), round(spot.y, 1)


def _remove_pieces(entries: Entries, table: TypedTable, paths: list[str]) -> bool:
    """Removes those of the pieces that may be removed, and says whether there were any."""
    pieces = [piece for path, piece in table.pieces.items() if path in paths and piece.is_removable]
    remove_rows(entries, [piece.path for piece in pieces if piece.fact.type is FactType.LIST])
    for piece in pieces:
        if piece.fact.type is not FactType.LIST:
            for field in piece.fields.values():
                field.texts = []
    return bool(pieces)


def _place_piece(moved: TypedPiece, fixed: TypedPiece | None, distance: float) -> None:
    """Moves one piece until it is the distance from another."""
    if fixed is None or fixed is moved:
        raise _ToolError("Choose another piece to measure from.")
    shape, fixed_shape = moved.tape_ends(fixed)
    shift = _shift_to_distance(shape, fixed_shape, distance)
    if shift is None:
        raise _ToolError(f"There is no room for {moved.name} at that distance from {fixed.name}.")

    dx, dy = shift
    if isinstance(shape, Polygon):
        _write_corners(moved.fields, [(x + dx, y + dy) for x, y in shape.corners])
    else:
        _write_centre(moved.fields, shape.x + dx, shape.y + dy)


def _shift_to_distance(moved: Piece, fixed: Piece, distance: float) -> Point | None:
    if isinstance(moved, Disc):
        return shift_to_gap(moved, fixed, distance)
    if not isinstance(fixed, Disc):
        raise _ToolError("Terrain is measured from a base, not from other terrain.")
    # Only a base's shift can be worked out, so the terrain goes as far the opposite way.
    base_shift = shift_to_gap(fixed, moved, distance)
    if base_shift is None:
        return None
    dx, dy = base_shift
    return -dx, -dy


def _resize_piece(placed: TypedPiece, length: float, breadth: float) -> None:
    """Stretches terrain along and across its longest edge, about its middle."""
    shape = placed.piece
    has_area = length * breadth > 0
    if not isinstance(shape, Polygon) or not shapes.is_simple(shape) or not has_area:
        raise _ToolError("Only a sound outline can be resized, and to more than 0″.")

    longest_edge = max(shape.edges, key=lambda edge: math.dist(*edge))
    cos, sin = shapes.unit_vector(shapes.bearing(*longest_edge))
    # Turn the corners so that the edge lies along an axis, stretch them, and turn them back.
    alongs = _stretch([x * cos + y * sin for x, y in shape.corners], length)
    acrosses = _stretch([y * cos - x * sin for x, y in shape.corners], breadth)
    corners = []
    for along, across in zip(alongs, acrosses, strict=True):
        corners.append((along * cos - across * sin, along * sin + across * cos))
    _write_corners(placed.fields, corners)


def _stretch(positions: list[float], span: float) -> list[float]:
    """Scales positions on a line about their middle, until they cover the span."""
    lowest = min(positions)
    highest = max(positions)
    middle = (lowest + highest) / 2
    scale = span / (highest - lowest)
    return [middle + (position - middle) * scale for position in positions]
