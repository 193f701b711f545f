"""Recent changes, their feed, the moderation log and the watchlist."""

import re

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape

from wiki.accounts.models import Rank, Site, User
from wiki.articles.changes import moderation_log, recent_changes, without_imported_profiles
from wiki.articles.models import Article, Change, Game
from wiki.community.watching import set_watching, watched_changes
from wiki.views.access import POST_ONLY, checked_view, signed_in_user
from wiki.views.responses import is_undo, paginate, site_origin

_FEED_ITEMS = 50
_FORBIDDEN_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@checked_view()
def recent(request: HttpRequest) -> HttpResponse:
    changes = _readable(request, without_imported_profiles(recent_changes(hidden_too=True)))
    return _changes_page(request, "Recent changes", changes, has_feed=True)


@checked_view()
def log(request: HttpRequest) -> HttpResponse:
    changes = _readable(request, moderation_log(hidden_too=True))
    return _changes_page(request, "Moderation log", changes)


@checked_view(Rank.BLOCKED)
def watchlist(request: HttpRequest) -> HttpResponse:
    user = signed_in_user(request)
    watched = Article.objects.published().filter(watches__user=user)
    changes = watched_changes(user)
    return _changes_page(request, "Your watchlist", changes, watched=watched, is_watchlist=True)


@checked_view(Rank.BLOCKED, POST_ONLY)
def watch(request: HttpRequest, article: Article) -> HttpResponse:
    """Adds an article to the user's watchlist, or takes it off."""
    set_watching(article, signed_in_user(request), is_watching=not is_undo(request))
    return redirect(f"{article.get_absolute_url()}#page--tools")


@checked_view()
def feed(request: HttpRequest) -> HttpResponse:
    """Recent changes as an Atom feed."""
    game = _chosen_game(request)
    changes = without_imported_profiles(recent_changes())
    page_path = reverse("changes")
    if game:
        name = game.name
        page_path += f"?game={game.slug}"
        changes = changes.filter(game=game)
    else:
        name = Site.get().name
    return render_atom_feed(request, f"{name}: recent changes", page_path, changes)


def render_atom_feed(
    request: HttpRequest, title: str, page_path: str, changes: QuerySet[Change]
) -> HttpResponse:
    """An Atom feed of the newest changes. `page_path` is the page that lists the same changes.

    That page's address is the feed's id. An entry's id leaves out the query string, so a change
    has one id in the site's feed and in its game's. Feed readers store it, so it must not change.
    """
    origin = site_origin(request)
    page_url = origin + page_path
    entry_id_base = page_url.partition("?")[0]
    atom = Atom1Feed(
        title=_strip_for_xml(title),
        link=page_url,
        description="",
        feed_url=origin + request.get_full_path(),
        language="en",
    )
    for change in changes[:_FEED_ITEMS]:
        atom.add_item(
            title=_strip_for_xml(str(change)),
            link=origin + (change.url or page_path),
            description=escape(_strip_for_xml(change.note)),  # Feed readers take it as HTML.
            author_name=change.actor_name,
            updateddate=change.created_at,
            unique_id=f"{entry_id_base}#change-{change.pk}",
        )
    return HttpResponse(atom.writeString("utf-8"), content_type=atom.content_type)


def _readable(request: HttpRequest, changes: QuerySet[Change]) -> QuerySet[Change]:
    """The changes without the hidden ones, except those that the user could unhide."""
    user = request.user
    if not isinstance(user, User):
        return changes.filter(is_hidden=False)
    if user.rank() >= Rank.ADMIN:
        return changes
    return changes.filter(Q(is_hidden=False) | Q(game__in=user.moderated_games))


def _changes_page(
    request: HttpRequest, title: str, changes: QuerySet[Change], **extra: object
) -> HttpResponse:
    game = _chosen_game(request)
    if game:
        changes = changes.filter(game=game)
    context = {
        "title": title,
        "game": game,
        "games": Game.objects.all(),
        "page": paginate(request, changes),
        **extra,
    }
    return render(request, "community/changes.html", context)


def _chosen_game(request: HttpRequest) -> Game | None:
    """The game that `?game=` narrows a list to, if any."""
    slug = request.GET.get("game")
    if not slug:
        return None
    return get_object_or_404(Game, slug=slug)


def _strip_for_xml(text: str) -> str:
    return _FORBIDDEN_IN_XML.sub("", text)
