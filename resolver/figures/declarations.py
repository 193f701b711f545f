"""What a rulebook asks to have drawn: its lanes, its charts and its table.

These hold compiled expressions. The modules beside this one work them out for a situation.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum

from resolver.expressions.compiler import Expression
from resolver.expressions.sentences import Sentence
from resolver.values import Tone


class MarkKind(StrEnum):
    LINE = "line"
    BLOCK = "block"
    ZONE = "zone"


@dataclass(frozen=True)
class Mark:
    """Something to draw `at` a distance along a lane, such as a wall or rough ground."""

    kind: MarkKind
    label: Sentence
    at: Expression
    length: Expression | None
    when: Expression | None


@dataclass(frozen=True)
class Lane:
    """The diagram of a straight move at a target. `mover` and `target` are labels."""

    mover: str
    target: str
    gap: Expression
    moved: Expression | None
    reach: Expression | None
    marks: tuple[Mark, ...]


class OverlayKind(StrEnum):
    RING = "ring"  # A range around a base.
    FLAG = "flag"  # A label beside a piece.
    TAPE = "tape"  # The gap between two pieces.
    PATH = "path"  # A base's move.


@dataclass(frozen=True)
class Overlay:
    """Something to draw on the table for `each` of some pieces.

    The other expressions call that piece `it`. A ring with a `heading` covers only the `arc`
    around that heading.
    """

    kind: OverlayKind
    each: Expression
    when: Expression | None
    label: Sentence | None
    length: Expression | None
    heading: Expression | None
    arc: Expression | None
    to: Expression | None
    tone: Tone


@dataclass(frozen=True)
class Shade:
    """The colour and the label of the directions in a fan for which a condition holds."""

    when: Expression
    label: str
    tone: Tone


@dataclass(frozen=True)
class FanDrawing:
    """How to draw a fan of directions around a base.

    `fan` names the finding, and `sets` is the path of the angle that choosing a direction sets.
    `shades` are best first. Within one shade, the direction with less to `avoid` is better.
    """

    fan: str
    sets: str
    base: Expression
    length: Expression
    shades: tuple[Shade, ...]
    avoid: Expression | None


@dataclass(frozen=True)
class LayoutEntry:
    """A piece to put in a `field` of the table, when a typed situation is laid out."""

    field: str
    when: Expression | None
    values: Mapping[str, Expression]


@dataclass(frozen=True)
class Drawing:
    """What to draw on the table.

    `try_angles` says when a typed lane is worth laying out, to see whether an angle does better.
    """

    scope: str
    overlays: tuple[Overlay, ...]
    fan: FanDrawing | None
    layout: tuple[LayoutEntry, ...]
    try_angles: Expression | None


@dataclass(frozen=True)
class Chart:
    """A bar chart of chances.

    It `shows` one of three things: dice on their own, a condition `by` a roll, or a chance `by`
    some other fact, which then takes each value in `span`.
    """

    title: str
    shows: Expression
    by: str | None
    span: range
    when: Expression | None
