"""The shapes of requests and replies, as `openapi.json` describes them."""

from datetime import date
from typing import Any, Literal

from ninja import Schema
from pydantic import ConfigDict, Field

from resolver.abilities import AbilityStatus
from resolver.rulebook import Authority
from resolver.situations.facts import FactType
from resolver.values import Status

FindingValue = bool | int | float | str | list[str]


class Error(Schema):
    field: str
    message: str


class Errors(Schema):
    errors: list[Error]


class GameItem(Schema):
    slug: str
    name: str
    url: str


class Games(Schema):
    items: list[GameItem]


class FactItem(Schema):
    """A fact with neither `assumed` nor `assumed_label` is asked for when it matters."""

    name: str
    type: FactType
    label: str
    help: str | None = None
    choices: list[str] | None = None
    min: int | float | None = None
    max: int | float | None = None
    fields: list["FactItem"] | None = None
    key: str | None = None
    of: str | None = None
    assumed: Any = None
    assumed_label: str | None = None


class FindingItem(Schema):
    name: str
    type: str
    label: str
    step: str | None = None
    choices: list[str] | None = None


class QuestionItem(Schema):
    id: str
    title: str
    url: str
    findings: list[str]


class StepItem(Schema):
    id: str
    label: str
    who: str
    findings: list[str]


class GameDetail(GameItem):
    replaced_by: str | None = None
    rulebook: int | None = None
    facts: list[FactItem] = []
    findings: list[FindingItem] = []
    questions: list[QuestionItem] = []


class ArticleItem(Schema):
    title: str
    kind: str
    url: str


class Articles(Schema):
    count: int
    items: list[ArticleItem]


class ResolveRequest(Schema):
    """A fact left out takes its assumed value; null means "I don't know"."""

    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"situation": {}}]})

    situation: dict[str, Any]
    charger: str | None = None
    target: str | None = None
    findings: list[str] | None = None
    as_of: date | Literal[""] | None = None
    rulebook: int | Literal[""] | None = None


class RulingItem(Schema):
    id: str
    title: str
    authority: Authority
    url: str


class Candidate(Schema):
    value: FindingValue
    because: str
    rulings: list[RulingItem]


class Overridden(Schema):
    """A rule that fired, and lost to one that overrides it."""

    because: str
    rulings: list[RulingItem]


class Conclusion(Schema):
    status: Status
    because: str | None = None
    value: FindingValue | None = None
    rulings: list[RulingItem] | None = None
    assumed: dict[str, Any] | None = None
    unconfirmed: bool | None = None
    overridden: list[Overridden] | None = None
    needs: list[str] | None = None
    candidates: list[Candidate] | None = None


class Verdict(Schema):
    """`findings` and `steps` are in the order of play. `scope` is what every verdict presumes."""

    game: str
    rulebook: int
    as_of: date
    scope: str
    assumed: dict[str, Any]
    measured: dict[str, Any]
    ignored: dict[str, Any]
    retired: list[str]
    not_counted: list[str]
    steps: list[StepItem]
    findings: dict[str, Conclusion]


class Page(Schema):
    limit: int = Field(100, ge=0, le=500)
    offset: int = Field(0, ge=0, le=10**9)


class NameQuery(Page):
    q: str = ""


class HeldAbility(Schema):
    name: str
    status: AbilityStatus


class ProfileItem(Schema):
    """`move` is in inches. With several stat lines it is the first one's."""

    id: str
    name: str
    faction: str
    url: str
    move: int | float | None
    abilities: list[HeldAbility]


class Profiles(Schema):
    count: int
    items: list[ProfileItem]


class AbilityItem(Schema):
    id: str
    name: str
    url: str
    status: AbilityStatus


class Abilities(Schema):
    count: int
    items: list[AbilityItem]


class SearchQuery(Schema):
    q: str
    game: str = ""
    kind: Literal["", "guide", "clarification", "ruling", "archive", "profile", "ability"] = ""
    authority: Authority | Literal[""] = ""
    limit: int = Field(20, ge=0, le=100)
    offset: int = Field(0, ge=0, le=10**9)


class AskQuery(Schema):
    q: str
    game: str = ""


class Asked(Schema):
    """`situation` has the facts that the words state, and no others.

    `charger` and `target` are profiles' ids. `understood` says each part in words, and `ignored`
    has the words that were not understood. `url` opens the widget, which names those as left out.
    """

    game: str | None = None
    question: str | None = None
    situation: dict[str, Any] = {}
    charger: str | None = None
    target: str | None = None
    understood: list[str] = []
    ignored: list[str] = []
    url: str | None = None


class HitItem(Schema):
    """`snippet` is plain text. `highlights` are the start and end of each word found in it.

    `section` is the anchor, in the page at `url`, of the heading that the snippet is under.
    """

    title: str
    url: str
    section: str | None
    snippet: str
    highlights: list[tuple[int, int]]
    game: str
    kind: str
    authority: str | None
    superseded: bool


class Hits(Schema):
    count: int
    items: list[HitItem]
