"""Lays a measured lane out in the pixels of its picture."""

from dataclasses import dataclass

from resolver.expressions.types import DISTANCE
from resolver.expressions.wording import value_text
from resolver.figures.declarations import MarkKind
from resolver.figures.lane import MeasuredLane, MeasuredMark
from resolver.values import Number

_WIDTH, _MARGIN = 340, 6
_BASE_INCHES = 1.2
_MIN_RADIUS, _MAX_RADIUS = 9, 20
_CHARACTER_WIDTH = 6.6
_LABEL_ROWS = (22, 10)


@dataclass(frozen=True)
class Label:
    text: str
    x: float
    y: float = 0

    @property
    def half_width(self) -> float:
        return len(self.text) * _CHARACTER_WIDTH / 2


@dataclass(frozen=True)
class DrawnMark:
    kind: MarkKind
    x: float
    width: float
    label: Label


@dataclass(frozen=True)
class Span:
    start: float
    end: float
    label: Label


@dataclass(frozen=True)
class Picture:
    """Gaps are to scale. The bases are not, since a lane has no base sizes."""

    lane: MeasuredLane
    description: str
    radius: float
    start: float
    target: float
    stop: float | None
    reach: float | None
    marks: list[DrawnMark]
    spans: list[Span]


def draw(lane: MeasuredLane) -> Picture:
    lines = [mark.at for mark in lane.marks if mark.kind is MarkKind.LINE]
    extent = float(max(lane.gap, (lane.moved or 0) + (lane.reach or 0), *lines, 1))
    room = _WIDTH - 2 * _MARGIN
    radius = min(max(room / (extent / _BASE_INCHES + 2) / 2, _MIN_RADIUS), _MAX_RADIUS)
    scale = (room - 4 * radius) / extent

    def x(inches: Number | float) -> float:
        return round(_MARGIN + 2 * radius + float(inches) * scale, 1)

    marks: list[DrawnMark] = []
    for mark in sorted(lane.marks, key=lambda each: each.at):
        if mark.at <= extent:
            width = round(x(min(mark.at + mark.length, extent)) - x(mark.at), 1)
            label = _placed(mark.label, x(mark.at) + width / 2, _LABEL_ROWS, marks)
            marks.append(DrawnMark(mark.kind, x(mark.at), width, label))
    spans: list[Span] = []
    for start, end, words in _spans(lane):
        text = words.format(_inches(end - start))
        spans.append(
            Span(x(start), x(end), _placed(text, (x(start) + x(end)) / 2, (119, 132), spans))
        )
    return Picture(
        lane,
        _described(lane),
        round(radius, 1),
        round(x(0) - radius, 1),
        round(x(lane.gap) + radius, 1),
        None if lane.moved is None else round(x(lane.moved) - radius, 1),
        None if lane.reach is None else round(radius + float(lane.reach) * scale, 1),
        marks,
        spans,
    )


def _spans(lane: MeasuredLane) -> list[tuple[Number, Number, str]]:
    if lane.moved is None:
        return [(0, lane.gap, "{} apart")]
    left = [(lane.moved, lane.gap, "{} left")] if lane.gap > lane.moved else []
    return [(0, lane.moved, "{} moved"), *left]


def _placed(
    text: str, x: float, rows: tuple[int, int], earlier: list[DrawnMark] | list[Span]
) -> Label:
    """Inside the picture, and on the second row if it would run into a label on the first."""
    half = Label(text, x).half_width
    x = round(min(max(x, half), _WIDTH - half), 1)
    first_row = (each.label for each in earlier if each.label.y == rows[0])
    crowded = any(abs(other.x - x) < other.half_width + half + 4 for other in first_row)
    return Label(text, x, rows[crowded])


def _inches(distance: Number) -> str:
    return value_text(distance, DISTANCE)


def _described(lane: MeasuredLane) -> str:
    words = [f"{lane.mover} and {lane.target.lower()} start {_inches(lane.gap)} apart."]
    if lane.moved is not None:
        words.append(f"{lane.mover} stops after {_inches(lane.moved)}.")
    if lane.reach is not None:
        words.append(f"Its reach is {_inches(lane.reach)}.")
    return " ".join([*words, *(_mark_text(m) for m in lane.marks if m.kind is not MarkKind.LINE)])


def _mark_text(mark: MeasuredMark) -> str:
    until = f" to {_inches(mark.at + mark.length)}" if mark.length else ""
    return f"{mark.label}: at {_inches(mark.at)}{until}."
