"""The “My army” page."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from wiki.articles.models import Game
from wiki.views.access import checked_view


@checked_view()
def army_page(request: HttpRequest, game: Game) -> HttpResponse:
    return render(request, "armies/army.html", {"game": game})
