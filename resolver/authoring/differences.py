"""Searches for small situations on which two rulebooks disagree.

It starts from the examples, and moves their facts to the boundaries that the changed rules mention.
The search is seeded, so the same two rulebooks always give the same situations.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from resolver.authoring.changes import find_changes
from resolver.authoring.variations import Variations
from resolver.errors import SituationError
from resolver.evaluation.engine import Evaluation
from resolver.limits import Budget, OutOfStepsError
from resolver.rulebook import Rulebook
from resolver.situations.read import Situation, parse_situation
from resolver.values import Status, Undecided, Value
from resolver.verdicts.verdict import Conclusion, Verdict

_VARIATIONS_TRIED = 600
# The search may take this many times the steps of an ordinary request.
_BUDGET_MULTIPLE = 4
_MAX_DIFFERENCES = 6
_WORST_STATUSES = (Status.DISPUTED, Status.NOT_COVERED)


@dataclass(frozen=True)
class Difference:
    """A situation in which two rulebooks give a finding different outcomes.

    `rules` has the ids of the rules that decide the finding on either side, and of the changed
    rules that it rests on.
    """

    situation: Situation
    before: Conclusion
    after: Conclusion
    rules: tuple[str, ...]


class _Disagreement(NamedTuple):
    """A finding's outcome under each rulebook: its value, or its status if it has no value."""

    finding_name: str
    before: Value
    after: Value

    def generalise(self) -> "_Disagreement":
        """Forgets particular numbers and lists, so that 3 → 4 and 5 → 6 count as the same."""
        return _Disagreement(self.finding_name, _kind_of(self.before), _kind_of(self.after))


def find_differences(old: Rulebook, new: Rulebook, day: date) -> list[Difference]:
    """Finds a few differences between two rulebooks, with disputes and gaps first.

    Finding none does not prove that there is none.
    """
    differences = []
    # What was found before the steps ran out is still worth showing.
    with suppress(OutOfStepsError):
        for difference in _DifferenceSearch(old, new, day).find_differences():
            differences.append(difference)
    differences.sort(key=_rank)
    return differences[:_MAX_DIFFERENCES]


def _rank(difference: Difference) -> int:
    status = difference.after.status
    if status in _WORST_STATUSES:
        return _WORST_STATUSES.index(status)
    return len(_WORST_STATUSES)


def convert_situation(
    situation: Mapping[str, object], source: Rulebook, target: Rulebook
) -> Situation:
    """Parses one rulebook's situation for another, following renames and dropping removed facts."""
    target_names = {}
    for fact in target.facts.values():
        for spelling in (fact.name, *fact.aliases):
            target_names[spelling] = fact.name

    raw = {}
    for name, value in situation.items():
        spellings = [name]
        if name in source.facts:
            spellings += source.facts[name].aliases
        for spelling in spellings:
            if spelling in target_names:
                raw[target_names[spelling]] = value
                break
    return parse_situation(raw, target.facts, target.limits)


def collect_seeds(old: Rulebook | None, new: Rulebook) -> list[Situation]:
    """Returns the empty situation, both rulebooks' examples, and what the widgets open with.

    Situations that the new rulebook refuses are left out, and so are those with a table.
    """
    written = [(example.given, new) for example in new.examples]
    if old is not None:
        kept = {example.name: example.given for example in new.examples}
        for example in old.examples:
            if kept.get(example.name) != example.given:
                written.append((example.given, old))
    for question in new.questions.values():
        written.append((question.opens_with, new))

    seeds: list[Situation] = [{}]
    for raw, rulebook in written:
        if rulebook.table not in raw:
            with suppress(SituationError):
                seeds.append(convert_situation(raw, rulebook, new))
    return seeds


class _DifferenceSearch:
    """Tries situations under both rulebooks. Situations are held under the new one's names."""

    def __init__(self, old: Rulebook, new: Rulebook, day: date) -> None:
        self.old = old
        self.new = new
        self.day = day
        self.budget = Budget(new.limits.steps * _BUDGET_MULTIPLE)
        self.changes = find_changes(old, new, day)

    def find_differences(self) -> Iterator[Difference]:
        """Yields one small situation for each kind of disagreement that turns up."""
        if not self.changes.affected_findings:
            return
        reported = set()
        for situation in self.generate_situations():
            disagreement = self.compare(situation, self.changes.affected_findings)
            if disagreement is None or disagreement.generalise() in reported:
                continue
            reported.add(disagreement.generalise())
            smallest = self.shrink(situation, disagreement)
            yield self.describe(smallest, disagreement.finding_name)

    def generate_situations(self) -> Iterator[Situation]:
        seeds = collect_seeds(self.old, self.new)
        yield from seeds
        variations = Variations(self.changes)
        for _ in range(_VARIATIONS_TRIED):
            yield variations.vary_one_of(seeds)

    def make_verdict(self, rulebook: Rulebook, situation: Situation) -> Verdict:
        situation = convert_situation(situation, self.new, rulebook)
        return Verdict(Evaluation(rulebook, situation, self.day, self.budget))

    def compare(self, situation: Situation, finding_names: list[str]) -> _Disagreement | None:
        """Finds the first finding that differs, other than by needing more facts or fewer."""
        try:
            old_verdict = self.make_verdict(self.old, situation)
            new_verdict = self.make_verdict(self.new, situation)
        except SituationError:
            return None
        for name in finding_names:
            before = _outcome_of(old_verdict, name)
            after = _outcome_of(new_verdict, name)
            if before != after and Status.NEEDS_FACTS not in (before, after):
                return _Disagreement(name, before, after)
        return None

    def shrink(self, situation: Situation, disagreement: _Disagreement) -> Situation:
        """Leaves out each fact in turn, where the disagreement stays just the same without it."""
        for name in list(situation):
            smaller = dict(situation)
            del smaller[name]
            if self.compare(smaller, [disagreement.finding_name]) == disagreement:
                situation = smaller
        return situation

    def describe(self, situation: Situation, finding_name: str) -> Difference:
        old_verdict = self.make_verdict(self.old, situation)
        new_verdict = self.make_verdict(self.new, situation)
        rule_ids: set[str] = set()
        for verdict in (old_verdict, new_verdict):
            decision = verdict.decision(finding_name)
            deciding_ids = {contender.rule.id for contender in decision.standing}
            supporting_ids = {rule.id for rule in verdict.support(decision).rules}
            rule_ids |= deciding_ids
            rule_ids |= supporting_ids & self.changes.rule_ids
        return Difference(
            situation=new_verdict.evaluation.situation,
            before=old_verdict[finding_name],
            after=new_verdict[finding_name],
            rules=tuple(sorted(rule_ids)),
        )


def _outcome_of(verdict: Verdict, finding_name: str) -> Value:
    value = verdict.decision(finding_name).value
    if isinstance(value, Undecided):
        return value.status
    return value


def _kind_of(outcome: Value) -> bool | str:
    """Keeps a yes or no, a choice or a status. Every other value is of one kind."""
    if isinstance(outcome, bool | str):
        return outcome
    return "some value"
