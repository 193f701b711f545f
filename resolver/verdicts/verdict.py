"""Explains an evaluation. Every sentence and citation here comes from its trace."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from resolver.evaluation.decisions import Contender, Decision
from resolver.evaluation.engine import Evaluation, Measured
from resolver.expressions.wording import listed
from resolver.rulebook import Authority, Finding, Rule, Rulebook, Ruling
from resolver.situations.facts import label_at
from resolver.values import Reading, Status, Undecided, Value


class Reason(NamedTuple):
    rule: Rule
    because: str
    cites: tuple[Ruling, ...]


@dataclass(frozen=True)
class Candidate:
    value: Value
    because: str
    rulings: tuple[Ruling, ...]


@dataclass(frozen=True)
class Conclusion:
    """One finding in a verdict. `rulings` has the deciding one first, then its foundations."""

    finding: Finding
    status: Status
    because: str
    value: Value = None
    reasons: tuple[Reason, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    assumed: Mapping[str, Value] = field(default_factory=dict)
    needs: tuple[str, ...] = ()
    candidates: tuple[Candidate, ...] = ()

    @property
    def unconfirmed(self) -> bool:
        return any(ruling.authority is Authority.UNCONFIRMED for ruling in self.rulings)


class Support(NamedTuple):
    """All that a reading rests on. Dicts serve as ordered sets."""

    rules: dict[Rule, None]
    assumed: dict[str, Value]


class Verdict:
    def __init__(self, evaluation: Evaluation) -> None:
        self.evaluation = evaluation
        self.rulebook = evaluation.rulebook
        self.has_table = evaluation.situation.get(self.rulebook.table) is not None
        self._conclusions: dict[str, Conclusion] = {}
        self._supports: dict[Reading, Support] = {}

    def __getitem__(self, name: str) -> Conclusion:
        if name not in self._conclusions:
            self._conclusions[name] = self._conclude(self.decision(name))
        return self._conclusions[name]

    def decision(self, name: str) -> Decision:
        decision = self.evaluation.read(name)
        assert isinstance(decision, Decision)
        return decision

    def assumed(self, names: Iterable[str]) -> dict[str, Value]:
        """The assumptions that these findings leaned on, in the rulebook's order."""
        found = {path: value for name in names for path, value in self[name].assumed.items()}
        return {path: found[path] for path in in_order(self.rulebook, found)}

    @property
    def scope(self) -> str:
        drawing = self.rulebook.drawing
        return drawing.scope if drawing and self.has_table else self.rulebook.scope

    def measured(self) -> dict[str, Value]:
        """The facts that the table supplied."""
        names = (
            n for n, fact in self.rulebook.facts.items() if fact.measure and fact.measure.value
        )
        readings = map(self.evaluation.read, names if self.has_table else ())
        return {
            each.name: each.value
            for each in readings
            if isinstance(each, Measured) and not isinstance(each.value, Undecided)
        }

    def ignored(self) -> dict[str, Value]:
        """What was typed for a fact that the table supplies, or makes meaningless."""
        return {
            name: value
            for name, value in self.evaluation.situation.items()
            if self.has_table and self.rulebook.facts[name].measure
            if isinstance(self.evaluation.read(name), Measured)
        }

    def beaten(self, name: str) -> list[Reason]:
        """The rules that fired, would have given something else, and were overridden."""
        decision = self.decision(name)
        return [
            self._reason(rule)
            for rule in decision.beaten
            if not rule.is_otherwise
            if rule.adds or not rule.then or rule.then.run(self.evaluation) != decision.value
        ]

    def workings(self, name: str) -> list[Reason]:
        """The steps through internal findings that led to this one, earliest first."""
        found: dict[str, None] = {}

        def visit(reading: Reading) -> None:
            for read in reading.reads:
                finding = self.rulebook.findings.get(read.name)
                if read.name not in seen and (finding is None or finding.internal):
                    seen.add(read.name)
                    visit(read)
                    if finding and self.evaluation.readings.get(read.name) is read:
                        found[read.name] = None

        seen: set[str] = set()
        visit(self.decision(name))
        return [reason for each in found for reason in self[each].reasons]

    def support(self, reading: Reading) -> Support:
        if reading not in self._supports:
            standing = reading.standing if isinstance(reading, Decision) else ()
            support = Support(dict.fromkeys(each.rule for each in standing), {})
            if reading.assumed and not isinstance(reading.value, Undecided):
                support.assumed[reading.name] = reading.value
            self.evaluation.budget.spend(len(reading.reads) // 4)
            for read in dict.fromkeys(reading.reads):
                if type(read) is Reading and not read.reads:  # Most are plain facts.
                    if read.assumed and not isinstance(read.value, Undecided):
                        support.assumed[read.name] = read.value
                    continue
                below = self.support(read)
                self.evaluation.budget.spend(1 + (len(below.rules) + len(below.assumed)) // 8)
                support.rules.update(below.rules)
                support.assumed.update(below.assumed)
            self._supports[reading] = support
        return self._supports[reading]

    def _reason(self, rule: Rule) -> Reason:
        return Reason(rule, rule.because.fill(self.evaluation), self._cites(rule))

    def _cites(self, rule: Rule) -> tuple[Ruling, ...]:
        is_dated = rule in self.rulebook.dated_rules
        return rule.cites_on(self.evaluation.as_of) if is_dated else rule.cites

    def _conclude(self, decision: Decision) -> Conclusion:
        finding, value = self.rulebook.findings[decision.name], decision.value
        support = self.support(decision)
        assumed = {path: support.assumed[path] for path in in_order(self.rulebook, support.assumed)}
        reasons = tuple(self._reason(each.rule) for each in decision.standing)
        because = " ".join(dict.fromkeys(reason.because for reason in reasons))
        cited = {each.id: each for rule in support.rules for each in self._cites(rule)}
        conclusion = Conclusion(
            finding, Status.DECIDED, because, value, reasons, tuple(cited.values()), assumed
        )
        if not isinstance(value, Undecided):
            return conclusion
        conclusion = replace(conclusion, status=value.status, value=None)
        if value.status is Status.NEEDS_FACTS:
            needs = in_order(self.rulebook, value.needs)
            labels = listed(label_at(self.rulebook.facts, path) for path in needs)
            because = f"This depends on: {labels}."
            return replace(conclusion, because=because, reasons=(), rulings=(), needs=needs)
        if value.status is Status.DISPUTED:
            return self._disputed(conclusion, value.origin)
        return replace(conclusion, because=because or self._why_silent(decision, value))

    def _why_silent(self, decision: Decision, undecided: Undecided) -> str:
        if undecided.reason:
            return undecided.reason
        if undecided.origin != decision.name:
            origin = self[undecided.origin]
            if origin.status is undecided.status:
                return origin.because
        if undecided.status is Status.NOT_COVERED:
            return "No rule in force speaks to this."
        if sentence := self.rulebook.findings[decision.name].not_applicable:
            return sentence.fill(self.evaluation)
        causes = [self[read.name].because for read in decision.reads if isinstance(read, Decision)]
        return " ".join(dict.fromkeys(["This does not arise.", *causes]))

    def _disputed(self, conclusion: Conclusion, origin: str) -> Conclusion:
        """Each side of the dispute, carried through to what it would make of this finding."""
        candidates = []
        for side in self.decision(origin).standing:
            supposed = Verdict(self.evaluation.supposing(_settled(origin, side)))
            if isinstance(supposed.decision(conclusion.finding.name).value, Undecided):
                continue
            outcome = supposed[conclusion.finding.name]
            because = " ".join(dict.fromkeys([supposed[origin].because, outcome.because]))
            rulings = tuple(dict.fromkeys([*self._cites(side.rule), *outcome.rulings]))
            candidates.append(Candidate(outcome.value, because, rulings))
        label = self.rulebook.findings[origin].label
        because = f"The rulings disagree about “{label}”, and none overrides the other."
        return replace(conclusion, because=because, reasons=(), candidates=tuple(candidates))


def _settled(name: str, side: Contender) -> Decision:
    return Decision(name, side.value, side.reads, standing=(side,))


def in_order(rulebook: Rulebook, paths: Collection[str]) -> tuple[str, ...]:
    """Paths to facts in the rulebook's order, and within a list in the order entered."""

    places = rulebook.fact_places

    def place(path: str) -> tuple[int, list[str]]:
        name, *rest = path.split(".")
        return places[name], [part.zfill(6) for part in rest]

    if all(map(places.__contains__, paths)):
        return tuple(sorted(paths, key=places.__getitem__))
    return tuple(sorted(paths, key=place))
