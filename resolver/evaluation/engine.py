"""Works out facts and findings on demand, and keeps the trace that explains them."""

from collections.abc import Mapping
from datetime import date

from resolver.evaluation.assumptions import reading_of
from resolver.evaluation.decisions import Decision, decide
from resolver.evaluation.fans import Slice, slices
from resolver.expressions import dice
from resolver.expressions.compiler import Expression
from resolver.expressions.runtime import Run
from resolver.limits import Budget
from resolver.rulebook import Finding, Rulebook
from resolver.situations.facts import Fact, Measure
from resolver.situations.read import Situation
from resolver.values import Number, Reading, Status, Undecided, Value, exact, strongest, unknown


class Measured(Reading):
    """A fact that the table supplied, whatever was typed for it."""

    __slots__ = ()


class Evaluation:
    def __init__(
        self, rulebook: Rulebook, situation: Situation, as_of: date, budget: Budget | None = None
    ) -> None:
        self.rulebook = rulebook
        self.situation = situation
        self.as_of = as_of
        self.limits = rulebook.limits
        self.budget = budget or Budget(rulebook.limits.steps)
        self.lapsed = frozenset(
            rule.id for rule in rulebook.dated_rules if not rule.in_force(as_of)
        )
        self.readings: dict[str, Reading] = {}
        self.trail: list[Reading] = []
        self.variables: dict[object, Value] = {}
        # At a point of a fan: where to leave what is the same at every point, and what is not.
        self.shared_with: tuple[dict[str, Reading], frozenset[str]] | None = None
        self._turned: dict[tuple[str, Number | None], Evaluation] = {}

    def read(self, name: str) -> Reading:
        reading = self.readings.get(name)
        if reading is None:
            finding = self.rulebook.findings.get(name)
            reading = self._decide(finding) if finding else self._fact(self.rulebook.facts[name])
            self.readings[name] = reading
            if self.shared_with and name not in self.shared_with[1]:
                self.shared_with[0][name] = reading
        self.trail.append(reading)
        return reading

    def trace(self, expression: Expression) -> tuple[Value, tuple[Reading, ...]]:
        """An expression's value, and what it rests on."""
        outer, self.trail = self.trail, []
        try:
            return expression.run(self), tuple(self.trail)
        finally:
            self.trail = outer

    def what_if(self, path: str, value: Value) -> "Evaluation":
        """The same situation with one fact changed. What cannot depend on it is not done again."""
        other = self._without(path.partition(".")[0])
        other.situation = self.changed(path, value)
        return other

    def changed(self, path: str, value: Value) -> Situation:
        name, *rest = path.split(".")
        return {**self.situation, name: _changed(self._given(name), rest, value)}

    def supposing(self, reading: Reading) -> "Evaluation":
        """The same situation with a disputed finding settled one way."""
        other = self._without(reading.name)
        other.readings[reading.name] = reading
        return other

    def chance(self, condition: Run, roll: str) -> Value:
        """The chance before the roll, whether or not its result has been entered."""
        rolled = self.rulebook.facts[roll].dice
        assert rolled is not None
        distribution = rolled.run(self)
        if isinstance(distribution, Undecided):
            return distribution
        total: Number = 0
        undecided = []
        for outcome, chance in dice.outcomes(distribution):
            other = self.what_if(roll, outcome)
            holds = condition(other)
            self.trail += other.trail
            if isinstance(holds, Undecided):
                undecided.append(holds)
            elif holds:
                total += chance
        return strongest(undecided) if undecided else exact(total)

    def slices(self, fan: str) -> list[Slice] | Undecided:
        breaks = self.read(fan).value
        return breaks if isinstance(breaks, Undecided) else slices(breaks)

    def turned(self, fan: str, value: Number) -> "Evaluation":
        """The situation at one point of a fan. Rules and the picture share it."""
        if (fan, value) not in self._turned:
            shared, varied = self._before_turning(fan), self.rulebook.fans[fan].varies
            other = self._turned[fan, value] = shared.supposing(Reading(varied, value))
            other.shared_with = (shared.readings, self.rulebook.dependents(varied))
        return self._turned[fan, value]

    def _before_turning(self, fan: str) -> "Evaluation":
        if (fan, None) not in self._turned:
            other = self._without(self.rulebook.fans[fan].varies)
            for name, value in self.rulebook.fans[fan].supposing.items():
                other = other.what_if(name, value)
            for name in self.rulebook.fans[fan].ignoring:
                other = other._without(name)
                other.situation = {k: v for k, v in other.situation.items() if k != name}
            self._turned[fan, None] = other
        return self._turned[fan, None]

    def some(self, condition: Run, fan: str) -> Value:
        parts = self.slices(fan)
        if isinstance(parts, Undecided):
            return parts
        undecided, first_trail = [], None
        for part in sorted(parts, key=lambda each: each.off_centre):
            other = self.turned(fan, part.middle)
            other.trail = []
            holds = condition(other)
            if holds is True:
                self.trail += other.trail
                return True
            first_trail = first_trail or other.trail
            if holds is not False and holds.status is not Status.NOT_APPLICABLE:
                undecided.append(holds)
        self.trail += first_trail or []
        return strongest(undecided) if undecided else False

    def _without(self, name: str) -> "Evaluation":
        self.budget.spend(10 + len(self.readings) // 4)
        stale = self.rulebook.dependents(name)
        other = Evaluation.__new__(Evaluation)  # Never a probe: that holds for its one fact only.
        vars(other).update(vars(self))
        other.readings = {key: each for key, each in self.readings.items() if key not in stale}
        other.trail, other._turned, other.shared_with = [], {}, None
        return other

    def _decide(self, finding: Finding) -> Decision:
        return decide(finding, self)

    def _given(self, name: str) -> Value:
        return self.situation.get(name, self.rulebook.facts[name].assume)

    def _fact(self, fact: Fact) -> Reading:
        if fact.measure and (measured := self._measured(fact, fact.measure)):
            return measured
        if fact.assume_from and fact.name not in self.situation:
            self.budget.spend(fact.assume_from.size)
            return Reading(fact.name, *self.trace(fact.assume_from), assumed=True)
        return reading_of(fact, self.situation, fact.name)

    def _measured(self, fact: Fact, measure: Measure) -> Reading | None:
        table = self.rulebook.table
        if table not in self.situation or (measure.may_overrule and fact.name in self.situation):
            return None
        if self.situation[table] is None:
            return Measured(fact.name, unknown(table))
        if measure.value is None:
            return Measured(fact.name, reading_of(fact, {}, fact.name).value)
        applies, reads = self.trace(measure.only_if) if measure.only_if else (True, ())
        if applies is not True:
            return Measured(fact.name, applies, reads) if applies else None
        self.budget.spend(measure.value.size)
        return Measured(fact.name, *self.trace(measure.value))


def _changed(within: Value, path: list[str], value: Value) -> Value:
    if not path:
        return value
    first, *rest = path
    if isinstance(within, Mapping):
        return {**within, first: _changed(within.get(first), rest, value)}
    index = int(first)
    return (*within[:index], _changed(within[index], rest, value), *within[index + 1 :])
