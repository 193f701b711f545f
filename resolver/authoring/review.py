"""The search behind an impact review: what a draft's changes do, in situations that nobody saved.

Every change gets a few steps first, so that one which is hard to show cannot starve the others.
The search then goes back to the changes that it has not shown.
"""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from resolver.authoring.changes import Change, find_changes, find_new_choices
from resolver.authoring.comparison import Comparison
from resolver.authoring.differences import Difference, DifferenceSearch
from resolver.authoring.rule_trials import RuleTrials, is_silent
from resolver.evaluation.engine import Evaluation
from resolver.limits import Budget, OutOfStepsError
from resolver.rulebook import Rule, Rulebook
from resolver.situations.read import Situation
from resolver.verdicts.verdict import Conclusion, Verdict

# The whole search may take this many times the steps of an ordinary request.
_BUDGET_MULTIPLE = 4
_STEPS_PER_TRIAL = 30_000
# The second try at unshown changes: the steps for each of them, and for all of them.
_STEPS_PER_SECOND_TRY = 600_000
_STEPS_FOR_SECOND_TRIES = 1_200_000


class Meeting(NamedTuple):
    """A sibling of a rule, a situation in which both fire, and how their finding comes out."""

    other: Rule
    situation: Situation
    conclusion: Conclusion


@dataclass
class TriedRule:
    """A new or changed rule, and what the search has found out about it so far."""

    rule: Rule
    is_new: bool
    # Whether the search got as far as this rule, and as far as its last sibling.
    is_tried: bool = False
    is_tried_with_siblings: bool = False
    fires_in: Situation | None = None
    fires_alone: bool = False
    conclusion: Conclusion | None = None
    meetings: list[Meeting] = field(default_factory=list)
    never_met: list[Rule] = field(default_factory=list)


class Review:
    """Searches on being made. `old` is None for a first rulebook.

    `troubles` are situations that become disputed or uncovered, and `differences` are the other
    changed ones. `is_complete` is false if the steps ran out before every change had been tried.
    """

    def __init__(self, old: Rulebook | None, new: Rulebook, day: date) -> None:
        self._budget = Budget(new.limits.steps * _BUDGET_MULTIPLE)
        self._comparison = Comparison(old, new, day, self._budget)
        self._trials = RuleTrials(self._comparison, _STEPS_PER_TRIAL)
        self._search = DifferenceSearch(self._comparison)
        self._firings: dict[Rule, Evaluation] = {}

        changes = find_changes(self._comparison)
        self.rules = []
        for change in changes:
            if change.new_rule:
                self.rules.append(TriedRule(change.new_rule, is_new=change.old_rule is None))
        self.choices = find_new_choices(self._comparison)
        self.troubles: list[Difference] = []
        self.differences: list[Difference] = []
        self.is_complete = False
        # What was found before the steps ran out is still worth showing.
        with suppress(OutOfStepsError):
            self._find_firings()
            self._find_clashes()
            self._find_gaps(changes)
            unshown = self._find_differences(changes if old else [], _STEPS_PER_TRIAL)
            self._find_meetings()
            self.is_complete = True
            if unshown:
                steps = min(_STEPS_PER_SECOND_TRY, _STEPS_FOR_SECOND_TRIES // len(unshown))
                self._find_differences(unshown, steps)

    def _find_firings(self) -> None:
        for tried in self.rules:
            rule = tried.rule
            if firing := self._trials.find_firing(rule):
                self._firings[rule] = firing
                siblings = self._trials.siblings_of(rule)
                tried.fires_in = firing.situation
                tried.fires_alone = all(is_silent(each, firing) for each in siblings if each.when)
                tried.conclusion = Verdict(firing)[rule.finding]
            tried.is_tried = True

    def _find_clashes(self) -> None:
        tried_pairs = set()
        for rule, firing in self._firings.items():
            for other in self._trials.siblings_of(rule):
                if (other, rule) in tried_pairs:
                    continue
                tried_pairs.add((rule, other))
                found = self._trials.find_clash(rule, other, firing)
                if found and self._search.is_new_trouble(rule.finding, found):
                    self._keep(self._search.describe(rule.finding, found, [rule.id, other.id]))

    def _find_gaps(self, changes: list[Change]) -> None:
        """Tries each new choice, and each changed finding with none of its rules firing."""
        goals = self._comparison.goals
        suspects = [Change(each.fact.name, [goals.says(each.condition)]) for each in self.choices]
        for name in dict.fromkeys(change.name for change in changes):
            if name in self._comparison.new.findings:
                rules = goals.rules_of(name)
                if all(rule.when for rule in rules):
                    suspects.append(Change(name, [goals.silence(rules)]))
        for suspect in suspects:
            self._keep(self._search.find_trouble(suspect, _STEPS_PER_TRIAL))

    def _find_differences(self, changes: list[Change], steps: int) -> list[Change]:
        """Returns the changes for which none was found."""
        unshown = []
        for change in changes:
            difference = self._search.find(change, steps)
            self._keep(difference)
            if difference is None:
                unshown.append(change)
        return unshown

    def _find_meetings(self) -> None:
        for tried in self.rules:
            firing = self._firings.get(tried.rule)
            if firing and not tried.rule.is_otherwise:
                for other in self._trials.siblings_of(tried.rule):
                    if found := self._trials.find_together(tried.rule, other, firing):
                        conclusion = Verdict(found)[other.finding]
                        tried.meetings.append(Meeting(other, found.situation, conclusion))
                    else:
                        tried.never_met.append(other)
            tried.is_tried_with_siblings = True

    def _keep(self, difference: Difference | None) -> None:
        if difference is None:
            return
        kept = self.troubles if difference.is_trouble else self.differences
        if all(other.situation != difference.situation for other in kept):
            kept.append(difference)
