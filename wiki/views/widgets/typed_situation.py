"""The widget that leads the search results, when the words describe a situation."""

from django.http import HttpRequest

from wiki.articles.models import Game
from wiki.asking.games import ask
from wiki.asking.presenting import loose_numbers, understood_parts, widget_query
from wiki.asking.tokens import tokenize
from wiki.rulebooks.widget_context import widget_context
from wiki.search.query import MAX_CHARACTERS
from wiki.views.widgets.question import query_pairs
from wiki.widgets.form.state import read_state
from wiki.widgets.page import Preset, build_page_widgets

_WORDS_IN_A_NAME = 2
_SEARCH_PARAMETERS = {"q", "game", "kind", "authority", "page"}


def situation_context(
    request: HttpRequest, text: str, games: list[Game], last_used: str
) -> dict[str, object]:
    """The template context for the widget and what was understood. It is empty for a search."""
    tokens = tokenize(text[:MAX_CHARACTERS])
    # Most searches are a word or two, which cannot be a situation unless one is a number.
    is_a_name = len(tokens) <= _WORDS_IN_A_NAME and not any(token.is_number for token in tokens)
    asked = None if is_a_name else ask(text, games, last_used)
    if asked is None:
        return {}
    reading = asked.reading
    context: dict[str, object] = {
        "asked_game": asked.current.game,
        "other_games": asked.other_games,
        "loose_numbers": loose_numbers(asked),
    }
    if not reading.is_a_situation:
        has_measure = any(token.has_unit for token in reading.loose_numbers)
        is_only_numbers = all(token.is_number or token.word == "," for token in tokens)
        return context if is_only_numbers or (has_measure and reading.parts) else {}

    # Once the player has changed the widget, the address has its state.
    changed = [(key, value) for key, value in query_pairs(request) if key not in _SEARCH_PARAMETERS]
    preset = Preset(reading.question, read_state(widget_query(reading)))
    widgets_context = widget_context(asked.current.game, asked.current)
    [widget] = build_page_widgets(widgets_context, [preset], changed)
    return context | {
        "widget": widget,
        "understood": understood_parts(asked),
        "not_understood": reading.left_out,
    }
