"""Lays a chart's bars out in the pixels of its picture."""

import math
from dataclasses import dataclass

from resolver.expressions.wording import chance_text, decimal_text, number_text, value_text
from resolver.figures.chart import Bar, Plotted

_WIDTH, _FLOOR, _TALLEST = 340, 84, 68
_MOST_LABELS = 14


@dataclass(frozen=True)
class DrawnBar:
    bar: Bar
    x: float
    y: float
    width: float
    height: float
    middle: float
    tick: str
    figure: str
    at: str
    chance: str


@dataclass(frozen=True)
class DrawnChart:
    title: str
    axis: str
    sorts_outcomes: bool
    bars: list[DrawnBar]


def draw(plotted: Plotted) -> DrawnChart:
    slot = _WIDTH / len(plotted.bars)
    top = max(bar.chance for bar in plotted.bars) or 1
    every = math.ceil(len(plotted.bars) / _MOST_LABELS)
    fact, bars = plotted.by, []
    for index, bar in enumerate(plotted.bars):
        height = round(float(bar.chance / top) * _TALLEST, 1)
        labelled = index % every == 0
        bars.append(
            DrawnBar(
                bar,
                x=round((index + 0.1) * slot, 1),
                y=round(_FLOOR - height, 1),
                width=round(slot * 0.8, 1),
                height=height,
                middle=round((index + 0.5) * slot, 1),
                tick=decimal_text(bar.at, 1) if labelled else "",
                figure=_percent(bar) if labelled else "",
                at=value_text(bar.at, fact.value_type) if fact else number_text(bar.at),
                chance=chance_text(bar.chance),
            )
        )
    sorts_outcomes = plotted.bars[0].wins is not None
    return DrawnChart(plotted.title, fact.label if fact else "Result", sorts_outcomes, bars)


def _percent(bar: Bar) -> str:
    """Rounded, but never to a certainty that is not there."""
    percent = round(bar.chance * 100)
    if percent in (0, 100) and 0 < bar.chance < 1:
        return ">99" if percent else "<1"
    return str(percent)
