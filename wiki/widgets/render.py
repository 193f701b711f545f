"""Renders widgets as HTML. An environment comes from `wiki.templating.jinja.create_environment`."""

from urllib.parse import parse_qsl

from jinja2 import Environment
from markupsafe import Markup

from resolver.situations.url import QueryPairs
from wiki.templating.jinja import call_macro
from wiki.widgets.build import build_from_query
from wiki.widgets.context import WidgetContext
from wiki.widgets.picking.suggestions import SUGGEST, suggest
from wiki.widgets.widget import Widget

_TEMPLATE = "widgets/widget"


def render_query(
    environment: Environment,
    context: WidgetContext,
    question_name: str,
    query: str,
    *,
    as_reply: bool = False,
) -> Markup:
    """The HTML for a query string: the form on the question's own page, or else htmx's reply.

    Raises `WidgetError` if there is no such question.
    """
    pairs = parse_qsl(query, keep_blank_values=True)
    if as_reply and SUGGEST in dict(pairs):
        return render_suggestions(environment, context, pairs)
    widget = build_from_query(context, question_name, pairs, is_whole=not as_reply)
    if as_reply:
        return render_reply(environment, widget)
    return render_form(environment, widget, own_page=True)


def render_form(environment: Environment, widget: Widget, *, own_page: bool = False) -> Markup:
    """A whole widget. On its own page, its title is the page's heading."""
    return call_macro(environment, _TEMPLATE, "form", widget, own_page=own_page)


def render_reply(environment: Environment, widget: Widget) -> Markup:
    """The body of a widget, which the page's script brings the form into line with."""
    return call_macro(environment, _TEMPLATE, "body", widget)


def render_suggestions(
    environment: Environment, context: WidgetContext, pairs: QueryPairs
) -> Markup:
    """The options for a type-ahead: `_suggest` names the picker, and `_typed` has its text."""
    query = dict(pairs)
    picker = query[SUGGEST]
    rulebook = context.require_newest().rulebook
    suggestions = suggest(picker, query.get("_typed", ""), context.catalogue, rulebook)
    return call_macro(environment, "widgets/pickers", "options", picker, suggestions)
