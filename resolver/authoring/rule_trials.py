"""Tries one rule: where it fires, what it changes, and which of its siblings it disagrees with.

A rule's *siblings* are the other rules of its finding.
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from resolver.authoring.changes import find_rule_changes
from resolver.authoring.comparison import Comparison, RuleChange, outcome
from resolver.authoring.search.goals import Goal
from resolver.authoring.search.walk import Test
from resolver.evaluation.decisions import Decision
from resolver.evaluation.engine import Evaluation
from resolver.limits import Budget, OutOfStepsError
from resolver.rulebook import Rule, Rulebook
from resolver.situations.read import Situation
from resolver.values import Status

# The steps for each thing that `try_rule` looks for. Someone is waiting for it, at a form.
_STEPS_WHILE_WRITING = 60_000


@dataclass(frozen=True)
class Clash:
    """A sibling that disagrees with a rule, and a situation in which neither is beaten."""

    other: Rule
    situation: Situation


@dataclass(frozen=True)
class RuleTrial:
    """What a search found out about a rule. What it did not find may still exist."""

    fires_in: Situation | None
    change: RuleChange | None
    clashes: tuple[Clash, ...]
    is_complete: bool


def try_rule(before: Rulebook | None, after: Rulebook, rule_id: str, day: date) -> RuleTrial:
    """Tries a rule of `after`. One that is not in force on the day fires nowhere."""
    rule = after.rules[rule_id]
    comparison = Comparison(before, after, day, Budget(after.limits.steps))
    trials = RuleTrials(comparison, _STEPS_WHILE_WRITING)
    firing = None
    change = None
    clashes = []
    is_complete = False
    # What was found before the steps ran out is still worth showing.
    with suppress(OutOfStepsError):
        if firing := trials.find_firing(rule):
            for sibling in trials.siblings_of(rule):
                if disputed := trials.find_clash(rule, sibling, firing):
                    clashes.append(Clash(sibling, disputed.situation))
        change = trials.find_change(rule)
        is_complete = True
    return RuleTrial(firing.situation if firing else None, change, tuple(clashes), is_complete)


class RuleTrials:
    """Finds small situations for rules, spending about `steps` on each before it gives up."""

    def __init__(self, comparison: Comparison, steps: int) -> None:
        self.comparison = comparison
        self.search = comparison.search
        self.goals = comparison.goals
        self.steps = steps

    def siblings_of(self, rule: Rule) -> list[Rule]:
        rules = self.goals.rules_of(rule.finding)
        return [other for other in rules if other is not rule and not other.is_otherwise]

    def find_firing(self, rule: Rule) -> Evaluation | None:
        """Where a rule fires: alone if it can, or else unbeaten, or else at all."""
        if not rule.in_force(self.comparison.day):
            return None
        unbeaten = self._find(self.goals.stand(rule), lambda found: stands(rule, found))
        if unbeaten is None:
            return self._find(self.goals.fire(rule), lambda found: fires(rule, found))
        siblings = [sibling for sibling in self.siblings_of(rule) if sibling.when]

        def is_alone(found: Evaluation) -> bool:
            return stands(rule, found) and all(is_silent(other, found) for other in siblings)

        alone = self.goals.fire(rule) + self.goals.silence(siblings)
        return self._find(alone, is_alone, unbeaten, self.steps // 4) or unbeaten

    def find_together(
        self, rule: Rule, other: Rule, start: Evaluation | None = None
    ) -> Evaluation | None:
        """Where two siblings both fire."""

        def both_fire(found: Evaluation) -> bool:
            return fires(rule, found) and fires(other, found)

        return self._find(self.goals.fire(rule, other), both_fire, start)

    def find_clash(
        self, rule: Rule, other: Rule, start: Evaluation | None = None
    ) -> Evaluation | None:
        """Where two siblings leave their finding disputed."""
        if not self.could_clash(rule, other):
            return None
        goal = self.goals.stand(rule, other)
        return self._find(goal, lambda found: clash(rule, other, found), start)

    def could_clash(self, rule: Rule, other: Rule) -> bool:
        """Whether two siblings set values that may differ, and neither overrides the other."""
        if rule.adds or other.adds or rule.then is None or other.then is None:
            return False
        if rule.id in other.beaten_by or other.id in rule.beaten_by:
            return False
        meaning = self.search.trees.meaning_of
        return meaning(rule.then) != meaning(other.then)

    def find_change(self, rule: Rule) -> RuleChange | None:
        """Where a new or changed rule makes its finding come out differently."""
        comparison = self.comparison
        name = rule.finding
        changes = find_rule_changes(comparison, comparison.new.findings[name])
        change = next((each for each in changes if each.new_rule is rule), None)
        if change is None:
            return None
        old_firing = self.goals.holds(change.old_rule.when) if change.old_rule else None

        def is_changed(found: Evaluation) -> bool:
            used_to_fire = old_firing is not None and self.search.meets(old_firing, found)
            return (used_to_fire or stands(rule, found)) and comparison.differs(name, found)

        pick = self.search.picker.pick
        found = self.search.find(lambda: pick(change.ways), is_changed, self.steps)
        if found is None:
            return None
        return comparison.describe(name, self.search.shrink(found, is_changed))

    def _find(
        self, goal: Goal, test: Test, start: Evaluation | None = None, steps: int | None = None
    ) -> Evaluation | None:
        found = self.search.find(goal, test, steps or self.steps, start)
        return found and self.search.shrink(found, test)


def fires(rule: Rule, evaluation: Evaluation) -> bool:
    """Whether a rule's finding arises, and its condition holds."""
    gate = evaluation.rulebook.findings[rule.finding].gate
    conditions = [condition for condition in (rule.when, gate) if condition]
    return all(evaluation.trace(condition)[0] is True for condition in conditions)


def is_silent(rule: Rule, evaluation: Evaluation) -> bool:
    return rule.when is not None and evaluation.trace(rule.when)[0] is False


def stands(rule: Rule, evaluation: Evaluation) -> bool:
    """Whether a rule gives its finding's outcome, or a part of it, or is a side of a dispute."""
    return any(contender.rule is rule for contender in decision_of(rule, evaluation).standing)


def clash(rule: Rule, other: Rule, evaluation: Evaluation) -> bool:
    """Whether two siblings are on different sides of a dispute."""
    if outcome(rule.finding, evaluation) is not Status.DISPUTED:
        return False
    values = {side.rule: side.value for side in decision_of(rule, evaluation).standing}
    return rule in values and other in values and values[rule] != values[other]


def decision_of(rule: Rule, evaluation: Evaluation) -> Decision:
    decision = evaluation.read_quietly(rule.finding)
    assert isinstance(decision, Decision)
    return decision
