"""Tries new and changed abilities, to find a situation in which each effect changes a verdict.

The search is by kind of effect and amount, so a hundred abilities that add 2″ cost about as much
as one. It supposes the kind's value in the examples' situations, to find where that value matters.
Each ability is then really put into such a situation, under both rulebooks.
"""

from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from resolver.abilities import CONDITIONS
from resolver.authoring.comparison import RuleChange
from resolver.authoring.conversion import convert_situation
from resolver.authoring.search.seeds import collect_seeds
from resolver.authoring.search.walk import Search
from resolver.errors import SituationError
from resolver.evaluation.engine import Evaluation
from resolver.limits import Budget
from resolver.rulebook import EffectKind, Rulebook
from resolver.situations.read import Situation
from resolver.values import Reading, Status, Undecided, Value
from resolver.verdicts.verdict import Verdict

# The search may take this many times the steps of an ordinary request.
_BUDGET_MULTIPLE = 4
# The search for a situation in which a question's answer changes gives up after this many in
# which only other findings do.
_MOST_OPENINGS = 12
_MOST_FINDINGS_SHOWN = 3
_STEPS_TO_STEER = 100_000


class _Opening(NamedTuple):
    """A situation in which a kind of effect matters, and the findings that it changes there."""

    situation: Situation
    finding_names: list[str]


class AbilityTrials:
    """Tries abilities under two rulebooks. All the trials share one budget."""

    def __init__(self, old: Rulebook | None, new: Rulebook, day: date) -> None:
        self.old = old
        self.new = new
        self.day = day
        self.budget = Budget(new.limits.steps * _BUDGET_MULTIPLE)
        self.answers = {question.answer for question in new.questions.values()}
        seeds = [
            seed for seed in collect_seeds(old, new) if not {CONDITIONS, new.table} & seed.keys()
        ]
        self.seeds = sorted(seeds, key=len)
        self.lapsed = Evaluation(new, {}, day).lapsed
        self.openings: dict[tuple[str, Value, Value], list[_Opening]] = {}

    def try_effect(self, ids: Sequence[str], kind_name: str) -> list[RuleChange] | None:
        """Finds a situation in which these abilities' effects of one kind now give another verdict.

        New abilities are compared with not having them. Raises `OutOfStepsError`.
        """
        if kind_name not in self.new.effect_kinds:
            return None
        # A condition that was added or removed shows only when its answer is no.
        for changed_conditions_hold in (True, False):
            before, after = self._evaluate_both({}, ids, kind_name, changed_conditions_hold)
            value_before = self._value_of(kind_name, before)
            value_after = self._value_of(kind_name, after)
            if value_before == value_after:
                continue
            for situation, names in self._find_openings(kind_name, value_before, value_after):
                with suppress(SituationError):  # The old rulebook may refuse the situation.
                    both = self._evaluate_both(situation, ids, kind_name, changed_conditions_hold)
                    if trial := _compare(*both, names):
                        return trial
        return None

    def _evaluate_both(
        self, seed: Situation, ids: Sequence[str], kind_name: str, changed_conditions_hold: bool
    ) -> tuple[Evaluation, Evaluation]:
        fact = _kind(self.new, kind_name).fact
        others = [id for id in seed.get(fact) or () if id not in ids]
        situation = {**seed, fact: (*others, *ids)}
        old = self.old
        if old is None or kind_name not in old.effect_kinds or set(ids) - old.abilities.keys():
            after = self._evaluate(self.new, situation, _conditions_of(self.new, ids, fact))
            return self._evaluate(self.new, {**seed, fact: tuple(others)}, {}), after

        old_answers = _conditions_of(old, ids, fact)
        new_answers = _conditions_of(self.new, ids, fact)
        for name in old_answers.keys() ^ new_answers.keys():
            answers = old_answers if name in old_answers else new_answers
            answers[name] = changed_conditions_hold
        before = self._evaluate(old, convert_situation(situation, self.new, old), old_answers)
        return before, self._evaluate(self.new, situation, new_answers)

    def _evaluate(
        self, rulebook: Rulebook, situation: Situation, answers: dict[str, bool]
    ) -> Evaluation:
        if answers:
            situation = {**situation, CONDITIONS: answers}
        lapsed = self.lapsed if rulebook is self.new else None
        return Evaluation(rulebook, situation, self.day, self.budget, lapsed=lapsed)

    def _value_of(self, kind_name: str, evaluation: Evaluation) -> Value:
        """A kind's value, for a model that has only the abilities which are being tried."""
        situation = dict(evaluation.situation)
        for fact in evaluation.rulebook.ability_facts.values():
            situation.setdefault(fact.name, ())
        return self._evaluate(evaluation.rulebook, situation, {}).read(kind_name).value

    def _find_openings(self, kind_name: str, before: Value, after: Value) -> list[_Opening]:
        """Situations in which this change of a kind's value matters, the most telling first."""
        key = (kind_name, before, after)
        if key not in self.openings:
            self.openings[key] = self._search(kind_name, before, after)
        return self.openings[key]

    def _search(self, kind_name: str, before: Value, after: Value) -> list[_Opening]:
        dependents = self.new.dependents(kind_name)
        names = [name for name in self.new.public_findings if name in dependents]
        names.sort(key=lambda name: name not in self.answers)
        openings: list[_Opening] = []
        for evaluation in self._seeds_without(kind_name) if names else ():
            was = evaluation.supposing(Reading(kind_name, before))
            now = evaluation.supposing(Reading(kind_name, after))
            changed = [name for name in names if _differs(name, was, now)]
            if not changed:
                continue
            opening = _Opening(evaluation.situation, changed)
            if changed[0] in self.answers:
                return [opening, *openings]
            openings.append(opening)
            if len(openings) == _MOST_OPENINGS:
                break
        return openings or self._steer(kind_name, names, before, after)

    def _steer(
        self, kind_name: str, names: list[str], before: Value, after: Value
    ) -> list[_Opening]:
        """Follows the rules that read a kind, since no example has a situation where it matters."""

        def find_changed(evaluation: Evaluation) -> list[str]:
            was = evaluation.supposing(Reading(kind_name, before))
            now = evaluation.supposing(Reading(kind_name, after))
            return [name for name in names if _differs(name, was, now)]

        def matters(evaluation: Evaluation) -> bool:
            return bool(find_changed(evaluation))

        search = Search(self.old, self.new, self.day, self.budget)
        found = search.find(lambda: search.goals.counts(kind_name), matters, _STEPS_TO_STEER)
        if found is None:
            return []
        found = search.shrink(found, matters)
        return [_Opening(found.situation, find_changed(found))]

    def _seeds_without(self, kind_name: str) -> list[Evaluation]:
        """The seeds, less their abilities of a kind. Those that had some were written for it."""
        kind = _kind(self.new, kind_name)
        written_for_it = []
        others = []
        for seed in self.seeds:
            held = seed.get(kind.fact) or ()
            kept = tuple(id for id in held if id not in kind.by_ability)
            if len(kept) == len(held):
                others.append(seed)
            else:
                written_for_it.append({**seed, kind.fact: kept})
        return [self._evaluate(self.new, seed, {}) for seed in (*written_for_it, *others)]


def _kind(rulebook: Rulebook, name: str) -> EffectKind:
    kind = rulebook.findings[name].effect_kind
    assert kind is not None
    return kind


def _conditions_of(rulebook: Rulebook, ids: Sequence[str], fact: str) -> dict[str, bool]:
    """A yes for each condition that these abilities have on one side."""
    answers: dict[str, bool] = {}
    for name in rulebook.effect_kinds:
        kind = _kind(rulebook, name)
        for id in ids if kind.fact == fact else ():
            for effect in kind.by_ability.get(id, ()):
                answers |= dict.fromkeys(effect.conditions, True)
    return answers


def _differs(finding_name: str, before: Evaluation, after: Evaluation) -> bool:
    """Whether a finding has another outcome, other than by needing more facts or fewer."""
    outcomes = []
    for evaluation in (before, after):
        value = evaluation.read_quietly(finding_name).value
        outcome = value.status if isinstance(value, Undecided) else value
        if outcome is Status.NEEDS_FACTS:
            return False
        outcomes.append(outcome)
    return bool(outcomes[0] != outcomes[1])


def _compare(
    before: Evaluation, after: Evaluation, finding_names: list[str]
) -> list[RuleChange] | None:
    changed = []
    for name in finding_names:
        if name in before.rulebook.findings and _differs(name, before, after):
            changed.append(name)
    if not changed:
        return None
    was = Verdict(before)
    now = Verdict(after)
    shown = changed[:_MOST_FINDINGS_SHOWN]
    return [RuleChange(after.situation, was[name], now[name]) for name in shown]
