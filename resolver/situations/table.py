"""A table's pieces: finding them in a situation, and checking that they could really stand so."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from resolver.errors import Path, Problem, quoted
from resolver.expressions.types import PieceShape
from resolver.geometry import shapes
from resolver.geometry.shapes import MM_PER_INCH, Disc, Piece
from resolver.limits import Limits
from resolver.situations.facts import Fact, FactType, Placing
from resolver.values import Value

NEEDED = {PieceShape.BASE: ("x", "y", "base_mm"), PieceShape.POLYGON: ("polygon",)}

_MOST_OVERLAPS = 10


def piece_of(shape: PieceShape, given: Mapping[str, Value], name: str) -> Piece:
    if shape is PieceShape.POLYGON:
        return shapes.polygon([(float(x), float(y)) for x, y in given["polygon"]], name)
    radius = float(given["base_mm"]) / MM_PER_INCH / 2
    return Disc(float(given["x"]), float(given["y"]), radius, name)


@dataclass(frozen=True)
class GivenPiece:
    """A piece as it was given. A row is named by its key, and a record by its field's name."""

    path: Path
    placing: Placing
    name: str
    title: str
    given: Mapping[str, Value]

    @cached_property
    def piece(self) -> Piece:
        return piece_of(self.placing.shape, self.given, self.name)


def _standing(table: Fact, given: Mapping[str, Value]) -> Iterator[GivenPiece]:
    for name, fact in table.fields.items():
        value = given.get(name)
        if fact.placing and value is not None and fact.type is FactType.LIST:
            for index, row in enumerate(value):
                key = row[fact.key]
                yield GivenPiece((table.name, name, index), fact.placing, key, quoted(key), row)
        elif fact.placing and value is not None:
            title = quoted(value["name"]) if value.get("name") else f"the {fact.label.lower()}"
            yield GivenPiece((table.name, name), fact.placing, name, title, value)


def table_problems(table: Fact, given: Mapping[str, Value], limits: Limits) -> list[Problem]:
    standing = list(_standing(table, given))
    if problems := [*_missing(table, given, standing), *_clashes(table, standing)]:
        return problems
    polygons = [each for each in standing if each.placing.shape is PieceShape.POLYGON]
    bases = [each for each in standing if each.placing.shape is PieceShape.BASE]
    if sum(len(each.given["polygon"]) for each in polygons) > limits.vertices:
        return [Problem((table.name,), f"A table may have at most {limits.vertices} vertices.")]
    if sum(len(each.path) > 2 for each in bases) > limits.list_items:
        return [Problem((table.name,), f"A table may have at most {limits.list_items} models.")]
    return [*_tangles(polygons), *_overlaps(bases)]


def _missing(
    table: Fact, given: Mapping[str, Value], standing: list[GivenPiece]
) -> Iterator[Problem]:
    for name, fact in table.fields.items():
        required = fact.placing and fact.type is FactType.RECORD and not fact.placing.optional
        if required and given.get(name) is None:
            yield Problem((table.name, name), f"The table needs its {fact.label.lower()}.")
    for each in standing:
        for field in NEEDED[each.placing.shape]:
            if each.given.get(field) is None:
                yield Problem((*each.path, field), f"This is needed, to place {each.title}.")


def _clashes(table: Fact, standing: list[GivenPiece]) -> Iterator[Problem]:
    singles = [name for name, fact in table.fields.items() if fact.type is FactType.RECORD]
    reserved = {*table.reserved, *singles}
    taken = {each.given.get("name") for each in standing if len(each.path) == 2}
    for each in (each for each in standing if len(each.path) > 2):
        place = (*each.path, "name")
        if each.name in reserved:
            yield Problem(place, f"The name {each.title} is reserved. Choose another.")
        elif each.name in taken:
            yield Problem(place, f"Two things are called {each.title}. Give each its own name.")
        taken.add(each.name)


def _tangles(polygons: list[GivenPiece]) -> Iterator[Problem]:
    for each in polygons:
        if isinstance(each.piece, shapes.Polygon) and not shapes.is_simple(each.piece):
            message = f"The outline of {each.title} crosses itself, or encloses nothing."
            yield Problem((*each.path, "polygon"), message)


def _overlaps(bases: list[GivenPiece]) -> Iterator[Problem]:
    solid = {each.name: each for each in bases if not each.placing.marker}
    discs = [each.piece for each in solid.values() if isinstance(each.piece, Disc)]
    for _, pair in zip(range(_MOST_OVERLAPS), shapes.overlapping(discs), strict=False):
        one, other = sorted((solid[disc.name] for disc in pair), key=bases.index)
        yield Problem(other.path, f"The bases of {one.title} and {other.title} overlap.")
