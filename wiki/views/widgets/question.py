import re
from urllib.parse import parse_qsl

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers
from django_htmx.middleware import HtmxDetails

from resolver.situations.url import Pairs
from wiki.rulebooks.current import cached_current_rulebook
from wiki.templating.jinja import macro
from wiki.widgets.build import Widgets, opening
from wiki.widgets.form.state import ACTIVE, SAVED, EmbedError, pairs_of, read_state
from wiki.widgets.models import SavedSituation
from wiki.widgets.widget import Widget

_WIDGET_ID = re.compile(r"[a-z0-9_-]{1,90}")
_DIGEST = re.compile(r"[0-9a-f]{32}")


@require_safe
@vary_on_headers("HX-Request")
def resolver_page(request: HttpRequest, game: str, question: str) -> HttpResponse:
    """The question's own page; to htmx, the new verdict for that question's widget on any page."""
    held = cached_current_rulebook(game)
    if held is None:
        raise Http404
    return question_page(request, Widgets(held.game, held), question)


def question_page(request: HttpRequest, widgets: Widgets, question: str) -> HttpResponse:
    widget = asked_widget(widgets, question, pairs_of(request.GET))
    if HtmxDetails(request):
        rows_changed = "_add" in request.GET or "_remove" in request.GET
        return HttpResponse(macro("widgets/widget", "reply", widget, rows_changed))
    return render(request, "widgets/page.html", {"widget": widget, "game": widgets.game})


def asked_widget(widgets: Widgets, question: str, pairs: Pairs) -> Widget:
    """The one widget that an address asks for."""
    if (digest := dict(pairs).get(SAVED)) is not None:
        if not _DIGEST.fullmatch(digest):
            raise Http404
        pairs = parse_qsl(get_object_or_404(SavedSituation, pk=digest).query) + pairs
    state, named = read_state(pairs), dict(pairs).get(ACTIVE, "")
    try:
        asked = widgets.question(question, state)
    except EmbedError as error:
        raise Http404 from error
    widget_id = named if _WIDGET_ID.fullmatch(named) else asked.id
    return widgets.build(widget_id, asked, state if named else opening(asked, state))
