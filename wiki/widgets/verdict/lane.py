"""Lays a measured lane out in the pixels of its picture."""

from dataclasses import dataclass
from typing import NamedTuple

from resolver.expressions.types import DISTANCE
from resolver.expressions.wording import value_text
from resolver.figures.declarations import MarkKind
from resolver.figures.lane import MeasuredLane, MeasuredMark
from resolver.values import Number

# A lane has no base sizes, so both bases are drawn as if they were about this wide.
_BASE_INCHES = 1.2

# In pixels. The picture's frame is in `templates/widgets/figures.jinja`.
_WIDTH = 340
_MARGIN = 6
_SMALLEST_RADIUS = 9
_LARGEST_RADIUS = 20
_CHARACTER_WIDTH = 6.6
_LABEL_GAP = 4


class _LabelRows(NamedTuple):
    """The y of the row that labels go on, and of the row for a label that finds no room there."""

    first: int
    spare: int


_MARK_ROWS = _LabelRows(first=22, spare=10)
_SPAN_ROWS = _LabelRows(first=119, spare=132)


@dataclass(frozen=True)
class LaneLabel:
    """A text, centred on `x`."""

    text: str
    x: float
    y: float


@dataclass(frozen=True)
class DrawnMark:
    """A line, a block or a zone in the lane, labelled above it."""

    kind: MarkKind
    x: float
    width: float
    label: LaneLabel


@dataclass(frozen=True)
class Span:
    """A tape measure under the lane."""

    start: float
    end: float
    label: LaneLabel


@dataclass(frozen=True)
class DrawnLane:
    """A lane's picture. Gaps are to scale, but the bases are not."""

    mover_name: str
    target_name: str
    description: str
    radius: float
    # The x of each base's centre. `stop` is None if the mover does not move.
    start: float
    stop: float | None
    target: float
    # The radius of the mover's reach, from its centre.
    reach: float | None
    marks: list[DrawnMark]
    spans: list[Span]


@dataclass(frozen=True)
class _Scale:
    """Turns inches from the front of the mover's base into pixels."""

    length_inches: float
    base_radius: float
    pixels_per_inch: float

    def x(self, inches: Number | float) -> float:
        return round(_MARGIN + 2 * self.base_radius + float(inches) * self.pixels_per_inch, 1)


def draw_lane(lane: MeasuredLane) -> DrawnLane:
    scale = _fit_scale(lane)
    radius = scale.base_radius

    stop = None
    if lane.moved is not None:
        stop = round(scale.x(lane.moved) - radius, 1)
    reach = None
    if lane.reach is not None:
        reach = round(radius + float(lane.reach) * scale.pixels_per_inch, 1)

    return DrawnLane(
        mover_name=lane.mover,
        target_name=lane.target,
        description=_describe(lane),
        radius=round(radius, 1),
        start=round(scale.x(0) - radius, 1),
        stop=stop,
        target=round(scale.x(lane.gap) + radius, 1),
        reach=reach,
        marks=_draw_marks(lane, scale),
        spans=_draw_spans(lane, scale),
    )


def _fit_scale(lane: MeasuredLane) -> _Scale:
    """The scale that fits both bases, the mover's reach and every line into the picture."""
    furthest_reach = (lane.moved or 0) + (lane.reach or 0)
    lines = [mark.at for mark in lane.marks if mark.kind is MarkKind.LINE]
    length = float(max(lane.gap, furthest_reach, *lines, 1))

    room = _WIDTH - 2 * _MARGIN
    bases_across = length / _BASE_INCHES + 2
    true_radius = room / bases_across / 2
    radius = min(max(true_radius, _SMALLEST_RADIUS), _LARGEST_RADIUS)
    room_between_bases = room - 4 * radius
    return _Scale(length, radius, room_between_bases / length)


def _draw_marks(lane: MeasuredLane, scale: _Scale) -> list[DrawnMark]:
    marks = []
    labels: list[LaneLabel] = []
    for mark in sorted(lane.marks, key=lambda mark: mark.at):
        if mark.at > scale.length_inches:
            continue
        left = scale.x(mark.at)
        right = scale.x(min(mark.at + mark.length, scale.length_inches))
        width = round(right - left, 1)
        label = _place_label(mark.label, left + width / 2, _MARK_ROWS, labels)
        labels.append(label)
        marks.append(DrawnMark(mark.kind, left, width, label))
    return marks


def _draw_spans(lane: MeasuredLane, scale: _Scale) -> list[Span]:
    def draw_span(start: Number, end: Number, word: str, labels: list[LaneLabel]) -> Span:
        left = scale.x(start)
        right = scale.x(end)
        text = f"{_inches_text(end - start)} {word}"
        return Span(left, right, _place_label(text, (left + right) / 2, _SPAN_ROWS, labels))

    if lane.moved is None:
        return [draw_span(0, lane.gap, "apart", [])]
    moved = draw_span(0, lane.moved, "moved", [])
    if lane.gap <= lane.moved:
        return [moved]
    return [moved, draw_span(lane.moved, lane.gap, "left", [moved.label])]


def _place_label(
    text: str, x: float, rows: _LabelRows, earlier_labels: list[LaneLabel]
) -> LaneLabel:
    """A label as near `x` as the edges allow, on the spare row if it would run into another."""
    half_width = _half_width(text)
    x = round(min(max(x, half_width), _WIDTH - half_width), 1)
    for other in earlier_labels:
        least_distance = _half_width(other.text) + half_width + _LABEL_GAP
        if other.y == rows.first and abs(other.x - x) < least_distance:
            return LaneLabel(text, x, rows.spare)
    return LaneLabel(text, x, rows.first)


def _half_width(text: str) -> float:
    return len(text) * _CHARACTER_WIDTH / 2


def _inches_text(distance: Number) -> str:
    return value_text(distance, DISTANCE)


def _describe(lane: MeasuredLane) -> str:
    """The picture in words, for a screen reader."""
    sentences = [f"{lane.mover} and {lane.target.lower()} start {_inches_text(lane.gap)} apart."]
    if lane.moved is not None:
        sentences.append(f"{lane.mover} stops after {_inches_text(lane.moved)}.")
    if lane.reach is not None:
        sentences.append(f"Its reach is {_inches_text(lane.reach)}.")
    for mark in lane.marks:
        if mark.kind is not MarkKind.LINE:
            sentences.append(_describe_mark(mark))
    return " ".join(sentences)


def _describe_mark(mark: MeasuredMark) -> str:
    start = _inches_text(mark.at)
    if not mark.length:
        return f"{mark.label}: at {start}."
    return f"{mark.label}: at {start} to {_inches_text(mark.at + mark.length)}."
