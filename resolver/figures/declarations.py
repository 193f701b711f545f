"""What a rulebook asks to have drawn: its lanes, its charts and its table."""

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
    kind: MarkKind
    label: Sentence
    at: Expression
    length: Expression | None
    when: Expression | None


@dataclass(frozen=True)
class Lane:
    """What to draw of a straight move at a target."""

    mover: str
    target: str
    gap: Expression
    moved: Expression | None
    reach: Expression | None
    marks: tuple[Mark, ...]


class OverlayKind(StrEnum):
    RING = "ring"
    FLAG = "flag"
    TAPE = "tape"
    PATH = "path"


@dataclass(frozen=True)
class Overlay:
    """Drawn for each of some bases, which its other expressions call `it`."""

    kind: OverlayKind
    each: Expression
    when: Expression | None
    label: Sentence | None
    length: Expression | None
    heading: Expression | None
    to: Expression | None
    tone: Tone


@dataclass(frozen=True)
class Shade:
    when: Expression
    label: str
    tone: Tone


@dataclass(frozen=True)
class FanDrawing:
    """`shades` are best first. Within one shade, the lane with less to `avoid` is better."""

    fan: str
    sets: str
    base: Expression
    length: Expression
    shades: tuple[Shade, ...]
    avoid: Expression | None


@dataclass(frozen=True)
class Placement:
    """One piece of the table that a typed situation is laid out as."""

    field: str
    when: Expression | None
    values: Mapping[str, Expression]


@dataclass(frozen=True)
class Drawing:
    """What to draw on the table. `try_angles` says when a typed lane is worth laying out."""

    scope: str
    overlays: tuple[Overlay, ...]
    fan: FanDrawing | None
    layout: tuple[Placement, ...]
    try_angles: Expression | None


@dataclass(frozen=True)
class Chart:
    """`shows` is dice on their own, a condition `by` a roll, or a chance `by` some other fact."""

    title: str
    shows: Expression
    by: str | None
    span: range
    when: Expression | None
