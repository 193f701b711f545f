"""Builds the several widgets of one page, which share its URL and its budget of steps."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from resolver.rulebook import Question
from resolver.situations.url import QueryPairs
from wiki.widgets.build import build_widget, find_question, new_budget, with_opening_example
from wiki.widgets.context import WidgetContext
from wiki.widgets.form.state import MODEL_PARAMETERS, PACKED, WidgetState, read_embed, state_in_url
from wiki.widgets.widget import Widget


@dataclass(frozen=True)
class Preset:
    """A question that a page asks, and the state that it opens in unless the URL has another."""

    question: Question
    state: WidgetState


def read_preset(context: WidgetContext, source: str) -> Preset:
    """What the embed `{{resolver <source>}}` asks for. Raises `WidgetError` if it is broken."""
    name, state = read_embed(source)
    question = find_question(context, name, state)
    rulebook = context.require_newest().rulebook
    return Preset(question, with_opening_example(question, state, rulebook))


def build_page_widgets(
    context: WidgetContext, presets: Sequence[Preset], query: QueryPairs
) -> list[Widget]:
    """A widget for each preset, in order, with its state from the page's query if it is there."""
    if not presets:
        return []
    budget = new_budget(context)
    widgets: list[Widget] = []
    for widget_id, preset in zip(_widget_ids(presets), presets, strict=True):
        is_first = not widgets
        takes_bare_facts = is_first and _names_a_fact(context, query)
        # A link may be older than the question's name.
        number = widget_id.removeprefix(preset.question.id)
        ids = [widget_id, *(alias + number for alias in preset.question.aliases)]
        url_state = state_in_url(query, ids, takes_bare_facts=takes_bare_facts)
        state = url_state or preset.state
        widget = build_widget(context, widget_id, preset.question, state, budget, {"nearest"})
        is_from_url = url_state is not None
        widgets.append(replace(widget, is_from_url=is_from_url, is_untouched=not is_from_url))
    return [_with_neighbours(widget, widgets) for widget in widgets]


def _widget_ids(presets: Sequence[Preset]) -> list[str]:
    """Names each widget for its question, so that a link still finds it after others are added."""
    uses: Counter[str] = Counter()
    widget_ids = []
    for preset in presets:
        question_id = preset.question.id
        uses[question_id] += 1
        if uses[question_id] == 1:
            widget_ids.append(question_id)
        else:
            widget_ids.append(f"{question_id}_{uses[question_id]}")
    return widget_ids


def _names_a_fact(context: WidgetContext, query: QueryPairs) -> bool:
    facts = context.require_newest().rulebook.facts
    for key, _ in query:
        if key.partition(".")[0] in facts or key.removeprefix("_") in MODEL_PARAMETERS:
            return True
    return False


def _with_neighbours(widget: Widget, widgets: list[Widget]) -> Widget:
    """Without JavaScript only one form is sent, so it has to take the others' states along."""
    changed = [other for other in widgets if other.is_from_url and other is not widget]
    neighbours = [(PACKED + other.id, other.state.link_query) for other in changed]
    return replace(widget, neighbours=neighbours)
