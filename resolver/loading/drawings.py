"""Checks and builds what a rulebook draws on its table."""

from collections.abc import Mapping
from dataclasses import replace

from resolver.errors import Path
from resolver.expressions.types import BASE, DISTANCE, NUMBER, PIECE, YES_NO, list_of
from resolver.figures.declarations import (
    Drawing,
    FanDrawing,
    Overlay,
    OverlayKind,
    Placement,
    Shade,
)
from resolver.loading.checker import Checker
from resolver.loading.schema import DrawingSchema, FanSchema, OverlaySchema, PlacementSchema
from resolver.situations.facts import Fact, FactType

_REQUIRED = {
    OverlayKind.RING: ["length"],
    OverlayKind.FLAG: ["label"],
    OverlayKind.TAPE: ["to"],
    OverlayKind.PATH: ["length", "heading"],
}
_ANY_PIECE = replace(PIECE, fields={})


def build_drawing(
    shape: DrawingSchema | None, facts: Mapping[str, Fact], checker: Checker
) -> Drawing | None:
    path = ("drawing",)
    if checker.scope.table is None:
        if shape:
            checker.refuse(path, "There is nothing to draw on: no fact is a table.")
        return None
    shape, table = shape or DrawingSchema(), facts[checker.scope.table]
    return Drawing(
        shape.scope,
        tuple(
            _overlay((*path, "overlays", i), each, checker) for i, each in enumerate(shape.overlays)
        ),
        _fan((*path, "fan"), shape.fan, table, checker) if shape.fan else None,
        tuple(
            _placement((*path, "layout", i), p, table, checker) for i, p in enumerate(shape.layout)
        ),
        checker.optional((*path, "try_angles"), shape.try_angles, YES_NO),
    )


def _overlay(path: Path, shape: OverlaySchema, checker: Checker) -> Overlay:
    for key in _REQUIRED[shape.kind]:
        if getattr(shape, key) is None:
            checker.refuse(path, f"A {shape.kind} needs “{key}”.")
    marked = _ANY_PIECE if shape.kind is OverlayKind.FLAG else BASE
    each = checker.expression((*path, "each"), shape.each, list_of(marked))
    outer = checker.scope
    checker.scope = replace(outer, it=each.type.item or marked)
    overlay = Overlay(
        shape.kind,
        each,
        checker.optional((*path, "when"), shape.when, YES_NO),
        checker.sentence((*path, "label"), shape.label) if shape.label else None,
        checker.optional((*path, "length"), shape.length, DISTANCE),
        checker.optional((*path, "heading"), shape.heading, NUMBER),
        checker.optional((*path, "to"), shape.to, _ANY_PIECE),
        shape.tone,
    )
    checker.scope = outer
    return overlay


def _fan(path: Path, shape: FanSchema, table: Fact, checker: Checker) -> FanDrawing:
    angles = [name for name, field in table.fields.items() if field.type is FactType.ANGLE]
    checker.known((*path, "of"), "fan", [shape.of], checker.scope.fans)
    checker.known((*path, "sets"), "angle of the table", [shape.sets], angles)
    return FanDrawing(
        shape.of,
        f"{table.name}.{shape.sets}",
        checker.expression((*path, "base"), shape.base, BASE),
        checker.expression((*path, "length"), shape.length, DISTANCE),
        tuple(
            Shade(checker.expression((*path, "shades", i, "when"), s.when, YES_NO), s.label, s.tone)
            for i, s in enumerate(shape.shades)
        ),
        checker.optional((*path, "avoid"), shape.avoid, NUMBER),
    )


def _placement(path: Path, shape: PlacementSchema, table: Fact, checker: Checker) -> Placement:
    pieces = {name: field.fields for name, field in table.fields.items() if field.placing}
    fields = (
        pieces[shape.put] if checker.known((*path, "put"), "piece", [shape.put], pieces) else {}
    )
    values = {
        name: checker.expression((*path, "with", name), shape.values[name], fields[name].value_type)
        for name in checker.known((*path, "with"), "field", shape.values if fields else [], fields)
    }
    return Placement(shape.put, checker.optional((*path, "when"), shape.when, YES_NO), values)
