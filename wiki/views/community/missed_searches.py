"""Counts the searches that found nothing, and lists them for moderators."""

from http import HTTPStatus

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt

from resolver.errors import no_such_message
from wiki.accounts.models import Rank
from wiki.accounts.throttle import ThrottledError, client_address
from wiki.articles.limits import ArticleError
from wiki.articles.models import Game, Kind
from wiki.articles.search.result_pages import games_by_slug
from wiki.articles.search.searching import search
from wiki.articles.titles import title_key
from wiki.community.left_out import DAYS_KEPT
from wiki.community.missed_searches import misses_of, record_miss, tie_to_ruling
from wiki.community.models import MissedSearch
from wiki.search.index import Filters
from wiki.views.access import FORM_METHODS, POST_ONLY, checked_view, signed_in_user
from wiki.views.errors import error_response
from wiki.views.responses import int_parameter, paginate

_PER_PAGE = 20


@csrf_exempt  # It acts for nobody.
@checked_view(methods=POST_ONLY)
def count_missed_search(request: HttpRequest) -> HttpResponse:
    """Takes a report from the search page, once the player has stopped typing."""
    game = games_by_slug().get(request.POST.get("game", ""))
    try:
        record_miss(game, request.POST.get("q", ""), client_address(request))
    except ThrottledError as error:
        return error_response(request, HTTPStatus.TOO_MANY_REQUESTS, str(error))
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


@checked_view(Rank.MODERATOR, FORM_METHODS)
def missed_searches(request: HttpRequest, game: Game) -> HttpResponse:
    """A POST ties one to the `ruling` with that title, or else forgets it."""
    if request.method == "POST":
        pk = int_parameter(request, "miss")
        # After a double tap, it has gone already.
        if pk and (miss := misses_of(game).filter(pk=pk).first()):
            _settle(request, game, miss)
        return redirect(request.get_full_path())

    page = paginate(request, misses_of(game), _PER_PAGE)
    context = {
        "game": game,
        "page": page,
        "rows": [(miss, search(miss.text, Filters(game.slug), 0, 1)[1].hits) for miss in page],
        "titles": game.rulings.live().values_list("article__title", flat=True),
        "days": DAYS_KEPT,
    }
    return render(request, "community/missed_searches.html", context)


def _settle(request: HttpRequest, game: Game, miss: MissedSearch) -> None:
    if "forget" in request.POST:
        miss.delete()
        return
    title = request.POST.get("ruling", "")
    rulings = game.articles.published().filter(kind=Kind.RULING)
    ruling = rulings.filter(title_key=title_key(title)).first()
    if ruling is None:
        titles = rulings.values_list("title", flat=True)
        messages.warning(request, no_such_message("ruling", title, titles))
        return
    try:
        tie_to_ruling(miss, ruling, signed_in_user(request))
    except ArticleError as error:
        messages.warning(request, str(error))
    else:
        messages.success(request, f"“{miss.text}” now finds “{ruling.title}”.")
