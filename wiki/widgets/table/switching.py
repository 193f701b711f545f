"""Switching between typed measurements and a table: the link each way, and what was measured."""

from dataclasses import dataclass, field, replace

from resolver.expressions.wording import value_text
from resolver.figures.table import find_better_angle, lay_out
from resolver.rulebook import Question
from resolver.situations.facts import NUMERIC_TYPES, FactType
from resolver.situations.url import QueryPairs, encode, format_value
from resolver.verdicts.verdict import Verdict
from wiki.templating.jinja import capfirst
from wiki.widgets.form.state import WidgetState

_SIMPLE_TYPES = {*NUMERIC_TYPES, FactType.YES_NO}


@dataclass(frozen=True)
class TableOffer:
    """A link that lays typed measurements out on a table."""

    url: str
    # The outcome that going at an angle would give, if that is better. `url` is then aimed so.
    better_outcome: str
    # Whether the table starts with pieces whose sizes had to be made up.
    has_stand_ins: bool


@dataclass(frozen=True)
class Measurements:
    """What a verdict measured on its table."""

    # Each measured fact's label, and its value in words.
    readings: list[tuple[str, str]] = field(default_factory=list)
    # The labels of the typed facts that the table took the place of.
    ignored_labels: list[str] = field(default_factory=list)
    # The same situation with the measurements typed in. Blank if the question has no lane.
    typed_url: str = ""


def offer_table(verdict: Verdict, url: str, state: WidgetState) -> TableOffer | None:
    """The link from a verdict on a lane to the same situation on a table, if it can be laid out."""
    drawing = verdict.rulebook.drawing
    if drawing is None:
        return None
    situation = lay_out(drawing, verdict.evaluation)
    if situation is None:
        return None

    facts = encode(situation)
    better_outcome = ""
    if better := find_better_angle(drawing, verdict.evaluation, situation):
        heading, shade = better
        better_outcome = shade.label
        if drawing.fan:
            facts.append((drawing.fan.sets, format_value(heading)))

    # Whatever is around a lane becomes a row in one of the table's lists.
    table = situation[verdict.rulebook.table]
    has_rows = any(isinstance(value, tuple) for value in table.values())
    return TableOffer(_url_with_facts(url, state, facts), better_outcome, has_stand_ins=has_rows)


def list_measurements(
    verdict: Verdict, question: Question, url: str, state: WidgetState
) -> Measurements:
    """The numbers and yes/no facts that a verdict measured on its table, if it has a table."""
    if not verdict.has_table:
        return Measurements()
    facts = verdict.rulebook.facts
    situation = dict(verdict.evaluation.situation)
    situation.pop(verdict.rulebook.table, None)

    measured = {}
    readings = []
    for name, value in verdict.measured().items():
        fact = facts[name]
        if fact.type in _SIMPLE_TYPES:
            measured[name] = value
            readings.append((fact.label, capfirst(value_text(value, fact.value_type))))

    typed_url = ""
    if question.lane:
        situation |= {name: measured[name] for name in question.facts if name in measured}
        typed_url = _url_with_facts(url, state, encode(situation))

    ignored_labels = [facts[name].label for name in verdict.ignored()]
    return Measurements(readings, ignored_labels, typed_url)


def _url_with_facts(url: str, state: WidgetState, facts: QueryPairs) -> str:
    """The address of other facts under the same pins."""
    return f"{url}?{replace(state, facts=facts).query}"
