"""Works out a question's charts. A chart with anything undecided in it is left out."""

from dataclasses import dataclass

from resolver.evaluation.engine import Evaluation
from resolver.expressions import dice
from resolver.expressions.types import TypeKind
from resolver.figures.declarations import Chart
from resolver.situations.facts import Fact
from resolver.values import Number, Status, Undecided, Value

MIN_BARS = 2
MAX_BARS = 60


@dataclass(frozen=True)
class Bar:
    """One bar of a chart: the chance `at` one value.

    `wins` is None unless the chart sorts a roll's outcomes into those that succeed and those that
    fail. `current` marks the value that the player entered.
    """

    at: Number
    chance: Number
    wins: bool | None = None
    current: bool = False


@dataclass(frozen=True)
class PlottedChart:
    """A chart as worked out for one situation. `by` is the fact along its axis."""

    title: str
    by: Fact | None
    bars: tuple[Bar, ...]


def plot(chart: Chart, evaluation: Evaluation) -> PlottedChart | None:
    """Works out a chart, or returns None if it is not to be shown."""
    if chart.when and chart.when.run(evaluation) is not True:
        return None
    fact = evaluation.rulebook.facts[chart.by] if chart.by else None
    if fact is None:
        bars = _bars_of_dice(chart, evaluation)
    elif chart.shows.type.kind is TypeKind.YES_NO:
        bars = _bars_by_roll(chart, fact, evaluation)
    else:
        bars = _bars_by_fact(chart, fact, evaluation)
    if not MIN_BARS <= len(bars) <= MAX_BARS:
        return None
    return PlottedChart(chart.title, fact, tuple(bars))


def _bars_of_dice(chart: Chart, evaluation: Evaluation) -> list[Bar]:
    distribution = chart.shows.run(evaluation)
    if isinstance(distribution, Undecided):
        return []
    return [Bar(outcome, chance) for outcome, chance in dice.outcomes(distribution)]


def _bars_by_roll(chart: Chart, roll: Fact, evaluation: Evaluation) -> list[Bar]:
    """A bar for each outcome of the roll, which says whether the condition then holds."""
    assert roll.dice is not None
    distribution = roll.dice.run(evaluation)
    if isinstance(distribution, Undecided):
        return []
    entered = evaluation.situation.get(roll.name)
    bars = []
    for outcome, chance in dice.outcomes(distribution):
        wins = chart.shows.run(evaluation.what_if(roll.name, outcome))
        if isinstance(wins, Undecided):
            return []
        bars.append(Bar(outcome, chance, wins, current=outcome == entered))
    return bars


def _bars_by_fact(chart: Chart, fact: Fact, evaluation: Evaluation) -> list[Bar]:
    """A bar for each value of the fact at which the chance applies."""
    values: set[Number] = set(chart.span)
    entered: Value = evaluation.situation.get(fact.name)
    # The entered value gets a bar of its own, so 9.1″ is never shown as if it were 9″.
    if entered is not None and chart.span[0] <= entered <= chart.span[-1]:
        values.add(entered)

    bars = []
    for value in sorted(values):
        chance = chart.shows.run(evaluation.what_if(fact.name, value))
        if not isinstance(chance, Undecided):
            bars.append(Bar(value, chance, current=value == entered))
        elif chance.status is not Status.NOT_APPLICABLE:
            return []
    return bars
