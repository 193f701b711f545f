"""Reads a widget's state: chooses the rulebook, sorts what was typed and applies the buttons."""

from collections.abc import Sequence
from dataclasses import dataclass

from resolver.errors import SituationError
from resolver.names import LONGEST_NAME
from resolver.rulebook import DatedRulebook, Question
from resolver.situations.url import QueryPairs
from wiki.widgets.context import WidgetContext
from wiki.widgets.form.entries import Entries, as_pairs, sort_entries
from wiki.widgets.form.example import find_leftovers, next_example_marker
from wiki.widgets.form.presses import Undo, fill_in, press_buttons
from wiki.widgets.form.state import WidgetState
from wiki.widgets.picking.choosing import Chosen, choose
from wiki.widgets.table.tools import ToolResult, use_tools

# Two picked models may each bring many.
_MOST_LEFT_OUT = 200


@dataclass(frozen=True)
class Input:
    """What a widget is asked, sorted under the facts of the rulebook that will answer it."""

    question: Question
    dated: DatedRulebook
    # What is wrong apart from the facts, such as a day or a rulebook that cannot be had.
    errors: list[str]
    entries: Entries
    # The entries as pairs again, with the pins that were accepted.
    state: WidgetState
    # Pairs that belong to no fact. They are decoded with the rest, so that they are refused.
    strays: QueryPairs
    retired_facts: list[str]
    # The facts to show even if they are blank.
    shown: frozenset[str]
    undo: Undo | None
    table_tools: ToolResult
    chosen: Chosen
    # The digests of the example's numbers that are still in the form, beside a picked model.
    leftovers: list[str]
    # The digest in the permalink that was followed, if one was.
    link_digest: str


def read_input(context: WidgetContext, question: Question, state: WidgetState) -> Input:
    dated, pin_errors = _choose_rulebook(context, question, state)
    rulebook = dated.rulebook
    question = rulebook.find_question(question.id, *question.aliases) or question
    state = state.with_named_models(rulebook)

    entries, strays = sort_entries(state.facts, rulebook.facts)
    fill_in(question.premise, entries, rulebook)
    chosen = choose(entries, rulebook, context.catalogue, state, question.opens_with)
    pressed = press_buttons(entries, rulebook, question, state, chosen.filled_facts)
    table_tools = use_tools(entries, rulebook, state)
    example = next_example_marker(
        state.example, entries, rulebook, has_new_pick=chosen.has_new_pick
    )
    leftovers = []
    if chosen.picks and not example:
        unfilled = [name for name in question.facts if name not in chosen.filled_facts]
        marker = state.example or state.tool("leftovers")
        leftovers = find_leftovers(marker, entries, rulebook, unfilled)

    # A pin that was refused has no control to mend it in, so it is reported and dropped.
    new_state = WidgetState(
        as_pairs(entries),
        as_of="" if pin_errors else state.as_of,
        rulebook="" if pin_errors else state.rulebook,
        left_out=tuple(chosen.left_out),
        picked=chosen.picked_pairs,
        example=example,
    )
    errors = pin_errors + chosen.errors + check_left_out(chosen.left_out)
    if state.damage:
        errors.append(state.damage)
    retired = dict.fromkeys(key for key, _ in strays if rulebook.is_retired(key))
    return Input(
        question=question,
        dated=dated,
        errors=errors,
        entries=entries,
        state=new_state,
        strays=[(key, text) for key, text in strays if key not in retired],
        retired_facts=list(retired),
        shown=pressed.shown,
        undo=pressed.undo,
        table_tools=table_tools,
        chosen=chosen,
        leftovers=leftovers,
        link_digest=state.tool("digest"),
    )


def check_left_out(names: Sequence[str]) -> list[str]:
    """What is wrong with the names given under "Something else applies", if anything."""
    errors = []
    if len(names) > _MOST_LEFT_OUT:
        errors.append(f"At most {_MOST_LEFT_OUT} other things can be named.")
    if any(len(name) > LONGEST_NAME for name in names):
        errors.append(f"A name may have at most {LONGEST_NAME} characters.")
    if not all(name.isprintable() for name in names):
        errors.append("A name may hold only characters that can be shown.")
    return errors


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
