"""The decorator for views: it fetches what an address names, and checks who asks."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial, wraps
from http import HTTPStatus
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods

from wiki.accounts.models import Rank, User
from wiki.accounts.returning import MAX_REDIRECT_LENGTH, url_with_next
from wiki.articles.models import Alias, Article, Game, Kind
from wiki.caching.per_worker import cached
from wiki.caching.stamps import game_scope
from wiki.jobs.unfinished_games import UnfinishedGameError, require_finished
from wiki.views.posting.handing_back import read_posted_form
from wiki.views.responses import hand_back
from wiki.views.unfinished_game import answer_unfinished_game

# The HTTP methods of a page that is only read, of a page with a form, and of a button's target.
READ_METHODS = ["GET", "HEAD"]
FORM_METHODS = ["GET", "HEAD", "POST"]
POST_ONLY = ["POST"]

_REFUSALS = {
    Rank.TRUSTED: "Only a trusted editor can do that.",
    Rank.MODERATOR: "Only a moderator of this game can do that.",
    Rank.ADMIN: "Only an administrator can do that.",
}

View = Callable[..., HttpResponseBase]


@dataclass(frozen=True)
class Target:
    """What an address names, fetched from the database."""

    view_arguments: dict[str, Any]
    game: Game | None = None  # A moderator's rank depends on the game.
    # A private thing is only for its author and the game's moderators.
    is_private: bool = False
    author: User | None = None


class SignInNeededError(Exception):
    """The request needs an account, and nobody is signed in."""


class DeletedError(Exception):
    """The address is that of a deleted article. A checked view answers with a page that says so."""

    def __init__(self, article: Article) -> None:
        super().__init__(article.pk)
        self.article = article


class _NoSuchArticleError(Exception):
    """No article of the game has the slug in the address, though one may have had it."""

    def __init__(self, game: Game) -> None:
        super().__init__(game.slug)
        self.game = game


def rank_of(request: HttpRequest, game: Game | None = None) -> Rank:
    if isinstance(request.user, User):
        return request.user.rank(game)
    return Rank.READER


def signed_in_user(request: HttpRequest) -> User:
    """The request's user. Inside a checked view, anyone else is sent to sign in."""
    if not isinstance(request.user, User):
        raise SignInNeededError
    return request.user


def require_rank(request: HttpRequest, needed: Rank, game: Game | None = None) -> None:
    """Raises `SignInNeededError` or `PermissionDenied` unless the user has the rank."""
    if needed is Rank.READER:
        return
    user = signed_in_user(request)
    if user.rank(game) >= needed:
        return
    if user.is_blocked:
        raise PermissionDenied(f"Your account is blocked. {user.public_block_reason}")
    raise PermissionDenied(_REFUSALS[needed])


def get_ruling_or_404(game: Game, key: str) -> Article:
    """The article of the ruling with this id. Raises `DeletedError` if it has been deleted."""
    articles = game.articles.select_related("game", "ruling", "current")
    article = get_object_or_404(articles, ruling__key=key, current__isnull=False)
    if article.is_deleted:
        raise DeletedError(article)
    return article


def _fetch_game_or_article(request: HttpRequest, **arguments: Any) -> Target:
    """Swaps an address's `game` for that game, or its `game` and `slug` for that article."""
    if "game" not in arguments:
        return Target(arguments)
    game_slug = arguments.pop("game")
    article_slug = arguments.pop("slug", None)

    read = partial(_read_game_and_article, game_slug, article_slug)
    if request.method in READ_METHODS:
        key = ("game and article", article_slug)
        game, article = cached(game_scope(game_slug), key, read, _estimate_bytes)
    else:
        # Threads share cached objects, and a view that writes may change what it is given.
        game, article = read()

    if article_slug is None:
        return Target(arguments | {"game": game}, game)
    if article is None:
        raise _NoSuchArticleError(game)
    return Target(arguments | {"article": article}, game)


def checked_view(
    needed: Rank = Rank.READER,
    methods: list[str] = READ_METHODS,
    *,
    to_post: Rank | None = None,
    fetch: Callable[..., Target] = _fetch_game_or_article,
    refuse_post: View | None = None,
) -> Callable[[View], View]:
    """Makes a view answer only `methods`, and only to someone with the `needed` rank.

    `to_post` is a higher rank that a POST needs. `fetch` turns the address's arguments into the
    view's: by default, slugs into a game or an article. `refuse_post` takes the view's arguments
    and answers a POST from someone without the rank. By default, a refused POST gets a page that
    hands back all that was typed, so that nobody loses what they wrote.
    """

    def decorate(view: View) -> View:
        def check_and_call(request: HttpRequest, target: Target) -> HttpResponseBase:
            rank = needed
            if request.method == "POST":
                rank = to_post or needed
                if refuse_post and rank_of(request, target.game) < rank:
                    return refuse_post(request, **target.view_arguments)
            require_rank(request, rank, target.game)
            if target.is_private and target.author != request.user:
                require_rank(request, Rank.MODERATOR, target.game)
            return view(request, **target.view_arguments)

        @wraps(view)
        @require_http_methods(methods)
        def checked(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            try:
                return check_and_call(request, fetch(request, **arguments))
            except _NoSuchArticleError as missing:
                return _answer_old_slug(request, missing.game, arguments)
            except UnfinishedGameError as unfinished:
                return answer_unfinished_game(request, unfinished.job)
            except DeletedError as deleted:
                return _answer_deleted(request, deleted.article)
            except SignInNeededError:
                return _ask_to_sign_in(request)
            except PermissionDenied as refusal:
                if read_posted_form(request).typed:
                    return hand_back(request, str(refusal), HTTPStatus.FORBIDDEN)
                raise

        return checked

    return decorate


def _read_game_and_article(game_slug: str, article_slug: str | None) -> tuple[Game, Article | None]:
    game = get_object_or_404(Game, slug=game_slug)
    require_finished(game)
    if article_slug is None:
        return game, None
    return game, game.articles.with_text().filter(slug=article_slug).first()


def _estimate_bytes(game_and_article: tuple[Game, Article | None]) -> int:
    """Roughly the memory that the pair takes in the cache."""
    game, article = game_and_article
    size = 3 * len(str(vars(game)))
    if article:
        size += 2 * len(article.body)
    return size


def _answer_old_slug(
    request: HttpRequest, game: Game, arguments: dict[str, Any]
) -> HttpResponseBase:
    """Redirects to the same page of the article that once had the slug, if there is one.

    The redirect is temporary: a browser would remember a permanent one, and loop if the rename
    were undone.
    """
    renamed = game.articles.published().filter(
        aliases__kind=Alias.Kind.SLUG, aliases__value=arguments["slug"]
    )
    article = renamed.first()
    route = request.resolver_match
    if article is None or route is None:
        deleted = _find_deleted(game, arguments["slug"])
        if deleted is None:
            raise Http404
        return _answer_deleted(request, deleted)

    if route.view_name == "article":
        url = article.get_absolute_url()  # A ruling is read at its own route. This saves a hop.
    else:
        url = reverse(route.view_name, kwargs=arguments | {"slug": article.slug})
    query = request.META.get("QUERY_STRING")
    if query:
        url = f"{url}?{query}"
    return redirect(url, preserve_request=request.method == "POST")


def _find_deleted(game: Game, slug: str) -> Article | None:
    """The newest deleted article that has, or once had, the slug."""
    old_slugs = game.aliases.filter(kind=Alias.Kind.SLUG, value=slug)
    had_slug = Q(slug=slug) | Q(pk__in=old_slugs.values("article"))
    return game.articles.filter(had_slug, is_deleted=True).order_by("pk").last()


def _answer_deleted(request: HttpRequest, article: Article) -> HttpResponseBase:
    """Says that an article was deleted. Only a moderator is told which, and may restore it."""
    context: dict[str, object] = {
        "game": article.game,
        "noun": "ruling" if article.kind == Kind.RULING else "article",
        "posted": read_posted_form(request),
    }
    if rank_of(request, article.game) >= Rank.MODERATOR:
        context["restorable"] = article
    return render(request, "site/deleted.html", context, status=HTTPStatus.NOT_FOUND)


def _ask_to_sign_in(request: HttpRequest) -> HttpResponseBase:
    if read_posted_form(request).typed:
        cause = "You are no longer signed in."
        return hand_back(request, cause, HTTPStatus.FORBIDDEN, may_resend=True)
    if request.method == "POST":
        # Signing in ends with a GET, which a button's address would refuse.
        return redirect_to_login(reverse("home"))
    return redirect(url_with_next("sign-in", request.get_full_path(), MAX_REDIRECT_LENGTH))
