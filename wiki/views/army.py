"""The “My army” page. Its script posts a list as bytes, and keeps the army that comes back."""

from dataclasses import asdict
from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from wiki.armies.army import ArmyError
from wiki.armies.presenting import parse_kept_army, present_unit
from wiki.armies.reading import read_army
from wiki.armies.roster_armies import ArmyGame
from wiki.articles.models import Game
from wiki.catalogues.battlescribe.files import MEGABYTE
from wiki.rulebooks.current import CurrentRulebook
from wiki.views.access import FORM_METHODS, checked_view

_BYTES = "application/octet-stream"


@csrf_exempt  # A POST acts for nobody, and changes nothing.
@checked_view(methods=FORM_METHODS)
def army_page(request: HttpRequest, game: Game) -> HttpResponse:
    """A POST of a list gets its army. With `?kept`, a POST of an army gets its units' HTML."""
    if request.method == "POST":
        return _answer_script(request, game)
    most_bytes = settings.COMMUNITY_LIMITS.army_bytes
    context = {"game": game, "most_bytes": most_bytes, "too_large": _too_large(most_bytes)}
    return render(request, "armies/army.html", context)


@never_cache
def _answer_script(request: HttpRequest, game: Game) -> HttpResponse:
    # Django would write a form's large file to a disk.
    if request.content_type != _BYTES:
        return _refuse(f"Send the list itself, as {_BYTES}.")
    most_bytes = settings.COMMUNITY_LIMITS.army_bytes
    length = request.META.get("CONTENT_LENGTH", "")
    if length.isdecimal() and int(length) > most_bytes:
        return _refuse(_too_large(most_bytes), HTTPStatus.REQUEST_ENTITY_TOO_LARGE)

    catalogue = CurrentRulebook(game).catalogue
    try:
        if "kept" in request.GET:
            army = parse_kept_army(request.read())
            units = [present_unit(unit, catalogue.rulebook) for unit in army.units]
            html = render_to_string("armies/units.html", {"name": army.name, "units": units})
            return JsonResponse({"html": html})
        army_game = ArmyGame(game.name, catalogue.rulebook, catalogue)
        report = read_army(request.read(), army_game, most_bytes)
    except ArmyError as error:
        return _refuse(str(error))
    html = render_to_string("armies/report.html", {"report": report})
    return JsonResponse({"army": asdict(report.army), "html": html})


def _too_large(most_bytes: int) -> str:
    return f"This is larger than {most_bytes / MEGABYTE:.3g} MB, which is the limit for an army."


def _refuse(cause: str, status: int = HTTPStatus.UNPROCESSABLE_ENTITY) -> HttpResponse:
    return JsonResponse({"error": cause}, status=status)
