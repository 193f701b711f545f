"""A loaded rulebook: one immutable version of a game's facts, findings, rules and questions."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from functools import cached_property

from resolver.abilities import CONDITIONS, Ability, Combining, Role
from resolver.catalogue import CatalogueMapping
from resolver.expressions.compiler import Expression
from resolver.expressions.sentences import Sentence
from resolver.expressions.types import Type
from resolver.figures.declarations import Chart, Drawing, Lane
from resolver.limits import Limits
from resolver.names import name_key
from resolver.profiles import Stat
from resolver.situations.circumstances import Circumstance
from resolver.situations.facts import Fact, FactType
from resolver.situations.read import Situation
from resolver.values import Status, Tone, Value

# What deciding a finding costs from the budget, on top of the size of its expressions.
_STEPS_PER_FINDING = 10
_STEPS_PER_EXPRESSION = 2
# A key comes from a URL, so it could have any number of dots.
_MAX_KEY_SPLITS = 8
# An ability's id, and a digest of the condition's words.
_CONDITION_NAME = re.compile(r"\w+_[0-9a-f]{4}")


class Authority(StrEnum):
    """Who made a ruling, and so how far it can be trusted."""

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
        """Whether `start <= day < until`. An end that is None is open."""
        has_started = self.start is None or self.start <= day
        has_lapsed = self.until is not None and self.until <= day
        return has_started and not has_lapsed

    def is_version_of(self, other: "Ruling") -> bool:
        """Whether either ruling supersedes the other."""
        return other.id in self.successors or self.id in other.successors


@dataclass(frozen=True, eq=False)
class Rule:
    """A condition under which a finding has a value, and the rulings that say so.

    `then` is None where the rule says "not covered". A rule that `adds` is a modifier.
    `beaten_by` has the ids of the rules that override this one, directly or through others.
    `ability` is blank, except in the rules that the loader makes from an ability's effects.
    Another rule can override all the rules of a `group` at once.
    """

    id: str
    finding: str
    when: Expression | None
    then: Expression | None
    because: Sentence
    cites: tuple[Ruling, ...]
    adds: bool = False
    is_otherwise: bool = False
    beaten_by: frozenset[str] = frozenset()
    ability: str = ""
    group: str = ""

    @property
    def expressions(self) -> list[Expression]:
        return [expression for expression in (self.when, self.then) if expression]

    def cites_on(self, day: date) -> tuple[Ruling, ...]:
        """Returns the rulings that the rule rests on, on one day.

        Where it cites both a ruling and a successor, the one in force stands for the other.
        """
        in_force = [ruling for ruling in self.cites if ruling.in_force(day)]
        rulings = []
        for ruling in self.cites:
            if ruling.in_force(day) or not any(ruling.is_version_of(other) for other in in_force):
                rulings.append(ruling)
        return tuple(rulings)

    def in_force(self, day: date) -> bool:
        """Whether every ruling that the rule rests on is in force."""
        return all(ruling.in_force(day) for ruling in self.cites_on(day))


@dataclass(frozen=True)
class Fan:
    """A range of values to try for the finding `varies`, with some facts set or left out."""

    varies: str
    supposing: Situation
    ignoring: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Consequence:
    """A sentence about a finding, which is added to every answer that it bears on.

    An aside adds to an answer and takes nothing from it, so it leaves the tone alone.
    """

    finding: str
    when: Expression
    say: Sentence
    is_aside: bool = False


@dataclass(frozen=True)
class AbilityEffect:
    """An effect that having some ability gives, perhaps through others that it grants.

    It counts if each field of `conditions` is yes. Effects with one `source` count once.
    """

    rule: Rule
    amount: Value
    source: tuple[str, int]
    conditions: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class EffectKind:
    """What makes a finding a kind of effect: the abilities in the set `fact` decide it."""

    role: Role
    fact: str
    combining: Combining
    by_ability: Mapping[str, tuple[AbilityEffect, ...]]
    cites: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Finding:
    """One conclusion that a verdict can reach, and the rules that decide it.

    An `internal` finding is a named value that rules share, and is no part of the API. When the
    `gate` is false the finding does not apply, and `not_applicable` says why. A kind of effect is
    an internal finding with no rules of its own.
    """

    name: str
    type_name: str
    type: Type
    label: str
    step: str
    internal: bool
    gate: Expression | None
    not_applicable: Sentence | None
    rules: tuple[Rule, ...]
    consequences: tuple[Consequence, ...] = ()
    fan: Fan | None = None
    effect_kind: EffectKind | None = None
    aliases: tuple[str, ...] = ()

    @cached_property
    def expressions(self) -> list[Expression]:
        """The gate, and every rule's condition and value."""
        expressions = []
        if self.gate:
            expressions.append(self.gate)
        for rule in self.rules:
            expressions += rule.expressions
        return expressions

    @cached_property
    def cost(self) -> int:
        """The steps that deciding the finding takes from a request's budget."""
        steps = _STEPS_PER_FINDING
        for expression in self.expressions:
            steps += _STEPS_PER_EXPRESSION + expression.size
        return steps


@dataclass(frozen=True)
class Step:
    """A stage in the order of play, under which a verdict groups its findings."""

    id: str
    label: str
    who: str = ""
    about: str = ""


@dataclass(frozen=True, eq=False)
class Headline:
    """A sentence that answers a question when its condition holds."""

    when: Expression
    say: Sentence
    tone: Tone


@dataclass(frozen=True, eq=False)
class Question:
    """A named set of findings, and what a widget shows of them.

    `answer` names the main finding. `facts` are always shown. `odds` are findings that are shown
    apart, and whose facts are optional. `premise` is what asking the question takes for granted.
    `circumstances` are those that could change the verdict, and `featured` has the ids of the
    ones to offer first. `scope`, unless blank, takes the place of the rulebook's.
    """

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
    scope: str
    featured: tuple[str, ...]
    premise: Situation
    consequences: tuple[Consequence, ...] = ()
    circumstances: tuple[Circumstance, ...] = ()
    # The facts and findings that its verdict could read.
    rests_on: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Expectation:
    """What an example expects of one finding. With `places`, the value is a rounded one."""

    finding: str
    status: Status
    value: Value = None
    places: int | None = None
    needs: frozenset[str] = frozenset()


@dataclass(frozen=True, eq=False)
class Example:
    """A saved situation, with the findings that it must give.

    `given` is left unparsed, since an example may be there to show that the facts named in
    `refused` are refused.
    """

    name: str
    given: Mapping[str, object]
    as_of: date | None
    expectations: tuple[Expectation, ...]
    refused: frozenset[str]


@dataclass(frozen=True, eq=False)
class Rulebook:
    """One version of a game's rules, checked and compiled.

    `findings` are in the order of play. `retired` are the paths of facts that earlier versions had.
    """

    scope: str
    steps: Mapping[str, Step]
    facts: Mapping[str, Fact]
    circumstances: Mapping[str, Circumstance]
    findings: Mapping[str, Finding]
    abilities: Mapping[str, Ability]
    stats: Mapping[str, Stat]
    catalogue: CatalogueMapping | None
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
        """The name of the fact that is the table, or an empty string if there is none."""
        for name, fact in self.facts.items():
            if fact.type is FactType.TABLE:
                return name
        return ""

    @cached_property
    def effect_kinds(self) -> Mapping[str, Finding]:
        return {name: finding for name, finding in self.findings.items() if finding.effect_kind}

    @cached_property
    def ability_facts(self) -> Mapping[Role, Fact]:
        """The set that holds each side's abilities. A game may have one, both or neither."""
        return {fact.abilities_of: fact for fact in self.facts.values() if fact.abilities_of}

    def find_ability(self, name: str) -> Ability | None:
        """Finds an ability by its id, its name or another spelling."""
        for fact in self.ability_facts.values():
            return self.abilities.get(fact.spellings.get(name_key(name), ""))
        return None

    @cached_property
    def circumstance_of(self) -> Mapping[str, Circumstance]:
        """The circumstance that each fact but the table belongs to."""
        circumstances = {}
        for circumstance in self.circumstances.values():
            for name in circumstance.facts:
                circumstances[name] = circumstance
        return circumstances

    @cached_property
    def fans(self) -> Mapping[str, Fan]:
        return {name: finding.fan for name, finding in self.findings.items() if finding.fan}

    @cached_property
    def fact_positions(self) -> Mapping[str, int]:
        return {name: position for position, name in enumerate(self.facts)}

    @cached_property
    def dated_rules(self) -> frozenset[Rule]:
        """The rules that cite a ruling with a start or an end. The rest are always in force."""
        dated = set()
        for rule in (*self.rules.values(), *self.ability_rules):
            if any(ruling.start or ruling.until for ruling in rule.cites):
                dated.add(rule)
        return frozenset(dated)

    @cached_property
    def ability_rules(self) -> list[Rule]:
        """The rules that the loader has made from abilities' effects."""
        rules = []
        for finding in self.findings.values():
            if finding.effect_kind:
                for effects in finding.effect_kind.by_ability.values():
                    rules += [effect.rule for effect in effects]
        return rules

    @cached_property
    def reads(self) -> Mapping[str, frozenset[str]]:
        """For each fact and finding, the names that its own expressions mention."""
        reads = {}
        for fact in self.facts.values():
            reads[fact.name] = _names_in(fact.expressions).union(fact.ask_once_given)
            if fact.measure and self.table:
                # Having a table at all changes how this fact is read.
                reads[fact.name] |= {self.table}
        for finding in self.findings.values():
            reads[finding.name] = _names_in(finding.expressions)
            if finding.effect_kind:
                reads[finding.name] = frozenset([finding.effect_kind.fact, CONDITIONS])
        return reads

    @cached_property
    def _read_by(self) -> Mapping[str, list[str]]:
        """For each fact and finding, the names of those whose expressions mention it."""
        readers: dict[str, list[str]] = {name: [] for name in self.reads}
        for reader, names in self.reads.items():
            for name in names:
                readers[name].append(reader)
        return readers

    @cached_property
    def assumed_if_named(self) -> Mapping[str, str]:
        """What is taken for granted of any charger that is picked by name, as text by fact."""
        facts = self.facts.values()
        return {fact.name: fact.assume_if_named for fact in facts if fact.assume_if_named}

    def is_read_only_by_effects(self, name: str) -> bool:
        """Whether a set of abilities counts only through effects, with no rule that names one."""
        return all(reader in self.effect_kinds for reader in self._read_by[name])

    def dependents(self, name: str) -> frozenset[str]:
        """Returns `name`, and the facts and findings that could change when it does."""
        if name not in self._dependents:
            self._dependents[name] = reachable([name], self._read_by)
        return self._dependents[name]

    @cached_property
    def rules(self) -> Mapping[str, Rule]:
        """Every rule that was written as one, by id."""
        rules = {}
        for finding in self.findings.values():
            for rule in finding.rules:
                rules[rule.id] = rule
        return rules

    def is_retired(self, key: str) -> bool:
        """Whether a URL's key names a retired fact, or a field inside one.

        The key may number a list's rows, as `moves.1.terrain` does.
        """
        record, _, field_name = key.partition(".")
        if field_name and record in self.facts and self.facts[record].is_sparse:
            # A condition goes when its ability does, or is worded anew.
            is_condition = _CONDITION_NAME.fullmatch(field_name) is not None
            return is_condition and field_name not in self.facts[record].fields
        if not self.retired:
            return False
        names = []
        for part in key.split(".", _MAX_KEY_SPLITS):
            if part.isdigit():
                continue
            names.append(part)
            if ".".join(names) in self.retired:
                return True
        return False

    def last_change_day(self, today: date) -> date:
        """Returns the last day on which a cited ruling starts or lapses, or today if later."""
        days = [today]
        for rule in self.dated_rules:
            for ruling in rule.cites:
                days += [day for day in (ruling.start, ruling.until) if day]
        return max(days)

    @cached_property
    def finding_names(self) -> Mapping[str, str]:
        """The name that each public finding has now, by that name and by each of its aliases."""
        names = {}
        for name in self.public_findings:
            names.update(dict.fromkeys((name, *self.findings[name].aliases), name))
        return names

    def find_question(self, *names: str) -> Question | None:
        """Finds a question by its id or an alias, trying each of `names` in turn."""
        questions_by_name = {}
        for question in self.questions.values():
            for name in (question.id, *question.aliases):
                questions_by_name[name] = question
        for name in names:
            if name in questions_by_name:
                return questions_by_name[name]
        return None


@dataclass(frozen=True)
class DatedRulebook:
    """A compiled rulebook, its number and a date.

    `number` says which published version this is, and `as_of` picks the rulings in force.
    """

    rulebook: Rulebook
    number: int
    as_of: date


def reachable(starts: Iterable[str], edges: Mapping[str, Iterable[str]]) -> frozenset[str]:
    """Returns `starts`, and every name that a chain of `edges` leads to from them."""
    reached = set(starts)
    waiting = list(reached)
    while waiting:
        name = waiting.pop()
        newly_reached = set(edges.get(name, ())) - reached
        reached |= newly_reached
        waiting += newly_reached
    return frozenset(reached)


def _names_in(expressions: Iterable[Expression]) -> frozenset[str]:
    names: set[str] = set()
    for expression in expressions:
        names |= expression.names
    return frozenset(names)
