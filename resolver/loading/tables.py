"""Checks a rulebook's table, and the facts that it measures."""

from collections.abc import Mapping
from typing import get_args

from resolver.errors import Path
from resolver.expressions.types import YES_NO, PieceShape
from resolver.loading.checker import Checker
from resolver.loading.schema import FactSchema, Look
from resolver.situations.facts import Fact, FactType, Measure, Placing

_NAME = {"name": FactSchema(type=FactType.TEXT, label="Name")}
_BUILT_IN = {
    "base": {
        "base_mm": FactSchema(type=FactType.NUMBER, label="Base, in mm", min="1", max="1000"),
        "x": FactSchema(type=FactType.DISTANCE, label="x", min="-1000000"),
        "y": FactSchema(type=FactType.DISTANCE, label="y", min="-1000000"),
    },
    "polygon": {
        "polygon": FactSchema(type=FactType.POINTS, label="Corners", help="Each as x,y in inches.")
    },
}


def with_geometry(shape: FactSchema) -> FactSchema:
    """A piece has a name and a position without declaring them. A list of pieces starts empty."""
    if shape.shape is None:
        return shape
    fields = {**_NAME, **shape.fields, **_BUILT_IN[shape.shape]}
    rows = {"key": "name", "assume": []} if shape.type is FactType.LIST else {}
    return shape.model_copy(update={"fields": fields, **rows})


def placing_of(shape: FactSchema) -> Placing | None:
    if shape.shape is None:
        return None
    look = shape.look or ("enemy" if shape.shape == "base" else "obstruction")
    return Placing(PieceShape(shape.shape), look, shape.optional, shape.marker)


def measure_of(fact: Fact, shape: FactSchema, checker: Checker) -> Measure | None:
    path = ("facts", fact.name)
    if not (shape.measured or shape.off_table):
        if shape.measured_if or shape.may_overrule:
            checker.refuse(path, "“measured_if” and “may_overrule” go with “measured”.")
        return None
    if checker.scope.table in (None, fact.name) or (shape.measured and shape.off_table):
        checker.refuse(path, "Give “measured” or “off_table”, in a rulebook that has a table.")
    return Measure(
        checker.optional((*path, "measured"), shape.measured, fact.value_type),
        checker.optional((*path, "measured_if"), shape.measured_if, YES_NO),
        shape.may_overrule,
    )


def check_tables(shapes: Mapping[str, FactSchema], checker: Checker) -> None:
    """Raises at once if a table is at fault, since no example could be read against it."""
    before = len(checker.problems)
    tables = [name for name, shape in shapes.items() if shape.type is FactType.TABLE]
    for name in tables[1:]:
        checker.refuse(("facts", name), "A rulebook has at most one table.")
    for name, shape in shapes.items():
        if name in tables:
            _check_table(shape, ("facts", name), checker)
        else:
            _check_plain(shape, ("facts", name), checker)
    if len(checker.problems) > before:
        checker.finish()


def _check_table(table: FactSchema, path: Path, checker: Checker) -> None:
    bases = [
        name
        for name, each in table.fields.items()
        if each.shape == "base" and each.type is FactType.RECORD and not each.optional
    ]
    if table.assume is not None or table.shape:
        checker.refuse(path, "A table takes no “assume” and no “shape”.")
    for name, field in table.fields.items():
        place = (*path, "fields", name)
        if field.shape is None:
            _check_field(field, place, bases, checker, needs_base=True)
            continue
        if field.type not in (FactType.RECORD, FactType.LIST) or field.assume is not None:
            checker.refuse(place, "A piece is a record or a list, and has no “assume”.")
        for taken in field.fields.keys() & {*_NAME, *_BUILT_IN[field.shape]}:
            checker.refuse((*place, "fields", taken), "Every such piece has this already.")
        looks = [*get_args(Look), *field.fields]
        checker.known((*place, "look"), "look or field", filter(None, [field.look]), looks)
        for inner, shape in field.fields.items():
            _check_field(shape, (*place, "fields", inner), bases, checker, needs_base=False)


def _check_field(
    shape: FactSchema, path: Path, bases: list[str], checker: Checker, *, needs_base: bool
) -> None:
    if shape.fields or shape.shape or shape.type is FactType.TABLE:
        checker.refuse(path, "A table holds pieces and single values, and a piece single values.")
    if shape.type is FactType.ANGLE:
        checker.known(
            path, "base that is always there", filter(None, [shape.of, shape.towards]), bases
        )
        if needs_base and shape.towards and not shape.of:
            checker.refuse(path, "“towards” needs “of”: the base that the angle is taken from.")


def _check_plain(shape: FactSchema, path: Path, checker: Checker) -> None:
    if shape.shape or shape.towards or shape.type is FactType.TABLE:
        checker.refuse(path, "This belongs among the fields of a table.")
    for name, field in shape.fields.items():
        _check_plain(field, (*path, "fields", name), checker)
