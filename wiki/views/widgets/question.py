"""A question's own page, and the htmx replies to its widget on any page."""

import re
from urllib.parse import parse_qsl

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers
from django_htmx.middleware import HtmxDetails

from resolver.situations.url import QueryPairs
from wiki.articles.models import Game
from wiki.rulebooks.current import cached_current_rulebook
from wiki.rulebooks.widget_context import widget_context
from wiki.templating.tags import site_environment
from wiki.widgets.build import build_from_query
from wiki.widgets.context import WidgetContext, WidgetError
from wiki.widgets.form.state import SAVED
from wiki.widgets.models import SavedSituation
from wiki.widgets.picking.suggestions import SUGGEST
from wiki.widgets.render import render_reply, render_suggestions
from wiki.widgets.widget import Widget

_DIGEST = re.compile(r"[0-9a-f]{32}")


@require_safe
@vary_on_headers("HX-Request")
def resolver_page(request: HttpRequest, game: str, question: str) -> HttpResponse:
    """A question under the published rules.

    Every keystroke comes here, so even the game is taken from the cache.
    """
    current = cached_current_rulebook(game)
    if current is None:
        raise Http404
    return question_page(request, current.game, widget_context(current.game, current), question)


def question_page(
    request: HttpRequest, game: Game, context: WidgetContext, question: str
) -> HttpResponse:
    """The page for a question, or only its widget's body if htmx is asking."""
    is_reply = bool(HtmxDetails(request))
    if is_reply and SUGGEST in request.GET and context.rulebooks.newest:
        return HttpResponse(render_suggestions(site_environment(), context, query_pairs(request)))
    widget = get_widget_or_404(context, question, query_pairs(request), is_whole=not is_reply)
    if is_reply:
        return HttpResponse(render_reply(site_environment(), widget))
    return render(request, "widgets/page.html", {"widget": widget, "game": game})


def get_widget_or_404(
    context: WidgetContext, question: str, pairs: QueryPairs, *, is_whole: bool = False
) -> Widget:
    """The one widget that an address asks for, by its facts or by a short link."""
    digest = dict(pairs).get(SAVED)
    if digest is not None:
        # The address's own parameters come last, so that they can lift the saved pins.
        pairs = _load_saved_pairs(digest) + pairs
    try:
        return build_from_query(context, question, pairs, is_whole=is_whole)
    except WidgetError as error:
        raise Http404 from error


def _load_saved_pairs(digest: str) -> QueryPairs:
    if not _DIGEST.fullmatch(digest):
        raise Http404
    saved = get_object_or_404(SavedSituation, pk=digest)
    return parse_qsl(saved.query)


def query_pairs(request: HttpRequest) -> QueryPairs:
    """The request's query parameters, with a pair for each value of a repeated key."""
    pairs = []
    for key, values in request.GET.lists():
        for value in values:
            pairs.append((key, str(value)))
    return pairs
