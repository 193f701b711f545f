"""The pieces of a table as they were typed. A layout that is refused must still be drawn."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

from resolver.errors import SituationError
from resolver.expressions.types import PieceShape
from resolver.geometry.shapes import Disc, Piece, bearing
from resolver.limits import Limits
from resolver.loading.schema import Look
from resolver.situations.facts import Fact, FactType
from resolver.situations.read import read_value
from resolver.situations.table import NEEDED, piece_of
from resolver.values import Value
from wiki.widgets.form.entries import Entries, Entry

_LOOKS = get_args(Look)
_STAND_INS: dict[str, Value] = {"x": 0, "y": 0, "base_mm": 30, "polygon": [(0, 0), (1, 0), (0, 1)]}


def value_of(entry: Entry, limits: Limits) -> Value:
    """What it says if that can be read, and else what is assumed."""
    if not entry.texts:
        return entry.fact.assume
    try:
        typed = read_value(entry.texts[0], entry.fact, limits)
    except SituationError:
        typed = None
    return entry.fact.assume if typed is None else typed


@dataclass(frozen=True, eq=False)
class Placed:
    path: str
    fact: Fact
    fields: Entries
    layout: "Layout"

    @cached_property
    def name(self) -> str:
        return "".join(self.fields["name"].texts[:1]) or self.fact.label

    @cached_property
    def piece(self) -> Piece:
        assert self.fact.placing is not None
        given = {name: self.value(name) for name in NEEDED[self.fact.placing.shape]}
        known = {name: _STAND_INS[name] if v is None else v for name, v in given.items()}
        return piece_of(self.fact.placing.shape, known, self.name)

    @cached_property
    def look(self) -> str:
        placing = self.fact.placing
        assert placing is not None
        look = self.value(placing.look) if placing.look in self.fields else placing.look
        return (
            str(look)
            if look in _LOOKS
            else "target"
            if placing.shape is PieceShape.BASE
            else "obstacle"
        )

    @property
    def is_removable(self) -> bool:
        return self.fact.type is FactType.LIST or bool(
            self.fact.placing and self.fact.placing.optional
        )

    @property
    def can_turn(self) -> bool:
        return any(e.fact.type in (FactType.ANGLE, FactType.POINTS) for e in self.fields.values())

    def taped_to(self, other: "Placed") -> tuple[Piece, Piece]:
        """What a tape between the two runs from and to. A marker shows a move, not a gap."""
        one, two = self.piece, other.piece
        marks = any(each.fact.placing and each.fact.placing.marker for each in (self, other))
        if marks and isinstance(one, Disc) and isinstance(two, Disc):
            return replace(one, radius=0), replace(two, radius=0)
        return one, two

    def value(self, name: str) -> Value:
        read = self.layout.read
        for part in self.path.split(".")[1:] if read else ():
            read = read[int(part) if part.isdigit() else part]
        known = read and read.get(name)
        return value_of(self.fields[name], self.layout.limits) if known is None else known


@dataclass(frozen=True)
class Pointer:
    """An angle, and the piece that it is taken from. The table's own angles `aim` a move."""

    path: str
    owner: Placed
    angle: float
    aims: bool


class Layout:
    """`read` is the table once it has been accepted, which saves reading each number again."""

    def __init__(self, table: Entry, limits: Limits) -> None:
        self.table = table
        self.limits = limits
        self.read: Value = None
        self.pieces = {each.path: each for each in self._placed()}

    def _placed(self) -> Iterator[Placed]:
        most = self.limits.list_items + 1
        for name, entry in self.table.fields.items():
            path, placing = f"{self.table.fact.name}.{name}", entry.fact.placing
            for index, row in enumerate(entry.rows[:most]):
                yield Placed(f"{path}.{index}", entry.fact, row, self)
            single = placing and entry.fact.type is FactType.RECORD
            if single and placing and not (placing.optional and entry.is_blank):
                yield Placed(path, entry.fact, entry.fields, self)

    @cached_property
    def edges(self) -> tuple[float, float] | None:
        """A table with a `width` and a `depth` runs that far from the origin."""
        fields = self.table.fields
        sizes = [value_of(fields[n], self.limits) for n in ("width", "depth") if n in fields]
        return (float(sizes[0]), float(sizes[1])) if len(sizes) == 2 and all(sizes) else None

    def pointers(self) -> Iterator[Pointer]:
        table = self.table.fact.name
        for name, entry in self.table.fields.items():
            if entry.fact.type is FactType.ANGLE and entry.fact.of:
                owner = self.pieces[f"{table}.{entry.fact.of}"]
                yield from self._pointer(f"{table}.{name}", entry, owner, aims=True)
        for placed in self.pieces.values():
            for name, entry in placed.fields.items():
                if entry.fact.type is FactType.ANGLE:
                    yield from self._pointer(f"{placed.path}.{name}", entry, placed, aims=False)

    def _pointer(self, path: str, entry: Entry, owner: Placed, *, aims: bool) -> Iterator[Pointer]:
        angle = value_of(entry, self.limits)
        if angle is None and entry.fact.towards:
            start, end = (
                owner.piece,
                self.pieces[f"{self.table.fact.name}.{entry.fact.towards}"].piece,
            )
            angle = bearing((start.x, start.y), (end.x, end.y))
        if angle is not None:
            yield Pointer(path, owner, float(angle), aims)
