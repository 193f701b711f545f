"""Fetches what a page is about and checks who is asking, in one place for every view."""

from collections.abc import Callable
from functools import partial, wraps
from typing import Any

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import NON_FIELD_ERRORS, PermissionDenied, ValidationError
from django.core.paginator import Page, Paginator
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.functional import SimpleLazyObject
from django.views.decorators.http import require_http_methods

from wiki.accounts.models import Site, Standing, User
from wiki.accounts.throttle import ThrottledError
from wiki.articles.models import Alias, Article, Game
from wiki.caching.per_worker import kept
from wiki.community.mail import mail_watchers

READ, FORM, BUTTON = ["GET", "HEAD"], ["GET", "HEAD", "POST"], ["POST"]

_PER_PAGE = 50
_THROTTLED = "throttled"
_NEEDED = {
    Standing.TRUSTED: "Only a trusted editor can do that.",
    Standing.MODERATOR: "Only a moderator of this game can do that.",
    Standing.ADMIN: "Only an administrator can do that.",
}

View = Callable[..., HttpResponseBase]


class SignInNeededError(Exception):
    pass


def standing(request: HttpRequest, game: Game | None = None) -> Standing:
    return request.user.standing(game) if isinstance(request.user, User) else Standing.READER


def member(request: HttpRequest) -> User:
    if not isinstance(request.user, User):
        raise SignInNeededError
    return request.user


def require(request: HttpRequest, needed: Standing, game: Game | None = None) -> None:
    if needed is not Standing.READER and member(request).standing(game) < needed:
        user = member(request)
        blocked = f"Your account is blocked. {user.block_reason}"
        raise PermissionDenied(blocked if user.is_blocked else _NEEDED[needed])


def page(needed: Standing = Standing.READER, methods: list[str] = READ) -> Callable[[View], View]:
    """In place of a `game` and a `slug` from its address, the view gets the game or the article."""

    def decorate(view: View) -> View:
        @wraps(view)
        @require_http_methods(methods)
        def checked(request: HttpRequest, **found: Any) -> HttpResponseBase:
            game = article = None
            if "game" in found:
                read = partial(_subject, found["game"], found.get("slug"))
                key = ("subject", found["game"], found.get("slug"))
                game, article = kept(key, read, _size) if request.method in READ else read()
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
                return _handed_back(request, str(refusal), 403)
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
            return _handed_back(request, "This article has been deleted.", 404)
        raise Http404
    url = reverse(match.view_name, kwargs=found | {"game": game.slug, "slug": article.slug})
    url = article.get_absolute_url() if url == article.home else url
    query = request.META.get("QUERY_STRING")
    return redirect(f"{url}?{query}" if query else url, preserve_request=request.method == "POST")


def _to_sign_in(request: HttpRequest) -> HttpResponseBase:
    if request.method == "POST" and "body" in request.POST:
        return _handed_back(request, "You are no longer signed in.", 403)
    return redirect_to_login(request.get_full_path() if request.method != "POST" else "/")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return _handed_back(request, "This form has expired, or cookies are turned off.", 403)


def _handed_back(request: HttpRequest, cause: str, status: int) -> HttpResponse:
    context = {"cause": cause, "text": request.POST.get("body", "")}
    return render(request, "shared/handed_back.html", context, status=status)


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def paged(request: HttpRequest, items: Any, per_page: int = _PER_PAGE) -> Page[Any]:
    return Paginator(items, per_page).get_page(request.GET.get("page"))


def number_in(request: HttpRequest, name: str) -> int | None:
    text = str(request.POST.get(name) or request.GET.get(name, ""))
    return int(text) if text.isdecimal() and len(text) < 10 else None


def frame(request: HttpRequest) -> dict[str, object]:
    """What every page's header and footer show."""
    site = SimpleLazyObject(partial(kept, "site", Site.get))
    return {"this_site": site, "origin": lambda: origin(request)}


def origin(request: HttpRequest) -> str:
    """What a link that leaves the site starts with."""
    return str(settings.SITE_URL or f"{request.scheme}://{request.get_host()}")


def form_page(
    request: HttpRequest, title: str, form: BaseForm | None, button: str, **more: object
) -> HttpResponse:
    """A page that is one short form. `more` may hold a `game`, an `intro` and a `back` address."""
    context = {"title": title, "form": form, "button": button, **more}
    return render(request, "shared/form.html", context, status=status_of(form))


def status_of(form: BaseForm | None) -> int:
    return 429 if form and form.has_error(NON_FIELD_ERRORS, _THROTTLED) else 200


def add_refusal(form: BaseForm, error: Exception, field: str | None = None) -> None:
    code = _THROTTLED if isinstance(error, ThrottledError) else "refused"
    form.add_error(field, ValidationError(str(error), code))
