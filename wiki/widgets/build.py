"""Builds a widget: from what was typed, to a form and a verdict."""

import re
from collections.abc import Set
from dataclasses import dataclass, replace

from resolver.errors import Problem, SituationError, no_such_message
from resolver.figures.table import draw_fan, draw_overlays
from resolver.limits import Budget, OutOfStepsError
from resolver.rulebook import Question, Rulebook
from resolver.situations.url import QueryPairs, decode, encode
from resolver.verdicts.abilities import pass_over_idle_conditions
from resolver.verdicts.verdict import reach_verdict
from wiki.widgets.context import WidgetContext, WidgetError
from wiki.widgets.form.controls import ControlBuilder
from wiki.widgets.form.errors import place_errors
from wiki.widgets.form.fields import Form
from wiki.widgets.form.links import FactLinker
from wiki.widgets.form.state import ACTIVE, WHOLE_EXAMPLE, WidgetState, read_state
from wiki.widgets.input import Input, read_input
from wiki.widgets.permalinks import Permalinks, make_permalinks
from wiki.widgets.picking.pickers import build_pickers
from wiki.widgets.table.editor import TableEditor, TableFigures, link_to_better_lane
from wiki.widgets.table.pieces import TypedTable, find_table
from wiki.widgets.verdict.citations import Citer
from wiki.widgets.verdict.details import OWN_PAGE_FOLDS, Details, present_details
from wiki.widgets.verdict.present import PresentedVerdict, present_verdict
from wiki.widgets.widget import Widget

_WIDGET_ID = re.compile(r"[a-z0-9_-]{1,90}")


@dataclass(frozen=True)
class _Result:
    """The parts of a widget that come from evaluating its situation, as far as that got."""

    verdict: PresentedVerdict | None = None
    permalinks: Permalinks | None = None
    figures: TableFigures = TableFigures()  # noqa: RUF009 (it is frozen)
    details: Details = Details()  # noqa: RUF009 (it is frozen)
    problems: tuple[Problem, ...] = ()


def build_from_query(
    context: WidgetContext, question_name: str, pairs: QueryPairs, *, is_whole: bool = False
) -> Widget:
    """The widget that a question's own address asks for. Raises `WidgetError` if there is none.

    With `is_whole`, the folds of its own page are worked out, besides those that the query opens.
    """
    state = read_state(pairs)
    question = find_question(context, question_name, state)
    named_id = dict(pairs).get(ACTIVE, "")
    # A form always names its widget. If it sends no facts, the player has cleared them.
    if not named_id:
        state = with_opening_example(question, state, context.require_newest().rulebook)
    widget_id = named_id if _WIDGET_ID.fullmatch(named_id) else question.id
    folds = frozenset(state.tool_values("open"))
    if is_whole:
        folds |= OWN_PAGE_FOLDS
    return build_widget(context, widget_id, question, state, folds=folds)


def find_question(context: WidgetContext, name: str, state: WidgetState) -> Question:
    """The question with this id or alias. Raises `WidgetError` if there is none.

    A question that has since been removed is still found in a pinned rulebook that had it.
    """
    newest = context.require_newest().rulebook
    question = newest.find_question(name)
    if question is None and state.rulebook:
        question = _find_pinned_question(context, name, state.rulebook)
    if question is None:
        raise WidgetError(no_such_message("question", name, newest.questions))
    return question


def _find_pinned_question(context: WidgetContext, name: str, number: str) -> Question | None:
    try:
        pinned = context.rulebooks.pin("", number)
    except SituationError:
        return None
    return pinned.rulebook.find_question(name)


def with_opening_example(question: Question, state: WidgetState, rulebook: Rulebook) -> WidgetState:
    """The state, with the facts of the question's worked example if it has none of its own."""
    if state.with_named_models(rulebook).facts or state.damage:
        return state
    facts = state.facts + encode(question.opens_with)
    return replace(state, facts=facts, example=WHOLE_EXAMPLE, is_opening_example=True)


def new_budget(context: WidgetContext) -> Budget:
    """The steps that all the widgets of one request may take between them."""
    return Budget(context.require_newest().rulebook.limits.steps)


def build_widget(
    context: WidgetContext,
    widget_id: str,
    question: Question,
    state: WidgetState,
    budget: Budget | None = None,
    folds: Set[str] = frozenset(),
) -> Widget:
    """The widget for a question in a state. Input that is refused comes back in its `errors`."""
    typed = read_input(context, question, state)
    rulebook = typed.dated.rulebook
    linker = FactLinker(rulebook.facts)
    result = _evaluate(context, typed, linker, budget or new_budget(context), folds)

    table = None
    if table_entry := find_table(typed.entries, rulebook):
        table = TypedTable(table_entry, rulebook.limits, result.figures.parsed_table)
    errors = place_errors(result.problems, typed.errors, typed.entries, table, rulebook, linker)
    needed = result.verdict.answer.open_needs if result.verdict else ()
    read = result.verdict.read_paths if result.verdict else None
    builder = ControlBuilder(
        widget_id, typed.entries, errors.by_path, needed, table is not None, read
    )
    relevant = frozenset(state.tool("seen").split()) if read is None else read

    filled = typed.chosen.filled_facts

    table_editor = None
    if table is not None:
        table_editor = TableEditor(
            table=table,
            state=state,
            builder=builder,
            selected_path=typed.table_tools.selected_path,
            tool_error=typed.table_tools.error,
            flawed_paths=errors.flawed_pieces,
            figures=result.figures,
            better_lane=link_to_better_lane(rulebook, result.figures.fan, linker),
        )
    return Widget(
        id=widget_id,
        url=context.addresses.question(typed.question.id),
        left_out_url=context.addresses.left_out_names(),
        army_url=context.addresses.army(),
        game_slug=context.game_slug,
        game_name=context.game_name,
        question=typed.question,
        dated=typed.dated,
        newest_number=context.require_newest().number,
        state=typed.state,
        form=Form(rulebook, typed.question, builder, typed.shown, relevant, typed.undo, filled),
        pickers=build_pickers(
            rulebook, typed.question, typed.entries, typed.chosen, errors.by_path
        ),
        errors=errors,
        table_editor=table_editor,
        verdict=result.verdict,
        details=result.details,
        permalinks=result.permalinks,
        retired_facts=typed.retired_facts,
        leftovers=typed.leftovers,
        draft=context.draft,
    )


def _evaluate(
    context: WidgetContext, typed: Input, linker: FactLinker, budget: Budget, folds: Set[str]
) -> _Result:
    """Evaluates the situation, and works out each part that depends on the verdict.

    Any part may use up the budget. The parts that were finished by then are still shown.
    """
    question = typed.question
    dated = typed.dated
    rulebook = dated.rulebook
    result = _Result()
    try:
        situation = decode(typed.state.facts + typed.strays, rulebook.facts, rulebook.limits)
        verdict = reach_verdict(rulebook, situation, dated.as_of, budget)
        if typed.errors:
            return result

        verdict = pass_over_idle_conditions(verdict, question)
        citer = Citer(context, dated)
        result = _Result(present_verdict(context, verdict, typed, linker, citer))

        if context.draft is None:
            # A link cannot ask what a name meant, so it says that the name was left out.
            linked = replace(typed.state, left_out=typed.chosen.set_aside)
            permalinks = make_permalinks(
                context, verdict, question, dated, linked, typed.link_digest
            )
            result = replace(result, permalinks=permalinks)

        drawing = rulebook.drawing
        if drawing and verdict.has_table:
            overlays = tuple(draw_overlays(drawing, verdict.evaluation))
            figures = TableFigures(situation[rulebook.table], overlays)
            result = replace(result, figures=figures)
            if drawing.fan:
                figures = replace(figures, fan=draw_fan(drawing.fan, verdict.evaluation))
                result = replace(result, figures=figures)

        details = present_details(context, verdict, typed, linker, citer, folds)
        return replace(result, details=details)
    except SituationError as error:
        return replace(result, problems=error.problems)
    except OutOfStepsError as error:
        return replace(result, problems=(Problem((), str(error)),))
