"""A table and its pieces as they were typed. A table that is refused must still be drawn."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

from resolver.errors import SituationError
from resolver.expressions.types import PieceShape
from resolver.geometry.shapes import Disc, Piece, bearing
from resolver.limits import Limits
from resolver.loading.schema import Look
from resolver.rulebook import Rulebook
from resolver.situations.facts import Fact, FactType
from resolver.situations.read import parse_value
from resolver.situations.table import REQUIRED_FIELDS, build_piece
from resolver.values import Value
from wiki.widgets.form.entries import Entries, FactEntry

_LOOKS = get_args(Look)
# Drawn in place of a value that is missing or cannot be read.
_STAND_INS: dict[str, Value] = {"x": 0, "y": 0, "base_mm": 30, "polygon": [(0, 0), (1, 0), (0, 1)]}


def find_table(entries: Entries, rulebook: Rulebook) -> FactEntry | None:
    """The table's entry, if the rulebook has a table and anything has been put on it."""
    table = entries.get(rulebook.table)
    if table is None:
        return None
    if all(entry.is_blank for entry in table.fields.values()):
        return None
    return table


def _read_or_assume(entry: FactEntry, limits: Limits) -> Value:
    """The entry's value if it can be read, and otherwise the value that is assumed."""
    if not entry.texts:
        return entry.fact.assume
    try:
        value = parse_value(entry.texts[0], entry.fact, limits)
    except SituationError:
        return entry.fact.assume
    if value is None:
        return entry.fact.assume
    return value


@dataclass(frozen=True, eq=False)
class TypedPiece:
    """One piece on the table, as it was typed: a base, or a piece of terrain."""

    path: str
    fact: Fact
    fields: Entries
    limits: Limits
    # The piece's record in the parsed table, or None if the table was refused.
    parsed: Value

    @cached_property
    def name(self) -> str:
        return self.fields["name"].first_text or self.fact.label

    @cached_property
    def piece(self) -> Piece:
        """The piece's disc or polygon."""
        assert self.fact.placing is not None
        shape = self.fact.placing.shape
        values = {}
        for name in REQUIRED_FIELDS[shape]:
            value = self.value(name)
            values[name] = _STAND_INS[name] if value is None else value
        return build_piece(shape, values, self.name)

    @cached_property
    def look(self) -> str:
        """The CSS class that the piece is drawn with."""
        placing = self.fact.placing
        assert placing is not None
        # The rulebook gives either a look, or the name of the field that holds one.
        look = self.value(placing.look) if placing.look in self.fields else placing.look
        if look in _LOOKS:
            return str(look)
        if placing.shape is PieceShape.BASE:
            return "target"
        return "obstacle"

    @property
    def is_removable(self) -> bool:
        if self.fact.type is FactType.LIST:
            return True
        return self.fact.placing is not None and self.fact.placing.optional

    @property
    def is_marker(self) -> bool:
        """Whether the piece only marks a spot that a model moves to."""
        return self.fact.placing is not None and bool(self.fact.placing.marker)

    @property
    def can_turn(self) -> bool:
        turnable_types = (FactType.ANGLE, FactType.POINTS)
        return any(entry.fact.type in turnable_types for entry in self.fields.values())

    def tape_ends(self, other: "TypedPiece") -> tuple[Piece, Piece]:
        """The two shapes that a tape measure runs between, from this piece to the other."""
        start = self.piece
        end = other.piece
        measures_a_move = self.is_marker or other.is_marker
        if measures_a_move and isinstance(start, Disc) and isinstance(end, Disc):
            # A move is measured from centre to centre, and a gap from edge to edge.
            return replace(start, radius=0), replace(end, radius=0)
        return start, end

    def value(self, name: str) -> Value:
        """The value of one of the piece's fields, or None if it is neither typed nor assumed."""
        if self.parsed and self.parsed.get(name) is not None:
            return self.parsed[name]
        return _read_or_assume(self.fields[name], self.limits)


@dataclass(frozen=True)
class Pointer:
    """An angle, and the piece that it is taken from."""

    path: str
    owner: TypedPiece
    angle: float
    # True for an angle of the table's own, which aims a move. A piece's own angle is its facing.
    aims: bool


class TypedTable:
    """The table as it was typed, with its pieces by path.

    `parsed` is the table's value if it has been accepted, which saves reading each number again.
    """

    def __init__(self, entry: FactEntry, limits: Limits, parsed: Value = None) -> None:
        self.entry = entry
        self.name = entry.fact.name
        self.fields = entry.fields
        self.limits = limits
        self.pieces = {piece.path: piece for piece in self._find_pieces(parsed or {})}

    def _find_pieces(self, parsed_table: Value) -> Iterator[TypedPiece]:
        # One past the limit, so that the row which broke it can be seen and removed.
        most_rows = self.limits.list_items + 1
        for name, entry in self.fields.items():
            path = f"{self.name}.{name}"
            parsed = parsed_table.get(name)
            for index, row in enumerate(entry.rows[:most_rows]):
                parsed_row = parsed[index] if parsed else None
                yield TypedPiece(f"{path}.{index}", entry.fact, row, self.limits, parsed_row)
            if _is_single_piece(entry):
                yield TypedPiece(path, entry.fact, entry.fields, self.limits, parsed)

    @cached_property
    def edges(self) -> tuple[float, float] | None:
        """How far the table runs from the origin, if it has a `width` and a `depth`."""
        if "width" not in self.fields or "depth" not in self.fields:
            return None
        width = _read_or_assume(self.fields["width"], self.limits)
        depth = _read_or_assume(self.fields["depth"], self.limits)
        if not width or not depth:
            return None
        return float(width), float(depth)

    def pointers(self) -> Iterator[Pointer]:
        """Every angle that is known: first the table's aims, then the pieces' facings."""
        for name, entry in self.fields.items():
            if entry.fact.type is FactType.ANGLE and entry.fact.of:
                owner = self.pieces[f"{self.name}.{entry.fact.of}"]
                angle = self._read_angle(entry, owner)
                if angle is not None:
                    yield Pointer(f"{self.name}.{name}", owner, angle, aims=True)

        for owner in self.pieces.values():
            for name, entry in owner.fields.items():
                if entry.fact.type is FactType.ANGLE:
                    angle = self._read_angle(entry, owner)
                    if angle is not None:
                        yield Pointer(f"{owner.path}.{name}", owner, angle, aims=False)

    def _read_angle(self, entry: FactEntry, owner: TypedPiece) -> float | None:
        """The angle that was typed, or else the bearing of the piece that it points `towards`."""
        angle = _read_or_assume(entry, self.limits)
        if angle is not None:
            return float(angle)
        if not entry.fact.towards:
            return None
        start = owner.piece
        end = self.pieces[f"{self.name}.{entry.fact.towards}"].piece
        return float(bearing((start.x, start.y), (end.x, end.y)))


def _is_single_piece(entry: FactEntry) -> bool:
    """Whether the entry is a record that stands on the table. An optional one may be absent."""
    placing = entry.fact.placing
    if placing is None or entry.fact.type is not FactType.RECORD:
        return False
    return not (placing.optional and entry.is_blank)
