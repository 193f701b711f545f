"""Measures a question's lane for drawing. What is undecided is left out."""

from dataclasses import dataclass

from resolver.evaluation.engine import Evaluation
from resolver.expressions.compiler import Expression
from resolver.figures.declarations import Lane, MarkKind
from resolver.values import Number, Undecided


@dataclass(frozen=True)
class MeasuredMark:
    kind: MarkKind
    label: str
    at: Number
    length: Number


@dataclass(frozen=True)
class MeasuredLane:
    """Distances run from the front edge of the mover's base, where it began."""

    mover: str
    target: str
    gap: Number
    moved: Number | None
    reach: Number | None
    marks: tuple[MeasuredMark, ...]


def measure(lane: Lane, evaluation: Evaluation) -> MeasuredLane | None:
    def distance(expression: Expression | None) -> Number | None:
        value = expression.run(evaluation) if expression else None
        return None if value is None or isinstance(value, Undecided) else max(value, 0)

    gap = distance(lane.gap)
    if gap is None:
        return None
    marks = tuple(
        MeasuredMark(mark.kind, mark.label.fill(evaluation), at, distance(mark.length) or 0)
        for mark in lane.marks
        if mark.when is None or mark.when.run(evaluation) is True
        if (at := distance(mark.at)) is not None
    )
    moved, reach = distance(lane.moved), distance(lane.reach)
    return MeasuredLane(lane.mover, lane.target, gap, moved, reach, marks)
