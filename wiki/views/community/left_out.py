"""Counts the names that verdicts leave out, and lists them for moderators."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.csrf import csrf_exempt

from wiki.accounts.models import Rank
from wiki.accounts.throttle import ThrottledError, client_address
from wiki.articles.models import Game
from wiki.catalogues.texts import stored_wordings
from wiki.community.left_out import DAYS_KEPT, forget_name, most_asked, record_names
from wiki.rulebooks.current import CurrentRulebook, cached_catalogue
from wiki.views.access import FORM_METHODS, POST_ONLY, checked_view
from wiki.views.errors import error_response
from wiki.views.responses import paginate
from wiki.widgets.input import check_left_out

_LONGEST_ASKER = 40


@csrf_exempt  # It acts for nobody, and a framed widget has no cookies.
@checked_view(methods=POST_ONLY)
def count_left_out(request: HttpRequest, game: Game) -> HttpResponse:
    """Takes a report from a widget's script."""
    asker = request.POST.get("asker", "")
    names = [" ".join(text.split()) for text in request.POST.getlist("name") if text.strip()]
    errors = check_left_out(names)
    if not asker.isalnum() or len(asker) > _LONGEST_ASKER:
        errors.append(f"The asker must be at most {_LONGEST_ASKER} letters and digits.")
    if errors:
        return error_response(request, HTTPStatus.UNPROCESSABLE_ENTITY, " ".join(errors))

    try:
        record_names(game, asker, names, client_address(request))
    except ThrottledError as error:
        return error_response(request, HTTPStatus.TOO_MANY_REQUESTS, str(error))
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


@checked_view(Rank.MODERATOR, FORM_METHODS)
def left_out_page(request: HttpRequest, game: Game) -> HttpResponse:
    """What verdicts leave out, most asked for first. A POST forgets the askers of one name."""
    if request.method == "POST":
        forget_name(game, request.POST.get("forget", ""), CurrentRulebook(game).catalogue)
        return redirect("left-out", game.slug)
    page = paginate(request, most_asked(game, cached_catalogue(game)))
    wordings = stored_wordings(game, [each.name for each in page])
    context = {
        "game": game,
        "page": page,
        "rows": [(each, wordings.get(each.key, [])) for each in page],
        "days": DAYS_KEPT,
        "has_catalogues": game.imported_catalogues.exists(),
    }
    return render(request, "community/left_out.html", context)
