"""Walks from situation to situation, an edit at a time, until one meets a goal."""

from collections.abc import Callable, Iterator, Mapping
from datetime import date
from typing import TypeAlias

from resolver.authoring.search.goals import Condition, Goal, Goals
from resolver.authoring.search.picker import Picker
from resolver.authoring.search.seeds import collect_seeds
from resolver.authoring.search.steering import ANOTHER, Edit, Steering
from resolver.authoring.search.trees import Trees
from resolver.authoring.search.variations import Variations, is_number
from resolver.errors import SituationError
from resolver.evaluation.engine import Evaluation
from resolver.evaluation.rolls import find_impossible_rolls
from resolver.limits import Budget
from resolver.rulebook import Rulebook
from resolver.situations.read import parse_situation
from resolver.values import Value

# Whether a situation is what the search is for. A goal only leads the way to it.
Test: TypeAlias = Callable[[Evaluation], bool]

_EDITS_PER_WALK = 25
# What choosing and making an edit costs, besides evaluating the result.
_STEPS_PER_EDIT = 150
# A walk starts from the best of this many seeds.
_SEEDS_COMPARED = 40


class Search:
    """Searches the situations of the rulebook `new`. The examples of `old` serve as seeds too.

    Every method raises `OutOfStepsError` once the budget is spent.
    """

    def __init__(self, old: Rulebook | None, new: Rulebook, day: date, budget: Budget) -> None:
        self.rulebook = new
        self.day = day
        self.budget = budget
        self.picker = Picker()
        self.trees = Trees(new)
        self.goals = Goals(new, day, self.trees, self.picker)
        seeds = collect_seeds(old, new)
        self._variations = Variations(self.picker, seeds, new.facts)
        self._blank = Evaluation(new, {}, day, budget)
        lapsed = self._blank.lapsed
        self.seeds = [Evaluation(new, seed, day, budget, lapsed=lapsed) for seed in seeds]

    def find(
        self,
        goal: Goal | Callable[[], Goal],
        test: Test,
        steps: int,
        start: Evaluation | None = None,
    ) -> Evaluation | None:
        """Spends about `steps` on finding a situation that passes a test.

        The first walk is from `start`, or from nothing. A goal that is a function is called again
        for each walk.
        """
        stop_at = self.budget.left - steps
        evaluation = start or self._blank
        aim = goal() if callable(goal) else goal
        while True:
            if found := self._walk(evaluation, aim, test, stop_at):
                return found
            if self.budget.left <= stop_at:
                return None
            aim = goal() if callable(goal) else goal
            evaluation = self._pick_seed(aim, stop_at)

    def meets(self, goal: Goal, evaluation: Evaluation) -> bool:
        return not self._unmet(goal, evaluation)

    def shrink(self, evaluation: Evaluation, test: Test) -> Evaluation:
        """Leaves out all that the test can do without, and makes numbers whole where it can."""
        while True:
            for edit in _simplifications(evaluation):
                simpler = self._apply(edit, evaluation)
                if simpler and test(simpler) and not find_impossible_rolls(simpler):
                    evaluation = simpler
                    break
            else:
                return evaluation

    def _walk(
        self, evaluation: Evaluation, goal: Goal, test: Test, stop_at: int
    ) -> Evaluation | None:
        unmet = self._unmet(goal, evaluation)
        is_tested = False
        for _ in range(_EDITS_PER_WALK):
            if not unmet and not is_tested:
                if test(evaluation) and not find_impossible_rolls(evaluation):
                    return evaluation
                is_tested = True
            if self.budget.left <= stop_at:
                break
            edited = self._apply(self._choose_edit(evaluation, goal, unmet), evaluation)
            if edited is None:
                continue
            now_unmet = self._unmet(goal, edited)
            # A step back is sometimes the only way round.
            if len(now_unmet) <= len(unmet) or self.picker.one_in(3):
                evaluation, unmet, is_tested = edited, now_unmet, False
        return None

    def _unmet(self, goal: Goal, evaluation: Evaluation) -> list[Condition]:
        unmet = []
        for condition in goal.conditions:
            if self.trees.value_of(condition.node, evaluation) is not condition.wanted:
                unmet.append(condition)
        return unmet

    def _choose_edit(self, evaluation: Evaluation, goal: Goal, unmet: list[Condition]) -> Edit:
        steering = Steering(evaluation, self.trees, self._variations, self.picker)
        if unmet:
            return steering.towards(*self.picker.pick(unmet))
        for problem in find_impossible_rolls(evaluation):
            roll = self.rulebook.facts[str(problem.path[0])]
            assert roll.dice is not None
            culprit = self.picker.pick([self.trees.tree_of(roll.dice), self.trees.parse(roll.name)])
            return steering.towards(culprit, ANOTHER)
        if not goal.pivots:
            return {}
        return steering.towards(self.picker.pick(goal.pivots), ANOTHER)

    def _pick_seed(self, goal: Goal, stop_at: int) -> Evaluation:
        """Of a few seeds, the one that is nearest to a goal."""
        best = self._blank
        if self.picker.one_in(4):
            return best
        fewest_unmet = len(goal.conditions) + 1
        for _ in range(min(_SEEDS_COMPARED, len(self.seeds) // 2)):
            seed = self.picker.pick(self.seeds)
            unmet_count = len(self._unmet(goal, seed))
            if unmet_count < fewest_unmet:
                best, fewest_unmet = seed, unmet_count
            if fewest_unmet == 0 or self.budget.left <= stop_at:
                break
        return best

    def _apply(self, edit: Edit, evaluation: Evaluation) -> Evaluation | None:
        """The situation after an edit. None if that changes nothing, or cannot be entered."""
        self.budget.spend(_STEPS_PER_EDIT)
        raw = dict(evaluation.situation)
        names = set()
        for path, value in edit.items():
            name, *inner_path = path.split(".")
            names.add(name)
            raw[name] = _put(raw.get(name, self.rulebook.facts[name].assume), inner_path, value)
            if raw[name] is None:
                del raw[name]
        try:
            situation = parse_situation(raw, self.rulebook.facts, self.rulebook.limits)
        except SituationError:
            return None
        if situation == evaluation.situation:
            return None
        for name in sorted(names):
            evaluation = evaluation.leaving_out(name)
        evaluation.situation = situation
        return evaluation


def _put(container: Value, path: list[str], value: Value) -> Value:
    """A copy of a record or a list, with a value at a path inside it. None takes that part out."""
    if not path:
        return value
    part, *inner_path = path
    if isinstance(container, tuple):
        rows = list(container)
        rows[int(part)] = _put(rows[int(part)], inner_path, value)
        return tuple(row for row in rows if row is not None)
    record = dict(container or {})
    record[part] = _put(record.get(part), inner_path, value)
    return {name: field for name, field in record.items() if field is not None}


def _simplifications(evaluation: Evaluation) -> Iterator[Edit]:
    for name in evaluation.situation:
        yield {name: None}
    for name, value in evaluation.situation.items():
        yield from _simplifications_within(name, value)


def _simplifications_within(path: str, value: Value) -> Iterator[Edit]:
    if is_number(value) and value != round(value):
        yield {path: int(value)}
        yield {path: int(value) + 1}
    elif isinstance(value, Mapping):
        for name, field in value.items():
            yield {f"{path}.{name}": None}
            yield from _simplifications_within(f"{path}.{name}", field)
    elif isinstance(value, tuple):
        for index, member in enumerate(value):
            yield {f"{path}.{index}": None}
            if isinstance(member, Mapping):
                yield from _simplifications_within(f"{path}.{index}", member)
