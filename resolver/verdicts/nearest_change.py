"""Evaluates again with one fact changed: the nearest flip, and both sides of an unknown."""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass, replace

from resolver.evaluation.engine import Evaluation
from resolver.evaluation.rolls import find_impossible_rolls
from resolver.expressions.wording import value_text
from resolver.limits import Budget, OutOfStepsError
from resolver.rulebook import Question, Rulebook
from resolver.situations.facts import NUMERIC_TYPES, Fact, FactType, fact_at, label_at
from resolver.values import Reading, Undecided, Value
from resolver.verdicts.answer import Answer, answer_key, answer_question
from resolver.verdicts.boundaries import Boundary, BoundarySearch
from resolver.verdicts.support import follow_trail
from resolver.verdicts.verdict import Verdict, sort_fact_paths

# How far from the entered values to look, in turn.
_REACHES = (0.5, 1, 2, 4, 8, 16, 32, 64)
# One search may spend a 25th of a request's steps.
_SEARCHES_PER_BUDGET = 25


@dataclass(frozen=True)
class NearestChange:
    """A change that alters an answer: setting `path` to `value` gives `answer`.

    `change` says what is changed, in words such as "0.3″ closer".
    """

    path: str
    value: Value
    change: str
    answer: Answer


def both_sides(verdict: Verdict, path: str) -> tuple[Verdict, Verdict]:
    """Returns the verdicts if a yes/no fact is yes, and if it is no."""
    if_yes = Verdict(verdict.evaluation.what_if(path, True))
    if_no = Verdict(verdict.evaluation.what_if(path, False))
    return if_yes, if_no


def find_nearest_change(verdict: Verdict, question: Question) -> NearestChange | None:
    """Finds the smallest change of one measurement that alters the answer, or else one switch.

    The result is only a hint, so the search gives up before it can starve the page's other widgets.
    """
    request_budget = verdict.evaluation.budget
    allowance = min(request_budget.left, request_budget.steps // _SEARCHES_PER_BUDGET)
    evaluation = copy(verdict.evaluation)
    evaluation.budget = Budget(allowance)
    try:
        return _FlipSearch(evaluation, question).find_nearest()
    except OutOfStepsError:
        return None
    finally:
        unspent = max(evaluation.budget.left, 0)
        request_budget.spend(allowance - unspent)


class _FlipSearch:
    """Tries other values for the facts that an answer leaned on."""

    def __init__(self, evaluation: Evaluation, question: Question) -> None:
        self.evaluation = evaluation
        self.question = question
        self.facts = evaluation.rulebook.facts
        # The what-ifs that flipped the answer, so that the nearest need not be worked out again.
        self.flipped: dict[tuple[str, Value], Evaluation] = {}
        # The trail is emptied first, so that it holds only what the answer reads.
        evaluation.trail = []
        self.present_answer = answer_key(evaluation, question)
        self.leaned_on = _find_known_facts(evaluation.trail, evaluation.rulebook)

    def find_nearest(self) -> NearestChange | None:
        if self.present_answer is None:
            return None
        return self.find_measurement() or self.find_switch()

    def flips(self, path: str, value: Value) -> bool:
        """Whether a change gives a different answer. Losing the answer does not count."""
        what_if = self.evaluation.what_if(path, value)
        new_answer = answer_key(what_if, self.question)
        if new_answer is None or new_answer == self.present_answer:
            return False
        if find_impossible_rolls(what_if):
            return False
        self.flipped[path, value] = what_if
        return True

    def find_measurement(self) -> NearestChange | None:
        """Looks outwards along every measurement together, for the nearest boundary.

        A narrow band of values that lies between two reaches can be missed.
        """
        searches = list(self.start_searches())
        for reach in _REACHES:
            boundaries = {}
            for search in searches:
                boundary = search.find_within(reach)
                if boundary:
                    boundaries[search] = boundary
            if boundaries:
                search, boundary = min(boundaries.items(), key=lambda item: item[1].distance)
                change = self.describe_move(search, boundary)
                return self.make_flip(search.path, boundary.flipping_value, change)
        return None

    def start_searches(self) -> Iterator[BoundarySearch]:
        """Yields a search for each entered number, in each direction that has words for it."""
        for reading in self.leaned_on:
            fact = fact_at(self.facts, reading.name)
            if fact.type not in NUMERIC_TYPES or reading.assumed:
                continue
            fact = self.bounded_by_its_dice(fact)
            if fact.less:
                yield BoundarySearch(reading, fact, -1, self.flips)
            if fact.more:
                yield BoundarySearch(reading, fact, 1, self.flips)

    def bounded_by_its_dice(self, fact: Fact) -> Fact:
        """A search that stepped past a roll's last result would miss a boundary before it."""
        if fact.dice is None:
            return fact
        dice, _ = self.evaluation.trace(fact.dice)
        if isinstance(dice, Undecided):
            return fact
        results = [result for result in dice.ways if fact.allows(result)]
        return replace(fact, minimum=min(results, default=0), maximum=max(results, default=0))

    def describe_move(self, search: BoundarySearch, boundary: Boundary) -> str:
        """Fills in the fact's words: `{by}` is the distance, and `{item}` names the fact's row."""
        amount = value_text(boundary.distance, search.fact.value_type)
        if boundary.must_pass:
            amount = f"more than {amount}" if boundary.distance else "a hair"
        words = search.fact.more if search.sign > 0 else search.fact.less
        return words.replace("{by}", amount).replace("{item}", self.name_row(search.path))

    def name_row(self, path: str) -> str:
        """Names the row of a list that a path leads into. Returns "" for any other path."""
        name, *inner_path = path.split(".")
        fact = self.facts[name]
        if fact.type is not FactType.LIST:
            return ""
        index = int(inner_path[0])
        row = self.evaluation.read(name).value[index]
        return row.key or f"{fact.item} {index + 1}"

    def find_switch(self) -> NearestChange | None:
        """Finds the first yes/no, choice or member of a set that flips the answer."""
        for reading in self.leaned_on:
            path = reading.name
            fact = fact_at(self.facts, path)
            for value in _other_values(fact, reading.value):
                if self.flips(path, value):
                    return self.make_flip(path, value, self.describe_switch(reading, value))
        return None

    def describe_switch(self, reading: Reading, new_value: Value) -> str:
        fact = fact_at(self.facts, reading.name)
        if fact.type is FactType.SET:
            for choice, label in fact.choices.items():
                if choice in new_value and choice not in reading.value:
                    return f"with {label}"
                if choice in reading.value and choice not in new_value:
                    return f"without {label}"
        label = label_at(self.facts, reading.name)
        return f"with “{label}” set to {value_text(new_value, fact.value_type)}"

    def make_flip(self, path: str, value: Value, change: str) -> NearestChange:
        verdict = Verdict(self.flipped[path, value])
        return NearestChange(path, value, change, answer_question(verdict, self.question))


def _find_known_facts(trail: list[Reading], rulebook: Rulebook) -> list[Reading]:
    """Returns the known facts that a trail rests on, with the entered ones before the assumed."""
    readings_by_path = {}
    for reading in follow_trail(trail):
        is_fact = reading.name.partition(".")[0] in rulebook.facts
        if is_fact and not isinstance(reading.value, Undecided):
            readings_by_path[reading.name] = reading
    readings = [readings_by_path[path] for path in sort_fact_paths(rulebook, readings_by_path)]
    return sorted(readings, key=lambda reading: reading.assumed)


def _other_values(fact: Fact, value: Value) -> Iterator[Value]:
    """Yields the values that are one tap away: the opposite, another choice, or a set's toggles."""
    if fact.type is FactType.YES_NO:
        yield not value
    elif fact.type is FactType.CHOICE:
        for choice in fact.choices:
            if choice != value:
                yield choice
    elif fact.type is FactType.SET:
        # A model cannot just be given another ability, and a game may have thousands.
        for toggled in value if fact.abilities_of else fact.choices:
            chosen = set(value) ^ {toggled}
            yield tuple(choice for choice in fact.choices if choice in chosen)
