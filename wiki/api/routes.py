"""The routes of the JSON API. Their docstrings are published in `openapi.json`."""

from collections.abc import Iterable

from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import NinjaAPI, Query, Swagger
from ninja.errors import ValidationError

from resolver.errors import Problem, SituationError, no_such_message
from resolver.limits import OutOfStepsError
from resolver.verdicts.verdict import reach_verdict
from wiki.api import replies, schemas
from wiki.api.replies import Json
from wiki.api.requests import parse_request
from wiki.articles.models import Kind
from wiki.articles.search.searching import search
from wiki.asking.games import ask
from wiki.jobs.unfinished_games import (
    UnfinishedGameError,
    finished_games,
    require_finished,
    unfinished_slugs,
)
from wiki.rulebooks.current import CurrentRulebook, cached_current_rulebook
from wiki.rulebooks.widget_context import widget_context
from wiki.search.index import Filters
from wiki.search.query import MAX_CHARACTERS
from wiki.widgets.verdict.left_out import list_left_out

api = NinjaAPI(
    title="Chargewiki",
    version="1",
    description="Read-only, with no sign-in, and open to other origins.",
    # Left to itself, Swagger sends the description's address to a validator on another site.
    docs=Swagger({"validatorUrl": None, "tryItOutEnabled": True}),
    docs_decorator=csp_update({"img-src": ["data:"], "style-src": ["'unsafe-inline'"]}),
    urls_namespace="api",
)

_ERRORS = dict.fromkeys([404, 422, 429], schemas.Errors)
_RESOLVE_BODY = {
    "required": True,
    "content": {"application/json": {"schema": schemas.ResolveRequest.model_json_schema()}},
}


class NotFoundError(Exception):
    """There is no such game, or it has no rulebook."""


def _errors(problems: Iterable[Problem], status: int = 422) -> HttpResponse:
    errors = []
    for problem in problems:
        errors.append({"field": problem.field or "situation", "message": problem.message})
    return JsonResponse({"errors": errors}, status=status)


@api.exception_handler(NotFoundError)
@api.exception_handler(UnfinishedGameError)
def _not_found(request: HttpRequest, error: Exception) -> HttpResponse:
    return _errors([Problem(("game",), str(error))], status=404)


@api.exception_handler(SituationError)
def _bad_situation(request: HttpRequest, error: SituationError) -> HttpResponse:
    return _errors(error.problems)


@api.exception_handler(OutOfStepsError)
def _too_much_work(request: HttpRequest, error: OutOfStepsError) -> HttpResponse:
    return _errors([Problem((), str(error))])


@api.exception_handler(ValidationError)
def _bad_parameter(request: HttpRequest, error: ValidationError) -> HttpResponse:
    return _errors(Problem((item["loc"][-1],), f"{item['msg']}.") for item in error.errors)


def _current_rulebook(slug: str) -> CurrentRulebook:
    current = cached_current_rulebook(slug)
    if current is None:
        raise NotFoundError(
            no_such_message("game", slug, finished_games().values_list("slug", flat=True))
        )
    # A copy gets its rules as it opens, so a game that has some can be spared the query.
    if current.newest is None:
        require_finished(current.game)
    return current


@api.get("games", response={200: schemas.Games, 429: schemas.Errors}, operation_id="list_games")
def list_games(request: HttpRequest) -> Json:
    return {"items": [replies.game_item(game) for game in finished_games()]}


@api.get(
    "games/{game}",
    response={200: schemas.GameDetail, **_ERRORS},
    exclude_none=True,
    operation_id="describe_game",
)
def describe_game(request: HttpRequest, game: str) -> Json:
    """The facts, findings and questions of its newest rulebook."""
    current = _current_rulebook(game)
    return replies.game_detail(current.game, current.newest)


@api.post(
    "games/{game}/resolve",
    response={200: schemas.Verdict, **_ERRORS},
    operation_id="resolve",
    openapi_extra={"requestBody": _RESOLVE_BODY},
)
def resolve(request: HttpRequest, game: str) -> HttpResponse:
    """The verdict for a situation. It changes nothing."""
    current = _current_rulebook(game)
    if current.newest is None:
        raise NotFoundError(f"{current.game.name} has no published rulebook.")
    catalogue = widget_context(current.game, current).catalogue
    parsed = parse_request(request, current.game, current.newest, catalogue)
    verdict = reach_verdict(parsed.dated.rulebook, parsed.situation, parsed.dated.as_of)
    reply = replies.verdict_reply(current.game, parsed.dated, verdict, parsed.findings)
    reply["not_counted"] = list_left_out(verdict, parsed.not_counted)
    for name in parsed.taken_for_granted:
        if name in verdict.evaluation.readings:
            reply["assumed"][name] = parsed.situation[name]
    # Sent as it is: passing it through the schema would cost more than working it out.
    return JsonResponse(reply | {"retired": parsed.retired})


@api.get(
    "games/{game}/articles",
    response={200: schemas.Articles, **_ERRORS},
    operation_id="list_articles",
)
def list_articles(
    request: HttpRequest,
    game: str,
    page: Query[schemas.Page],
) -> Json:
    """Guides, clarifications and rulings, by title."""
    articles = _current_rulebook(game).game.articles.published().exclude(kind=Kind.PROFILE)
    on_page = articles[page.offset : page.offset + page.limit]
    items = [replies.article_item(article) for article in on_page]
    return {"count": articles.count(), "items": items}


@api.get(
    "games/{game}/profiles",
    response={200: schemas.Profiles, **_ERRORS},
    operation_id="list_profiles",
)
def list_profiles(request: HttpRequest, game: str, query: Query[schemas.NameQuery]) -> Json:
    """Models and units. Those that match `q`, best first, or else all by name."""
    catalogue = _current_rulebook(game).catalogue
    ids = catalogue.list_profile_ids(query.q)
    profiles = map(catalogue.index.profile, ids[query.offset : query.offset + query.limit])
    items = [replies.profile_item(profile, catalogue) for profile in profiles]
    return {"count": len(ids), "items": items}


@api.get(
    "games/{game}/abilities",
    response={200: schemas.Abilities, **_ERRORS},
    operation_id="list_abilities",
)
def list_abilities(request: HttpRequest, game: str, query: Query[schemas.NameQuery]) -> Json:
    """The rulebook's abilities, and those that only profiles name. `q` is as for profiles."""
    current = _current_rulebook(game)
    abilities = current.catalogue.list_abilities(query.q)
    on_page = abilities[query.offset : query.offset + query.limit]
    items = [replies.ability_item(current.game, ability) for ability in on_page]
    return {"count": len(abilities), "items": items}


@api.get("search", response={200: schemas.Hits, **_ERRORS}, operation_id="search")
def search_site(request: HttpRequest, query: Query[schemas.SearchQuery]) -> Json:
    """Best first."""
    if query.game:
        _current_rulebook(query.game)  # Refuses an unknown game.
    filters = Filters(query.game, query.kind, str(query.authority), unfinished_slugs())
    _, results = search(query.q, filters, query.offset, query.limit)
    return {"count": results.count, "items": [replies.hit_item(hit) for hit in results.hits]}


@api.get("ask", response={200: schemas.Asked, **_ERRORS}, operation_id="ask")
def ask_in_words(request: HttpRequest, query: Query[schemas.AskQuery]) -> Json:
    """Reads a situation from a player's words. With no `game`, it takes the likeliest."""
    games = [_current_rulebook(query.game).game] if query.game else finished_games()
    if asked := ask(query.q, games):
        return replies.asked_reply(asked)
    return {"game": query.game or None, "ignored": query.q[:MAX_CHARACTERS].split()}
