"""Recent changes, their feed, the moderation log and the watchlist."""

import re

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import escape

from wiki.accounts.models import Rank, Site
from wiki.articles.changes import moderation_log, recent_changes
from wiki.articles.models import Article, Change, Game
from wiki.community.operations import watched_changes
from wiki.views.access import BUTTON, checked_view, signed_in_user
from wiki.views.responses import paginate, site_origin

_FEED_ITEMS = 50
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def _narrowed(
    request: HttpRequest, changes: QuerySet[Change]
) -> tuple[Game | None, QuerySet[Change]]:
    slug = request.GET.get("game", "").replace("\0", "")
    game = get_object_or_404(Game, slug=slug) if slug else None
    return game, changes.filter(game=game) if game else changes


def _listed(
    request: HttpRequest, title: str, changes: QuerySet[Change], **more: object
) -> HttpResponse:
    game, changes = _narrowed(request, changes)
    context = {
        "title": title,
        "game": game,
        "games": Game.objects.all(),
        "page": paginate(request, changes),
    }
    return render(request, "community/changes.html", context | more)


@checked_view()
def recent(request: HttpRequest) -> HttpResponse:
    return _listed(request, "Recent changes", recent_changes(), has_feed=True)


@checked_view()
def log(request: HttpRequest) -> HttpResponse:
    return _listed(request, "Moderation log", moderation_log())


@checked_view(Rank.BLOCKED)
def watchlist(request: HttpRequest) -> HttpResponse:
    watched = Article.objects.published().filter(watches__user=signed_in_user(request))
    return _listed(
        request,
        "Your watchlist",
        watched_changes(signed_in_user(request)),
        watched=watched,
        is_watchlist=True,
    )


@checked_view(Rank.BLOCKED, BUTTON)
def watch(request: HttpRequest, article: Article) -> HttpResponse:
    if "undo" in request.POST:
        article.watches.filter(user=signed_in_user(request)).delete()
    else:
        article.watches.get_or_create(user=signed_in_user(request))
    return redirect(f"{article.get_absolute_url()}#page--tools")


@checked_view()
def feed(request: HttpRequest) -> HttpResponse:
    game, changes = _narrowed(request, recent_changes())
    title = f"{game.name if game else Site.get().name}: recent changes"
    return atom_feed(request, title, reverse("changes"), changes)


def atom_feed(
    request: HttpRequest, title: str, home: str, changes: QuerySet[Change]
) -> HttpResponse:
    site = site_origin(request)
    atom = Atom1Feed(
        _NOT_XML.sub("", title),
        site + home,
        "",
        feed_url=site + request.get_full_path(),
        language="en",
    )
    for change in changes[:_FEED_ITEMS]:
        atom.add_item(
            _NOT_XML.sub("", str(change)),
            site + (change.url or home),
            escape(_NOT_XML.sub("", change.note)),  # A reader takes a summary as HTML.
            author_name=change.actor_name,
            updateddate=change.created_at,
            unique_id=f"{site}{home}#change-{change.pk}",
        )
    return HttpResponse(atom.writeString("utf-8"), content_type=atom.content_type)
