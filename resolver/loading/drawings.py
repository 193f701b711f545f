"""Checks and builds what a rulebook draws on its table."""

from collections.abc import Mapping
from dataclasses import replace

from resolver.errors import Path
from resolver.expressions.measuring import BAD_ARC
from resolver.expressions.types import ANY_PIECE, BASE, DISTANCE, NUMBER, YES_NO, list_of
from resolver.figures.declarations import (
    Drawing,
    FanDrawing,
    LayoutEntry,
    Overlay,
    OverlayKind,
    Shade,
)
from resolver.geometry.arcs import is_valid_arc
from resolver.loading.checker import Checker
from resolver.loading.schema import DrawingSchema, FanSchema, LayoutEntrySchema, OverlaySchema
from resolver.situations.facts import Fact, FactType
from resolver.typed_input import TypedInputError, parse_number

_REQUIRED_KEYS = {
    OverlayKind.RING: ["length"],
    OverlayKind.FLAG: ["label"],
    OverlayKind.TAPE: ["to"],
    OverlayKind.PATH: ["length", "heading"],
}


def build_drawing(
    schema: DrawingSchema | None, facts: Mapping[str, Fact], checker: Checker
) -> Drawing | None:
    """Builds the drawing. A rulebook with a table always has one, though it may be empty."""
    if checker.scope.table is None:
        if schema:
            checker.refuse(("drawing",), "There is nothing to draw on: no fact is a table.")
        return None
    if schema is None:
        schema = DrawingSchema()
    table = facts[checker.scope.table]

    overlays = []
    for index, overlay in enumerate(schema.overlays):
        overlays.append(_build_overlay(("drawing", "overlays", index), overlay, checker))
    fan = None
    if schema.fan:
        fan = _build_fan(("drawing", "fan"), schema.fan, table, checker)
    layout = []
    for index, placement in enumerate(schema.layout):
        layout.append(_build_placement(("drawing", "layout", index), placement, table, checker))
    try_angles = checker.optional_expression(("drawing", "try_angles"), schema.try_angles, YES_NO)
    return Drawing(schema.scope, tuple(overlays), fan, tuple(layout), try_angles)


def _build_overlay(path: Path, schema: OverlaySchema, checker: Checker) -> Overlay:
    for key in _REQUIRED_KEYS[schema.kind]:
        if getattr(schema, key) is None:
            checker.refuse(path, f"A {schema.kind} needs “{key}”.")
    _check_arc((*path, "arc"), schema, checker)
    markable = ANY_PIECE if schema.kind is OverlayKind.FLAG else BASE
    pieces = checker.expression((*path, "each"), schema.each, list_of(markable))

    # The overlay's other expressions may call the marked piece `it`.
    outer_scope = checker.scope
    checker.scope = replace(outer_scope, marked_piece=pieces.type.item or markable)
    overlay = Overlay(
        kind=schema.kind,
        each=pieces,
        when=checker.optional_expression((*path, "when"), schema.when, YES_NO),
        label=checker.optional_sentence((*path, "label"), schema.label),
        length=checker.optional_expression((*path, "length"), schema.length, DISTANCE),
        heading=checker.optional_expression((*path, "heading"), schema.heading, NUMBER),
        arc=checker.optional_expression((*path, "arc"), schema.arc, NUMBER),
        to=checker.optional_expression((*path, "to"), schema.to, ANY_PIECE),
        tone=schema.tone,
    )
    checker.scope = outer_scope
    return overlay


def _check_arc(path: Path, overlay: OverlaySchema, checker: Checker) -> None:
    if overlay.arc is None:
        return
    if overlay.kind is not OverlayKind.RING or overlay.heading is None:
        checker.refuse(path, "Only a ring with a “heading” has an “arc”.")
    try:
        arc = parse_number(overlay.arc, checker.limits)
    except TypedInputError:
        return  # Any other expression has no value until it is drawn.
    if not is_valid_arc(float(arc)):
        checker.refuse(path, BAD_ARC)


def _build_fan(path: Path, schema: FanSchema, table: Fact, checker: Checker) -> FanDrawing:
    angles = [name for name, field in table.fields.items() if field.type is FactType.ANGLE]
    checker.require_known((*path, "of"), "fan", schema.of, checker.scope.fans)
    checker.require_known((*path, "sets"), "angle of the table", schema.sets, angles)
    base = checker.expression((*path, "base"), schema.base, BASE)
    length = checker.expression((*path, "length"), schema.length, DISTANCE)
    shades = []
    for index, shade in enumerate(schema.shades):
        when = checker.expression((*path, "shades", index, "when"), shade.when, YES_NO)
        shades.append(Shade(when, shade.label, shade.tone))
    return FanDrawing(
        fan=schema.of,
        sets=f"{table.name}.{schema.sets}",
        base=base,
        length=length,
        shades=tuple(shades),
        avoid=checker.optional_expression((*path, "avoid"), schema.avoid, NUMBER),
    )


def _build_placement(
    path: Path, schema: LayoutEntrySchema, table: Fact, checker: Checker
) -> LayoutEntry:
    pieces = {name: field for name, field in table.fields.items() if field.placing}
    checker.require_known((*path, "put"), "piece", schema.put, pieces)
    values = {}
    if schema.put in pieces:
        fields = pieces[schema.put].fields
        for name in checker.keep_known((*path, "with"), "field", schema.values, fields):
            wanted = fields[name].value_type
            values[name] = checker.expression((*path, "with", name), schema.values[name], wanted)
    when = checker.optional_expression((*path, "when"), schema.when, YES_NO)
    return LayoutEntry(schema.put, when, values)
