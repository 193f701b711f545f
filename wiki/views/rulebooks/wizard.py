"""The page that asks how a new game's charge works, and makes its first rules."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from wiki.accounts.models import Rank
from wiki.accounts.throttle import ThrottledError
from wiki.articles.limits import ArticleError
from wiki.articles.models import Game
from wiki.drafts.operations import DraftError
from wiki.drafts.presenting.links import draft_url
from wiki.drafts.wizard.form import ChargeForm
from wiki.drafts.wizard.operations import set_up_game
from wiki.rulebooks.models import Draft
from wiki.views.access import FORM_METHODS, checked_view, signed_in_user


@checked_view(Rank.MODERATOR, FORM_METHODS)
def set_up_page(request: HttpRequest, game: Game) -> HttpResponse:
    is_finished = request.method == "POST" and "refresh" not in request.POST
    form = ChargeForm(game, request.POST.dict(), is_finished=is_finished)
    if form.is_valid():
        user = signed_in_user(request)
        try:
            draft = set_up_game(game, user, form.build_answers(), form.build_source())
        except (DraftError, ArticleError, ThrottledError) as error:
            form.add_error(None, str(error))
        else:
            messages.success(
                request, "The rules are in a draft. Check them below, and publish them."
            )
            return redirect(draft_url("draft-review", draft))

    open_draft = game.drafts.filter(state=Draft.State.OPEN).defer(*Draft.LONG_FIELDS).first()
    context = {"game": game, "form": form, "open_draft": open_draft}
    return render(request, "drafts/set_up_game.html", context)
