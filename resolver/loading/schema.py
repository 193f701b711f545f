"""The shape of a rulebook document. Names, types and citations are checked afterwards."""

from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from resolver.figures.declarations import MarkKind, OverlayKind
from resolver.rulebook import Authority
from resolver.situations.facts import FactType
from resolver.values import Tone

LANGUAGE = 1


def _as_text(raw: object) -> object:
    if isinstance(raw, bool):
        return str(raw).lower()
    return str(raw) if isinstance(raw, int | float | Decimal) else raw


def _labelled(raw: object) -> object:
    if isinstance(raw, list) and all(isinstance(name, str) for name in raw):
        return {name: name.replace("_", " ").capitalize() for name in raw}
    return raw


Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$", max_length=60)]
Id = Annotated[str, StringConstraints(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=80)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Source = Annotated[str, BeforeValidator(_as_text)]
Choices = Annotated[dict[Name, Text], BeforeValidator(_labelled)]
FindingType = Literal[
    "yes_no",
    "number",
    "distance",
    "chance",
    "choice",
    "text",
    "names",
    "dice",
    "base",
    "pieces",
    "fan",
]
Look = Literal["mover", "target", "friend", "enemy", "marker", "rough", "obstacle", "obstruction"]


class Shape(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class FactShape(Shape):
    type: FactType
    label: Text
    help: str = ""
    group: str = ""
    choices: Choices = {}
    min: Source | None = None
    max: Source | None = None
    fields: dict[Name, "FactShape"] = {}
    key: Name | None = None
    item: str = ""
    of: Name | None = None
    assume: Any = None
    assume_from: Source | None = None
    assume_label: str = ""
    dice: Source | None = None
    aliases: list[Name] = []
    less: str = ""
    more: str = ""
    shape: Literal["base", "polygon"] | None = None
    look: Name | None = None
    optional: bool = False
    marker: bool = False
    towards: Name | None = None
    reserved: list[str] = []
    measured: Source | None = None
    measured_if: Source | None = None
    may_overrule: bool = False
    off_table: bool = False


class OtherwiseShape(Shape):
    then: Source
    because: Text
    cites: list[Id] = []


class FindingShape(Shape):
    type: FindingType
    label: Text
    step: Id | None = None
    choices: Choices = {}
    internal: bool = False
    only_if: Source | None = None
    not_applicable: Text | None = None
    otherwise: OtherwiseShape | None = None
    varies: Name | None = None
    supposing: dict[str, Any] = {}
    ignoring: list[Name] = []


class RuleShape(Shape):
    id: Id
    finding: Name
    when: Source | None = None
    then: Source | None = None
    add: Source | None = None
    not_covered: bool = False
    overrides: list[Id] = []
    because: Text
    cites: list[Id] = []


class RulingShape(Shape):
    title: Text
    authority: Authority
    start: Source | None = Field(None, alias="from")
    until: Source | None = None
    revision: int = 0
    superseded_by: str = ""


class StepShape(Shape):
    label: Text
    who: str = ""
    about: str = ""


class HeadlineShape(Shape):
    when: Source
    say: Text
    tone: Tone


class MarkShape(Shape):
    kind: MarkKind
    label: Text
    at: Source
    length: Source | None = None
    when: Source | None = None


class LaneShape(Shape):
    mover: Text
    target: Text
    gap: Source
    moved: Source | None = None
    reach: Source | None = None
    marks: list[MarkShape] = []


class ChartShape(Shape):
    title: Text
    shows: Source
    by: Name | None = None
    start: int = Field(0, alias="from", ge=-1000, le=1000)
    to: int = Field(0, ge=-1000, le=1000)
    when: Source | None = None


class OverlayShape(Shape):
    kind: OverlayKind
    each: Source
    when: Source | None = None
    label: Text | None = None
    length: Source | None = None
    heading: Source | None = None
    to: Source | None = None
    tone: Tone = Tone.OPEN


class ShadeShape(Shape):
    when: Source
    label: Text
    tone: Tone


class FanShape(Shape):
    of: Name
    sets: Name
    base: Source
    length: Source
    shades: list[ShadeShape] = Field(min_length=1)
    avoid: Source | None = None


class PlacementShape(Shape):
    put: Name
    when: Source | None = None
    values: dict[Name, Source] = Field(alias="with")


class DrawingShape(Shape):
    scope: str = ""
    overlays: list[OverlayShape] = []
    fan: FanShape | None = None
    layout: list[PlacementShape] = []
    try_angles: Source | None = None


class QuestionShape(Shape):
    title: Text
    about: str = ""
    answer: Name
    findings: list[Name] = []
    odds: list[Name] = []
    facts: list[Name] = []
    opens_with: dict[str, Any] = {}
    headlines: list[HeadlineShape] = []
    lane: Id | None = None
    charts: list[ChartShape] = []
    aliases: list[Id] = []


class ExampleShape(Shape):
    name: Text
    given: dict[str, Any]
    as_of: Source | None = None
    expect: dict[Name, Any] = {}
    needs: dict[Name, list[str]] = {}
    not_applicable: list[Name] = []
    not_covered: list[Name] = []
    disputed: list[Name] = []
    refused: list[str] = []


class RulebookShape(Shape):
    language: int
    scope: str = ""
    steps: dict[Id, StepShape] = {}
    facts: dict[Name, FactShape] = {}
    findings: dict[Name, FindingShape] = {}
    rules: list[RuleShape] = []
    rulings: dict[Id, RulingShape] = {}
    lanes: dict[Id, LaneShape] = {}
    drawing: DrawingShape | None = None
    retired: list[str] = []
    questions: dict[Id, QuestionShape] = {}
    examples: list[ExampleShape] = []
