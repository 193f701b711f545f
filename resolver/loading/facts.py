"""Checks and builds a rulebook's facts."""

from collections.abc import Mapping
from dataclasses import replace

from resolver.errors import Path
from resolver.expressions.types import DICE
from resolver.loading.checker import Checker
from resolver.loading.schema import FactSchema
from resolver.loading.tables import check_tables, measure_of, placing_of, with_geometry
from resolver.situations.facts import NUMERIC, Fact, FactType
from resolver.situations.read import read_value
from resolver.typed_input import read_number
from resolver.values import Number

_NESTED = {FactType.RECORD, FactType.LIST, FactType.TABLE}
_REQUIRED_BY = {
    "choices": {FactType.CHOICE, FactType.SET},
    "fields": _NESTED,
    "of": {FactType.NAME, FactType.NAMES},
    "dice": {FactType.ROLL},
}
_ALLOWED_IN = {
    **_REQUIRED_BY,
    "of": {FactType.NAME, FactType.NAMES, FactType.ANGLE},
    "towards": {FactType.ANGLE},
    "reserved": {FactType.TABLE},
    "key": {FactType.LIST},
    "item": {FactType.LIST},
    "min": NUMERIC | {FactType.LIST},
    "max": NUMERIC | {FactType.LIST},
    "less": NUMERIC,
    "more": NUMERIC,
}
_MAX_NESTING = 3


def declare_facts(shapes: Mapping[str, FactSchema], checker: Checker) -> dict[str, Fact]:
    """Facts without their expressions, which can be compiled only once every name has a type."""
    lists = [name for name, shape in shapes.items() if shape.key]
    check_tables(shapes, checker)
    return _declare_all(shapes, ("facts",), lists, checker)


def compile_facts(
    facts: Mapping[str, Fact], shapes: Mapping[str, FactSchema], checker: Checker
) -> dict[str, Fact]:
    return {
        name: replace(
            fact,
            assume_from=checker.optional(
                ("facts", name, "assume_from"), shapes[name].assume_from, fact.value_type
            ),
            dice=checker.optional(("facts", name, "dice"), shapes[name].dice, DICE),
            measure=measure_of(fact, shapes[name], checker),
        )
        for name, fact in facts.items()
    }


def _declare_all(
    shapes: Mapping[str, FactSchema], path: Path, lists: list[str], checker: Checker
) -> dict[str, Fact]:
    checker.unique(
        ((*path, name), each) for name, shape in shapes.items() for each in [name, *shape.aliases]
    )
    return {name: _declare(name, s, (*path, name), lists, checker) for name, s in shapes.items()}


def _declare(name: str, shape: FactSchema, path: Path, lists: list[str], checker: Checker) -> Fact:
    shape = with_geometry(shape)
    _check_keys(shape, path, checker)
    if shape.type is not FactType.ANGLE:
        checker.known((*path, "of"), "list with a key", filter(None, [shape.of]), lists)
    minimum = _bound(shape.min, (*path, "min"), checker)
    fact = Fact(
        name,
        shape.type,
        shape.label,
        help=shape.help,
        group=shape.group,
        choices=shape.choices,
        minimum=0 if minimum is None and shape.type is FactType.DISTANCE else minimum,
        maximum=_bound(shape.max, (*path, "max"), checker),
        fields=_declare_all(shape.fields, (*path, "fields"), lists, checker),
        key=shape.key,
        item=shape.item or "Entry",
        of=shape.of,
        assume_label=shape.assume_label,
        aliases=tuple(shape.aliases),
        less=shape.less,
        more=shape.more,
        towards=shape.towards,
        reserved=tuple(shape.reserved),
        placing=placing_of(shape),
    )
    with checker.at(*path, "assume"):
        return replace(fact, assume=read_value(shape.assume, fact, checker.limits))
    return fact


def _check_keys(shape: FactSchema, path: Path, checker: Checker) -> None:
    for key, types in _ALLOWED_IN.items():
        if getattr(shape, key) and shape.type not in types:
            checker.refuse((*path, key), f"A fact of type {shape.type} takes no “{key}”.")
        elif not getattr(shape, key) and shape.type in _REQUIRED_BY.get(key, ()):
            checker.refuse(path, f"A fact of type {shape.type} needs “{key}”.")
    if shape.type is FactType.ROLL and (shape.min is None or shape.max is None):
        checker.refuse(path, "A roll needs “min” and “max”: the results that a player may enter.")
    if shape.assume is not None and shape.assume_from is not None:
        checker.refuse(path, "Give “assume” or “assume_from”, not both.")
    if shape.assume_from and not shape.assume_label:
        checker.refuse(path, "“assume_from” needs an “assume_label” that tells players what it is.")
    if shape.assume_from and shape.type in _NESTED:
        checker.refuse(path, "Records cannot be assumed from an expression.")
    key_field = shape.fields.get(shape.key or "")
    if shape.key and (key_field is None or key_field.type is not FactType.TEXT):
        checker.refuse((*path, "key"), "The key must be one of the fields, and of type text.")
    nesting = path.count("fields")
    if nesting and (shape.assume_from or shape.dice or shape.measured or shape.off_table):
        checker.refuse(path, "A field of a record cannot hold an expression.")
    if nesting > _MAX_NESTING:
        checker.refuse(path, f"Records may nest at most {_MAX_NESTING} deep.")


def _bound(source: str | None, path: Path, checker: Checker) -> Number | None:
    with checker.at(*path):
        return None if source is None else read_number(source, checker.limits)
    return None
