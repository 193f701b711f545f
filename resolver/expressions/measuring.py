"""The geometry that rules may call. It measures; what a measurement means is for the rules.

Each function is known to rules by its name here. docs/table.md describes them all.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from resolver.expressions.runtime import Context
from resolver.expressions.signatures import Signature
from resolver.expressions.types import (
    ANY_PIECE,
    BASE,
    DISTANCE,
    NUMBER,
    TEXT,
    YES_NO,
    Type,
    list_of,
)
from resolver.geometry import arcs, headings, shapes, sight
from resolver.geometry.arcs import DEFAULT_ARC
from resolver.geometry.shapes import Disc, Piece, round_to_tolerance
from resolver.geometry.stretches import Stretch
from resolver.geometry.sweeps import Stop, Sweep
from resolver.values import Number, Record, UnanswerableError, Value

# What `until_touch` gives when nothing is ever touched: further than any table reaches.
NEVER = 10**9
BAD_ARC = "A front arc must be more than 0 degrees, and at most 360."

_STEPS_PER_CALL = 20
# `leaves_range` cuts a stretch into this many parts, and tries line of sight at the ends of each.
_SIGHT_INTERVALS = 16
_PIECES = list_of(ANY_PIECE)
_NUMBERS = list_of(NUMBER)

MEASUREMENTS: dict[str, list[Signature]] = {}

_Measurement = Callable[..., Value]
_Converter = Callable[[Context, Value], Value]


def _measurement(
    *parameters: Type, returns: Type, optional_arc: bool = False
) -> Callable[[_Measurement], _Measurement]:
    """Registers a function for rules to call. It gets pieces for records, and floats for numbers.

    With `optional_arc`, a rule may add a front arc as the last argument.
    """
    converters = [_converter_for(parameter) for parameter in parameters]
    if optional_arc:
        converters.append(_to_arc)

    def register(function: _Measurement) -> _Measurement:
        def call(context: Context, *arguments: Value) -> Value:
            context.budget.spend(_STEPS_PER_CALL)
            pairs = zip(converters, arguments, strict=False)
            converted = [convert(context, argument) for convert, argument in pairs]
            return function(context, *converted)

        signatures = [Signature(parameters, call, returns)]
        if optional_arc:
            signatures.append(Signature((*parameters, NUMBER), call, returns))
        MEASUREMENTS[function.__name__] = signatures
        return function

    return register


def _converter_for(parameter: Type) -> _Converter:
    if parameter is _PIECES:
        return _to_pieces
    if parameter is _NUMBERS:
        return _to_floats
    if parameter.shape:
        return _to_piece
    return _to_float


def _to_pieces(context: Context, records: Sequence[Record]) -> list[Piece]:
    pieces = [record.piece for record in records if record.piece]
    context.budget.spend(shapes.measuring_cost(pieces))
    return pieces


def _to_piece(context: Context, record: Record) -> Piece:
    return _to_pieces(context, [record])[0]


def _to_floats(_: Context, numbers: Sequence[Number]) -> list[float]:
    return [float(number) for number in numbers]


def _to_float(_: Context, number: Number) -> float:
    return float(number)


def _to_arc(_: Context, number: Number) -> float:
    if not arcs.is_valid_arc(float(number)):
        raise UnanswerableError(BAD_ARC)
    return float(number)


# Pieces at rest.


@_measurement(BASE, ANY_PIECE, returns=DISTANCE)
def gap(_: Context, base: Disc, piece: Piece) -> Number:
    return max(round_to_tolerance(shapes.gap(base, piece)), 0)


@_measurement(BASE, ANY_PIECE, returns=YES_NO)
def overlaps(_: Context, base: Disc, piece: Piece) -> bool:
    return shapes.is_within(base, piece, -2 * shapes.TOLERANCE)


@_measurement(BASE, BASE, returns=DISTANCE)
def displacement(_: Context, base: Disc, other: Disc) -> Number:
    """The distance from centre to centre."""
    return round_to_tolerance(shapes.distance_to(replace(base, radius=0), other.centre))


@_measurement(BASE, BASE, returns=NUMBER)
def bearing(_: Context, base: Disc, other: Disc) -> Number:
    return round_to_tolerance(shapes.bearing(base.centre, other.centre))


@_measurement(BASE, NUMBER, NUMBER, returns=DISTANCE)
def gap_to_edge(_: Context, base: Disc, width: float, depth: float) -> Number:
    """The gap to the table's nearest edge. It is negative where the base hangs over."""
    return round_to_tolerance(min(base.x, base.y, width - base.x, depth - base.y) - base.radius)


def within(context: Context, base: Record, records: Sequence[Record], reach: Number) -> Value:
    """The other records whose pieces are within `reach` of the base."""
    context.budget.spend(len(records) // 2)
    disc = base.piece
    assert isinstance(disc, Disc)
    distance = float(reach)
    nearby = []
    for record in records:
        piece = record.piece
        if piece and piece is not disc and shapes.is_within(disc, piece, distance):
            nearby.append(record)
    return tuple(nearby)


# Not converted to pieces like the others, because its result keeps the records' fields.
MEASUREMENTS["within"] = [Signature((BASE, _PIECES, NUMBER), within, lambda types: types[1])]


@_measurement(BASE, NUMBER, BASE, returns=YES_NO, optional_arc=True)
def in_front(
    _: Context, viewer: Disc, facing: float, other: Disc, arc: float = DEFAULT_ARC
) -> bool:
    return arcs.in_front(viewer, facing, other, arc)


@_measurement(BASE, BASE, _PIECES, returns=YES_NO)
def sees(context: Context, viewer: Disc, other: Disc, pieces: list[Piece]) -> bool:
    screens = [piece for piece in pieces if piece.name not in (viewer.name, other.name)]
    return sight.sees(viewer, other, screens, context.budget.spend)


# A move in one direction.


@_measurement(BASE, NUMBER, NUMBER, returns=BASE)
def advanced_by(_: Context, base: Disc, heading: float, distance: float) -> Record:
    return Record({}, base.name, base.moved(heading, distance))


@_measurement(BASE, NUMBER, _PIECES, returns=DISTANCE)
def until_touch(_: Context, base: Disc, heading: float, pieces: list[Piece]) -> Number:
    stop = Sweep(base, heading).first_touch(pieces)
    return round_to_tolerance(min(stop.distance, NEVER))


@_measurement(BASE, NUMBER, _PIECES, returns=TEXT)
def first_touched(_: Context, base: Disc, heading: float, pieces: list[Piece]) -> str:
    return _name_of_piece(Sweep(base, heading).first_touch(pieces))


@_measurement(BASE, NUMBER, _PIECES, NUMBER, returns=DISTANCE)
def last_clear(_: Context, base: Disc, heading: float, pieces: list[Piece], limit: float) -> Number:
    return round_to_tolerance(Sweep(base, heading).last_clear(pieces, limit).distance)


@_measurement(BASE, NUMBER, _PIECES, NUMBER, returns=TEXT)
def kept_out_by(_: Context, base: Disc, heading: float, pieces: list[Piece], limit: float) -> str:
    return _name_of_piece(Sweep(base, heading).last_clear(pieces, limit))


def _name_of_piece(stop: Stop) -> str:
    return stop.piece.name if stop.piece else ""


@_measurement(BASE, NUMBER, NUMBER, _PIECES, NUMBER, returns=DISTANCE)
def carried(
    _: Context, base: Disc, heading: float, movement: float, slow: list[Piece], cost: float
) -> Number:
    _check_cost(cost)
    return round_to_tolerance(Sweep(base, heading).carried(movement, slow, cost))


def _check_cost(cost: float) -> None:
    if cost <= 0:
        raise UnanswerableError("An inch of slow ground must cost more than nothing.")


@_measurement(BASE, NUMBER, BASE, NUMBER, returns=YES_NO, optional_arc=True)
def comes_in_range(
    _: Context, base: Disc, heading: float, other: Disc, reach: float, arc: float = DEFAULT_ARC
) -> bool:
    return Sweep(base, heading).in_range(other, reach, arc) is not None


@_measurement(BASE, NUMBER, BASE, NUMBER, returns=DISTANCE, optional_arc=True)
def first_in_range(
    _: Context, base: Disc, heading: float, other: Disc, reach: float, arc: float = DEFAULT_ARC
) -> Number:
    return round_to_tolerance(_stretch_in_range(Sweep(base, heading), other, reach, arc).start)


@_measurement(BASE, NUMBER, BASE, NUMBER, returns=DISTANCE, optional_arc=True)
def last_in_range(
    _: Context, base: Disc, heading: float, other: Disc, reach: float, arc: float = DEFAULT_ARC
) -> Number:
    return round_to_tolerance(_stretch_in_range(Sweep(base, heading), other, reach, arc).end)


def _stretch_in_range(sweep: Sweep, other: Disc, reach: float, arc: float) -> Stretch:
    stretch = sweep.in_range(other, reach, arc)
    if stretch is None:
        raise UnanswerableError("In that direction it never comes into range.")
    return stretch


@_measurement(
    BASE, NUMBER, NUMBER, BASE, NUMBER, NUMBER, _PIECES, returns=YES_NO, optional_arc=True
)
def leaves_range(
    context: Context,
    base: Disc,
    heading: float,
    distance: float,
    other: Disc,
    facing: float,
    reach: float,
    screens: list[Piece],
    arc: float = DEFAULT_ARC,
) -> bool:
    """Whether the base moves out of the reach or the front arc of `other`.

    That counts only if `other` could see the base past the screens, somewhere in that range.
    """
    for stretch in Sweep(base, heading).in_range_of(other, facing, reach, arc):
        if stretch.end >= distance - shapes.TOLERANCE:
            continue
        interval = (stretch.end - stretch.start) / _SIGHT_INTERVALS
        for index in range(_SIGHT_INTERVALS + 1):
            on_the_way = base.moved(heading, stretch.end - index * interval)
            if sight.sees(other, on_the_way, screens, context.budget.spend):
                return True
    return False


# A move in every direction.

_APPROACH = (BASE, BASE, NUMBER, NUMBER, _NUMBERS)


@_measurement(*_APPROACH, _PIECES, _PIECES, returns=_NUMBERS, optional_arc=True)
def turning_points(
    context: Context,
    base: Disc,
    target: Disc,
    reach: float,
    movement: float,
    marks: list[float],
    stoppers: list[Piece],
    solids: list[Piece],
    arc: float = DEFAULT_ARC,
) -> tuple[Fraction, ...]:
    approach = headings.Approach(base, target, reach, movement, marks, arc, context.budget.spend)
    _check_approach(approach)
    return tuple(map(Fraction, headings.turning_points(approach, stoppers, solids)))


@_measurement(*_APPROACH, _PIECES, NUMBER, returns=_NUMBERS, optional_arc=True)
def turning_points_through(
    context: Context,
    base: Disc,
    target: Disc,
    reach: float,
    movement: float,
    marks: list[float],
    slow: list[Piece],
    cost: float,
    arc: float = DEFAULT_ARC,
) -> tuple[Fraction, ...]:
    approach = headings.Approach(base, target, reach, movement, marks, arc, context.budget.spend)
    _check_approach(approach)
    _check_cost(cost)
    return tuple(map(Fraction, headings.turning_points_through(approach, slow, cost)))


def _check_approach(approach: headings.Approach) -> None:
    bases_overlap = shapes.gap(approach.base, approach.target) < -shapes.TOLERANCE
    shortest = min(approach.reach, approach.movement, *approach.marks)
    if bases_overlap or shortest < 0:
        raise UnanswerableError("Headings need two bases apart, and no negative distance.")
