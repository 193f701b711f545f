"""Searches for small situations in which a change to a rulebook changes a public finding."""

from dataclasses import dataclass

from resolver.authoring.changes import Change
from resolver.authoring.comparison import Comparison, RuleChange, outcome
from resolver.authoring.search.goals import Goal
from resolver.authoring.search.walk import Test
from resolver.evaluation.engine import Evaluation
from resolver.rulebook import reachable
from resolver.situations.read import Situation
from resolver.values import Status

# The outcomes that leave a player with no answer.
TROUBLES = (Status.DISPUTED, Status.NOT_COVERED)
_MOST_FINDINGS_SHOWN = 3


@dataclass(frozen=True)
class Difference:
    """A situation, the findings that come out differently in it, and the rules that do that.

    The first finding is the nearest to the change. Any others answer questions.
    """

    situation: Situation
    changes: list[RuleChange]
    rules: tuple[str, ...]

    @property
    def is_trouble(self) -> bool:
        return self.changes[0].after.status in TROUBLES


class DifferenceSearch:
    """Finds a situation for one change at a time. Finding none does not prove there is none."""

    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        self.search = comparison.search
        self.rulebook = comparison.new
        self._public_dependents: dict[str, list[str]] = {}

    def find(self, change: Change, steps: int) -> Difference | None:
        """Where a public finding comes out differently because of a change."""

        def is_changed(evaluation: Evaluation) -> bool:
            is_finding = change.name in self.rulebook.findings
            if is_finding and not self.comparison.differs(change.name, evaluation):
                return False
            names = self.public_dependents(change.name)
            return any(self.comparison.differs(name, evaluation) for name in names)

        found = self._find(change, is_changed, steps)
        if found is None:
            return None
        rule = change.new_rule or change.old_rule
        return self.describe(change.name, found, [rule.id] if rule else [])

    def find_trouble(self, change: Change, steps: int) -> Difference | None:
        """Where a change leaves a finding newly disputed, or covered by no rule."""
        if change.name in self.rulebook.findings:
            names = [change.name]
        else:
            names = [name for name in self.rulebook.findings if self._reads(name, change.name)]

        def troubled(evaluation: Evaluation) -> list[str]:
            return [name for name in names if self.is_new_trouble(name, evaluation)]

        def aim() -> Goal:
            name = self.search.picker.pick(names)
            goals = self.comparison.goals
            return self.search.picker.pick(change.ways) + goals.arises(name)

        def is_troubled(evaluation: Evaluation) -> bool:
            return bool(troubled(evaluation))

        found = self.search.find(aim, is_troubled, steps) if names else None
        if found is None:
            return None
        found = self.search.shrink(found, is_troubled)
        return self.describe(troubled(found)[0], found, [])

    def is_new_trouble(self, name: str, evaluation: Evaluation) -> bool:
        """Whether a finding's own rules now disagree, or leave it uncovered."""
        value = evaluation.read_quietly(name).value
        is_trouble = outcome(name, evaluation) in TROUBLES and value.origin == name
        return is_trouble and self.comparison.differs(name, evaluation)

    def describe(self, name: str, evaluation: Evaluation, rule_ids: list[str]) -> Difference:
        """Words what differs among the dependents of a name, in a situation where some does."""
        candidates = self.public_dependents(name)
        differing = [each for each in candidates if self.comparison.differs(each, evaluation)]
        answers = {question.answer for question in self.rulebook.questions.values()}
        # An internal finding is shown only if no public one changes with it.
        nearest, *others = differing or [name]
        shown = [nearest, *(each for each in others if each in answers)][:_MOST_FINDINGS_SHOWN]
        changes = [self.comparison.describe(each, evaluation) for each in shown]
        return Difference(evaluation.situation, changes, tuple(rule_ids))

    def public_dependents(self, name: str) -> list[str]:
        """The public findings that could change with a name, the nearest first."""
        if name not in self._public_dependents:
            dependents = self.rulebook.dependents(name)
            names = [each for each in self.rulebook.public_findings if each in dependents]
            names.sort(key=lambda each: len(reachable([each], self.rulebook.reads)))
            self._public_dependents[name] = names
        return self._public_dependents[name]

    def _reads(self, finding_name: str, name: str) -> bool:
        return name in self.rulebook.reads[finding_name]

    def _find(self, change: Change, test: Test, steps: int) -> Evaluation | None:
        if not self.public_dependents(change.name):
            return None

        def aim() -> Goal:
            return self.search.picker.pick(change.ways) + self.comparison.goals.counts(change.name)

        found = self.search.find(aim, test, steps)
        return found and self.search.shrink(found, test)
