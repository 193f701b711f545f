"""Between typed measurements and a table: the link each way, and what the table replaced."""

from dataclasses import dataclass, field, replace

from django.utils.text import capfirst

from resolver.expressions.wording import value_text
from resolver.figures.table import better_at_an_angle, lay_out
from resolver.rulebook import Question
from resolver.situations.facts import NUMERIC, FactType
from resolver.situations.url import encode, typed
from resolver.verdicts.verdict import Verdict
from wiki.widgets.form.state import State


@dataclass(frozen=True)
class Tabled:
    """`better` is the outcome that an angle would give, and then `open_url` is aimed that way."""

    open_url: str = ""
    better: str = ""
    has_stand_ins: bool = False
    close_url: str = ""
    measured: list[tuple[str, str]] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)


def tabled(
    verdict: Verdict, question: Question, url: str, state: State, *, has_lane: bool
) -> Tabled:
    drawing = verdict.rulebook.drawing
    if verdict.has_table:
        return _on_table(verdict, question, url, state)
    laid_out = lay_out(drawing, verdict.evaluation) if drawing and has_lane else None
    if drawing is None or laid_out is None:
        return Tabled()
    pairs, better = encode(laid_out), better_at_an_angle(drawing, verdict.evaluation, laid_out)
    if better and drawing.fan:
        pairs.append((drawing.fan.sets, typed(better[0])))
    rows = any(isinstance(each, tuple) for each in laid_out[verdict.rulebook.table].values())
    return Tabled(
        f"{url}?{replace(state, facts=pairs).query}", better[1].label if better else "", rows
    )


def _on_table(verdict: Verdict, question: Question, url: str, state: State) -> Tabled:
    facts, situation = verdict.rulebook.facts, verdict.evaluation.situation
    plain = {
        n: v for n, v in verdict.measured().items() if facts[n].type in {*NUMERIC, FactType.YES_NO}
    }
    kept = {name: value for name, value in situation.items() if name != verdict.rulebook.table}
    pairs = encode(kept | {name: plain[name] for name in question.facts if name in plain})
    return Tabled(
        close_url=f"{url}?{replace(state, facts=pairs).query}" if question.lane else "",
        measured=[
            (facts[name].label, str(capfirst(value_text(value, facts[name].value_type))))
            for name, value in plain.items()
        ],
        ignored=[facts[name].label for name in verdict.ignored()],
    )
