"""Evaluates again with one fact changed: the nearest flip, and both sides of an unknown."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from math import floor, inf
from typing import NamedTuple

from resolver.evaluation.engine import Evaluation
from resolver.expressions.wording import value_text
from resolver.limits import Budget, OutOfStepsError
from resolver.rulebook import Question
from resolver.situations.facts import NUMERIC, Fact, FactType, fact_at, label_at
from resolver.values import Number, Reading, Record, Undecided, Value, exact
from resolver.verdicts.answer import Answer, answer, gist
from resolver.verdicts.probing import prober
from resolver.verdicts.verdict import Verdict, in_order

_GRAINS = 100
_HAIR = Fraction(1, 10**6)
_PROBES = (0.5, 1, 2, 4, 8, 16, 32, 64)
_SHARE_OF_BUDGET = 25


@dataclass(frozen=True)
class Flip:
    """Setting `path` to `value` gives `answer`; `change` says so in words."""

    path: str
    value: Value
    change: str
    answer: Answer


def both_sides(verdict: Verdict, path: str) -> tuple[Verdict, Verdict]:
    """The verdicts if a yes/no fact is yes, and if it is no."""
    evaluation = verdict.evaluation
    return Verdict(evaluation.what_if(path, True)), Verdict(evaluation.what_if(path, False))


def nearest_flip(verdict: Verdict, question: Question) -> Flip | None:
    """The smallest change of one measurement that alters the answer; failing that, one switch.

    It is only a hint, so it gives up before it can starve the page's other widgets.
    """
    evaluation = copy(verdict.evaluation)
    whole = evaluation.budget
    evaluation.budget = share = Budget(min(whole.left, whole.steps // _SHARE_OF_BUDGET))
    try:
        return _Search(evaluation, question).nearest()
    except OutOfStepsError:
        return None
    finally:
        whole.spend(share.steps - max(share.left, 0))


class _Search:
    def __init__(self, evaluation: Evaluation, question: Question) -> None:
        self.evaluation = evaluation
        self.question = question
        self.facts = evaluation.rulebook.facts
        self.probers: dict[str, Callable[[Value], Evaluation]] = {}
        evaluation.trail = []
        self.now = gist(evaluation, question)
        self.leaned_on = self.facts_under(evaluation.trail)

    def facts_under(self, trail: list[Reading]) -> list[Reading]:
        """The known facts that the answer read: those that the player gave come first."""
        seen, waiting = set(trail), list(trail)
        while waiting:
            reading = waiting.pop()
            new = {*reading.reads, *_fields_of(reading.value)} - seen
            seen |= new
            waiting += new
        known = {
            each.name: each
            for each in seen
            if each.name.split(".")[0] in self.facts and not isinstance(each.value, Undecided)
        }
        ordered = [known[path] for path in in_order(self.evaluation.rulebook, known)]
        return sorted(ordered, key=lambda each: each.assumed)

    def flips(self, path: str, value: Value) -> bool:
        if path not in self.probers:
            self.probers[path] = prober(self.evaluation, path)
        return gist(self.probers[path](value), self.question) not in (None, self.now)

    def found(self, path: str, value: Value, change: str) -> Flip:
        verdict = Verdict(self.evaluation.what_if(path, value))
        return Flip(path, value, change, answer(verdict, self.question))

    def nearest(self) -> Flip | None:
        if self.now is None:
            return None
        return self.nearest_measurement() or next(self.switches(), None)

    def nearest_measurement(self) -> Flip | None:
        """Probes outwards in every direction together. A band between two probes can be missed."""
        facts = ((each, fact_at(self.facts, each.name)) for each in self.leaned_on)
        ways = [
            _Way(reading, fact, sign, words)
            for reading, fact in facts
            if fact.type in NUMERIC and not reading.assumed
            for sign, words in ((-1, fact.less), (1, fact.more))
            if words
        ]
        for reach in _PROBES:
            nudges = [(way, nudge) for way in ways if (nudge := way.nudge(self.flips, reach))]
            if nudges:
                way, (value, by, beyond) = min(nudges, key=lambda each: each[1].by)
                amount = value_text(by, way.fact.value_type)
                amount = (f"more than {amount}" if by else "a hair") if beyond else amount
                return self.found(way.path, value, self.worded(way.words, way.path, amount))
        return None

    def worded(self, words: str, path: str, amount: str) -> str:
        """`{item}` is the name of the row that the fact belongs to."""
        name, *rest = path.split(".")
        fact, item = self.facts[name], ""
        if fact.type is FactType.LIST:
            row = self.evaluation.read(name).value[int(rest[0])]
            item = row.key or f"{fact.item} {int(rest[0]) + 1}"
        return words.replace("{by}", amount).replace("{item}", item)

    def switches(self) -> Iterator[Flip]:
        for reading in self.leaned_on:
            fact = fact_at(self.facts, reading.name)
            for value, words in _alternatives(fact, reading.value):
                if self.flips(reading.name, value):
                    label = label_at(self.facts, reading.name)
                    yield self.found(
                        reading.name,
                        value,
                        words or f"with “{label}” set to {value_text(value, fact.value_type)}",
                    )


def _fields_of(value: Value) -> list[Reading]:
    """The trail holds a list as a whole, and only those of its fields that were assumed."""
    rows = value if isinstance(value, tuple) else [value]
    return [field for row in rows if isinstance(row, Record) for field in row.fields.values()]


class _Nudge(NamedTuple):
    """A value that flips, the distance to the boundary, and whether it must be passed."""

    value: Number
    by: Number
    beyond: bool


class _Way:
    """One measurement in one direction, counted in grains from a round number so that a boundary
    at 3 is met exactly.
    """

    def __init__(self, reading: Reading, fact: Fact, sign: int, words: str) -> None:
        self.path, self.start = reading.name, reading.value
        self.fact, self.sign, self.words = fact, sign, words
        self.grains = 1 if fact.type in (FactType.WHOLE, FactType.ROLL) else _GRAINS
        self.first = self.same = floor(sign * self.start * self.grains)
        bound = fact.maximum if sign > 0 else fact.minimum
        self.last = inf if bound is None else floor(sign * bound * self.grains)

    def at(self, grain: int) -> Number:
        return exact(Fraction(self.sign * grain, self.grains))

    def nudge(self, flips: Callable[[str, Value], bool], reach: float) -> _Nudge | None:
        low, high = self.same, int(min(self.first + int(reach * self.grains), self.last))
        if high <= low or not flips(self.path, self.at(high)):
            self.same = max(low, high)
            return None
        while high - low > 1:
            middle = _likeliest(low, high, max(self.grains // 2, 1))
            low, high = (low, middle) if flips(self.path, self.at(middle)) else (middle, high)
        last_same = self.start if low == self.first else self.at(low)
        beyond = self.grains > 1 and flips(self.path, last_same + self.sign * _HAIR)
        by = abs((last_same if beyond else self.at(high)) - self.start)
        return _Nudge(self.at(high), by, beyond)


def _likeliest(low: int, high: int, half: int) -> int:
    """Where to cut next. Most boundaries are at a half or a whole, so those are tried first."""
    if halves := range(low - low % half + half, high, half):
        return halves[(len(halves) - 1) // 2]
    return low + 1 if not low % half else high - 1 if not high % half else (low + high) // 2


def _alternatives(fact: Fact, value: Value) -> Iterator[tuple[Value, str]]:
    if fact.type is FactType.YES_NO:
        yield not value, ""
    elif fact.type is FactType.CHOICE:
        yield from ((choice, "") for choice in fact.choices if choice != value)
    elif fact.type is FactType.SET:
        for choice, label in fact.choices.items():
            toggled = tuple(c for c in fact.choices if (c in value) != (c == choice))
            yield toggled, f"{'without' if choice in value else 'with'} {label}"
