"""Sharing a widget or a ruling, and the pages that other sites may frame."""

from http import HTTPStatus
from urllib.parse import parse_qsl, urlsplit, urlunsplit

from csp.decorators import csp_replace
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import Resolver404, resolve
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.csrf import csrf_exempt

from wiki.accounts.throttle import ThrottledError, client_address
from wiki.articles.markup.includes import expand_article
from wiki.articles.models import Game
from wiki.articles.search.indexing import opening_words
from wiki.community.short_links import find_short_query, save_short_query
from wiki.rulebooks.widget_context import widget_context
from wiki.templating.urls import url_of
from wiki.views.access import FORM_METHODS, DeletedError, View, checked_view, get_ruling_or_404
from wiki.views.responses import site_origin
from wiki.views.widgets.in_articles import html_with_widgets
from wiki.views.widgets.question import get_widget_or_404, query_pairs
from wiki.widgets.form.state import ACTIVE
from wiki.widgets.sharing import share_ruling_at, share_verdict_at
from wiki.widgets.widget import Widget

_ARTICLE_ROUTES = {"article", "ruling"}


def _allow_framing(view: View) -> View:
    """Lets any site show a view in a frame.

    Such a page must be the same for every reader, and have nothing to press that acts.
    """
    allow_any_ancestor = csp_replace({"frame-ancestors": ["*"]})
    frameable: View = allow_any_ancestor(xframe_options_exempt(view))
    return frameable


@_allow_framing
@checked_view()
def embedded_widget(request: HttpRequest, game: Game, question: str) -> HttpResponse:
    widget = get_widget_or_404(widget_context(game), question, query_pairs(request), is_whole=True)
    return render(request, "widgets/embedded_widget.html", {"game": game, "widget": widget})


@_allow_framing
@checked_view()
def embedded_ruling(request: HttpRequest, game: Game, key: str) -> HttpResponse:
    try:
        article = get_ruling_or_404(game, key)
    except DeletedError:
        # The usual page differs by reader, so it may not be framed.
        return render(
            request, "site/deleted_in_frame.html", {"game": game}, status=HTTPStatus.NOT_FOUND
        )
    parts = expand_article(game, article.title, article.body, article).parts
    context = {
        "game": game,
        "article": article,
        "ruling": article.ruling,
        "authority": game.authority_label(article.ruling.authority),
        "html": html_with_widgets(game, parts),
    }
    return render(request, "rulings/embedded_ruling.html", context)


@checked_view()
def share_ruling(request: HttpRequest, game: Game, key: str) -> HttpResponse:
    article = get_ruling_or_404(game, key)
    origin = site_origin(request)
    path = article.get_absolute_url()
    summary = opening_words(article)
    context = {
        "game": game,
        "shared": share_ruling_at(origin + path, article.title, summary, article.ruling.source),
        "back": path,
        "embed_url": origin + url_of("embedded-ruling", game.slug, key),
    }
    return render(request, "widgets/share.html", context)


@csrf_exempt  # Saving a situation acts for nobody, and a framed widget has no cookies.
@checked_view(methods=FORM_METHODS)
def share_widget(request: HttpRequest, game: Game, question: str) -> HttpResponse:
    """The ways to share a verdict. A POST makes a short link, if the situation needs one."""
    is_post = request.method == "POST"
    pairs = parse_qsl(request.POST.get("situation", "")) if is_post else query_pairs(request)
    widget = get_widget_or_404(widget_context(game), question, pairs)
    links = widget.permalinks
    if links is None:
        # There is no verdict to share, and the question's own page says why.
        return render(request, "widgets/page.html", {"widget": widget, "game": game})

    short_query = find_short_query(links)
    if not is_post:
        return _render_share_page(request, game, widget, short_query)

    if links.is_too_long_to_share and not short_query:
        try:
            short_query = save_short_query(links, client_address(request))
        except ThrottledError as error:
            messages.warning(request, str(error))
            return _render_share_page(request, game, widget, "", HTTPStatus.TOO_MANY_REQUESTS)
    return redirect(f"{request.path}?{short_query or links.link_query}&{ACTIVE}={widget.id}")


def _render_share_page(
    request: HttpRequest, game: Game, widget: Widget, short_query: str, status: int = HTTPStatus.OK
) -> HttpResponse:
    links = widget.permalinks
    assert links is not None
    origin = site_origin(request)
    query = short_query or links.link_query
    path = f"{widget.url}?{query}"

    # A frame on a club's site must follow new rulings, so it alone is not pinned.
    if short_query:
        frame_query = f"{short_query}&_as_of=&_rulebook=&_digest="
    else:
        frame_query = f"{links.unpinned_query}&{ACTIVE}={widget.question.id}"
    frame_path = url_of("embedded-widget", game.slug, widget.question.id)

    fits_a_qr_code = bool(short_query) or not links.is_too_long_to_share
    context = {
        "game": game,
        "shared": share_verdict_at(origin + path, widget, with_code=fits_a_qr_code),
        "back": _page_shared_from(request, widget) or path,
        "embed_url": f"{origin}{frame_path}?{frame_query}",
        "situation": query,
    }
    return render(request, "widgets/share.html", context, status=status)


def _page_shared_from(request: HttpRequest, widget: Widget) -> str:
    """The address of the article that the player pressed Share in, or blank."""
    try:
        referrer = urlsplit(request.headers.get("Referer", ""))
        route = resolve(referrer.path)
    except (ValueError, Resolver404):
        return ""
    if referrer.netloc != request.get_host() or route.url_name not in _ARTICLE_ROUTES:
        return ""
    return urlunsplit(("", "", referrer.path, referrer.query, widget.anchor))
