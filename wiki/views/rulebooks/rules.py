"""Reading a game's rules, and what each rulebook changed."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from wiki.accounts.models import Rank
from wiki.articles.changes import Action, recent_changes
from wiki.articles.models import Game
from wiki.drafts.documents import compare_documents
from wiki.drafts.presenting.rules import (
    BrowsedRulebook,
    browse_rulebook,
    rule_context,
    rule_list_context,
)
from wiki.rulebooks.title_masks import public_document
from wiki.views.access import checked_view, rank_of
from wiki.views.community.changes import render_atom_feed
from wiki.views.responses import int_parameter, paginate


def _requested_rulebook(request: HttpRequest, game: Game) -> BrowsedRulebook:
    """The rulebook whose number is in the query string, or else the newest."""
    number = int_parameter(request, "rulebook")
    browsed = browse_rulebook(game, number)
    if number and browsed.dated is None:
        raise Http404
    return browsed


@checked_view()
def rules(request: HttpRequest, game: Game) -> HttpResponse:
    """All of a rulebook's rules, in English."""
    browsed = _requested_rulebook(request, game)
    return render(request, "rulebooks/rules.html", rule_list_context(browsed))


@checked_view()
def rule_page(request: HttpRequest, game: Game, id: str) -> HttpResponse:
    """One rule, with its rulings, its exceptions and its examples."""
    browsed = _requested_rulebook(request, game)
    if browsed.dated is None or id not in browsed.dated.rulebook.rules:
        raise Http404
    rule = browsed.dated.rulebook.rules[id]
    return render(request, "rulebooks/rule.html", rule_context(browsed, rule))


@checked_view()
def rulebooks(request: HttpRequest, game: Game) -> HttpResponse:
    """The list of a game's published rulebooks, newest first."""
    page = paginate(request, game.rulebooks.defer("document"))
    return render(request, "rulebooks/rulebooks.html", {"game": game, "page": page})


@checked_view()
def rulebook_feed(request: HttpRequest, game: Game) -> HttpResponse:
    """The list of a game's published rulebooks, as an Atom feed."""
    title = f"{game.name}: changes to the rules"
    changes = recent_changes().filter(game=game, action=Action.PUBLISH)
    return render_atom_feed(request, title, reverse("rulebooks", args=[game.slug]), changes)


@checked_view()
def rulebook(request: HttpRequest, game: Game, number: int) -> HttpResponse:
    """A published rulebook, compared with the rulebook before it or with the one asked for."""
    published = get_object_or_404(game.rulebooks, number=number)
    other_number = int_parameter(request, "from") or number - 1
    other = game.rulebooks.filter(number=other_number).first()
    parts = compare_documents(public_document(other), public_document(published)) if other else None
    is_moderator = rank_of(request, game) >= Rank.MODERATOR
    context = {
        "game": game,
        "book": published,
        "other": other,
        "parts": parts,
        "may_roll_back": is_moderator and published != game.rulebooks.first(),
    }
    return render(request, "rulebooks/rulebook.html", context)
