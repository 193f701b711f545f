"""The search page, and the page where moderators edit a game's shorthand."""

from dataclasses import replace
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.vary import vary_on_headers
from django_htmx.middleware import HtmxDetails

from resolver.rulebook import Authority, Question
from wiki.accounts.models import Rank
from wiki.articles.forms import ShorthandForm
from wiki.articles.games import update_game
from wiki.articles.models import ABILITY_KIND, Game, Kind
from wiki.articles.search.result_pages import ResultsPage, find_results_page, games_by_slug
from wiki.asking.games import ask
from wiki.asking.presenting import TypedSituation, is_only_a_name, present_reading
from wiki.jobs.unfinished_games import unfinished_slugs
from wiki.rulebooks.suggestions import suggest_questions
from wiki.rulebooks.widget_context import widget_context
from wiki.search.index import Filters
from wiki.search.rank import Hit
from wiki.search.shorthand import format_shorthand
from wiki.views.access import FORM_METHODS, checked_view, signed_in_user
from wiki.views.posting.stale_forms import lock_if_posted, refuse_if_stale
from wiki.views.responses import YEAR_IN_SECONDS, int_parameter, posted_data, render_form_page
from wiki.views.widgets.question import query_pairs

_LAST_GAME_COOKIE = "game"


class _ResultRow(NamedTuple):
    hit: Hit
    game: Game
    authority_label: str


@checked_view()
@vary_on_headers("HX-Request", "Cookie")
def search_page(request: HttpRequest) -> HttpResponse:
    """The search form and its results, or the results alone for htmx.

    With no `game` in the address it searches the game last used, and then every game if that
    finds nothing.
    """
    unfinished = unfinished_slugs()
    games = {slug: game for slug, game in games_by_slug().items() if slug not in unfinished}
    text = request.GET.get("q", "")
    filters = _read_filters(request, games, unfinished)
    number = int_parameter(request, "page") or 1
    situation = None
    other_games: list[Game] = []
    if number == 1 and not (filters.kind or filters.authority):
        is_chosen = filters.game and "game" in request.GET
        candidates = [games[filters.game]] if is_chosen else list(games.values())
        situation, other_games = _read_situation(request, text, candidates)
    if situation and "game" not in request.GET:
        filters = replace(filters, game=situation.game_slug)
    may_widen = "game" not in request.GET and not situation
    results = find_results_page(text, filters, number, may_widen=may_widen)

    game = games.get(results.filters.game)
    is_fragment = bool(HtmxDetails(request))
    context = {
        "game": game,
        "games": games.values(),
        "kinds": [*Kind.choices, (ABILITY_KIND, "Ability")],
        "authorities": _authority_choices(game),
        "text": text,
        "filters": filters,
        "widened_from": games.get(filters.game) if game is None else None,
        "is_fragment": is_fragment,
        "names_games": game is None,
        "count": results.count,
        "hits": _result_rows(results, games),
        "questions": [] if situation and situation.widget else _suggestions(results, games),
        "situation": situation,
        "other_games": other_games,
        "game_slug": results.filters.game,
        "previous": number - 1,
        "next": number + 1 if results.has_next else 0,
    }
    template = "search/search_results.html" if is_fragment else "search/search.html"
    response = render(request, template, context)
    if game and request.COOKIES.get(_LAST_GAME_COOKIE) != game.slug:
        response.set_cookie(_LAST_GAME_COOKIE, game.slug, max_age=YEAR_IN_SECONDS, samesite="Lax")
    return response


def _read_situation(
    request: HttpRequest, text: str, games: list[Game]
) -> tuple[TypedSituation | None, list[Game]]:
    """The situation that the words describe, if any, and the other games that it could be in."""
    last_used = request.COOKIES.get(_LAST_GAME_COOKIE, "")
    asked = None if is_only_a_name(text) else ask(text, games, last_used)
    if asked is None:
        return None, []
    current = asked.current
    context = widget_context(current.game, current)
    situation = present_reading(asked.reading, context, current.catalogue, query_pairs(request))
    return situation, asked.other_games


def _read_filters(
    request: HttpRequest, games: dict[str, Game], unfinished: tuple[str, ...]
) -> Filters:
    last_used = request.COOKIES.get(_LAST_GAME_COOKIE, "")
    game_slug = request.GET.get("game", last_used)
    if game_slug not in games:
        game_slug = ""
    kind = request.GET.get("kind", "")
    authority = request.GET.get("authority", "")
    return Filters(game_slug, kind, authority, without_games=unfinished)


def _authority_choices(game: Game | None) -> list[tuple[Authority, str]]:
    if game is None:
        game = Game()  # A blank game gives the default labels.
    return [(authority, game.authority_label(authority)) for authority in Authority]


def _result_rows(results: ResultsPage, games: dict[str, Game]) -> list[_ResultRow]:
    rows = []
    for hit in results.hits:
        game = games[hit.entry.game]
        rows.append(_ResultRow(hit, game, game.authority_label(hit.entry.authority)))
    return rows


def _suggestions(results: ResultsPage, games: dict[str, Game]) -> list[tuple[Game, Question]]:
    """The resolver's questions to offer above the results, each with its game."""
    best_match = results.best_match
    if best_match is None:
        return []
    game = games[best_match.game]
    return [(game, question) for question in suggest_questions(best_match, results.terms)]


@checked_view(Rank.MODERATOR, FORM_METHODS)
def shorthand(request: HttpRequest, game: Game) -> HttpResponse:
    with lock_if_posted(request):
        saved = format_shorthand(Game.objects.get(pk=game.pk).shorthand)
        form = ShorthandForm(posted_data(request), initial={"body": saved})
        refuse_if_stale(form)
        if form.is_valid():
            values = {"shorthand": form.cleaned_data["body"]}
            update_game(game, values, "the search shorthand", signed_in_user(request))
            return redirect(game)
    return render_form_page(
        request,
        "Players’ shorthand",
        form,
        "Save",
        game=game,
        intro="A search for any word or phrase on a line finds the others on it too.",
        back=game.get_absolute_url(),
    )
