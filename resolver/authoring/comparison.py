"""Compares a draft's findings with an earlier rulebook's, in situations that a search finds."""

from dataclasses import dataclass
from datetime import date

from resolver.authoring.conversion import as_entered_before
from resolver.authoring.search.goals import Goal
from resolver.authoring.search.walk import Search
from resolver.evaluation.engine import Evaluation
from resolver.limits import Budget
from resolver.rulebook import Finding, Rule, Rulebook
from resolver.situations.read import Situation
from resolver.values import Status, Undecided, Value
from resolver.verdicts.verdict import Conclusion, Verdict


@dataclass(frozen=True)
class RuleChange:
    """A situation in which a finding comes out differently.

    `before` is None if the earlier rulebook lacks the finding, or cannot read the situation.
    """

    situation: Situation
    before: Conclusion | None
    after: Conclusion


class Comparison:
    """Two rulebooks on one day, and a search of the later one. A first rulebook has no `old`."""

    def __init__(self, old: Rulebook | None, new: Rulebook, day: date, budget: Budget) -> None:
        self.old = old
        self.new = new
        self.day = day
        self.search = Search(old, new, day, budget)
        self.goals = self.search.goals
        self._old_lapsed = Evaluation(old, {}, day).lapsed if old else None
        self._last_pair: tuple[Evaluation, Evaluation | None] | None = None

    def old_finding(self, name: str) -> Finding | None:
        """The earlier version of a finding, which may have had another name."""
        if self.old is None:
            return None
        for spelling in (name, *self.new.findings[name].aliases):
            if spelling in self.old.findings:
                return self.old.findings[spelling]
        return None

    def old_rules(self, finding_name: str) -> dict[str, Rule]:
        """A finding's earlier rules that are in force, by the ids that they would have now."""
        finding = self.old_finding(finding_name)
        rules = {}
        for rule in finding.rules if finding else ():
            if rule.in_force(self.day):
                id = f"{finding_name}:otherwise" if rule.is_otherwise else rule.id
                rules[id] = rule
        return rules

    def outcome_before(self, name: str, evaluation: Evaluation) -> Value:
        """A finding's `outcome` under the earlier rulebook, or None if that cannot say."""
        finding = self.old_finding(name)
        earlier = self._evaluate_before(evaluation)
        if finding is None or earlier is None:
            return None
        return outcome(finding.name, earlier)

    def differs(self, name: str, evaluation: Evaluation) -> bool:
        """Whether a finding has another outcome than it had, other than by needing facts."""
        after = outcome(name, evaluation)
        if after is Status.NEEDS_FACTS:
            return False
        before = self.outcome_before(name, evaluation)
        if before is None:
            return after is not Status.NOT_APPLICABLE
        return before is not Status.NEEDS_FACTS and bool(before != after)

    def describe(self, name: str, evaluation: Evaluation) -> RuleChange:
        finding = self.old_finding(name)
        earlier = self._evaluate_before(evaluation)
        before = Verdict(earlier)[finding.name] if finding and earlier else None
        return RuleChange(evaluation.situation, before, Verdict(evaluation)[name])

    def ways_to_differ(self, old: Rule | None, new: Rule | None, finding_name: str) -> list[Goal]:
        """The goals at which two versions of a rule part. Either version may be missing."""
        goals = self.goals
        meaning = self.search.trees.meaning_of
        siblings = goals.rules_of(finding_name)
        ways = []
        if new and (not old or (meaning(old.then), old.adds) != (meaning(new.then), new.adds)):
            ways.append(goals.stand(new))
        if old and new and meaning(old.when) == meaning(new.when):
            return ways
        if old and old.when and new:
            ways.append(goals.stand(new) + goals.holds(old.when, wanted=False))
        if old and (new is None or new.when):
            beaters = [rule for rule in siblings if rule.id in old.beaten_by]
            stood = goals.holds(old.when) + goals.arises(finding_name) + goals.silence(beaters)
            ways.append(stood + goals.holds(new.when if new else None, wanted=False))
        return ways

    def _evaluate_before(self, evaluation: Evaluation) -> Evaluation | None:
        if self.old is None:
            return None
        if self._last_pair is None or self._last_pair[0] is not evaluation:
            earlier = None
            situation = as_entered_before(evaluation.situation, self.new, self.old)
            if situation is not None:
                budget = self.search.budget
                earlier = Evaluation(self.old, situation, self.day, budget, lapsed=self._old_lapsed)
            self._last_pair = (evaluation, earlier)
        return self._last_pair[1]


def outcome(name: str, evaluation: Evaluation) -> Value:
    """A finding's value, or its status if it has none."""
    value = evaluation.read_quietly(name).value
    if isinstance(value, Undecided):
        return value.status
    return value
