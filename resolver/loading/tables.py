"""Checks a rulebook's table, and the facts that the table measures."""

from collections.abc import Mapping
from typing import get_args

from resolver.errors import Path
from resolver.expressions.types import YES_NO, PieceShape
from resolver.loading.checker import Checker
from resolver.loading.schema import FactSchema, Look
from resolver.situations.facts import Fact, FactType, Measure, PieceDeclaration

_NAME_FIELD = FactSchema(type=FactType.TEXT, label="Name")
_POSITION_FIELDS = {
    "base": {
        "base_mm": FactSchema(type=FactType.NUMBER, label="Base, in mm", min="1", max="1000"),
        "x": FactSchema(type=FactType.DISTANCE, label="x", min="-1000000"),
        "y": FactSchema(type=FactType.DISTANCE, label="y", min="-1000000"),
    },
    "polygon": {
        "polygon": FactSchema(type=FactType.POINTS, label="Corners", help="Each as x,y in inches.")
    },
}
_DEFAULT_LOOKS = {"base": "enemy", "polygon": "obstruction"}


def add_built_in_fields(schema: FactSchema) -> FactSchema:
    """Gives a piece the name and the position that it has without declaring them.

    A list of pieces is also keyed by name, and starts empty. Any other fact is unchanged.
    """
    if schema.shape is None:
        return schema
    fields = {"name": _NAME_FIELD, **schema.fields, **_POSITION_FIELDS[schema.shape]}
    if schema.type is FactType.LIST:
        return schema.model_copy(update={"fields": fields, "key": "name", "assume": []})
    return schema.model_copy(update={"fields": fields})


def build_placing(schema: FactSchema) -> PieceDeclaration | None:
    """How a fact stands on the table, or None if it is not a piece."""
    if schema.shape is None:
        return None
    look = schema.look or _DEFAULT_LOOKS[schema.shape]
    return PieceDeclaration(PieceShape(schema.shape), look, schema.optional, schema.marker)


def build_measure(fact: Fact, schema: FactSchema, checker: Checker) -> Measure | None:
    """What a table makes of a fact, or None if a table makes no difference to it."""
    path = ("facts", fact.name)
    if not schema.measured and not schema.off_table:
        if schema.measured_if or schema.may_overrule:
            checker.refuse(path, "“measured_if” and “may_overrule” go with “measured”.")
        return None

    has_table_to_measure = checker.scope.table not in (None, fact.name)
    has_both_keys = schema.measured and schema.off_table
    if has_both_keys or not has_table_to_measure:
        checker.refuse(path, "Give “measured” or “off_table”, in a rulebook that has a table.")
    value = checker.optional_expression((*path, "measured"), schema.measured, fact.value_type)
    only_if = checker.optional_expression((*path, "measured_if"), schema.measured_if, YES_NO)
    return Measure(value, only_if, schema.may_overrule)


def check_tables(schemas: Mapping[str, FactSchema], checker: Checker) -> None:
    """Checks the table, and that no other fact uses a table's keys.

    Raises at once if there is a fault, since no example could be read against such a table.
    """
    problems_before = len(checker.problems)
    tables = [name for name, schema in schemas.items() if schema.type is FactType.TABLE]
    for name in tables[1:]:
        checker.refuse(("facts", name), "A rulebook has at most one table.")
    for name, schema in schemas.items():
        if name in tables:
            _check_table(("facts", name), schema, checker)
        else:
            _check_outside_table(("facts", name), schema, checker)
    if len(checker.problems) > problems_before:
        checker.raise_if_refused()


def _check_table(path: Path, table: FactSchema, checker: Checker) -> None:
    if table.assume is not None or table.shape:
        checker.refuse(path, "A table takes no “assume” and no “shape”.")
    required_bases = [name for name, field in table.fields.items() if _is_required_base(field)]
    for name, field in table.fields.items():
        field_path = (*path, "fields", name)
        if field.shape:
            _check_piece(field_path, field, required_bases, checker)
            continue
        _check_single_value(field_path, field, required_bases, checker)
        # A piece's angle is taken from that piece, but the table's own angle must name a base.
        if field.type is FactType.ANGLE and field.towards and not field.of:
            message = "“towards” needs “of”: the base that the angle is taken from."
            checker.refuse(field_path, message)


def _is_required_base(field: FactSchema) -> bool:
    return field.shape == "base" and field.type is FactType.RECORD and not field.optional


def _check_piece(
    path: Path, piece: FactSchema, required_bases: list[str], checker: Checker
) -> None:
    assert piece.shape is not None
    if piece.type not in (FactType.RECORD, FactType.LIST) or piece.assume is not None:
        checker.refuse(path, "A piece is a record or a list, and has no “assume”.")
    for name in piece.fields:
        if name == "name" or name in _POSITION_FIELDS[piece.shape]:
            checker.refuse((*path, "fields", name), "Every such piece has this already.")
    looks = [*get_args(Look), *piece.fields]
    checker.require_known((*path, "look"), "look or field", piece.look, looks)
    for name, field in piece.fields.items():
        _check_single_value((*path, "fields", name), field, required_bases, checker)


def _check_single_value(
    path: Path, field: FactSchema, required_bases: list[str], checker: Checker
) -> None:
    if field.fields or field.shape or field.type is FactType.TABLE:
        checker.refuse(path, "A table holds pieces and single values, and a piece single values.")
    if field.type is FactType.ANGLE:
        named_bases = [name for name in (field.of, field.towards) if name]
        checker.keep_known(path, "base that is always there", named_bases, required_bases)


def _check_outside_table(path: Path, schema: FactSchema, checker: Checker) -> None:
    if schema.shape or schema.towards or schema.type is FactType.TABLE:
        checker.refuse(path, "This belongs among the fields of a table.")
    for name, field in schema.fields.items():
        _check_outside_table((*path, "fields", name), field, checker)
