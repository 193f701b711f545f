"""The shape of a rulebook document. Names, types and citations are checked afterwards.

docs/rule-language.md and docs/table.md say what each key means.
"""

from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

from resolver.abilities import Affects, Combining, Role
from resolver.figures.declarations import MarkKind, OverlayKind
from resolver.rulebook import Authority
from resolver.situations.facts import FactType
from resolver.values import Tone

LANGUAGE = 2
# The sections that a rulebook of language 1 may not have.
SINCE_LANGUAGE_2 = ("effects", "abilities", "stats", "catalogue")


def _as_text(raw: object) -> object:
    """Turns a bare number or truth value, as in `then: 3`, back into an expression's text."""
    if isinstance(raw, bool):
        return str(raw).lower()
    if isinstance(raw, int | float | Decimal):
        return str(raw)
    return raw


def _add_labels(raw: object) -> object:
    """Makes up a label for each choice, where the choices are a plain list of names."""
    if isinstance(raw, list) and all(isinstance(name, str) for name in raw):
        return {name: name.replace("_", " ").capitalize() for name in raw}
    return raw


Name = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$", max_length=60)]
Id = Annotated[str, StringConstraints(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$", max_length=80)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
ShortText = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]
# The text of an expression, a number or a date, which is parsed later.
Source = Annotated[str, BeforeValidator(_as_text)]
Choices = Annotated[dict[Name, Text], BeforeValidator(_add_labels)]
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

_PictureRow = Annotated[list[ShortText], Field(max_length=5)]


class Schema(BaseModel):
    """A part of the document. Unknown keys are refused, since most are misspellings."""

    model_config = ConfigDict(extra="forbid", frozen=True)


class FactSchema(Schema):
    """A fact, or one field of a record."""

    type: FactType
    label: Text
    help: str = ""
    group: str = ""
    choices: Choices = {}
    abilities_of: Role | None = None
    min: Source | None = None
    max: Source | None = None
    fields: dict[Name, "FactSchema"] = {}
    key: Name | None = None
    item: str = ""
    of: Name | None = None
    assume: Any = None
    assume_from: Source | None = None
    assume_label: str = ""
    assume_if_named: Source | None = None
    ask_once_given: list[Name] = []
    dice: Source | None = None
    aliases: list[Name] = []
    whose: Literal["charger", "target", "either"] | None = None
    said: Annotated[str, StringConstraints(max_length=2000)] = ""
    picture: Annotated[list[_PictureRow], Field(max_length=5)] = []
    less: str = ""
    more: str = ""
    # For the table and its fields.
    shape: Literal["base", "polygon"] | None = None
    look: Name | None = None
    optional: bool = False
    marker: bool = False
    towards: Name | None = None
    reserved: list[str] = []
    # For a fact that the table supplies, or makes meaningless.
    measured: Source | None = None
    measured_if: Source | None = None
    may_overrule: bool = False
    off_table: bool = False


class OtherwiseSchema(Schema):
    """The value of a finding when no rule sets one."""

    then: Source
    because: Text
    cites: list[Id] = []


class CircumstanceSchema(Schema):
    label: Text
    facts: list[Name] = Field(min_length=1)
    sets: dict[str, Any] = {}
    asks: list[Name] = []


class ConsequenceSchema(Schema):
    when: Source
    say: Text
    aside: bool = False


class FindingSchema(Schema):
    type: FindingType
    label: Text
    aliases: list[Name] = []
    step: Id | None = None
    choices: Choices = {}
    internal: bool = False
    only_if: Source | None = None
    not_applicable: Text | None = None
    otherwise: OtherwiseSchema | None = None
    consequences: list[ConsequenceSchema] = []
    # For a fan.
    varies: Name | None = None
    supposing: dict[str, Any] = {}
    ignoring: list[Name] = []


class RuleSchema(Schema):
    id: Id
    finding: Name
    when: Source | None = None
    then: Source | None = None
    add: Source | None = None
    not_covered: bool = False
    group: Id | None = None
    overrides: list[Id] = []
    because: Text
    cites: list[Id] = []


class EffectKindSchema(Schema):
    type: Literal["yes_no", "number", "distance"]
    label: Text
    says: Text
    on: Role = Role.CHARGER
    combine: Combining = Combining.SUM
    cites: list[Id] = []


class EffectSchema(Schema):
    kind: Name | None = None
    amount: Source | None = None
    grants: Name | None = None
    condition: str = Field("", max_length=300)


class AbilitySchema(Schema):
    name: ShortText
    spellings: list[ShortText] = Field([], max_length=20)
    affects: Affects = Affects.HOLDER
    condition: str = Field("", max_length=300)
    effects: list[EffectSchema] = Field([], max_length=20)
    note: str = Field("", max_length=300)
    not_counted_on: list[Role] = Field([], max_length=2)
    irrelevant: bool = False
    cites: list[Id] = []


class StatSchema(Schema):
    label: Text
    charger: list[str] = []
    target: list[str] = []


class StatSourceSchema(Schema):
    profile: str = ""
    characteristic: str = ""
    rule: str = ""
    keyword: str = ""
    kinds: dict[ShortText, ShortText] = Field({}, max_length=100)
    number: int | None = Field(None, ge=1)


class PatternEffectSchema(Schema):
    kind: Name
    amount: int | None = Field(None, ge=-100, le=100)


class TextPatternSchema(Schema):
    says: Text
    effects: list[PatternEffectSchema] = Field(min_length=1, max_length=20)
    affects: Affects = Affects.HOLDER
    condition: str = Field("", max_length=200)


class CatalogueSchema(Schema):
    """How to read the game's catalogues and rosters. The first four list types of profile."""

    stat_lines: list[ShortText] = Field(min_length=1)
    abilities: list[ShortText] = []
    weapons: list[ShortText] = []
    ignored: list[ShortText] = []
    keywords: list[ShortText] = Field([], max_length=200)
    systems: list[ShortText] = Field([], max_length=20)
    not_in_this_edition: list[ShortText] = Field([], max_length=20)
    stats: dict[Name, StatSourceSchema] = {}
    charge_words: list[ShortText] = Field(min_length=1, max_length=200)
    unrelated_phrases: list[ShortText] = Field([], max_length=200)
    reversing_words: list[ShortText] = Field([], max_length=200)
    patterns: list[TextPatternSchema] = Field([], max_length=100)


class RulingSchema(Schema):
    """The rulebook's copy of what evaluation needs from a ruling."""

    title: Text
    authority: Authority
    start: Source | None = Field(None, alias="from")
    until: Source | None = None
    revision: int = 0
    superseded_by: str = ""


class StepSchema(Schema):
    label: Text
    who: str = ""
    about: str = ""


class HeadlineSchema(Schema):
    when: Source
    say: Text
    tone: Tone


class MarkSchema(Schema):
    kind: MarkKind
    label: Text
    at: Source
    length: Source | None = None
    when: Source | None = None


class LaneSchema(Schema):
    mover: Text
    target: Text
    gap: Source
    moved: Source | None = None
    reach: Source | None = None
    marks: list[MarkSchema] = []


class ChartSchema(Schema):
    title: Text
    shows: Source
    by: Name | None = None
    start: int = Field(0, alias="from", ge=-1000, le=1000)
    to: int = Field(0, ge=-1000, le=1000)
    when: Source | None = None


class OverlaySchema(Schema):
    kind: OverlayKind
    each: Source
    when: Source | None = None
    label: Text | None = None
    length: Source | None = None
    heading: Source | None = None
    arc: Source | None = None
    to: Source | None = None
    tone: Tone = Tone.OPEN


class ShadeSchema(Schema):
    when: Source
    label: Text
    tone: Tone


class FanSchema(Schema):
    """How a fan is drawn. The fan itself is a finding."""

    of: Name
    sets: Name
    base: Source
    length: Source
    shades: list[ShadeSchema] = Field(min_length=1)
    avoid: Source | None = None


class LayoutEntrySchema(Schema):
    """One entry of a drawing's `layout`."""

    put: Name
    when: Source | None = None
    values: dict[Name, Source] = Field(alias="with")


class DrawingSchema(Schema):
    scope: str = ""
    overlays: list[OverlaySchema] = []
    fan: FanSchema | None = None
    layout: list[LayoutEntrySchema] = []
    try_angles: Source | None = None


class QuestionSchema(Schema):
    title: Text
    about: str = ""
    answer: Name
    findings: list[Name] = []
    odds: list[Name] = []
    facts: list[Name] = []
    scope: str = ""
    featured: list[str] = []
    premise: dict[str, Any] = {}
    opens_with: dict[str, Any] = {}
    headlines: list[HeadlineSchema] = []
    lane: Id | None = None
    charts: list[ChartSchema] = []
    aliases: list[Id] = []


class ExampleSchema(Schema):
    name: Text
    given: dict[str, Any]
    as_of: Source | None = None
    expect: dict[Name, Any] = {}
    needs: dict[Name, list[str]] = {}
    not_applicable: list[Name] = []
    not_covered: list[Name] = []
    disputed: list[Name] = []
    refused: list[str] = []


class RulebookSchema(Schema):
    """The whole document."""

    language: int
    scope: str = ""
    steps: dict[Id, StepSchema] = {}
    facts: dict[Name, FactSchema] = {}
    circumstances: dict[Id, CircumstanceSchema] = {}
    findings: dict[Name, FindingSchema] = {}
    rules: list[RuleSchema] = []
    effects: dict[Name, EffectKindSchema] = {}
    abilities: dict[Name, AbilitySchema] = {}
    stats: dict[Name, StatSchema] = {}
    catalogue: CatalogueSchema | None = None
    rulings: dict[Id, RulingSchema] = {}
    lanes: dict[Id, LaneSchema] = {}
    drawing: DrawingSchema | None = None
    retired: list[str] = []
    questions: dict[Id, QuestionSchema] = {}
    examples: list[ExampleSchema] = []


def all_keys() -> set[str]:
    """Every key that any part of a document may have."""
    keys = set()
    for schema in Schema.__subclasses__():
        for name, field in schema.model_fields.items():
            keys.add(field.alias or name)
    return keys
