"""Fills an expanded article's `{{resolver …}}` embeds with live widgets."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString

from resolver.situations.url import QueryPairs
from wiki.articles.markup.html import problem_html
from wiki.articles.markup.includes import ArticlePart, Embed, IncludedArticle, find_embeds
from wiki.articles.models import Game
from wiki.rulebooks.widget_context import widget_context
from wiki.templating.tags import site_environment
from wiki.widgets.context import WidgetContext, WidgetError
from wiki.widgets.page import Preset, build_page_widgets, read_preset
from wiki.widgets.render import render_form
from wiki.widgets.widget import Widget

# Each embed's widget, or why it has none. The key is `id(embed)`, since two embeds may be equal.
_FilledEmbeds = Mapping[int, Widget | WidgetError]


@dataclass(frozen=True)
class FilledArticle:
    """An article's HTML, and all the widgets of its page."""

    html: SafeString
    widgets: list[Widget]


def html_with_widgets(game: Game, parts: list[ArticlePart]) -> SafeString:
    """An expanded article's HTML, with each widget as its embed presets it."""
    return fill_embeds(widget_context(game), parts, query=[]).html


def html_without_widgets(parts: list[ArticlePart]) -> SafeString:
    """The HTML of parts that have no embeds among them."""
    return _render_parts(parts, {})


def fill_embeds(
    context: WidgetContext, parts: list[ArticlePart], query: QueryPairs, extra: Preset | None = None
) -> FilledArticle:
    """Renders an expanded article, with each widget's state from the query or from its embed.

    `extra` is a widget that the page shows outside the article. It comes first in `widgets`.
    """
    filled: dict[int, Widget | WidgetError] = {}
    presets: dict[int, Preset] = {}
    if extra is not None:
        presets[id(extra)] = extra
    for embed in find_embeds(parts):
        try:
            presets[id(embed)] = read_preset(context, embed.source)
        except WidgetError as error:
            filled[id(embed)] = error

    widgets = build_page_widgets(context, list(presets.values()), query)
    filled.update(zip(presets, widgets, strict=True))
    return FilledArticle(_render_parts(parts, filled), widgets)


def _render_parts(parts: list[ArticlePart], filled: _FilledEmbeds) -> SafeString:
    fragments: list[str] = []
    for part in parts:
        if isinstance(part, IncludedArticle):
            fragments.append(_render_include(part, filled))
        elif isinstance(part, Embed):
            fragments.append(_render_embed(filled[id(part)]))
        else:
            fragments.append(part)
    return SafeString("".join(fragments))


def _render_include(included: IncludedArticle, filled: _FilledEmbeds) -> str:
    context = {
        "included": included,
        "html": _render_parts(included.parts, filled),
        # A widget that the reader has changed, or was linked to, must not be folded away.
        "open": _has_widget_from_url(included, filled),
    }
    return render_to_string("articles/include.html", context)


def _has_widget_from_url(included: IncludedArticle, filled: _FilledEmbeds) -> bool:
    for embed in find_embeds(included.parts):
        widget = filled[id(embed)]
        if isinstance(widget, Widget) and widget.is_from_url:
            return True
    return False


def _render_embed(widget: Widget | WidgetError) -> str:
    if isinstance(widget, WidgetError):
        return format_html("<p>{}</p>", problem_html(str(widget)))
    return render_form(site_environment(), widget)
