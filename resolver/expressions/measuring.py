"""The geometry that rules may call. It measures; what a measurement means is for the rules."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction

from resolver.expressions.runtime import Context
from resolver.expressions.signatures import Signature
from resolver.expressions.types import (
    BASE,
    DISTANCE,
    NUMBER,
    TEXT,
    YES_NO,
    Kind,
    PieceShape,
    Type,
    list_of,
)
from resolver.geometry import headings, shapes, sight
from resolver.geometry.shapes import Disc, Piece, rounded
from resolver.geometry.sweeps import Stretch, Sweep
from resolver.values import Number, Record, UnanswerableError, Value

# What `until_touch` gives when nothing is ever touched: further than any table reaches.
NEVER = 10**9

_GLIMPSES = 16
_ANY_PIECE = Type(Kind.RECORD, shape=PieceShape.EITHER)
_PIECES, _NUMBERS = list_of(_ANY_PIECE), list_of(NUMBER)
MEASUREMENTS: dict[str, Signature] = {}

Measurement = Callable[..., Value]


def _measures(*parameters: Type, gives: Type) -> Callable[[Measurement], Measurement]:
    """Registers a function that takes pieces for records and floats for numbers."""
    readers = [_reader(parameter) for parameter in parameters]

    def register(function: Measurement) -> Measurement:
        def call(context: Context, *arguments: Value) -> Value:
            context.budget.spend(20)
            read = (reader(context, each) for reader, each in zip(readers, arguments, strict=True))
            return function(context, *read)

        MEASUREMENTS[function.__name__] = Signature(parameters, call, gives)
        return function

    return register


def _reader(parameter: Type) -> Callable[[Context, Value], Value]:
    if parameter is _PIECES:
        return _pieces
    if parameter is _NUMBERS:
        return lambda _, numbers: [float(number) for number in numbers]
    if parameter.shape:
        return lambda context, record: _pieces(context, [record])[0]
    return lambda _, number: float(number)


def _pieces(context: Context, records: Sequence[Record]) -> list[Piece]:
    pieces = [record.piece for record in records if record.piece]
    context.budget.spend(shapes.size(pieces))
    return pieces


def _record(piece: Piece) -> Record:
    return Record({}, piece.name, piece)


@_measures(BASE, _ANY_PIECE, gives=DISTANCE)
def gap(_: Context, base: Disc, piece: Piece) -> Number:
    return max(rounded(shapes.gap(base, piece)), 0)


@_measures(BASE, _ANY_PIECE, gives=YES_NO)
def overlaps(_: Context, base: Disc, piece: Piece) -> bool:
    return shapes.is_within(base, piece, -2 * shapes.TOLERANCE)


@_measures(BASE, BASE, gives=DISTANCE)
def displacement(_: Context, base: Disc, other: Disc) -> Number:
    return rounded(shapes.distance_to(replace(base, radius=0), other.centre))


@_measures(BASE, BASE, gives=NUMBER)
def bearing(_: Context, base: Disc, other: Disc) -> Number:
    return rounded(shapes.bearing(base.centre, other.centre))


@_measures(BASE, NUMBER, NUMBER, gives=DISTANCE)
def gap_to_edge(_: Context, base: Disc, width: float, depth: float) -> Number:
    """Negative where the base hangs over."""
    return rounded(min(base.x, base.y, width - base.x, depth - base.y) - base.radius)


def _within(context: Context, base: Record, records: Sequence[Record], reach: Number) -> Value:
    context.budget.spend(len(records) // 2)
    own, distance = base.piece, float(reach)
    assert isinstance(own, Disc)
    return tuple(
        record
        for record in records
        if record.piece
        and record.piece is not own
        and shapes.is_within(own, record.piece, distance)
    )


MEASUREMENTS["within"] = Signature((BASE, _PIECES, NUMBER), _within, lambda types: types[1])


@_measures(BASE, NUMBER, BASE, gives=YES_NO)
def in_front(_: Context, viewer: Disc, facing: float, other: Disc) -> bool:
    return shapes.in_front(viewer, facing, other)


@_measures(BASE, BASE, _PIECES, gives=YES_NO)
def sees(context: Context, viewer: Disc, other: Disc, pieces: list[Piece]) -> bool:
    others = [piece for piece in pieces if piece.name not in (viewer.name, other.name)]
    return sight.sees(viewer, other, others, context.budget.spend)


@_measures(BASE, NUMBER, NUMBER, gives=BASE)
def advanced_by(_: Context, base: Disc, heading: float, distance: float) -> Record:
    return _record(base.moved(heading, distance))


@_measures(BASE, NUMBER, _PIECES, gives=DISTANCE)
def until_touch(_: Context, base: Disc, heading: float, pieces: list[Piece]) -> Number:
    return rounded(min(Sweep(base, heading).first_touch(pieces)[0], NEVER))


@_measures(BASE, NUMBER, _PIECES, gives=TEXT)
def first_touched(_: Context, base: Disc, heading: float, pieces: list[Piece]) -> str:
    touched = Sweep(base, heading).first_touch(pieces)[1]
    return touched.name if touched else ""


@_measures(BASE, NUMBER, _PIECES, NUMBER, gives=DISTANCE)
def last_clear(_: Context, base: Disc, heading: float, pieces: list[Piece], limit: float) -> Number:
    return rounded(Sweep(base, heading).last_clear(pieces, limit)[0])


@_measures(BASE, NUMBER, _PIECES, NUMBER, gives=TEXT)
def kept_out_by(_: Context, base: Disc, heading: float, pieces: list[Piece], limit: float) -> str:
    against = Sweep(base, heading).last_clear(pieces, limit)[1]
    return against.name if against else ""


@_measures(BASE, NUMBER, NUMBER, _PIECES, NUMBER, gives=DISTANCE)
def carried(
    _: Context, base: Disc, heading: float, movement: float, slow: list[Piece], cost: float
) -> Number:
    return rounded(Sweep(base, heading).carried(movement, slow, _positive(cost)))


def _positive(cost: float) -> float:
    if cost <= 0:
        raise UnanswerableError("An inch of slow ground must cost more than nothing.")
    return cost


@_measures(BASE, NUMBER, BASE, NUMBER, gives=YES_NO)
def comes_in_range(_: Context, base: Disc, heading: float, other: Disc, reach: float) -> bool:
    return Sweep(base, heading).in_range(other, reach) is not None


def _in_range(base: Disc, heading: float, other: Disc, reach: float) -> Stretch:
    stretch = Sweep(base, heading).in_range(other, reach)
    if stretch is None:
        raise UnanswerableError("In that direction it never comes into range.")
    return stretch


@_measures(BASE, NUMBER, BASE, NUMBER, gives=DISTANCE)
def first_in_range(_: Context, base: Disc, heading: float, other: Disc, reach: float) -> Number:
    return rounded(_in_range(base, heading, other, reach).start)


@_measures(BASE, NUMBER, BASE, NUMBER, gives=DISTANCE)
def last_in_range(_: Context, base: Disc, heading: float, other: Disc, reach: float) -> Number:
    return rounded(_in_range(base, heading, other, reach).end)


@_measures(BASE, NUMBER, NUMBER, BASE, NUMBER, NUMBER, _PIECES, gives=YES_NO)
def leaves_range(context: Context, *arguments: Value) -> bool:
    """Only if, somewhere in that range, `other` could see it past the screens."""
    base, heading, distance, other, facing, reach, screens = arguments
    stretch = Sweep(base, heading).in_range_of(other, facing, reach)
    if stretch is None or stretch.end >= distance - shapes.TOLERANCE:
        return False
    step = (stretch.end - stretch.start) / _GLIMPSES
    spots = (base.moved(heading, stretch.end - n * step) for n in range(_GLIMPSES + 1))
    return any(sight.sees(other, spot, screens, context.budget.spend) for spot in spots)


def _approach(
    context: Context, base: Disc, target: Disc, reach: float, movement: float, marks: list[float]
) -> headings.Approach:
    if shapes.gap(base, target) < -shapes.TOLERANCE or min(reach, movement, *marks) < 0:
        raise UnanswerableError("Headings need two bases apart, and no negative distance.")
    return headings.Approach(base, target, reach, movement, marks, context.budget.spend)


_APPROACH = (BASE, BASE, NUMBER, NUMBER, _NUMBERS)


@_measures(*_APPROACH, _PIECES, _PIECES, gives=_NUMBERS)
def turning_points(context: Context, *arguments: Value) -> tuple[Fraction, ...]:
    *approach, stoppers, solids = arguments
    return tuple(map(Fraction, headings.headings(_approach(context, *approach), stoppers, solids)))


@_measures(*_APPROACH, _PIECES, NUMBER, gives=_NUMBERS)
def turning_points_through(context: Context, *arguments: Value) -> tuple[Fraction, ...]:
    *approach, slow, cost = arguments
    found = headings.headings_through(_approach(context, *approach), slow, _positive(cost))
    return tuple(map(Fraction, found))
