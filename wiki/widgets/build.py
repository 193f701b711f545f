"""Builds a widget: from what was typed, to a form and a verdict."""

import re
from dataclasses import dataclass, replace

from resolver.errors import Problem, SituationError, no_such_message
from resolver.evaluation.engine import Evaluation
from resolver.figures.table import draw_fan, draw_overlays
from resolver.limits import Budget, OutOfStepsError
from resolver.rulebook import DatedRulebook, Question, Rulebook
from resolver.situations.url import QueryPairs, decode, encode
from resolver.verdicts.verdict import Verdict
from wiki.widgets.context import WidgetContext, WidgetError
from wiki.widgets.form.controls import ControlBuilder
from wiki.widgets.form.entries import Entries, add_row, as_pairs, remove_row, sort_entries
from wiki.widgets.form.errors import place_errors
from wiki.widgets.form.fields import Form
from wiki.widgets.form.links import FactLinker
from wiki.widgets.form.state import ACTIVE, WidgetState, read_state
from wiki.widgets.permalinks import Permalinks, make_permalinks
from wiki.widgets.table.editor import TableEditor, TableFigures, link_to_better_lane
from wiki.widgets.table.pieces import TypedTable, find_table
from wiki.widgets.table.tools import use_tools
from wiki.widgets.verdict.citations import Citer
from wiki.widgets.verdict.editions import Comparison, compare_editions
from wiki.widgets.verdict.present import PresentedVerdict, present_verdict
from wiki.widgets.widget import Widget

_WIDGET_ID = re.compile(r"[a-z0-9_-]{1,90}")


@dataclass(frozen=True)
class _Input:
    """What a widget is asked, sorted under the facts of the rulebook that will answer it."""

    question: Question
    dated: DatedRulebook
    # Why the day or the rulebook that was asked for is not the one in `dated`.
    pin_errors: list[str]
    entries: Entries
    # The entries as pairs again, with the pins that were accepted.
    state: WidgetState
    # Pairs that belong to no fact. They are decoded with the rest, so that they are refused.
    strays: QueryPairs
    retired_facts: list[str]
    selected_path: str
    tool_error: str
    # The digest in the permalink that was followed, if one was.
    link_digest: str


@dataclass(frozen=True)
class _Result:
    """The parts of a widget that come from evaluating its situation, as far as that got."""

    verdict: PresentedVerdict | None = None
    permalinks: Permalinks | None = None
    figures: TableFigures = TableFigures()  # noqa: RUF009 (it is frozen)
    comparison: Comparison | None = None
    problems: tuple[Problem, ...] = ()


def build_from_query(context: WidgetContext, question_name: str, pairs: QueryPairs) -> Widget:
    """The widget that a question's own address asks for. Raises `WidgetError` if there is none."""
    state = read_state(pairs)
    question = find_question(context, question_name, state)
    named_id = dict(pairs).get(ACTIVE, "")
    # A form always names its widget. If it sends no facts, the player has cleared them.
    if not named_id:
        state = with_opening_example(question, state)
    widget_id = named_id if _WIDGET_ID.fullmatch(named_id) else question.id
    return build_widget(context, widget_id, question, state)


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


def with_opening_example(question: Question, state: WidgetState) -> WidgetState:
    """The state, with the facts of the question's worked example if it has none of its own."""
    if state.facts:
        return state
    return replace(state, facts=encode(question.opens_with))


def new_budget(context: WidgetContext) -> Budget:
    """The steps that all the widgets of one request may take between them."""
    return Budget(context.require_newest().rulebook.limits.steps)


def build_widget(
    context: WidgetContext,
    widget_id: str,
    question: Question,
    state: WidgetState,
    budget: Budget | None = None,
) -> Widget:
    """The widget for a question in a state. Input that is refused comes back in its `errors`."""
    typed = _read_input(context, question, state)
    rulebook = typed.dated.rulebook
    linker = FactLinker(widget_id, rulebook.facts)
    result = _evaluate(context, typed, linker, budget or new_budget(context))

    table = None
    if table_entry := find_table(typed.entries, rulebook):
        table = TypedTable(table_entry, rulebook.limits, result.figures.parsed_table)
    errors = place_errors(result.problems, typed.pin_errors, typed.entries, table, rulebook, linker)
    needed = result.verdict.needed_paths if result.verdict else []
    builder = ControlBuilder(widget_id, typed.entries, errors.by_path, needed, table is not None)

    table_editor = None
    if table is not None:
        table_editor = TableEditor(
            table=table,
            state=state,
            builder=builder,
            selected_path=typed.selected_path,
            tool_error=typed.tool_error,
            flawed_paths=errors.flawed_pieces,
            figures=result.figures,
            better_lane=link_to_better_lane(rulebook, result.figures.fan, linker),
        )
    return Widget(
        id=widget_id,
        url=context.addresses.question(typed.question.id),
        question=typed.question,
        dated=typed.dated,
        state=typed.state,
        form=Form(rulebook, typed.question, builder, state.changes_rows),
        errors=errors,
        table_editor=table_editor,
        verdict=result.verdict,
        permalinks=result.permalinks,
        comparison=result.comparison,
        retired_facts=typed.retired_facts,
        draft=context.draft,
    )


def _read_input(context: WidgetContext, question: Question, state: WidgetState) -> _Input:
    """Chooses the rulebook, sorts what was typed, and applies the button that was pressed."""
    dated, pin_errors = _choose_rulebook(context, question, state)
    rulebook = dated.rulebook
    entries, strays = sort_entries(state.facts, rulebook.facts)
    _press_list_buttons(entries, rulebook, state)
    selected_path, tool_error = use_tools(entries, rulebook, state)

    if pin_errors:
        # A pin that was refused has no control to mend it in, so it is reported and dropped.
        new_state = WidgetState(as_pairs(entries))
    else:
        new_state = WidgetState(as_pairs(entries), state.as_of, state.rulebook)

    retired = dict.fromkeys(key for key, _ in strays if rulebook.is_retired(key))
    return _Input(
        question=rulebook.find_question(question.id, *question.aliases) or question,
        dated=dated,
        pin_errors=pin_errors,
        entries=entries,
        state=new_state,
        strays=[(key, text) for key, text in strays if key not in retired],
        retired_facts=list(retired),
        selected_path=selected_path,
        tool_error=tool_error,
        link_digest=state.tool("digest"),
    )


def _choose_rulebook(
    context: WidgetContext, question: Question, state: WidgetState
) -> tuple[DatedRulebook, list[str]]:
    """The rulebook and day that the state pins; or one that has the question, and the errors."""
    newest = context.require_newest()
    try:
        pinned = context.rulebooks.pin(state.as_of, state.rulebook)
    except SituationError as error:
        messages = [problem.message for problem in error.problems]
        if newest.rulebook.find_question(question.id) is None:
            # The question was found in the pinned rulebook, so only the day can be wrong.
            return context.rulebooks.pin("", state.rulebook), messages
        return newest, messages
    if pinned.rulebook.find_question(question.id, *question.aliases) is None:
        return newest, [f"Rulebook {pinned.number} lacks this question."]
    return pinned, []


def _press_list_buttons(entries: Entries, rulebook: Rulebook, state: WidgetState) -> None:
    """Adds or removes a row of a list. The table's lists are left to its own tools."""
    for button, change_rows in (("add", add_row), ("remove", remove_row)):
        path = state.tool(button)
        if path and path.partition(".")[0] != rulebook.table:
            change_rows(entries, path)


def _evaluate(context: WidgetContext, typed: _Input, linker: FactLinker, budget: Budget) -> _Result:
    """Evaluates the situation, and works out each part that depends on the verdict.

    Any part may use up the budget. The parts that were finished by then are still shown.
    """
    question = typed.question
    dated = typed.dated
    rulebook = dated.rulebook
    result = _Result()
    try:
        situation = decode(typed.state.facts + typed.strays, rulebook.facts, rulebook.limits)
        if typed.pin_errors:
            return result
        evaluation = Evaluation(rulebook, situation, dated.as_of, budget)
        verdict = Verdict(evaluation)

        url = context.addresses.question(question.id)
        citer = Citer(context, dated)
        result = _Result(present_verdict(verdict, question, typed.state, url, linker, citer))

        if context.draft is None:
            permalinks = make_permalinks(
                context, verdict, question, dated, typed.state, typed.link_digest
            )
            result = replace(result, permalinks=permalinks)

        drawing = rulebook.drawing
        if drawing and verdict.has_table:
            figures = TableFigures(
                situation[rulebook.table], tuple(draw_overlays(drawing, evaluation))
            )
            result = replace(result, figures=figures)
            if drawing.fan:
                figures = replace(figures, fan=draw_fan(drawing.fan, evaluation))
                result = replace(result, figures=figures)

        comparison = compare_editions(context, dated, question, typed.state.facts, budget)
        return replace(result, comparison=comparison)
    except SituationError as error:
        return replace(result, problems=error.problems)
    except OutOfStepsError as error:
        return replace(result, problems=(Problem((), str(error)),))
