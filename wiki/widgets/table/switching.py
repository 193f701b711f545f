"""Switching between typed measurements and a table: the link each way, and what was measured.

Neither can hold all that the other does. What a link drops, it names as left out.
"""

from dataclasses import dataclass, replace

from resolver.abilities import CONDITIONS, Role
from resolver.expressions.wording import value_text
from resolver.figures.declarations import Drawing
from resolver.figures.table import find_better_angle, lay_out
from resolver.rulebook import Question, Rulebook
from resolver.situations.facts import NUMERIC_TYPES, FactType
from resolver.situations.read import Situation
from resolver.situations.url import QueryPairs, encode, format_value
from resolver.values import records_in
from resolver.verdicts.verdict import Verdict
from wiki.templating.jinja import capfirst
from wiki.widgets.form.state import WidgetState
from wiki.widgets.picking.picks import SEPARATOR, true_size_of

_SIMPLE_TYPES = {*NUMERIC_TYPES, FactType.YES_NO}
_MOST_PIECES_NAMED = 3
_CONDITION = f"{CONDITIONS}."
# A lane gives no widths, so a verdict on its table is unsure until the player has set them.
_TRUE_SIZES = "the pieces’ true sizes and places"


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
    readings: list[tuple[str, str]]
    # The same situation with the measurements typed in. Blank if the question has no lane.
    typed_url: str
    # The names of what is on the table, and has no place among typed measurements.
    dropped: list[str]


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
    left_out = _not_laid_out(verdict, drawing, situation)
    if has_rows:
        left_out.append(_TRUE_SIZES)
    for role in _models_without_sizes(verdict, state):
        left_out.append(true_size_of(role))
        state = _bringing(state, role, true_size_of(role))
    table_url = _url_with_facts(url, verdict.rulebook, state, facts, left_out)
    return TableOffer(table_url, better_outcome, has_stand_ins=has_rows)


def _models_without_sizes(verdict: Verdict, state: WidgetState) -> list[Role]:
    """The sides with a picked model, for whose piece the layout has had to assume a figure."""
    rulebook = verdict.rulebook
    roles = []
    for role in Role:
        for stat in rulebook.stats.values():
            paths = stat.fills[role]
            fills_a_piece = any(path.startswith(f"{rulebook.table}.") for path in paths)
            if fills_a_piece and verdict.evaluation.situation.keys().isdisjoint(paths):
                roles.append(role)
                break
    return [role for role in roles if f"_picked.{role}" in dict(state.picked)]


def _bringing(state: WidgetState, role: Role, name: str) -> WidgetState:
    """The state in which a left-out name came with a model, and so goes when the model does."""
    picked = dict(state.picked)
    key = f"_brought.{role}"
    picked[key] = SEPARATOR.join(filter(None, [picked.get(key), name]))
    return replace(state, picked=list(picked.items()))


def _not_laid_out(verdict: Verdict, drawing: Drawing, laid_out: Situation) -> list[str]:
    """The labels of the typed facts that a table replaces, and that no piece stands for."""
    in_layout: set[str] = set()
    for entry in drawing.layout:
        for expression in (entry.when, *entry.values.values()):
            if expression:
                in_layout |= expression.names

    labels = []
    for name, value in verdict.evaluation.situation.items():
        fact = verdict.rulebook.facts[name]
        if name not in laid_out and name not in in_layout and value != fact.assume:
            labels.append(f"“{fact.label}”")
    return labels


def list_measurements(
    verdict: Verdict, question: Question, url: str, state: WidgetState
) -> Measurements:
    """The numbers and yes/no facts that a verdict measured on its table."""
    facts = verdict.rulebook.facts
    situation = dict(verdict.evaluation.situation)
    del situation[verdict.rulebook.table]

    readings = []
    for name, value in verdict.measured().items():
        fact = facts[name]
        if fact.type in _SIMPLE_TYPES:
            readings.append((fact.label, capfirst(value_text(value, fact.value_type))))
            if value != fact.assume or name in situation:
                situation[name] = value

    if question.lane is None:
        return Measurements(readings, typed_url="", dropped=[])
    dropped = _only_on_the_table(verdict)
    typed_url = _url_with_facts(url, verdict.rulebook, state, encode(situation), dropped)
    return Measurements(readings, typed_url, dropped)


def _only_on_the_table(verdict: Verdict) -> list[str]:
    """The names of the pieces around a lane, and the labels of any angles that were set."""
    table_fact = verdict.rulebook.facts[verdict.rulebook.table]
    table = verdict.evaluation.read(table_fact.name).value
    piece_names = []
    angles = []
    for name, field in table_fact.fields.items():
        reading = table.fields[name]
        if field.type is FactType.LIST:
            piece_names += [str(record.key) for record in records_in(reading.value)]
        elif field.type is FactType.ANGLE and not reading.left_out:
            angles.append(f"“{field.label}”")
    if len(piece_names) > _MOST_PIECES_NAMED:
        piece_names = [f"{len(piece_names)} pieces of the table"]
    return piece_names + angles


def _url_with_facts(
    url: str, rulebook: Rulebook, state: WidgetState, facts: QueryPairs, dropped: list[str]
) -> str:
    """The address of other facts under the same pins."""
    # A condition that was passed over has not been answered.
    facts = [pair for pair in facts if not pair[0].startswith(_CONDITION)]
    facts += [pair for pair in state.facts if pair[0].startswith(_CONDITION)]
    if state.picked:
        facts += _dropped_stats(rulebook, state.facts, facts)
    kept = [name for name in state.left_out if name != _TRUE_SIZES]
    new_state = replace(state, facts=facts, left_out=(*kept, *dropped))
    return f"{url}?{new_state.link_query}"


def _dropped_stats(rulebook: Rulebook, old: QueryPairs, new: QueryPairs) -> QueryPairs:
    """The models' figures that a table has no use for. They are wanted again on the way back."""
    names: set[str] = set()
    for stat in rulebook.stats.values():
        for paths in stat.fills.values():
            names.update(path for path in paths if path in rulebook.facts)
    names.difference_update(key for key, _ in new)
    return [(key, text) for key, text in old if key in names]
