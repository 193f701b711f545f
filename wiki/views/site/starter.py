"""The page on which moderators take a release's newer starter content."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from wiki.accounts.models import Rank, User
from wiki.jobs.unfinished_games import UnfinishedGameError
from wiki.rulebooks.models import Draft
from wiki.starter.offers import offers_for
from wiki.starter.operations import take_starter_game
from wiki.starter.rules import waiting_drafts
from wiki.text.yaml_read import FileError
from wiki.transfer.games.import_run import ImportReport
from wiki.views.access import FORM_METHODS, checked_view, signed_in_user


@checked_view(Rank.MODERATOR, FORM_METHODS)
def starter_page(request: HttpRequest) -> HttpResponse:
    """Lists the user's starter games. A POST takes one, and shows what that did."""
    user = signed_in_user(request)
    report = None
    if request.method == "POST":
        report = _take(request, user)
    waiting = waiting_drafts().filter(game__in=user.moderated_games).select_related("game")
    context = {
        "report": report,
        "offers": offers_for(user),
        "waiting": waiting.defer(*Draft.LONG_FIELDS),
    }
    return render(request, "site/starter.html", context)


def _take(request: HttpRequest, user: User) -> ImportReport | None:
    folders = {offer.slug: offer.folder for offer in offers_for(user)}
    folder = folders.get(request.POST.get("take", ""))
    if folder is None:
        messages.warning(request, "That is not a starter game that you moderate.")
        return None
    try:
        return take_starter_game(folder, user)
    except (FileError, UnfinishedGameError) as error:
        messages.warning(request, f"Nothing was changed. {error}")
        return None


def newer_starter_names(request: HttpRequest, slug: str = "") -> list[str]:
    """For the notice: the user's games that have newer content, or only the one with this slug."""
    if not isinstance(request.user, User):
        return []
    names = []
    for offer in offers_for(request.user):
        if offer.is_newer and slug in ("", offer.slug):
            names.append(offer.name)
    return names
