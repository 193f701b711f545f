"""Works out what a rulebook draws on its table. What is undecided is left out."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby

from resolver.errors import SituationError
from resolver.evaluation.engine import Evaluation
from resolver.evaluation.fans import Slice
from resolver.expressions.compiler import IT, Expression
from resolver.figures.declarations import Drawing, FanDrawing, Overlay, OverlayKind, Shade
from resolver.geometry.shapes import Disc, Piece
from resolver.situations.facts import FactType
from resolver.situations.read import Situation, read_situation
from resolver.values import Corner, Number, Tone, Undecided, Value, exact

_MOST_PLACES = 13
# With ten places, a gap that is laid out in millimetres measures the same as it was typed.
_LAYOUT_PLACES = 10


@dataclass(frozen=True)
class Drawn:
    kind: OverlayKind
    tone: Tone
    piece: Piece
    label: str
    length: float
    heading: float | None
    to: Piece | None


@dataclass(frozen=True)
class Band:
    start: float
    end: float
    shade: Shade


@dataclass(frozen=True)
class DrawnFan:
    """`better` is a heading that beats the present one, with the shade that it gets."""

    base: Disc
    length: float
    bands: list[Band]
    better: tuple[Number, Shade] | None


def overlays(drawing: Drawing, evaluation: Evaluation) -> Iterator[Drawn]:
    for overlay in drawing.overlays:
        records = overlay.each.run(evaluation)
        for record in () if isinstance(records, Undecided) else records:
            evaluation.budget.spend(50)
            evaluation.variables[IT] = record
            if drawn := _drawn(overlay, record.piece, evaluation):
                yield drawn


def _drawn(overlay: Overlay, piece: Piece, evaluation: Evaluation) -> Drawn | None:
    if overlay.when and overlay.when.run(evaluation) is not True:
        return None
    length, heading, to = values = [
        each.run(evaluation) if each else None
        for each in (overlay.length, overlay.heading, overlay.to)
    ]
    if any(isinstance(value, Undecided) for value in values):
        return None
    label = overlay.label.fill(evaluation) if overlay.label else ""
    turned = None if heading is None else float(heading)
    return Drawn(
        overlay.kind,
        overlay.tone,
        piece,
        label,
        max(float(length or 0), 0),
        turned,
        to and to.piece,
    )


def draw_fan(fan: FanDrawing, evaluation: Evaluation) -> DrawnFan | None:
    parts, base, length = (
        evaluation.slices(fan.fan),
        fan.base.run(evaluation),
        fan.length.run(evaluation),
    )
    if isinstance(parts, Undecided) or isinstance(base, Undecided) or isinstance(length, Undecided):
        return None
    ranked = [(part, _rank(fan, evaluation.turned(fan.fan, part.middle))) for part in parts]
    bands = []
    for rank, run in groupby(ranked, key=lambda each: each[1]):
        together = [part for part, _ in run]
        if rank < len(fan.shades):
            bands.append(Band(together[0].start, together[-1].end, fan.shades[rank]))
    return DrawnFan(base.piece, float(length), bands, _better(fan, evaluation, ranked))


def _rank(fan: FanDrawing, evaluation: Evaluation) -> int:
    holding = (i for i, shade in enumerate(fan.shades) if shade.when.run(evaluation) is True)
    return next(holding, len(fan.shades))


def _score(fan: FanDrawing, evaluation: Evaluation) -> tuple[int, Number]:
    avoided = fan.avoid.run(evaluation) if fan.avoid else 0
    return _rank(fan, evaluation), 0 if isinstance(avoided, Undecided) else avoided


def _better(
    fan: FanDrawing, evaluation: Evaluation, ranked: list[tuple[Slice, int]]
) -> tuple[Number, Shade] | None:
    """The middle of the widest of the best lanes, which forgives a shaky hand."""
    top = min((rank for _, rank in ranked), default=len(fan.shades))
    now = _score(fan, evaluation)
    if top >= max(len(fan.shades) - 1, 1) or now <= (top, 0):
        return None
    scored = [
        (part, _score(fan, evaluation.turned(fan.fan, part.middle)) if rank == top else (rank, 0))
        for part, rank in ranked
    ]
    best = min(score for _, score in scored)
    if now <= best:
        return None
    runs = [[p for p, _ in run] for s, run in groupby(scored, lambda each: each[1]) if s == best]
    lane = max(runs, key=lambda run: round(run[-1].end - run[0].start, 6))
    middle = Fraction((lane[0].start + lane[-1].end) / 2)
    margin = (lane[-1].end - lane[0].start) / 4
    spellings = (round(middle, places) for places in range(_MOST_PLACES))
    plain = [each for each in spellings if abs(each - middle) <= margin][:1]
    for heading in (*plain, round(Fraction(lane[0].middle), _MOST_PLACES - 1)):
        if _score(fan, evaluation.turned(fan.fan, heading)) == best:
            return exact(heading), fan.shades[top]
    return None


def lay_out(drawing: Drawing, evaluation: Evaluation) -> Situation | None:
    """The typed situation as one with a table, which may have things that overlap."""
    rulebook = evaluation.rulebook
    fields, table = rulebook.facts[rulebook.table].fields, dict[str, Value]()
    for placement in drawing.layout:
        wanted = placement.when.run(evaluation) if placement.when else True
        if wanted is False:
            continue
        values = {name: _laid(each, evaluation) for name, each in placement.values.items()}
        if wanted is not True or any(isinstance(value, Undecided) for value in values.values()):
            return None
        if fields[placement.field].type is FactType.LIST:
            table[placement.field] = (*table.get(placement.field, ()), values)
        else:
            table[placement.field] = values
    kept = {
        name: value
        for name, value in evaluation.situation.items()
        if (measure := rulebook.facts[name].measure) is None
        or measure.may_overrule
        or measure.only_if
    }
    return {**kept, rulebook.table: table} if table else None


def _laid(expression: Expression, evaluation: Evaluation) -> Value:
    def tidy(value: Value) -> Value:
        if isinstance(value, tuple):
            items = tuple(map(tidy, value))
            pair = len(items) == 2 and all(isinstance(each, int | Fraction) for each in items)
            return Corner(*items) if pair else items
        return exact(round(value, _LAYOUT_PLACES)) if isinstance(value, Fraction) else value

    return tidy(expression.run(evaluation))


def better_at_an_angle(
    drawing: Drawing, evaluation: Evaluation, laid_out: Situation
) -> tuple[Number, Shade] | None:
    """Only where the table agrees with the typed lane about going straight."""
    fan, rulebook = drawing.fan, evaluation.rulebook
    if not fan or not drawing.try_angles or drawing.try_angles.run(evaluation) is not True:
        return None
    try:
        situation = read_situation(laid_out, rulebook.facts, rulebook.limits)
    except SituationError:
        return None
    on_table = Evaluation(rulebook, situation, evaluation.as_of, evaluation.budget)
    straight = _rank(fan, evaluation)
    drawn = draw_fan(fan, on_table) if _rank(fan, on_table) == straight else None
    better = drawn.better if drawn else None
    return better if better and fan.shades.index(better[1]) < straight else None
