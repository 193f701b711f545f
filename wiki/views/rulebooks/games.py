"""Adding a game, and changing its details."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from wiki.accounts.models import Rank
from wiki.articles.games import update_game
from wiki.articles.models import Game
from wiki.drafts.forms.games import NewGameForm
from wiki.drafts.new_game import start_game
from wiki.editions.forms import GameSettingsForm
from wiki.editions.parents import set_parent
from wiki.jobs.operations import start_copy
from wiki.jobs.unfinished_games import UnfinishedGameError
from wiki.views.access import FORM_METHODS, checked_view, signed_in_user
from wiki.views.jobs import start_and_follow
from wiki.views.posting.stale_forms import lock_if_posted, refuse_if_stale
from wiki.views.responses import posted_data, render_form_page


@checked_view(Rank.MODERATOR, FORM_METHODS)
def new_game(request: HttpRequest) -> HttpResponse:
    """The form with which a moderator of any game adds another."""
    form = NewGameForm(posted_data(request))
    if form.is_valid():
        founder = signed_in_user(request)
        source = form.cleaned_data["source"]
        if source is None:
            start_game(form.instance, founder)
            return redirect("set-up-game", form.instance.slug)
        try:
            job = start_copy(form.instance, source, founder)
        except UnfinishedGameError:
            form.add_error("source", "That game is itself still being copied.")
        else:
            return start_and_follow(request, job)
    intro = (
        "From nothing, you are asked next how the game’s charge works."
        " A copy takes the other edition’s articles, rulings and rules, for you to correct."
    )
    return render_form_page(request, "Add a game", form, "Add it", intro=intro)


@checked_view(Rank.MODERATOR, FORM_METHODS)
def game_settings(request: HttpRequest, game: Game) -> HttpResponse:
    """The form for a game's name, description and other details."""
    # Validating writes to the form's instance, and the page around the form must show what is
    # saved. So the form gets a copy of the game.
    with lock_if_posted(request):
        form = GameSettingsForm(posted_data(request), instance=Game.objects.get(pk=game.pk))
        refuse_if_stale(form)
        if form.is_valid():
            set_parent(game, form.cleaned_data.pop("parent"))
            update_game(game, form.cleaned_data, "the game’s details", signed_in_user(request))
            return redirect(game)
    return render_form_page(
        request, "About this game", form, "Save", game=game, back=game.get_absolute_url()
    )
