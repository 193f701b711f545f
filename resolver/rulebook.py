"""A loaded rulebook: one immutable version of a game's facts, findings, rules and questions."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from functools import cached_property

from resolver.expressions.compiler import Expression
from resolver.expressions.sentences import Sentence
from resolver.expressions.types import Type
from resolver.figures.declarations import Chart, Drawing, Lane
from resolver.limits import Limits
from resolver.situations.facts import Fact, FactType
from resolver.situations.read import Situation
from resolver.values import Status, Tone, Value


class Authority(StrEnum):
    RULEBOOK = "rulebook"
    ERRATA = "errata"
    OFFICIAL = "official"
    PROVISIONAL = "provisional"
    PLAYTEST = "playtest"
    COMMUNITY = "community"
    UNCONFIRMED = "unconfirmed"


@dataclass(frozen=True)
class Ruling:
    """The rulebook's own copy of what evaluation needs from a ruling's article."""

    id: str
    title: str
    authority: Authority
    start: date | None = None
    until: date | None = None
    revision: int = 0
    successors: tuple[str, ...] = ()

    def in_force(self, day: date) -> bool:
        return (self.start or date.min) <= day and (self.until is None or day < self.until)


@dataclass(frozen=True, eq=False)
class Rule:
    """`then` is None where the rule says "not covered". `beaten_by` is transitive."""

    id: str
    finding: str
    when: Expression | None
    then: Expression | None
    because: Sentence
    cites: tuple[Ruling, ...]
    adds: bool = False
    is_otherwise: bool = False
    beaten_by: frozenset[str] = frozenset()

    @property
    def expressions(self) -> list[Expression]:
        return [each for each in (self.when, self.then) if each]

    def cites_on(self, day: date) -> tuple[Ruling, ...]:
        """Where it cites both a ruling and a successor, the one in force stands for the other."""
        return tuple(
            ruling
            for ruling in self.cites
            if ruling.in_force(day)
            or not any(
                other.in_force(day)
                and (other.id in ruling.successors or ruling.id in other.successors)
                for other in self.cites
            )
        )

    def in_force(self, day: date) -> bool:
        return all(ruling.in_force(day) for ruling in self.cites_on(day))


@dataclass(frozen=True)
class Fan:
    """A range of values to try for the finding `varies`, with some facts set or left out."""

    varies: str
    supposing: Situation
    ignoring: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Finding:
    """An `internal` one is a named value that rules share; it is no part of the API."""

    name: str
    type_name: str
    type: Type
    label: str
    step: str
    internal: bool
    gate: Expression | None
    not_applicable: Sentence | None
    rules: tuple[Rule, ...]
    fan: Fan | None = None

    @cached_property
    def expressions(self) -> list[Expression]:
        own = [self.gate] if self.gate else []
        return own + [each for rule in self.rules for each in rule.expressions]

    @cached_property
    def cost(self) -> int:
        return 10 + sum(each.size + 2 for each in self.expressions)


@dataclass(frozen=True)
class Step:
    id: str
    label: str
    who: str = ""
    about: str = ""


@dataclass(frozen=True, eq=False)
class Headline:
    when: Expression
    say: Sentence
    tone: Tone


@dataclass(frozen=True, eq=False)
class Question:
    """`facts` are always shown. `odds` are findings shown apart, whose facts are optional."""

    id: str
    title: str
    about: str
    answer: str
    findings: tuple[str, ...]
    odds: tuple[str, ...]
    facts: tuple[str, ...]
    opens_with: Situation
    headlines: tuple[Headline, ...]
    lane: Lane | None
    charts: tuple[Chart, ...]
    aliases: tuple[str, ...]


@dataclass(frozen=True)
class Expectation:
    finding: str
    status: Status
    value: Value = None
    places: int | None = None
    needs: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Example:
    """`given` is as it was written, since an example may be there to show that it is refused."""

    name: str
    given: Mapping[str, object]
    as_of: date | None
    expectations: tuple[Expectation, ...]
    refused: frozenset[str]


@dataclass(frozen=True, eq=False)
class Rulebook:
    """Findings are in the order of play. `retired` are the paths of facts that it once had."""

    scope: str
    steps: Mapping[str, Step]
    facts: Mapping[str, Fact]
    findings: Mapping[str, Finding]
    rulings: Mapping[str, Ruling]
    questions: Mapping[str, Question]
    examples: tuple[Example, ...]
    drawing: Drawing | None
    retired: frozenset[str]
    limits: Limits
    _dependents: dict[str, frozenset[str]] = field(default_factory=dict, repr=False)

    @cached_property
    def public_findings(self) -> list[str]:
        return [name for name, finding in self.findings.items() if not finding.internal]

    @cached_property
    def table(self) -> str:
        """The name of the fact that is the table, if there is one."""
        return next((n for n, fact in self.facts.items() if fact.type is FactType.TABLE), "")

    @cached_property
    def fans(self) -> Mapping[str, Fan]:
        return {name: finding.fan for name, finding in self.findings.items() if finding.fan}

    @cached_property
    def fact_places(self) -> Mapping[str, int]:
        return {name: place for place, name in enumerate(self.facts)}

    @cached_property
    def dated_rules(self) -> frozenset[Rule]:
        return frozenset(
            rule
            for finding in self.findings.values()
            for rule in finding.rules
            if any(ruling.start or ruling.until for ruling in rule.cites)
        )

    @cached_property
    def reads(self) -> Mapping[str, frozenset[str]]:
        """For each fact and finding, the names that its own expressions mention."""
        named: list[Fact | Finding] = [*self.facts.values(), *self.findings.values()]
        reads = {
            each.name: frozenset().union(*(expression.names for expression in each.expressions))
            for each in named
        }
        measured = (name for name, fact in self.facts.items() if fact.measure and self.table)
        return reads | {name: reads[name] | {self.table} for name in measured}

    @cached_property
    def _read_by(self) -> Mapping[str, list[str]]:
        readers: dict[str, list[str]] = {name: [] for name in self.reads}
        for reader, names in self.reads.items():
            for name in names:
                readers[name].append(reader)
        return readers

    def dependents(self, name: str) -> frozenset[str]:
        """`name`, and all that could change with it."""
        if name not in self._dependents:
            self._dependents[name] = reachable([name], self._read_by)
        return self._dependents[name]

    @cached_property
    def rules(self) -> Mapping[str, Rule]:
        return {rule.id: rule for finding in self.findings.values() for rule in finding.rules}

    def is_retired(self, key: str) -> bool:
        """`key` is as in a URL, so it may count rows and reach inside what was retired."""
        parts = [part for part in key.split(".", 8) if not part.isdigit()] if self.retired else []
        return any(".".join(parts[:length]) in self.retired for length in range(1, len(parts) + 1))

    def settled_on(self, today: date) -> date:
        """Today, or the last day to come on which a ruling that it cites starts or lapses."""
        cited = (ruling for rule in self.dated_rules for ruling in rule.cites)
        return max([today, *(day for each in cited for day in (each.start, each.until) if day)])

    def question(self, *names: str) -> Question | None:
        """By the first of these names that one has, or once had."""
        known = {n: q for q in self.questions.values() for n in (q.id, *q.aliases)}
        return next((known[name] for name in names if name in known), None)


@dataclass(frozen=True)
class DatedRulebook:
    """Which rulings were in force (`as_of`), and what the wiki had published (`number`)."""

    rulebook: Rulebook
    number: int
    as_of: date


def reachable(starts: Iterable[str], edges: Mapping[str, Iterable[str]]) -> frozenset[str]:
    found = set(starts)
    waiting = list(found)
    while waiting:
        new = set(edges.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return frozenset(found)
