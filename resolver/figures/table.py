"""Works out what a rulebook draws on its table: overlays, the fan, and a typed lane's layout.

What is undecided is left out.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from resolver.errors import SituationError
from resolver.evaluation.engine import Evaluation
from resolver.evaluation.fans import Slice
from resolver.expressions.compiler import IT, Expression
from resolver.figures.declarations import Drawing, FanDrawing, Overlay, OverlayKind, Shade
from resolver.geometry.arcs import DEFAULT_ARC, is_valid_arc
from resolver.geometry.shapes import Disc, Piece
from resolver.situations.facts import Fact, FactType
from resolver.situations.read import Situation, parse_situation
from resolver.values import Corner, Number, Tone, Undecided, Value, simplify_number

_STEPS_PER_OVERLAY = 50
_MAX_HEADING_PLACES = 12
# With ten places, a gap that is laid out in millimetres measures the same as it was typed.
_LAYOUT_PLACES = 10


@dataclass(frozen=True)
class DrawnOverlay:
    """An overlay as worked out for one piece."""

    kind: OverlayKind
    tone: Tone
    piece: Piece
    label: str
    length: float
    heading: float | None
    arc: float
    to: Piece | None


@dataclass(frozen=True)
class Band:
    """The headings of a fan, from `start` to `end`, that share a shade."""

    start: float
    end: float
    shade: Shade


class BetterHeading(NamedTuple):
    """A heading that does better than the present one, with the shade that it gets."""

    heading: Number
    shade: Shade


@dataclass(frozen=True)
class DrawnFan:
    """A fan as worked out for one situation."""

    base: Disc
    length: float
    bands: list[Band]
    better: BetterHeading | None


class _RankedSlice(NamedTuple):
    slice: Slice
    rank: int


class _Score(NamedTuple):
    """How well a heading does. Lower is better, and the rank of its shade counts first."""

    rank: int
    to_avoid: Number


def draw_overlays(drawing: Drawing, evaluation: Evaluation) -> Iterator[DrawnOverlay]:
    """Works out each overlay for each of the pieces that it marks."""
    for overlay in drawing.overlays:
        records = overlay.each.run(evaluation)
        if isinstance(records, Undecided):
            continue
        for record in records:
            evaluation.budget.spend(_STEPS_PER_OVERLAY)
            evaluation.variables[IT] = record
            drawn = _draw_overlay(overlay, record.piece, evaluation)
            if drawn:
                yield drawn


def _draw_overlay(overlay: Overlay, piece: Piece, evaluation: Evaluation) -> DrawnOverlay | None:
    if overlay.when and overlay.when.run(evaluation) is not True:
        return None
    length = _run(overlay.length, evaluation, default=0)
    heading = _run(overlay.heading, evaluation, default=None)
    arc = _run(overlay.arc, evaluation, default=DEFAULT_ARC)
    far_end = _run(overlay.to, evaluation, default=None)
    if any(isinstance(value, Undecided) for value in (length, heading, arc, far_end)):
        return None
    if not is_valid_arc(arc):
        return None
    return DrawnOverlay(
        kind=overlay.kind,
        tone=overlay.tone,
        piece=piece,
        label=overlay.label.fill(evaluation) if overlay.label else "",
        length=max(float(length), 0),
        heading=None if heading is None else float(heading),
        arc=float(arc),
        to=far_end.piece if far_end else None,
    )


def _run(expression: Expression | None, evaluation: Evaluation, *, default: Value) -> Value:
    """The value of an expression that the rulebook may have left out."""
    if expression is None:
        return default
    return expression.run(evaluation)


def draw_fan(fan: FanDrawing, evaluation: Evaluation) -> DrawnFan | None:
    """Shades every direction of a fan by its outcome, and looks for a better one to take."""
    slices = evaluation.slices(fan.fan)
    base = fan.base.run(evaluation)
    length = fan.length.run(evaluation)
    if isinstance(slices, Undecided) or isinstance(base, Undecided):
        return None
    if isinstance(length, Undecided):
        return None

    ranked_slices = []
    for fan_slice in slices:
        turned = evaluation.turned(fan.fan, fan_slice.middle)
        ranked_slices.append(_RankedSlice(fan_slice, _rank(fan, turned)))

    bands = []
    for rank, group in groupby(ranked_slices, key=lambda ranked: ranked.rank):
        neighbours = [ranked.slice for ranked in group]
        if rank < len(fan.shades):
            bands.append(Band(neighbours[0].start, neighbours[-1].end, fan.shades[rank]))
    better = _find_better_heading(fan, evaluation, ranked_slices)
    return DrawnFan(base.piece, float(length), bands, better)


def _rank(fan: FanDrawing, evaluation: Evaluation) -> int:
    """The index of the first shade that holds, or one past the last shade if none does."""
    for index, shade in enumerate(fan.shades):
        if shade.when.run(evaluation) is True:
            return index
    return len(fan.shades)


def _score(fan: FanDrawing, evaluation: Evaluation) -> _Score:
    to_avoid = _run(fan.avoid, evaluation, default=0)
    if isinstance(to_avoid, Undecided):
        to_avoid = 0
    return _Score(_rank(fan, evaluation), to_avoid)


def _find_better_heading(
    fan: FanDrawing, evaluation: Evaluation, ranked_slices: list[_RankedSlice]
) -> BetterHeading | None:
    """The middle of the widest of the best bands, which forgives a shaky hand."""
    best_rank = min((ranked.rank for ranked in ranked_slices), default=len(fan.shades))
    present_score = _score(fan, evaluation)
    # The last of several shades is failure, which is never worth suggesting.
    shades_worth_suggesting = max(len(fan.shades) - 1, 1)
    if best_rank >= shades_worth_suggesting or present_score <= _Score(best_rank, 0):
        return None

    scores = {}
    for fan_slice, rank in ranked_slices:
        if rank == best_rank:
            scores[fan_slice] = _score(fan, evaluation.turned(fan.fan, fan_slice.middle))
        else:
            scores[fan_slice] = _Score(rank, 0)
    best_score = min(scores.values())
    if present_score <= best_score:
        return None

    best_bands = []
    for score, neighbours in groupby(scores, key=lambda fan_slice: scores[fan_slice]):
        if score == best_score:
            best_bands.append(list(neighbours))
    # Widths are rounded, so that noise does not choose between two mirror images.
    widest = max(best_bands, key=lambda band: round(band[-1].end - band[0].start, 6))
    for heading in _headings_to_try(widest):
        if _score(fan, evaluation.turned(fan.fan, heading)) == best_score:
            return BetterHeading(simplify_number(heading), fan.shades[best_rank])
    return None


def _headings_to_try(band: list[Slice]) -> Iterator[Fraction]:
    """The shortest decimal near the middle of a band, and then a heading that has been tried."""
    start = band[0].start
    end = band[-1].end
    middle = Fraction((start + end) / 2)
    for places in range(_MAX_HEADING_PLACES + 1):
        heading = round(middle, places)
        if abs(heading - middle) <= (end - start) / 4:
            yield heading
            break
    yield round(Fraction(band[0].middle), _MAX_HEADING_PLACES)


def lay_out(drawing: Drawing, evaluation: Evaluation) -> Situation | None:
    """Turns a typed situation into one with a table, on which pieces may overlap.

    The result is None if there is no piece to place, or if a piece's place is undecided.
    """
    rulebook = evaluation.rulebook
    table = _place_pieces(drawing, evaluation)
    if not table:
        return None
    situation = {}
    for name, value in evaluation.situation.items():
        if not _is_replaced_by_table(rulebook.facts[name]):
            situation[name] = value
    situation[rulebook.table] = table
    return situation


def _place_pieces(drawing: Drawing, evaluation: Evaluation) -> dict[str, Value] | None:
    rulebook = evaluation.rulebook
    table_fields = rulebook.facts[rulebook.table].fields
    table: dict[str, Value] = {}
    for placement in drawing.layout:
        is_wanted = _run(placement.when, evaluation, default=True)
        if is_wanted is False:
            continue
        piece = {}
        for name, expression in placement.values.items():
            piece[name] = _as_typed(expression.run(evaluation))
        if any(isinstance(value, Undecided) for value in (is_wanted, *piece.values())):
            return None
        if table_fields[placement.field].type is FactType.LIST:
            earlier_rows = table.get(placement.field, ())
            table[placement.field] = (*earlier_rows, piece)
        else:
            table[placement.field] = piece
    return table


def _is_replaced_by_table(fact: Fact) -> bool:
    """Whether a typed value for this fact could never count on a table."""
    measure = fact.measure
    return measure is not None and not measure.may_overrule and measure.only_if is None


def _as_typed(value: Value) -> Value:
    """A computed value as a situation holds it: short decimals, and pairs of numbers as corners."""
    if isinstance(value, Fraction):
        return simplify_number(round(value, _LAYOUT_PLACES))
    if not isinstance(value, tuple):
        return value
    items = tuple(_as_typed(item) for item in value)
    if len(items) == 2 and all(isinstance(item, int | Fraction) for item in items):
        return Corner(*items)
    return items


def find_better_angle(
    drawing: Drawing, evaluation: Evaluation, laid_out: Situation
) -> BetterHeading | None:
    """A heading that would get a better shade than a typed lane gets by going straight."""
    fan = drawing.fan
    if fan is None or _run(drawing.try_angles, evaluation, default=False) is not True:
        return None
    rulebook = evaluation.rulebook
    try:
        situation = parse_situation(laid_out, rulebook.facts, rulebook.limits)
    except SituationError:
        return None
    on_table = Evaluation(rulebook, situation, evaluation.as_of, evaluation.budget)

    # The layout is a guess, so it is trusted only if it agrees with the lane about going straight.
    straight_rank = _rank(fan, evaluation)
    if _rank(fan, on_table) != straight_rank:
        return None
    drawn_fan = draw_fan(fan, on_table)
    if drawn_fan is None or drawn_fan.better is None:
        return None
    if fan.shades.index(drawn_fan.better.shade) >= straight_rank:
        return None
    return drawn_fan.better
