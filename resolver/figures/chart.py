"""Works out a question's charts. A chart with anything undecided in it is left out."""

from dataclasses import dataclass

from resolver.evaluation.engine import Evaluation
from resolver.expressions import dice
from resolver.expressions.types import Kind
from resolver.figures.declarations import Chart
from resolver.situations.facts import Fact
from resolver.values import Number, Status, Undecided, Value

MAX_BARS = 60


@dataclass(frozen=True)
class Bar:
    """`wins` is None unless the chart sorts a roll's outcomes. `current` is what was entered."""

    at: Number
    chance: Number
    wins: bool | None = None
    current: bool = False


@dataclass(frozen=True)
class Plotted:
    title: str
    by: Fact | None
    bars: tuple[Bar, ...]


def plot(chart: Chart, evaluation: Evaluation) -> Plotted | None:
    if chart.when and chart.when.run(evaluation) is not True:
        return None
    fact = evaluation.rulebook.facts[chart.by] if chart.by else None
    if fact is None:
        bars = [Bar(*each) for each in _outcomes(chart.shows.run(evaluation))]
    elif chart.shows.type.kind is Kind.YES_NO:
        bars = _by_roll(chart, fact, evaluation)
    else:
        bars = _by_fact(chart, fact, evaluation)
    return Plotted(chart.title, fact, tuple(bars)) if 1 < len(bars) <= MAX_BARS else None


def _outcomes(distribution: Value) -> list[tuple[Number, Number]]:
    return [] if isinstance(distribution, Undecided) else dice.outcomes(distribution)


def _by_roll(chart: Chart, roll: Fact, evaluation: Evaluation) -> list[Bar]:
    assert roll.dice is not None
    bars = []
    for outcome, chance in _outcomes(roll.dice.run(evaluation)):
        wins = chart.shows.run(evaluation.what_if(roll.name, outcome))
        if isinstance(wins, Undecided):
            return []
        bars.append(Bar(outcome, chance, wins, evaluation.situation.get(roll.name) == outcome))
    return bars


def _by_fact(chart: Chart, fact: Fact, evaluation: Evaluation) -> list[Bar]:
    """The entered value gets a bar of its own, so 9.1″ is never shown as if it were 9″."""
    entered: Value = evaluation.situation.get(fact.name)
    inside = entered is not None and chart.span[0] <= entered <= chart.span[-1]
    bars = []
    for at in sorted({*chart.span, *([entered] if inside else [])}):
        chance = chart.shows.run(evaluation.what_if(fact.name, at))
        if not isinstance(chance, Undecided):
            bars.append(Bar(at, chance, current=at == entered))
        elif chance.status is not Status.NOT_APPLICABLE:
            return []
    return bars
