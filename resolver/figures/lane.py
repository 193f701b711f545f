"""Measures a question's lane for drawing. What is undecided is left out."""

from dataclasses import dataclass

from resolver.evaluation.engine import Evaluation
from resolver.expressions.compiler import Expression
from resolver.figures.declarations import Lane, Mark, MarkKind
from resolver.values import Number, Undecided, Value


@dataclass(frozen=True)
class MeasuredMark:
    """A mark on a lane, as worked out for one situation."""

    kind: MarkKind
    label: str
    at: Number
    length: Number


@dataclass(frozen=True)
class MeasuredLane:
    """A lane as worked out for one situation.

    Distances run from the front edge of the mover's base, where it began.
    """

    mover: str
    target: str
    gap: Number
    moved: Number | None
    reach: Number | None
    marks: tuple[MeasuredMark, ...]


def measure_lane(lane: Lane, evaluation: Evaluation) -> MeasuredLane | None:
    """Works out a lane. Without a gap there is nothing to draw, and the result is None."""
    gap = _distance(lane.gap, evaluation)
    if gap is None:
        return None
    marks = []
    for mark in lane.marks:
        measured_mark = _measure_mark(mark, evaluation)
        if measured_mark:
            marks.append(measured_mark)
    moved = _distance(lane.moved, evaluation)
    reach = _distance(lane.reach, evaluation)
    return MeasuredLane(lane.mover, lane.target, gap, moved, reach, tuple(marks))


def _measure_mark(mark: Mark, evaluation: Evaluation) -> MeasuredMark | None:
    if mark.when and mark.when.run(evaluation) is not True:
        return None
    position = _distance(mark.at, evaluation)
    if position is None:
        return None
    length = _distance(mark.length, evaluation)
    if mark.length and length is None:
        return None
    return MeasuredMark(mark.kind, mark.label.fill(evaluation), position, length or 0)


def _distance(expression: Expression | None, evaluation: Evaluation) -> Number | None:
    """A distance that is never negative, or None if it is absent or undecided."""
    if expression is None:
        return None
    value: Value = expression.run(evaluation)
    if isinstance(value, Undecided):
        return None
    distance: Number = max(value, 0)
    return distance
