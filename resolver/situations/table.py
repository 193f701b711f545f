"""A table's pieces: finding them in a situation, and checking that they could really stand so."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from resolver.errors import Path, Problem, quoted
from resolver.expressions.types import PieceShape
from resolver.geometry import shapes
from resolver.geometry.shapes import MM_PER_INCH, Disc, Piece
from resolver.limits import Limits
from resolver.situations.facts import Fact, FactType, PieceDeclaration
from resolver.values import Value

# The fields without which a piece of each shape cannot be placed.
REQUIRED_FIELDS = {PieceShape.BASE: ("x", "y", "base_mm"), PieceShape.POLYGON: ("polygon",)}

_MAX_OVERLAPS_REPORTED = 10


def build_piece(shape: PieceShape, values: Mapping[str, Value], name: str) -> Piece:
    """Builds a piece's geometry from the values of its fields."""
    if shape is PieceShape.POLYGON:
        corners = [(float(x), float(y)) for x, y in values["polygon"]]
        return shapes.make_polygon(corners, name)
    radius = float(values["base_mm"]) / MM_PER_INCH / 2
    return Disc(float(values["x"]), float(values["y"]), radius, name)


@dataclass(frozen=True)
class GivenPiece:
    """A piece as the situation gives it: a row of one of the table's lists, or a lone record.

    A row's `name` is its key, and a record's is that of its field. `title` is what a message
    calls the piece.
    """

    path: Path
    placing: PieceDeclaration
    name: str
    title: str
    values: Mapping[str, Value]
    is_row: bool

    @cached_property
    def geometry(self) -> Piece:
        return build_piece(self.placing.shape, self.values, self.name)


def find_table_problems(table: Fact, values: Mapping[str, Value], limits: Limits) -> list[Problem]:
    """Checks a parsed table. The geometry comes last, once it is known to be complete and small."""
    pieces = list(_find_pieces(table, values))
    problems = [
        *_check_required_pieces(table, values),
        *_check_required_fields(pieces),
        *_check_names(table, pieces),
    ]
    if problems:
        return problems

    polygons = [piece for piece in pieces if piece.placing.shape is PieceShape.POLYGON]
    vertex_count = sum(len(polygon.values["polygon"]) for polygon in polygons)
    if vertex_count > limits.vertices:
        return [Problem((table.name,), f"A table may have at most {limits.vertices} vertices.")]

    bases = [piece for piece in pieces if piece.placing.shape is PieceShape.BASE]
    listed_bases = [base for base in bases if base.is_row]
    if len(listed_bases) > limits.list_items:
        return [Problem((table.name,), f"A table may have at most {limits.list_items} models.")]

    return [*_check_outlines(polygons), *_check_overlaps(bases)]


def _find_pieces(table: Fact, values: Mapping[str, Value]) -> Iterator[GivenPiece]:
    for name, fact in table.fields.items():
        value = values.get(name)
        if not fact.placing or value is None:
            continue
        path = (table.name, name)
        if fact.type is FactType.LIST:
            for index, row in enumerate(value):
                key = row[fact.key]
                yield GivenPiece((*path, index), fact.placing, key, quoted(key), row, is_row=True)
        else:
            title = quoted(value["name"]) if value.get("name") else f"the {fact.label.lower()}"
            yield GivenPiece(path, fact.placing, name, title, value, is_row=False)


def _check_required_pieces(table: Fact, values: Mapping[str, Value]) -> Iterator[Problem]:
    for name, fact in table.fields.items():
        if fact.type is not FactType.RECORD or not fact.placing or fact.placing.optional:
            continue
        if values.get(name) is None:
            yield Problem((table.name, name), f"The table needs its {fact.label.lower()}.")


def _check_required_fields(pieces: list[GivenPiece]) -> Iterator[Problem]:
    for piece in pieces:
        for field_name in REQUIRED_FIELDS[piece.placing.shape]:
            if piece.values.get(field_name) is None:
                yield Problem((*piece.path, field_name), f"This is needed, to place {piece.title}.")


def _check_names(table: Fact, pieces: list[GivenPiece]) -> Iterator[Problem]:
    """Checks that no row has a reserved name, or the name of anything else on the table."""
    record_names = [name for name, fact in table.fields.items() if fact.type is FactType.RECORD]
    reserved = {*table.reserved, *record_names}
    taken = {piece.values.get("name") for piece in pieces if not piece.is_row}
    rows = [piece for piece in pieces if piece.is_row]
    for row in rows:
        path = (*row.path, "name")
        if row.name in reserved:
            yield Problem(path, f"The name {row.title} is reserved. Choose another.")
        elif row.name in taken:
            yield Problem(path, f"Two things are called {row.title}. Give each its own name.")
        taken.add(row.name)


def _check_outlines(polygons: list[GivenPiece]) -> Iterator[Problem]:
    for piece in polygons:
        if isinstance(piece.geometry, shapes.Polygon) and not shapes.is_simple(piece.geometry):
            message = f"The outline of {piece.title} crosses itself, or encloses nothing."
            yield Problem((*piece.path, "polygon"), message)


def _check_overlaps(bases: list[GivenPiece]) -> Iterator[Problem]:
    """Reports overlapping bases, at the later of each pair. Markers may overlap."""
    solid_bases = {base.name: base for base in bases if not base.placing.marker}
    discs = [base.geometry for base in solid_bases.values() if isinstance(base.geometry, Disc)]
    for disc, other_disc in islice(shapes.overlapping(discs), _MAX_OVERLAPS_REPORTED):
        pair = [solid_bases[disc.name], solid_bases[other_disc.name]]
        earlier, later = sorted(pair, key=bases.index)
        yield Problem(later.path, f"The bases of {earlier.title} and {later.title} overlap.")
