"""The page on which moderators take a release's newer starter content."""

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from wiki.accounts.models import Rank, User
from wiki.starter.offers import offers_for
from wiki.starter.operations import take_starter_game
from wiki.text.yaml_read import FileError
from wiki.transfer.games.import_run import ImportReport
from wiki.views.access import FORM_METHODS, checked_view, signed_in_user


@checked_view(Rank.MODERATOR, FORM_METHODS)
def starter_page(request: HttpRequest) -> HttpResponse:
    """Lists the user's starter games. A POST takes one, and shows what that did."""
    user = signed_in_user(request)
    report = None
    if request.method == "POST":
        try:
            report = _take(user, request.POST.get("take", ""))
        except FileError as error:
            messages.warning(request, f"Nothing was changed. {error}")
    return render(request, "site/starter.html", {"offers": offers_for(user), "report": report})


def _take(user: User, slug: str) -> ImportReport:
    for offer in offers_for(user):
        if offer.slug == slug:
            return take_starter_game(offer.folder, user)
    raise PermissionDenied("That is not a starter game that you moderate.")


def newer_starter_names(request: HttpRequest, slug: str = "") -> list[str]:
    """For the notice: the user's games that have newer content, or only the one with this slug."""
    if not isinstance(request.user, User):
        return []
    names = []
    for offer in offers_for(request.user):
        if offer.is_newer and slug in ("", offer.slug):
            names.append(offer.name)
    return names
