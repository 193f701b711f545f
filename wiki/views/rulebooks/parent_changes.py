"""The button with which an edition's moderators take its parent's changes."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from wiki.accounts.models import Rank
from wiki.articles.models import Game
from wiki.drafts.operations import DraftError
from wiki.drafts.presenting.links import draft_url
from wiki.editions.taking import ParentOffer, find_offer, take_parent_changes
from wiki.views.access import POST_ONLY, checked_view, rank_of, signed_in_user


@checked_view(Rank.MODERATOR, POST_ONLY)
def take_changes(request: HttpRequest, game: Game) -> HttpResponse:
    """Opens the review of the draft that holds the parent's changes."""
    try:
        draft = take_parent_changes(game, signed_in_user(request))
    except DraftError as error:
        messages.warning(request, str(error))
        return redirect("drafts", game.slug)
    return redirect(draft_url("draft-review", draft))


def offer_for(request: HttpRequest, game: Game) -> ParentOffer | None:
    """For the notice, which only the game's moderators see."""
    if rank_of(request, game) < Rank.MODERATOR:
        return None
    return find_offer(game)
