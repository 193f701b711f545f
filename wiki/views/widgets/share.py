"""Sharing a widget or a ruling, and the pages that other sites may frame."""

from urllib.parse import parse_qsl

import segno
from csp.decorators import csp_replace
from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt

from resolver.situations.facts import label_at
from wiki.accounts.throttle import ThrottledError, client_address, throttle
from wiki.articles.indexing import opening_words
from wiki.articles.markup.includes import expand
from wiki.articles.models import Game
from wiki.views.access import FORM, View, checked_view
from wiki.views.responses import site_origin
from wiki.views.widgets.in_articles import html_with_widgets
from wiki.views.widgets.question import asked_widget
from wiki.widgets.build import Widgets
from wiki.widgets.form.state import ACTIVE, SAVED, pairs_of
from wiki.widgets.models import SavedSituation
from wiki.widgets.widget import Widget

# Discord takes 2,000 characters.
_MOST_FACTS, _MOST_REASONS, _LONGEST_LINE = 12, 3, 300


def _frameable(view: View) -> View:
    """Such a page must be the same for every reader, and have nothing to press that acts."""
    framed: View = csp_replace({"frame-ancestors": ["*"]})(xframe_options_exempt(view))
    return framed


@_frameable
@checked_view()
def embedded_widget(request: HttpRequest, game: Game, question: str) -> HttpResponse:
    widget = asked_widget(Widgets(game), question, pairs_of(request.GET))
    return render(request, "widgets/embedded_widget.html", {"game": game, "widget": widget})


@_frameable
@checked_view()
def embedded_ruling(request: HttpRequest, game: Game, key: str) -> HttpResponse:
    article = get_object_or_404(game.articles.with_text(), ruling__key=key)
    parts = expand(game, article.title, article.body, article).parts
    context = {
        "game": game,
        "article": article,
        "ruling": article.ruling,
        "authority": game.authority_label(article.ruling.authority),
        "html": html_with_widgets(game, parts),
    }
    return render(request, "rulings/embedded_ruling.html", context)


@csrf_exempt  # Saving a situation acts for nobody, and an embed has no cookies.
@checked_view(methods=FORM)
def share_widget(request: HttpRequest, game: Game, question: str) -> HttpResponse:
    is_saving = request.method == "POST"
    pairs = parse_qsl(request.POST.get("situation", "")) if is_saving else pairs_of(request.GET)
    widget, status = asked_widget(Widgets(game), question, pairs), 200
    if widget.timing is None:
        return render(request, "widgets/page.html", {"widget": widget, "game": game})
    query = widget.timing.permalink
    if widget.timing.is_too_long_to_share:
        saved = SavedSituation.of(query)
        if SavedSituation.objects.filter(pk=saved.pk).exists() or (
            is_saving and _save(request, saved)
        ):
            query = f"{SAVED}={saved.digest}"
        elif is_saving:
            status = 429
    if is_saving and status == 200:
        return redirect(f"{request.path}?{query}")
    is_long = widget.timing.is_too_long_to_share and query == widget.timing.permalink
    context = _ways(request, widget.question.title, _said(widget), widget.url, f"?{query}", is_long)
    # A frame on a club's site must follow new rulings, so it alone is not pinned.
    live = f"{widget.timing.unpinned}&{ACTIVE}={widget.question.id}"
    live = f"{query}&_as_of=&_rulebook=&_digest=" if query.startswith(SAVED) else live
    context["embed_url"] = f"{site_origin(request)}{widget.url}/embed?{live}"
    context |= {"game": game, "situation": query, "summary": widget.summary, "is_pinned": True}
    return render(request, "widgets/share.html", context, status=status)


def _save(request: HttpRequest, saved: SavedSituation) -> bool:
    try:
        with transaction.atomic():
            throttle("shares", client_address(request))
            SavedSituation.objects.bulk_create([saved], ignore_conflicts=True)
    except ThrottledError as error:
        messages.warning(request, str(error))
        return False
    return True


def _said(widget: Widget) -> list[str]:
    assert widget.shown is not None
    given: dict[str, list[str]] = {}
    for path, text in widget.state.facts:
        given.setdefault(path, []).append(text.replace("_", " "))
    facts = widget.dated.rulebook.facts
    is_short = not widget.board and len(given) <= _MOST_FACTS
    typed = (f"{label_at(facts, path)}: {', '.join(texts)}" for path, texts in given.items())
    reasons = (each for line in widget.shown.why for each in line.conclusion.reasons)
    cited = [f"{r.because} ({'; '.join(c.title for c in r.cites)})" for r in reasons]
    return ["; ".join(typed) if is_short else "", widget.summary, *cited[:_MOST_REASONS]]


@checked_view()
def share_ruling(request: HttpRequest, game: Game, key: str) -> HttpResponse:
    article = get_object_or_404(game.articles.with_text(), ruling__key=key)
    summary = opening_words(article)
    lines = [summary, f"Source: {article.ruling.source}"]
    context = _ways(request, article.title, lines, article.get_absolute_url(), "", False)
    return render(request, "widgets/share.html", context | {"game": game, "summary": summary})


def _ways(
    request: HttpRequest, title: str, lines: list[str], path: str, query: str, is_long: bool
) -> dict[str, object]:
    url = f"{site_origin(request)}{path}{query}"
    cut = (line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…" for line in lines)
    return {
        "title": title,
        "url": url,
        "back": path + query,
        "embed_url": f"{site_origin(request)}{path}/embed",
        "text": "\n".join([title, *filter(None, cut), url]),
        "code": None if is_long else _qr_code(url),
    }


def _qr_code(url: str) -> dict[str, object]:
    """Its side with the quiet zone, and the path of its dark modules."""
    rows = list(segno.make_qr(url, error="L").matrix_iter(border=4))
    dark = ((x, y) for y, row in enumerate(rows) for x, is_dark in enumerate(row) if is_dark)
    return {"side": len(rows), "path": "".join(f"M{x} {y}h1v1h-1z" for x, y in dark)}
