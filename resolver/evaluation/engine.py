"""Works out facts and findings on demand, and keeps the trace that explains them."""

from collections.abc import Iterable, Mapping
from datetime import date

from resolver.evaluation.assumptions import read_fact
from resolver.evaluation.decisions import Trace, decide
from resolver.evaluation.effects import decide_effect
from resolver.evaluation.fans import Slice, cut_into_slices
from resolver.expressions import dice
from resolver.expressions.compiler import Expression
from resolver.expressions.runtime import Run
from resolver.limits import Budget
from resolver.rulebook import Rule, Rulebook
from resolver.situations.facts import Fact, Measure
from resolver.situations.read import Situation
from resolver.values import (
    Number,
    Reading,
    Status,
    Undecided,
    Value,
    simplify_number,
    strongest_undecided,
    unknown,
)

# What a fork costs from the budget: a fixed part, and a part for copying the readings.
_STEPS_PER_FORK = 10
_READINGS_COPIED_PER_STEP = 4


class Measured(Reading):
    """A fact that the table supplied, whatever was typed for it."""

    __slots__ = ()


class Evaluation:
    """One situation under one rulebook on one day. Each fact or finding is worked out once.

    Every "what if" is a *fork*: a copy in which one name has changed. A fork keeps the
    readings that cannot depend on that name, and spends from the same budget.
    """

    def __init__(
        self,
        rulebook: Rulebook,
        situation: Situation,
        as_of: date,
        budget: Budget | None = None,
        *,
        lapsed: frozenset[str] | None = None,
    ) -> None:
        self.rulebook = rulebook
        self.situation = situation
        self.as_of = as_of
        self.limits = rulebook.limits
        self.budget = budget or Budget(rulebook.limits.steps)
        # The ids of the rules that are not in force on this day. A fork is handed its parent's.
        if lapsed is None:
            lapsed = frozenset(rule.id for rule in rulebook.dated_rules if not rule.in_force(as_of))
        self.lapsed = lapsed
        self.readings: dict[str, Reading] = {}
        # What the expression that is now running has read so far.
        self.trail: list[Reading] = []
        self.variables: dict[object, Value] = {}
        # In a fork: the changed name, and all that depends on it.
        self._stale_names: frozenset[str] = frozenset()

        self._fan_bases: dict[str, Evaluation] = {}
        self._fan_points: dict[tuple[str, Number], Evaluation] = {}
        # At a point of a fan: where to leave the readings that are the same at every point.
        self._shared_readings: dict[str, Reading] | None = None

    def read(self, name: str) -> Reading:
        """Returns a fact or a finding, and notes it on the trail."""
        reading = self.readings.get(name)
        if reading is None:
            finding = self.rulebook.findings.get(name)
            if finding is None:
                reading = self._read_fact(self.rulebook.facts[name])
            elif finding.effect_kind:
                reading = decide_effect(finding, finding.effect_kind, self)
            else:
                reading = decide(finding, self)
            self.readings[name] = reading
            if self._shared_readings is not None and name not in self._stale_names:
                self._shared_readings[name] = reading
        self.trail.append(reading)
        return reading

    def trace(self, expression: Expression) -> Trace:
        """Returns an expression's value, and the readings that the value rests on."""
        outer_trail = self.trail
        self.trail = []
        try:
            value = expression.run(self)
            return value, tuple(self.trail)
        finally:
            self.trail = outer_trail

    def what_if(self, path: str, value: Value) -> "Evaluation":
        """Returns the same situation with one fact changed, such as `gap` or `moves.1.terrain`."""
        name, *inner_path = path.split(".")
        old_value = self.situation.get(name, self.rulebook.facts[name].assume)
        if self.rulebook.facts[name].is_sparse:
            old_value = old_value or {}
        fork = self._fork(name)
        fork.situation = {**self.situation, name: _replace_at(old_value, inner_path, value)}
        return fork

    def supposing(self, reading: Reading) -> "Evaluation":
        """Returns the same situation with one finding fixed, such as to one side of a dispute."""
        fork = self._fork(reading.name)
        fork.readings[reading.name] = reading
        return fork

    def leaving_out(self, fact_name: str) -> "Evaluation":
        """Returns the same situation as if one fact had not been given."""
        situation = dict(self.situation)
        situation.pop(fact_name, None)
        fork = self._fork(fact_name)
        fork.situation = situation
        return fork

    def without_rules(self, rules: Iterable[Rule]) -> "Evaluation":
        """Returns the same situation as if some rules were not in force."""
        fork = self
        for rule in rules:
            fork = fork._fork(rule.finding)
            fork.lapsed |= {rule.id}
        return fork

    def chance(self, condition: Run, roll: str) -> Value:
        """Returns the chance of a condition before a roll, even if its result has been entered."""
        successes = self._successes(condition, roll)
        if isinstance(successes, Undecided):
            return successes
        return simplify_number(sum(successes.values()))

    def lowest_roll(self, condition: Run, roll: str) -> Value:
        """Returns the lowest result for which a condition holds. With none, it is not covered."""
        successes = self._successes(condition, roll)
        if isinstance(successes, Undecided):
            return successes
        return min(successes, default=Undecided(Status.NOT_COVERED))

    def _successes(self, condition: Run, roll: str) -> dict[Number, Number] | Undecided:
        """The chance of each result of a roll for which a condition holds."""
        dice_expression = self.rulebook.facts[roll].dice
        assert dice_expression is not None
        distribution = dice_expression.run(self)
        if isinstance(distribution, Undecided):
            return distribution

        successes = {}
        undecided = []
        for outcome, chance in dice.outcomes(distribution):
            after_roll = self.what_if(roll, outcome)
            holds = condition(after_roll)
            self.trail += after_roll.trail
            if isinstance(holds, Undecided):
                undecided.append(holds)
            elif holds:
                successes[outcome] = chance
        return strongest_undecided(undecided) if undecided else successes

    def slices(self, fan: str) -> list[Slice] | Undecided:
        """Cuts a fan into the slices that are each tried once."""
        breaks = self.read(fan).value
        if isinstance(breaks, Undecided):
            return breaks
        return cut_into_slices(breaks)

    def turned(self, fan: str, value: Number) -> "Evaluation":
        """Returns the situation at one point of a fan. Rules and the picture share the result."""
        key = (fan, value)
        if key not in self._fan_points:
            base = self._fan_base(fan)
            point = base.supposing(Reading(self.rulebook.fans[fan].varies, value))
            point._shared_readings = base.readings
            self._fan_points[key] = point
        return self._fan_points[key]

    def some(self, condition: Run, fan: str) -> Value:
        """Returns whether a condition holds anywhere in a fan, trying the centre first.

        A yes rests on the point at which it held. Any other result rests on the first point tried.
        """
        slices = self.slices(fan)
        if isinstance(slices, Undecided):
            return slices

        undecided = []
        first_trail: list[Reading] = []
        for fan_slice in sorted(slices, key=lambda fan_slice: fan_slice.off_centre):
            point = self.turned(fan, fan_slice.middle)
            point.trail = []
            holds = condition(point)
            if holds is True:
                self.trail += point.trail
                return True
            if not first_trail:
                first_trail = point.trail
            if holds is not False and holds.status is not Status.NOT_APPLICABLE:
                undecided.append(holds)

        self.trail += first_trail
        if undecided:
            return strongest_undecided(undecided)
        return False

    def _fork(self, changed_name: str) -> "Evaluation":
        """Returns a copy that has forgotten one fact or finding, and all that depends on it."""
        self.budget.spend(_STEPS_PER_FORK + len(self.readings) // _READINGS_COPIED_PER_STEP)
        stale = self.rulebook.dependents(changed_name)
        fork = Evaluation(
            self.rulebook, self.situation, self.as_of, self.budget, lapsed=self.lapsed
        )
        fork.readings = {name: read for name, read in self.readings.items() if name not in stale}
        fork._stale_names = stale
        # A what-if inside a loop can still see the loop's variable.
        fork.variables = self.variables
        return fork

    def _fan_base(self, fan_name: str) -> "Evaluation":
        """Returns what a fan's points are forked from: the facts that it sets or ignores."""
        if fan_name not in self._fan_bases:
            fan = self.rulebook.fans[fan_name]
            base = self._fork(fan.varies)
            for name, value in fan.supposing.items():
                base = base.what_if(name, value)
            for name in fan.ignoring:
                base = base.leaving_out(name)
            self._fan_bases[fan_name] = base
        return self._fan_bases[fan_name]

    def _read_fact(self, fact: Fact) -> Reading:
        """Takes a fact from the table if it can, else as it was typed, else as it is assumed."""
        if fact.measure:
            measured = self._measure(fact, fact.measure)
            if measured:
                return measured
        if fact.name in self.situation:
            return read_fact(fact, self.situation, fact.name)

        for name in fact.ask_once_given:
            if name in self.situation:
                return Reading(fact.name, unknown(fact.name), (self.read_quietly(name),))
        if fact.assume_from:
            self.budget.spend(fact.assume_from.size)
            value, reads = self.trace(fact.assume_from)
            return Reading(fact.name, value, reads, assumed=True, left_out=True)
        return read_fact(fact, self.situation, fact.name)

    def read_quietly(self, name: str) -> Reading:
        """Returns a fact or a finding without leaving it on the trail."""
        self.read(name)
        return self.trail.pop()

    def _measure(self, fact: Fact, measure: Measure) -> Measured | None:
        """Takes a fact from the table. Returns None where the table has no say."""
        table_name = self.rulebook.table
        if table_name not in self.situation:
            return None
        if measure.may_overrule and fact.name in self.situation:
            return None
        if self.situation[table_name] is None:
            return Measured(fact.name, unknown(table_name))
        if measure.value is None:
            # The fact means nothing on a table, so it reads as if it had been left out.
            left_out = read_fact(fact, {}, fact.name)
            return Measured(fact.name, left_out.value)

        if measure.only_if:
            applies, reads = self.trace(measure.only_if)
            if applies is False:
                return None
            if applies is not True:
                return Measured(fact.name, applies, reads)

        self.budget.spend(measure.value.size)
        value, reads = self.trace(measure.value)
        return Measured(fact.name, value, reads)


def _replace_at(container: Value, path: list[str], value: Value) -> Value:
    """Returns a copy of a record or a list, with a new value at a path inside it."""
    if not path:
        return value
    part, *inner_path = path
    if isinstance(container, Mapping):
        return {**container, part: _replace_at(container.get(part), inner_path, value)}
    rows = list(container)
    index = int(part)
    rows[index] = _replace_at(rows[index], inner_path, value)
    return tuple(rows)
