"""Fetches what a page is about and checks who is asking, in one place for every view."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from wiki.accounts.models import Rank, User
from wiki.articles.models import Alias, Article, Game
from wiki.caching.per_worker import cached
from wiki.caching.stamps import game_scope
from wiki.community.mail import mail_watchers
from wiki.views.responses import hand_back

READ, FORM, BUTTON = ["GET", "HEAD"], ["GET", "HEAD", "POST"], ["POST"]

_NEEDED = {
    Rank.TRUSTED: "Only a trusted editor can do that.",
    Rank.MODERATOR: "Only a moderator of this game can do that.",
    Rank.ADMIN: "Only an administrator can do that.",
}

View = Callable[..., HttpResponseBase]


class SignInNeededError(Exception):
    pass


def rank_of(request: HttpRequest, game: Game | None = None) -> Rank:
    return request.user.rank(game) if isinstance(request.user, User) else Rank.READER


def signed_in_user(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise SignInNeededError
    return request.user


def require(request: HttpRequest, needed: Rank, game: Game | None = None) -> None:
    if needed is not Rank.READER and signed_in_user(request).rank(game) < needed:
        user = signed_in_user(request)
        blocked = f"Your account is blocked. {user.block_reason}"
        raise PermissionDenied(blocked if user.is_blocked else _NEEDED[needed])


def checked_view(needed: Rank = Rank.READER, methods: list[str] = READ) -> Callable[[View], View]:
    """In place of a `game` and a `slug` from its address, the view gets the game or the article."""

    def decorate(view: View) -> View:
        @wraps(view)
        @require_http_methods(methods)
        def checked(request: HttpRequest, **found: Any) -> HttpResponseBase:
            game = article = None
            if "game" in found:
                read = partial(_subject, found["game"], found.get("slug"))
                key = ("subject", found["game"], found.get("slug"))
                game, article = (
                    cached(game_scope(found["game"]), key, read, _size)
                    if request.method in READ
                    else read()
                )
                found["game"] = game
            if game and "slug" in found:
                if article is None:
                    return _redirect_to_new_name(request, game, found)
                del found["game"], found["slug"]
                found["article"] = article
            try:
                require(request, needed, game)
                response = view(request, **found)
            except SignInNeededError:
                return _to_sign_in(request)
            except PermissionDenied as refusal:
                if request.method != "POST" or not request.POST.get("body"):
                    raise
                return hand_back(request, str(refusal), 403)
            if request.method == "POST" and response.status_code == 302:
                mail_watchers()
            return response

        return checked

    return decorate


def _subject(game_slug: str, slug: str | None) -> tuple[Game, Article | None]:
    game = get_object_or_404(Game, slug=game_slug)
    return game, game.articles.with_text().filter(slug=slug).first() if slug else None


def _size(subject: tuple[Game, Article | None]) -> int:
    game, article = subject
    return 3 * len(str(vars(game))) + 2 * len(article.body if article else "")


def _redirect_to_new_name(
    request: HttpRequest, game: Game, found: dict[str, Any]
) -> HttpResponseBase:
    """Not a permanent redirect: a browser would remember it, and loop if the rename were undone."""
    renamed = game.articles.published().filter(
        aliases__kind=Alias.Kind.SLUG, aliases__value=found["slug"]
    )
    article, match = renamed.first(), request.resolver_match
    if article is None or match is None:
        if request.method == "POST" and "body" in request.POST:
            return hand_back(request, "This article has been deleted.", 404)
        raise Http404
    url = reverse(match.view_name, kwargs=found | {"game": game.slug, "slug": article.slug})
    url = article.get_absolute_url() if url == article.home else url
    query = request.META.get("QUERY_STRING")
    return redirect(f"{url}?{query}" if query else url, preserve_request=request.method == "POST")


def _to_sign_in(request: HttpRequest) -> HttpResponseBase:
    if request.method == "POST" and "body" in request.POST:
        return hand_back(request, "You are no longer signed in.", 403)
    return redirect_to_login(request.get_full_path() if request.method != "POST" else "/")
