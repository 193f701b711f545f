"""Lays a chart's bars out in the pixels of its picture."""

import math
from dataclasses import dataclass

from resolver.expressions.wording import chance_text, decimal_text, number_text, value_text
from resolver.figures.chart import Bar, PlottedChart

# In pixels. The picture's frame is in `templates/widgets/figures.jinja`.
_WIDTH = 340
_BASELINE = 84
_TALLEST_BAR = 68
# As shares of the slot that each bar stands in.
_BAR_MARGIN = 0.1
_BAR_WIDTH = 0.8

_MOST_LABELS = 14


@dataclass(frozen=True)
class DrawnBar:
    """A bar's rectangle and its texts."""

    bar: Bar
    x: float
    y: float
    width: float
    height: float
    middle: float
    # The labels under and over the bar. Both are blank where there is no room.
    tick: str
    percent: str
    # The bar's row in the table that follows the picture.
    value_text: str
    chance_text: str


@dataclass(frozen=True)
class DrawnChart:
    """A bar chart of chances. With `marks_success`, each bar either succeeds or fails."""

    title: str
    axis_label: str
    marks_success: bool
    bars: list[DrawnBar]


def draw_chart(plotted: PlottedChart) -> DrawnChart:
    slot_width = _WIDTH / len(plotted.bars)
    greatest_chance = max(bar.chance for bar in plotted.bars) or 1
    bars_per_label = math.ceil(len(plotted.bars) / _MOST_LABELS)

    bars = []
    for index, bar in enumerate(plotted.bars):
        height = round(float(bar.chance / greatest_chance) * _TALLEST_BAR, 1)
        tick = ""
        percent = ""
        if index % bars_per_label == 0:
            tick = decimal_text(bar.at, 1)
            percent = _percent_text(bar)
        drawn = DrawnBar(
            bar=bar,
            x=round((index + _BAR_MARGIN) * slot_width, 1),
            y=round(_BASELINE - height, 1),
            width=round(slot_width * _BAR_WIDTH, 1),
            height=height,
            middle=round((index + 0.5) * slot_width, 1),
            tick=tick,
            percent=percent,
            value_text=_axis_value_text(plotted, bar),
            chance_text=chance_text(bar.chance),
        )
        bars.append(drawn)

    axis_label = plotted.by.label if plotted.by else "Result"
    marks_success = plotted.bars[0].wins is not None
    return DrawnChart(plotted.title, axis_label, marks_success, bars)


def _axis_value_text(plotted: PlottedChart, bar: Bar) -> str:
    if plotted.by is None:
        return number_text(bar.at)
    return value_text(bar.at, plotted.by.value_type)


def _percent_text(bar: Bar) -> str:
    """The chance as a whole percentage, never rounded to a certainty that is not there."""
    percent = round(bar.chance * 100)
    if percent == 0 and bar.chance > 0:
        return "<1"
    if percent == 100 and bar.chance < 1:
        return ">99"
    return str(percent)
