"""Fills an expanded article's `{{resolver …}}` slots with live widgets."""

from django.http import QueryDict
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString

from resolver.rulebook import Question
from wiki.articles.markup.html import problem_html
from wiki.articles.markup.includes import Embed, Included, Part, embeds
from wiki.articles.models import Game
from wiki.templating.jinja import macro
from wiki.widgets.build import Widgets, opening
from wiki.widgets.form.state import PACKED, EmbedError, State, read_embed, state_in_url
from wiki.widgets.widget import Widget


class PageWidgets:
    """The widgets of one page, each with its state from the URL or else from its embed."""

    def __init__(self, widgets: Widgets, query: QueryDict) -> None:
        self.widgets = widgets
        self.query = query
        self.built: list[Widget] = []

    def add(self, question: Question, preset: State) -> Widget:
        widget_id = self.widgets.next_id(question)
        in_url = state_in_url(self.query, widget_id, is_default=self._takes_bare_facts())
        widget = self.widgets.build(widget_id, question, in_url or preset)
        widget.from_url = in_url is not None
        for other in self.built:
            _carry(other, widget)
            _carry(widget, other)
        self.built.append(widget)
        return widget

    def _takes_bare_facts(self) -> bool:
        newest = self.widgets.newest
        named = {key.split(".")[0] for key in self.query}
        return not self.built and newest is not None and not named.isdisjoint(newest.rulebook.facts)

    def html(self, parts: list[Part]) -> SafeString:
        filled = {id(embed): self._embed(embed) for embed in embeds(parts)}
        return _joined(parts, filled)

    def _embed(self, embed: Embed) -> Widget | str:
        try:
            name, preset = read_embed(embed.source)
            question = self.widgets.question(name, preset)
        except EmbedError as error:
            return str(error)
        return self.add(question, opening(question, preset))


def html_with_widgets(game: Game, parts: list[Part]) -> SafeString:
    """An expanded article's HTML, with each widget as its embed presets it."""
    return PageWidgets(Widgets(game), QueryDict()).html(parts)


def _carry(carrier: Widget, other: Widget) -> None:
    """Without JavaScript one form is sent, so it has to take the others' state along."""
    if other.from_url:
        carrier.carried.append((PACKED + other.id, other.state.query))


def _joined(parts: list[Part], filled: dict[int, Widget | str]) -> SafeString:
    pieces = []
    for part in parts:
        if isinstance(part, Included):
            inside = (filled[id(embed)] for embed in embeds(part.parts))
            context = {
                "included": part,
                "html": _joined(part.parts, filled),
                "open": any(isinstance(each, Widget) and each.from_url for each in inside),
            }
            pieces.append(render_to_string("articles/include.html", context))
        elif not isinstance(part, Embed):
            pieces.append(part)
        elif isinstance(widget := filled[id(part)], Widget):
            pieces.append(macro("widgets/widget", "form", widget))
        else:
            pieces.append(format_html("<p>{}</p>", problem_html(widget)))
    return SafeString("".join(pieces))
