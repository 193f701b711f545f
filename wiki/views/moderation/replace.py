"""The find-and-replace page."""

from itertools import islice

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from wiki.accounts.models import Rank
from wiki.articles.models import Game
from wiki.moderation.forms import ReplaceForm
from wiki.moderation.replacing import Replacement, preview_replacement, replace_in_articles
from wiki.views.access import FORM_METHODS, checked_view, signed_in_user

_MAX_ARTICLES = 200
_MAX_WARNINGS = 10
_MAX_DIGITS = 11


@checked_view(Rank.MODERATOR, FORM_METHODS)
def replace_page(request: HttpRequest, game: Game) -> HttpResponse:
    """Previews a replacement on a GET, and makes it in the ticked articles on a POST.

    Either way, the query string says what to replace.
    """
    data = request.GET if "find" in request.GET else None
    form = ReplaceForm(data, initial={"match_case": True})
    context: dict[str, object] = {"game": game, "form": form}
    if form.is_valid():
        if request.method == "POST":
            return _replace(request, game, form.replacement())
        # One more than fits, to learn whether there are more.
        previews = list(islice(preview_replacement(game, form.replacement()), _MAX_ARTICLES + 1))
        context["found"] = previews[:_MAX_ARTICLES]
        context["has_more"] = len(previews) > _MAX_ARTICLES
    return render(request, "moderation/replace.html", context)


def _replace(request: HttpRequest, game: Game, replacement: Replacement) -> HttpResponse:
    ticked = _read_ticked(request)
    result = replace_in_articles(game, replacement, ticked, signed_in_user(request))
    if result.changed_count == 1:
        messages.success(request, "1 article was changed.")
    else:
        messages.success(request, f"{result.changed_count} articles were changed.")
    for warning in result.warnings[:_MAX_WARNINGS]:
        messages.warning(request, warning)
    return redirect(request.get_full_path())


def _read_ticked(request: HttpRequest) -> dict[int, int]:
    """The revision number previewed for each ticked article's id. A box posts `id:number`."""
    ticked = {}
    for value in request.POST.getlist("seen")[:_MAX_ARTICLES]:
        article_id, _, revision_number = value.partition(":")
        if _is_number(article_id) and _is_number(revision_number):
            ticked[int(article_id)] = int(revision_number)
    return ticked


def _is_number(text: str) -> bool:
    return text.isdecimal() and len(text) <= _MAX_DIGITS
